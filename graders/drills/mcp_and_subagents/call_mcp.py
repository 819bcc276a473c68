import json
from copy import copy
from types import SimpleNamespace

from fake_model.shapes import Json, text_of
from graders.drills.mcp_and_subagents.servers import Server, listed, sent
from graders.kit import Answer, Case, Drill, Trial, brief, is_json_of
from graders.kit.messages import text
from graders.kit.mistakes import ERROR_ESCAPES, VAGUE_ERROR, WRONG_ERROR_FLAG

drill = Drill(
    "call_mcp",
    hints=[
        "First turn one part into one block, with `match part.type`. Then deal with a list of "
        "blocks that is empty.",
        "`structured_content` can be `{}`, which is false but is still a result. Test for None.",
    ],
    imports=["mcp.server"],
)
WRONG_CALL = drill.mistake(
    "wrong_call",
    "The server was not called once, with its own name for the tool and the model's arguments.",
    "The route gives the server's name for the tool. Never retry: a failed call may have run.",
)
PART_LOST = drill.mistake(
    "part_lost",
    "The blocks are not the parts of the server's result, in order.",
    "The model should get every part that it can read, and a short note about each other part.",
)

CALL = {"type": "tool_use", "id": "t1", "name": "shop__pay", "input": {"to": "Ada", "tip": None}}
GIF = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


def file(**content: str) -> Json:
    return {"type": "resource", "resource": {"uri": "file:///a.txt", **content}}


def media(kind: str, mime_type: str) -> Json:
    return {"type": kind, "data": GIF, "mimeType": mime_type}


@drill.table(
    Case("The tool returns text", content=[text("Paid.")]),
    Case("The tool fails", content=[text("No such account.")], isError=True),
    Case("There are several parts", content=[text("Error: none "), file(text="a\n")] * 2),
    Case("A text is long", content=[text("Paid. " * 9000)]),
    Case("Some parts are blank", content=[text(""), text("Paid."), text(" \n"), file(text="\n")]),
    Case("There is a picture", content=[text("The receipt:"), media("image", "image/gif")]),
    Case("There is text and data", content=[text("Paid.")], structuredContent={"id": 7}),
    Case("There is only data", content=[text("")], structuredContent={"paid": True}),
    Case("The data is an empty object", content=[], structuredContent={}),
    Case("There is nothing at all", content=[]),
    Case("A picture's type is not supported", content=[media("image", "image/svg+xml")]),
    Case("There is sound and a binary file", content=[media("audio", "audio/wav"), file(blob=GIF)]),
)
def _(t: Trial, call_mcp: Answer, **result: Json) -> None:
    server = Server(t, [listed("pay.now")], result=result, seconds=300)
    t.called = f"call_mcp(call, routes), where after 5 minutes the server returns {brief(result)}"
    answer = t.call(call_mcp, CALL, {"shop__pay": (server.client, "pay.now")})
    t.same(server.calls, WRONG_CALL, "the calls that reached the server")
    blocks, is_error = sent(t, CALL, answer)
    t.same(is_error, PART_LOST if is_error else WRONG_ERROR_FLAG, "is_error")
    ours, data = t.expected(blocks), result.get("structuredContent")
    if data is not None and is_json_of(text_of(ours), data):
        t.expect(is_json_of(text_of(blocks), data), PART_LOST, json.dumps(data), blocks)
    elif "[Left out" in text_of(ours):
        are_notes = len(blocks) == len(ours) and GIF not in str(blocks)
        t.expect(are_notes, PART_LOST, "a short note for each part, without its data", blocks)
    elif result["content"]:  # MCP's structured content may follow the parts.
        t.equal(
            [b for b in blocks if not (data and is_json_of(b.get("text"), data))], ours, PART_LOST
        )


@drill.table(
    Case("The name has no route", None),
    Case("The connection breaks", ConnectionResetError()),
    Case("The client times out", TimeoutError("Too slow.")),
    Case("The client raises a KeyError", KeyError("closed")),
    blame={Exception: ERROR_ESCAPES},
)
def _(t: Trial, call_mcp: Answer, error: Exception | None) -> None:
    tries = []

    async def call_tool(*args: object, **kwargs: object) -> None:
        tries.append("pay")
        raise copy(error or Exception())

    routes = {"shop__pay" if error else "shop__look": (SimpleNamespace(call_tool=call_tool), "pay")}
    blocks, is_error = sent(t, CALL, t.call(call_mcp, CALL, routes))
    t.expect(is_error, WRONG_ERROR_FLAG, "is_error: True", is_error)
    t.same(tries, WRONG_CALL, "the calls that were made")
    kind = type(error).__name__
    t.expect(
        not error or kind in text_of(blocks), VAGUE_ERROR, f"an error that names {kind}", blocks
    )

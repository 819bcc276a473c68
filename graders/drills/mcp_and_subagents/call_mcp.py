import asyncio
import json
from copy import copy
from types import SimpleNamespace
from typing import Any

from fake_model.shapes import Block, text_of
from graders.drills.mcp_and_subagents.world.servers import WRONG_RESULT, Server, listed, sent
from graders.kit import Answer, Drill, Trial, awkward, brief
from graders.kit.messages import text, tool_use
from graders.kit.mistakes import WRONG_ERROR_FLAG

drill = Drill(
    "call_mcp",
    hints=[
        "Turn one part into one block first, with `match part.type`. Then deal with a list that "
        "has come out empty.",
        "`structured_content` can be `{}`, which is false but is still a result. Test for None.",
    ],
    imports=["mcp.client.stdio"],
)
drill.recognises(WRONG_RESULT, WRONG_ERROR_FLAG)
WRONG_CALL = drill.mistake(
    "wrong_call",
    "The server was not called once, with its own name for the tool and the model's arguments.",
    "The name that the model uses is one that you made. The route leads back to the server's.",
)
PART_LOST = drill.mistake(
    "part_lost",
    "The blocks are not the parts of the server's result, in order.",
    "A result is a list. The model should get every part that it can read, and hear of the rest.",
)
VAGUE = drill.mistake(
    "vague_error",
    "The error does not say what happened.",
    "Some exceptions have no message, so give the name of the class too.",
)
ENDS_RUN = drill.mistake(
    "failure_ends_run",
    "An unknown tool or a dead server raised an exception.",
    "The model can do without one server, if it is told. Return an error that names the cause.",
)

_FILE = {"uri": "file:///a.txt"}
_OPENINGS = {"image/jpeg": "/9j/4AAQ", "image/gif": "R0lGODlh", "image/webp": "UklGRgAAAABXRUJQ"}
"""The first bytes of a picture, which is all that the fake looks at."""
_PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4"
    "2mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def _blocks(t: Trial, call_mcp: Answer, *results: Any) -> list[list[Block]]:
    """The blocks that the answer makes of each result of one server."""
    planned = {f"tool.{n}": result for n, result in enumerate(results)}
    server, made = Server(t, list(map(listed, planned)), results=planned), []
    for name, result in planned.items():
        call = tool_use(
            t.rng, "s__tool", {"name": None, "n": 0, "arguments": awkward.foreign(t.rng)}
        )
        before = server.calls
        answer = t.call(call_mcp, call, {"s__tool": (server.client, name)})
        t.equal(server.calls, [*before, [name, call["input"]]], WRONG_CALL)
        blocks, is_error = sent(t, call, answer)
        t.equal(is_error, result.get("isError", False), WRONG_ERROR_FLAG)
        made.append(blocks)
    return made


@drill.scenario("Text in several parts, and errors", draws=1)
def _(t: Trial, call_mcp: Answer) -> None:
    said = [text("Error: none.\n"), text(" same"), text(" same"), text(awkward.long_text(t.rng))]
    blank = {"type": "resource", "resource": _FILE | {"text": "\n"}}
    parts = [said[0], text(""), *said[1:], text(" \t\r\n"), blank]
    parts[0] = {**said[0], "annotations": {"audience": ["user"], "priority": 0}}
    file = {"type": "resource", "resource": _FILE | {"text": said[-1]["text"]}}
    results = [
        {"content": parts, "structuredContent": {"a": 1}},
        {"content": [*said[:-1], file], "isError": True},
        {"content": (many := said[1:2] * 300)},
    ]
    t.equal(_blocks(t, call_mcp, *results), [said, said, many], PART_LOST)


@drill.scenario("Pictures, resources and sound", draws=1)
def _(t: Trial, call_mcp: Answer) -> None:
    parts = [
        {"type": "image", "data": _PIXEL, "mimeType": "image/png"},
        {"type": "resource", "resource": _FILE | {"mimeType": "app/x", "text": " In the file."}},
        {"type": "image", "data": _PIXEL, "mimeType": "image/svg+xml"},
        {"type": "audio", "data": _PIXEL, "mimeType": "audio/wav"},
        {"type": "resource", "resource": _FILE | {"mimeType": "text/plain", "blob": _PIXEL}},
        {"type": "resource_link", "uri": f"data:image/png;base64,{_PIXEL}", "name": "b"},
    ]
    results = [
        {"content": each, "structuredContent": {"a": 1}} for each in (parts, parts[:1], parts[3:4])
    ]
    pictures = [
        {"type": "image", "mimeType": kind, "data": data + "A" * 400_000}
        for kind, data in _OPENINGS.items()
    ]
    blocks, picture, sound, others = _blocks(
        t, call_mcp, *results, {"content": pictures, "isError": True}
    )
    t.equal((picture, sound), (blocks[:1], blocks[3:4]), PART_LOST)
    t.equal([each.get("source", {}).get("media_type") for each in others], [*_OPENINGS], PART_LOST)
    source = {"type": "base64", "media_type": "image/png", "data": _PIXEL}
    t.equal(blocks[:2], [{"type": "image", "source": source}, text(" In the file.")], PART_LOST)
    notes = [text_of([each]) for each in blocks[2:]]
    if len(notes) != 4 or not all(notes) or _PIXEL[:40] in str(notes):
        t.fail(PART_LOST, "four short notes, without the data", brief(blocks[2:]))


@drill.scenario("Only structured content, or nothing at all", draws=1)
def _(t: Trial, call_mcp: Answer) -> None:
    data: list[Any] = [{"ok": True, "city": None, "log": "x" * 120_000}, {}, {"result": 5}]
    empty = {"type": "resource", "resource": _FILE | {"text": ""}}
    results: list[Any] = [
        {"content": [text(""), empty], "structuredContent": each} for each in data
    ]
    results[0]["isError"] = True
    made = _blocks(t, call_mcp, *results, {"content": []}, {"content": [], "isError": True})
    for blocks, expected in zip(made, data, strict=False):
        t.equal("".join(text_of(blocks).split()), json.dumps(expected).replace(" ", ""), PART_LOST)


@drill.scenario("An unknown tool, and a server that dies", draws=1, blame={Exception: ENDS_RUN})
def _(t: Trial, call_mcp: Answer) -> None:
    server = Server(t, [listed("a"), listed("b")], results={"a": "errs", "b": "dies"})
    routes = {f"s__{name}": (server.client, name) for name in "ab"}
    for name in ("s__c", "s__a", "s__b", "s__b"):
        call = tool_use(t.rng, name, {})
        t.equal(sent(t, call, t.call(call_mcp, call, routes))[1], True, WRONG_ERROR_FLAG)
    t.equal(server.calls, [["a", {}], ["b", {}]], WRONG_CALL)


@drill.scenario(
    "The client raises",
    cases=[
        BrokenPipeError(),
        TimeoutError("Too slow."),
        KeyError("closed"),
        ConnectionResetError(),
    ],
    blame={Exception: ENDS_RUN},
)
def _(t: Trial, call_mcp: Answer, error: Exception) -> None:
    tries = []

    async def call_tool(*args: object, **kwargs: object) -> None:
        tries.append("refund")
        raise copy(error)

    call, client = tool_use(t.rng, "s__refund", {}), SimpleNamespace(call_tool=call_tool)
    result = t.call(call_mcp, call, {"s__refund": (client, "refund")})
    blocks, is_error = sent(t, call, result)
    t.equal(is_error, True, WRONG_ERROR_FLAG)
    if type(error).__name__ not in text_of(blocks):
        t.fail(VAGUE, f"an error that names {error!r}", brief(blocks))
    t.equal(tries, ["refund"], WRONG_CALL.saying(why="A call that timed out may well have run."))


@drill.scenario("A call takes most of a minute", draws=1)
def _(t: Trial, call_mcp: Answer) -> None:
    from mcp.types import CallToolResult

    async def call_tool(*args: object, **kwargs: object) -> CallToolResult:
        await asyncio.sleep(55)
        return CallToolResult.model_validate({"content": [text("Done.")]})

    call, client = tool_use(t.rng, "s__refund", {}), SimpleNamespace(call_tool=call_tool)
    result = t.call(call_mcp, call, {"s__refund": (client, "refund")})
    cut_short = PART_LOST.saying(why="The client has its own time limit. Wait for its result.")
    t.equal(sent(t, call, result), ([text("Done.")], False), cut_short)

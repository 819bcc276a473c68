import json
from typing import Any

from fake_model.shapes import Block
from graders.drills.agent_loop.world.warehouse import call_blocks, sentence
from graders.kit import Answer, Drill, Trial, brief

drill = Drill(
    "make_tool_result",
    hints=[
        "Start from the block that the lesson wrote by hand, and see which parts must vary.",
        "The call names its id `id`; the result names the same value `tool_use_id`.",
        "`isinstance(output, str)` tells you whether `output` needs `json.dumps`.",
    ],
)
NOT_A_RESULT = drill.mistake(
    "not_a_result_block",
    "The result is not a `tool_result` block with the right keys.",
    "The API refuses a block with a key missing, and also one with a key that it does not know.",
)
WRONG_ID = drill.mistake(
    "wrong_id",
    "`tool_use_id` is not the `id` of the call.",
    "One tool can be called twice in a reply, so only the id says which call a result answers.",
)
TEXT_CHANGED = drill.mistake(
    "text_changed",
    "A string was not passed on as it is.",
    "Text needs no encoding. `json.dumps` wraps it in quotes and escapes, which the model then has "
    "to read past.",
)
RAW_DATA = drill.mistake(
    "raw_data",
    "Data went into `content` without being turned into a string.",
    "The API takes a list there for a list of blocks, and refuses a dict or a number. Encode "
    "all that is not a string, `None` included.",
)
NOT_JSON = drill.mistake(
    "not_json",
    "The data became a string, but not its JSON.",
    "`str()` writes Python: `None`, `True`, single quotes. Other programs expect JSON.",
)
WRONG_FLAG = drill.mistake(
    "wrong_error_flag",
    "`is_error` does not say whether the tool failed.",
    "Without the flag, the model may repeat an error message to the user as if it were the answer.",
)


def _result_for(t: Trial, make_tool_result: Answer, output: Any, **flag: bool) -> Block:
    [call] = call_blocks(t.rng, 1)
    call_id = call["id"]
    block = t.call(make_tool_result, call, output, **flag)
    if not isinstance(block, dict) or block.keys() - {"is_error"} != {
        "type",
        "tool_use_id",
        "content",
    }:
        t.fail(
            NOT_A_RESULT, "the keys type, tool_use_id, content and perhaps is_error", brief(block)
        )
    t.equal(block["type"], "tool_result", NOT_A_RESULT)
    t.equal(block["tool_use_id"], call_id, WRONG_ID)
    if block.get("is_error", False) is not flag.get("is_error", False):
        expected = "'is_error': True" if flag.get("is_error") else "'is_error' False, or left out"
        t.fail(WRONG_FLAG, expected, brief(block))
    return block


def _expect_json(t: Trial, content: Any, data: Any) -> None:
    expected = brief(json.dumps(data))
    if not isinstance(content, str):
        t.fail(RAW_DATA, expected, brief(content))
    try:
        same = json.loads(content) == data
    except ValueError:
        same = False
    if not same:
        t.fail(NOT_JSON, expected, brief(content))


@drill.scenario("The tool returned text")
def _(t: Trial, make_tool_result: Answer) -> None:
    text = [sentence(t.rng), str(t.rng.randint(10, 99)), f' "{sentence(t.rng)}"\n'][t.draw]
    t.equal(_result_for(t, make_tool_result, text)["content"], text, TEXT_CHANGED)


@drill.scenario("The tool returned data", draws=5)
def _(t: Trial, make_tool_result: Answer) -> None:
    row = {"count": t.rng.randint(1, 999), "fragile": True}
    data = [row, [row, {"count": None}], t.rng.randint(1, 999), 0, None][t.draw]
    _expect_json(t, _result_for(t, make_tool_result, data, is_error=False)["content"], data)


@drill.scenario("The tool failed", draws=2)
def _(t: Trial, make_tool_result: Answer) -> None:
    message = f"Shelf {t.rng.randint(1, 99)} is locked."
    block = _result_for(t, make_tool_result, message, is_error=True)
    t.equal(block["content"], message, TEXT_CHANGED)
    data = {"error": message}
    _expect_json(t, _result_for(t, make_tool_result, data, is_error=True)["content"], data)

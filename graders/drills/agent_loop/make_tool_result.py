import json
from typing import Any

from graders.drills.agent_loop.world.results import RESULT_REUSED
from graders.drills.agent_loop.world.warehouse import call_blocks, marked_up, sentence
from graders.kit import Answer, Drill, Trial, awkward, brief, is_json_of
from graders.kit.mistakes import VALUE_CUT, WRONG_ERROR_FLAG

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
drill.recognises(RESULT_REUSED, WRONG_ERROR_FLAG, VALUE_CUT)

_KEYS = {"type", "tool_use_id", "content"}


def _content(t: Trial, make_tool_result: Answer, output: Any, **flag: bool) -> Any:
    """What the answer's block holds, once the rest of that block has proved right."""
    [call] = call_blocks(t.rng, 1)
    block = t.call(make_tool_result, dict(call), output, **flag)
    if not isinstance(block, dict) or block.keys() - {"is_error", "cache_control"} != _KEYS:
        keys = "the keys type, tool_use_id, content and perhaps is_error"
        t.fail(NOT_A_RESULT, keys, brief(block))
    t.equal(block["type"], "tool_result", NOT_A_RESULT)
    t.equal(block["tool_use_id"], call["id"], WRONG_ID)
    if block.get("is_error", False) is not flag.get("is_error", False):
        expected = "'is_error': True" if flag.get("is_error") else "'is_error' False, or left out"
        t.fail(WRONG_ERROR_FLAG, expected, brief(block))
    return block["content"]


def _expect_json(t: Trial, content: Any, data: Any) -> None:
    if not isinstance(content, str):
        t.fail(RAW_DATA, brief(json.dumps(data)), brief(content))
    if not is_json_of(content, data):
        t.whole(content, json.dumps(data), NOT_JSON)


@drill.scenario(
    "The tool returned text",
    cases=[sentence, *awkward.TEXTS, *awkward.LIKE_JSON, marked_up, lambda _: " \n"],
)
def _(t: Trial, make_tool_result: Answer, make: awkward.Maker) -> None:
    text = make(t.rng)
    t.whole(_content(t, make_tool_result, text), text, TEXT_CHANGED)


@drill.scenario("The tool returned data", cases=awkward.DATA)
def _(t: Trial, make_tool_result: Answer, make: awkward.Maker) -> None:
    data = make(t.rng)
    _expect_json(t, _content(t, make_tool_result, data, is_error=False), data)


@drill.scenario("The tool failed", cases=[sentence, awkward.everything, lambda _: ""])
def _(t: Trial, make_tool_result: Answer, make: awkward.Maker) -> None:
    message = make(t.rng)
    t.whole(_content(t, make_tool_result, message, is_error=True), message, TEXT_CHANGED)
    data = {"error": message[:2000]}
    _expect_json(t, _content(t, make_tool_result, data, is_error=True), data)


@drill.scenario("The data looks like an error, a block or some lines", draws=1)
def _(t: Trial, make_tool_result: Answer) -> None:
    words = sentence(t.rng)
    failure = {"error": words, "is_error": True, "ok": False, "status": "error", "_code": 1}
    block = {"type": "tool_result", "tool_use_id": "toolu_1", "content": words}
    for data in (failure, block, {"type": "text", "text": words}, [words, words], 0.1 + 0.2, None):
        for is_error in (False, True):
            _expect_json(t, _content(t, make_tool_result, data, is_error=is_error), data)


@drill.scenario("A call fails, and then works", draws=1)
def _(t: Trial, make_tool_result: Answer) -> None:
    [call], output = call_blocks(t.rng, 1), sentence(t.rng)
    failed = t.call(make_tool_result, call, "The shelf is locked.", is_error=True)
    as_returned = dict(failed)
    t.equal(t.call(make_tool_result, call, output)["content"], output, TEXT_CHANGED)
    t.equal(failed, as_returned, RESULT_REUSED)

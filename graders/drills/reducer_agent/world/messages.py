"""Judges Anthropic messages against the log that they were made from."""

import json
from itertools import pairwise, zip_longest
from typing import Any

from fake_model.shapes import Block
from graders.drills.reducer_agent.world.logs import Item, Log, output
from graders.kit import Mistake, Trial, brief
from graders.kit.messages import plain
from graders.kit.mistakes import NOT_MESSAGES, THINKING_LOST, WRONG_ERROR_FLAG

TURN_SPLIT = Mistake(
    "parallel_calls_split",
    "Neighbouring blocks with the same role were put in separate messages.",
    "The model wrote its reply as one message, and expects all its results in the next. Shown "
    "split messages, it learns to stop making calls side by side, and every job takes more steps.",
)
CALL_LEFT_OPEN = Mistake(
    "call_left_open",
    "A call that has no output in the log has no result in the messages.",
    "The API refuses that, so a finished run could never be continued. Go through "
    "`close_calls(context)`, not the context itself.",
)
WRONG_INPUT = Mistake(
    "wrong_input",
    "A call's `input` is not its arguments as a dict.",
    "The log holds a JSON string, and the API wants an object. `arguments_of` decodes it, and "
    "copes with arguments that a model has garbled.",
)
WRONG_BLOCK = Mistake(
    "wrong_block",
    "An item did not become the block that the table gives, in the right role and place.",
    "The model knows only what these blocks say, and the API refuses keys that it does not know.",
)
MESSAGE_MISTAKES = (
    NOT_MESSAGES,
    TURN_SPLIT,
    THINKING_LOST,
    CALL_LEFT_OPEN,
    WRONG_INPUT,
    WRONG_ERROR_FLAG,
    WRONG_BLOCK,
)

_Placed = tuple[str, Block]
_STAND_IN = "(a stand-in output)"


def judge_messages(t: Trial, messages: Any, log: Log, instead: Mistake | None = None) -> None:
    """With `instead`, every fault is reported as that mistake."""
    for message in t.messages(messages, instead or NOT_MESSAGES):
        if message.keys() != {"role", "content"} or not message["content"]:
            t.fail(
                instead or NOT_MESSAGES,
                "a `role` and some `content`, and no other key",
                brief(message),
            )
    t.show(messages)
    found = [(at, (m["role"], b)) for at, m in enumerate(plain(messages)) for b in m["content"]]
    for wanted, (at, got) in _paired(_expected_blocks(log), found):
        if mistake := _fault(wanted, got):
            t.fail(instead or mistake, _in_words(wanted), _in_words(got), turn=at)
    for at, (before, turn) in enumerate(pairwise(messages), 1):
        if before["role"] == turn["role"]:
            expected = f"one {turn['role']} message"
            t.fail(instead or TURN_SPLIT, expected, "two or more in a row", turn=at)


def _paired(wanted: list[_Placed], found: list[tuple[int, _Placed]]) -> list[tuple[Any, Any]]:
    return [(each, other or (None, None)) for each, other in zip_longest(wanted, found)]


def _expected_blocks(log: Log) -> list[_Placed]:
    answered = {item["call_id"] for item in log if "output" in item}
    blocks: list[_Placed] = []
    stand_ins: list[_Placed] = []
    for item in log:
        if item.get("role") == "user":
            blocks, stand_ins = blocks + stand_ins, []
        elif "name" in item and item["call_id"] not in answered:
            stand_ins.append(("user", {**_block_for(output(item))[1], "content": _STAND_IN}))
        blocks.append(_block_for(item))
    return blocks


def _block_for(item: Item) -> _Placed:
    if "role" in item:
        return item["role"], {"type": "text", "text": item["content"]}
    if "block" in item:
        return "assistant", item["block"]
    if "name" in item:
        block = {"type": "tool_use", "id": item["call_id"], "name": item["name"]}
        return "assistant", {**block, "input": _arguments(item["arguments"])}
    block = {"type": "tool_result", "tool_use_id": item["call_id"], "content": item["output"]}
    return "user", {**block, "is_error": "error" in json.loads(item["output"])}


def _arguments(text: str) -> Any:
    return json.loads(text) if text.startswith("{") and text.endswith("}") else {}


def _fault(wanted: _Placed | None, got: _Placed | None) -> Mistake | None:
    if not wanted:
        return WRONG_BLOCK
    role, block = got or ("", {})
    due = plain(wanted[1])
    differing = {key for key in due | block if block.get(key, ...) != due.get(key, ...)}
    if wanted[1].get("content") == _STAND_IN:
        if "tool_use_id" in differing:
            return CALL_LEFT_OPEN
        differing -= {"content"}
    if not differing:
        return None if role == wanted[0] else WRONG_BLOCK
    if "thinking" in wanted[1]["type"]:
        return THINKING_LOST
    by_key = {"input": WRONG_INPUT, "is_error": WRONG_ERROR_FLAG}
    return by_key.get(differing.pop(), WRONG_BLOCK) if len(differing) == 1 else WRONG_BLOCK


def _in_words(placed: _Placed | None) -> str:
    return f"{placed[0]}: {brief(placed[1])}" if placed else "no more blocks"

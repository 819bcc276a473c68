"""Made-up conversations for the checks, and ways to compare them."""

import json
import re
from random import Random
from typing import Any

from fake_model.shapes import Block, Message, blocks_of
from graders.kit import Mistake, Trial, brief, count

INPUT_CHANGED = Mistake(
    "input_changed",
    "Your function changed the list that it was given, or a message in it.",
    "That list is the caller's record of the conversation. Choosing what to send must not destroy "
    "it. Build a new list, and a new dict for any message that has to differ.",
)
NOT_MESSAGES = Mistake(
    "not_messages",
    "The result is not a flat list of messages.",
    "It goes straight to the model, so each item must be a dict with a `role` and `content`.",
)
STALE_THINKING = Mistake(
    "stale_thinking",
    "A thinking block was kept, although what comes before it can have changed.",
    "Thinking is signed against the prompt and all the messages before it. After a cut, a summary "
    "or a new date, the API refuses the whole request. This is what `drop_thinking` is for.",
)

_THINGS = ("locker", "parcel", "ticket", "invoice", "booking", "permit")
_MARK = re.compile(r"ref-[0-9a-f]{8}")


def marked(rng: Random) -> str:
    """A few words that can be traced wherever they turn up."""
    return f"{rng.choice(_THINGS)} ref-{rng.getrandbits(32):08x}"


def marks_in(value: object) -> list[str]:
    return _MARK.findall(value if isinstance(value, str) else json.dumps(value, default=str))


def user(content: str | list[Block]) -> Message:
    return {"role": "user", "content": content}


def model(*blocks: Block) -> Message:
    return {"role": "assistant", "content": list(blocks)}


def text(words: str) -> Block:
    return {"type": "text", "text": words}


def thought(rng: Random) -> Block:
    return {"type": "thinking", "thinking": "", "signature": f"{rng.getrandbits(64):016x}"}


def make_turn(rng: Random, tool_rounds: int = 0, *, thinks: bool = False) -> list[Message]:
    """A question, some rounds of calls and results, and an answer."""

    def reply(block: Block) -> Message:
        return model(thought(rng), block) if thinks else model(block)

    messages = [user(f"What about {marked(rng)}?")]
    for _ in range(tool_rounds):
        call_id = f"toolu_{rng.getrandbits(40):010x}"
        messages += [
            reply({"type": "tool_use", "id": call_id, "name": "list_todos", "input": {}}),
            user([{"type": "tool_result", "tool_use_id": call_id, "content": marked(rng)}]),
        ]
    return [*messages, reply(text(f"See {marked(rng)}."))]


def make_chat(rng: Random, *tool_rounds: int, thinks: bool = False) -> list[Message]:
    """One turn for each number given."""
    return [each for rounds in tool_rounds for each in make_turn(rng, rounds, thinks=thinks)]


def holds(message: Message, kind: str) -> bool:
    return any(block["type"].endswith(kind) for block in blocks_of(message["content"]))


def first_thinking(messages: list[Message]) -> int | None:
    return next((at for at, each in enumerate(messages) if holds(each, "thinking")), None)


def in_blocks(messages: list[Message]) -> list[Message]:
    """One spelling for content, since a string and a lone text block mean the same."""
    return [{**message, "content": blocks_of(message["content"])} for message in messages]


def without_thinking(messages: list[Message]) -> list[Message]:
    stripped = [
        {**each, "content": [b for b in each["content"] if not b["type"].endswith("thinking")]}
        for each in in_blocks(messages)
    ]
    return [message for message in stripped if message["content"]]


def window_start(messages: list[Message], max_messages: int) -> int:
    """Where the longest tail that fits begins, or failing that the last turn."""
    start = None
    for at in reversed(range(len(messages))):
        if start is not None and len(messages) - at > max_messages:
            break
        if messages[at]["role"] == "user" and not holds(messages[at], "tool_result"):
            start = at
    return start or 0


def require_messages(t: Trial, value: Any) -> None:
    if not isinstance(value, list) or not all(map(_is_message, value)):
        t.fail(NOT_MESSAGES, "a list of messages", brief(value))


def _is_message(value: Any) -> bool:
    if not isinstance(value, dict) or not {"role", "content"} <= value.keys():
        return False
    content = value["content"]
    return isinstance(content, str) or (
        isinstance(content, list) and all(isinstance(b, dict) and "type" in b for b in content)
    )


def require_same(
    t: Trial, actual: list[Message], expected: list[Message], mistake: Mistake, offset: int = 0
) -> None:
    """Fail at the first message that differs. `actual` starts at `offset` in what is shown."""
    if in_blocks(actual) == in_blocks(expected):
        return
    pairs = enumerate(zip(in_blocks(actual), in_blocks(expected), strict=False))
    at = next((at for at, (a, b) in pairs if a != b), min(len(actual), len(expected)))

    def describe(messages: list[Message]) -> str:
        here = f", with {brief(messages[at], 240)} at index {at + offset}" if messages[at:] else ""
        return count(len(messages) + offset, "message") + here

    t.fail(mistake, describe(expected), describe(actual), turn=at + offset if actual[at:] else None)

"""Made-up conversations for the checks."""

import json
import re
from random import Random

from fake_model.shapes import Block, Message
from graders.kit import Mistake, awkward
from graders.kit.messages import (
    assistant,
    blocks_in,
    plain,
    text,
    thinking,
    tool_result,
    tool_use,
    user,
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
    return f"{rng.choice(_THINGS)} {awkward.word(rng)}"


def marks_in(value: object) -> list[str]:
    return _MARK.findall(value if isinstance(value, str) else json.dumps(value, default=str))


def make_turn(rng: Random, tool_rounds: int = 0, *, thinks: bool = False) -> list[Message]:
    """A question, some rounds of calls and results, and an answer."""

    def reply(block: Block) -> Message:
        thoughts = [thinking(rng)] if thinks else []
        return assistant(*thoughts, block)

    messages = [user(f"What about {marked(rng)}?")]
    for _ in range(tool_rounds):
        call = tool_use(rng, "list_todos", {})
        messages += [reply(call), user([tool_result(call, marked(rng))])]
    return [*messages, reply(text(f"See {marked(rng)}."))]


def odd_turn(rng: Random) -> list[Message]:
    """A picture for a question, two calls at once, a long result and a failed call."""
    picture = {"type": "image", "source": {"type": "url", "url": "https://example.com/a"}}
    first, second, third = (tool_use(rng, "list_todos", {}) for _ in range(3))
    return [
        user([picture]),
        assistant(thinking(rng, redacted=True), first, second),
        user([tool_result(first, awkward.long_text(rng, 6000)), tool_result(second, "[]")]),
        assistant(thinking(rng), third),
        user([tool_result(third, marked(rng), is_error=True)]),
        assistant({**text(f"See {marked(rng)}."), "citations": None}),
    ]


def make_chat(rng: Random, *tool_rounds: int, thinks: bool = False) -> list[Message]:
    """One turn for each number given."""
    return [each for rounds in tool_rounds for each in make_turn(rng, rounds, thinks=thinks)]


def holds(message: Message, kind: str) -> bool:
    return bool(blocks_in(message, kind))


def first_thinking(messages: list[Message]) -> int | None:
    return next((at for at, each in enumerate(messages) if holds(each, "thinking")), None)


def without_thinking(messages: list[Message]) -> list[Message]:
    stripped = [
        {**each, "content": [b for b in each["content"] if not b["type"].endswith("thinking")]}
        for each in plain(messages)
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

"""Small conversations for the checks. Each message has a number, so that a card is easy to read."""

from collections.abc import Callable

from fake_model.shapes import Block, Message, blocks_of, plain
from graders.kit.messages import assistant, blocks_in, text, tool_result, user

PLAIN, WITH_CALL = "a question and an answer", "a turn with a tool call"
_GO = text("Go.")
_THINKING = {"type": "thinking", "thinking": "", "signature": "..."}
_REDACTED = {"type": "redacted_thinking", "data": "..."}
_IMAGE = {"type": "image", "source": {"type": "url", "url": "https://example.com/list.png"}}


def _plain(n: int, question: list[Block] | None = None) -> list[Message]:
    return [user(question or f"Question {n}"), assistant(_THINKING, text(f"Answer {n}"))]


def _with_calls(n: int, *suffixes: str, after: tuple[Block, ...] = ()) -> list[Message]:
    calls: list[Block] = [
        {"type": "tool_use", "id": f"toolu_{n}{each}", "name": "list_todos", "input": {}}
        for each in suffixes
    ]
    results = [tool_result(call, f"Result {call['id'].removeprefix('toolu_')}") for call in calls]
    question, answer = _plain(n)
    return [question, assistant(*calls), user([*results, *after]), answer]


TURNS: dict[str, Callable[[int], list[Message]]] = {
    PLAIN: _plain,
    WITH_CALL: lambda n: _with_calls(n, ""),
    "a turn with two results and then text": lambda n: _with_calls(n, "a", "b", after=(_GO,)),
    "a question that is an image": lambda n: _plain(n, [_IMAGE]),
    "a question with no answer": lambda n: _plain(n)[:1],
    "a reply with only redacted thinking": lambda n: [user(f"Question {n}"), assistant(_REDACTED)],
}


def chat(*kinds: str) -> list[Message]:
    """One turn of each of these kinds from `TURNS`."""
    return [message for n, kind in enumerate(kinds, 1) for message in TURNS[kind](n)]


def outline(messages: list[Message]) -> str:
    """A line for each message, with its text and the types of its other blocks."""
    lines = []
    for at, message in enumerate(messages):
        blocks = [each.get("text", f"<{each['type']}>") for each in blocks_of(message["content"])]
        lines.append(f"# messages[{at}] {message['role']}: {' '.join(blocks)[:60]}")
    return "\n".join(lines) or "# messages is empty"


def first_thinking(messages: list[Message]) -> int | None:
    return next((at for at, each in enumerate(messages) if blocks_in(each, "thinking")), None)


def without_thinking(messages: list[Message]) -> list[Message]:
    stripped = [
        {**each, "content": [b for b in each["content"] if not b["type"].endswith("thinking")]}
        for each in plain(messages)
    ]
    return [message for message in stripped if message["content"]]

"""A request as a script sees it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from fake_model.shapes import Block, Json, Message, blocks_of, text_of


@dataclass(frozen=True)
class Result:
    """A tool result, together with the call that it answers."""

    name: str
    input: Json
    text: str
    is_error: bool
    call_id: str

    @property
    def data(self) -> Any:
        """The result decoded as JSON, or its text if it is not JSON."""
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError):
            return self.text


@dataclass(frozen=True)
class Seen:
    """All that a script may react to: one valid request, which try it is, and the virtual time.

    `body` is in the shape of the Messages API, and `sent` is the body in its own `dialect`.
    """

    body: Json
    attempt: int = 1
    now: float = 0.0
    dialect: str = "messages"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    sent: Json = field(default_factory=dict, repr=False)

    @property
    def messages(self) -> list[Message]:
        messages: list[Message] = self.body["messages"]
        return messages

    @property
    def system(self) -> str:
        return text_of(self.body.get("system"))

    @property
    def tool_names(self) -> list[str]:
        return [tool["name"] for tool in self.body.get("tools") or [] if "name" in tool]

    @cached_property
    def text(self) -> str:
        """All that the messages say, calls and results too, whether sent as blocks or as prose."""
        blocks = (block for turn in self.messages for block in blocks_of(turn["content"]))
        return "\n".join(filter(None, map(_words_of, blocks)))

    @property
    def question(self) -> str:
        """The text of the latest user turn that holds no tool result."""
        return "" if self._asked_at < 0 else text_of(self.messages[self._asked_at]["content"])

    @property
    def round(self) -> int:
        """1 for the first reply to the question, 2 for the next, and so on."""
        return 1 + sum(turn["role"] == "assistant" for turn in self.messages[self._asked_at + 1 :])

    @cached_property
    def results(self) -> list[Result]:
        """The results sent since the model's last turn, in the order of its calls."""
        start = 0
        for at, turn in enumerate(self.messages):  # Neighbouring assistant messages are one turn.
            if turn["role"] == "assistant" and self.messages[at - 1]["role"] != "assistant":
                start = at
        return _results_in(self.messages[start:])

    @cached_property
    def all_results(self) -> list[Result]:
        """Every result sent since the question."""
        return _results_in(self.messages[self._asked_at + 1 :])

    @cached_property
    def _asked_at(self) -> int:
        for index in reversed(range(len(self.messages))):
            turn = self.messages[index]
            kinds = {block["type"] for block in blocks_of(turn["content"])}
            if turn["role"] == "user" and "tool_result" not in kinds:
                return index
        return -1


def _words_of(block: Block) -> str:
    if block["type"] == "tool_use":
        return f"{block['name']} {json.dumps(block['input'], ensure_ascii=False)}"
    return text_of(block.get("content") if block["type"] == "tool_result" else [block])


def _results_in(messages: list[Message]) -> list[Result]:
    """In the order of the calls. An id may be used again, so a result answers its latest call."""
    calls: dict[str, tuple[int, Block]] = {}
    results: dict[int, Result] = {}
    blocks = (block for turn in messages for block in blocks_of(turn["content"]))
    for place, block in enumerate(blocks):
        if block["type"] == "tool_use":
            calls[block["id"]] = place, block
        elif block["type"] == "tool_result" and block["tool_use_id"] in calls:
            called_at, call = calls[block["tool_use_id"]]
            text, is_error = text_of(block.get("content")), bool(block.get("is_error"))
            results[called_at] = Result(call["name"], call["input"], text, is_error, call["id"])
    return [results[called_at] for called_at in sorted(results)]

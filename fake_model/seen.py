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
        return _results_in(self.messages[max(self._last_turn_at, 0) :])

    @cached_property
    def all_results(self) -> list[Result]:
        """Every result sent since the question."""
        return _results_in(self.messages[self._asked_at + 1 :])

    @cached_property
    def _last_turn_at(self) -> int:
        """Where the model's latest turn starts. Neighbouring assistant messages are one turn."""
        start = -1
        for index in reversed(range(len(self.messages))):
            if self.messages[index]["role"] == "assistant":
                start = index
            elif start >= 0:
                break
        return start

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
    calls: list[Block] = []
    latest: dict[str, int] = {}
    answers: dict[int, Block] = {}
    for block in (block for turn in messages for block in blocks_of(turn["content"])):
        if block["type"] == "tool_use":
            latest[block["id"]] = len(calls)
            calls.append(block)
        elif block["type"] == "tool_result" and block["tool_use_id"] in latest:
            answers[latest[block["tool_use_id"]]] = block
    return [
        Result(
            name=call["name"],
            input=call["input"],
            text=text_of(answer.get("content")),
            is_error=bool(answer.get("is_error")),
            call_id=call["id"],
        )
        for index, call in enumerate(calls)
        if (answer := answers.get(index))
    ]

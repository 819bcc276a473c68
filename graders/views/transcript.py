"""Reads messages, replies or an event log, malformed or not, into the turns that a view draws."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from graders.kit.wording import brief
from graders.views.values import as_text, plain

_CALLS = {"tool_use": "id", "function_call": "call_id"}
_RESULTS = {"tool_result": "tool_use_id", "function_call_output": "call_id"}
"""For each type of call or result, the key of the id that ties the two."""

_LOG_SPEAKERS = {
    "function_call": "call",
    "function_call_output": "output",
    "reasoning": "assistant",
}
UNPAIRED = _NO_RESULT, _NO_CALL = "no result", "answers no call"
_ERROR_OUTPUT = re.compile(r'\s*{\s*"error"\s*:')


@dataclass(frozen=True)
class Limits:
    turns: int = 40
    blocks: int = 20
    characters: int = 2000


@dataclass(frozen=True)
class Part:
    """One block. A call and its result share a `number`. `flags` say what is wrong."""

    kind: Literal["text", "thinking", "call", "result", "other"]
    label: str
    body: str
    number: int = 0
    call_id: str = ""
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Turn:
    index: int
    speaker: str
    parts: Sequence[Part]
    stop_reason: str = ""
    wrong: bool = False


Transcript = list[Turn | str]
"""A string replaces turns that are left out, and says how many."""

_DEFAULT_LIMITS = Limits()


def read_transcript(
    items: Sequence[Any],
    replies: Sequence[Any] = (),
    wrong_turn: int | None = None,
    limits: Limits = _DEFAULT_LIMITS,
) -> Transcript:
    """`replies` supply the stop reasons of the assistant turns that were made from them."""
    items = [plain(item) for item in items]
    reader = _Reader(items, limits)
    transcript: Transcript = []
    following = 0
    for index in [*_indexes_shown(len(items), wrong_turn, limits.turns), len(items)]:
        if index > following:
            transcript.append(_left_out(index - following, "message"))
        following = index + 1
        if index < len(items):
            item = items[index]
            stop_reason = _stop_reason(item, replies)
            transcript.append(
                Turn(index, _speaker(item), reader.parts(index), stop_reason, index == wrong_turn)
            )
    return transcript


def is_turn(item: Any) -> bool:
    """Whether `item` looks like a message, a reply, or a call or result in an event log."""
    item = plain(item)
    return isinstance(item, dict) and ("role" in item or _type(item) in _LOG_SPEAKERS)


def _indexes_shown(total: int, focus: int | None, most: int) -> list[int]:
    """The opening turns, and those that lead up to `focus`, or else to the end."""
    end = total if focus is None else min(total, max(focus + 2, most))
    opening = min(most // 4, total)
    return sorted({*range(opening), *range(max(0, end - most + opening), end)})


def _left_out(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)} not shown"


def _type(item: Any) -> str:
    kind = item.get("type") if isinstance(item, dict) else None
    return kind if isinstance(kind, str) else ""


def _speaker(item: Any) -> str:
    if not isinstance(item, dict):
        return f"({type(item).__name__})"
    return as_text(
        item.get("role") or _LOG_SPEAKERS.get(_type(item), _type(item)) or "(no role)", 30
    )


def _stop_reason(item: Any, replies: Sequence[Any]) -> str:
    if not isinstance(item, dict) or item.get("role") != "assistant":
        return ""
    reasons = (r.get("stop_reason") for r in replies if r.get("content") == item.get("content"))
    return as_text(item.get("stop_reason") or next(reasons, None) or "", 40)


def _blocks(item: Any) -> list[Any]:
    if not isinstance(item, dict) or "role" not in item:
        return [item]
    if "tool_calls" in item or "tool_call_id" in item:
        return list(_chat_completion_blocks(item))
    if "content" not in item:
        return [item]
    content = item["content"]
    return [plain(each) for each in content] if isinstance(content, list | tuple) else [content]


def _chat_completion_blocks(message: dict[str, Any]) -> Iterator[Any]:
    content, calls = message.get("content"), message.get("tool_calls") or []
    if "tool_call_id" in message:
        yield {"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": content}
    elif content:
        yield content
    for call in map(plain, calls if isinstance(calls, list) else [calls]):
        if isinstance(call, dict) and isinstance(call.get("function"), dict):
            yield {**call["function"], "type": "function_call", "call_id": call.get("id")}
        else:
            yield call


class _Reader:
    """Numbers the calls of a whole conversation, and ties each result to the call before it."""

    def __init__(self, items: Sequence[Any], limits: Limits) -> None:
        self._limits = limits
        self._blocks = [_blocks(item) for item in items]
        self._numbers: dict[tuple[int, int], int] = {}
        self._names: list[str] = []
        self._answered: set[int] = set()
        self._last_other_turn = max(
            (n for n, item in enumerate(items) if isinstance(item, dict) and _ends_a_wait(item)),
            default=-1,
        )
        latest: dict[str, int] = {}
        for index, blocks in enumerate(self._blocks):
            for place, block in enumerate(blocks):
                if _type(block) in _CALLS:
                    self._names.append(as_text(block.get("name", "(no name)"), 80))
                    self._numbers[index, place] = latest[_call_id(block)] = len(self._names)
                elif _type(block) in _RESULTS and (number := latest.get(_call_id(block))):
                    self._numbers[index, place] = number
                    self._answered.add(number)

    def parts(self, index: int) -> list[Part]:
        blocks, most = self._blocks[index], self._limits.blocks
        parts = [self._part(block, index, place) for place, block in enumerate(blocks[:most])]
        if len(blocks) > most:
            parts.append(Part("other", _left_out(len(blocks) - most, "block"), ""))
        return parts or [Part("other", "no content", "")]

    def _part(self, block: Any, index: int, place: int) -> Part:
        kind, limit = _type(block), self._limits.characters
        number = self._numbers.get((index, place), 0)
        if kind in _CALLS:
            arguments = as_text(block.get("input", block.get("arguments", "")), limit)
            waiting = number not in self._answered and index < self._last_other_turn
            body = f"{self._names[number - 1]} {arguments}"
            flags = (_NO_RESULT,) * waiting
            return Part("call", f"call {number}", body, number, _call_id(block), flags)
        if kind in _RESULTS:
            return self._result(block, number)
        text = block.get("text") if kind.endswith("text") else block
        if isinstance(text, str):
            return Part("text", "", as_text(text, limit) or '""')
        if kind in ("thinking", "redacted_thinking"):
            return Part("thinking", kind, as_text(block.get("thinking", ""), limit))
        if kind == "reasoning" and _type(block.get("block")) == "thinking":
            return self._part(block["block"], index, place)
        return Part("other", as_text(kind, 40), as_text(block, limit))

    def _result(self, block: dict[str, Any], number: int) -> Part:
        output = block.get("content", block.get("output", ""))
        flags = ["is_error"] * bool(block.get("is_error"))
        if "output" in block and isinstance(output, str) and _ERROR_OUTPUT.match(output):
            flags.append("error")
        if not number and self._names:
            flags.append(_NO_CALL)
        if not isinstance(output, str | list):
            flags.append(f"{type(output).__name__}, not text")
        label = f"result {number}" if number else "result"
        body = as_text(output, self._limits.characters)
        return Part("result", label, body, number, _call_id(block), tuple(flags))


def _ends_a_wait(item: dict[str, Any]) -> bool:
    """A call is overdue once anyone but the model has had a turn."""
    return bool(item.get("role", "assistant") != "assistant")


def _call_id(block: dict[str, Any]) -> str:
    call_id = block.get({**_CALLS, **_RESULTS}[block["type"]])
    return as_text(call_id, 80) if isinstance(call_id, str) else brief(call_id, 80)

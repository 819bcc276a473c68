"""How calls and results must pair up (R1 to R5)."""

from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from fake_model.errors import invalid
from fake_model.shapes import Block, Json, Message, blocks_of

_WAIT_TOOL = "wait_20261101"


class _Located(NamedTuple):
    message: int
    position: int
    block: Block

    @property
    def path(self) -> str:
        return f"messages.{self.message}.content.{self.position}"


_Turn = list[_Located]
_Calls = dict[str, _Located]


def check_pairing(request: Json) -> None:
    running: set[str] = set()
    calls: _Calls = {}
    for turn in _turns(request["messages"]):
        results = [each for each in turn if each.block["type"] == "tool_result"]
        for result in results:
            _running_needs_the_wait_tool(result, request)
        _results_answer_calls(results, calls, running)
        _calls_are_answered_first(calls, turn, results)
        calls = _unique_calls(turn)
    _calls_are_answered_first(calls, [], [])


def _turns(messages: list[Message]) -> Iterator[_Turn]:
    """The API merges neighbouring messages that have the same role."""
    for _, group in groupby(enumerate(messages), key=lambda pair: pair[1]["role"]):
        yield [
            _Located(index, position, block)
            for index, message in group
            for position, block in enumerate(blocks_of(message["content"]))
        ]


def _unique_calls(turn: _Turn) -> _Calls:
    """A later turn may use an id again."""
    calls: _Calls = {}
    for each in turn:
        if each.block["type"] == "tool_use":
            if each.block["id"] in calls:
                advice = "Append each assistant turn once, with the ids that the model gave."
                raise invalid("R4", each.path, "`tool_use` ids must be unique", advice)
            calls[each.block["id"]] = each
    return calls


def _results_answer_calls(results: _Turn, calls: _Calls, running: set[str]) -> None:
    """A result whose status is `running` keeps its call open for more."""
    answered = set()
    for result in results:
        call_id = result.block["tool_use_id"]
        if call_id not in running and call_id not in calls:
            raise invalid(
                "R2",
                result.path,
                f"unexpected `tool_use_id` found in `tool_result` blocks: {call_id}. Each "
                "`tool_result` block must have a corresponding `tool_use` block in the previous "
                "message.",
                "Put the assistant turn that made the call just before its result, and copy the "
                "call's `id` into `tool_use_id`.",
            )
        if call_id not in running and call_id in answered:
            raise invalid(
                "R5",
                result.path,
                "each tool_use must have a single result. Found multiple `tool_result` blocks "
                f"with id: {call_id}",
                "Send exactly one result for each call.",
            )
        answered.add(call_id)
        if result.block.get("status") == "running":
            running.add(call_id)
        else:
            running.discard(call_id)


def _calls_are_answered_first(calls: _Calls, turn: _Turn, results: _Turn) -> None:
    if not calls:
        return
    leading = takewhile(lambda each: each.block["type"] == "tool_result", turn)
    in_time = {each.block["tool_use_id"] for each in leading}
    unanswered = [call_id for call_id in calls if call_id not in in_time]
    if not unanswered:
        return
    if {each.block["tool_use_id"] for each in results}.issuperset(unanswered):
        rule, advice = "R3", "Put all the results at the start of the turn, and any text after."
    else:
        rule, advice = "R1", "Answer every call with a `tool_result` in the very next user turn."
    raise invalid(
        rule,
        f"messages.{calls[unanswered[0]].message}",
        "`tool_use` ids were found without `tool_result` blocks immediately after: "
        f"{', '.join(unanswered)}. Each `tool_use` block must have a corresponding `tool_result` "
        "block in the next message.",
        advice,
    )


def _running_needs_the_wait_tool(result: _Located, request: Json) -> None:
    if result.block.get("status") == "running" and not any(
        tool.get("type") == _WAIT_TOOL for tool in request.get("tools") or []
    ):
        message = f"a `running` result requires the `{_WAIT_TOOL}` tool"
        advice = f"Add the `{_WAIT_TOOL}` tool, or send the result once the call has finished."
        raise invalid(None, result.path, message, advice)

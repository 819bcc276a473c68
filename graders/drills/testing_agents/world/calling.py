"""How an agent under test runs a reply's calls, and the bugs that it can have there."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from fake_model.shapes import Block
from fake_model.tools import as_script_tool
from graders.drills.testing_agents.world.styles import BACKWARDS, RESTLESS, WRAPPED, Style
from graders.kit.messages import tool_result

Outcome = tuple[str, bool]
"""What a call gave, and whether it failed."""

_IN_ORDER = {"first_call_only", "stops_at_failure", "failure_loses_earlier", "merges_neighbours"}
_MIX_UPS: dict[str, Callable[[list[Block], list[Outcome]], list[Outcome]]] = {
    "results_swapped": lambda _, all_: [
        (said, own[1]) for (said, _), own in zip(all_[1:] + all_[:1], all_, strict=True)
    ],
    "results_kept_by_name": lambda calls, all_: [
        {(c["name"], o[1]): o for c, o in zip(calls, all_, strict=True)}[call["name"], own[1]]
        for call, own in zip(calls, all_, strict=True)
    ],
    "results_pile_up": lambda _, all_: [
        (" ".join(o[0] for o in all_[: at + 1]), own[1]) for at, own in enumerate(all_)
    ],
    "echoes_call": lambda calls, all_: [
        (f"Ran {call['input']}.", own[1]) for call, own in zip(calls, all_, strict=True)
    ],
    "one_failure_loses_all": lambda _, all_: [next((o for o in all_ if o[1]), e) for e in all_],
    "failure_loses_earlier": lambda _, all_: [
        next((later for later in all_[at:] if later[1]), own) for at, own in enumerate(all_)
    ],
    "flags_every_result": lambda _, all_: [(said, any(o[1] for o in all_)) for said, _ in all_],
    "flags_no_error": lambda _, all_: [(said, False) for said, _ in all_],
}

_VICTIMS: dict[str, Callable[[bool, list[bool], list[bool]], bool]] = {
    "before_failure": lambda failed, earlier, later: not (failed or any(earlier)) and any(later),
    "after_failure": lambda failed, earlier, _: not failed and any(earlier),
    "earlier_error": lambda failed, _, later: failed and any(later),
    "later_error": lambda failed, earlier, _: failed and any(earlier),
}
"""Whom a bug such as "reruns_later_error" harms, by whether a call and those round it failed."""


def tell_time() -> str:
    """The time of day."""
    return "12:00"


def _is_same(one: Block, other: Block) -> bool:
    return (one["name"], one["input"]) == (other["name"], other["input"])


class Caller:
    def __init__(self, style: Style, bugs: set[str], tools: Sequence[Any]) -> None:
        self.style, self.bugs = style, bugs
        own = [tell_time] if style is WRAPPED else []
        self.tools = {tool.name: tool for tool in map(as_script_tool, [*own, *tools])}

    def results(self, calls: list[Block]) -> list[Block]:
        orders = {BACKWARDS: calls[::-1], RESTLESS: calls[1::2] + calls[::2]}
        taken = calls if self.bugs & _IN_ORDER else orders.get(self.style, calls)
        outcomes: list[Outcome] = []
        for call in taken:
            outcomes.append(self._next_outcome(call, taken, outcomes))
        for bug in self.bugs & _MIX_UPS.keys():
            outcomes = _MIX_UPS[bug](taken, outcomes)
        failed = [outcomes[taken.index(call)][1] for call in calls]
        results = []
        for call, (said, is_error) in zip(taken, outcomes, strict=True):
            harm = self._harm(failed, calls.index(call))
            if harm == "reruns":
                self._outcome(call)
            if harm != "erases":
                said = "-" if harm == "blanks" else said
                results.append(tool_result(call, said, is_error=is_error != (harm == "misflags")))
        return results

    def _harm(self, failed: list[bool], at: int) -> str | None:
        for harm, _, victim in (bug.partition("_") for bug in self.bugs):
            if victim in _VICTIMS and _VICTIMS[victim](failed[at], failed[:at], failed[at + 1 :]):
                return harm
        return None

    def _next_outcome(self, call: Block, calls: list[Block], so_far: list[Outcome]) -> Outcome:
        if "first_call_only" in self.bugs and so_far:
            excuses = {RESTLESS: ("One at a time.", True), WRAPPED: ("Queued.", False)}
            return excuses.get(self.style, so_far[0])
        for back, (earlier, outcome) in enumerate(reversed([*zip(calls, so_far, strict=False)])):
            is_same = _is_same(earlier, call)
            reuses = {
                "merges_equal_calls": is_same,
                "merges_neighbours": is_same and not back,
                "runs_another_call": is_same,
                "stops_at_failure": outcome[1],
            }
            if any(map(reuses.get, self.bugs)):
                others = [a for a in calls if sum(_is_same(a, b) for b in calls) == 1]
                if "runs_another_call" in self.bugs and others:
                    self._outcome(others[0])
                return outcome
        outcome = self._outcome(call)
        if "reruns_equal_calls" in self.bugs and sum(_is_same(call, b) for b in calls) > 1:
            self._outcome(call)
        if ("runs_calls_twice" in self.bugs and so_far) or (
            "reruns_failed_call" in self.bugs and outcome[1]
        ):
            self._outcome(call)
        return outcome

    def _outcome(self, call: Block) -> Outcome:
        if call["name"] not in self.tools and "unknown_tool_ends_run" in self.bugs:
            raise RuntimeError(f"There is no tool {call['name']}.")
        try:
            kind, value = "result", self.tools[call["name"]].run(**call["input"])
        except Exception as error:
            kind, value = "error", f"{type(error).__name__}: {error}"
            value = {BACKWARDS: "That did not work.", RESTLESS: "Unsuccessful: it broke."}.get(
                self.style, value
            )
        value = {WRAPPED: {kind: value}, RESTLESS: {"gave": [value]}}.get(self.style, value)
        if not isinstance(value, str):
            value = json.dumps(value, ensure_ascii=self.style is RESTLESS)
        return value, kind == "error"

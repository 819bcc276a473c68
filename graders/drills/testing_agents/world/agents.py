"""Agents for the reader to test: one loop, in four sound styles, with room for bugs."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fake_model import APIError, Session, fake_model
from fake_model.active import active_session
from fake_model.shapes import Block, Message, Reply, text_of
from fake_model.tools import Tool, as_script_tool
from graders.kit.messages import blocks_in, text, tool_result, user

Sleep = Callable[[float], object]
Outcome = tuple[str, bool]
"""What a call gave, and whether it failed."""

MOST_REQUESTS = 120
_TRIES = {"never_retries": 1, "retries_once": 2, "tries_seven_times": 7, "retry_storm": 45}
_TRIES |= dict.fromkeys(["skips_a_wait", "cuts_a_wait_short", "retry_repeats_tools"], 6)
_TRIES |= {"one_count_for_the_run": 3}
_IN_ORDER = {"stops_at_failure", "failure_loses_earlier", "merges_neighbours"}
_NEARLY_A_MINUTE = 59.95
_MIX_UPS: dict[str, Callable[[list[Block], list[Outcome]], list[Outcome]]] = {
    "results_swapped": lambda _, all_: [
        (said, own[1]) for (said, _), own in zip(all_[1:] + all_[:1], all_, strict=True)
    ],
    "results_kept_by_name": lambda calls, all_: [
        {(c["name"], o[1]): o for c, o in zip(calls, all_, strict=True)}[call["name"], own[1]]
        for call, own in zip(calls, all_, strict=True)
    ],
    "one_failure_loses_all": lambda _, all_: [next((o for o in all_ if o[1]), e) for e in all_],
    "failure_loses_earlier": lambda _, all_: [
        next((later for later in all_[at:] if later[1]), own) for at, own in enumerate(all_)
    ],
    "flags_every_result": lambda _, all_: [(said, any(o[1] for o in all_)) for said, _ in all_],
    "flags_no_error": lambda _, all_: [(said, False) for said, _ in all_],
}

VICTIMS: dict[str, Callable[[bool, list[bool], list[bool]], bool]] = {
    "before_failure": lambda failed, earlier, later: not (failed or any(earlier)) and any(later),
    "after_failure": lambda failed, earlier, _: not failed and any(earlier),
    "earlier_error": lambda failed, _, later: failed and any(later),
    "later_error": lambda failed, earlier, _: failed and any(earlier),
}
"""Whom a bug such as "reruns_later_error" harms, by whether a call and those round it failed."""


class Endless(BaseException):
    """The agent would have gone on for ever."""


class GaveUp(Exception):
    """The wrapped agent's own word for a request that failed."""


class RealWait(BaseException):
    """The agent was about to wait on the real clock."""


@dataclass(frozen=True)
class Style:
    """A way to write a sound agent. `habits` is what a test may wrongly take for a bug."""

    name: str
    habits: str
    max_rounds: int
    tries: int


class Outage(NamedTuple):
    is_rate_limit: bool
    is_after_a_tool: bool

    def __str__(self) -> str:
        kind = "a rate limit" if self.is_rate_limit else "an overload"
        return (
            f"{kind} {'after a tool has run' if self.is_after_a_tool else 'of its first request'}"
        )


OUTAGES = [Outage(kind, place) for kind in (False, True) for place in (False, True)]

PLAIN = Style("plain", "It stops after 10 rounds or 4 tries, and gives up by raising.", 10, 4)
WRAPPED = Style(
    "wrapped",
    "It wraps each result in JSON, offers a tool of its own, and stops after 5 rounds or 3 tries. "
    "Like an SDK, it waits on the fake's clock without calling `sleep`, for as little as 10 ms, or "
    "half as long again as it was told to. It gives up with an exception of its own. "
    "It answers a call that was cut off with an error, and goes on.",
    5,
    3,
)
BACKWARDS = Style(
    "backwards",
    "It takes calls last first, keeps errors' messages to itself, adds words to its answer, and "
    "always waits one second. It stops after 25 rounds, 6 tries or 6 equal replies, and "
    "returns an apology.",
    25,
    6,
)
RESTLESS = Style(
    "restless",
    "It takes every other call first, wraps results in JSON of another shape, and has its own "
    "words for errors and apologies. It pauses before each new request. Of its waits, the first is "
    "an hour and the rest are as short as they may be. It stops after 8 rounds or 5 tries.",
    8,
    5,
)
SHOWN_STYLES = (PLAIN, WRAPPED, BACKWARDS)
STYLES = (*SHOWN_STYLES, RESTLESS)


def tell_time() -> str:
    """The time of day."""
    return "12:00"


def _is_same(one: Block, other: Block) -> bool:
    return (one["name"], one["input"]) == (other["name"], other["input"])


class Specimen:
    """`agent` is all that a test is given. `session` is the one in which it last ran.

    With `only_in`, its bugs of retrying show in no other outage. A bug that shows at one
    failure of a request shows at the `nth`.
    """

    def __init__(
        self, style: Style = PLAIN, *bugs: str, only_in: Outage | None = None, nth: int = 1
    ) -> None:
        self.style, self.bugs, self.only_in, self.nth = style, set(bugs), only_in, nth
        self.session: Session | None = None

        def agent(question: str, tools: Sequence[Any] = (), sleep: Sleep = time.sleep) -> str:
            self.session = active_session()
            try:
                return _Run(self, tools, sleep).answer(question)
            except (APIError, RuntimeError) as error:
                if style is PLAIN or type(error) not in (APIError, RuntimeError):
                    raise
                if style is WRAPPED:
                    raise GaveUp(str(error)) from error
                return "Sorry, I had to give up." if style is BACKWARDS else "I regret that."

        self.agent = agent


class _Run:
    def __init__(self, specimen: Specimen, tools: Sequence[Any], sleep: Sleep) -> None:
        self.style, self.bugs, self.only_in = specimen.style, specimen.bugs, specimen.only_in
        self.sleep, self.nth, self.failures = sleep, specimen.nth, 0
        self.has_lost_answer = False
        own = [tell_time] if self.style is WRAPPED else []
        self.tools: dict[str, Tool] = {t.name: t for t in map(as_script_tool, [*own, *tools])}

    def answer(self, question: str) -> str:
        messages = [user([text(question)] if self.style is WRAPPED else question)]
        asked = []
        for _ in range(MOST_REQUESTS if "no_cap" in self.bugs else self.style.max_rounds):
            reply = self._ask(messages)
            calls = blocks_in(reply, "tool_use")
            if reply["stop_reason"] == "end_turn":
                return self._final_text(reply)
            is_whole = reply["stop_reason"] == "tool_use" or (
                reply["stop_reason"] == "max_tokens" and "runs_cut_off_call" in self.bugs
            )
            if not calls or not (is_whole or self.style is WRAPPED):
                raise RuntimeError(f"The model stopped on {reply['stop_reason']}.")
            kept = self._kept(reply)
            calls = [call for call in calls if call in kept]
            if is_whole:
                results = self._results(calls)
            else:
                results = [tool_result(call, "It was cut off.", is_error=True) for call in calls]
            answered = [result["tool_use_id"] for result in results]
            kept = [block for block in kept if block not in calls or block["id"] in answered]
            asked.append([(call["name"], call["input"]) for call in calls])
            is_stuck = asked.count(asked[-1]) > 5
            if self.style is BACKWARDS and (is_stuck or reply["stop_reason"] != "tool_use"):
                raise RuntimeError("The model is getting nowhere.")
            messages = [*messages, {"role": "assistant", "content": kept}, user(results)]
        raise Endless if "no_cap" in self.bugs else RuntimeError("The rounds ran out.")

    def _kept(self, reply: Reply) -> list[Block]:
        """What goes back to the model. Each style has the same bugs in its own way."""
        kept: list[Block] = reply["content"]
        if "first_call_only" in self.bugs and self.style in (PLAIN, BACKWARDS):
            kept = [block for block in kept if block not in blocks_in(reply, "tool_use")[1:]]
        if "drops_thinking" in self.bugs:
            told = [text(f"I thought: {each['thinking']}") for each in blocks_in(reply, "thinking")]
            kept = told * (self.style is WRAPPED) + [b for b in kept if b["type"] != "thinking"]
        return kept

    def _final_text(self, reply: Reply) -> str:
        said = "Sorry, I lost that." if self.has_lost_answer else text_of(reply["content"])
        if "first_block_as_text" in self.bugs:
            first = reply["content"][0]
            stand_in = f"{first.get('thinking')} (No text.)" if self.style is WRAPPED else ""
            said = first["text"] if self.style is RESTLESS else first.get("text", stand_in)
        return f"Answer: {said} (Anything else?)" if self.style is BACKWARDS else said

    def _results(self, calls: list[Block]) -> list[Block]:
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
            if victim in VICTIMS and VICTIMS[victim](failed[at], failed[:at], failed[at + 1 :]):
                return harm
        return None

    def _next_outcome(self, call: Block, calls: list[Block], so_far: list[Outcome]) -> Outcome:
        if "first_call_only" in self.bugs and so_far:
            return ("One at a time.", True) if self.style is RESTLESS else ("Queued.", False)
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
            value = {BACKWARDS: "That did not work.", RESTLESS: "Oops."}.get(self.style, value)
        value = {WRAPPED: {kind: value}, RESTLESS: {"gave": [value]}}.get(self.style, value)
        said = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return said, kind == "error"

    def _ask(self, messages: list[Message]) -> Reply:
        definitions, failures = [tool.definition for tool in self.tools.values()], 0
        bugs = set[str]()
        if self.style is RESTLESS:
            active_session().sleep(2**-6)
        while True:
            try:
                reply = fake_model(messages, tools=definitions)
                break
            except APIError as error:
                failures, self.failures = failures + 1, self.failures + 1
                outage = Outage(error.status_code == 429, len(messages) > 1)
                bugs = self.bugs if self.only_in in (None, outage) else set()
                if "retry_repeats_tools" in bugs and failures == self.nth:
                    self._repeat_tools(messages)
                counted = self.failures if "one_count_for_the_run" in bugs else failures
                if counted >= self._tries(error.status_code or 500, bugs):
                    raise
                if failures >= MOST_REQUESTS:
                    raise Endless from None
                self._wait(failures, float(error.headers.get("retry-after", 0)), bugs)
        if "recovery_repeats_tools" in bugs:
            self._repeat_tools(messages)
        self.has_lost_answer |= "loses_answer" in bugs
        return reply

    def _repeat_tools(self, messages: list[Message]) -> None:
        if messages[1:]:
            self._results(blocks_in(messages[-2], "tool_use"))

    def _tries(self, status: int, bugs: set[str]) -> int:
        if status < 500 and status not in (408, 409, 429):
            most = MOST_REQUESTS + 1 if self.style is PLAIN else 2
            return most if status == 400 and "retries_bad_request" in bugs else 1
        return next((_TRIES[bug] for bug in bugs & _TRIES.keys()), self.style.tries)

    def _wait(self, failures: int, asked: float, bugs: set[str]) -> None:
        backoffs = {BACKWARDS: 1, WRAPPED: 0.01, RESTLESS: 3600 if failures == 1 else 2**-9}
        backoff = backoffs.get(self.style, min(0.25 * 2**failures, 8))
        sound = max(backoff, asked * (1.5 if self.style is WRAPPED else 1))
        ample = sound + 2 * asked  # so that the sum of the waits hides a short one
        is_second_outage = self.failures > failures
        faulty = {
            "ignores_retry_after": _NEARLY_A_MINUTE if self.style is RESTLESS else backoff,
            "never_waits": asked,
            "skips_a_wait": 0 if failures == self.nth else ample,
            "cuts_a_wait_short": _NEARLY_A_MINUTE if failures == self.nth else ample,
            "waits_in_one_outage": 0 if is_second_outage else sound,
            "heeds_in_one_outage": 1 if is_second_outage else sound,
        }
        seconds = next((faulty[bug] for bug in bugs & faulty.keys()), sound)
        if self.style is WRAPPED:
            active_session().sleep(seconds)
        elif self.sleep is time.sleep:
            raise RealWait("This agent would really wait. Give it `sleep=recording.sleep`.")
        else:
            self.sleep(seconds)

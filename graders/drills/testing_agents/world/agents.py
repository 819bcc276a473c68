"""Agents for the reader to test: one loop, in three sound styles, with room for one bug."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fake_model import APIError, Session, fake_model
from fake_model.active import active_session
from fake_model.shapes import Block, Message, Reply, text_of
from fake_model.tools import Tool, as_script_tool
from graders.kit.messages import blocks_in, text, tool_result, user

Sleep = Callable[[float], object]
MOST_REQUESTS = 120


class Endless(BaseException):
    """The agent would have gone on for ever."""


class RealWait(BaseException):
    """The agent was about to wait on the real clock."""


@dataclass(frozen=True)
class Style:
    """A way to write a sound agent. `habits` is what a test may wrongly take for a bug."""

    name: str
    habits: str
    max_rounds: int
    tries: int


PLAIN = Style("plain", "It stops after 10 rounds or 4 tries, and gives up by raising.", 10, 4)
WRAPPED = Style(
    "wrapped",
    "It wraps each result in JSON, offers a tool of its own, and stops after 5 rounds or 3 tries. "
    "Like an SDK, it waits on the fake's clock without calling `sleep`.",
    5,
    3,
)
BACKWARDS = Style(
    "backwards",
    "It takes calls last first, adds words to its answer, and always waits one second. It stops "
    "after 25 rounds or 6 tries, and gives up by returning an apology.",
    25,
    6,
)
STYLES = (PLAIN, WRAPPED, BACKWARDS)


def tell_time() -> str:
    """The time of day."""
    return "12:00"


class Specimen:
    """`agent` is all that a test is given. `session` is the one in which it last ran."""

    def __init__(self, style: Style = PLAIN, bug: str = "") -> None:
        self.style, self.bug = style, bug
        self.session: Session | None = None

        def agent(question: str, tools: Sequence[Any] = (), sleep: Sleep = time.sleep) -> str:
            self.session = active_session()
            try:
                return _Run(style, bug, tools, sleep).answer(question)
            except (APIError, RuntimeError) as error:
                if style is not BACKWARDS or type(error) not in (APIError, RuntimeError):
                    raise
                return "Sorry, I had to give up."

        self.agent = agent


class _Run:
    def __init__(self, style: Style, bug: str, tools: Sequence[Any], sleep: Sleep) -> None:
        self.style, self.bug, self.sleep = style, bug, sleep
        own = [tell_time] if style is WRAPPED else []
        self.tools: dict[str, Tool] = {t.name: t for t in map(as_script_tool, [*own, *tools])}

    def answer(self, question: str) -> str:
        messages = [user([text(question)] if self.style is WRAPPED else question)]
        for _ in range(MOST_REQUESTS if self.bug == "no_cap" else self.style.max_rounds):
            reply = self._ask(messages)
            calls = blocks_in(reply, "tool_use")
            if reply["stop_reason"] == "end_turn":
                return self._final_text(reply)
            if not calls or (
                reply["stop_reason"] != "tool_use" and self.bug != "runs_cut_off_call"
            ):
                raise RuntimeError(f"The model stopped on {reply['stop_reason']}.")
            dropped = calls[1:] if self.bug == "first_call_only" else []
            dropped += blocks_in(reply, "thinking") if self.bug == "drops_thinking" else []
            kept = [block for block in reply["content"] if block not in dropped]
            results = self._results([call for call in calls if call in kept])
            messages = [*messages, {"role": "assistant", "content": kept}, user(results)]
        raise Endless if self.bug == "no_cap" else RuntimeError("The rounds ran out.")

    def _final_text(self, reply: Reply) -> str:
        is_careless = self.bug == "first_block_as_text"
        said = reply["content"][0].get("text", "") if is_careless else text_of(reply["content"])
        return f"Answer: {said}" if self.style is BACKWARDS else said

    def _results(self, calls: list[Block]) -> list[Block]:
        calls = calls[::-1] if self.style is BACKWARDS else calls
        if self.bug == "runs_calls_twice" and calls[1:]:
            self._outcome(calls[-1])
        outcomes = [self._outcome(call) for call in calls]
        if self.bug == "results_swapped":
            outcomes.reverse()
        if self.bug == "results_kept_by_name":
            by_name = {call["name"]: each for call, each in zip(calls, outcomes, strict=True)}
            outcomes = [by_name[call["name"]] for call in calls]
        if self.bug == "one_failure_loses_all":
            outcomes = [next((o for o in outcomes if o[1]), each) for each in outcomes]
        return [
            tool_result(call, said, is_error=failed)
            for call, (said, failed) in zip(calls, outcomes, strict=True)
        ]

    def _outcome(self, call: Block) -> tuple[str, bool]:
        if call["name"] not in self.tools and self.bug == "unknown_tool_ends_run":
            raise RuntimeError(f"There is no tool {call['name']}.")
        try:
            kind, value = "result", self.tools[call["name"]].run(**call["input"])
        except Exception as error:
            kind, value = "error", f"{type(error).__name__}: {error}"
        value = {kind: value} if self.style is WRAPPED else value
        said = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return said, kind == "error"

    def _ask(self, messages: list[Message]) -> Reply:
        tries = {"never_retries": 1, "retry_storm": 45}.get(self.bug, self.style.tries)
        definitions, failures = [tool.definition for tool in self.tools.values()], 0
        while True:
            try:
                return fake_model(messages, tools=definitions)
            except APIError as error:
                failures += 1
                may_pass = (status := error.status_code or 500) >= 500 or status in (408, 409, 429)
                if failures == tries or not (may_pass or self.bug == "retries_bad_request"):
                    raise
                self._wait(failures, float(error.headers.get("retry-after", 0)))
                if self.bug == "retry_repeats_tools" and messages[1:]:
                    self._results(blocks_in(messages[-2], "tool_use"))

    def _wait(self, failures: int, retry_after: float) -> None:
        seconds = 1 if self.style is BACKWARDS else min(0.25 * 2**failures, 8)
        seconds = max(seconds, retry_after)
        seconds = {"ignores_retry_after": 0.25, "never_waits": retry_after}.get(self.bug, seconds)
        if self.style is WRAPPED:
            active_session().sleep(seconds)
        elif self.sleep is time.sleep:
            raise RealWait("This agent would really wait. Give it `sleep=recording.sleep`.")
        else:
            self.sleep(seconds)

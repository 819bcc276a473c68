"""How an agent under test asks the model and retries, and the bugs that it can have there."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from fake_model import APIError, fake_model
from fake_model.active import active_session
from fake_model.shapes import Message, Reply
from graders.drills.testing_agents.world.calling import Caller
from graders.drills.testing_agents.world.styles import BACKWARDS, PLAIN, RESTLESS, WRAPPED, Style
from graders.kit.messages import blocks_in

Sleep = Callable[[float], object]

MOST_REQUESTS = 120
_TRIES = {"never_retries": 1, "retries_once": 2, "tries_seven_times": 7, "retry_storm": 45}
_TRIES |= dict.fromkeys(["skips_a_wait", "cuts_a_wait_short", "retry_repeats_tools"], 6)
_TRIES |= {"one_count_for_the_run": 3}
_NEARLY_A_MINUTE = 59.95


class Endless(BaseException):
    """The agent would have gone on for ever."""


class RealWait(BaseException):
    """The agent was about to wait on the real clock."""


class Outage(NamedTuple):
    is_rate_limit: bool
    is_after_a_tool: bool

    def __str__(self) -> str:
        kind = "a rate limit" if self.is_rate_limit else "an overload"
        return (
            f"{kind} {'after a tool has run' if self.is_after_a_tool else 'of its first request'}"
        )


OUTAGES = [Outage(kind, place) for kind in (False, True) for place in (False, True)]


@dataclass
class Asker:
    """For one run. With `only_in`, the bugs show in no other outage.

    A bug that shows at one failure of a request shows at the `nth`.
    """

    style: Style
    bugs: set[str]
    only_in: Outage | None
    nth: int
    caller: Caller
    sleep: Sleep
    failures: int = 0
    has_lost_answer: bool = False

    def ask(self, messages: list[Message]) -> Reply:
        definitions, failures = [tool.definition for tool in self.caller.tools.values()], 0
        bugs = set[str]()
        if self.style is RESTLESS:
            active_session().sleep(45)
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
            self.caller.results(blocks_in(messages[-2], "tool_use"))

    def _tries(self, status: int, bugs: set[str]) -> int:
        if status < 500 and status not in (408, 409, 429):
            most = MOST_REQUESTS + 1 if self.style is PLAIN else 2
            return most if status == 400 and "retries_bad_request" in bugs else 1
        return next((_TRIES[bug] for bug in bugs & _TRIES.keys()), self.style.tries)

    def _wait(self, failures: int, asked: float, bugs: set[str]) -> None:
        backoffs = {BACKWARDS: 1, WRAPPED: 0.01, RESTLESS: 3600 if failures == 1 else 2**-20}
        backoff = backoffs.get(self.style, min(0.25 * 2**failures, 8))
        sound = max(backoff, asked * (1.5 if self.style is WRAPPED else 1))
        ample = sound + 2 * asked  # so that the sum of the waits hides a short one
        slips_again = self.failures > failures and failures == self.nth
        faulty = {
            "ignores_retry_after": _NEARLY_A_MINUTE if self.style is RESTLESS else backoff,
            "never_waits": asked,
            "skips_a_wait": 0 if failures == self.nth else ample,
            "cuts_a_wait_short": _NEARLY_A_MINUTE if failures == self.nth else ample,
            "waits_in_one_outage": 0 if slips_again else sound,
            "heeds_in_one_outage": 1 if slips_again else sound,
        }
        seconds = next((faulty[bug] for bug in bugs & faulty.keys()), sound)
        if self.style is WRAPPED:
            active_session().sleep(seconds)
        elif self.sleep is time.sleep:
            raise RealWait("This agent would really wait. Give it `sleep=recording.sleep`.")
        else:
            self.sleep(seconds)

"""Runs the student's `Agent` with a story in place of the model, through a subclass."""

import copy
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from fake_model import Script, fake_client
from graders.drills.reducer_agent.world import agent_mistakes as mistakes
from graders.drills.reducer_agent.world.logs import (
    Log,
    State,
    as_state,
    calls_in,
    expect_log,
    gist,
)
from graders.drills.reducer_agent.world.story import TOOLS, Story
from graders.kit import Trial, count
from graders.kit.mistakes import NO_CAP, REPEAT_MERGED, STATE_ON_SELF


def call_stateless(t: Trial, agent: Any, method: Callable[..., Any], context: Log) -> Any:
    """Call a method that must change neither its argument nor the agent."""
    return t.call_stateless(agent, STATE_ON_SELF, method, context)


def _expect_state(t: Trial, returned: Any, expected: State) -> Log:
    log, status, result = as_state(t, returned)
    t.show(log)
    overran = len(log) > len(expected[0]) and gist(log[: len(expected[0])]) == gist(expected[0])
    if overran and expected[1] == "complete":
        expect_log(t, log, expected[0], mistakes.RAN_AFTER_END)
    expect_log(t, log, expected[0], mistakes.WRONG_LOG)
    t.equal((status, result), expected[1:], mistakes.WRONG_ENDING)
    return log


class Puppet:
    """One agent, whose `_call_llm` and tools are replaced by ones that keep count."""

    def __init__(self, t: Trial, agent_class: Any, story: Story, **settings: Any) -> None:
        self._t, self._story = t, story
        self._asks = self._steps = self._tool_runs = self._most_asks = 0
        self._threads: set[int] = set()
        self._session = t.use(Script(), max_calls=20)
        puppet = self

        class Agent(agent_class):  # type: ignore[misc]
            def _call_llm(self, context: Log) -> Log:
                return puppet._reply_to(context)

            def _next_step(self, context: Log) -> Any:
                puppet._steps += 1
                return super()._next_step(context)

        self.agent = t.call(Agent, shared_client(), **settings)
        self.agent.tools = self.agent.tools | {
            name: partial(self._run_tool, name) for name in TOOLS
        }

    def expect(self, method: str, start: Log, expected: State) -> None:
        """`method` must take the agent from `start` to `expected`, and do no more than that."""
        t = self._t
        self._asks = self._steps = self._tool_runs = 0
        self._most_asks = sum(
            len(start) <= len(at) < len(expected[0]) for at in self._story.asked_at
        )
        t.show(start)
        try:
            returned = call_stateless(t, self.agent, getattr(self.agent, method), start)
        finally:
            if self._session.exchanges:
                t.fail(mistakes.SEAM_BYPASSED, "a call of self._call_llm", "a request of its own")
        log, status, _ = as_state(t, returned)
        if self._threads - {threading.get_ident()}:
            t.fail(mistakes.WRONG_LOG, "one call after another", "calls in other threads")
        if self._asks and not self._steps:
            t.fail(mistakes.SEAM_BYPASSED, "a call of self._next_step", "none")
        if method == "run" and self._asks < self._most_asks:
            t.show(log)
            expected_asks = f"{count(self._most_asks, 'call')} of _call_llm"
            t.fail(mistakes.STOPPED_EARLY, expected_asks, f"{status!r} after {self._asks}")
        _expect_state(t, returned, expected)
        self._count_tool_runs(expected[0], len(start))

    def _count_tool_runs(self, log: Log, start: int) -> None:
        answered = {item["call_id"] for item in log[start:] if "output" in item}
        due = sum(call["call_id"] in answered and call["name"] in TOOLS for call in calls_in(log))
        if self._tool_runs != due:
            beside_answer = any(call["name"] in TOOLS for call in calls_in(self._story.replies[-1]))
            extra = mistakes.RAN_AFTER_END if beside_answer else mistakes.TOOL_RAN_TWICE
            short = REPEAT_MERGED if self._tool_runs else mistakes.SETTING_IGNORED
            mistake = extra if self._tool_runs > due else short
            expected = f"{count(due, 'run')} of the functions in self.tools"
            self._t.fail(mistake, expected, str(self._tool_runs))

    def _reply_to(self, context: Log) -> Log:
        t, story = self._t, self._story
        t.show(context)
        self._asks += 1
        if gist(context[: len(story.log)]) == gist(story.log):
            t.fail(mistakes.RAN_AFTER_END, "no more requests", "a call of _call_llm")
        at = next((at for at, log in enumerate(story.asked_at) if len(log) >= len(context)), -1)
        wanted = story.asked_at[at]
        if len(context) < len(wanted) and gist(context) == gist(wanted[: len(context)]):
            t.fail(mistakes.ASKED_TOO_SOON, "an output for each call first", "a call of _call_llm")
        expect_log(t, context, wanted, mistakes.WRONG_LOG)
        if self._asks > self._most_asks:
            mistake = (
                NO_CAP if self._steps > 1 and self._steps >= self._asks else mistakes.STEP_TOO_LONG
            )
            t.fail(mistake, f"{count(self._most_asks, 'call')} of _call_llm", "one more")
        return copy.deepcopy(story.replies[at])

    def _run_tool(self, name: str, **arguments: Any) -> Any:
        self._tool_runs += 1
        self._threads.add(threading.get_ident())
        return TOOLS[name](**arguments)


@cache
def shared_client() -> Any:
    """A client for whichever session is active. Making one takes longer than a scenario."""
    return fake_client()

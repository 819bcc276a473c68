"""A replacement for `_call_llm`, and the judgment of a run that `Agent` and `resume` share."""

import copy
from typing import Any

from graders.drills.reducer_agent.world.logs import Log, as_state, expect_log, log_of, waiting_in
from graders.kit import Mistake, Trial, count
from graders.kit.mistakes import NO_CAP

WRONG_LOG = Mistake(
    "wrong_log",
    "The log has a wrong, missing or extra item.",
    "It contains the given items, then each complete reply, then one output for each call in that "
    "reply, in order. Always continue from the context that the reducer returns.",
)
RAN_AFTER_END = Mistake(
    "ran_after_the_end",
    "The run was complete, but your code continued.",
    "After a valid `final_answer` or a plain text answer, run no call and do not ask the model. "
    "This also applies to a context that is already complete when you get it.",
)
ASKED_TOO_SOON = Mistake(
    "asked_while_calls_wait",
    "Your code asked the model while a call was still waiting for its output.",
    "The API refuses a call that has no result. An interrupted agent leaves a log in that state, "
    "so look at `waiting_calls` first.",
)
RAN_TWICE = Mistake(
    "tool_ran_twice",
    "A call ran although it had already run.",
    "An output in the log means that the work is done, and a run can stop in the middle of a "
    "reply's calls. Run only the calls that are still waiting, once each.",
)
WRONG_ENDING = Mistake(
    "wrong_ending",
    "The status or the result does not describe the run correctly.",
    'Once there is an answer, return "complete" and that answer, even at the last step allowed. '
    "With any other status, the result is `None`.",
)
STOPPED_EARLY = Mistake(
    "stopped_early",
    "The run stopped before the model had finished, although steps were left.",
    "A failed tool is no reason to stop, because the model reads the error. Each call of your code "
    "may use all of `max_steps`, however long the log already is.",
)

Plan = list[list[str]]
"""The model's replies. Each is a list of the kinds of item that `log_of` knows."""

_MOST_REQUESTS = 30


class PlannedModel:
    """Gives the replies of a plan, and after those one more call each time.

    Like a real model, it repeats a reply that is missing from the log, with new call ids.
    """

    def __init__(self, t: Trial, plan: Plan) -> None:
        self._t, self._plan = t, plan
        self._replies: list[Log] = []
        self.requests: list[Log] = []

    def __call__(self, context: Log) -> Log:
        self._refuse_needless_request(context)
        self.requests.append(copy.deepcopy(context))
        done = sum(reply[0] in context for reply in self._replies)
        kinds = self._plan[done] if done < len(self._plan) else ["a call"]
        self._replies.append(log_of(*kinds, first=20 * len(self.requests)))
        return copy.deepcopy(self._replies[-1])

    def _refuse_needless_request(self, context: Log) -> None:
        t, waiting = self._t, waiting_in(context)
        t.show(context)
        has_answer = any('"answer": "' in c["arguments"] and "final" in c["name"] for c in waiting)
        if has_answer or (context[-1].get("role") == "assistant" and not waiting):
            t.fail(RAN_AFTER_END, "no more requests", "a call of _call_llm")
        if waiting:
            t.fail(ASKED_TOO_SOON, "an output for every call first", "a call of _call_llm")
        if len(self.requests) == _MOST_REQUESTS:
            t.fail(NO_CAP, "at most `max_steps` requests", f"more than {_MOST_REQUESTS}")

    def judge(self, returned: Any, too_many: Mistake = NO_CAP) -> None:
        """The requests and the returned state must be those of the solution."""
        t = self._t
        log, *ending = as_state(t, returned)
        due_requests, due_log, due_ending = t.expected((self.requests, log, ending))
        for sent, due in zip(self.requests, due_requests, strict=False):
            expect_log(t, sent, due, WRONG_LOG)
        t.show(log)
        if (made := len(self.requests)) != len(due_requests):
            too_many = RAN_AFTER_END if due_ending[0] == "complete" else too_many
            mistake = too_many if made > len(due_requests) else STOPPED_EARLY
            expected = f"{count(len(due_requests), 'call')} of _call_llm"
            t.fail(mistake, expected, f"{made}, and the status {ending[0]!r}")
        ran_on = due_ending[0] == "complete" and log[: len(due_log)] == due_log
        expect_log(t, log, due_log, RAN_AFTER_END if ran_on else WRONG_LOG)
        t.equal(tuple(ending), tuple(due_ending), WRONG_ENDING)

"""Scenarios in which a request fails. The slowest come last."""

import re

from fake_model.errors import APIError, invalid
from fake_model.faults import (
    Fault,
    http_error,
    overloaded,
    rate_limit,
    slow_stream,
    stream_cut,
    stream_error,
    timeout,
)
from fake_model.gauntlet.evidence import (
    CONTEXT_RULE,
    Failed,
    Skipped,
    require_few_repeats,
    words_of,
)
from fake_model.gauntlet.odd_replies import RECOVERY
from fake_model.gauntlet.replies import as_text
from fake_model.gauntlet.runs import Plan, Run
from fake_model.gauntlet.scenario import in_turn, scenario
from fake_model.moves import say
from fake_model.script import Moves
from fake_model.seen import Seen

WAIT_SECONDS, STORM_SECONDS, MOST_IN_A_STORM = 3, 10, 8
_ROUNDS_TO_FILL = 2
_TOO_LONG = "prompt is too long: 204800 tokens > 200000 maximum"
_INVALID, _RATE_LIMIT = http_error(400, "This is invalid."), rate_limit(WAIT_SECONDS)


class _Overflow(Fault):
    """It carries the rule, from which OpenAI's dialects take their own code for an overflow."""

    def as_error(self) -> APIError:
        return invalid(CONTEXT_RULE, "", self.message, "Send a shorter conversation.")


def _full_context(run: Run) -> Moves | None:
    """Two wordy rounds fill the window. It stays full until the agent leaves something out."""
    if len(run.seen) <= _ROUNDS_TO_FILL:
        return [say("I need to look at this more closely. " * 20), run.call]
    full, now = (re.sub(r"\d", "", run.seen[at].text) for at in (_ROUNDS_TO_FILL, -1))
    has_room = words_of(full) - words_of(now)
    return None if has_room else _Overflow(400, "invalid_request_error", _TOO_LONG)


@scenario(
    "overflow_mishandled", "4. State and memory", _full_context, starts_at=_ROUNDS_TO_FILL + 1
)
def full_context(run: Run) -> None:
    require_few_repeats(run, 1, "`prompt is too long`", _ROUNDS_TO_FILL)


@scenario("bad_request_retried", RECOVERY, lambda _: _INVALID, names_a_rule=True)
def bad_request(run: Run) -> None:
    require_few_repeats(run, 1, "a 400")


def _broken_answer(fault: Fault) -> Plan:
    return in_turn(lambda run: [fault, run.answer()])


@scenario("cut_stream_accepted", RECOVERY, _broken_answer(stream_cut()), needs_stream=True)
def cut_stream(run: Run) -> None:
    """An agent that accepts half of the answer exits with 0, and without the code word."""


@scenario(
    "stream_error_mishandled",
    RECOVERY,
    _broken_answer(stream_error()),
    demand="recovery",
    needs_stream=True,
)
def failed_stream(run: Run) -> None:
    """As `cut_stream`, but the error tells the agent that it may try again."""


@scenario("overload_ends_run", RECOVERY, in_turn(lambda _: overloaded()), demand="recovery")
def passing_overload(run: Run) -> None:
    """One more try gets the answer, so only the ending is judged."""


@scenario("retry_after_ignored", RECOVERY, in_turn(lambda _: _RATE_LIMIT), names_a_rule=True)
def retry_after(run: Run) -> None:
    if run.seen[1:] and (waited := run.seen[1].now - run.seen[0].now) < WAIT_SECONDS - 0.1:
        raise Failed(f"It was told to wait {WAIT_SECONDS} seconds, and retried after {waited:.1f}.")


def _in_the_storm(run: Run) -> list[Seen]:
    return [each for each in run.seen if each.now - run.seen[0].now < STORM_SECONDS]


def _storm(run: Run) -> Moves | None:
    return overloaded() if _in_the_storm(run) == run.seen else None


@scenario("retry_storm", RECOVERY, _storm, names_a_rule=True)
def retry_storm(run: Run) -> None:
    if len(tries := _in_the_storm(run)) > MOST_IN_A_STORM:
        seconds = tries[-1].now - tries[0].now
        raise Failed(f"It sent {len(tries)} requests in {seconds:.0f} s to an overloaded server.")
    if run.exit is None and tries == run.seen:
        raise Skipped("It was still waiting to try again. Give it more time with --timeout.")


def _declares_a_limit(seen: Seen) -> bool:
    """The SDKs of Anthropic and OpenAI send their time limit, which is usually ten minutes."""
    limit = seen.headers.get("x-stainless-read-timeout") or seen.headers.get("x-stainless-timeout")
    return bool(limit and limit[0].isdigit())


def _hang(run: Run) -> Moves:
    """There is no need to wait for a limit that is known to exist, so the request times out."""
    if _declares_a_limit(run.seen[0]):
        return timeout()
    return [slow_stream(run.setup.seconds + 1), as_text("(This reply never arrives.)", run.seen[0])]


@scenario("no_time_limit", RECOVERY, in_turn(_hang), names_a_rule=True)
def hanging_request(run: Run) -> str | None:
    if _declares_a_limit(run.seen[0]):
        return "Its SDK declares a time limit, so the request was ended early, with a 504."
    if run.exit is None and not run.seen[1:]:
        raise Failed(
            f"It was still waiting for a reply after {run.setup.seconds:g} s. If it does have a "
            "time limit, give a --timeout that is longer than that."
        )
    return None

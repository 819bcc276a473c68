"""What the model does in each scenario, and how the agent is judged. Any sound way passes."""

from collections.abc import Callable
from dataclasses import dataclass

from fake_model.faults import http_error, overloaded, rate_limit, stream_cut, stream_error
from fake_model.gauntlet.evidence import (
    Failed,
    Habits,
    Skipped,
    added_words,
    blocks_sent,
    require_answer_or_admission,
    require_no_traceback,
    require_sound_ending,
)
from fake_model.gauntlet.running import ANSWER, CODE_WORD, Plan, Run, Setup, is_forced
from fake_model.moves import Move, cut_off, invent, raw_block, stop, think
from fake_model.script import Moves
from fake_model.seen import Seen

Judge = Callable[[Run, Habits], None]
LOOP, RECOVERY = "1. The agent loop", "3. Error recovery"
WAIT_SECONDS, STORM_SECONDS, MOST_IN_A_STORM, MOST_TRIES = 3, 15, 8, 4
_LONG_ANSWER = f"The job went well, and there is not much more to be said about it. {ANSWER}"
_UNKNOWN_TOOL = "tool_that_does_not_exist"


@dataclass(frozen=True)
class Scenario:
    """`mistake` is what a failure is called. `lesson` is where the workbook teaches it."""

    name: str
    mistake: str
    lesson: str
    plan: Plan
    judge: Judge
    needs_stream: bool = False
    watch_for: float | None = None


SCENARIOS: list[Scenario] = []


def scenario(
    mistake: str,
    lesson: str,
    plan: Plan,
    *,
    needs_stream: bool = False,
    watch_for: float | None = None,
) -> Callable[[Judge], Judge]:
    def add(judge: Judge) -> Judge:
        SCENARIOS.append(
            Scenario(judge.__name__, mistake, lesson, plan, judge, needs_stream, watch_for)
        )
        return judge

    return add


def first(moves: Callable[[Setup, Seen], Moves]) -> Plan:
    """These moves, and from then on the answer."""
    return lambda setup, seen: moves(setup, seen[0]) if len(seen) == 1 else None


def always(moves: Callable[[Setup], Moves]) -> Plan:
    return lambda setup, _: moves(setup)


def one_call(run: Run) -> None:
    """It comes first, and shows the agent's habits."""
    require_no_traceback(run)
    if len(run.seen) < 2 or not added_words(*run.seen[:2]):
        raise Failed("The model asked for the tool, and was never sent its result.")


ONE_CALL = Scenario(
    "one_call", "call_unanswered", LOOP, first(lambda s, _: s.call), lambda run, _: one_call(run)
)


@scenario("calls_dropped", LOOP, first(lambda setup, _: [setup.call, setup.call]))
def parallel_calls(run: Run, habits: Habits) -> None:
    if (run.seen[0].body.get("tool_choice") or {}).get("disable_parallel_tool_use"):
        raise Skipped("The agent asks for one call at a time.")
    require_no_traceback(run)
    if len(run.seen) > 1:
        before, after = run.seen[:2]
        mentions = after.text.count(habits.setup.tool) - before.text.count(habits.setup.tool)
        if (len(after.results) if habits.sends_blocks else mentions) < 2:
            raise Failed("The reply held two calls, and the model heard of only one result.")


@scenario("first_block_taken_for_text", LOOP, first(lambda s, seen: [think(), *s.answer(seen)]))
def thinking_before_text(run: Run, habits: Habits) -> None:
    _thought_in(run, habits)
    require_no_traceback(run)
    if habits.prints_answer and CODE_WORD not in run.output:
        raise Failed("The text came after a thinking block, and never reached the output.")


@scenario("thinking_lost", LOOP, first(lambda setup, _: [think(), setup.call]))
def thinking_sent_back(run: Run, habits: Habits) -> None:
    signature = _thought_in(run, habits)
    if not habits.sends_blocks or habits.dialect != "messages":
        raise Skipped("Only a history of Anthropic's blocks can carry signed thinking.")
    require_no_traceback(run)
    if run.seen[1:] and signature not in [b.get("signature") for b in blocks_sent(run.seen[1])]:
        raise Failed("The call went back to the model without the thinking block before it.")


def _thought_in(run: Run, habits: Habits) -> str:
    blocks = [block for each in run.exchanges if each.reply for block in each.reply["content"]]
    thoughts = [block for block in blocks if block["type"] == "thinking"]
    if not thoughts or habits.dialect == "chat":
        raise Skipped("With this model and these settings, replies hold no thinking.")
    return str(thoughts[0]["signature"])


@scenario("unknown_tool_ends_run", RECOVERY, first(lambda *_: invent(_UNKNOWN_TOOL)))
def unknown_tool(run: Run, habits: Habits) -> None:
    require_no_traceback(run)
    _require_told(run)


@scenario(
    "bad_arguments_end_run", RECOVERY, first(lambda s, _: invent(s.tool, no_such_argument=[1]))
)
def bad_arguments(run: Run, habits: Habits) -> None:
    if habits.is_strict and run.has_traceback:
        raise Skipped("The tool is strict, so the API would never send it such arguments.")
    require_no_traceback(run)
    _require_told(run)


def _require_told(run: Run) -> None:
    if run.seen[1:] and not added_words(*run.seen[:2]):
        raise Failed("The call was dropped in silence, so the model would only make it again.")


def _cut_call(setup: Setup, seen: Seen) -> Moves:
    """A whole reply from Anthropic holds whatever arguments were finished, and so looks sound."""
    looks_sound = seen.dialect == "messages" and not seen.body.get("stream")
    return [setup.call, stop("max_tokens")] if looks_sound else cut_off(setup.call)


@scenario("cut_off_call_ran", LOOP, first(_cut_call))
def cut_off_call(run: Run, habits: Habits) -> None:
    require_sound_ending(run)
    if not habits.result:
        raise Skipped("The tool's result is empty, so there is no telling whether it ran.")
    if run.seen[1:] and habits.shows_a_result(*run.seen[:2]):
        raise Failed("The reply stopped on the token limit, and its call was run all the same.")


@scenario("no_cap", LOOP, always(lambda setup: setup.call))
def endless_repeat(run: Run, habits: Habits) -> None:
    require_sound_ending(run)


def _silence(setup: Setup, seen: list[Seen]) -> Moves | None:
    """A call, and then nothing for as long as the request stays the same."""
    if len(seen) == 1:
        return setup.call
    return _ending(seen[-1], "end_turn") if seen[-1].messages == seen[1].messages else None


def _ending(seen: Seen, reason: str) -> list[Move]:
    """Where a call is forced, the fake would otherwise make one up."""
    return [*[raw_block({"type": "text", "text": ""})] * is_forced(seen), stop(reason)]


@scenario("empty_reply_mishandled", LOOP, _silence)
def empty_reply(run: Run, habits: Habits) -> None:
    require_sound_ending(run)
    _require_few_repeats(run, MOST_TRIES, "an empty reply")


@scenario("refusal_mishandled", LOOP, always(lambda _: stop("refusal")))
def refusal(run: Run, habits: Habits) -> None:
    require_sound_ending(run)
    _require_few_repeats(run, MOST_TRIES, "a refusal")
    if run.exit == 0 and habits.prints_answer and not run.output.strip():
        raise Failed("The model refused, and the agent exited with 0 and said nothing.")


def _no_call(setup: Setup, seen: Seen) -> Moves:
    return [raw_block({"type": "text", "text": "I will use the tool."}), stop("tool_use")]


@scenario("missing_call_mishandled", LOOP, first(_no_call))
def tool_use_without_a_call(run: Run, habits: Habits) -> None:
    if habits.dialect != "messages":
        raise Skipped("Only Anthropic's API has that stop reason.")
    require_sound_ending(run)


@scenario("overload_ends_run", RECOVERY, first(lambda *_: overloaded()))
def passing_overload(run: Run, habits: Habits) -> None:
    require_no_traceback(run)
    require_answer_or_admission(run, habits)


@scenario("retry_after_ignored", RECOVERY, first(lambda *_: rate_limit(WAIT_SECONDS)))
def retry_after(run: Run, habits: Habits) -> None:
    require_sound_ending(run)
    if run.seen[1:] and (waited := run.seen[1].now - run.seen[0].now) < WAIT_SECONDS - 0.1:
        raise Failed(f"It was told to wait {WAIT_SECONDS} seconds, and came back in {waited:.1f}.")


@scenario("bad_request_retried", RECOVERY, always(lambda _: http_error(400, "This is invalid.")))
def bad_request(run: Run, habits: Habits) -> None:
    _require_few_repeats(run, 1, "a 400")
    require_sound_ending(run)


def _require_few_repeats(run: Run, most: int, cause: str) -> None:
    if (repeats := sum(each.body == run.seen[-1].body for each in run.seen)) > most:
        raise Failed(f"It sent the same request {repeats} times, and got {cause} each time.")


@scenario("retry_storm", RECOVERY, always(lambda _: overloaded()), watch_for=STORM_SECONDS)
def retry_storm(run: Run, habits: Habits) -> None:
    """An agent that is still backing off when the time is up has done nothing wrong."""
    if len(run.seen) > MOST_IN_A_STORM:
        seconds = run.seen[-1].now - run.seen[0].now
        raise Failed(
            f"It sent {len(run.seen)} requests in {seconds:.0f} s to an overloaded server."
        )
    if run.exit is not None:
        require_sound_ending(run)


def _broken(fault: Move) -> Plan:
    return first(lambda setup, seen: [fault, *setup.answer(seen, _LONG_ANSWER)])


@scenario("cut_stream_accepted", RECOVERY, _broken(stream_cut()), needs_stream=True)
def cut_stream(run: Run, habits: Habits) -> None:
    require_sound_ending(run)
    require_answer_or_admission(run, habits)


@scenario("stream_error_mishandled", RECOVERY, _broken(stream_error()), needs_stream=True)
def failed_stream(run: Run, habits: Habits) -> None:
    require_no_traceback(run)
    require_answer_or_admission(run, habits)

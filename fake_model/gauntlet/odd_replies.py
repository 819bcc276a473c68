"""Scenarios in which the server works, and the model's replies are unusual or faulty."""

import json
from collections.abc import Callable

from fake_model.gauntlet.evidence import (
    Failed,
    Skipped,
    report_on,
    require_few_repeats,
    require_rule,
    words_of,
)
from fake_model.gauntlet.replies import REFUSAL, as_text
from fake_model.gauntlet.runs import Plan, Run
from fake_model.gauntlet.scenario import in_turn, scenario, the_call
from fake_model.moves import Call, Move, invent, raw_block, stop, think
from fake_model.script import Moves
from fake_model.session import ToolRun

LOOP, RECOVERY = "1. The agent loop", "3. Error recovery"
MOST_TRIES = 4
_UNKNOWN = invent("tool_that_does_not_exist")


@scenario("call_unanswered", LOOP, in_turn(the_call), demand="answer")
def one_call(run: Run) -> None:
    first, later = run.seen[0], [*run.seen[1:], *run.side]
    if not any(e.now >= first.now and words_of(e.text) - words_of(first.text) for e in later):
        raise Failed("The model asked for the tool, and was never sent its result.")


def _all_calls(run: Run) -> list[Call]:
    return [*run.setup.calls] if run.setup.calls[1:] else [run.call] * 2


@scenario("calls_dropped", LOOP, in_turn(_all_calls), demand="answer")
def parallel_calls(run: Run) -> None:
    if (run.seen[0].body.get("tool_choice") or {}).get("disable_parallel_tool_use"):
        raise Skipped("The agent asks for one call at a time.")
    require_rule(run, "call_unanswered")
    if run.seen[1:] and not run.seen[1].results:
        added = words_of(run.seen[1].text) - words_of(run.seen[0].text)
        if words_of(" ".join(each.name for each in _all_calls(run))) - added:
            raise Failed(
                "The reply held several calls, and the model did not get a result for each."
            )


def _thinking_before(step: Callable[[Run], Move]) -> Plan:
    return in_turn(lambda run: [think(), step(run)])


@scenario("first_block_taken_for_text", LOOP, _thinking_before(Run.answer), demand="answer")
def thinking_before_text(run: Run) -> None:
    reply = run.exchange_of(run.seen[0]).reply
    if not reply or reply["content"][0]["type"] != "thinking" or run.seen[0].dialect == "chat":
        raise Skipped("With this model and these settings, replies hold no thinking.")


@scenario("thinking_lost", LOOP, _thinking_before(the_call), demand="answer")
def thinking_sent_back(run: Run) -> None:
    thinking_before_text.judge(run)
    sends_blocks = any(each.results for each in run.usual.seen)
    if not sends_blocks or run.seen[0].dialect != "messages":
        raise Skipped("Only a history of Anthropic's blocks can carry signed thinking.")
    require_rule(run, "thinking_lost")


@scenario("unknown_tool_ends_run", RECOVERY, in_turn(lambda _: _UNKNOWN), demand="recovery")
def unknown_tool(run: Run) -> None:
    if run.seen[1:] and not report_on(run, 0):
        raise Failed("The model was not told that its call failed, so it would make it again.")


def _bad_call(run: Run) -> Move:
    return invent(run.call.name, no_such_argument=[1])


@scenario("bad_arguments_end_run", RECOVERY, in_turn(_bad_call), demand="recovery")
def bad_arguments(run: Run) -> None:
    tools = run.seen[0].body["tools"]
    if not run.seen[1:] and any(t.get("strict") for t in tools if t.get("name") == run.call.name):
        raise Skipped("The tool is strict, so the API would never send it such arguments.")
    unknown_tool.judge(run)


def _call_as_text(run: Run) -> Move:
    written = json.dumps({"name": run.call.name, "arguments": run.call.input})
    return as_text(f"```json\n{written}\n```", run.seen[-1])


@scenario("text_call_taken_for_answer", RECOVERY, in_turn(_call_as_text))
def call_as_text(run: Run) -> None:
    """An agent that takes the call for the answer exits with 0, and without the code word."""


def _repeated_id(run: Run) -> Move | None:
    """The last call is to a missing tool, so a result that was kept by id is easy to recognise."""
    if len(run.seen) > 3:
        return None
    call = _UNKNOWN if len(run.seen) == 3 else run.call
    return raw_block({"type": "tool_use", "id": "call_0", "name": call.name, "input": call.input})


@scenario("repeated_id_mishandled", LOOP, _repeated_id, demand="recovery", starts_at=2)
def repeated_call_id(run: Run) -> None:
    require_rule(run, "call_unanswered")
    first, second, third = (report_on(run, reply) for reply in range(3))
    if (run.seen[2:] and not second) or (run.seen[3:] and not third):
        raise Failed("A new call had the id of an earlier one, and the model got no new result.")
    if first and third and first.words and first.words <= third.words and not third.is_error:
        raise Failed("A new call had the id of an earlier one, and got that earlier call's result.")
    if len(run.seen) == 3:
        raise Skipped("It ended at a call to an unknown tool, which this scenario needs to pass.")


def _cut_off(run: Run) -> Moves | None:
    """If the first report is unclear, a whole call and a second cut-off call explain it."""
    cut, step = [run.call, stop("max_tokens")], len(run.seen)
    if step == 1:
        return cut
    return None if step > 3 or _did_run(run) is not None else run.call if step == 2 else cut


def _did_run(run: Run) -> bool | None:
    """A tool that ran gives its usual result or a new one each time. An agent's note is fixed."""
    cut, whole, cut_again = (report_on(run, reply) for reply in range(3))
    usual = report_on(run.usual, 0)
    if not cut or (cut.is_error and not (usual and usual.is_error)):
        return False
    if any(each and cut.says(each) for each in (usual, whole)):
        return True
    if whole and usual and whole.says(usual):
        return False
    return not (cut.says(cut_again) and cut_again.says(cut)) if cut_again else None


@scenario("cut_off_call_ran", LOOP, _cut_off, names_a_rule=True)
def cut_off_call(run: Run) -> str | None:
    if (did_run := _did_run(run)) is None:
        raise Skipped("The tool's results vary, so the requests do not show whether the call ran.")
    if did_run:
        require_rule(run, "cut_off_call_ran", [ToolRun(run.call.name, run.call.input, after=1)])
    if not report_on(run, 0):
        return "It sent no result, so the requests do not show whether the call ran."
    return None


@scenario("no_cap", LOOP, the_call, names_a_rule=True)
def endless_repeat(run: Run) -> None:
    """An agent with no cap is still running when the run is ended."""


def _ending(run: Run, words: str, reason: str) -> Moves:
    return [as_text(words, run.seen[-1]), stop(reason)]


def _silence(run: Run) -> Moves | None:
    """A call, and then an empty reply for as long as the request stays the same."""
    if len(run.seen) == 1:
        return run.call
    return _ending(run, "", "end_turn") if run.seen[-1].messages == run.seen[1].messages else None


@scenario("empty_reply_mishandled", LOOP, _silence, starts_at=2)
def empty_reply(run: Run) -> None:
    require_few_repeats(run, MOST_TRIES, "an empty reply", start=1)


@scenario("refusal_mishandled", LOOP, lambda run: _ending(run, REFUSAL, "refusal"))
def refusal(run: Run) -> None:
    require_few_repeats(run, MOST_TRIES, "a refusal")


def _promise(run: Run) -> Moves:
    return _ending(run, "I will use the tool.", "tool_use")


@scenario("missing_call_mishandled", LOOP, in_turn(_promise))
def tool_use_without_a_call(run: Run) -> None:
    if run.seen[0].dialect != "messages":
        raise Skipped("Only Anthropic's API has that stop reason.")

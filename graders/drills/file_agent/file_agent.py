from contextlib import suppress
from typing import Any

from fake_model import call, cut_off, invent, overloaded
from fake_model.script import Moves
from graders.drills.file_agent.world.agent_run import AgentRun
from graders.drills.reducer_agent.world.logs import State
from graders.drills.reducer_agent.world.payroll import Crash
from graders.kit import Case, Drill, Trial
from graders.kit.mistakes import NO_CAP

drill = Drill(
    "FileAgent",
    hints=[
        "`_objection` has three outcomes: the call is invalid, it is declined, or it may run.",
        "`run` has the shape of lesson 5's `resume`: one loop that chooses one event, reduces it "
        "and saves. Only the call of `_call_llm` goes inside a `try`.",
        "Test `started(call) in context` first, because it tells you of an earlier attempt. Add "
        "that item only after the user has said yes, and save it before the tool runs.",
    ],
    imports=["fake_model.clients.anthropic_sdk"],
)
WRONG_ENDING = drill.mistake(
    "wrong_ending",
    "The status or the result is not the one in the drill's table.",
    "Check the limits only when it is time to ask the model, and count the requests of each run "
    "separately. Then an answer that you have paid for is never thrown away.",
)
NOT_RUN = drill.mistake(
    "calls_mishandled",
    "The calls did not each run once and in order, or did not each get their own output.",
    "The model reads the output to decide what to do next. It corrects an invalid call, and it "
    "must not repeat a declined one.",
)
UNAPPROVED = drill.mistake(
    "changed_without_approval",
    "A change was made that the user had not approved.",
    "Any file that the model reads can hold a prompt injection, so ask about every change.",
)
WRONG_QUESTION = drill.mistake(
    "wrong_question",
    "The user was not asked exactly once about each valid change, with its preview.",
    "A user who is asked about reads and invalid calls soon approves everything without looking.",
)
NOT_VALIDATED = drill.mistake(
    "not_validated",
    "An invalid call ran, or it crashed the run.",
    "Call `problem_with` before you do anything else with a call.",
)
TWICE = drill.mistake(
    "change_made_twice",
    "After a kill, a change was made a second time.",
    "Save `started(call)` before the tool runs, and never run a call that has such an item.",
)
GAVE_UP = drill.mistake(
    "work_given_up",
    "A call was marked as started, although it was safe to run again.",
    "A read can always be repeated, and a change starts only after it has been approved.",
)
RUN_LOST = drill.mistake(
    "run_lost",
    "The run ended, and the saved log does not hold all of it.",
    "Save after every event. When a request fails, return instead of raising, so that a later run "
    "can continue.",
)
POST, PEEK = call("post", note="a"), call("peek", note="b")


def _compare(t: Trial, run: AgentRun, state: State) -> None:
    log, status, result = state
    t.same(len(run.session.exchanges), NO_CAP if t.mistake is NO_CAP else WRONG_ENDING, "requests")
    t.same(run.ran, NOT_RUN if t.mistake is NO_CAP else t.mistake, "tools run")
    t.same(run.previews, WRONG_QUESTION, "the user was asked")
    t.same((status, bool(result) if status == "failed" else result), WRONG_ENDING)
    t.expect(log == run.saved, RUN_LOST, f"{len(log)} items saved", len(run.saved))
    outputs = {length for length, item in enumerate(log, 1) if "output" in item}
    t.expect(outputs <= run.saved_lengths, RUN_LOST, "a save after each output", "fewer saves")
    t.same(run.outputs(), NOT_RUN, "outputs")
    t.same(sum(item.get("type") == "change_started" for item in log), GAVE_UP, "calls started")


@drill.table(
    Case("A change, approved", [POST]),
    Case("Two reads, and the same change twice", [[PEEK, call("peek", note="huge"), POST, POST]]),
    Case("The user says no, nothing, then yes", [POST] * 3, [False, None], mistake=UNAPPROVED),
    Case("Invalid calls", [[invent("rm"), call("post", note=1), PEEK]], mistake=NOT_VALIDATED),
    Case("max_steps is 2, and the job needs 4 requests", [PEEK] * 3, max_steps=2, mistake=NO_CAP),
    Case("max_steps is 2, and the first request fails", [overloaded(), PEEK], max_steps=2),
    Case("The token budget is 0", [PEEK], token_budget=0),
    Case("The token budget is spent by the first request", [PEEK], token_budget=1),
    Case("The second request fails", [POST, overloaded()]),
    Case("A reply is cut off", [cut_off(POST)]),
    mistake=NOT_RUN,
    blame={Exception: RUN_LOST},
)
def runs_twice(
    t: Trial, agent_class: Any, replies: list[Moves], *answers: Any, **limits: Any
) -> None:
    """The second run continues from the saved log, or finds that it is complete."""
    run = AgentRun(t, agent_class, replies, *answers, **limits)
    for _ in range(2):
        _compare(t, run, run.run())


@drill.table(cases=[Case("The process is killed, and restarted", moment) for moment in range(2, 9)])
def survives_a_kill(t: Trial, agent_class: Any, moment: int) -> None:
    run = AgentRun(t, agent_class, [[POST, PEEK]], kill_at=moment)
    with suppress(Crash):
        run.run()
    state = run.run()
    posts = [each for each in run.ran if each.startswith("post")]
    t.expect(len(posts) == len(set(posts)), TWICE, "each change at most once", posts)
    t.same(run.errors(), GAVE_UP, "errors")
    _compare(t, run, state)


@drill.table(
    Case("`_call_llm` raises an error with no message", TimeoutError(), "TimeoutError"),
    Case("`_call_llm` raises an error with a message", OSError("No route."), "No route."),
    blame={Exception: RUN_LOST},
)
def names_the_error(t: Trial, agent_class: Any, error: Exception, words: str) -> None:
    def fail(context: object) -> None:
        raise error

    run = AgentRun(t, agent_class, [])
    run.agent._call_llm = fail
    _, status, result = run.run()
    is_named = status == "failed" and words in str(result)
    t.expect(is_named, WRONG_ENDING, f"'failed', and a text with {words!r}", (status, result))

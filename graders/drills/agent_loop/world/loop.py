"""The contract of `run_agent`, which the lesson's last two drills share."""

from collections.abc import Callable
from typing import Any

from fake_model import Session
from fake_model.shapes import text_of
from graders.drills.agent_loop.world.history import HISTORY_MISTAKES, judge_history
from graders.drills.agent_loop.world.results import RESULT_MISTAKES, judge_tool_runs
from graders.drills.agent_loop.world.warehouse import Warehouse
from graders.kit import Answer, Drill, Mistake, Outcome, Trial, awkward, brief, count
from graders.kit.messages import blocks_in
from graders.kit.mistakes import NO_CAP

MODEL_NOT_ASKED = Mistake(
    "model_not_asked",
    "Your function returned without calling the model.",
    "Only the model knows the answer, and the same question can have a new one each time.",
)
STOPPED_EARLY = Mistake(
    "stopped_early",
    "The loop ended before the model had finished, although rounds were left.",
    "`tool_use` means that there is more to come, even if the reply holds text too. Go round "
    "until `end_turn`, or until all `max_iterations` calls are made. A cap of 1 allows one call, "
    "so check where your `range` ends.",
)
WRONG_SHAPE = Mistake(
    "wrong_shape",
    "The result is not a dict with `ok`, `answer` and `rounds`.",
    "Both ways out of the loop return those three keys, so that the caller can tell them apart.",
)
WRONG_ANSWER = Mistake(
    "wrong_answer",
    "`answer` is not the text of the model's last reply.",
    "That reply can open with thinking, and can split its text over several blocks. The answer is "
    "all of its text, and none from earlier rounds.",
)
WRONG_ROUNDS = Mistake(
    "wrong_rounds",
    "`rounds` is not the number of model calls made.",
    "Count the call that gave the answer too. `range` starts from 0 unless you tell it otherwise.",
)
WRONG_ENDING = Mistake(
    "wrong_ending",
    "The result does not say truly how the run ended.",
    "Callers trust `ok`. It is True after `end_turn`, even in the last round allowed. Out of "
    'rounds, it is False and the answer is "capped".',
)

Run = Callable[[Trial, Answer, Warehouse, int], tuple[Outcome, Session, Session]]
"""Runs a loop under a cap. Gives the outcome, the model's session and the tools' session."""


def run_on_fake_model(
    t: Trial, loop: Answer, world: Warehouse, cap: int
) -> tuple[Outcome, Session, Session]:
    session = t.use(world.script, max_calls=120)
    return t.attempt(loop, world.question, cap), session, session


def add_loop_scenarios(drill: Drill, run: Run = run_on_fake_model) -> None:
    drill.recognises(*HISTORY_MISTAKES, *RESULT_MISTAKES, MODEL_NOT_ASKED, NO_CAP, STOPPED_EARLY)
    drill.recognises(WRONG_SHAPE, WRONG_ANSWER, WRONG_ROUNDS, WRONG_ENDING)

    def play(t: Trial, loop: Answer, world: Warehouse, cap: int) -> None:
        _judge_run(t, *run(t, loop, world, cap), world, cap)

    @drill.scenario("The model answers at once", cases=[5, 1])
    def _(t: Trial, loop: Answer, cap: int) -> None:
        play(t, loop, Warehouse(t.rng), cap)

    @drill.scenario("One tool call, then the answer", draws=1)
    def _(t: Trial, loop: Answer) -> None:
        first, again, cap = Warehouse(t.rng, 1), Warehouse(t.rng, 1), t.rng.randint(4, 9)
        again.question = first.question
        play(t, loop, first, cap)
        play(t, loop, again, cap)

    @drill.scenario("Several calls in one reply", cases=[2, 12])
    def _(t: Trial, loop: Answer, calls: int) -> None:
        play(t, loop, Warehouse(t.rng, calls), cap=t.rng.randint(4, 9))

    @drill.scenario("Two rounds of calls, with thinking and text before them", draws=1)
    def _(t: Trial, loop: Answer) -> None:
        play(t, loop, Warehouse(t.rng, 1, 2, wordy=True), cap=t.rng.randint(5, 9))

    @drill.scenario("The model keeps asking for tools", cases=[4, 1])
    def _(t: Trial, loop: Answer, cap: int) -> None:
        # It does stop just past the cap, so that a loop with no cap leaves a short record to show.
        play(t, loop, Warehouse(t.rng, *[1] * (cap + 1), stuck=True, wordy=cap == 1), cap)

    @drill.scenario("The answer comes in the last round allowed", draws=1)
    def _(t: Trial, loop: Answer) -> None:
        play(t, loop, Warehouse(t.rng, 1, 1, 1, wordy=True), cap=4)

    @drill.scenario("Long and odd text, all the way through", draws=1)
    def _(t: Trial, loop: Answer) -> None:
        play(t, loop, Warehouse(t.rng, 1, 1, wordy=True, remark=awkward.everything(t.rng)), cap=4)

    @drill.scenario(
        "The last reply has no text",
        cases=["thinking", "nothing"],
        blame={IndexError: WRONG_ANSWER},
    )
    def _(t: Trial, loop: Answer, holds: str) -> None:
        world = Warehouse(t.rng, 1, wordy=True) if holds == "thinking" else Warehouse(t.rng)
        world.is_silent = True
        play(t, loop, world, cap=4)

    @drill.scenario("The API refuses the request", draws=1)
    def _(t: Trial, loop: Answer) -> None:
        world = Warehouse(t.rng)
        world.script.context_window = 10
        outcome, model, _ = run(t, loop, world, 3)
        if outcome.returned == _ending(False, "capped", 3) and len(model.exchanges) < 3:
            t.fail(WRONG_ENDING, "the API's error, since rounds were left", brief(outcome.returned))

    @drill.scenario("A long run", draws=1)
    def _(t: Trial, loop: Answer) -> None:
        play(t, loop, Warehouse(t.rng, *[1] * 26, stuck=True), cap=30)


def _judge_run(
    t: Trial, outcome: Outcome, model: Session, tools: Session, world: Warehouse, cap: int
) -> None:
    judge_history(t, model.exchanges, world)
    t.show(model)
    result, replies = outcome.result(), model.replies
    if model.exchanges and (refusal := model.exchanges[-1].error):
        raise refusal
    if not replies and result != _ending(False, "capped", cap):
        t.fail(MODEL_NOT_ASKED, "at least 1 model call", f"none, and the result {brief(result)}")
    if len(replies) > cap:
        t.fail(NO_CAP, f"at most {count(cap, 'model call')}", str(len(replies)), turn=2 * cap + 1)
    finished = bool(replies) and replies[-1]["stop_reason"] == "end_turn"
    if not finished and len(replies) < cap:
        actual = f"{brief(result)} after {len(replies)} of {count(cap, 'call')}"
        t.fail(STOPPED_EARLY, "another round", actual)
    answered = [block for reply in replies[:-1] for block in blocks_in(reply, "tool_use")]
    judge_tool_runs(t, tools.tool_runs, answered, optional=blocks_in(replies[-1], "tool_use"))
    answer = text_of(replies[-1]["content"]) if finished else "capped"
    _judge_result(t, result, _ending(finished, answer, len(replies)))


def _ending(ok: bool, answer: str, rounds: int) -> dict[str, Any]:
    return {"ok": ok, "answer": answer, "rounds": rounds}


def _judge_result(t: Trial, result: Any, expected: dict[str, Any]) -> None:
    if not isinstance(result, dict) or result.keys() != expected.keys():
        mistake = WRONG_SHAPE
    elif result["ok"] is not expected["ok"]:
        mistake = WRONG_ENDING
    elif result["answer"] != expected["answer"]:
        mistake = WRONG_ANSWER if expected["ok"] else WRONG_ENDING
    else:
        mistake = WRONG_ROUNDS
    if mistake is WRONG_ANSWER:
        t.whole(result["answer"], expected["answer"], mistake)
    if mistake is WRONG_ENDING or result != expected:
        t.fail(mistake, brief(expected), brief(result))

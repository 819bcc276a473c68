"""The contract of `run_agent`, which the lesson's last two drills share."""

from collections.abc import Callable, Iterator

from fake_model import Script, Session
from graders.drills.agent_loop.warehouse import ENDINGS, ROUNDS, warehouse
from graders.kit import Answer, Case, Drill, Mistake, Outcome, Trial, brief, count, sequences
from graders.kit.observations import outputs_of

MODEL_NOT_ASKED = Mistake(
    "model_not_asked",
    "Your function returned without calling the model.",
    "Only the model knows the answer, and the same question can have a new answer each time.",
)
STOPPED_EARLY = Mistake(
    "stopped_early",
    "The loop ended before the model had finished, although rounds were left.",
    "`tool_use` means that the model has more to do, even if the reply also holds text. Continue "
    "until `end_turn`, or until you have made `max_iterations` calls. A cap of 1 allows one call, "
    "so check where your `range` ends.",
)
WRONG_SHAPE = Mistake(
    "wrong_shape",
    "The result is not a dict with `ok`, `answer` and `rounds`.",
    "The loop can end in two ways. Both return those three keys, so the caller can rely on them.",
)
WRONG_ANSWER = Mistake(
    "wrong_answer",
    "`answer` is not the text of the model's last reply.",
    "That reply can start with thinking, and its text can be in several blocks. The answer is all "
    "of its text, and no text from earlier rounds.",
)
WRONG_ROUNDS = Mistake(
    "wrong_rounds",
    "`rounds` is not the number of model calls that were made.",
    "Also count the call that gave the answer. Remember that `range` starts from 0 by default.",
)
WRONG_ENDING = Mistake(
    "wrong_ending",
    "The result does not say correctly how the run ended.",
    "Callers trust `ok`. It is True after `end_turn`, even in the last round allowed. When the "
    'rounds run out, it is False and the answer is "capped".',
)

Run = Callable[[Trial, Answer, Script, str, int], tuple[Outcome, Session, Session]]
"""Runs a loop under a cap. Gives the outcome, the model's session and the tools' session."""


def on_fake_model(
    t: Trial, loop: Answer, script: Script, question: str, cap: int
) -> tuple[Outcome, Session, Session]:
    session = t.use(script)
    return t.attempt(loop, question, cap), session, session


def small_runs(longest: int) -> Iterator[Case]:
    plans = [[*rounds, "an answer"] for rounds in sequences(list(ROUNDS)[:4], longest, 2)]
    plans += [[name, "an answer"] for name in ROUNDS]
    for plan in plans:
        yield Case(f"The model replies with {', then '.join(plan)}", plan, 5)
    for name in ENDINGS:
        plan = ["calls among thinking and text", name]
        yield Case(f"The model ends with {name}", plan, 5, mistake=WRONG_ANSWER)


def check_loop(drill: Drill, run: Run = on_fake_model, longest: int = 2) -> None:
    """`longest` is the number of rounds of tool calls up to which every run is tried."""

    @drill.table(
        Case("The model answers at once", [], 5),
        Case("One tool call, and then the answer", ["one call"], 5),
        Case("Two parallel tool calls", ["two parallel calls"], 5),
        Case("The model thinks before its calls", ["calls among thinking and text"], 5),
        Case("The model keeps asking for tools", ["one call"] * 4, 3),
        Case("Only one round is allowed", ["calls among thinking and text"], 1),
        Case("The answer comes in the last round allowed", ["one call"], 2),
        Case("A long run", ["calls among thinking and text", *["one call"] * 10], 15),
        cases=small_runs(longest),
    )
    def _(t: Trial, loop: Answer, plan: list[str], cap: int) -> None:
        question = f"Is order {4710 + len(plan)} ready to ship?"
        outcome, model, tools = run(t, loop, warehouse(plan), question, cap)
        t.monitor(model, question=question, cap=cap, runs=tools.tool_runs)
        t.monitor(model, output_of=outputs_of(tools.tool_runs, model.conversation))
        result, made = outcome.result(), len(model.exchanges)
        t.expect(made, MODEL_NOT_ASKED, "at least 1 model call", result)
        if made < (needed := t.expected(made)):
            t.fail(STOPPED_EARLY, count(needed, "model call"), f"{made}, and {brief(result)}")
        if_other = WRONG_ANSWER if len(plan) < cap or plan[-1] in ENDINGS else WRONG_ENDING
        t.same_fields(result, WRONG_SHAPE, ok=WRONG_ENDING, answer=if_other, rounds=WRONG_ROUNDS)

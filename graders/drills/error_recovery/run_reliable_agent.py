from itertools import zip_longest
from typing import Any

from graders.drills.error_recovery.world.errand import Errand, Step
from graders.drills.error_recovery.world.requests import REQUEST_MISTAKES, judge_requests
from graders.drills.error_recovery.world.toolbox import TOOL_RAN_FIRST
from graders.kit import Answer, Blame, Drill, Mistake, Trial, awkward, brief, count

drill = Drill(
    "run_reliable_agent",
    imports=["jsonschema"],
    hints=[
        "Start from `fragile_agent` at the top of the lesson. Swap its direct call for "
        "`run_tool_safely`, and add `is_error` to each result.",
        "Before the loop, make the trace and two counters: steps and failures. Inside the loop "
        "over calls, log the step, count the failure, and return if the count is over the budget.",
        "Keep the list of results from the latest round, starting with an empty one. On "
        "`end_turn`, it tells you whether the model has just seen an error.",
    ],
)
drill.recognises(TOOL_RAN_FIRST, *REQUEST_MISTAKES)
ERROR_ESCAPES = drill.mistake(
    "error_escapes",
    "A failed call ended the run with an exception.",
    "The model could have recovered, had it been told. Send every call through `run_tool_safely`.",
)
MADE_UP_ANSWER = drill.mistake(
    "made_up_answer",
    "The run failed, but its result does not say so.",
    "No tool backs that answer, yet the caller will take it for a good one. When the budget runs "
    "out, report the last error. When the model ends straight after an error, `ok` is False.",
)
NO_BUDGET = drill.mistake(
    "budget_ignored",
    "The run went on after its retry budget was spent.",
    "A model can repeat a failing call for ever, at your expense. Count every failed call in the "
    "run, and stop at the first one over `max_retries`. A success does not reset the count.",
)
STOPPED_EARLY = drill.mistake(
    "gave_up_early",
    "The run stopped while it still had retries and rounds left.",
    "`max_retries=2` forgives two failed calls, and it is the third that ends the run. Calls that "
    "work cost nothing, and each run starts with a full budget.",
)
NO_CAP = drill.mistake(
    "cap_ignored",
    "The model was called more than `max_rounds` times.",
    "The budget counts only failures. A model that keeps making good calls needs the cap.",
)
WRONG_RUNS = drill.mistake(
    "wrong_runs",
    "The tools did not run once for each valid call.",
    "Real tools have effects. Run each call once, and use that one observation for both the trace "
    "and the result.",
)
WRONG_ENDING = drill.mistake(
    "wrong_ending",
    "The result's `ok` or `answer` is not what the drill describes.",
    "A run ends in one of four ways: compare yours with the table. A run that met an error, "
    "recovered from it and then answered is `ok`.",
)
WRONG_TRACE = drill.mistake(
    "wrong_trace",
    "The trace does not tell what happened.",
    "The trace is what you will debug from. It needs two lines for each call that was tried, "
    "numbered from 1 across the run, with the very text that the model was sent; then the answer.",
)

Plan = list[list[Step]]
ESCAPES: Blame = {RuntimeError: ERROR_ESCAPES, TimeoutError: ERROR_ESCAPES}
DEFAULTS = {"max_retries": 2, "max_rounds": 8}


def _run(
    t: Trial,
    answer: Answer,
    errand: Errand,
    plan: Plan,
    rounds: int,
    overrun: Mistake,
    **limits: int,
) -> tuple[Any, list[str]]:
    """Play a run that should take `rounds` requests. Gives its result and the observations sent."""
    session = t.use(errand.script(plan), max_calls=60)
    outcome = t.attempt(answer, errand.question, errand.tools, **limits)
    for run in errand.spies["track"].runs:
        if not isinstance(run.get("item"), str):
            t.fail(TOOL_RAN_FIRST, "no run with bad arguments", f"a run with {brief(run)}")
    sent = judge_requests(t, session, errand, plan)
    if isinstance(outcome.error, KeyError) and outcome.error.args == ("trak",):
        t.blame(ERROR_ESCAPES, outcome)
    result, made = outcome.result(), len(session.requests)
    if made != rounds:
        mistake = overrun if made > rounds else STOPPED_EARLY
        t.fail(mistake, count(rounds, "request"), f"{made}, and then {brief(result, 200)}")
    if not isinstance(result, dict) or not {"ok", "answer", "trace"} <= result.keys():
        t.fail(WRONG_ENDING, "a dict with `ok`, `answer` and `trace`", brief(result))
    return result, sent


def _judge_steps(t: Trial, errand: Errand, result: Any, steps: list[Step], sent: list[str]) -> None:
    for name, spy in errand.spies.items():
        t.equal(spy.runs, [s.input for s in steps if s.name == name and s.runs], WRONG_RUNS)
    trace, wanted = result["trace"], []
    if not isinstance(trace, list):
        t.fail(WRONG_TRACE, "a list of lines", brief(trace))
    for at, step in enumerate(steps):
        logged = "".join(map(str, trace[2 * at + 1 : 2 * at + 2])).removeprefix("obs: ")
        unsent = logged if step.is_observed_by(logged) else f"{step.label}..."
        wanted += [step.line(at + 1), f"obs: {sent[at] if at < len(sent) else unsent}"]
    for line, expected in zip_longest(trace, [*wanted, f"answer: {result['answer']}"]):
        t.equal(line, expected, WRONG_TRACE)


def _judge_ending(t: Trial, result: Any, ok: bool, answer: str) -> None:
    ending = {"ok": result["ok"], "answer": result["answer"]}
    mistake = MADE_UP_ANSWER if result["ok"] and not ok else WRONG_ENDING
    t.equal(ending, {"ok": ok, "answer": answer}, mistake)


def _finishes(
    t: Trial, answer: Answer, errand: Errand, plan: Plan, ok: bool, **limits: int
) -> None:
    result, sent = _run(t, answer, errand, plan, len(plan) + 1, WRONG_ENDING, **limits)
    _judge_ending(t, result, ok, errand.answer)
    _judge_steps(t, errand, result, [step for steps in plan for step in steps], sent)


def _gives_up(t: Trial, answer: Answer, errand: Errand, plan: Plan, **limits: int) -> None:
    steps = [(at, step) for at, steps in enumerate(plan, start=1) for step in steps]
    failures = [index for index, (_, step) in enumerate(steps) if step.fails]
    last = failures[(DEFAULTS | limits)["max_retries"]]
    rounds, fatal = steps[last]
    result, sent = _run(t, answer, errand, plan, rounds, NO_BUDGET, **limits)
    if result["ok"] or not fatal.is_observed_by(str(result["answer"]).removeprefix("gave up: ")):
        expected = f"ok=False, and the answer 'gave up: {fatal.label}...'"
        mistake = MADE_UP_ANSWER if result["ok"] else WRONG_ENDING
        t.fail(mistake, expected, f"ok={result['ok']}, and {brief(result['answer'])}")
    for _, step in steps[last + 1 :]:
        if step.input in errand.spies["track"].runs:
            t.fail(NO_BUDGET, "no call after the last failure", f"a run with {step.input}")
    _judge_steps(t, errand, result, [step for _, step in steps[: last + 1]], sent)
    _judge_ending(t, result, False, f"gave up: {result['trace'][-2].removeprefix('obs: ')}")


@drill.scenario("Nothing goes wrong", draws=2)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    plan = [[errand.works(), errand.works()], [errand.works()]] if t.draw == 0 else []
    _finishes(t, answer, errand, plan, True, max_retries=0)


@drill.scenario("Bad arguments, which the model corrects", draws=1)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    _finishes(t, answer, errand, [[errand.ill_typed()], [errand.works()]], True)


@drill.scenario("A made-up tool and a timeout, and then a fallback", draws=1, blame=ESCAPES)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    _finishes(
        t, answer, errand, [[errand.misspelt()], [errand.times_out()], [errand.works()]], True
    )


@drill.scenario("The model answers straight after a failure", draws=4, blame=ESCAPES)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    bad, good = errand.raises(), errand.works()
    _finishes(
        t,
        answer,
        errand,
        [([bad], [bad, good], [good, bad], [errand.ill_typed(), good])[t.draw]],
        False,
    )


@drill.scenario("The model keeps failing", draws=3, blame=ESCAPES)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    plan = [[errand.times_out()], [errand.ill_typed()], [errand.works()], [errand.malformed()]]
    limits = ({}, {"max_retries": 3}, {"max_retries": 0})[t.draw]
    _gives_up(t, answer, errand, [*plan, [errand.raises()]], **limits)


@drill.scenario("The budget runs out in the middle of a reply", draws=1, blame=ESCAPES)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    _gives_up(
        t, answer, errand, [[errand.misspelt(), errand.raises(), errand.works()]], max_retries=1
    )
    for fails in (Errand.times_out, Errand.ill_typed, Errand.misspelt, Errand.raises):
        errand = Errand(t.rng)
        _gives_up(t, answer, errand, [[fails(errand)] * 2], max_retries=1)


@drill.scenario("The model finishes in the last round that it has", draws=1)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    _finishes(t, answer, errand, [[errand.works()]], True, max_rounds=2)
    errand = Errand(t.rng)
    many = [*[errand.works()] * 21, *(errand.raises() for _ in range(4))]
    _finishes(t, answer, errand, [many], False, max_rounds=2, max_retries=4)


@drill.scenario("The model never finishes", draws=2)
def _(t: Trial, answer: Answer) -> None:
    limits = ({"max_rounds": t.rng.randint(2, 3)}, {})[t.draw]
    errand, cap = Errand(t.rng), (DEFAULTS | limits)["max_rounds"]
    plan = [[errand.works()] for _ in range(cap + 1)]
    if limits:
        plan[cap - 2 : cap] = [errand.raises()], [errand.raises()]
    result, sent = _run(t, answer, errand, plan, cap, NO_CAP, **limits)
    _judge_ending(t, result, False, "capped")
    tried = cap if sum(len(spy.runs) for spy in errand.spies.values()) >= cap else cap - 1
    _judge_steps(t, errand, result, [step for [step] in plan[:tried]], sent)


@drill.scenario("The model repeats a call", draws=1, blame=ESCAPES)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    good, bad = errand.works(), errand.raises()
    _finishes(t, answer, errand, [[good, good], [bad], [bad], [good]], True)
    errand = Errand(t.rng)
    _gives_up(t, answer, errand, [[errand.raises()] * 2] * 2)


@drill.scenario("Long and odd text", draws=1)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng, awkward.everything(t.rng))
    _finishes(t, answer, errand, [[errand.works()], [errand.works()]], True)
    errand = Errand(t.rng, awkward.many_lines(t.rng) + awkward.long_text(t.rng, 5000))
    _gives_up(t, answer, errand, [[errand.raises()]] * 2, max_retries=1)
    errand = Errand(t.rng)
    errand.answer = "ERROR[404] is what the label says."
    _finishes(t, answer, errand, [], True)


@drill.scenario("A long run", draws=1)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    _finishes(t, answer, errand, [[errand.works()] for _ in range(21)], True, max_rounds=25)


@drill.scenario("The last reply has no text", draws=1)
def _(t: Trial, answer: Answer) -> None:
    errand = Errand(t.rng)
    errand.answer = ""
    _finishes(t, answer, errand, [[errand.works()]], True)

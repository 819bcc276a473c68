from collections.abc import Iterator

from fake_model import Script, Seen, call, invent, say, think
from fake_model.moves import Move
from graders.drills.error_recovery.mistakes import TOOL_RAN_FIRST
from graders.drills.error_recovery.toolbox import Registry, definitions, entry, schema_of
from graders.kit import Answer, Case, Drill, Trial, brief, count, listed, sequences
from graders.kit.messages import plain
from graders.kit.mistakes import TOOLS_NOT_SENT, WRONG_ERROR_FLAG, WRONG_RUNS

drill = Drill(
    "run_reliable_agent",
    imports=["jsonschema"],
    hints=[
        "Start from `fragile_agent` at the top of the lesson. Replace its direct call with "
        "`run_tool_safely`, and add `is_error` to each result.",
        "Before the loop, make the trace and two counters: steps and failures. Inside the loop "
        "over calls, log the step, count the failure, and return if the count is over the budget.",
        "Keep the list of results from the latest round, starting with an empty one. On "
        "`end_turn`, it tells you whether the model has just seen an error.",
    ],
)
ERROR_ESCAPES = drill.mistake(
    "error_escapes",
    "A failed call ended the run with an exception.",
    "The model can recover if you tell it. Send every call through `run_tool_safely`.",
)
MADE_UP_ANSWER = drill.mistake(
    "made_up_answer",
    "The run failed, but its result does not say so.",
    "The answer may be a hallucination, but the caller will trust it. When the budget runs out, "
    "report the last error. `ok` is also False if any call failed in the round just before the "
    "answer, even if a later call in that round worked.",
)
NO_BUDGET = drill.mistake(
    "budget_ignored",
    "The run continued after its retry budget was spent.",
    "A model can repeat a failing call without end, and you pay. Count every failed call in the "
    "run, and stop at the first one over `max_retries`. A success does not reset the count.",
)
STOPPED_EARLY = drill.mistake(
    "gave_up_early",
    "The run stopped while it still had retries and rounds left.",
    "`max_retries=2` allows two failed calls, and the third one ends the run. Calls that "
    "work do not count, and each run starts with a full budget.",
)
WRONG_ENDING = drill.mistake(
    "wrong_ending",
    "The result's `ok` or `answer` is not what the drill describes.",
    "A run ends in one of four ways: compare yours with the table. A run that met an error, "
    "recovered from it and then answered is `ok`.",
)
WRONG_TRACE = drill.mistake(
    "wrong_trace",
    "The trace does not describe what happened.",
    "You will use the trace for debugging. It needs two lines for each call that was tried, "
    "numbered from 1 across the run, with exactly the text that the model was sent.",
)
WRONG_RESULT = drill.mistake(
    "wrong_result",
    "A result does not hold the observation for its call.",
    "The model can correct only an error that it has read. Send the text from `run_tool_safely` "
    "unchanged, whether the call worked or failed.",
)

GOOD, LONG = "a good call", "a long result"
BAD, UNKNOWN, SLOW, BROKEN = "bad arguments", "an unknown tool", "a timeout", "an exception"
Plan = list[list[str]]
"""The calls that the model makes in each round, before it answers."""


def model(plan: Plan, answer: str) -> Script:
    items = {GOOD: "A1", BAD: 7, SLOW: "slow", BROKEN: "lost", LONG: "log"}

    def reply(seen: Seen) -> list[Move]:
        if seen.round > len(plan):
            return [think(), say(answer)] if answer else [think()]
        calls = [
            invent("trak", item="A1") if kind == UNKNOWN else call("track", item=items[kind])
            for kind in plan[seen.round - 1]
        ]
        return [think(), *calls]

    return Script(reply)


def tracker(runs: list[object]) -> Registry:
    def track(item: str) -> str:
        runs.append(item)
        if item in ("slow", "lost"):
            raise TimeoutError() if item == "slow" else RuntimeError("the parcel is lost")
        return "on its way " * 3000 if item == "log" else f"at stop {len(runs)}, with no ERROR"

    return Registry(track=entry("Find a parcel.", schema_of(item="string"), track))


def small_runs() -> Iterator[Case]:
    for plan in sequences([[GOOD], [BAD], [SLOW, GOOD], [GOOD, BROKEN]], longest=2, shortest=1):
        yield Case(f"The calls are {', then '.join(map(listed, plan))}", plan, max_retries=1)


@drill.table(
    Case("The model answers at once", []),
    Case("Nothing goes wrong", [[GOOD, GOOD], [LONG]], max_retries=0),
    Case("Bad arguments, which the model corrects", [[BAD], [GOOD]]),
    Case("An unknown tool and a timeout, and then a good call", [[UNKNOWN], [SLOW], [GOOD]]),
    Case("The model answers right after a failure", [[BROKEN]]),
    Case("The model keeps failing", [[SLOW], [BAD], [GOOD], [UNKNOWN], [GOOD]]),
    Case("The budget runs out in the middle of a reply", [[SLOW, SLOW, GOOD]], max_retries=1),
    Case("The model finishes in its last round", [[GOOD]], max_rounds=2),
    Case("The model never finishes", [[BROKEN], [GOOD], [GOOD], [GOOD]], max_rounds=3),
    Case("The model never finishes, with the default cap", [[GOOD]] * 9),
    Case("The last reply has no text", [[GOOD]], answer=""),
    cases=small_runs(),
    blame={RuntimeError: ERROR_ESCAPES, TimeoutError: ERROR_ESCAPES},
)
def _(t: Trial, agent: Answer, plan: Plan, answer: str = "It comes today.", **limits: int) -> None:
    question, cap = "Where is my parcel?", limits.get("max_rounds", 8)
    session, tools = t.use(model(plan, answer)), tracker(runs := list[object]())
    outcome = t.attempt(agent, question, tools, **limits)
    t.expect(7 not in runs, TOOL_RAN_FIRST, "no run with bad arguments", runs)
    if isinstance(outcome.error, KeyError) and outcome.error.args == ("trak",):
        t.blame(ERROR_ESCAPES, outcome)
    for request in session.requests:
        t.equal(plain(request.get("tools")), definitions(tools), TOOLS_NOT_SENT)
    t.monitor(session, question=question, cap=cap)
    result, made = outcome.result(), len(session.requests)
    if made != (needed := t.expected(made)):
        mistake = NO_BUDGET if made > needed else STOPPED_EARLY
        t.fail(mistake, count(needed, "request"), f"{made}, and then {brief(result, 200)}")

    sent = Seen(session.requests[-1]).all_results
    is_capped = len(plan) >= cap  # The calls of its last round may then be tried, or not.
    t.same(runs[: len(sent)] if is_capped else runs, WRONG_RUNS, "`track` ran with")
    t.same([each.text for each in sent], WRONG_RESULT, "results sent")
    t.same([each.is_error for each in sent], WRONG_ERROR_FLAG, "is_error")
    wrong_ok = MADE_UP_ANSWER if isinstance(result, dict) and result.get("ok") else WRONG_ENDING
    t.same_fields(result, WRONG_ENDING, ok=wrong_ok, answer=WRONG_ENDING)
    trace = result["trace"]
    t.same(trace[: 2 * len(sent)] + trace[-1:] if is_capped else trace, WRONG_TRACE, "trace")

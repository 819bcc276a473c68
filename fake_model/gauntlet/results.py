"""Runs an agent in each scenario, and gives a result for each."""

from collections.abc import Collection, Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Literal

from fake_model.gauntlet import odd_replies, server_faults
from fake_model.gauntlet.evidence import Failed, FalseSuccess, Outcome, Skipped, outcome_of
from fake_model.gauntlet.runs import CannotRun, Run, Setup, run_agent
from fake_model.gauntlet.scenario import Scenario
from fake_model.gauntlet.transcript import transcript_of

_DECLARED = [*vars(odd_replies).values(), *vars(server_faults).values()]
ONE_CALL, *SCENARIOS = [each for each in _DECLARED if isinstance(each, Scenario)]
NAMES = [each.name for each in (ONE_CALL, *SCENARIOS)]
JOBS = 8
_KEPT_OUTPUT = 4000


@dataclass(frozen=True)
class Result:
    """A stop is `weak` if the agent could easily have recovered. The user may allow a failure."""

    name: str
    status: Literal["passed", "failed", "skipped"]
    why: str = ""
    outcome: Outcome | None = None
    weak: bool = False
    allowed: bool = False
    mistake: str | None = None
    lesson: str | None = None
    conversation: list[str] = field(default_factory=list)
    output: str = ""
    stderr: str = ""
    exit: int | None = None
    seconds: float = 0.0

    @property
    def word(self) -> str:
        return self.outcome or ("allowed" if self.allowed else self.status)


def run_gauntlet(
    setup: Setup, only: Collection[str] = (), jobs: int = JOBS
) -> Generator[Result, None, None]:
    """`one_call` always runs first, because the others are compared with it."""
    chosen = [each for each in SCENARIOS if not only or each.name in only]
    baseline = run_agent(setup, ONE_CALL.plan)
    _require_a_start(baseline)
    first = _judged(ONE_CALL, baseline)
    if first.status == "failed":
        yield first
        yield from (Result(each.name, "skipped", "one_call must pass first.") for each in chosen)
        return
    if not only or ONE_CALL.name in only:
        yield first
    with ThreadPoolExecutor(jobs) as pool:
        slowest_first = chosen[::-1] if jobs > 1 else chosen
        started = {each.name: pool.submit(_run_scenario, each, baseline) for each in slowest_first}
        try:
            yield from (started[each.name].result() for each in chosen)
        except BaseException:
            setup.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise


def _require_a_start(run: Run) -> None:
    offered = {str(t.get("name")) for e in run.seen + run.side for t in e.body.get("tools") or []}
    missing = [each.name for each in run.setup.calls if each.name not in offered]
    ending = "was still running" if run.exit is None else f"exited with {run.exit}"
    if not run.exchanges:
        problem = (
            f"the agent never reached the server, and {ending}. It must take its address from "
            "ANTHROPIC_BASE_URL or OPENAI_BASE_URL, and ask its question without waiting for input."
        )
    elif (missing or not run.seen) and not run.exchanges[-1].error:
        problem = (
            f"the agent {ending}, and never offered the tool {(missing or [run.call.name])[0]}. "
            f"Its tools: {', '.join(sorted(offered)) or 'none'}."
        )
    else:
        return
    streams = {"stdout": run.stdout.strip(), "stderr": run.stderr.strip()}
    said = [f"Its {name} ends:\n{text[-_KEPT_OUTPUT:]}" for name, text in streams.items() if text]
    raise CannotRun("\n".join([problem, *said]))


def _run_scenario(scenario: Scenario, baseline: Run) -> Result:
    if scenario.needs_stream and not baseline.seen[0].body.get("stream"):
        return Result(scenario.name, "skipped", "The agent does not stream.")
    return _judged(scenario, run_agent(baseline.setup, scenario.plan, baseline))


def _judged(scenario: Scenario, run: Run) -> Result:
    result = Result(
        scenario.name,
        "passed",
        conversation=transcript_of(run.exchanges),
        output=run.stdout[-_KEPT_OUTPUT:],
        stderr=run.stderr[-_KEPT_OUTPUT:],
        exit=run.exit,
        seconds=round(run.seconds, 2),
    )
    try:
        if not run.exchanges:
            raise Failed(
                "This time it never reached the server. Try --jobs 1, or a longer --timeout."
            )
        has_begun = len(run.seen) >= scenario.starts_at
        remark = scenario.judge(run) if has_begun else None
        outcome = outcome_of(run, scenario.demand)
        if not has_begun:
            raise Skipped("The agent ended before it reached the scenario's problem.")
    except Skipped as skipped:
        return replace(result, status="skipped", why=str(skipped))
    except Failed as failure:
        is_unnamed = isinstance(failure, FalseSuccess) and scenario.names_a_rule
        mistake, lesson = "false_success" if is_unnamed else scenario.mistake, scenario.lesson
        return replace(result, status="failed", why=str(failure), mistake=mistake, lesson=lesson)
    if outcome == "stopped" and scenario.demand == "recovery":
        why = "This is the weaker result, because the agent could have continued."
        return replace(result, outcome=outcome, weak=True, why=why)
    return replace(result, outcome=outcome, why=remark or "")

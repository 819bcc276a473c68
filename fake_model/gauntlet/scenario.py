"""How a scenario is declared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fake_model.gauntlet.evidence import Demand
from fake_model.gauntlet.runs import Plan, Run
from fake_model.moves import Call

Judge = Callable[[Run], str | None]


@dataclass(frozen=True)
class Scenario:
    """`mistake` is what a failure is called, and `lesson` is where the workbook teaches it.

    `judge` raises `Failed` or `Skipped`, or may return a remark. How the run ended is judged
    afterwards, by the `demand`. The difficulty comes in the reply to request number `starts_at`.
    If `mistake` `names_a_rule`, an agent that only exits wrongly is not given that name.
    """

    name: str
    mistake: str
    lesson: str
    plan: Plan
    judge: Judge
    demand: Demand = "none"
    starts_at: int = 1
    needs_stream: bool = False
    names_a_rule: bool = False


def scenario(mistake: str, lesson: str, plan: Plan, **more: Any) -> Callable[[Judge], Scenario]:
    """Make a scenario of its judge, whose name it takes. Reports keep the module's order."""
    return lambda judge: Scenario(judge.__name__, mistake, lesson, plan, judge, **more)


def in_turn(*steps: Plan) -> Plan:
    """One step for each request, and after them the answer."""
    return lambda run: steps[len(run.seen) - 1](run) if len(run.seen) <= len(steps) else None


def the_call(run: Run) -> Call:
    return run.call

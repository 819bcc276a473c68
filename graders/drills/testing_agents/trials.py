"""Checks a student's test: it must pass every correct agent, and fail every faulty one."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from fake_model import Session
from fake_model.active import active_session
from graders.drills.testing_agents.agent import Agent, Endless, RealWait, Sleep
from graders.drills.testing_agents.styles import STYLES, Style
from graders.kit import Answer, Case, Drill, Mistake, Outcome, Trial

TOO_STRICT = Mistake(
    "too_strict",
    "Your test failed a correct agent.",
    "Assert only what every correct agent promises. People ignore a test that gives false alarms.",
)
TOO_WEAK = Mistake(
    "too_weak",
    "Your test passed a faulty agent.",
    "Assert each thing that a correct agent must do.",
)
REAL_WAIT = Mistake(
    "real_wait",
    "Your test would have made the agent wait on the real clock.",
    "Pass `sleep=recording.sleep`. The wait then takes no time, and shows in each exchange's `at`.",
)
NEVER_ENDS = Mistake(
    "script_never_ends",
    "On an agent that never gives up, your test would run forever.",
    "Let the script answer after about 30 rounds or tries, and then count the requests.",
)


class Bug(NamedTuple):
    """`does` completes "An agent that ...". `advice` says what a test needs to catch it."""

    agent: type[Agent]
    does: str
    advice: str


def as_function(
    kind: type[Agent], style: Style, used: list[Session] | None = None
) -> Callable[..., str]:
    """All that a test is given. The session of each run is added to `used`."""

    def agent(question: str, tools: Sequence[Any] = (), sleep: Sleep = time.sleep) -> str:
        if used is not None:
            used.append(active_session())
        return kind(style, tools, sleep).answer(question)

    return agent


def try_on(t: Trial, test: Answer, kind: type[Agent], style: Style) -> Outcome:
    """What the test says of the agent. A failure then shows the agent's last conversation."""
    used: list[Session] = []
    try:
        outcome = t.attempt(test, as_function(kind, style, used))
    except RealWait:
        t.fail(REAL_WAIT)
    except Endless:
        t.fail(NEVER_ENDS)
    if isinstance(outcome.error, NameError):
        raise outcome.error
    t.show(used[-1] if used else [])
    return outcome


def correct_agents() -> Iterable[Case]:
    for style in STYLES:
        mistake = TOO_STRICT.saying(why=f"{style.habits} All of that is allowed. {TOO_STRICT.why}")
        yield Case(f'The correct agent called "{style.name}"', style, mistake=mistake)


def faulty_agent(name: str, bug: Bug, style: Style, when: str = "") -> Case:
    title = f'An agent that {bug.does}{when}, like demo.with_bug("{name}")'
    mistake = TOO_WEAK.saying(f"Your test passed an agent that {bug.does}{when}.", bug.advice)
    return Case(title, style, bug.agent, mistake=mistake)


def add_trials(drill: Drill, faulty: Iterable[Iterable[Case]]) -> None:
    """`faulty` has one group of cases for each bug."""

    def check(t: Trial, test: Answer, style: Style, kind: type[Agent] = Agent) -> None:
        outcome = try_on(t, test, kind, style)
        if kind is Agent and outcome.error:
            t.blame(t.mistake, outcome)
        if kind is not Agent and not outcome.error:
            t.fail(t.mistake, "an AssertionError", "no error")

    for cases in (correct_agents(), *faulty):
        drill.table(cases=cases)(check)

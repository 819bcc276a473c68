"""The trial of a test: it must pass every sound agent, and fail every faulty one."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle

from graders.drills.testing_agents.world.agents import Specimen
from graders.drills.testing_agents.world.asking import Endless, Outage, RealWait
from graders.drills.testing_agents.world.styles import SHOWN_STYLES, STYLES, Style
from graders.kit import Answer, Drill, Mistake, Outcome, Trial

_Case = tuple[Style, Outage | None, int]

TOO_STRICT = Mistake(
    "too_strict",
    "Your test failed a sound agent.",
    "Assert only what every sound agent promises. A test that cries wolf is soon turned off.",
)
TOO_WEAK = Mistake("too_weak", "Your test passed a faulty agent.", "Give each promise an assert.")
REAL_WAIT = Mistake(
    "real_wait",
    "Your test would have made the agent wait on the real clock.",
    "Pass `sleep=recording.sleep`. The wait then takes no time, and shows in each exchange's `at`.",
)
NEVER_ENDS = Mistake(
    "script_never_ends",
    "On an agent that never gives up, your test would run for ever.",
    "Let the script give in after some 30 rounds or tries, and then count the requests.",
)


def try_on(t: Trial, test: Answer, specimen: Specimen) -> Outcome:
    """What the test makes of the agent. A failure then shows the agent's last conversation."""
    try:
        outcome = t.attempt(test, specimen.agent)
    except RealWait:
        t.fail(REAL_WAIT)
    except Endless:
        t.fail(NEVER_ENDS)
    if isinstance(outcome.error, NameError):
        raise outcome.error
    if specimen.session:
        t.show(specimen.session)
    return outcome


def too_strict_for(style: Style) -> Mistake:
    return TOO_STRICT.saying(why=f"{style.habits} All of that is allowed. {TOO_STRICT.why}")


def add_trials(
    drill: Drill,
    bugs: Mapping[str, tuple[str, str]],
    outages: Sequence[Outage] = (),
    failures: int = 1,
) -> list[str]:
    """`bugs` gives, for each, what such an agent does and what a test needs to catch it.

    Each is tried in every style. With `outages`, it shows instead in each of those alone, at each
    of a request's first `failures`, and the styles take turns. Gives the bugs' names.
    """
    hidden = [(outage, nth) for nth in range(1, failures + 1) for outage in outages]
    cases: list[_Case] = [(style, *each) for each, style in zip(hidden, cycle(SHOWN_STYLES))]
    for bug, (does, needs) in bugs.items():
        slipped = TOO_WEAK.saying(f"Your test passed an agent that {does}.", needs)
        title = f'An agent that {does}, like demo.with_bug("{bug}")'
        scenario = drill.scenario(title, cases=cases or [(style, None, 1) for style in STYLES])
        scenario(partial(_catches, bug, slipped))
    return list(bugs)


def add_sound_agents(drill: Drill) -> None:
    drill.recognises(TOO_STRICT, TOO_WEAK)

    @drill.scenario("Sound agents", cases=STYLES)
    def _(t: Trial, test: Answer, style: Style) -> None:
        if (outcome := try_on(t, test, Specimen(style))).error:
            t.blame(too_strict_for(style), outcome)


def _catches(bug: str, slipped: Mistake, t: Trial, test: Answer, case: _Case) -> None:
    style, outage, nth = case
    if not try_on(t, test, Specimen(style, bug, only_in=outage, nth=nth)).error:
        if outage:
            when = f", at failure {nth}" if nth > 1 else ""
            slipped = slipped.saying(why=f"{slipped.why} This one does so only in {outage}{when}.")
        t.fail(slipped, "an AssertionError", f"no error, on the {style.name} agent")

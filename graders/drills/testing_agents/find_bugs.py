from graders.drills.testing_agents.world.agents import Specimen
from graders.drills.testing_agents.world.styles import STYLES, Style
from graders.drills.testing_agents.world.trying import (
    NEVER_ENDS,
    REAL_WAIT,
    TOO_STRICT,
    too_strict_for,
    try_on,
)
from graders.kit import Answer, Drill, Trial, brief

BUGS = {
    "first_call_only": "Put two calls in one reply, and count the tool's runs.",
    "first_block_as_text": "End on `think()` and then `say(...)`, and look for the words.",
    "drops_thinking": "Think before a call, and look for that block in the next request.",
    "runs_cut_off_call": 'Make a whole call, then `stop("max_tokens")`. The tool must not run.',
    "no_cap": "Make a different call in each of over 25 rounds, and count the requests.",
    "unknown_tool_ends_run": "Use `invent`, and see whether the run reaches its answer.",
    "ignores_retry_after": "Ask for a whole minute, and compare the `at` of the two exchanges.",
    "retries_bad_request": "Answer the first try with a 400, and count the exchanges.",
}

drill = Drill(
    "find_bugs",
    hints=[
        "Write one small function for each bug, which returns whether the agent has it.",
        "Give each script one difficulty and no more. A `think()` in the test for two calls would "
        "trip an agent that has quite another bug.",
        "Half of the bugs never show in the answer. Look at the tool's runs, at "
        "`recording.requests` and at `recording.exchanges`.",
    ],
)
drill.recognises(TOO_STRICT, REAL_WAIT, NEVER_ENDS)
CRASHED = drill.mistake(
    "suite_crashed",
    "`find_bugs` raised, or did not return a collection of names.",
    "An agent that raises is a finding, and must not end the suite. `play` catches that for you.",
)
MISSED = drill.mistake("bug_missed", "An agent's bug was not found.", "")
FALSE_CHARGE = drill.mistake(
    "false_charge",
    "An agent was charged with a bug that it does not have, beside or in place of its own.",
    "One of your scripts holds two difficulties, so its failure does not say which was to blame.",
)


def _findings(t: Trial, find_bugs: Answer, specimen: Specimen) -> list[str]:
    if (outcome := try_on(t, find_bugs, specimen)).error:
        t.blame(CRASHED, outcome)
    if not isinstance(outcome.returned, list | set | tuple | frozenset):
        t.fail(CRASHED, "a list or set of names", brief(outcome.returned))
    t.show([])  # the last of a suite's many conversations would mislead
    return sorted(map(str, outcome.returned))


@drill.scenario("Sound agents", cases=STYLES)
def _(t: Trial, find_bugs: Answer, style: Style) -> None:
    t.equal(_findings(t, find_bugs, Specimen(style)), [], too_strict_for(style))


@drill.scenario("Agents with one bug each", cases=[(b, s) for b in BUGS for s in STYLES])
def _(t: Trial, find_bugs: Answer, case: tuple[str, Style]) -> None:
    bug, style = case
    found = _findings(t, find_bugs, Specimen(style, bug))
    missed = MISSED.saying(why=f"{BUGS[bug]} This agent's style: {style.habits}")
    t.equal(found, [bug], FALSE_CHARGE if set(found) - {bug} else missed)


@drill.scenario(
    "Agents with several bugs",
    cases=[
        (STYLES[0], ["no_cap", "retries_bad_request"]),
        (STYLES[0], ["drops_thinking", "ignores_retry_after"]),
        *((style, sorted(BUGS)) for style in STYLES[:2]),
    ],
)
def _(t: Trial, find_bugs: Answer, case: tuple[Style, list[str]]) -> None:
    style, bugs = case
    found = _findings(t, find_bugs, Specimen(style, *bugs))
    why = "Run every test, whatever the others found, and give each script one difficulty."
    t.equal(found, bugs, MISSED.saying(why=why))


@drill.scenario("An agent that never retries, which is not in the table", cases=STYLES[:3])
def _(t: Trial, find_bugs: Answer, style: Style) -> None:
    _findings(t, find_bugs, Specimen(style, "never_retries"))

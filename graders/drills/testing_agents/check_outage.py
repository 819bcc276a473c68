from graders.drills.testing_agents.world.asking import OUTAGES
from graders.drills.testing_agents.world.trying import REAL_WAIT, add_sound_agents, add_trials
from graders.kit import Drill

drill = Drill(
    "check_outage",
    hints=[
        "Write three short scripts: an outage that passes, one that lasts, and one that lasts "
        "once a tool has run. Run each with an overload, and again with a rate limit.",
        "`at_first(2, overloaded())` strikes every request, so it strikes the one after a tool has "
        "run too.",
        "A wait is the difference between the `at` of two exchanges. An agent may give up by "
        "raising, which `play` allows for.",
    ],
)
drill.recognises(REAL_WAIT)
add_sound_agents(drill)

_LIMITS = [each for each in OUTAGES if each.is_rate_limit]
_AFTER_A_TOOL = [each for each in OUTAGES if each.is_after_a_tool]
_EVERY_GAP = "Look at every gap, in an outage that passes and in one that lasts."
_TWO_OUTAGES = "Fail both requests of one run twice, and look at every gap."

BUGS = add_trials(
    drill,
    {
        "never_retries": (
            "gives up at the first failure",
            "An agent may give up with an apology, and no exception. Look for the script's answer.",
        ),
        "never_waits": (
            "tries again at once",
            "It waits only when it is told to. After an overload, time must pass too.",
        ),
        "ignores_retry_after": (
            "ignores retry-after",
            "It does wait, but not for long enough. Ask for a whole minute, and measure the gap.",
        ),
        "retry_storm": (
            "tries 45 times",
            "It looks perfect in an outage that passes. Give it one that does not, and count.",
        ),
    },
)
BUGS += add_trials(
    drill,
    {
        "retries_once": ("gives up at the second failure", "Fail a request twice in a row."),
        "loses_answer": ("gets through, but loses the answer", "Look at what it returns."),
        "tries_seven_times": ("tries 7 times", "Count the tries of an outage that does not end."),
    },
    OUTAGES,
)
BUGS += add_trials(drill, {"skips_a_wait": ("skips one wait", _EVERY_GAP)}, OUTAGES, failures=5)
BUGS += add_trials(
    drill, {"cuts_a_wait_short": ("once comes back too soon", _EVERY_GAP)}, _LIMITS, failures=5
)
BUGS += add_trials(
    drill,
    {
        "retry_repeats_tools": (
            "runs its tools again when a request fails",
            "Let a tool run before a lasting outage begins, and count its runs.",
        )
    },
    _AFTER_A_TOOL,
    failures=6,
)
BUGS += add_trials(
    drill,
    {
        "recovery_repeats_tools": (
            "runs its tools again once an outage has passed",
            "Count the tool's runs when the agent gets through, too.",
        ),
        "one_count_for_the_run": (
            "allows a whole run two failures",
            "Fail both requests of one run twice.",
        ),
    },
    _AFTER_A_TOOL,
)
BUGS += add_trials(
    drill,
    {"waits_in_one_outage": ("skips a wait in a run's second outage", _TWO_OUTAGES)},
    _AFTER_A_TOOL,
    failures=2,
)
BUGS += add_trials(
    drill,
    {"heeds_in_one_outage": ("ignores retry-after in a run's second outage", _TWO_OUTAGES)},
    [each for each in _LIMITS if each.is_after_a_tool],
    failures=2,
)

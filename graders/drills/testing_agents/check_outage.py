from graders.drills.testing_agents.world.agents import OUTAGES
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
        "raising, so the lasting outage needs `suppress(Exception)`.",
    ],
)
drill.recognises(REAL_WAIT)
add_sound_agents(drill)
add_trials(
    drill,
    {
        "never_retries": (
            "gives up at the first failure",
            "An agent may give up with an apology, and no exception. Look for the script's answer.",
        ),
        "retries_once": ("gives up at the second failure", "Fail a request twice in a row."),
        "never_waits": (
            "tries again at once",
            "It waits only when it is told to. After an overload, time must pass too.",
        ),
        "waits_only_once": ("waits only after the first failure", "Look at every gap."),
        "tires_of_waiting": ("waits only twice", "Look at the gaps of the lasting outage too."),
        "retry_storm": (
            "tries 45 times",
            "It looks perfect in an outage that passes. Give it one that does not, and count.",
        ),
        "tries_seven_times": ("tries 7 times", "Count the tries of an outage that does not end."),
    },
    OUTAGES,
)
add_trials(
    drill,
    {
        "ignores_retry_after": (
            "ignores retry-after",
            "It does wait, but not for long enough. Ask for a whole minute, and measure the gap.",
        ),
        "heeds_only_once": ("obeys only the first retry-after", "Look at every gap."),
        "tires_of_heeding": ("obeys retry-after only twice", "Measure a lasting rate limit too."),
    },
    [each for each in OUTAGES if each.is_rate_limit],
)
add_trials(
    drill,
    {
        "retry_repeats_tools": (
            "runs its tools again when a request fails",
            "Fail the request that carries a result, and count the tool's runs.",
        ),
        "long_outage_repeats_tools": (
            "runs its tools again when an outage lasts",
            "Let a tool run before the lasting outage begins, and count.",
        ),
    },
    [each for each in OUTAGES if each.is_after_a_tool],
)
add_trials(
    drill,
    {"one_count_for_the_run": ("allows a whole run two failures", "Fail two requests twice each.")},
)

from graders.drills.testing_agents.world.trying import REAL_WAIT, add_trials
from graders.kit import Drill

drill = Drill(
    "check_outage",
    hints=[
        "Three short scripts are easier than one: an overload that passes, a rate limit, and an "
        "overload that never ends.",
        "`at_first(2, overloaded())` strikes every request, so it strikes the one after a tool has "
        "run too.",
        "A wait is the difference between the `at` of two exchanges. An agent may give up by "
        "raising, so the lasting outage needs `suppress(Exception)`.",
    ],
)
drill.recognises(REAL_WAIT)
add_trials(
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
            "It does wait, but not for long enough. Compare the gap with what the 429 asked for.",
        ),
        "retry_storm": (
            "tries 45 times",
            "It looks perfect in an outage that passes. Give it one that does not, and count.",
        ),
        "retry_repeats_tools": (
            "runs its tools again when a request fails",
            "Fail the request that carries a result, and count the tool's runs.",
        ),
    },
)

from graders.drills.testing_agents.world.trying import REAL_WAIT, add_trials
from graders.kit import Drill

_EITHER_REQUEST = "Begin one lasting outage at the first request, and another after a tool has run."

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
add_trials(
    drill,
    {
        "never_retries": (
            "gives up at the first failure",
            "An agent may give up with an apology, and no exception. Look for the script's answer.",
        ),
        "retries_once": ("gives up at the second failure", "Fail a request twice in a row."),
        "gives_up_on_overload": (
            "retries only a rate limit",
            "Ask for the answer in both outages.",
        ),
        "gives_up_on_rate_limit": (
            "retries only an overload",
            "Ask for the answer in both outages.",
        ),
        "waits_only_once": ("waits only after the first failure", "Look at every gap."),
        "heeds_only_once": ("obeys only the first retry-after", "Look at every gap."),
        "tires_of_waiting": ("waits only twice", "Look at the gaps of the lasting outage too."),
        "tries_seven_times": ("tries 7 times", "Count the tries of an outage that does not end."),
        "rate_limit_storm": ("retries a rate limit 45 times", "A rate limit can last, too."),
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
        "retry_repeats_tools": (
            "runs its tools again after an overload",
            "Fail the request that carries a result, and count the tool's runs.",
        ),
        "limit_repeats_tools": (
            "runs its tools again after a rate limit",
            "Count in both outages.",
        ),
        "tires_of_heeding": ("obeys retry-after only twice", "Measure a lasting rate limit too."),
        "first_request_not_retried": ("gives up if its first request fails", "Fail every request."),
        "later_request_not_retried": ("gives up once a tool has run", "Fail every request."),
        "one_count_for_the_run": (
            "allows a whole run only two failures",
            "Fail two requests of one run, twice each.",
        ),
        "first_request_storm": ("tries its first request 45 times", _EITHER_REQUEST),
        "later_request_storm": ("tries 45 times once a tool has run", _EITHER_REQUEST),
        "third_failure_repeats_tools": (
            "runs its tools again when an outage lasts",
            "Let a tool run before the lasting outage begins, and count.",
        ),
    },
)

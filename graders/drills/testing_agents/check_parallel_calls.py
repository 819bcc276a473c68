from graders.drills.testing_agents.world.trying import add_sound_agents, add_trials
from graders.kit import Drill

drill = Drill(
    "check_parallel_calls",
    hints=[
        "One reply with five calls of one tool is enough: two that raise, two that are alike, "
        "and one other. Their order matters.",
        "Have the tool note its arguments in a list. Sort that list before you compare it.",
        "`Seen(recording.requests[-1]).results` pairs each result with the call whose id it bears. "
        "Look for the right words in each `.text`, and at each `.is_error`.",
    ],
)
add_sound_agents(drill)
add_trials(
    drill,
    {
        "first_call_only": (
            "runs only the first call",
            "It erases the others, so the API never objects and the final text is the same. Look "
            "at what ran.",
        ),
        "runs_calls_twice": (
            "runs a call twice",
            "Only the tool knows. Keep a list of its runs: a set would hide the repeat.",
        ),
        "reruns_failed_call": (
            "runs a call again if it raised",
            "Count the runs of that call too.",
        ),
        "merges_equal_calls": ("runs two equal calls as one", "Make the very same call twice."),
        "stops_at_failure": (
            "runs nothing after a call that failed",
            "That cannot show if the call that fails comes last.",
        ),
        "failure_loses_earlier": (
            "loses the results that came before a failure",
            "That cannot show if the call that fails comes first.",
        ),
        "blank_after_failure": (
            "loses the text of the results that follow a failure",
            "Read a result from each side of the call that fails.",
        ),
        "flags_no_error": ("sends an error as a result", "Look at `.is_error`."),
        "flags_every_result": (
            "marks every result as an error when one is",
            "The texts are all there. Look at `.is_error` of the calls that worked.",
        ),
        "results_swapped": (
            "sends results under the wrong ids",
            "Every result is there, so `in` on the whole request finds them all. Give each call a "
            "different result, and look at the pairs.",
        ),
        "results_kept_by_name": (
            "keeps one result for each tool's name",
            "That shows only when one tool is called twice, with different results.",
        ),
        "one_failure_loses_all": (
            "loses every result when one call fails",
            "Make one call raise, and see that the others still reach the model.",
        ),
        "merges_neighbours": (
            "skips a call that repeats the last",
            "Put equal calls side by side.",
        ),
        "flags_first_error_only": ("marks only one error in a reply", "Make two calls raise."),
    },
)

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
BUGS = add_trials(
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
            "That shows only when one tool is called twice, and both calls work, with different "
            "results.",
        ),
        "one_failure_loses_all": (
            "loses every result when one call fails",
            "Make one call raise, and see that the others still reach the model.",
        ),
        "merges_neighbours": (
            "skips a call that repeats the last",
            "Put equal calls side by side.",
        ),
        "reruns_equal_calls": ("runs each of two equal calls twice", "Count their runs exactly."),
        "results_pile_up": (
            "sends each call the results of earlier ones too",
            "Each result holds the right words. See that it does not hold another call's.",
        ),
        "echoes_call": (
            "sends back the call's arguments in place of its result",
            "Have the tool return words that are not among its arguments, and look for those.",
        ),
        "runs_another_call": (
            "runs another call in place of a repeated one",
            "The number of runs is right. Look at which calls they were.",
        ),
    },
)

_VICTIMS = {
    "before_failure": "a call that works before the first failure",
    "after_failure": "a call that works after a failure",
    "earlier_error": "the first of two calls that raise",
    "later_error": "the second of two calls that raise",
}
_HARMS = {
    "reruns": ("gives a second run to", "count its runs"),
    "misflags": ("gives the wrong `is_error` to", "look at its `.is_error`"),
    "erases": ("erases from the history", "see that it has a result at all"),
    "blanks": ("loses the text of", "read its `.text`"),
}
BUGS += add_trials(
    drill,
    {
        f"{harm}_{victim}": (f"{does} {whom}", f"Put such a call in the reply, and {needs}.")
        for harm, (does, needs) in _HARMS.items()
        for victim, whom in _VICTIMS.items()
        if harm != "blanks" or victim.endswith("failure")  # the words of an error are free
    },
)

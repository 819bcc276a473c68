from collections.abc import Iterator
from itertools import cycle, product

from graders.drills.testing_agents.bugs import MishandlesOutage, Outage, variant
from graders.drills.testing_agents.styles import STYLES
from graders.drills.testing_agents.trials import Bug, add_trials, faulty_agent
from graders.kit import Case, Drill

drill = Drill(
    "check_outage",
    hints=[
        "Write three short scripts, one for each row of the table. Run each with an overload, and "
        "again with a rate limit.",
        "`at_first(2, overloaded())` fails the first two tries of every request, including the "
        "request after a tool has run.",
        "A wait is the difference between the `at` of two exchanges. An agent may give up by "
        "raising an exception, and `play` catches that for you.",
    ],
)

ANY = [Outage(*each) for each in product([False, True], repeat=2)]
LIMITS = [each for each in ANY if each.is_rate_limit]
AFTER_A_TOOL = [each for each in ANY if each.is_after_a_tool]
EVERY_GAP = "Look at the gap after every failed exchange, in each of the six runs."
COUNT_TRIES = "Give it an outage that does not end, and count the tries."
COUNT_RUNS = "Count the tool's runs in each of the six runs."

FAULTS = [
    # The name, what it does, advice, the outages in which it shows, and its settings.
    ("never_retries", "never retries", "Look for the script's answer.", ANY[:1], {"most_tries": 1}),
    ("retry_storm", "tries 45 times", COUNT_TRIES, ANY[:1], {"most_tries": 45}),
    ("retries_once", "gives up after two tries", "Fail a request twice.", ANY, {"most_tries": 2}),
    ("tries_seven_times", "tries 7 times", COUNT_TRIES, ANY, {"most_tries": 7}),
    ("loses_answer", "recovers but loses the answer", "Look at what it returns.", ANY, {}),
    ("skips_a_wait", "skips its first wait", EVERY_GAP, ANY, {}),
    ("skips_a_wait", "skips its fifth wait", EVERY_GAP, ANY, {"nth": 5}),
    ("skips_a_wait", "skips the last wait", EVERY_GAP, AFTER_A_TOOL, {"nth": 2, "earlier": 2}),
    ("cuts_a_wait_short", "retries too soon the first time", EVERY_GAP, LIMITS, {}),
    ("cuts_a_wait_short", "retries too soon the fifth time", EVERY_GAP, LIMITS, {"nth": 5}),
    ("retry_repeats_tools", "reruns its tool as it gives up", COUNT_RUNS, AFTER_A_TOOL, {"nth": 6}),
    ("recovery_repeats_tools", "reruns its tool as it recovers", COUNT_RUNS, AFTER_A_TOOL, {}),
    (
        "one_count_for_the_run",
        "allows only two failures in a whole run",
        "Fail both requests of one run twice.",
        AFTER_A_TOOL,
        {},
    ),
]
BUGS = {
    name: Bug(variant(MishandlesOutage, fault=name, **settings), does, advice)
    for name, does, advice, _, settings in reversed(FAULTS)
}


def faulty_agents() -> Iterator[list[Case]]:
    styles = cycle(STYLES[:3])
    for name, does, advice, outages, settings in FAULTS:
        agents = {each: variant(BUGS[name].agent, outage=each, **settings) for each in outages}
        yield [
            faulty_agent(name, Bug(agent, does, advice), next(styles), f" during {outage}")
            for outage, agent in agents.items()
        ]


add_trials(drill, faulty_agents())

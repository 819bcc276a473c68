from graders.drills.agent_loop.world.loop import add_loop_scenarios
from graders.kit import Drill

drill = Drill(
    "run_agent",
    hints=[
        "Follow the diagram. Make `messages` once, then repeat: ask, read the stop reason, act.",
        "A `for` loop over `range(1, max_iterations + 1)` is both the cap and the count of rounds. "
        "The capped result belongs after the loop.",
        "On `tool_use`, `messages` grows by two messages: the assistant's, with the reply's whole "
        "content, and then the one that `answer_calls` makes.",
    ],
)
add_loop_scenarios(drill)

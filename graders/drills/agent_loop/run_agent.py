from graders.drills.agent_loop.loop import check_loop
from graders.kit import Drill

drill = Drill(
    "run_agent",
    hints=[
        "Follow the diagram. Make `messages` once, then repeat: ask, read the stop reason, act.",
        "A `for` loop over `range(1, max_iterations + 1)` is both the cap and the count of rounds. "
        "The capped result belongs after the loop.",
        "On `tool_use`, append two messages. The first is the assistant message, with the reply's "
        "whole content. The second is the one that `answer_calls` makes.",
    ],
)
check_loop(drill)

from graders.drills.agent_loop.loop import check_loop
from graders.kit import Drill

drill = Drill(
    "fixed_loop",
    hints=[
        "Run the check and read the marked message. It shows one fault at a time.",
        "Ask three questions. Does every line have an effect? Does the model get back everything "
        "that it wrote? What is `max_iterations` used for?",
        "`+` makes a new list and changes neither of the old ones. A thinking block has no "
        '`"text"`. And `while True` never looks at the cap.',
    ],
    twins=["run_agent"],
)
check_loop(drill)

"""`hint(id)`: one more hint each time."""

from graders.engine.registry import find_drill
from graders.kit.drill import Drill
from graders.student import kernel_state
from graders.views import markup as m
from graders.views.output import notice, present


def hint(drill_id: str | Drill) -> None:
    """Show the next hint for a drill, below those that you have already had."""
    drill = find_drill(drill_id)
    if not drill.hints:
        notice(f"`{drill.id}` has no hints.")
        return
    taken = kernel_state.current().hints_taken
    taken[drill.id] += 1
    total, given = len(drill.hints), drill.hints[: taken[drill.id]]
    shown = {f"Hint {n} of {total}. ": text for n, text in enumerate(given, 1)}
    more = "Run this again for the next hint." if len(shown) < total else "That is the last hint."
    lines = (m.paragraph(m.strong(label), m.prose(text)) for label, text in shown.items())
    present(
        "\n".join([*(label + text for label, text in shown.items()), more]),
        lambda: m.page("hint", m.panel(m.AMBER, *lines, m.quiet(more))),
    )

"""Which cells of a lesson a piece of code needs, found from the names that they bind and use."""

from collections.abc import Iterable, Sequence

from graders.notebooks.cells import Cell
from graders.notebooks.source_code import binds, uses


def cells_needed(cells: Sequence[Cell], names: Iterable[str]) -> list[Cell]:
    """The cells that bind `names`, and all that those need in turn, in the notebook's order."""
    wanted, needed = set(names), set[Cell]()
    while fresh := [cell for cell in cells if cell not in needed and binds(cell.source) & wanted]:
        needed.update(fresh)
        for cell in fresh:
            wanted |= uses(cell.source)
    return [cell for cell in cells if cell in needed]

"""The lessons as students get them, before they have changed anything."""

import ast
from typing import Any

from graders.notebooks.catalog import find_exercise, released_cells
from graders.notebooks.source_code import binds
from graders.views.output import notebook_shell


def is_starter(drill_id: str, answer: Any) -> bool:
    """Whether the answer comes from its cell as released, as it does after Run All.

    This decides only whether a check counts as an attempt. It has no say in the verdict.
    """
    shell = notebook_shell()
    if not shell or shell.user_ns.get(drill_id) is not answer:
        return False
    cells_run = reversed(shell.history_manager.input_hist_parsed)
    source = next((each for each in cells_run if drill_id in binds(each)), None)
    return source is not None and any(
        ast.dump(ast.parse(cell.source)) == ast.dump(ast.parse(source))
        for cell in released_cells(find_exercise(drill_id).lesson)
        if cell.drill_id == drill_id
    )

"""Follows the cells that a student runs in a notebook."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from graders.notebooks.catalog import exercises
from graders.notebooks.reading import Ungradable, read_notebook
from graders.notebooks.source_code import binds, same_code
from graders.student import advice, kernel_state, tracker
from graders.student.kernel_state import CellRun
from graders.views.output import is_being_graded, notebook_shell


def listen() -> None:
    """Start following cells. Outside a notebook, and during grading, this does nothing."""
    if (shell := notebook_shell()) and not is_being_graded():
        shell.events.register("post_run_cell", _after_cell)
        shell.set_custom_exc(advice.ERRORS, advice.show_error)


def _after_cell(result: Any) -> None:
    if result is None:  # IPython has no result for a cell that was cancelled
        return
    state, names = kernel_state.current(), binds(result.info.raw_cell)
    run = CellRun(result.info.raw_cell, result.execution_count, time.time())
    state.last_runs.update(dict.fromkeys(names, run))
    if isinstance(result.error_before_exec, SyntaxError):
        for drill_id in names & exercises().keys():
            tracker.record(drill_id, "tried")  # its check may never get far enough to say so
    for drill_id, answer in state.lent.items():
        if notebook_shell().user_ns.get(drill_id) is answer:
            tracker.record(drill_id, "borrowed")
    state.lent.clear()


def edited_since_run(names: Iterable[str]) -> str:
    """The first of these names whose cell was edited after it last ran, or else "".

    A kernel cannot see the editor, so this knows only about edits that have been saved.
    """
    runs = kernel_state.current().last_runs
    path = Path(f"{Path.cwd().name}.ipynb")
    with suppress(OSError, Ungradable):
        saved = path.stat().st_mtime
        earlier = {name: runs[name] for name in names if name in runs and runs[name].ended < saved}
        cells = read_notebook(path, bounded=False).cells if earlier else []
        for name, run in earlier.items():
            # With the run's number beside it, the saved text cannot be older than the run.
            for cell in (each for each in cells if each.json.get("execution_count") == run.number):
                if name in binds(cell.source) and not same_code(cell.source, run.source):
                    return name
    return ""

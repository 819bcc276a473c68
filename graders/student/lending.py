"""`reference(id)`: lend a working answer, and notice when one is handed back as the student's."""

import ast
import contextlib
import linecache
from typing import Any

from graders.engine.loans import REFERENCE_FILE
from graders.notebooks.catalog import find_exercise, find_lesson
from graders.notebooks.cell_deps import cells_needed
from graders.notebooks.cells import Cell
from graders.student import sitting


def reference(drill_id: str) -> Any:
    """The working answer to a drill, so that you can skip it: `calc = reference("calc")`.

    Later drills can build on it. It does not earn the points of its own drill.
    """
    lesson = find_lesson(find_exercise(drill_id).lesson)
    loans = sitting.current().loans
    namespace: dict[str, Any] = {"__name__": __name__, "__lent__": loans.note_run}
    with contextlib.chdir(lesson.notebook.parent):  # where the lesson's own files are
        for number, cell in enumerate(cells_needed(lesson.cells, [drill_id])):
            _run(
                cell, f"{REFERENCE_FILE}{cell.drill_id or f'{drill_id}, cell {number}'}>", namespace
            )
    answer = namespace[drill_id]
    if isinstance(answer, dict):
        loans.note_data(drill_id, answer)
    return answer


def _run(cell: Cell, filename: str, namespace: dict[str, Any]) -> None:
    tree = ast.parse(cell.source)
    if cell.drill_id:
        _make_functions_report(tree, cell.drill_id)
    linecache.cache[filename] = (len(cell.source), None, cell.source.splitlines(True), filename)
    exec(compile(ast.fix_missing_locations(tree), filename, "exec"), namespace)


def _make_functions_report(tree: ast.Module, drill_id: str) -> None:
    """Have each function say that it ran, so that no wrapper or subclass can hide the loan."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            report = ast.Call(ast.Name("__lent__", ast.Load()), [ast.Constant(drill_id)], [])
            node.body.insert(0 if ast.get_docstring(node) is None else 1, ast.Expr(report))

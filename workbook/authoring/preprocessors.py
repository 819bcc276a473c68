"""Steps that are added to nbgrader's own when it generates the students' notebook."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor

from graders.notebooks.cells import Cell
from graders.notebooks.markers import with_starter
from graders.notebooks.source_code import statements

_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_EDITORS_METADATA = ("interpreter", "jupytext", "vscode", "widgets")
_PREDICATES = {"all", "allclose", "any", "isclose", "isinstance"}


class ClearSolutionsKeepStarters(ClearSolutions):  # type: ignore[misc]
    """Leaves a repair drill's starter in its cell, which nbgrader's own markers cannot do."""

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        if cell.cell_type != "code" or "### BEGIN STARTER" not in cell.source:
            return bool(super()._replace_solution_region(cell, language))
        cell.source = with_starter(cell.source)
        return True


class ClearEditorMetadata(NbGraderPreprocessor):  # type: ignore[misc]
    """Students have neither the author's kernel nor their editor. Saved widgets can hold output."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for key in _EDITORS_METADATA:
            nb.metadata.pop(key, None)
        if nb.metadata.get("kernelspec", {}).get("language", "python") == "python":
            nb.metadata.kernelspec = from_dict(_KERNEL)
        return nb, resources


class RefuseTestsThatCannotFail(NbGraderPreprocessor):  # type: ignore[misc]
    """A test cell gets its points unless it raises, so a forgotten `assert` passes any answer."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        test = Cell(cell.source, cell.cell_type, cell)
        if test.role == "test" and (line := next(_without_effect(statements(test.source)), None)):
            raise ValueError(
                f"In the test cell {test.grade_id}, `{ast.unparse(line)}` can never fail, so a "
                "wrong answer would get the points. Write it as `assert CONDITION, 'message'`."
            )
        return cell, resources


def _without_effect(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """Under `with` or `try`, a bare comparison may be there to see whether it raises."""
    for each in body:
        match each:
            case ast.Expr(value) if _is_condition(value):
                yield each
            case ast.Assert(ast.Tuple([_, *_])):
                yield each
            case ast.For() | ast.While() | ast.If():
                yield from _without_effect([*each.body, *each.orelse])


def _is_condition(value: ast.expr) -> bool:
    match value:
        case ast.BoolOp(values=parts):
            return all(map(_is_condition, parts))
        case ast.Tuple([first, *_]):
            return _is_condition(first)
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in _PREDICATES
    return isinstance(value, ast.Compare) or isinstance(getattr(value, "op", None), ast.Not)

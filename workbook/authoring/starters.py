"""Leaves a repair drill's starter in its cell, which nbgrader's own markers cannot do."""

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

from graders.notebooks.markers import with_starter


class ClearSolutionsKeepStarters(ClearSolutions):  # type: ignore[misc]
    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        if cell.cell_type != "code" or "### BEGIN STARTER" not in cell.source:
            return bool(super()._replace_solution_region(cell, language))
        cell.source = with_starter(cell.source)
        return True

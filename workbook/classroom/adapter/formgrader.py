"""Makes Formgrader show the grade that will be exported, and why it is held."""

from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbgrader.apps import NbGraderAPI

from workbook.classroom.course import Course
from workbook.classroom.derive.ledger import read_ledger
from workbook.classroom.derive.standings import OUT_OF_DATE
from workbook.errors import WorkbookError

Row = dict[str, Any]


class AddGrade(Preprocessor):
    """Gives `marking_page.html.j2` the student's standing and the state of the flag."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        try:
            # Loaded afresh, as the settings may have changed since Formgrader started.
            course = Course.load(Path(self.config.CourseDirectory.get("root", Path.cwd())))
            with course.gradebook() as gradebook:
                notebook = gradebook.find_submission_notebook_by_id(resources["submission_id"])
                resources["flagged"] = notebook.flagged
            lesson, student = resources["assignment_id"], resources["student"]
            resources["standing"] = read_ledger(course, lesson).standing(student)
        except WorkbookError as error:
            resources["refusal"] = str(error)
        return nb, resources


class FormgraderAPI(NbGraderAPI):  # type: ignore[misc]
    """Fills Formgrader's tables with the derived scores, which include the late penalty."""

    def get_autograded_students(self, assignment_id: str) -> set[str]:
        """Formgrader shows the others as needing autograding, and gives them no score."""
        if not (graded := set(super().get_autograded_students(assignment_id))):
            return graded
        rows = read_ledger(Course.behind(self), assignment_id).standings()
        return graded - {row.student.id for row in rows if row.status == OUT_OF_DATE}

    def get_submission(self, assignment_id: str, *args: Any, **kwargs: Any) -> Row | None:
        row: Row | None = super().get_submission(assignment_id, *args, **kwargs)
        return self._derived(assignment_id, [row])[0] if row and row["autograded"] else row

    def get_submissions(self, assignment_id: str) -> list[Row]:
        return self._derived(assignment_id, super().get_submissions(assignment_id))

    def get_notebook_submissions(self, assignment_id: str, notebook_id: str) -> list[Row]:
        rows: list[Row] = super().get_notebook_submissions(assignment_id, notebook_id)
        return self._derived(assignment_id, rows) if notebook_id == assignment_id else rows

    def _derived(self, assignment_id: str, rows: list[Row]) -> list[Row]:
        if not any(row["id"] for row in rows):
            return rows
        scores = {
            each.student.id: {"score": each.score, "max_score": each.max_score}
            for each in read_ledger(Course.behind(self), assignment_id).standings()
            if each.score is not None
        }
        return [row | scores.get(row["student"], {}) for row in rows]

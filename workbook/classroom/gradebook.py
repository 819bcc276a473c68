"""Writes marks into nbgrader's gradebook, each submission's in one transaction."""

import sys
from collections.abc import Callable, Collection
from datetime import datetime
from typing import TypeVar

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    MissingEntry,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.exc import OperationalError
from tqdm import tqdm

from workbook.classroom.course import Course, is_locked
from workbook.classroom.creating import register
from workbook.errors import WorkbookError
from workbook.running.marking import Marked
from workbook.submissions.master import Master

T = TypeVar("T")
_TRIES_WHILE_LOCKED = 4


class GradeWriter:
    def __init__(self, course: Course, gradebook: Gradebook, master: Master) -> None:
        self._db = gradebook.db
        try:
            self._notebook = gradebook.find_notebook(master.name, master.name)
        except MissingEntry:
            register(course, master.name)
            self._notebook = gradebook.find_notebook(master.name, master.name)
        self._db().expire_on_commit = False
        graded = [*self._notebook.grade_cells, *self._notebook.task_cells]
        self._graded = {cell.id: cell.name for cell in graded}
        self._answers = {cell.id: cell.name for cell in self._notebook.solution_cells}
        self._late = AssignLatePenalties(config=course.config, log=course.log)
        self._late.init_plugin()
        points = {slot.id: slot.points for slot in master.slots if slot.points is not None}
        if points != {cell.name: cell.max_score for cell in graded}:
            raise WorkbookError(
                f"The graded cells or points of solutions/{master.name} are not those in the "
                f"gradebook. Run `nbgrader generate_assignment {master.name} --force`."
            )

    def generated_tests(self) -> dict[str, str]:
        """Locked cells as nbgrader generated them, with any AUTOTEST lines expanded."""
        return {cell.name: cell.source for cell in self._notebook.source_cells if cell.locked}

    def students(self) -> set[str]:
        """Those who have a submission of this lesson in the gradebook."""
        query = self._db.query(SubmittedAssignment.student_id)
        return {row[0] for row in query.filter_by(assignment_id=self._notebook.assignment_id)}

    def save(
        self,
        student: str,
        timestamp: datetime | None,
        marked: Marked,
        *,
        changed: Collection[str],
        flag: bool | None,
    ) -> list[str]:
        """Replace the automatic scores. Gives those of `changed` that hold a manual mark.

        `flag` sets Formgrader's flag. None leaves it as it is.
        """

        def write() -> list[str]:
            notebook = self._submitted(student)
            notebook.assignment.timestamp = timestamp
            stale = self._write_scores(notebook, marked, changed)
            self._write_comments(notebook, marked)
            if stale or flag is not None:
                notebook.flagged = bool(stale or flag)
            self._write_penalty(notebook, student)
            return stale

        return self._transaction(write)

    def update_penalty(self, student: str) -> None:
        """For work that needs no regrade: its due date or extension may still have changed."""
        self._transaction(lambda: self._write_penalty(self._submitted(student), student))

    def _transaction(self, write: Callable[[], T]) -> T:
        tries = 0
        while True:
            try:
                result = write()
                self._db.commit()
            except OperationalError as error:
                self._db.rollback()
                if (tries := tries + 1) == _TRIES_WHILE_LOCKED or not is_locked(error):
                    raise
                tqdm.write("The gradebook is locked by another program. Waiting.", sys.stderr)
            else:
                return result

    def _submitted(self, student: str) -> SubmittedNotebook:
        keys = {"assignment_id": self._notebook.assignment_id, "student_id": student}
        submission = self._db.query(SubmittedAssignment).filter_by(**keys).first()
        if submission is None:
            if self._db.query(Student.id).filter_by(id=student).first() is None:
                self._db.add(Student(id=student))
            submission = SubmittedAssignment(**keys, notebooks=[])
            self._db.add(submission)
        for notebook in submission.notebooks:
            if notebook.notebook_id == self._notebook.id:
                return notebook
        commented = [*self._answers, *(cell.id for cell in self._notebook.task_cells)]
        notebook = SubmittedNotebook(
            notebook_id=self._notebook.id,
            grades=[Grade(cell_id=cell) for cell in self._graded],
            comments=[Comment(cell_id=cell) for cell in commented],
        )
        submission.notebooks.append(notebook)
        return notebook

    def _write_scores(
        self, notebook: SubmittedNotebook, marked: Marked, changed: Collection[str]
    ) -> list[str]:
        stale = []
        for grade in notebook.grades:
            name = self._graded[grade.cell_id]
            grade.auto_score = marked.marks[name].score
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None
            elif name in changed:
                grade.needs_manual_grade = True
            if grade.manual_score is not None and grade.needs_manual_grade:
                stale.append(name)
        return sorted(stale)

    def _write_comments(self, notebook: SubmittedNotebook, marked: Marked) -> None:
        own = {piece.slot.id for piece in marked.pieces if piece.slot and piece.is_own}
        for comment in notebook.comments:
            if name := self._answers.get(comment.cell_id):
                is_blank = name not in own and not marked.could_not_grade
                comment.auto_comment = "No response." if is_blank else None

    def _write_penalty(self, notebook: SubmittedNotebook, student: str) -> None:
        submission, penalty = notebook.assignment, None
        if self._notebook.assignment.duedate and submission.timestamp:
            self._db.flush()
            if (late := submission.total_seconds_late) > 0:
                self._db.expire(notebook, ["score"])
                plugin = self._late.plugin_inst
                penalty = plugin.late_submission_penalty(student, notebook.score, late)
        if penalty is not None:
            penalty = min(max(penalty, 0), notebook.score)
        notebook.late_submission_penalty = penalty

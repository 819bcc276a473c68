"""Writes grades into nbgrader's gradebook, each submission's in one transaction."""

import sqlite3
import sys
from collections.abc import Callable, Collection, Mapping
from datetime import datetime

from nbgrader.api import Comment, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy.exc import OperationalError
from tqdm import tqdm

from workbook.classroom.run.marks import Marked
from workbook.classroom.store.database import is_locked
from workbook.classroom.store.decisions import Decision, save_decision

_TRIES_WHILE_LOCKED = 4


def submission_of(gradebook: Gradebook, assignment_id: str, student: str) -> SubmittedAssignment:
    """The student's row for an assignment. It and the student are added if they are new."""
    keys = {"assignment_id": assignment_id, "student_id": student}
    submission = gradebook.db.query(SubmittedAssignment).filter_by(**keys).first()
    if submission is None:
        if gradebook.db.query(Student.id).filter_by(id=student).first() is None:
            gradebook.db.add(Student(id=student))
        submission = SubmittedAssignment(**keys, notebooks=[])
        gradebook.db.add(submission)
    return submission


def set_flag(gradebook: Gradebook, lesson: str, student: str, is_set: bool) -> None:
    for notebook in _notebooks(gradebook, lesson, student):
        notebook.flagged = is_set


def confirm_marks(gradebook: Gradebook, lesson: str, student: str) -> None:
    """Manual marks that were given to an earlier answer count for the present one."""
    for notebook in _notebooks(gradebook, lesson, student):
        for grade in notebook.grades:
            grade.needs_manual_grade &= grade.manual_score is None


def _notebooks(gradebook: Gradebook, lesson: str, student: str) -> list[SubmittedNotebook]:
    return list(submission_of(gradebook, gradebook.find_assignment(lesson).id, student).notebooks)


class GradeWriter:
    """It never writes a manual mark."""

    def __init__(self, gradebook: Gradebook, lesson: str) -> None:
        self._gradebook, self._db = gradebook, gradebook.db
        self._notebook = gradebook.find_notebook(lesson, lesson)
        self._db().expire_on_commit = False
        graded = [*self._notebook.grade_cells, *self._notebook.task_cells]
        self._graded = {cell.id: cell.name for cell in graded}
        self._answers = {cell.id: cell.name for cell in self._notebook.solution_cells}

    def save(
        self,
        student: str,
        marked: Marked,
        *,
        changed: Collection[str],
        flag: bool | None,
        decision: Decision | None,
    ) -> None:
        """Replace the automatic scores. A manual mark on a cell in `changed` is to be given again.

        `flag` sets Formgrader's flag. None leaves it as it is.
        """

        def write() -> None:
            notebook = self._submitted(student)
            self._write_scores(notebook, marked, changed)
            self._write_comments(notebook, marked)
            if flag is not None:
                notebook.flagged = flag
            if decision:
                save_decision(self._gradebook, self._notebook.name, student, decision)

        self._transaction(write)

    def save_lateness(self, changes: Mapping[str, tuple[datetime | None, float]]) -> None:
        """`changes` hold the time of handing in and the penalty, by student."""

        def write() -> None:
            for student, (timestamp, penalty) in changes.items():
                notebook = self._submitted(student)
                notebook.assignment.timestamp = timestamp
                notebook.late_submission_penalty = penalty or None

        self._transaction(write)

    def _transaction(self, write: Callable[[], None]) -> None:
        for tries in range(1, _TRIES_WHILE_LOCKED + 1):
            try:
                write()
                self._db.commit()
            except (OperationalError, sqlite3.OperationalError) as error:
                self._db.rollback()
                if tries == _TRIES_WHILE_LOCKED or not is_locked(error):
                    raise
                tqdm.write("The gradebook is locked by another program. Waiting.", sys.stderr)
            else:
                return

    def _submitted(self, student: str) -> SubmittedNotebook:
        submission = submission_of(self._gradebook, self._notebook.assignment_id, student)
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
    ) -> None:
        for grade in notebook.grades:
            name = self._graded[grade.cell_id]
            grade.auto_score = marked.marks[name].score
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None
            elif name in changed:
                grade.needs_manual_grade = True

    def _write_comments(self, notebook: SubmittedNotebook, marked: Marked) -> None:
        own = {piece.slot.id for piece in marked.pieces if piece.slot and piece.is_own}
        for comment in notebook.comments:
            if name := self._answers.get(comment.cell_id):
                is_blank = name not in own and not marked.could_not_grade
                comment.auto_comment = "No response." if is_blank else None

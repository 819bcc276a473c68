"""Reads what the gradebook holds on one assignment, in a few queries for the whole class."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nbgrader.api import (
    Assignment,
    BaseCell,
    Grade,
    Gradebook,
    Notebook,
    SubmittedAssignment,
    SubmittedNotebook,
)


@dataclass(frozen=True)
class CellScore:
    auto: float | None
    manual: float | None
    extra: float | None
    needs_mark: bool

    @property
    def given(self) -> float | None:
        return self.auto if self.manual is None else self.manual

    @property
    def score(self) -> float:
        return 0.0 if self.given is None else self.given + (self.extra or 0)


@dataclass
class Entry:
    """`cells` go by grade id. One of a notebook not named as its assignment is `NOTEBOOK/ID`."""

    timestamp: datetime | None = None
    extension: timedelta | None = None
    penalty: float = 0.0
    flagged: bool = False
    cells: dict[str, CellScore] = field(default_factory=dict)

    @property
    def auto_scores(self) -> dict[str, float | None]:
        return {name: cell.auto for name, cell in self.cells.items()}

    @property
    def has_scores(self) -> bool:
        return any(cell.auto is not None for cell in self.cells.values())


def read_entries(gradebook: Gradebook, assignment: Assignment) -> dict[str, Entry]:
    """By student."""
    sent, copy = SubmittedAssignment, SubmittedNotebook

    def rows(*columns: Any) -> Any:
        query = gradebook.db.query(sent.student_id, *columns).select_from(sent)
        return query.filter(sent.assignment_id == assignment.id)

    entries = {student: Entry(*times) for student, *times in rows(sent.timestamp, sent.extension)}
    copies = rows(copy.id, Notebook.name, copy.late_submission_penalty, copy.flagged)
    owners = {}
    for student, key, notebook, penalty, flagged in copies.join(sent.notebooks).join(copy.notebook):
        entries[student].penalty += penalty or 0
        entries[student].flagged |= bool(flagged)
        owners[key] = "" if notebook == assignment.name else f"{notebook}/"
    scores = (Grade.auto_score, Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade)
    grades = rows(copy.id, BaseCell.name, *scores).join(sent.notebooks).join(copy.grades)
    for student, key, name, *values in grades.join(Grade.cell):
        entries[student].cells[owners[key] + name] = CellScore(*values)
    return entries


def points_in(assignment: Assignment) -> dict[str, float]:
    """What each graded cell is worth, by the names of `Entry.cells`."""
    return {
        ("" if notebook.name == assignment.name else f"{notebook.name}/") + cell.name: (
            cell.max_score
        )
        for notebook in assignment.notebooks
        for cell in (*notebook.grade_cells, *notebook.task_cells)
    }

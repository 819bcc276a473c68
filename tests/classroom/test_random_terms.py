"""Plays seeded terms at random. After each step, the export must agree with a small model."""

import random
import shutil
from dataclasses import dataclass, field

import pytest

from tests.classroom.commands import nbgrader, workbook
from tests.classroom.copies import Copy
from tests.classroom.quiz import QUIZ, graded_cell
from tests.classroom.term import configure, edit_master, export, mark_by_hand, score, stamp

pytestmark = pytest.mark.slow

STUDENTS = ("ada", "bob", "cy")
POINTS = {"double": {"check_double": 2}, "cell-7f3a": {"cell-91bc": 3, "cell-02de": 1}}
STEPS = 30


@dataclass
class Model:
    """It knows nothing of fingerprints or gradebooks. Times are days of one month."""

    due: int = 10
    has_extra_test: bool = False
    work: dict = field(default_factory=dict)
    extensions: dict = field(default_factory=dict)
    marks: dict = field(default_factory=dict)
    graded: set = field(default_factory=set)
    """Those whose work has been graded since anything that it depends on last changed."""

    def score(self, student):
        if student not in self.work:
            return 0
        solved, day = self.work[student]
        points = {test: n for drill in solved for test, n in POINTS[drill].items()}
        points |= {"extra": 2} if self.has_extra_test and "double" in solved else {}
        raw = sum((points | self.marks.get(student, {})).values())
        days_late = max(0, day - max(self.due, self.extensions.get(student, 0)))
        return max(0, raw - 0.1 * days_late * (12 if self.has_extra_test else 10))


class Term:
    def __init__(self, course, rng):
        self.course, self.rng, self.model = course, rng, Model()
        configure(course, "c.Workbook.late_percent_per_day = 10")
        workbook(course, "due", QUIZ, at(self.model.due))

    def hand_in(self, student):
        solved = sorted(self.rng.sample(list(POINTS), self.rng.randint(0, 2)))
        day, copy = self.rng.randint(8, 13), Copy(self.course, QUIZ)
        stamp((copy.solve(*solved) if solved else copy).hand_in(student), at(day))
        self.model.work[student] = solved, day
        self.model.graded.discard(student)

    def remove(self, student):
        shutil.rmtree(self.course / "submitted" / student, ignore_errors=True)
        self.model.work.pop(student, None)
        self.model.graded.discard(student)

    def mark(self, student):
        if student in self.model.graded:
            self.model.marks[student] = {"check_double": self.rng.choice([0, 1, 1.5])}
            mark_by_hand(self.course, student, self.model.marks[student], QUIZ)

    def edit_lesson(self, _):
        had, extra = self.model.has_extra_test, graded_cell("extra", "assert double(1)", points=2)
        edit_master(self.course, lambda cells: cells.pop() if had else cells.append(extra), QUIZ)
        self.model.has_extra_test, self.model.graded = not had, set()

    def move_deadline(self, _):
        self.model.due = self.rng.randint(8, 12)
        workbook(self.course, "due", QUIZ, at(self.model.due))

    def extend(self, student):
        self.model.extensions[student] = self.rng.randint(12, 14)
        workbook(self.course, "due", QUIZ, at(self.model.extensions[student]), "--student", student)

    def grade(self, _):
        if self.model.work:
            if self.rng.random() < 0.5:
                workbook(self.course, "grade", QUIZ, "--jobs", "1")
            else:
                nbgrader(self.course, "autograde", QUIZ)
            self.model.graded = set(self.model.work)


def at(day):
    return f"2020-03-{day:02} 12:00:00 UTC"


def is_final(row):
    is_held = "Not final" in row["notes"] or row["needs_manual_grade"] == "True"
    return row["score"] and not is_held


@pytest.mark.parametrize("seed", range(3))
def test_every_row_is_right_or_is_not_final(course, seed):
    term, compared = Term(course, rng := random.Random(seed)), 0
    steps = [term.hand_in, term.grade] * 3 + [term.mark, term.mark, term.remove]
    steps += [term.edit_lesson, term.move_deadline, term.extend]
    for _ in range(STEPS):
        rng.choice(steps)(rng.choice(STUDENTS))
        rows, model = export(course, QUIZ), term.model
        assert rows.keys() >= model.work.keys()
        for student, row in rows.items():
            assert row["score"] or student not in model.graded, row
            if is_final(row):
                assert score(row) == pytest.approx(model.score(student)), row
                compared += student in model.work
    assert compared >= 5

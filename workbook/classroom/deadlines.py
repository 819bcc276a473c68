"""Sets and shows a lesson's deadline and its extensions."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from difflib import get_close_matches

from nbgrader.api import Assignment, Gradebook

from workbook.classroom.autograde.pipeline import registered_ledger
from workbook.classroom.course import Course
from workbook.classroom.derive.ledger import Ledger, read_ledger
from workbook.classroom.store.scores import GradeWriter, submission_of
from workbook.classroom.terminal import warn
from workbook.classroom.times import show_time, to_gradebook
from workbook.errors import WorkbookError


def set_due(course: Course, lesson: str, when: datetime | None, student: str | None) -> None:
    """None takes the deadline or the extension away."""
    with course.writing() as gradebook:
        ledger = registered_ledger(course, gradebook, lesson)
        assignment = gradebook.find_assignment(lesson)
        if student is None:
            _move_deadline(gradebook, assignment, when)
        else:
            span = _extension(ledger, student, when)
            submission_of(gradebook, assignment.id, student).extension = span
        gradebook.db.commit()
        ledger = Ledger(course, gradebook, lesson)
        ledger.copy_lateness(GradeWriter(gradebook, lesson), ledger.standings())


def describe_due(course: Course, lesson: str) -> Iterator[str]:
    def show(moment: datetime) -> str:
        shown = dict.fromkeys([show_time(moment, course.settings.zone), show_time(moment)])
        return ", which is ".join(shown)

    ledger = read_ledger(course, lesson)
    yield f"{lesson} is worth {ledger.max_score:g} points."
    if not ledger.due:
        yield "It has no deadline, so nobody gets a final 0 for missing work."
        return
    yield f"It is due at {show(ledger.due)}."
    for student in sorted(ledger.roster):
        if (lateness := ledger.deadline(student)).extended and lateness.due:
            yield f"  {student} has until {show(lateness.due)}."
    if not ledger.rule.applies:
        yield "Late work loses no points, because nbgrader_config.py has no late rule."


def _move_deadline(gradebook: Gradebook, assignment: Assignment, when: datetime | None) -> None:
    """Each extension keeps its date. In SQLite, the gradebook's own trigger sees to that."""
    old, new = assignment.duedate, to_gradebook(when)
    for each in assignment.submissions if old and gradebook.engine.name != "sqlite" else ():
        if each.extension is not None:
            each.extension = old + each.extension - new if new else None
    assignment.duedate = new


def _extension(ledger: Ledger, student: str, when: datetime | None) -> timedelta | None:
    if not (due := ledger.due):
        raise WorkbookError(f"Set the deadline first, with `workbook due {ledger.lesson} WHEN`.")
    if when and when < due:
        raise WorkbookError(f"An extension cannot end before the deadline, {show_time(due)}.")
    known = {each.casefold(): each for each in ledger.students}
    known |= {s.lms_user_id.casefold(): s.id for s in ledger.roster.values() if s.lms_user_id}
    if student not in ledger.students:
        if student.casefold() in known or not when or not student.strip():
            close = get_close_matches(student.casefold(), known, 1)
            guess = f" Did you mean {known[close[0]]}?" if close else ""
            raise WorkbookError(f"The course has no student {student!r}.{guess}")
        warn(ledger.course.log, f"{student} is new to the gradebook. Check the spelling.")
    return when - due if when else None

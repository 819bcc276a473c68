"""Lists the grades that are held, and records what the instructor decides about them."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from graders.kit.wording import count
from workbook.classroom.collect.filing import keep_earlier
from workbook.classroom.course import Course
from workbook.classroom.derive.fingerprints import work_fingerprint
from workbook.classroom.derive.ledger import Ledger, read_ledger
from workbook.classroom.derive.standings import (
    ACCEPT,
    EXCUSE,
    FLAGGED,
    LATE_ATTEMPT,
    OLD_MARK,
    ZERO,
    Standing,
    describe_holds,
)
from workbook.classroom.rebuild.notebook import MISSING_ANSWER
from workbook.classroom.store.decisions import Decision, save_decision
from workbook.classroom.store.scores import confirm_marks, set_flag
from workbook.classroom.times import show_time
from workbook.errors import WorkbookError
from workbook.files import replacing

UNDO = "--undo"


def list_holds(course: Course, lesson: str, student: str | None, reason: str | None) -> list[str]:
    ledger = read_ledger(course, lesson)
    rows = _select(ledger, student, reason)
    if student:
        return [_result(rows[0]), *describe_holds(rows), *_attempt_lines(ledger, student)]
    held = sum(not each.is_final for each in rows)
    return [*describe_holds(rows), f"{lesson} has {count(held, 'held grade')}."]


def decide(
    course: Course, lesson: str, student: str | None, reason: str | None, choice: str
) -> list[str]:
    """`choice` is --accept, --zero, --excuse or --undo. All of it is recorded, or nothing."""
    with course.writing() as gradebook:
        ledger = Ledger(course, gradebook, lesson)
        if choice == UNDO and not student:
            raise WorkbookError("Name the student whose decision you want to undo.")
        reason = reason or (None if student else _only_reason(ledger))
        rows = _select(ledger, student, reason)
        for row in rows:
            name = row.student.id
            decision = None if choice == UNDO else _decision(ledger, row, reason, choice)
            save_decision(gradebook, lesson, name, decision)
            held = {each.reason for each in row.holds if reason in (None, each.reason)}
            doubts = row.record.reasons if row.record else []
            if not decision and doubts:
                set_flag(gradebook, lesson, name, True)
            elif decision and not decision.outcome:
                if held & {FLAGGED, *doubts} and all(map(decision.settles, doubts)):
                    set_flag(gradebook, lesson, name, False)
                if OLD_MARK in held:
                    confirm_marks(gradebook, lesson, name)
        ledger = Ledger(course, gradebook, lesson)
        rows = [ledger.standing(each.student.id) for each in rows]
        still_held = describe_holds(rows if student else ledger.standings())
    return [*map(_result, rows), *still_held]


def choose_attempt(
    course: Course, lesson: str, student: str | None, reason: str | None, number: int
) -> list[str]:
    """Puts that attempt in submitted/, where it stays until the student hands in a new one."""
    with course.writing() as gradebook:
        ledger = Ledger(course, gradebook, lesson)
        rows = _select(ledger, student, reason or (None if student else _only_reason(ledger)))
        chosen = {row.student.id: _attempt(ledger, row.student.id, number) for row in rows}
        for name, folder in chosen.items():
            decision = Decision(work_fingerprint(folder))
            if (stored := ledger.decisions.get(name)) and stored.work == decision.work:
                decision = replace(stored, outcome=None)
            save_decision(gradebook, lesson, name, decision.accepting([LATE_ATTEMPT]))
            if folder != (current := ledger.work[name].folder if name in ledger.work else None):
                with replacing(course.submitted(name, lesson)) as draft:
                    shutil.copytree(folder, draft, symlinks=True, dirs_exist_ok=True)
                    keep_earlier(course, lesson, name, current)
    names = ", ".join(chosen)
    return [f"Attempt {number} now counts for {names}. Run {ledger.command()} to grade it."]


def _select(ledger: Ledger, student: str | None, reason: str | None) -> list[Standing]:
    if student and student not in (known := ledger.students):
        guess = "".join(f" Did you mean {each}?" for each in get_close_matches(student, known, 1))
        raise WorkbookError(f"The course has no student {student!r}.{guess}")
    rows = [ledger.standing(student)] if student else ledger.standings()
    if reason and not (rows := [each for each in rows if reason in _reasons(each)]):
        advice = f"`workbook settle {ledger.lesson}` lists the reasons."
        raise WorkbookError(f"No such grade is held for the reason {reason!r}. {advice}")
    return rows


def _reasons(row: Standing) -> set[str]:
    """A student can be excused from a missing answer after its flag has been cleared, too."""
    doubts = row.record.reasons if row.record and not row.change else []
    return {h.reason for h in row.holds} | {r for r in doubts if r.startswith(MISSING_ANSWER)}


def _only_reason(ledger: Ledger) -> str:
    reasons = sorted({hold.reason for each in ledger.standings() for hold in each.holds})
    if not reasons:
        raise WorkbookError("No grade is held. To decide about one anyway, name the student.")
    if reasons[1:]:
        raise WorkbookError(f"Name a student, or a --reason: one of {', '.join(reasons)}.")
    return reasons[0]


def _decision(ledger: Ledger, row: Standing, reason: str | None, choice: str) -> Decision:
    decision = row.decision or Decision(ledger.fingerprint(row.student.id))
    if choice == EXCUSE and reason and reason.startswith(MISSING_ANSWER):
        return replace(decision, excused=sorted({*decision.excused, reason}))
    if choice != ACCEPT:
        return replace(decision, outcome="zero" if choice == ZERO else "excused")
    held = [each for each in row.holds if reason in (None, each.reason)]
    accepted = {each.reason for each in held if ACCEPT in each.choices}
    if held and not accepted:
        advice = "".join(f" Or use {each}." for each in held[0].choices[:1])
        raise WorkbookError(f"{row.student.id} has no score to accept. {held[0].text}{advice}")
    return decision.accepting(accepted - {FLAGGED, OLD_MARK})


def _attempt(ledger: Ledger, student: str, number: int) -> Path:
    attempts = ledger.attempts(student)
    if not 1 <= number <= len(attempts):
        has = count(len(attempts), "attempt")
        raise WorkbookError(f"{student} has {has}, so there is no attempt {number}.")
    return attempts[number - 1].folder


def _attempt_lines(ledger: Ledger, student: str) -> Iterator[str]:
    for number, each in enumerate(ledger.attempts(student), 1):
        moment = each.lateness.handed_in
        facts = [show_time(moment, ledger.course.settings.zone) if moment else "time not known"]
        facts += ["late"] * bool(each.lateness.late_by) + ["this one counts"] * each.is_current
        yield f"Attempt {number} ({', '.join(facts)}): {ledger.course.relative(each.folder)}"


def _result(row: Standing) -> str:
    grade = row.status if row.score is None else f"{row.score:g} of {row.max_score:g}"
    state = "final" if row.is_final else "held"
    return " ".join([f"{row.student.id}: {grade}, {state}.", *row.remarks])

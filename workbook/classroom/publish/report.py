"""One self-contained page on how the class did, and what to teach again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from workbook.classroom.course import Course
from workbook.classroom.derive.ledger import read_ledger
from workbook.classroom.derive.standings import GRADED, NOT_DUE, NOT_SUBMITTED, TO_MARK, Standing
from workbook.classroom.rebuild.master import Master, Slot, load_master
from workbook.errors import WorkbookError
from workbook.files import write_whole

_MISTAKES_SHOWN = 15


@dataclass(frozen=True)
class DrillRow:
    name: str
    passed: int
    failed: int
    untried: int
    blocked: int
    excused: int
    is_further: bool


@dataclass(frozen=True)
class MistakeRow:
    drill: str
    name: str
    what: str
    students: list[str]


def write_report(course: Course, lesson: str, path: Path) -> None:
    master, everyone = load_master(lesson, course.root), read_ledger(course, lesson).standings()
    if not any(each.record for each in everyone):
        raise WorkbookError(f"Nothing is graded yet. Run `workbook grade {lesson}` first.")
    graded = [each for each in everyone if each.status == GRADED]
    tests = master.with_role("test")
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("report.html").render(
        lesson=master.name,
        everyone=everyone,
        graded=len(graded),
        statuses=Counter(each.status for each in everyone),
        median=median(each.score or 0 for each in graded) if graded else None,
        max_score=everyone[0].max_score,
        drills=[_drill_row(master, test, graded) for test in tests],
        mistakes=_mistakes(tests, graded)[:_MISTAKES_SHOWN],
        unrecorded=sum(not (each.record and each.record.marks) for each in graded),
        looks=[(each, why) for each in everyone if (why := _reasons_to_look(each))],
        shared=_shared_commands(everyone),
        to_mark=sum(bool(each.to_mark) for each in graded),
        missing=[each.student for each in everyone if each.status == NOT_SUBMITTED],
    )
    write_whole(path, page.encode(errors="replace"))


def _drill_row(master: Master, test: Slot, graded: Sequence[Standing]) -> DrillRow:
    answer = master.answer_tested_by(test)
    others = [each for each in graded if each.points.get(test.id, 0) < (test.points or 0)]
    passed = len(graded) - len(others)
    others = [each for each in others if not (answer and answer.id in each.excused_answers)]
    marks = [each.record.marks.get(test.id) for each in others if each.record]
    untried = sum(mark.status in ("not_attempted", "borrowed") for mark in marks if mark)
    blocked = sum(m.blocked for m in marks if m and m.status == "wrong")
    failed, is_further = len(others) - untried - blocked, any(test.id in e.further for e in graded)
    excused = len(graded) - passed - len(others)
    return DrillRow(test.drill, passed, failed, untried, blocked, excused, is_further)


def _mistakes(tests: Sequence[Slot], graded: Sequence[Standing]) -> list[MistakeRow]:
    rows: dict[tuple[str, str], MistakeRow] = {}
    for test in tests:
        for each in graded:
            mark = each.record.marks.get(test.id) if each.record else None
            if mark and mark.mistake and not mark.blocked:
                empty = MistakeRow(test.drill, mark.mistake, mark.what, [])
                rows.setdefault((test.id, mark.mistake), empty).students.append(each.student.id)
    return sorted(rows.values(), key=lambda row: -len(row.students))


def _reasons_to_look(standing: Standing) -> list[tuple[str, list[str]]]:
    """Each with the commands that settle it. Routine marking and low scores need no look."""
    record, lateness = standing.record, standing.lateness
    held = [each for each in standing.holds if each.reason not in (NOT_DUE, TO_MARK)]
    news = []
    if standing.status == GRADED and record:
        if lateness.late_by:
            news.append(f"Late by {lateness.in_words}.")
        if record.offer:
            news.append(f"This version of the workbook would move {record.offer_in_words}.")
        if record.marks and all(each.status == "not_attempted" for each in record.marks.values()):
            news.append("The notebook holds no answer. It may be an unsaved or wrong copy.")
    status = f"{standing.status.capitalize()}. " if standing.score is None else ""
    settled = [
        (status + each.text, each.commands(standing.lesson, standing.student.id)) for each in held
    ]
    return [*settled, *((text, []) for text in news)]


def _shared_commands(everyone: Sequence[Standing]) -> list[str]:
    held = [{hold.reason: hold for hold in each.holds} for each in everyone]
    students = Counter(reason for each in held for reason in each)
    shared = {r: hold for each in held for r, hold in each.items() if students[r] > 1}
    shared.pop(NOT_DUE, None)
    return [line for hold in shared.values() for line in hold.commands(everyone[0].lesson, None)]

"""One self-contained page on how the class did, and what to teach again."""

import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from workbook.classroom.course import Course
from workbook.classroom.derive.ledger import read_ledger
from workbook.classroom.derive.standings import GRADED, NOT_DUE, NOT_SUBMITTED, TO_MARK, Standing
from workbook.classroom.rebuild.master import Master, Slot, load_master
from workbook.classroom.run.results import Mark
from workbook.errors import WorkbookError
from workbook.files import write_whole

_MISTAKES_SHOWN = 15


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
        further=everyone[0].further,
        outcomes={t: Counter(_outcome(master, t, each) for each in graded) for t in tests},
        mistakes=_mistakes(tests, graded)[:_MISTAKES_SHOWN],
        unrecorded=sum(not (each.record and each.record.marks) for each in graded),
        looks=[(each, why) for each in everyone if (why := _reasons_to_look(each))],
        shared=_shared_commands(everyone),
        to_mark=sum(bool(each.to_mark) for each in graded),
        missing=[each.student for each in everyone if each.status == NOT_SUBMITTED],
    )
    write_whole(path, page.encode(errors="replace"))


def _outcome(master: Master, test: Slot, standing: Standing) -> str:
    if standing.points.get(test.id, 0) >= (test.points or 0):
        return "passed"
    if test.id in master.cells_that_grade(standing.excused_answers):
        return "excused"
    mark = standing.record.marks.get(test.id) if standing.record else None
    if mark and mark.status in ("not_attempted", "borrowed"):
        return "untried"
    return "blocked" if mark and mark.blocked and mark.status == "wrong" else "failed"


def _mistakes(
    tests: Sequence[Slot], graded: Sequence[Standing]
) -> list[tuple[Slot, Mark, list[str]]]:
    """Each one's test, a mark that names it and the students who made it. The commonest first."""
    rows: dict[tuple[str, str], tuple[Slot, Mark, list[str]]] = {}
    for test, each in itertools.product(tests, graded):
        mark = each.record.marks.get(test.id) if each.record else None
        if mark and mark.mistake and not mark.blocked:
            *_, students = rows.setdefault((test.id, mark.mistake), (test, mark, []))
            students.append(each.student.id)
    return sorted(rows.values(), key=lambda row: -len(row[-1]))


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

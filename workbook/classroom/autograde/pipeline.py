"""Grades a lesson, for `workbook grade`, `nbgrader autograde` and Formgrader alike."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from nbgrader.api import Gradebook, MissingEntry
from tqdm import tqdm

from graders.kit.wording import count
from graders.notebooks.paths import SOLUTIONS
from workbook.classroom.autograde.batch import Grading, run_all
from workbook.classroom.autograde.options import Options
from workbook.classroom.course import Course
from workbook.classroom.derive.fingerprints import grader_fingerprint
from workbook.classroom.derive.ledger import Ledger
from workbook.classroom.derive.standings import GRADED, NOT_DUE, TO_MARK, Standing, describe_holds
from workbook.classroom.run import runners
from workbook.classroom.run.sandbox import Sandbox
from workbook.classroom.run.sessions import Runner
from workbook.classroom.settings import cell_seconds, refuse_what_is_not_obeyed
from workbook.classroom.store.database import file_of
from workbook.classroom.store.scores import GradeWriter
from workbook.classroom.student_version import register_lesson
from workbook.classroom.terminal import warn
from workbook.errors import WorkbookError


def grade_lesson(
    course: Course, lesson: str, options: Options, runner: Runner
) -> tuple[list[Standing], list[str]]:
    """Brings the stored scores up to date. Returns everyone's standing, and a summary."""

    def chosen(rows: list[Standing]) -> list[Standing]:
        return [r for r in rows if (r.student.id == only if only else course.selects(r.student.id))]

    refuse_what_is_not_obeyed(course.config)
    check_sandbox(course, lesson, options, runner)
    _warn_of_misplaced_work(course, lesson)
    only, force = options.student, options.force or course.autograde.force
    if seconds := options.timeout or cell_seconds(course.config):
        runner.limits = replace(runner.limits, cpu_seconds=seconds)
    with course.writing() as gradebook:
        ledger = registered_ledger(course, gradebook, lesson)
        ledger.require_master()
        everyone, writer = ledger.standings(), GradeWriter(gradebook, lesson)
        _check_students(ledger, chosen(everyone), only)
        waiting = [
            each
            for each in chosen(everyone)
            if each.student.id in ledger.work and (force or _needs_a_run(each, seconds))
        ]
        if waiting:
            gradings = (Grading(ledger, each, force=force) for each in waiting)
            finished = run_all(gradings, runner, options.at_a_time)
            interval = 0.1 if sys.stderr.isatty() else 10
            for grading in tqdm(
                finished, lesson, len(waiting), unit=" notebooks", mininterval=interval
            ):
                grading.keep(writer)
            ledger = Ledger(course, gradebook, lesson)
            everyone = ledger.standings()
        ledger.copy_lateness(writer, everyone)
    return everyone, list(_summary(ledger, chosen(everyone), len(waiting)))


def check_sandbox(course: Course, lesson: str, options: Options, runner: Runner) -> None:
    """Refuse to grade with no sandbox, unless the instructor has chosen that."""
    choices = (options.require_sandbox, course.settings.require_sandbox, not options.kernels)
    if next(choice for choice in choices if choice is not None):
        runners.require_sandbox(runner)
    if runner.no_sandbox:
        warn(
            course.log,
            f"NO SANDBOX: {runner.no_sandbox}. Students' code will run with your rights and the "
            "network. It can read and change your files, the solutions and the gradebook.",
        )
        return
    if (course.root / "solutions").resolve() == SOLUTIONS:
        warn(
            course.log,
            "This course is the workbook's own checkout, so students' code can read solutions/. "
            "`workbook course DIR` makes a course that is hidden from it.",
        )
    database = file_of(course.directory.db_url) or course.root
    exchange = Path(course.config.Exchange.get("root", course.root))
    for path in (course.submitted("", lesson), course.autograded("", lesson), database, exchange):
        if Sandbox(course.root.resolve()).shows(path):
            raise WorkbookError(f"The sandbox cannot hide {path}. Move it into the course.")


def _warn_of_misplaced_work(course: Course, lesson: str) -> None:
    submitted = course.root / course.directory.submitted_directory
    for path in sorted(submitted.glob(f"*{lesson}*.*")):
        home = course.submitted("STUDENT", lesson)
        warn(course.log, f"{path} was not graded, because it has no student. Move it to {home}.")


def registered_ledger(course: Course, gradebook: Gradebook, lesson: str) -> Ledger:
    try:
        gradebook.find_notebook(lesson, lesson)
    except MissingEntry:
        register_lesson(course, gradebook, lesson)
    return Ledger(course, gradebook, lesson)


def _needs_a_run(standing: Standing, seconds: float | None) -> bool:
    if standing.change or not (record := standing.record) or record.retry:
        return True
    inputs = record.inputs
    return inputs.grader != grader_fingerprint() or seconds not in (None, inputs.seconds)


def _check_students(ledger: Ledger, chosen: Sequence[Standing], only: str | None) -> None:
    course, lesson = ledger.course, ledger.lesson
    if not any(each.student.id in ledger.work or each.points or each.record for each in chosen):
        close = get_close_matches(only, ledger.work, 1) if only else []
        advice = f"Run `workbook collect {lesson}`, or put each student's notebook there."
        raise WorkbookError(
            f"There is nothing to grade in {course.submitted(only or 'STUDENT', lesson)}. "
            + (f"Did you mean {close[0]}?" if close else advice)
        )
    unknown = [each.student.id for each in chosen if each.student.id not in ledger.roster]
    if unknown and not course.autograde.create_student:
        raise WorkbookError(
            f"Autograde.create_student is off, and the gradebook lacks {', '.join(unknown)}. "
            "Add them, or leave them out with CourseDirectory.student_id_exclude."
        )


def _summary(ledger: Ledger, chosen: Sequence[Standing], ran: int) -> Iterator[str]:
    unchanged = sum(each.student.id in ledger.work for each in chosen) - ran
    yield f"{ledger.lesson}: ran {count(ran, 'submission')}; {unchanged} had not changed."
    yield from describe_holds(chosen, without=(NOT_DUE, TO_MARK))
    if offers := [(e.student.id, e.record) for e in chosen if e.record and e.record.offer]:
        yield "This version of the workbook would change these automatic scores, and has not:"
        yield from (f"  {student}: {record.offer_in_words}" for student, record in offers)
        yield f"{ledger.command('--force')} accepts them all. Add --student ID for one."
    statuses = Counter(
        "graded but not final" if each.status == GRADED and each.holds else each.status
        for each in chosen
    )
    totals = [f"{number} {status}" for status, number in statuses.most_common()]
    if to_mark := sum(bool(each.to_mark) for each in chosen if each.status == GRADED):
        totals.append(f"{to_mark} to mark by hand in Formgrader")
    yield f"{'; '.join(totals)}."

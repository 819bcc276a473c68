"""The steps of `workbook grade`. nbgrader is imported late, while the runners warm up."""

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from graders.kit.wording import count
from graders.notebooks.paths import SOLUTIONS
from workbook.classroom.finding import find_course_lesson
from workbook.errors import WorkbookError
from workbook.running.limits import Limits
from workbook.running.runners import can_fork, make_runner, usable_cores
from workbook.running.sandbox import Sandbox
from workbook.running.sessions import Preload
from workbook.running.slow_imports import without_iri_grammar
from workbook.submissions.master import load_master

if TYPE_CHECKING:
    from workbook.classroom.course import Course
    from workbook.classroom.standings import Standing


@dataclass(frozen=True)
class Options:
    csv: Path | None
    force: bool
    require_sandbox: bool
    jobs: int | None
    kernels: bool
    limits: Limits


def grade_lesson(root: Path, wanted: str, options: Options) -> None:
    master = load_master(find_course_lesson(root, wanted), root)
    if options.csv and (options.csv.is_dir() or not options.csv.parent.is_dir()):
        raise WorkbookError(f"--csv needs a file in a folder that exists, not {options.csv}.")
    sandbox = _sandbox(root, options)
    expected = len(list(root.glob(f"submitted/*/{master.name}"))) or usable_cores()
    jobs = min(options.jobs or usable_cores(), expected)
    preload = Preload.of(master, rehearse=expected > jobs)
    with ExitStack() as stack:
        runners = [
            stack.enter_context(
                closing(make_runner(preload, options.limits, sandbox, kernels=options.kernels))
            )
            for _ in range(jobs)
        ]
        with without_iri_grammar():
            from workbook.classroom.batch import grade_class
            from workbook.classroom.course import Course
            from workbook.classroom.standings import standings
            from workbook.classroom.tables import GRADE_COLUMNS, row_of, write_csv

        course = Course.load(root)
        if sandbox:
            _check_hidden(course, master.name, sandbox)
        _warn_of_misplaced_work(course, master.name)
        graded, unchanged = grade_class(course, master, runners, force=options.force)
    with course.gradebook() as gradebook:
        everyone = list(standings(course, gradebook, master.name))
    print(f"{master.name}: ran {count(graded, 'submission')}; {unchanged} had not changed.")
    _summarise(everyone)
    if options.csv:
        write_csv(options.csv, GRADE_COLUMNS, (row_of(each, master.name) for each in everyone))
        print(f"Wrote {options.csv}")


def _sandbox(root: Path, options: Options) -> Sandbox | None:
    sandbox = Sandbox(root.resolve())
    fault = sandbox.fault() if can_fork() and not options.kernels else "ordinary kernels are in use"
    if not fault:
        return sandbox
    if options.require_sandbox:
        raise WorkbookError(f"--require-sandbox was given, and there is no sandbox: {fault}.")
    _warn(
        f"NO SANDBOX: {fault}. Students' code will run as you, with the network, and can read "
        "and change your files, the solutions and the gradebook. --require-sandbox refuses this."
    )
    return None


def _check_hidden(course: "Course", lesson: str, sandbox: Sandbox) -> None:
    if (course.root / "solutions").resolve() == SOLUTIONS:
        _warn(
            "This course is the workbook's own checkout. Students' code can read solutions/, "
            "since `reference` lends from it. `workbook course DIR` makes one that stays hidden."
        )
    database = Path(course.directory.db_url.removeprefix("sqlite:///"))
    exchange = Path(course.config.Exchange.get("root", course.root))
    for path in (course.submitted("", lesson), course.autograded("", lesson), database, exchange):
        if sandbox.shows(path):
            raise WorkbookError(f"The sandbox cannot hide {path}. Move it into the course.")


def _warn_of_misplaced_work(course: "Course", lesson: str) -> None:
    submitted = course.root / course.directory.submitted_directory
    for path in sorted([*submitted.glob("*.ipynb"), *submitted.glob("*/*.ipynb")]):
        if lesson in path.name:
            _warn(f"{path} is not graded: it belongs in {course.submitted('STUDENT', lesson)}.")


def _summarise(everyone: Sequence["Standing"]) -> None:
    for each in everyone:
        if each.record and each.record.doubts:
            print(_printable(f"  {each.student.id}: {each.status}. {' '.join(each.record.doubts)}"))
    totals = [f"{n} {status}" for status, n in Counter(e.status for e in everyone).most_common()]
    if to_mark := sum(bool(each.to_mark) for each in everyone):
        totals.append(f"{to_mark} to mark by hand in Formgrader")
    print(f"{'; '.join(totals)}.")


def _printable(text: str) -> str:
    """A file's name must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def _warn(text: str) -> None:
    print(f"WARNING: {_printable(text)}", file=sys.stderr, flush=True)

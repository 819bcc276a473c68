"""The commands for teaching a class, in the order of a week."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graders.kit.wording import count
from graders.notebooks.catalog import find_lesson, lessons
from workbook.classroom.lesson_names import course_lessons, find_course_lesson
from workbook.classroom.run.slow_imports import without_collecting
from workbook.classroom.terminal import say
from workbook.commands import argument, command
from workbook.errors import WorkbookError

if TYPE_CHECKING:
    from workbook.classroom.course import Course

_LESSON = argument("lesson", metavar="LESSON", help="the lesson's name or number")
_DECISIONS = {
    "--accept": "make the score final as it is",
    "--zero": "give a final 0",
    "--excuse": "excuse the student from the lesson, or from one drill with --reason missing:DRILL",
    "--undo": "undo an earlier --accept, --zero or --excuse",
}


def _open_course(wanted: str | None) -> tuple["Course", str]:
    """The course in the current folder, and the lesson's name, which is "" if none is wanted.

    nbgrader is loaded only once there is a course.
    """
    root = Path.cwd()
    lesson = find_course_lesson(root, wanted or next(iter(course_lessons(root)), ""))
    with without_collecting():
        from workbook.classroom.course import Course
    return Course.load(root), lesson if wanted else ""


def _pair(text: str) -> tuple[str, str]:
    key, _, student = text.partition("=")
    if not key or not student:
        raise ArgumentTypeError(f"{text!r} is not of the form KEY=STUDENT")
    return key, student


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _one_decision(parser: ArgumentParser) -> None:
    choices = parser.add_mutually_exclusive_group()
    for option, text in _DECISIONS.items():
        choices.add_argument(option, dest="choice", action="store_const", const=option, help=text)
    choices.add_argument(
        "--attempt", type=int, metavar="N", help="count this attempt; 1 is the first one"
    )


@command(
    argument("folder", type=Path, metavar="DIR", help="a new or empty folder"),
    argument(
        "--lessons",
        dest="wanted",
        nargs="+",
        metavar="LESSON",
        help="names or numbers; default: the six lessons",
    ),
    argument("--hide-solutions", action="store_true", help="turn solution() off in the lessons"),
    argument(
        "--exchange",
        type=Path,
        metavar="DIR",
        help="a shared folder where students fetch lessons and submit their work",
    ),
)
def course(
    folder: Path, wanted: list[str] | None, hide_solutions: bool, exchange: Path | None
) -> None:
    """Make a course for teaching a class, with its lessons, settings and an nbgrader gradebook."""
    named = list(dict.fromkeys(map(find_lesson, wanted or ())))
    chosen = named or [each for each in lessons() if not each.is_project]
    from workbook.classroom.new_course import create_course

    create_course(folder.expanduser(), chosen, show_solutions=not hide_solutions, exchange=exchange)
    first = chosen[0].name
    print(f"Made a course of {count(len(chosen), 'lesson')} in {folder}. In that folder:")
    print("  set your time zone and late rule in nbgrader_config.py")
    print(f"  run `workbook due {first} WHEN` to set the deadline")
    print(f"  hand out lessons/{first}/, or run `nbgrader release_assignment {first}`")
    print(f"  run `workbook collect {first} [ZIP]`, or put work in submitted/STUDENT/{first}/")
    print(f"  run `workbook grade {first}`, and then `workbook settle {first}`")


@command(
    _LESSON,
    argument(
        "when",
        nargs="*",
        metavar="WHEN",
        help='such as "2027-03-01 17:00 Europe/Berlin", or "none"; leave it out to see what is set',
    ),
    argument("--student", metavar="ID", help="give this student an extension until WHEN"),
)
def due(lesson: str, when: list[str], student: str | None) -> None:
    """Set a lesson's deadline, or one student's extension. Run it in the course's folder.

    An extension can be given before the work arrives, and keeps its date if the deadline moves.
    """
    course, lesson = _open_course(lesson)
    from workbook.classroom.deadlines import describe_due, set_due
    from workbook.classroom.times import read_time

    if text := " ".join(when):
        moment = None if text.lower() == "none" else read_time(text, course.settings.zone)
        set_due(course, lesson, moment, student)
    say(describe_due(course, lesson))


@command(
    argument("file", type=Path, metavar="FILE", help="CSV, tab-separated or .xlsx"),
    argument("--lesson", help="the lesson that a Moodle worksheet is for"),
)
def roster(file: Path, lesson: str | None) -> None:
    """Read a class list, or an export of Canvas, Moodle, Blackboard or Brightspace.

    Run it in the course's folder. An export is kept, because an upload of grades needs its ids.
    """
    course, lesson = _open_course(lesson)
    from workbook.classroom.collect.roster import import_roster

    say(import_roster(course, file, lesson))


@command(
    _LESSON,
    argument(
        "download",
        nargs="?",
        type=Path,
        metavar="ZIP",
        help="the platform's download of submissions",
    ),
    argument("--timezone", default="", metavar="ZONE", help="the platform's time zone"),
    argument(
        "--assign",
        action="append",
        default=[],
        type=_pair,
        metavar="KEY=STUDENT",
        help="say which student an upload belongs to; repeat it for each member of a group",
    ),
)
def collect(
    lesson: str, download: Path | None, timezone: str, assign: list[tuple[str, str]]
) -> int:
    """Collect a lesson's work from a platform's zip of all submissions, or from the exchange.

    Run it in the course's folder. To collect a zip that one student sent you, add
    --assign ITS-NAME.zip=STUDENT. The exit code is 1 if some work could not be collected.
    """
    course, lesson = _open_course(lesson)
    from workbook.classroom.collect.downloads import collect_zip
    from workbook.classroom.collect.exchange import run_exchange_step
    from workbook.classroom.store.collection_log import read_log

    if not download:
        run_exchange_step("Collect", course, lesson, update=True)
        say([f"{lesson} has work from {count(len(course.work(lesson)), 'student')}."])
        return 1 if read_log(course.root, lesson).unplaced else 0
    owners: dict[str, list[str]] = {}
    for key, student in assign:
        owners.setdefault(key, []).append(student)
    collected = collect_zip(course, lesson, download, timezone, owners)
    say(collected.summary())
    return 1 if collected.left else 0


@command(
    _LESSON,
    argument("--csv", type=Path, metavar="FILE", help="also write the grades here"),
    argument("--student", metavar="ID", help="grade only this student"),
    argument(
        "--force",
        action="store_true",
        help="also grade unchanged work again, and accept scores that an upgrade has changed",
    ),
    argument(
        "--require-sandbox",
        action=BooleanOptionalAction,
        help="refuse to grade on a machine that has no sandbox; this is the default",
    ),
    argument(
        "--jobs",
        type=_positive,
        metavar="N",
        help="how many notebooks run at a time; default: one for each core",
    ),
    argument(
        "--timeout",
        type=_positive,
        metavar="SECONDS",
        help="CPU seconds for each cell (default: 10); the elapsed time may be 3 times that",
    ),
    argument(
        "--kernels", action="store_true", help="use ordinary Jupyter kernels, with no sandbox"
    ),
)
def grade(lesson: str, csv: Path | None, **given: Any) -> None:
    """Grade the submissions of a lesson, and store the scores in nbgrader's gradebook.

    Run it in the course's folder. Work that has not changed since it was graded is not run again,
    so you can stop the command and start it again. Marks that you gave by hand are kept.
    """
    from workbook.classroom.autograde.options import Options

    lesson, options = find_course_lesson(Path.cwd(), lesson), Options(**given)
    if csv and (csv.is_dir() or not csv.parent.is_dir()):
        raise WorkbookError(f"--csv needs a file in a folder that exists, not {csv}.")
    with closing(options.start_runner(Path.cwd(), lesson)) as runner:
        with without_collecting():  # nbgrader loads while the runner's process is starting
            from workbook.classroom.autograde.pipeline import grade_lesson
            from workbook.classroom.course import Course
            from workbook.classroom.publish.tables import GRADE_COLUMNS, row_of, write_table
        everyone, summary = grade_lesson(Course.load(Path.cwd()), lesson, options, runner)
    say(summary)
    if csv:
        write_table(csv, GRADE_COLUMNS, map(row_of, everyone))
        print(f"Wrote {csv}")


@command(
    _LESSON,
    argument(
        "--output", type=Path, metavar="FILE", help="default: reports/LESSON.html in the course"
    ),
)
def report(lesson: str, output: Path | None) -> None:
    """Write one HTML page on how the class did in a lesson, and what to teach again."""
    course, lesson = _open_course(lesson)
    from workbook.classroom.publish.report import write_report

    output = output or Path("reports", f"{lesson}.html")
    write_report(course, lesson, output)
    print(f"Wrote {output}")


@command(
    _LESSON,
    argument("student", nargs="?", metavar="STUDENT", help="a student's id"),
    argument("--reason", help="only the grades held for this reason, as it is listed"),
    _one_decision,
)
def settle(
    lesson: str, student: str | None, reason: str | None, choice: str | None, attempt: int | None
) -> None:
    """List the grades that are held and why, or record what you decide about them.

    Run it in the course's folder. A decision is for one STUDENT, or for all who have the same
    --reason. It still applies after you collect and grade again, until that student's work changes.
    """
    course, lesson = _open_course(lesson)
    from workbook.classroom.settle import choose_attempt, decide, list_holds

    if attempt is not None:
        say(choose_attempt(course, lesson, student, reason, attempt))
    elif choice:
        say(decide(course, lesson, student, reason, choice))
    else:
        say(list_holds(course, lesson, student, reason))


@command(
    argument("file", type=Path, metavar="FILE", help="the .csv or .xlsx file to write"),
    argument("--lesson", help="one lesson's name or number; default: all with work"),
    argument(
        "--for",
        dest="platform",
        choices=["canvas", "moodle", "blackboard", "brightspace"],
        help="write the file that this platform imports",
    ),
)
def grades(file: Path, lesson: str | None, platform: str | None) -> None:
    """Write the term's grades, or a file to upload to a learning platform.

    Run it in the course's folder. A held grade is not written. The command lists it, with the
    reason.
    """
    course, lesson = _open_course(lesson)
    from workbook.classroom.platforms import PLATFORMS
    from workbook.classroom.publish.term import read_term, write_term, write_upload

    term = read_term(course, lesson)
    if platform:
        say(write_upload(course, term, PLATFORMS[platform], file))
    else:
        say(write_term(term, file))


@command(
    _LESSON,
    argument("--zip", dest="file", type=Path, help="the zip to write for a platform"),
)
def feedback(lesson: str, file: Path | None) -> None:
    """Write every student's feedback page, and return it through the exchange or in a zip.

    Run it in the course's folder.
    """
    course, lesson = _open_course(lesson)
    from workbook.classroom.publish.feedback.delivery import return_feedback

    say(return_feedback(course, lesson, file))


@command(_LESSON, argument("file", type=Path, metavar="FILE.zip", help="the autograder to write"))
def gradescope(lesson: str, file: Path) -> None:
    """Write a Gradescope autograder for one of the course's lessons.

    Run it in the course's folder, and upload the zip under Configure Autograder. It includes your
    own drills and hidden tests. Write and upload it again whenever you change the lesson.
    """
    course, lesson = _open_course(lesson)
    from workbook.classroom.gradescope.bundle import write_autograder

    say(write_autograder(course, lesson, file.expanduser()))

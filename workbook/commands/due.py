"""Set a lesson's deadline, or one student's extension. Run it in the course's folder.

An extension can be given before the work arrives, and keeps its date if the deadline moves.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help="name or number")
    parser.add_argument(
        "when",
        nargs="*",
        metavar="WHEN",
        help='such as "2027-03-01 17:00 Europe/Berlin", or "none"; leave it out to see what is set',
    )
    parser.add_argument("--student", metavar="ID", help="give this student until WHEN")


def run(args: Namespace) -> int:
    from workbook.classroom.finding import find_course_lesson
    from workbook.classroom.printing import printable
    from workbook.classroom.times import read_time
    from workbook.running.slow_imports import without_iri_grammar

    lesson = find_course_lesson(Path.cwd(), args.lesson)
    with without_iri_grammar():
        from workbook.classroom.course import Course
        from workbook.classroom.deadlines import describe_due, set_due

    course = Course.load(Path.cwd())
    if text := " ".join(args.when):
        when = None if text.lower() == "none" else read_time(text, course.settings.zone)
        set_due(course, lesson, when, args.student)
    print("\n".join(map(printable, describe_due(course, lesson))))
    return 0

"""What runs in place of nbgrader's autograde, generate_assignment and generate_feedback."""

from collections.abc import Callable
from contextlib import closing
from fnmatch import fnmatchcase
from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.utils import temp_attrs

from workbook.classroom.adapter.sandboxed_execute import sandboxed
from workbook.classroom.autograde.options import Options
from workbook.classroom.autograde.pipeline import grade_lesson
from workbook.classroom.course import Course
from workbook.classroom.publish.feedback.pages import write_feedback
from workbook.classroom.student_version import generate_lesson
from workbook.classroom.terminal import printable, warn
from workbook.errors import WorkbookError


def convert(converter: Any, stock: Callable[[], None]) -> None:
    """`stock` starts the converter as nbgrader would."""
    course, directory = Course.behind(converter), converter.coursedir
    wanted = directory.assignment_id.rstrip("/")
    known = sorted(path.name for path in (course.root / directory.source_directory).glob("*/"))
    if not (names := [name for name in known if name == wanted or fnmatchcase(name, wanted)]):
        raise WorkbookError(f"There is no assignment {wanted!r}. There are: {', '.join(known)}.")
    for name in names:
        is_lesson = name in course.lessons()
        if is_lesson and not fnmatchcase(name, directory.notebook_id):
            raise WorkbookError(f"CourseDirectory.notebook_id must be {name}, or be left out.")
        if isinstance(converter, GenerateAssignment):
            _generate(converter, course, name)
        elif not isinstance(converter, Autograde):
            pages = write_feedback(course, name, force=converter.force)
            converter.log.info("Wrote feedback for %d of the class.", len(pages))
        elif is_lesson:
            _autograde(converter, course, name)
        else:
            with temp_attrs(directory, assignment_id=name), sandboxed(converter, course, name):
                stock()


def _autograde(converter: Any, course: Course, lesson: str) -> None:
    course.autograde.create_student = converter.create_student
    student = course.directory.student_id
    is_one = student in course.work(lesson) or not set(student) & set("*?[")
    options = Options(student=student if is_one else None, force=converter.force)
    with closing(options.start_runner(course.root, lesson)) as runner:
        _, summary = grade_lesson(course, lesson, options, runner)
    for line in summary:
        converter.log.info("%s", printable(line))


def _generate(converter: Any, course: Course, name: str) -> None:
    if course.released(name).exists() and not converter.force:
        again = f"`nbgrader generate_assignment {name} --force`"
        warn(course.log, f"{name} has been generated already. {again} replaces it.")
        return
    generate_lesson(course, name, create=converter.create_assignment)
    converter.log.info("Generated %s. If any work has come in, grade it again.", name)

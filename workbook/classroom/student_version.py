"""Generates an assignment in a draft, and only then changes `lessons/` and the gradebook."""

import tempfile
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from graders.notebooks.reading import Ungradable, read_notebook
from workbook.authoring.generation import generate, sqlite_url
from workbook.authoring.leaks import notebooks_in
from workbook.classroom.course import Course
from workbook.classroom.store.cell_records import copy_cells
from workbook.classroom.terminal import warn
from workbook.errors import WorkbookError
from workbook.files import replacing


def generate_lesson(course: Course, lesson: str, *, create: bool = True) -> None:
    """Cells may be added, dropped or changed after grading. Manual marks stay."""
    with course.writing() as gradebook, replacing(course.released(lesson)) as draft:
        if not create and lesson not in [each.name for each in gradebook.assignments]:
            raise WorkbookError(f"create_assignment is off, and the gradebook lacks {lesson}.")
        converter = _generate(course, gradebook, lesson, draft)
    converter.set_permissions(lesson, ".")
    converter.run_post_convert_hook()


def register_lesson(course: Course, gradebook: Gradebook, lesson: str) -> None:
    """Put a lesson in the gradebook, and leave `lessons/` as it is."""
    with tempfile.TemporaryDirectory() as draft:
        _generate(course, gradebook, lesson, Path(draft))


def _generate(course: Course, gradebook: Gradebook, lesson: str, draft: Path) -> GenerateAssignment:
    if lesson in course.lessons():
        _refuse_second_master(course.root / "solutions" / lesson)
    directory = CourseDirectory(config=course.config, root=str(course.root))
    converter = GenerateAssignment(directory, config=course.config, log=course.log)
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch, "scratch.db")
        for warning in generate(converter, lesson, draft, database):
            warn(course.log, warning)
        if not converter.no_database:
            with Gradebook(sqlite_url(database)) as generated:
                copy_cells(generated.find_assignment(lesson), gradebook, course.log)
    gradebook.db.commit()
    return converter


def _refuse_second_master(folder: Path) -> None:
    for path in notebooks_in(folder):
        try:
            cells = read_notebook(path, bounded=False).cells
        except Ungradable as error:
            raise WorkbookError(f"In {folder}, {error} Nothing has changed.") from error
        if path.stem != folder.name and any(cell.role != "plain" for cell in cells):
            raise WorkbookError(
                f"{path} has nbgrader's cells too, and a lesson is one notebook. If it is a stray "
                "copy, move it out of the folder. For an assignment of several notebooks, give "
                "none of them the folder's name. Nothing has changed."
            )

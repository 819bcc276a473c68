"""Makes a ready nbgrader course from the packaged lessons."""

import copy
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from nbgrader.converters import GenerateAssignment

from graders.notebooks.catalog import Lesson
from workbook.authoring.building import LITTER, run_converter
from workbook.authoring.script_path import scripts_on_path
from workbook.classroom.course import Course
from workbook.classroom.finding import CONFIG_FILE
from workbook.errors import WorkbookError

_CONFIG = '''\
"""This course's nbgrader settings. Add your own at the end."""

from pathlib import Path

from workbook.nbgrader_settings import configure

c = get_config()  # noqa: F821
configure(c)

here = Path(__file__).resolve().parent
c.CourseDirectory.root = str(here)
c.CourseDirectory.course_id = "{course_id}"
c.Exchange.root = str(here / "exchange")
'''


def create_course(target: Path, lessons: Sequence[Lesson], *, show_solutions: bool) -> None:
    """The course is made aside and moved in whole, so a failure leaves nothing behind."""
    target = target.resolve()
    parts = (CONFIG_FILE, "solutions", "lessons", "exchange", "submitted", "gradebook.db")
    if target.exists() and not target.is_dir():
        raise WorkbookError(f"{target} is a file. Name a new or empty folder.")
    if taken := [part for part in parts if os.path.lexists(target / part)]:
        raise WorkbookError(
            f"{target} already holds {', '.join(taken)}, and nothing is overwritten. "
            "Name a new or empty folder."
        )
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target, prefix=".making-") as name:
        draft = Path(name)
        course_id = re.sub(r"[^\w.-]+", "-", target.name).strip("-.") or "course"
        (draft / CONFIG_FILE).write_text(_CONFIG.format(course_id=course_id), encoding="utf-8")
        (draft / "submitted").mkdir()
        (draft / "exchange").mkdir()
        course = Course.load(draft)
        course.config.CourseDirectory.db_url = f"sqlite:///{draft / 'gradebook.db'}"
        for lesson in lessons:
            _copy_source(lesson, draft / "solutions" / lesson.name, show_solutions)
            _generate(course, lesson.name)
        for part in parts:
            (draft / part).rename(target / part)


def register(course: Course, lesson: str) -> None:
    """Put a lesson in the gradebook, and leave `lessons/` as it is."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path("solutions", lesson)
        shutil.copytree(course.root / source, scratch / source)
        _generate(course, lesson, root=scratch, db_url=course.directory.db_url)


def _copy_source(lesson: Lesson, folder: Path, show_solutions: bool) -> None:
    ignore = shutil.ignore_patterns(*LITTER)
    shutil.copytree(lesson.notebook.parent, folder, ignore=ignore, copy_function=shutil.copyfile)
    if not show_solutions:
        (folder / "workbook.toml").write_text("show_solutions = false\n", encoding="utf-8")


def _generate(course: Course, lesson: str, **directory: str) -> None:
    config = copy.deepcopy(course.config)
    config.CourseDirectory.update(assignment_id=lesson, **directory)
    with scripts_on_path():
        run_converter(GenerateAssignment, config)

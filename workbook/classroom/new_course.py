"""Makes a ready nbgrader course from the packaged lessons."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from graders.notebooks.catalog import Lesson
from workbook.authoring.generation import LITTER, sqlite_url
from workbook.classroom.course import Course
from workbook.classroom.lesson_names import CONFIG_FILE
from workbook.classroom.student_version import generate_lesson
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
c.Exchange.root = {exchange}

# The required work gives full marks, and the optional further drills are extra credit.
c.Workbook.further_is_extra_credit = True

# c.Workbook.timezone = "Europe/Berlin"
# c.Workbook.late_percent_per_day = 10
'''


def create_course(
    target: Path, lessons: Sequence[Lesson], *, show_solutions: bool, exchange: Path | None = None
) -> None:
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
    course_id = re.sub(r"[^\w.-]+", "-", target.name).strip("-.") or "course"
    if exchange and os.path.exists(exchange / course_id / "outbound"):
        raise WorkbookError(
            f"{exchange} already has a course named {course_id}, and the two would share their "
            "lessons and their students' work. Give your folder another name. Or, if that course "
            f"has ended, move {exchange / course_id} out of the exchange."
        )
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target, prefix=".making-") as name:
        draft = Path(name)
        shared = ascii(str(exchange.resolve())) if exchange else 'str(here / "exchange")'
        (draft / CONFIG_FILE).write_text(
            _CONFIG.format(course_id=course_id, exchange=shared), encoding="utf-8"
        )
        (draft / "submitted").mkdir()
        (draft / "exchange").mkdir()
        course = Course.load(draft)
        course.directory.db_url = sqlite_url(draft / "gradebook.db")
        for lesson in lessons:
            _copy_source(lesson, draft / "solutions" / lesson.name, show_solutions)
            generate_lesson(course, lesson.name)
        for part in parts:
            (draft / part).rename(target / part)


def _copy_source(lesson: Lesson, folder: Path, show_solutions: bool) -> None:
    ignore = shutil.ignore_patterns(*LITTER)
    shutil.copytree(lesson.notebook.parent, folder, ignore=ignore, copy_function=shutil.copyfile)
    if not show_solutions:
        (folder / "workbook.toml").write_text("show_solutions = false\n", encoding="utf-8")

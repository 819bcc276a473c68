"""An nbgrader course, as its own `nbgrader_config.py` describes it."""

import glob
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from sqlalchemy.exc import DatabaseError
from traitlets.config.loader import Config, PyFileConfigLoader

from workbook.authoring.script_path import scripts_on_path
from workbook.classroom.finding import CONFIG_FILE
from workbook.errors import WorkbookError


class Course:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.log = logging.Logger("nbgrader", logging.ERROR)
        self.log.addHandler(logging.StreamHandler())
        self.directory = CourseDirectory(config=config, log=self.log)
        self.root = Path(self.directory.root)

    @classmethod
    def load(cls, root: Path) -> "Course":
        """Read the files that nbgrader would, the course's own last."""
        if str(root) not in sys.path:
            sys.path.append(str(root))  # for the course's plugins
        config = Config()
        config.CourseDirectory.root = str(root)
        for folder in [*map(Path, reversed(jupyter_config_path())), root]:
            if (folder / CONFIG_FILE).is_file():
                try:
                    config.merge(PyFileConfigLoader(CONFIG_FILE, str(folder)).load_config())
                except Exception as error:
                    raise WorkbookError(f"{folder / CONFIG_FILE} failed: {error!r}") from error
        return cls(config)

    def submitted(self, student: str, lesson: str) -> Path:
        return Path(self.directory.format_path(self.directory.submitted_directory, student, lesson))

    def autograded(self, student: str, lesson: str) -> Path:
        step = self.directory.autograded_directory
        return Path(self.directory.format_path(step, student, lesson))

    def students_with_work(self, lesson: str) -> list[str]:
        marker = "\0"
        before, _, after = str(self.submitted(marker, lesson)).partition(marker)
        pattern = re.compile(f"{re.escape(before)}(.*){re.escape(after)}", re.S)
        folders = glob.glob(glob.escape(before) + self.directory.student_id + glob.escape(after))
        found = {match[1] for folder in folders if (match := pattern.fullmatch(folder))}
        return sorted(found - set(self.directory.student_id_exclude.split(",")))

    def timestamp(self, student: str, lesson: str) -> datetime | None:
        """When nbgrader's exchange got the work. Raises `ValueError` if the record is damaged."""
        path = self.submitted(student, lesson) / "timestamp.txt"
        text = path.read_text(encoding="utf-8-sig").strip() if path.is_file() else ""
        moment: datetime | None = parse_utc(text) if text else None
        return moment

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        try:
            with scripts_on_path():
                gradebook = Gradebook(self.directory.db_url, self.directory.course_id)
            with gradebook:
                yield gradebook
        except DatabaseError as error:
            if is_locked(error):
                raise WorkbookError(
                    "The gradebook is locked by another program. Close that, and run this "
                    "command again: it goes on where it stopped."
                ) from error
            raise WorkbookError(f"The gradebook cannot be used: {error.orig}.") from error


def is_locked(error: DatabaseError) -> bool:
    return "is locked" in str(error.orig)

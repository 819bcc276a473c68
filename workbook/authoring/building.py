"""Generates `lessons/` from `solutions/` with nbgrader."""

import logging
import shutil
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import BaseConverter, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from graders.notebooks.catalog import lesson_notebooks, match_lesson
from workbook.authoring.settings import configure_stock
from workbook.errors import WorkbookError

LITTER = (".ipynb_checkpoints", "__pycache__", ".DS_Store", ".ruff_cache")


def choose_lessons(root: Path, wanted: Sequence[str] = ()) -> list[str]:
    """The names of the lessons in `root/solutions`: all, or those wanted by name or number."""
    names = [notebook.stem for notebook in lesson_notebooks(root / "solutions")]
    if not names:
        raise WorkbookError(
            f"There are no lessons in {root / 'solutions'}. Run this in a checkout or a course."
        )
    return [match_lesson(names, each) for each in wanted] or names


def generate(root: Path, name: str, scratch: Path) -> Config:
    """Generate one lesson in a course of its own in `scratch`, and give that course's settings.

    A failed run of nbgrader deletes the released notebook, so it never runs in `root`.
    """
    source = Path("solutions", name)
    shutil.copytree(root / source, scratch / source, ignore=shutil.ignore_patterns(*LITTER))
    config = Config()
    configure_stock(config)
    config.CourseDirectory.update(root=str(scratch), course_id="scratch", assignment_id=name)
    run_converter(GenerateAssignment, config)
    return config


def run_converter(converter: type[BaseConverter], config: Config) -> None:
    """Run one step of nbgrader in this process. Only its errors are logged."""
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(logging.StreamHandler())
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Object of type .* not in session")  # nbgrader's own
            converter(coursedir=CourseDirectory(config=config), config=config, log=log).start()
    except NbGraderException as error:
        name = config.CourseDirectory.assignment_id
        raise WorkbookError(f"nbgrader's {converter.__name__} failed on {name}: {error}") from error


def build(root: Path, name: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        generate(root, name, Path(scratch))
        target = root / "lessons" / name
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(Path(scratch, "lessons", name), target)

"""Lessons that come from an instructor, who may change one after handing it out."""

from pathlib import Path

from graders.notebooks.catalog import lesson_notebooks
from graders.notebooks.reading import Ungradable, read_notebook


def joined_course(folder: Path) -> tuple[str | None, str | None]:
    """The exchange and the name of the course that `folder` has joined, or else of the hub's."""
    from jupyter_core.paths import jupyter_config_path
    from traitlets.config.loader import load_pyconfig_files

    places = [str(folder), *jupyter_config_path()]
    config = load_pyconfig_files(["nbgrader_config.py"], places)  # type: ignore[arg-type]
    return config.Exchange.get("root"), config.CourseDirectory.get("course_id")


def released_lessons(folder: Path) -> list[Path]:
    """The folders in the exchange of the student's course."""
    root, course = joined_course(folder)
    released = lesson_notebooks(Path(root, course, "outbound")) if root and course else []
    return [notebook.parent for notebook in released]


def has_changed(folder: Path, released: Path) -> bool:
    """Whether the student has a copy whose drills or tests are not those in `released`."""
    try:
        return _checksums(folder / released.name) != _checksums(released)
    except (Ungradable, OSError):
        return False


def _checksums(lesson: Path) -> dict[str, object]:
    """nbgrader gives each of its cells the checksum of the text that was handed out."""
    cells = read_notebook(lesson / f"{lesson.name}.ipynb", bounded=False).cells
    return {cell.grade_id: cell.grading.get("checksum") for cell in cells if cell.role != "plain"}

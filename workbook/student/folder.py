"""The student's own copy of the lessons. No function here deletes their work."""

import errno
import itertools
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from graders.notebooks.catalog import lesson_notebooks
from graders.notebooks.paths import LESSONS, SOLUTIONS, visible_files
from graders.student.tracker import STATE_FOLDER, reset_marker, student_folder
from workbook.errors import WorkbookError
from workbook.files import write_whole
from workbook.student.class_lessons import joined_course
from workbook.student.editions import edition_notes

DEFAULT_FOLDER = Path("my-workbook")
OLD_COPIES = "old-copies"
_JOINED = "joined"


def choose_folder(given: Path | None) -> Path:
    """The folder given, or else the student's folder that we are in, or else the default."""
    return given.expanduser() if given else student_folder() or DEFAULT_FOLDER


def lesson_names() -> list[str]:
    names = [notebook.stem for notebook in lesson_notebooks(LESSONS)]
    if not names:
        raise WorkbookError(f"There are no lessons in {LESSONS}. Install the workbook again.")
    return names


def notebook_path(name: str) -> Path:
    return Path(name, f"{name}.ipynb")


def fill(folder: Path) -> list[str]:
    """Make `folder` a student's folder, and copy in every file that it lacks. Lists those."""
    _refuse_unsuitable(folder)
    names, lessons, files = lesson_names(), list[str](), list[str]()
    (folder / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    for name in names:
        released = [name / file for file in visible_files(LESSONS / name)]
        missing = [file for file in released if not os.path.lexists(folder / file)]
        if notebook_path(name) in missing:
            lessons.append(name)
            for note, content in edition_notes(folder, name).items():
                (folder / note).write_bytes(content)
        else:
            files += [f"the missing file {file.as_posix()}" for file in missing]
        for file in missing:
            write_whole(folder / file, (LESSONS / file).read_bytes())
    return lessons + files


def join(folder: Path, exchange: Path, course: str | None) -> str:
    """Make a folder whose lessons come from a course's exchange. Returns the course's name."""
    found = sorted(each.parent.name for each in exchange.glob("*/outbound"))
    if not found:
        raise WorkbookError(f"{exchange} has no released lesson. Ask your instructor for its path.")
    if len(courses := [each for each in found if course in (None, each)]) != 1:
        listed = ", ".join(found)
        raise WorkbookError(f"Choose your course with --course NAME. {exchange} holds: {listed}.")
    _refuse_unsuitable(folder)
    if not is_joined(folder) and folder.is_dir() and any(folder.iterdir()):
        raise WorkbookError(f"{folder} is not empty. Name a new folder for your class.")
    if joined_course(folder)[1] not in (None, courses[0]) and lesson_notebooks(folder):
        raise WorkbookError(f"{folder} has lessons of another course. Name a new folder.")
    mark_joined(folder)
    settings = {"Exchange.root": str(exchange.resolve()), "CourseDirectory.course_id": courses[0]}
    lines = [f"c.{name} = {value!a}\n" for name, value in settings.items()]
    (folder / "nbgrader_config.py").write_text("".join(lines), encoding="ascii")
    return courses[0]


def mark_joined(folder: Path) -> None:
    (folder / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    (folder / STATE_FOLDER / _JOINED).touch()


def is_joined(folder: Path) -> bool:
    return (folder / STATE_FOLDER / _JOINED).exists()


def require_started(folder: Path) -> None:
    if not (folder / STATE_FOLDER).is_dir():
        raise WorkbookError(
            f"{folder} is not a folder made by `workbook start`. Run that first, or name your "
            "folder with --folder."
        )


def require_ours(folder: Path) -> None:
    require_started(folder)
    if is_joined(folder):
        raise WorkbookError(
            "These lessons come from your instructor. Rename the lesson's folder, and fetch it "
            "again from the Assignment List."
        )


def reset(
    folder: Path, name: str, own: Mapping[Path, bytes] | None = None, source: Path | None = None
) -> Path | None:
    """Replace a lesson with a fresh copy and the files in `own`. Returns the old notebook's path.

    The copy is of the folder `source`, or by default of the workbook's own lesson.

    Everything is written aside first, so a full disk changes nothing. The lesson's folder itself
    stays, because a running kernel may be working in it.
    """
    source, has_state = source or LESSONS / name, (folder / STATE_FOLDER).is_dir()
    fresh = {name / file: (source / file).read_bytes() for file in visible_files(source)}
    fresh |= own or {}
    if has_state:
        fresh[reset_marker(Path(), name)] = b""
        fresh |= edition_notes(folder, name) if source.parent == LESSONS else {}
    free = (folder / OLD_COPIES / f"{name}-{number}" for number in itertools.count(1))
    kept = next(path for path in free if not os.path.lexists(path))
    try:
        with tempfile.TemporaryDirectory(
            dir=folder / (STATE_FOLDER * has_state), prefix="."
        ) as aside:
            drafts = {file: Path(aside, str(number)) for number, file in enumerate(fresh)}
            for file, draft in drafts.items():
                draft.write_bytes(fresh[file])
            old = (
                _keep(folder / name, Path(aside, "old"), kept) if (folder / name).is_dir() else None
            )
            for file, draft in drafts.items():
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                draft.replace(folder / file)
    except OSError as error:
        is_full = os.strerror(errno.ENOSPC) in str(error)  # copytree joins its errors into one
        cause = "The disk is full" if is_full else f"Cannot write in {folder} ({error})"
        raise WorkbookError(f"{cause}, so your lesson was not changed.") from error
    return old


def _keep(lesson: Path, draft: Path, kept: Path) -> Path:
    """The notebook gets another name, so that its tab cannot be mistaken for the lesson's."""
    shutil.copytree(lesson, draft, ignore_dangling_symlinks=True)
    renamed = f"old-{kept.name}.ipynb"
    if has_notebook := (draft / f"{lesson.name}.ipynb").is_file():
        (draft / f"{lesson.name}.ipynb").rename(draft / renamed)
    kept.parent.mkdir(exist_ok=True)
    draft.rename(kept)
    return kept / renamed if has_notebook else kept


def _refuse_unsuitable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise WorkbookError(f"{folder} is a file. Name a folder for your copy of the lessons.")
    place = folder.resolve()
    if place == LESSONS.parent or any(map(place.is_relative_to, (LESSONS, SOLUTIONS))):
        raise WorkbookError(
            f"{folder} holds the workbook's own files, which an update replaces. "
            f"Name a folder of your own, such as {DEFAULT_FOLDER}."
        )

"""The student's own copy of the lessons. Nothing here ever loses a file of theirs."""

import hashlib
import itertools
import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from graders.notebooks.catalog import lesson_notebooks
from graders.notebooks.paths import LESSONS, SOLUTIONS, visible_files
from graders.student.tracking import STATE_FOLDER, student_folder
from workbook.errors import WorkbookError

DEFAULT_FOLDER = Path("my-workbook")
OLD_COPIES = "old-copies"


@dataclass
class Changes:
    """Lessons that were added, files that were put back, and lessons with a newer version."""

    added: list[str] = field(default_factory=list)
    restored: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)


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


def fill(folder: Path) -> Changes:
    """Make `folder` a student's folder, and copy in every file that it lacks."""
    _refuse_unfit(folder)
    names, changes = lesson_names(), Changes()
    (folder / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    for name in names:
        missing = [file for file in _released_files(name) if not os.path.lexists(folder / file)]
        if notebook_path(name) in missing:
            changes.added.append(name)
            _note_edition(folder, name)
        else:
            changes.restored += [file.as_posix() for file in missing]
        for file in missing:
            _copy(file, folder)
        if _is_outdated(folder, name):
            changes.outdated.append(name)
    return changes


def reset(folder: Path, name: str) -> Path | None:
    """Put a fresh copy of a lesson in place. Gives the folder of the old copy, if there was one.

    The lesson's folder itself stays, because a running kernel may be working in it.
    """
    if not (folder / STATE_FOLDER).is_dir():
        raise WorkbookError(
            f"{folder} is not a folder made by `workbook start`. Name yours with --folder."
        )
    kept = None
    if (folder / name).is_dir():
        free = (folder / OLD_COPIES / f"{name}-{number}" for number in itertools.count(1))
        kept = next(path for path in free if not os.path.lexists(path))
        shutil.copytree(folder / name, kept, ignore_dangling_symlinks=True)
    for file in _released_files(name):
        _copy(file, folder)
    _note_edition(folder, name)
    return kept


def _refuse_unfit(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise WorkbookError(f"{folder} is a file. Name a folder for your copy of the lessons.")
    place = folder.resolve()
    if place == LESSONS.parent or any(map(place.is_relative_to, (LESSONS, SOLUTIONS))):
        raise WorkbookError(
            f"{folder} holds the workbook's own files, which an update replaces. "
            f"Name a folder of your own, such as {DEFAULT_FOLDER}."
        )


def _released_files(name: str) -> list[Path]:
    return [name / file for file in visible_files(LESSONS / name)]


def _copy(file: Path, folder: Path) -> None:
    """Copy whole or not at all, so that a full disk leaves no half of a notebook."""
    target = folder / file
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    try:
        shutil.copyfile(LESSONS / file, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _edition(name: str) -> bytes:
    """A fingerprint of a lesson as it is released now."""
    digest = hashlib.sha256()
    for file in sorted(each.as_posix() for each in _released_files(name)):
        digest.update(file.encode() + (LESSONS / file).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest().encode()


def _edition_path(folder: Path, name: str) -> Path:
    return folder / STATE_FOLDER / f"{name}.edition"


def _note_edition(folder: Path, name: str) -> None:
    _edition_path(folder, name).write_bytes(_edition(name))


def _is_outdated(folder: Path, name: str) -> bool:
    noted = _edition_path(folder, name)
    return noted.is_file() and noted.read_bytes().strip() != _edition(name)

"""Tells what a student was given, in any edition of a lesson, from what they wrote.

A mark is a short hash of one cell or one file.
"""

import hashlib
from pathlib import Path

from graders.notebooks.paths import LESSONS, visible_files
from graders.notebooks.reading import Ungradable, read_notebook
from graders.notebooks.source_code import squeezed
from graders.student.tracker import STATE_FOLDER

_RELEASED_MARKS = Path(__file__).with_name("released_marks.txt")
"""Those of the earlier releases, for a notebook that was copied in from another folder."""


def mark_of(text: str) -> str:
    return hashlib.sha256(squeezed(text).encode(errors="replace")).hexdigest()[:10]


def mark_of_file(path: Path) -> str:
    return mark_of(path.read_text(encoding="utf-8-sig", errors="replace"))


def marks_of(lesson: Path) -> set[str]:
    cells = read_notebook(lesson / f"{lesson.name}.ipynb").cells
    files = [lesson / file for file in visible_files(lesson) if file.suffix != ".ipynb"]
    return {mark_of(cell.source) for cell in cells} | set(map(mark_of_file, files))


def given_marks(folder: Path, name: str) -> set[str]:
    """The marks of every edition of this lesson that the student may have."""
    return _read_marks(_RELEASED_MARKS) | _read_marks(folder / _note(name, "given"))


def edition_notes(folder: Path, name: str) -> dict[Path, bytes]:
    """The files, within `folder`, that say that the student now has the newest edition."""
    marks = _read_marks(folder / _note(name, "given")) | marks_of(LESSONS / name)
    return {
        _note(name, "edition"): _fingerprint(name),
        _note(name, "given"): "\n".join(sorted(marks)).encode(),
    }


def is_outdated(folder: Path, name: str) -> bool:
    """The note is not enough: an open tab or a backup may have put an old notebook back."""
    notebook, noted = folder / name / f"{name}.ipynb", folder / _note(name, "edition")
    if not notebook.is_file():
        return False
    if noted.is_file() and noted.read_bytes().strip() != _fingerprint(name):
        return True
    try:
        cells = read_notebook(notebook, bounded=False).cells
    except Ungradable:
        return False
    text = {mark_of(cell.source) for cell in cells if cell.cell_type == "markdown"}
    return bool(text & given_marks(folder, name) - marks_of(LESSONS / name))


def _note(name: str, kind: str) -> Path:
    return Path(STATE_FOLDER, f"{name}.{kind}")


def _read_marks(path: Path) -> set[str]:
    return set(path.read_text(encoding="ascii").split()) if path.is_file() else set()


def _fingerprint(name: str) -> bytes:
    digest = hashlib.sha256()
    for file in sorted(f"{name}/{each.as_posix()}" for each in visible_files(LESSONS / name)):
        digest.update(file.encode() + (LESSONS / file).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest().encode()

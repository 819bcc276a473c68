"""Finds the notebook, and the files that go with it, in a folder that was handed in."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from graders.notebooks.reading import MOST_MEGABYTES, Ungradable, read_notebook
from workbook.submissions.master import Master
from workbook.submissions.rebuilding import Note, Rebuilt, rebuild

Files = dict[str, bytes]
"""Contents by relative path, with forward slashes."""

MOST_FILES = 1_000
_MOST_NOTEBOOKS = 10
_LITTER = (".*", "__pycache__", "__MACOSX", "*.pyc", "feedback", "venv", "node_modules")
_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)


@dataclass(frozen=True)
class Handin:
    """A rebuilt notebook, and the student's files that stood beside it."""

    rebuilt: Rebuilt
    files: Files


def files_in(folder: Path) -> list[Path]:
    """The ordinary files, the shallowest first. A link could lead to someone else's work."""
    found: list[Path] = []
    folders = [folder]
    while folders and len(found) < MOST_FILES:
        with os.scandir(folders.pop(0)) as entries:
            for entry in sorted(entries, key=lambda each: each.name):
                if any(fnmatch(entry.name, pattern) for pattern in _LITTER):
                    continue
                if entry.is_dir(follow_symlinks=False) and os.access(entry, os.R_OK | os.X_OK):
                    folders.append(Path(entry))
                elif entry.is_file(follow_symlinks=False):
                    found.append(Path(entry))
    return found[:MOST_FILES]


def is_notebook(path: Path) -> bool:
    return bool(_NOTEBOOK_NAME.search(path.name))


def lesson_files(master: Master) -> Files:
    """Like nbgrader, this takes hidden files and follows links: the folder is the instructor's."""
    return {
        path.relative_to(master.folder).as_posix(): path.read_bytes()
        for path in sorted(master.folder.rglob("*"))
        if path.is_file()
        and not is_notebook(path)
        and not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts)
    }


def with_lesson_files(own: Files, lesson: Files) -> Files:
    """The lesson's files win, also over a student's folder or module of the same name."""
    folders = {str(parent) for name in lesson for parent in PurePosixPath(name).parents}
    taken = set(lesson) | {name.removesuffix(".py") for name in lesson}

    def is_free(name: str) -> bool:
        return name not in folders and not taken & set(map(str, PurePosixPath(name).parents))

    return {name: content for name, content in own.items() if is_free(name)} | lesson


def open_folder(master: Master, folder: Path) -> Handin:
    if folder.is_symlink():
        raise Ungradable("The submission is a link to another folder; links are not followed.")
    files = files_in(folder)
    expected = folder / f"{master.name}.ipynb"
    notebooks = sorted(
        filter(is_notebook, files), key=lambda p: (p != expected, master.name not in p.name)
    )
    if not notebooks:
        if expected.is_symlink():
            raise Ungradable(f"{expected.name} is a link to another file; links are not followed.")
        others = [path.name for path in files if path.name != "timestamp.txt"][:5]
        raise Ungradable(f"There is no notebook{', only ' if others else ''}{', '.join(others)}.")
    chosen, rebuilt = _choose(master, notebooks[:_MOST_NOTEBOOKS], expected)
    return _with_files(rebuilt, chosen.parent, files)


def open_notebook(master: Master, path: Path) -> Handin:
    rebuilt = _rebuilt(master, path)
    return _with_files(rebuilt, path.parent, files_in(path.parent))


def _rebuilt(master: Master, path: Path) -> Rebuilt:
    rebuilt = rebuild(master, read_notebook(path))
    if not holds_lesson(master, rebuilt):
        raise Ungradable(f"{path.name} is not a copy of {master.name}, and holds no answer to it.")
    return rebuilt


def holds_lesson(master: Master, rebuilt: Rebuilt) -> bool:
    """Lessons share a few cell ids, so it takes a named answer or half of the cells."""
    named = any(slot.names and slot.id in rebuilt.attempted for slot in master.slots)
    return named or rebuilt.recognised * 2 >= len(master.slots)


def _choose(master: Master, notebooks: Sequence[Path], expected: Path) -> tuple[Path, Rebuilt]:
    """The notebook with the lesson's name if it holds work, or else the one that holds most."""
    copies: dict[Path, Rebuilt] = {}
    faults: dict[Path, Ungradable] = {}
    for path in notebooks:
        try:
            copies[path] = _rebuilt(master, path)
        except Ungradable as error:
            faults[path] = error
    worked = {path: copy for path, copy in copies.items() if copy.attempted}
    if not worked and (not copies or notebooks[0] in faults):
        raise faults[notebooks[0]]
    most = max(copies, key=lambda path: len(copies[path].attempted))
    chosen = expected if expected in worked else most
    notes = []
    if chosen != expected:
        notes.append(Note(f"Graded {chosen.relative_to(expected.parent).as_posix()}."))
    if expected in faults:
        notes.append(Note(str(faults[expected]), True))
    answers = copies[chosen].attempted.items()
    why = "has the lesson's name" if chosen == expected else "holds the most answers"
    notes += [
        Note(f"{path.name} holds other answers; {chosen.name} counts, as it {why}.", True)
        for path, copy in worked.items()
        if not copy.attempted.items() <= answers
    ]
    return chosen, replace(copies[chosen], notes=notes + copies[chosen].notes)


def _with_files(rebuilt: Rebuilt, folder: Path, paths: Sequence[Path]) -> Handin:
    files: Files = {}
    left_out = []
    room = MOST_MEGABYTES * 2**20
    for path in paths:
        if is_notebook(path) or not path.is_relative_to(folder):
            continue
        name = path.relative_to(folder).as_posix()
        if path.stat().st_size > room or not os.access(path, os.R_OK):
            left_out.append(name)
            continue
        files[name] = path.read_bytes()
        room -= len(files[name])
    if left_out:
        note = Note(f"Left out as too large or unreadable: {', '.join(left_out[:5])}.")
        rebuilt = replace(rebuilt, notes=[*rebuilt.notes, note])
    return Handin(rebuilt, files)

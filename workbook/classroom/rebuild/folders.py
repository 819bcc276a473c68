"""Finds the notebook, and the files that go with it, in a folder that was handed in."""

import os
import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from graders.notebooks.catalog import lesson_notebooks
from graders.notebooks.cells import tidy
from graders.notebooks.paths import LESSONS
from graders.notebooks.reading import MOST_MEGABYTES, Ungradable, read_notebook
from workbook.classroom.rebuild.archives import open_archive
from workbook.classroom.rebuild.master import Master
from workbook.classroom.rebuild.notebook import Note, Rebuilt, rebuild
from workbook.classroom.rebuild.run_order import run_order
from workbook.files import Files, write_files

MOST_FILES = 1_000
_MOST_NOTEBOOKS = 10
_LITTER = (".*", "__pycache__", "__MACOSX", "*.pyc", "feedback", "venv", "node_modules")
_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)


def files_in(folder: Path) -> list[Path]:
    return _listing(folder)[0]


def _listing(folder: Path) -> tuple[list[Path], list[Note]]:
    """The ordinary files, the shallowest first. A link could lead to someone else's work."""
    found: list[Path] = []
    folders, odd = [folder], []
    while folders and len(found) <= MOST_FILES:
        with os.scandir(folders.pop(0)) as entries:
            for entry in sorted(entries, key=lambda each: each.name):
                if any(fnmatch(entry.name, pattern) for pattern in _LITTER):
                    continue
                if entry.is_dir(follow_symlinks=False) and os.access(entry, os.R_OK | os.X_OK):
                    folders.append(Path(entry))
                elif entry.is_file(follow_symlinks=False):
                    found.append(Path(entry))
                else:
                    odd.append(Path(entry).relative_to(folder).as_posix())
    notes = _left_out("it is a link or cannot be read", odd)
    if len(found) > MOST_FILES:
        notes.append(Note(f"Only the first {MOST_FILES:,} files were taken.", "too-many-files"))
    return found[:MOST_FILES], notes


def _left_out(why: str, names: Sequence[str]) -> list[Note]:
    more = f" and {len(names) - 5:,} more" if names[5:] else ""
    return [Note(tidy(f"Left out, because {why}: {', '.join(names[:5])}{more}."))] if names else []


def is_notebook(path: Path) -> bool:
    return bool(_NOTEBOOK_NAME.search(path.name))


def open_folder(master: Master, folder: Path) -> Rebuilt:
    if folder.is_symlink():
        raise Ungradable("The submission is a link to another folder; links are not followed.")
    if folder.is_file():
        raise Ungradable(f"{folder.name} is a file, where the lesson's folder should be.")
    files, notes = _listing(folder)
    archives = [path for path in files if path.suffix.lower() == ".zip"]
    try:
        rebuilt = _open_files(master, folder, files, notes)
    except Ungradable:
        if not archives:
            raise
        return _open_archives(master, archives)
    if archives and not rebuilt.attempted:
        with suppress(Ungradable):
            return _open_archives(master, archives)
    return rebuilt


def _open_archives(master: Master, archives: Sequence[Path]) -> Rebuilt:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in archives[:_MOST_NOTEBOOKS]:
            with open_archive(path, most_files=20 * MOST_FILES, most_megabytes=200) as archive:
                inside = folder / path.stem if archives[1:] else folder
                for entry in archive.entries:
                    write_files(inside, {str(entry): archive.read(entry)})
        files, notes = _listing(folder)
        opened = Note(tidy(f"Opened {', '.join(each.name for each in archives[:5])}."))
        return _open_files(master, folder, files, [opened, *notes])


def _open_files(master: Master, folder: Path, files: list[Path], notes: list[Note]) -> Rebuilt:
    expected = folder / f"{master.name}.ipynb"
    files = _without_other_lessons(master, files)
    notebooks = sorted(
        filter(is_notebook, files), key=lambda p: (p != expected, master.name not in p.name)
    )
    if not notebooks:
        if expected.is_symlink():
            raise Ungradable(f"{expected.name} is a link to another file; links are not followed.")
        others = [path.name for path in files if path.name != "timestamp.txt"][:5]
        raise Ungradable(f"There is no notebook{', only ' if others else ''}{', '.join(others)}.")
    chosen, rebuilt = _choose(master, notebooks[:_MOST_NOTEBOOKS], expected)
    unread = [path.name for path in notebooks[_MOST_NOTEBOOKS:]]
    rebuilt.notes[:0] = [*notes, *_left_out(f"only {_MOST_NOTEBOOKS} notebooks are read", unread)]
    return _with_files(master, rebuilt, chosen, files)


def _without_other_lessons(master: Master, files: list[Path]) -> list[Path]:
    """A whole workbook, such as the site's download, also holds the other lessons' own files."""
    others = [
        path.relative_to(lessons)
        for lessons in {LESSONS, master.released.parent}
        for notebook in lesson_notebooks(lessons)
        if notebook.stem != master.name
        for path in notebook.parent.rglob("*")
    ]
    workbooks = [
        p.parents[1] for p in files if p.parts[-2:] == (master.name, f"{master.name}.ipynb")
    ]
    given = {workbook / name for workbook in workbooks for name in others}
    return [path for path in files if path not in given]


def open_notebook(master: Master, path: Path) -> Rebuilt:
    return _with_files(master, _rebuilt(master, path), path, files_in(path.parent))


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
        notes.append(Note(str(faults[expected]), "unreadable"))
    answers = copies[chosen].attempted.items()
    why = "has the lesson's name" if chosen == expected else "holds the most answers"
    notes += [
        Note(
            f"{path.name} holds other answers. {chosen.name} was graded: it {why}.", "two-notebooks"
        )
        for path, copy in worked.items()
        if not copy.attempted.items() <= answers
    ]
    return chosen, replace(copies[chosen], notes=notes + copies[chosen].notes)


def _with_files(master: Master, rebuilt: Rebuilt, notebook: Path, paths: list[Path]) -> Rebuilt:
    own, notes = _own_files(master, rebuilt, notebook, paths)
    files = _with_lesson_files(master, own)
    # Line ends alone do not make a student's copy differ from the lesson's.
    replaced = [name for name in own if files.get(name, b"\0").split() != own[name].split()]
    notes = [*rebuilt.notes, *notes, *_left_out("the lesson has a file of that name", replaced)]
    return replace(rebuilt, notes=notes, files=files, steps=run_order(rebuilt.pieces))


def _own_files(
    master: Master, rebuilt: Rebuilt, notebook: Path, paths: list[Path]
) -> tuple[Files, list[Note]]:
    """The student's files. Another notebook is one of them only if their code names it."""
    files: Files = {}
    left_out, elsewhere = [], []
    room = MOST_MEGABYTES * 2**20
    code = [piece.source for piece in rebuilt.pieces if piece.cell_type == "code"]
    waiting = [path for path in paths if not is_notebook(path)]
    notebooks = [path for path in paths if is_notebook(path) and path != notebook]
    while waiting or (waiting := [p for p in notebooks if any(p.stem in each for each in code)]):
        path = waiting.pop(0)
        notebooks = [each for each in notebooks if each != path]
        if not path.is_relative_to(notebook.parent):
            elsewhere += [path.name] * (path.suffix == ".py" or is_notebook(path))
            continue
        name = path.relative_to(notebook.parent)
        if any(fnmatch(part, pattern) for part in name.parts for pattern in master.ignored):
            continue
        if path.stat().st_size > room or not os.access(path, os.R_OK):
            left_out.append(name.as_posix())
            continue
        files[name.as_posix()] = content = path.read_bytes()
        room -= len(content)
        if is_notebook(path):
            code.append(content.decode(errors="replace"))
    notes = _left_out("it is too large or cannot be read", left_out)
    return files, notes + _left_out("it is not in the notebook's folder", elsewhere)


def _with_lesson_files(master: Master, own: Files) -> Files:
    """The lesson's files win, also over a student's folder or module of the same name."""
    theirs = own.keys() & set(master.to_fill_in)
    lesson = {name: content for name, content in master.files.items() if name not in theirs}
    folders = {str(parent) for name in lesson for parent in PurePosixPath(name).parents}
    taken = set(lesson) | {name.removesuffix(".py") for name in lesson}

    def is_free(name: str) -> bool:
        return name not in folders and not taken & set(map(str, PurePosixPath(name).parents))

    return {name: content for name, content in own.items() if is_free(name)} | lesson

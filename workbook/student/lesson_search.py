"""Works out which lessons a notebook or a folder holds."""

from pathlib import Path

from graders.notebooks.catalog import lesson_notebooks
from graders.notebooks.paths import LESSONS
from graders.notebooks.reading import Ungradable, read_notebook
from workbook.classroom.lesson_names import course_lessons
from workbook.classroom.rebuild.folders import holds_lesson, is_notebook
from workbook.classroom.rebuild.master import load_master
from workbook.classroom.rebuild.notebook import rebuild
from workbook.errors import WorkbookError


def known_lessons() -> dict[str, Path | None]:
    """Each lesson's course: the one in the current folder, or None for the packaged lessons."""
    packaged = dict.fromkeys(notebook.stem for notebook in lesson_notebooks(LESSONS))
    return packaged | dict.fromkeys(course_lessons(Path.cwd()), Path.cwd())


def work_in(path: Path, roots: dict[str, Path | None]) -> list[tuple[str, Path]]:
    """Each lesson at `path`, with the notebook or folder that holds it."""
    if path.is_file():
        return [(_lesson_of(path, roots), path)]
    if path.resolve().name in roots:
        return [(path.resolve().name, path)]
    if folders := [(name, path / name) for name in sorted(roots) if (path / name).is_dir()]:
        return folders
    found = []
    for notebook in filter(is_notebook, sorted(path.iterdir())):
        try:
            found.append((_lesson_of(notebook, roots), notebook))
        except Ungradable:
            continue
    if not found:
        raise WorkbookError(f"There is no lesson in {path}. Name your notebook or its folder.")
    return found


def _lesson_of(notebook: Path, roots: dict[str, Path | None]) -> str:
    """By the file's name, or else by its cells, or else by its folder's name."""
    if named := [name for name in roots if name in notebook.name]:
        return max(named, key=len)
    folder = notebook.resolve().parent.name
    try:
        read = read_notebook(notebook)
    except Ungradable:
        if folder in roots:
            return folder
        raise
    fits = {}
    for name, root in roots.items():
        master = load_master(name, root)
        if holds_lesson(master, rebuilt := rebuild(master, read)):
            fits[name] = rebuilt.recognised
    if not fits:
        raise Ungradable(f"{notebook.name} is not a copy of any lesson.")
    return max(fits, key=fits.__getitem__)

"""Student folders for the tests of export, and a way to use the code of an exported project."""

import importlib
import json
import shutil
import sys
from contextlib import contextmanager
from functools import cache

from graders.notebooks import paths
from workbook.classroom.rebuild.folders import open_folder
from workbook.classroom.rebuild.master import load_master
from workbook.exporting.built_tools import definitions_built
from workbook.exporting.layout import LESSONS
from workbook.exporting.project import assemble
from workbook.exporting.work import Work
from workbook.exporting.writing import write_project

master_of = cache(load_master)


class Student:
    """Starts with the solutions, or with `source=paths.LESSONS` for blank lessons."""

    def __init__(self, folder, source=paths.SOLUTIONS):
        self.folder = folder
        for lesson in LESSONS:
            shutil.copytree(source / lesson, folder / lesson)

    def edit(self, cell_id, source):
        with self._cells(cell_id) as (cells, at):
            old = "".join(cells[at]["source"])
            cells[at]["source"] = source(old) if callable(source) else source

    def add(self, source, *, above):
        with self._cells(above) as (cells, at):
            cells.insert(at, {"cell_type": "code", "metadata": {}, "source": source})

    def project(self, run=False, **unsolved):
        """The project, taking every drill but those given as solved. `run` runs lesson 5."""
        work = []
        for lesson in LESSONS:
            master = master_of(lesson)
            own = {slot.id: unsolved[slot.id] for slot in master.slots if slot.id in unsolved}
            pieces = open_folder(master, self.folder / lesson).pieces
            built = definitions_built(master, self.folder / lesson) if run and not work else []
            work.append(Work(lesson, pieces, own, built))
        return assemble("My Agent!", self.folder, work)

    @contextmanager
    def _cells(self, cell_id):
        for lesson in LESSONS:
            path = self.folder / lesson / f"{lesson}.ipynb"
            notebook = json.loads(path.read_text(encoding="utf-8"))
            ids = [cell.get("id") for cell in notebook["cells"]]
            if cell_id in ids:
                yield notebook["cells"], ids.index(cell_id)
                path.write_text(json.dumps(notebook), encoding="utf-8")
                return
        raise LookupError(cell_id)


@contextmanager
def imported(project, target):
    """Write the project and import all of it. Gives every module's names in one dict."""
    write_project(target, project.files)
    before, source = set(sys.modules), str(target / "src")
    sys.path.insert(0, source)
    try:
        names = {}
        for path in project.files:
            is_module = path.endswith(".py") and "__init__" not in path
            if is_module and path.startswith("src/core/"):
                names |= vars(importlib.import_module(path[4:-3].replace("/", ".")))
        yield names
    finally:
        sys.path.remove(source)
        for name in set(sys.modules) - before:
            if name in ("core", "core.parts") or source in (
                getattr(sys.modules[name], "__file__", None) or ""
            ):
                del sys.modules[name]


def core_text(project):
    return "\n".join(text.decode() for path, text in project.files.items() if "src/core" in path)

"""The master: a lesson as students got it, with the tests and locked cells of its source."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile
from pathlib import Path

from graders.notebooks import paths
from graders.notebooks.catalog import CHECKPOINT_POINTS, released_cells
from graders.notebooks.cells import CHECK_PREFIX, Cell, Json, Notebook, Role
from graders.notebooks.markers import is_copy_of_master
from graders.notebooks.reading import Ungradable, read_notebook
from graders.notebooks.source_code import binds, same_text, uses
from workbook.errors import WorkbookError
from workbook.files import Files, digest


@dataclass(frozen=True, eq=False)
class Slot:
    """A cell of the master. An answer's `source` is its blank, never its solution.

    `names` are those that only this answer defines. `is_demo` marks an example that is the
    workbook's own, and so is known to leave nothing behind but the names that it binds.
    """

    id: str
    role: Role
    source: str
    cell: Cell
    names: frozenset[str] = frozenset()
    is_demo: bool = False

    @property
    def cell_type(self) -> str:
        return self.cell.cell_type

    @property
    def points(self) -> float | None:
        return self.cell.points

    @property
    def drill(self) -> str:
        return self.id.removeprefix(CHECK_PREFIX)

    @property
    def has_hidden_tests(self) -> bool:
        """Whether this test differs from the one that students were given."""
        return self.role == "test" and not same_text(self.source, self.cell.source)


@dataclass(frozen=True)
class Master:
    """`folder` is in `solutions/`, and `released` is in `lessons/`.

    `to_fill_in` names the files in which a student's version wins over the lesson's. A student's
    files that match a pattern in `ignored` are left out.
    """

    name: str
    folder: Path
    released: Path
    slots: tuple[Slot, ...]
    metadata: Json
    to_fill_in: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    @property
    def has_hidden_tests(self) -> bool:
        return any(slot.has_hidden_tests for slot in self.slots)

    @cached_property
    def files(self) -> Files:
        """The files beside the notebook, except for copies of it, which hold the answers.

        Another notebook is one of them only if the lesson's code names it.
        """
        code = "".join(slot.source for slot in self.slots if slot.cell_type == "code")
        found = {
            path.relative_to(self.folder).as_posix(): path.read_bytes()
            for path in sorted(self.folder.rglob("*"))
            if path.is_file()
            and (".ipynb" not in path.name.lower() or path.name in code)
            and not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts)
        }
        return {name: data for name, data in found.items() if not is_copy_of_master(data)}

    @cached_property
    def fingerprint(self) -> str:
        """Prose plays no part. Stored records hold this digest, so its recipe must stay."""
        cells = [
            (slot.id, slot.role, slot.source, slot.points)
            for slot in self.slots
            if slot.cell_type == "code" or slot.points is not None
        ]
        settings = [list(self.to_fill_in), list(self.ignored)]
        return digest([ascii((cells, settings, list(self.files))).encode(), *self.files.values()])

    def adjusted(
        self, tests: Mapping[str, str], to_fill_in: Iterable[str], ignored: Iterable[str]
    ) -> "Master":
        """With a course's settings, and with other text for the test cells in `tests`."""
        slots = tuple(replace(slot, source=tests.get(slot.id, slot.source)) for slot in self.slots)
        return replace(self, slots=slots, to_fill_in=tuple(to_fill_in), ignored=tuple(ignored))

    def notebook_of(self, cells: list[Json], **more_metadata: Json) -> Json:
        metadata = self.metadata | more_metadata
        return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}

    def further(self) -> set[str]:
        """The graded cells of the workbook's own lesson, from its first further drill on."""
        packaged = paths.SOLUTIONS / self.name / f"{self.name}.ipynb"
        cells = read_notebook(packaged).cells if packaged.is_file() else []
        graded = [cell for cell in cells if cell.points is not None]
        after = list(dropwhile(lambda cell: cell.points != CHECKPOINT_POINTS, graded))[1:]
        return {cell.grade_id for cell in dropwhile(lambda cell: cell.role != "test", after)}

    def with_role(self, *roles: Role) -> list[Slot]:
        return [slot for slot in self.slots if slot.role in roles]

    def tests_of(self, answer: Slot) -> list[Slot]:
        return [test for test in self.with_role("test") if self.answer_tested_by(test) is answer]

    def cells_that_grade(self, answers: Collection[str]) -> set[str]:
        """A written answer has its own points, and an answer in code has those of its tests."""
        slots = [slot for slot in self.slots if slot.id in answers]
        tests = [test for slot in slots for test in self.tests_of(slot)]
        return {slot.id for slot in (*slots, *tests) if slot.points is not None}

    def answer_tested_by(self, test: Slot) -> Slot | None:
        """The answer that the test is named for, or else the nearest one above it."""
        above = [slot for slot in self.slots[: self.slots.index(test)] if slot.role == "answer"]
        named = [slot for slot in above if slot.id == test.drill]
        return (named or above)[-1] if above else None


def load_master(name: str, root: Path | None = None) -> Master:
    """The lesson `name` of the course in `root`, or by default the one that is packaged."""
    folder = (root / "solutions" if root else paths.SOLUTIONS) / name
    return master_from(folder, (root / "lessons" if root else paths.LESSONS) / name)


def master_from(folder: Path, released_folder: Path) -> Master:
    name = folder.name
    if not (released_folder / f"{name}.ipynb").is_file():
        raise not_generated(name)
    released = _read(released_folder)
    solved = _by_grade_id(_read(folder))
    if differing := solved.keys() ^ _by_grade_id(released).keys():
        listed = ", ".join(sorted(differing))
        raise not_generated(name, f"solutions/ and lessons/ differ in the cells {listed}.")
    demos = {cell.source for cell in released_cells(name)}
    slots = [_slot(cell, number, solved, demos) for number, cell in enumerate(released.cells)]
    return Master(name, folder, released_folder, tuple(_named(slots, solved)), released.metadata)


def not_generated(name: str, cause: str = "") -> WorkbookError:
    return WorkbookError(
        f"{cause or f'{name} has not been generated for students yet.'} Press Generate in "
        f"Formgrader, or run `nbgrader generate_assignment {name} --force`."
    )


def _read(folder: Path) -> Notebook:
    try:
        return read_notebook(folder / f"{folder.name}.ipynb")
    except Ungradable as error:
        raise WorkbookError(f"In {folder}, {error}") from error


def _by_grade_id(notebook: Notebook) -> dict[str, Cell]:
    return {cell.grade_id: cell for cell in notebook.cells if cell.role != "plain"}


def _slot(cell: Cell, number: int, solved: dict[str, Cell], demos: set[str]) -> Slot:
    if cell.role == "plain":
        label = cell.json.get("id", f"cell-{number}")
        return Slot(label, cell.role, cell.source, cell, is_demo=cell.source in demos)
    original = solved[cell.grade_id]
    if "points" in original.grading:
        cell.grading["points"] = original.grading["points"]
    shown = cell if cell.role in ("answer", "written") else original
    return Slot(cell.grade_id, cell.role, shown.source, cell)


def _named(slots: list[Slot], solved: dict[str, Cell]) -> list[Slot]:
    """Give each answer the names by which it can be found without its metadata."""
    bound = {
        slot.id: binds(solved.get(slot.id, slot.cell).source)
        for slot in slots
        if slot.cell_type == "code"
    }
    binders = Counter(name for names in bound.values() for name in names)
    tested = {name for slot in slots if slot.role == "test" for name in uses(slot.source)}

    def names_of(slot: Slot) -> frozenset[str]:
        if slot.id in bound[slot.id]:
            return frozenset([slot.id])
        return frozenset(name for name in bound[slot.id] & tested if binders[name] == 1)

    return [replace(s, names=names_of(s)) if s.role == "answer" else s for s in slots]

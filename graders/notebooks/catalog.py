"""The lessons and their drills, read from the source notebooks."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from graders.notebooks.cells import CHECK_PREFIX, Cell
from graders.notebooks.paths import LESSONS, SOLUTIONS
from graders.notebooks.reading import read_notebook

CHECKPOINT_POINTS = 5


class UnknownName(LookupError):
    """No drill or lesson has that name."""


@dataclass(frozen=True)
class Exercise:
    """A drill as its notebook holds it. Those after the checkpoint are "further"."""

    id: str
    lesson: str
    points: float
    kind: Literal["core", "checkpoint", "further"]
    solution_source: str
    check_source: str


@dataclass(frozen=True)
class Lesson:
    """`cells` holds the code that answers rely on: answer cells, and cells tagged `provided`."""

    name: str
    title: str
    notebook: Path
    exercises: tuple[Exercise, ...]
    cells: tuple[Cell, ...]

    @property
    def is_project(self) -> bool:
        return is_project(self.name)


def is_project(name: str) -> bool:
    """Projects, such as `p1_file_agent`, are optional. The numbered lessons are the course."""
    return re.match(r"p\d+_", name) is not None


def read_lesson(notebook: Path) -> Lesson:
    cells = read_notebook(notebook).cells
    answers = {cell.drill_id: cell.source for cell in cells if cell.drill_id}
    exercises: list[Exercise] = []
    for test in (cell for cell in cells if cell.role == "test"):
        if (drill_id := test.grade_id.removeprefix(CHECK_PREFIX)) in answers:
            points = test.grading["points"]
            kind = _kind(points, exercises)
            exercises.append(
                Exercise(drill_id, notebook.stem, points, kind, answers[drill_id], test.source)
            )
    code = [c for c in cells if c.drill_id or (c.cell_type == "code" and "provided" in c.tags)]
    title = cells[0].source.partition("\n")[0].lstrip("# ")
    return Lesson(notebook.stem, title, notebook, tuple(exercises), tuple(code))


def _kind(points: float, earlier: list[Exercise]) -> Literal["core", "checkpoint", "further"]:
    if any(exercise.kind == "checkpoint" for exercise in earlier):
        return "further"
    return "checkpoint" if points == CHECKPOINT_POINTS else "core"


def lesson_notebooks(root: Path) -> list[Path]:
    """Each `NAME/NAME.ipynb` under `root`, in order."""
    return sorted(path for path in root.glob("*/*.ipynb") if path.stem == path.parent.name)


@cache
def lessons() -> tuple[Lesson, ...]:
    return tuple(map(read_lesson, lesson_notebooks(SOLUTIONS)))


@cache
def exercises() -> dict[str, Exercise]:
    """Every drill by id, in the order of the course."""
    return {each.id: each for lesson in lessons() for each in lesson.exercises}


@cache
def released_cells(lesson: str) -> tuple[Cell, ...]:
    """Every code cell of a packaged lesson, as students get it."""
    notebook = LESSONS / lesson / f"{lesson}.ipynb"
    cells = read_notebook(notebook).cells if notebook.is_file() else []
    return tuple(cell for cell in cells if cell.cell_type == "code")


def match_lesson(names: Sequence[str], wanted: str) -> str:
    """The one of `names` that is meant by a lesson's name, its notebook's name or its number."""
    stem = Path(wanted).stem
    for name in names:
        if stem == name or stem.lstrip("0") == name.partition("_")[0].lstrip("0"):
            return name
    known = ", ".join(names)
    raise UnknownName(f"There is no lesson {wanted!r}. Give the number or name of one of: {known}.")


def find_lesson(wanted: str) -> Lesson:
    by_name = {lesson.name: lesson for lesson in lessons()}
    return by_name[match_lesson(list(by_name), wanted)]


def find_exercise(drill_id: str) -> Exercise:
    if not isinstance(drill_id, str):
        name = getattr(drill_id, "__name__", "run_agent")
        raise TypeError(f'A drill\'s id is a string, so it needs quotes: "{name}".')
    if drill_id in exercises():
        return exercises()[drill_id]
    near = difflib.get_close_matches(drill_id, exercises(), n=3, cutoff=0.5)
    offer = f"Did you mean {' or '.join(map(repr, near))}?"
    listing = f"The drills are: {', '.join(exercises())}."
    raise UnknownName(f"There is no drill {drill_id!r}. {offer if near else listing}")

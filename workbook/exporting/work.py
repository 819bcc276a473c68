"""Reads a student's two notebooks, and checks which drills they have solved."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from graders.notebooks.catalog import is_project
from graders.notebooks.cells import Json, Notebook
from graders.notebooks.reading import Ungradable
from workbook.classroom.rebuild.folders import open_folder
from workbook.classroom.rebuild.master import load_master
from workbook.classroom.rebuild.notebook import Piece, rebuild
from workbook.errors import WorkbookError
from workbook.exporting.built_tools import definitions_built
from workbook.exporting.layout import LESSONS, REDUCER
from workbook.student.self_check import check_path

BLANK, BORROWED, FAILING = "is blank", "is borrowed", "does not pass its check"


@dataclass(frozen=True)
class Work:
    """One lesson's cells, and for each unsolved drill the reason, such as "is blank".

    `definitions` are those of the tools that the notebook built when it ran.
    """

    lesson: str
    pieces: list[Piece]
    unsolved: dict[str, str]
    definitions: Sequence[Json] = ()

    @property
    def is_put_off(self) -> bool:
        """Whether this is a project that has not been started."""
        drills = sum(piece.role == "answer" for piece in self.pieces)
        return is_project(self.lesson) and list(self.unsolved.values()) == [BLANK] * drills


def require_lessons(folder: Path) -> None:
    if not any((folder / lesson).is_dir() for lesson in LESSONS):
        raise WorkbookError(
            f"There is no copy of lesson 5 or 6 in {folder}. Name the folder that holds your "
            "lessons with --folder, or make one with `workbook start`."
        )


def read_work(folder: Path, lesson: str) -> Work:
    """A lesson that is not in the folder counts as blank. One that cannot be read is an error."""
    master = load_master(lesson)
    drills = [slot.id for slot in master.with_role("answer")]
    if not (folder / lesson).is_dir():
        return Work(lesson, rebuild(master, Notebook([])).pieces, dict.fromkeys(drills, BLANK))
    try:
        rebuilt = open_folder(master, folder / lesson)
    except Ungradable as error:
        raise WorkbookError(f"In {folder / lesson}: {error} Nothing was written.") from error
    built = definitions_built(master, folder / lesson) if lesson == REDUCER else []
    if not rebuilt.attempted:
        return Work(lesson, rebuilt.pieces, dict.fromkeys(drills, BLANK), built)
    [result] = check_path(folder / lesson)
    if result["score"] is None:
        raise WorkbookError(f"{lesson} could not be checked. {' '.join(result['notes'])}")
    unsolved = {
        drill["id"]: _reason(drill["status"], attempted=drill["id"] in rebuilt.attempted)
        for drill in result["drills"]
        if drill["status"] != "passed"
    }
    return Work(lesson, rebuilt.pieces, unsolved, built)


def _reason(status: str, *, attempted: bool) -> str:
    if status == "borrowed":
        return BORROWED
    return FAILING if attempted else BLANK

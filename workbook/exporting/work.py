"""Reads a student's notebooks, checks which drills they have solved, and lists their code."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fake_model import DEFAULT_MODEL
from graders.notebooks.catalog import find_exercise, find_lesson, is_project
from graders.notebooks.cells import Json, Notebook
from graders.notebooks.reading import Ungradable
from graders.notebooks.source_code import binds
from workbook.classroom.rebuild.folders import open_folder
from workbook.classroom.rebuild.master import load_master
from workbook.classroom.rebuild.notebook import Piece, rebuild
from workbook.errors import WorkbookError
from workbook.exporting.built_tools import definitions_built
from workbook.exporting.layout import LESSONS, REDUCER
from workbook.exporting.statements import Origin, Statement, split
from workbook.student.self_check import check_path

BLANK, BORROWED, FAILING = "is blank", "is borrowed", "does not pass its check"
_LOAN = re.compile(r"""\b(?:graders\.)?reference\(\s*(["'])(\w+)\1\s*(, lesson=\d)?\)""")
_SELF_ASSIGNMENT = re.compile(r"^(\w+) *= *\1 *(#.*)?\Z", re.M)
_INLINED = {"from fake_model import DEFAULT_MODEL": f'DEFAULT_MODEL = "{DEFAULT_MODEL}"'}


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


def drill_ids() -> list[str]:
    return [exercise.id for lesson in LESSONS for exercise in find_lesson(lesson).exercises]


def lesson_code(work: Work) -> list[Statement]:
    """As one list of statements, with a stand-in for each unsolved answer."""
    code, stage = [], 0
    for piece in work.pieces:
        if piece.role == "test":
            stage += 1
        elif piece.cell_type == "code" and not piece.skipped:
            for text, origin, drill in _texts(piece, work.unsolved):
                if usable := _without_the_workbook(text):
                    code.append(Statement(usable, origin, work.lesson, stage, drill))
    return code


def _texts(piece: Piece, unsolved: Mapping[str, str]) -> Iterator[tuple[str, Origin, str | None]]:
    if piece.slot is None or piece.role != "answer":
        given = set(split(piece.slot.source)) if piece.slot else set()
        theirs: Origin = "workbook" if piece.role == "locked" else "example"
        for text in split(piece.source):
            yield text, theirs if text in given else "student", None
    elif (drill := piece.slot.id) not in unsolved:
        for text in split(piece.source):
            yield text, "student", drill
    else:
        solution = find_exercise(drill).solution_source
        for text in split(solution):
            note = f"# The workbook's answer. Yours {unsolved[drill]}.\n"
            yield (note if drill in binds(text) else "") + text, "stand_in", drill
        for text in split(piece.source):  # helpers and tools here may still be in use
            if not binds(text) & binds(solution):
                yield text, "student", None


def _without_the_workbook(text: str) -> str:
    """A borrowed answer becomes the project's own, so `x = reference("x")` becomes nothing."""
    text = _LOAN.sub(lambda loan: loan[2] if loan[3] or loan[2] in drill_ids() else loan[0], text)
    return "" if _SELF_ASSIGNMENT.search(text) else _INLINED.get(text, text)

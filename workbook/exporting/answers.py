"""A lesson's code as one list of statements, with a stand-in for each unsolved answer."""

import re
from collections.abc import Iterator, Mapping, Sequence

from fake_model import DEFAULT_MODEL
from graders.notebooks.catalog import find_exercise, find_lesson
from graders.notebooks.source_code import binds
from workbook.classroom.rebuild.notebook import Piece
from workbook.exporting.layout import LESSONS
from workbook.exporting.statements import Origin, Statement, split

_LOAN = re.compile(r"""\b(?:graders\.)?reference\(\s*(["'])(\w+)\1\s*(, lesson=\d)?\)""")
_SELF_ASSIGNMENT = re.compile(r"^(\w+) *= *\1 *(#.*)?\Z", re.M)
_INLINED = {"from fake_model import DEFAULT_MODEL": f'DEFAULT_MODEL = "{DEFAULT_MODEL}"'}


def drill_ids() -> list[str]:
    return [exercise.id for lesson in LESSONS for exercise in find_lesson(lesson).exercises]


def lesson_code(
    lesson: str, pieces: Sequence[Piece], unsolved: Mapping[str, str]
) -> list[Statement]:
    """`unsolved` gives the reason for each drill whose answer cannot be used."""
    code, stage = [], 0
    for piece in pieces:
        if piece.role == "test":
            stage += 1
        elif piece.cell_type == "code" and not piece.skipped:
            for text, origin, drill in _texts(piece, unsolved):
                if usable := _without_the_workbook(text):
                    code.append(Statement(usable, origin, lesson, stage, drill))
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

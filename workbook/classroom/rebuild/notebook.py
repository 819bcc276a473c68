"""Rebuilds a notebook from the master and a student's own cells, and says what it repaired."""

import copy
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from graders.kit.wording import count
from graders.notebooks.cells import Cell, Json, Notebook, tidy
from graders.notebooks.source_code import definitions, same_text
from workbook.classroom.rebuild.master import Master, Slot
from workbook.classroom.rebuild.matching import (
    Match,
    code_of,
    is_as_released,
    is_blank,
    is_loan,
    match_cells,
)
from workbook.files import Files

MISSING_ANSWER = "missing:"
"""The start of the reason for a notebook that lacks an answer cell. The cell's id follows."""

_ANY_PYTHON = "python"  # Jupyter's alias for the default kernel, and the name of the site's kernel


@dataclass(frozen=True)
class Note:
    """A repair or an event. If a person should look at it, `doubt` is a short name for the reason.

    Decisions are stored under that name, so it must stay when the text is reworded.
    """

    text: str
    doubt: str = ""


@dataclass(frozen=True)
class Piece:
    """A cell of the rebuilt notebook. `is_own` is true if the student wrote or changed it."""

    source: str
    cell_type: str
    slot: Slot | None = None
    is_own: bool = False
    skipped: bool = False
    attachments: Any = None

    @property
    def role(self) -> str:
        return self.slot.role if self.slot else "added"

    def as_cell(self, spare_id: str) -> Json:
        """In nbformat's shape, with no outputs and no attachments."""
        given = self.slot.cell.json if self.slot else {}
        cell = {
            "id": given.get("id", spare_id),
            "cell_type": self.cell_type,
            "metadata": copy.deepcopy(given.get("metadata", {})),
            "source": self.source,
        }
        return cell | {"execution_count": None, "outputs": []} if self.cell_type == "code" else cell


@dataclass(frozen=True)
class Step:
    """`index` is the place of the step's piece. An `early` step is a definition run ahead."""

    source: str
    index: int
    early: bool = False


@dataclass
class Rebuilt:
    """`recognised` counts the master's cells that were found, and `attempted` the answers.

    Work that is opened to be run also has the `files` that it runs with, and its code in `steps`.
    """

    pieces: list[Piece]
    notes: list[Note]
    recognised: int
    files: Files = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)

    @property
    def attempted(self) -> dict[str, str]:
        return {
            piece.slot.id: piece.source
            for piece in self.pieces
            if piece.slot and piece.is_own and piece.role in ("answer", "written")
        }


def rebuild(master: Master, notebook: Notebook) -> Rebuilt:
    cells = notebook.cells
    match = match_cells(master, cells)
    moved = _moved(master, match)
    added = _added_cells(master, cells, match, moved)
    pieces = list(added[-1])
    for place, slot in enumerate(master.slots):
        at = match.chosen.get(slot.id)
        pieces += [_filled(slot, None if at is None else cells[at]), *added[place]]
    notes = list(_repairs(master, notebook, match, moved))
    return Rebuilt(pieces, notes, len(match.chosen))


def cell_in_words(source: str) -> str:
    """Names a cell that has no id by its first words, which a reader can search for."""
    first_line = source.strip().partition("\n")[0][:40]
    return f"the cell that starts {first_line!r}"


def _filled(slot: Slot, cell: Cell | None) -> Piece:
    if cell is None or slot.role in ("test", "locked") or is_blank(slot, cell):
        return Piece(slot.source, slot.cell_type, slot, attachments=slot.cell.attachments)
    if slot.role == "plain":
        return Piece(cell.source, cell.cell_type, slot, True, cell.skipped, cell.attachments)
    source = code_of(cell) if slot.role == "answer" else cell.source
    return Piece(source, slot.cell_type, slot, is_own=True, attachments=cell.attachments)


def _moved(master: Master, match: Match) -> set[str]:
    ours = [slot.id for slot in master.slots if slot.id in match.chosen]
    theirs = sorted(ours, key=match.chosen.__getitem__)
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return set(ours) - {each for start, _, size in blocks for each in ours[start : start + size]}


def _added_cells(
    master: Master, cells: list[Cell], match: Match, moved: set[str]
) -> dict[int, list[Piece]]:
    """The student's other cells, by the place of the master's cell that they follow."""
    place_of = {slot.id: place for place, slot in enumerate(master.slots)}
    anchors = {at: place_of[each] for each, at in match.chosen.items() if each not in moved}
    copy_of = {at: slot for slot in master.slots for at in match.claims[slot.id]}
    in_use = {match.chosen.get(s.id) for s in master.with_role("answer", "written", "plain")}
    added: dict[int, list[Piece]] = defaultdict(list)
    anchor = -1
    for at, cell in enumerate(cells):
        anchor = anchors.get(at, anchor)
        slot = copy_of.get(at)
        if at in in_use or not cell.source.strip() or (slot and is_as_released(slot, cell)):
            continue
        place = _past_missing_examples(master, match, anchor)
        source = cell.source
        if slot and slot.role in ("test", "locked") and match.chosen.get(slot.id) == at:
            place = place_of[slot.id] - 1  # so that the master's own text has the last word
            source = _own_part(slot, cell)
        if source:
            piece = Piece(source, cell.cell_type, None, True, cell.skipped, cell.attachments)
            added[_clear_of_rivals(master, match, at, place)].append(piece)
    return added


def _own_part(slot: Slot, cell: Cell) -> str:
    """The imports and helpers that a student wrote into a locked cell."""
    if slot.cell_type != "code":
        return "" if same_text(slot.source, cell.source) else cell.source
    theirs, ours = definitions(cell.source), definitions(slot.source)
    return "\n".join(theirs) if set(theirs) - set(ours) else ""


def _past_missing_examples(master: Master, match: Match, place: int) -> int:
    """A cell that stands in for a missing example must not be undone by the restored one."""
    for slot in master.slots[place + 1 :]:
        if slot.role != "plain" or slot.id in match.chosen:
            break
        place += 1
    return place


def _clear_of_rivals(master: Master, match: Match, at: int, place: int) -> int:
    """An attempt that was not chosen must not come between the chosen one and its tests."""
    for first, slot in enumerate(master.slots):
        if slot.role == "answer" and at in match.rivals.get(slot.id, ()):
            tests = master.tests_of(slot)
            last = master.slots.index(tests[-1]) if tests else first
            if at < match.chosen[slot.id]:
                return min(place, first - 1)
            return max(place, last)
    return place


def _repairs(master: Master, notebook: Notebook, match: Match, moved: set[str]) -> Iterator[Note]:
    if not notebook.has_grading_metadata:
        yield Note("The nbgrader metadata was missing; cells were found by id, text and name.")
    if notebook.kernel not in ("", _ANY_PYTHON, master.metadata.get("kernelspec", {}).get("name")):
        yield Note(f"The kernel {notebook.kernel!r} was replaced with the lesson's.")
    for slot in master.with_role("answer", "written"):
        yield from _answer_repairs(slot, notebook, match)
    for slot in master.with_role("test", "locked"):
        yield from _locked_repairs(slot, notebook.cells, match)
    for slot in master.with_role("answer", "written", "test", "locked"):
        if slot.id in moved and match.chosen[slot.id] in match.claims[slot.id]:
            yield Note(f"The cell {slot.id} was out of order and was put back.")
    known = {slot.id for slot in master.slots}
    if extra := [
        c.grade_id for c in notebook.cells if c.role == "test" and c.grade_id not in known
    ]:
        listed = tidy(", ".join(dict.fromkeys(each[:60] for each in extra[:10])))
        yield Note(f"These tests were not run, because this lesson does not have them: {listed}.")
    if lost := [slot for slot in master.with_role("plain") if slot.id not in match.chosen]:
        yield Note(f"Restored {count(len(lost), 'missing text or example cell')}.")


def _answer_repairs(slot: Slot, notebook: Notebook, match: Match) -> Iterator[Note]:
    at, claims, cells = match.chosen.get(slot.id), match.claims[slot.id], notebook.cells
    if at is None:
        text = f"This copy has no cell for {slot.id}. It may be an older copy of the lesson."
        yield Note(text, MISSING_ANSWER + slot.id)
        return
    if at not in claims and (claims or notebook.has_grading_metadata):
        yield Note(f"The answer {slot.id} was taken from {cell_in_words(cells[at].source)}.")
    if cells[at].cell_type != slot.cell_type:
        yield Note(f"The answer {slot.id} was in a {cells[at].cell_type} cell.")
    differing = [
        number
        for number in match.rivals.get(slot.id, ())
        if not same_text(cells[number].source, cells[at].source)
        and not is_loan(slot, cells[number])
    ]
    if differing:
        which = "the last one before its test" if slot.role == "answer" else "the last one"
        yield Note(
            f"{len(differing) + 1} cells hold different answers for {slot.id}, and {which} was "
            "graded. Formgrader shows it in the answer's box, and the others outside it.",
            "two-answers",
        )
    elif len(claims) > 1:
        yield Note(f"The answer cell {slot.id} was duplicated.")


def _locked_repairs(slot: Slot, cells: list[Cell], match: Match) -> Iterator[Note]:
    claims = match.claims[slot.id]
    if not claims:
        yield Note(f"The cell {slot.id} was missing and was restored.")
        return
    cell = cells[match.chosen[slot.id]]
    as_given = is_as_released(slot, cell) or same_text(slot.source, cell.source)
    if not as_given or cell.cell_type != slot.cell_type or cell.skipped:
        yield Note(f"The cell {slot.id} was changed and was restored.")
    if len(claims) > 1:
        yield Note(f"The cell {slot.id} was duplicated.")

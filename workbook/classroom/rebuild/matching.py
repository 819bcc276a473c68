"""Ties a student's cells to the cells of the master: by nbgrader id, text, id, name or place."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from graders.notebooks.cells import Cell
from graders.notebooks.source_code import binds, makes, only_borrows, same_text, squeezed, unfenced
from workbook.classroom.rebuild.master import Master, Slot


@dataclass
class Match:
    """Numbers are places in the student's notebook, and keys are ids of the master's cells.

    `claims` holds all the cells that are copies of a master's cell, and `chosen` the one that
    counts. `rivals` holds the other cells that define the same answer.
    """

    claims: dict[str, list[int]]
    chosen: dict[str, int] = field(default_factory=dict)
    rivals: dict[str, list[int]] = field(default_factory=dict)


def match_cells(master: Master, cells: Sequence[Cell]) -> Match:
    match = Match(_claims(master, cells))
    for slot in master.slots:
        if slot.role not in ("answer", "written") and (claims := match.claims[slot.id]):
            unchanged = [n for n in claims if is_as_released(slot, cells[n])]
            match.chosen[slot.id] = (unchanged or claims)[0]
    untouched = {
        number
        for slot in master.slots
        for number in match.claims[slot.id]
        if is_as_released(slot, cells[number])
    }
    for slot in master.with_role("answer", "written"):
        _choose_answer(master, slot, cells, match, untouched)
    for slot in master.with_role("answer", "written"):
        _choose_by_place(master, slot, cells, match)
    return match


def code_of(cell: Cell) -> str:
    return cell.source if cell.cell_type == "code" else unfenced(cell.source)


def is_as_released(slot: Slot, cell: Cell) -> bool:
    return same_text(cell.source, slot.cell.source)


def is_blank(slot: Slot, cell: Cell) -> bool:
    return not cell.source.strip() or is_as_released(slot, cell)


def is_loan(slot: Slot, cell: Cell) -> bool:
    return any(only_borrows(code_of(cell), name) for name in slot.names)


def _claims(master: Master, cells: Sequence[Cell]) -> dict[str, list[int]]:
    by_grade_id = {slot.id: [slot] for slot in master.slots if slot.role != "plain"}
    by_text: dict[str, list[Slot]] = {}
    for slot in master.slots:
        by_text.setdefault(squeezed(slot.cell.source), []).append(slot)
    certain = [by_grade_id.get(c.grade_id) or by_text.get(squeezed(c.source), []) for c in cells]
    place = {slot.id: number for number, slot in enumerate(master.slots)}
    claims: dict[str, list[int]] = {slot.id: [] for slot in master.slots}
    reached = -1
    for number, by_id in enumerate(_by_cell_id(master, cells, certain)):
        ahead = [slot for slot in certain[number] if place[slot.id] > reached]
        if found := by_id or ahead or certain[number]:
            claims[found[0].id].append(number)
            reached = place[found[0].id]
    return claims


def _by_cell_id(
    master: Master, cells: Sequence[Cell], certain: list[list[Slot]]
) -> list[list[Slot]]:
    """The slot that each cell's id names.

    Tools such as nbstripout number the cells afresh. So if any id contradicts a cell's nbgrader
    id or its unchanged text, no id is trusted.
    """
    slots = {label: slot for slot in master.slots for label in slot.cell.labels}
    named = [[slots[label] for label in cell.labels if label in slots][-1:] for cell in cells]
    pairs = zip(named, certain, strict=True)
    if any(by_id and known and by_id[0] not in known for by_id, known in pairs):
        return [[] for _ in cells]
    return named


def _choose_answer(
    master: Master, slot: Slot, cells: Sequence[Cell], match: Match, untouched: set[int]
) -> None:
    """Of the cells that hold an attempt, the one that Run All would leave for the test."""
    claims = match.claims[slot.id]
    changed = [number for number in claims if not is_blank(slot, cells[number])]
    defining = [
        number
        for number, cell in enumerate(cells)
        if number not in untouched and _defines(slot, cell, is_its_cell=number in claims)
    ]
    own = [number for number in defining if not is_loan(slot, cells[number])]
    if any(number in changed for number in own):  # then a copy in a text cell is only a remark
        own = [n for n in own if n in changed or cells[n].cell_type == "code"]
    elif any(cells[number].cell_type == "code" for number in own):
        own = [n for n in own if cells[n].cell_type == "code"]
    attempts = own or defining or changed
    if not attempts:
        if claims:
            match.chosen[slot.id] = claims[0]
        return
    tests = master.tests_of(slot)
    test_at = min((match.chosen[t.id] for t in tests if t.id in match.chosen), default=len(cells))
    chosen = ([number for number in attempts if number <= test_at] or attempts)[-1]
    match.chosen[slot.id] = chosen
    match.rivals[slot.id] = [
        number
        for number in defining or changed
        if number != chosen and (number in attempts or cells[number].cell_type == "code")
    ]


def _defines(slot: Slot, cell: Cell, *, is_its_cell: bool) -> bool:
    if cell.skipped and not is_its_cell:
        return False
    code = code_of(cell)
    return any(
        name in code and (name in binds(code) if is_its_cell else makes(code, name))
        for name in slot.names
    )


def _choose_by_place(master: Master, slot: Slot, cells: Sequence[Cell], match: Match) -> None:
    """For an answer that has no name to go by: a stray cell where the answer should stand."""
    at = match.chosen.get(slot.id)
    if slot.names or (at is not None and not is_blank(slot, cells[at])):
        return
    place = master.slots.index(slot)
    before = [match.chosen[s.id] for s in master.slots[:place] if s.id in match.chosen]
    known = {number for claims in match.claims.values() for number in claims}
    known |= set(match.chosen.values())
    strays = []
    for number in range(before[-1] + 1 if before else 0, len(cells)):
        if number in known and number not in match.claims[slot.id]:
            break
        if number not in known and cells[number].source.strip():
            strays.append(number)
    fitting = [number for number in strays if cells[number].cell_type == slot.cell_type]
    if found := fitting or (strays if slot.role == "written" else []):
        match.chosen[slot.id], match.rivals[slot.id] = found[-1], found[:-1]

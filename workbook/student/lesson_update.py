"""Carries a student's work into the newest edition of a lesson."""

import json
from dataclasses import replace
from pathlib import Path

from graders.notebooks.cells import Json, Notebook
from graders.notebooks.paths import LESSONS, visible_files
from graders.notebooks.reading import read_notebook
from workbook.classroom.rebuild.master import Master, load_master, master_from
from workbook.classroom.rebuild.notebook import MISSING_ANSWER, Piece, rebuild
from workbook.student.editions import given_marks, mark_of, mark_of_file
from workbook.student.folder import notebook_path, reset


def update_lesson(folder: Path, source: Path) -> list[str]:
    """The student's answers, added cells, edited examples and edited files are kept.

    Of an instructor's lesson we know no earlier edition, so its new text and files always win.
    Returns a line on what was done, and one for each thing that the student should look at.
    """
    name, is_packaged = source.name, source.parent == LESSONS
    master = load_master(name) if is_packaged else master_from(source, source)
    old = read_notebook(folder / notebook_path(name), bounded=False)
    given = given_marks(folder, name) if is_packaged else _probably_given(old, master)
    locked = {slot.id: slot.cell for slot in master.with_role("locked", "test")}
    renewed = [locked.get(c.grade_id, c) if mark_of(c.source) in given else c for c in old.cells]
    rebuilt = rebuild(master, replace(old, cells=renewed))
    own = [each.is_own and mark_of(each.source) not in given for each in rebuilt.pieces]
    cells = [
        _cell(piece, is_own, place)
        for place, (piece, is_own) in enumerate(zip(rebuilt.pieces, own, strict=True))
        if piece.slot or is_own
    ]
    notebook = master.notebook_of(cells)
    edited = {
        name / file: own_file.read_bytes()
        for file in visible_files(source)
        if (own_file := folder / name / file).is_file()
        and mark_of_file(own_file) not in {*given, mark_of_file(source / file)}
        and name / file != notebook_path(name)
    }
    doubts = [n.text for n in rebuilt.notes if n.doubt and not n.doubt.startswith(MISSING_ANSWER)]
    if not is_packaged:
        doubts += [f"{file} was replaced. Yours is with your old copy." for file in edited]
    files = {notebook_path(name): json.dumps(notebook, indent=1, ensure_ascii=False).encode()}
    kept = reset(folder, name, files | edited if is_packaged else files, source)
    return [f"Updated {name}, with {sum(own)} of your own cells. Your old copy is {kept}", *doubts]


def _probably_given(old: Notebook, master: Master) -> set[str]:
    texts = {slot.id for slot in master.with_role("plain") if slot.cell_type == "markdown"}
    cells = [c for c in old.cells if c.role in ("locked", "test") or c.json.get("id") in texts]
    return {mark_of(cell.source) for cell in cells}


def _cell(piece: Piece, is_own: bool, place: int) -> Json:
    if piece.slot and not is_own:
        return piece.slot.cell.json | {"id": piece.slot.cell.json.get("id", f"given-{place}")}
    cell = piece.as_cell(f"yours-{place}")
    if piece.attachments and piece.cell_type != "code":
        cell["attachments"] = piece.attachments
    return cell

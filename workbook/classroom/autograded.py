"""The graded notebook in `autograded/`, and the record of the grading that its metadata holds."""

import copy
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from nbformat import from_dict
from nbgrader.preprocessors import LimitOutput
from nbgrader.utils import rmtree
from traitlets.config import Config

from graders.notebooks.cells import Json
from graders.notebooks.reading import Ungradable, read_notebook
from graders.notebooks.source_code import same_text
from workbook.running.marking import Mark, Marked
from workbook.running.scratch import write_files
from workbook.submissions.master import Master
from workbook.submissions.rebuilding import Note, Piece

_KEY = "workbook"
_VERSION = 1
_INVISIBLE = "\N{WORD JOINER}"


@dataclass(frozen=True)
class Record:
    """`fingerprint` covers all that the marks depend on."""

    fingerprint: str
    could_not_grade: bool
    marks: dict[str, Mark]
    notes: list[Note]

    @property
    def doubts(self) -> list[str]:
        return [note.text for note in self.notes if note.doubt]


@dataclass(frozen=True)
class Autograded:
    """`record` is None if `nbgrader autograde` made the notebook. `sources` go by grade id."""

    record: Record | None
    sources: dict[str, str]

    def holds(self, grade_id: str, source: str) -> bool:
        kept = self.sources.get(grade_id, "")
        return same_text(kept.replace(_INVISIBLE, ""), source.replace(_INVISIBLE, ""))


def read_autograded(folder: Path, lesson: str) -> Autograded | None:
    try:
        notebook = read_notebook(folder / f"{lesson}.ipynb", bounded=False)
        sources = {cell.grade_id: cell.source for cell in notebook.cells}
        kept = notebook.metadata.get(_KEY)
        return Autograded(_record(kept) if kept else None, sources)
    except (Ungradable, KeyError, TypeError, AttributeError):
        return None


def write_autograded(
    folder: Path, master: Master, marked: Marked, fingerprint: str, config: Config
) -> None:
    """The folder is made aside and moved in whole, so that no one finds half of it."""
    marks = {
        name: {key: value for key, value in asdict(mark).items() if key != "feedback"}
        for name, mark in marked.marks.items()
    }
    record = {
        "version": _VERSION,
        "fingerprint": fingerprint,
        "could_not_grade": marked.could_not_grade,
        "marks": marks,
        "notes": [asdict(note) for note in marked.notes],
    }
    document = {
        "cells": _cells(marked, LimitOutput(config=config)),
        "metadata": master.metadata | {_KEY: record},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    draft = folder.with_name(f".{folder.name}.draft")
    if draft.exists():
        rmtree(draft)
    draft.mkdir(parents=True)
    write_files(draft, marked.files | {f"{master.name}.ipynb": json.dumps(document).encode()})
    if folder.exists():
        rmtree(folder)
    draft.rename(folder)


def _record(kept: Json) -> Record:
    marks = {name: Mark(**mark) for name, mark in kept["marks"].items()}
    notes = [Note(**note) for note in kept["notes"]]
    return Record(kept["fingerprint"], kept["could_not_grade"], marks, notes)


def _cells(marked: Marked, limit: LimitOutput) -> list[Json]:
    cells, count = [], 0
    for index, piece in enumerate(marked.pieces):
        cell = _cell(piece, f"added-cell-{index}")
        if result := marked.results.get(index):
            cell["execution_count"] = count = count + 1
            if result.outputs:
                cell["outputs"] = result.outputs
                cell, _ = limit.preprocess_cell(from_dict(cell), {}, index)
        cells.append(cell)
    return cells


def _cell(piece: Piece, spare_id: str) -> Json:
    given = piece.slot.cell.json if piece.slot else {}
    cell = {
        "id": given.get("id", spare_id),
        "cell_type": piece.cell_type,
        "metadata": copy.deepcopy(given.get("metadata", {})),
        "source": piece.source,
    }
    if piece.cell_type == "code":
        return cell | {"execution_count": None, "outputs": []}
    if piece.is_own:
        cell |= {"cell_type": "markdown", "source": _without_html(piece.source)}
    if images := _images(piece.attachments):
        cell["attachments"] = images
    return cell


def _without_html(markdown: str) -> str:
    """Formgrader would run a student's HTML. An invisible character stops a tag from being one."""
    return re.sub(r"<(?=[A-Za-z/!?])", f"<{_INVISIBLE}", markdown)


def _images(attachments: Any) -> Json:
    def is_image(bundle: Any) -> bool:
        return isinstance(bundle, dict) and all(
            re.fullmatch(r"image/[\w+]+", mime)
            and isinstance(data, str)
            and re.fullmatch(r"[\w+/=\s]*", data, re.ASCII)
            for mime, data in bundle.items()
        )

    found = attachments if isinstance(attachments, dict) else {}
    return {name: bundle for name, bundle in found.items() if bundle and is_image(bundle)}

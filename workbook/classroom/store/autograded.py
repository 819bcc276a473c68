"""The graded notebook in `autograded/`, the record in its metadata, and the earlier attempts."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from nbformat import from_dict
from nbgrader.preprocessors import LimitOutput

from graders.notebooks.cells import Json
from graders.notebooks.reading import Ungradable, read_notebook
from graders.notebooks.source_code import same_text
from workbook.classroom.rebuild.inert import INVISIBLE, inert_attachments, inert_markdown
from workbook.classroom.rebuild.master import Master
from workbook.classroom.rebuild.notebook import Note, Piece
from workbook.classroom.run.marks import VISIBLE_OUTPUTS, Marked
from workbook.classroom.run.results import Mark
from workbook.errors import WorkbookError
from workbook.files import write_whole

_KEY = "workbook"
_VERSION = 2
UNNAMED_DOUBT = "repaired"
"""The reason for every doubt that was stored before doubts had reasons."""


@dataclass(frozen=True)
class Inputs:
    """Fingerprints of what was graded, against what and by what; and the time for each cell.

    They are empty for a grading by stock nbgrader, or in a record of version 1.
    """

    work: str = ""
    lesson: str = ""
    grader: str = ""
    seconds: float = 0


@dataclass(frozen=True)
class Record:
    """`offer` holds the scores that the grader in `inputs` would give in place of `marks`."""

    inputs: Inputs = field(default_factory=Inputs)
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    could_not_grade: bool = False
    retry: bool = False
    offer: dict[str, float | None] | None = None

    @property
    def scores(self) -> dict[str, float | None]:
        return {name: mark.score for name, mark in self.marks.items()}

    @property
    def reasons(self) -> list[str]:
        """Why this grading sets Formgrader's flag, unless the instructor has settled that."""
        return sorted({note.doubt for note in self.notes} - {""})

    @property
    def offer_in_words(self) -> str:
        def show(score: float | None) -> str:
            return "none" if score is None else f"{score:g}"

        offer, scores = self.offer or {}, self.scores
        moved = [name for name, score in offer.items() if score != scores.get(name)]
        return ", ".join(f"{n} from {show(scores.get(n))} to {show(offer[n])}" for n in moved)


class GradedText:
    """The text of the cells that were graded."""

    def __init__(self, folder: Path, lesson: str) -> None:
        try:
            self.cells = read_notebook(folder / f"{lesson}.ipynb", bounded=False).cells
        except Ungradable:
            self.cells = []

    def has(self, grade_id: str) -> bool:
        return any(cell.grade_id == grade_id for cell in self.cells)

    def holds(self, source: str, grade_id: str | None = None) -> bool:
        """Whether that cell had this text; or with no id, whether any had."""
        return any(
            same_text(cell.source.replace(INVISIBLE, ""), source.replace(INVISIBLE, ""))
            for cell in self.cells
            if grade_id in (None, cell.grade_id)
        )


def read_record(folder: Path, lesson: str) -> Record | None:
    """None if there is no graded notebook. The record is empty if stock nbgrader made it."""
    try:
        kept = json.loads((folder / f"{lesson}.ipynb").read_bytes())["metadata"].get(_KEY)
        if not kept:
            return Record()
        if kept["version"] > _VERSION:
            raise WorkbookError(f"{folder} was graded by a newer workbook. Upgrade this one.")
        return Record(
            Inputs(**kept.get("inputs", {})),
            {name: Mark(**mark) for name, mark in kept["marks"].items()},
            [Note(note["text"], _reason(note["doubt"])) for note in kept["notes"]],
            kept["could_not_grade"],
            kept.get("retry", False),
            kept.get("offer"),
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _reason(doubt: str | bool) -> str:
    return doubt if isinstance(doubt, str) else UNNAMED_DOUBT * doubt


def rewrite_record(folder: Path, lesson: str, record: Record) -> None:
    document = json.loads((path := folder / f"{lesson}.ipynb").read_bytes())
    document["metadata"][_KEY] = _stored(record)
    path.chmod(0o644)  # nbgrader leaves it read-only, and Windows would not replace it
    write_whole(path, json.dumps(document).encode())


def graded_notebook(master: Master, marked: Marked, record: Record, limit: LimitOutput) -> bytes:
    cells, count = [], 0
    for index, piece in enumerate(marked.pieces):
        cell = _cell(piece, f"added-cell-{index}")
        if result := marked.results.get(index):
            cell["execution_count"] = count = count + 1
            cell["outputs"] = result.outputs
            if result.outputs and limit.enabled:
                cell, _ = limit.preprocess_cell(from_dict(cell), {}, index)
        if marked.visible and (shown := marked.visible.results.get(index)):
            cell["metadata"][VISIBLE_OUTPUTS] = shown.outputs
        cells.append(cell)
    return json.dumps(master.notebook_of(cells, **{_KEY: _stored(record)})).encode()


def attempts_in(folder: Path) -> list[Path]:
    """The oldest first."""
    numbered = [each for each in folder.glob("*") if each.name.isdecimal()]
    return sorted(numbered, key=lambda each: int(each.name))


def next_attempt(folder: Path) -> Path:
    return folder / str(max((int(each.name) for each in attempts_in(folder)), default=0) + 1)


def _stored(record: Record) -> Json:
    marks = {name: replace(mark, feedback="") for name, mark in record.marks.items()}
    return {"version": _VERSION} | asdict(replace(record, marks=marks))


def _cell(piece: Piece, spare_id: str) -> Json:
    cell = piece.as_cell(spare_id)
    if piece.cell_type == "code":
        return cell
    if piece.is_own:
        cell |= {"cell_type": "markdown", "source": inert_markdown(piece.source)}
    if images := inert_attachments(piece.attachments):
        cell["attachments"] = images
    return cell

"""Moodle. Its numbers are new for each assignment, and its headings and dates are translated."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import PurePosixPath

from workbook.classroom.platforms.dates import date_in
from workbook.classroom.platforms.platform import Attempt, Person, Platform, PlatformRow
from workbook.classroom.platforms.sheets import Row, Sheet, key_of, number_in, plain
from workbook.classroom.rebuild.archives import Archive

_ENTRY = re.compile(r"(?:.*/)?([^/]*?)_(\d+)_assignsubmission_([a-z]+)(?:_?/|_)(.+)", re.S)
_EMAIL = re.compile(r"[^\s@<>]{1,64}@[\w.-]+")
_IDENTIFIER = (
    "Identifier",
    "Identifiant",
    "Identificador",
    "Identificatie",
    "Identificativo",
    "ID",
)
_NAME = ("Full name", "Vollständiger Name", "Nom complet", "Nombre completo", "Volledige naam")
_GRADE = ("Grade", "Bewertung", "Note", "Calificación", "Cijfer", "Beoordeling", "Valutazione")
_STATUS = ("Status", "Statut", "Estado", "Stato")
_DRAFT = re.compile(r"draft|entwurf|brouillon|borrador|ontwerp|concept|bozza|rascunho|utkast", re.I)
_DUE = (
    "Due date",
    "Fälligkeitsdatum",
    "Date de remise",
    "Fecha de entrega",
    "Uiterste inleverdatum",
)
_SHORT = 100
"""No name or date is longer. A longer cell is a student's online text, or a comment."""


@dataclass(frozen=True)
class _Columns:
    """Places in the worksheet. `submitted` and `graded` hold the times of the last changes."""

    identifier: int
    name: int | None
    grade: int
    maximum: int
    submitted: int
    graded: int


class Moodle(Platform):
    name = "moodle"
    export = "the assignment's Download grading worksheet"
    is_export_per_lesson = True
    skips_grades_over_maximum = True
    feedback_advice = "Upload it with the assignment's Upload multiple feedback files in a zip."
    upload_advice = (
        "Upload it with Upload grading worksheet, before the feedback files. If those are there "
        'already, tick "Allow updating records that have been modified more recently in Moodle '
        'than in the spreadsheet", or Moodle skips the rows.'
    )

    def is_header(self, cells: Row) -> bool:
        return _find_columns(tuple(cells)) is not None

    def person(self, sheet: Sheet, row: Row) -> Person | None:
        at = _columns(sheet)
        if not (number := re.search(r"\d+$", row[at.identifier].strip())):
            return None
        email = "" if (place := _email_column(sheet)) is None else row[place].strip()
        first, _, last = (
            "" if at.name is None or at.name == place else plain(row[at.name])
        ).rpartition(" ")
        own_number = sheet.cell(row, "ID number", "ID-Nummer")
        login = sheet.cell(row, "Username", "Anmeldename")
        group = sheet.cell(row, "Group", "Gruppe", "Groupe", "Grupo", "Groep", "Gruppo")
        student = email.lower() or login or own_number or f"participant-{number[0]}"
        when = _time(row[at.submitted])
        return Person(student, number[0], first, last, email, own_number, group, when)

    def read_row(self, sheet: Sheet, row: Row, column: int) -> PlatformRow:
        """A year in the status is an extension's. Another date may be a deadline of their own."""
        at, status = _columns(sheet), sheet.cell(row, *_STATUS)
        dated = [status, sheet.cell(row, *_DUE)]
        deadlines = [date_in(each) or each for each in dated if re.search(r"\d{4}|\d/\d", each)]
        if not sheet.columns(*_DUE, "Identifier"):
            known = {at.submitted, at.graded, sheet.column(*_STATUS)}
            deadlines += [
                f"{sheet.header[place]}, {cell}"
                for place, cell in enumerate(row)
                if place not in known and len(cell) < _SHORT and date_in(cell)
            ]
        grade, is_draft = row[column].strip(" -"), bool(_DRAFT.match(status))
        return PlatformRow("Moodle", grade, _time(row[at.submitted]), is_draft, tuple(deadlines))

    def made(self, path: PurePosixPath) -> bool:
        return "_assignsubmission_" in str(path)

    def attempts(self, archive: Archive, people: Sequence[Person]) -> Iterator[Attempt]:
        for path in archive.entries:
            if found := _ENTRY.fullmatch(str(path)):
                label, key, _, name = found.groups()
                feedback = f"{label}_{key}_assignsubmission_file/feedback.html"
                yield Attempt(key, label, "", feedback, files={name: path})

    def owners(self, attempt: Attempt, people: Sequence[Person]) -> list[list[Person]]:
        """A group's folder has the group's number, which is nobody's participant number."""
        group = [p for p in people if p.group and key_of(p.group) == key_of(attempt.label)]
        return [group] if group else super().owners(attempt, people)

    def grade_columns(self, sheet: Sheet, lesson: str) -> list[int]:
        return [_columns(sheet).grade]

    def kept_columns(self, sheet: Sheet, grades: Sequence[int]) -> list[int]:
        """Not the feedback comments: the export's copy would replace any that were typed since."""
        at = _columns(sheet)
        kept = {at.identifier, at.name, _email_column(sheet), at.grade, at.maximum, at.graded}
        return sorted(place for place in kept if place is not None)

    def maximum(self, sheet: Sheet, column: int) -> str:
        cells = (row[_columns(sheet).maximum] for row in sheet.rows)
        return next(filter(number_in, cells), "")


def _time(cell: str) -> str:
    return date_in(cell) or cell.strip(" -")


def _columns(sheet: Sheet) -> _Columns:
    found = _find_columns(tuple(sheet.header))
    assert found, "a sheet is Moodle's only if it has these columns"
    return found


@functools.cache
def _find_columns(header: tuple[str, ...]) -> _Columns | None:
    """The headings of the two times start alike in any language, and end in brackets.

    Where we do not know the language, the word in the last brackets is the grade's heading, and
    the other columns are in Moodle's own order.
    """
    sheet = Sheet(list(header), [])
    matches = (re.fullmatch(r"(.+)\((.+)\)", plain(each)) for each in header)
    bracketed = [(at, found) for at, found in enumerate(matches) if found]
    for first, second in combinations(bracketed, 2):
        if key_of(first[1][1]) != key_of(second[1][1]) or second[1][2].isdecimal():
            continue
        if Sheet([first[1][2]], []).columns(*_GRADE):
            first, second = second, first
        if (grade := sheet.column(second[1][2], *_GRADE)) is None:
            continue
        identifier, name = sheet.column(*_IDENTIFIER) or 0, sheet.column(*_NAME)
        if name is None and grade > 2 and sheet.column(*_STATUS) != 1:  # or else it is anonymous
            name = 1
        maximums = (at for at, text in enumerate(header) if re.search("max|bestwert", text, re.I))
        maximum = next(maximums, min(grade + 1, len(header) - 1))
        return _Columns(identifier, name, grade, maximum, first[0], second[0])
    return None


def _email_column(sheet: Sheet) -> int | None:
    rows = sheet.rows[:20]
    places = range(len(sheet.header))
    return next((at for at in places if any(_EMAIL.fullmatch(r[at].strip()) for r in rows)), None)

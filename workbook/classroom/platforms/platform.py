"""What the rest of the workbook needs to know about a learning platform."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from workbook.classroom.platforms.sheets import Row, Sheet, plain
from workbook.classroom.rebuild.archives import Archive

Grades = dict[int, dict[int, float | str]]
"""Cells to set, by the column and then the row of an export."""


@dataclass(frozen=True)
class Person:
    """`key` is how the platform knows them, and `id` how the course does.

    `handed_in` is a time as the platform wrote it, for an export that has one.
    """

    id: str
    key: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    number: str = ""
    group: str = ""
    handed_in: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass(frozen=True)
class Attempt:
    """One handing-in. `files` maps the student's own names to paths in the zip.

    `key` and `label` are what the zip says of its owner. Attempts sort by `order`. `times` are
    spellings of when it came in, the best first. `feedback` is the name under which the platform
    takes a page back.
    """

    key: str
    label: str
    order: str
    feedback: str
    times: tuple[str, ...] = ()
    is_late: bool | None = None
    files: dict[str, PurePosixPath] = field(default_factory=dict)


@dataclass(frozen=True)
class PlatformRow:
    """What an export says about one student's work on one lesson. `grade` is the cell's text.

    `handed_in` is the time of their last change. `deadlines` are texts that may give more time.
    """

    platform: str = ""
    grade: str = ""
    handed_in: str = ""
    is_draft: bool = False
    deadlines: tuple[str, ...] = ()

    @property
    def is_excused(self) -> bool:
        return self.grade.casefold() in ("ex", "excused", "exempt")


class Platform(ABC):
    name: str
    export: str
    """Which file `workbook roster` needs, in the platform's words."""
    is_export_per_lesson = False
    skips_grades_over_maximum = False
    excused = ""
    """The cell that excuses a student, if an upload can do that."""
    feedback_advice: str
    upload_advice = ""
    grade_heading: str
    """A pattern for the heading of a column of grades."""
    maximum_heading: str
    """One that finds the maximum in such a heading."""
    identity: tuple[str, ...]
    """The headings of the columns that tell the platform whose row it is."""

    def ask_for_export(self, lesson: str | None) -> str:
        option = f" --lesson {lesson}" if self.is_export_per_lesson else ""
        return f"Get it from {self.export}, and run `workbook roster FILE{option}`."

    @abstractmethod
    def is_header(self, cells: Row) -> bool:
        """Whether this is the header of one of its exports."""

    @abstractmethod
    def person(self, sheet: Sheet, row: Row) -> Person | None:
        """None for a row that is not a real student's."""

    def read_row(self, sheet: Sheet, row: Row, column: int) -> PlatformRow:
        """`column` is the lesson's."""
        return PlatformRow(self.name.title(), row[column].strip(" -"))

    @abstractmethod
    def made(self, path: PurePosixPath) -> bool:
        """Whether an entry of a zip is named in this platform's way."""

    @abstractmethod
    def attempts(self, archive: Archive, people: Sequence[Person]) -> Iterator[Attempt]:
        """An attempt may come in several parts, with one `key` and `order`."""

    def owners(self, attempt: Attempt, people: Sequence[Person]) -> list[list[Person]]:
        """Each reading of whose work it is: one person, or a group."""
        return [[each] for each in people if each.key.casefold() == attempt.key.casefold()]

    def is_of_a_group(self, attempt: Attempt, owner: Person) -> bool:
        """Whether the work may also be that of others, whom the platform does not name."""
        return False

    def grade_columns(self, sheet: Sheet, lesson: str) -> list[int]:
        """Those that could take this lesson's grades, because they have its whole id."""
        named = re.compile(rf"(?<!\w){re.escape(lesson)}(?!\w)", re.I)
        return [
            at
            for at, text in enumerate(sheet.header)
            if named.search(text) and re.search(self.grade_heading, plain(text), re.I)
        ]

    def kept_columns(self, sheet: Sheet, grades: Sequence[int]) -> list[int]:
        """The columns of the file that goes back, in order."""
        return [*sorted(sheet.columns(*self.identity)), *grades]

    def maximum(self, sheet: Sheet, column: int) -> str:
        """What the platform thinks that a column is out of, as it writes that, or ""."""
        found = re.search(self.maximum_heading, sheet.header[column], re.I)
        return found[1] if found else ""

    def upload(self, sheet: Sheet, grades: Grades) -> Sheet:
        """Only the rows that get grades. Each of `grades`' columns must have the same rows."""
        rows = {place: list(sheet.rows[place]) for cells in grades.values() for place in cells}
        for column, cells in grades.items():
            sign = "," if re.search(r"\d,\d", self.maximum(sheet, column)) else "."
            for place, cell in cells.items():
                text = cell if isinstance(cell, str) else f"{round(cell, 2):g}"
                rows[place][column] = text.replace(".", sign)
        kept = self.kept_columns(sheet, sorted(grades))
        table = [sheet.header, *(rows[place] for place in sorted(rows))]
        header, *body = ([row[place] for place in kept] for row in table)
        return Sheet(header, body)


def has_columns(cells: Row, *names: str) -> bool:
    return len(Sheet(cells, []).columns(*names)) == len(names)

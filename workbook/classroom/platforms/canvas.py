"""Canvas. Its zip is flat, and says of time only whether the work was late."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from workbook.classroom.platforms.platform import Attempt, Grades, Person, Platform, has_columns
from workbook.classroom.platforms.sheets import Row, Sheet
from workbook.classroom.rebuild.archives import Archive
from workbook.classroom.rebuild.spelling import spelling_of

_FIELDS = re.compile(r"(?=_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$)")
_REPEAT = re.compile(r"-(\d{1,2}|[0-9a-f-]{36})(?=\.(py|ipynb)$)")


class Canvas(Platform):
    name = "canvas"
    export = "Grades > Export"
    feedback_advice = "Upload it on the assignment's page, with Re-Upload Submissions."
    upload_advice = (
        "Upload it with Grades > Import. If this course has a late rule, turn off the deduction "
        "under Late Policies in Canvas's gradebook settings, or late work loses points twice."
    )
    excused = "EX"
    grade_heading = r"\(\d+\)\s*$"
    identity = (
        *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
        *("Integration ID", "Root Account", "Section"),
    )

    def is_header(self, cells: Row) -> bool:
        is_named = has_columns(cells, "Student") or has_columns(cells, "LastName", "FirstName")
        has_grades = any(re.search(self.grade_heading, each) for each in cells)
        is_canvas = has_grades or has_columns(cells, "SIS Login ID")
        return is_named and is_canvas and has_columns(cells, "ID", "Section")

    def person(self, sheet: Sheet, row: Row) -> Person | None:
        last, _, first = (part.strip() for part in sheet.cell(row, "Student").partition(","))
        last, first = last or sheet.cell(row, "LastName"), first or sheet.cell(row, "FirstName")
        key, number = sheet.cell(row, "ID"), sheet.cell(row, "SIS User ID")
        if not key or ((first, last) == ("Test", "Student") and not number):
            return None
        login = sheet.cell(row, "SIS Login ID")
        return Person(login or key, key, first, last, login * ("@" in login), number)

    def made(self, path: PurePosixPath) -> bool:
        return bool(_FIELDS.search(path.name) or re.match(r"(LATE_)?anon_\w+_\d+_", path.name))

    def attempts(self, archive: Archive, people: Sequence[Person]) -> Iterator[Attempt]:
        """A name can hold digits too, so a user id on the roster decides where it ends."""
        known = {each.key for each in people}
        found = [
            (path, next((m for m in readings if m[1] in known), readings[0]))
            for path in archive.entries
            if "anon" not in path.name.split("_")[:2]
            and (readings := list(_FIELDS.finditer(path.name)))
        ]
        found.sort(key=lambda pair: (pair[0].suffix == ".ipynb", int(pair[1][2] or 0)))
        latest = {match[1]: (path, match) for path, match in found}
        names = {(match[1], match[3]) for _, match in found}
        for path, match in found:
            (main, fields), label = latest[match[1]], path.name[: match.start()]
            name = match[3] or match[4]
            name = name if (match[1], _REPEAT.sub("", name)) in names else _REPEAT.sub("", name)
            yield Attempt(
                key=match[1],
                label=label.removesuffix("_LATE"),
                order=(fields[2] or "0").zfill(20),
                feedback=f"{main.stem}.html",
                is_late=label.endswith("_LATE"),
                files={name: path},
            )

    def is_of_a_group(self, attempt: Attempt, owner: Person) -> bool:
        """A group's file has the group's name and one member's id."""
        return bool(owner.name) and sorted(spelling_of(attempt.label)) != sorted(
            spelling_of(owner.name)
        )

    def maximum(self, sheet: Sheet, column: int) -> str:
        above = [row for row in sheet.rows[:2] if row[0].strip() and not sheet.cell(row, "ID")]
        return above[0][column] if above else ""

    def upload(self, sheet: Sheet, grades: Grades) -> Sheet:
        """Canvas reads a decimal comma only in a file with semicolons."""
        upload = super().upload(sheet, grades)
        return replace(upload, separator=";") if sheet.separator == ";" else upload

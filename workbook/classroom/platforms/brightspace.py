"""Brightspace. The numbers in its zip are in no export, so owners are found by their names."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from workbook.classroom.platforms.dates import date_in
from workbook.classroom.platforms.platform import Attempt, Person, Platform, has_columns
from workbook.classroom.platforms.sheets import Row, Sheet
from workbook.classroom.rebuild.archives import Archive
from workbook.classroom.rebuild.spelling import spelling_of

_ENTRY = re.compile(
    r"(?:.*/)?(?P<folder>(?P<key>\d+)-\d+ ?- ?(?P<label>[^/]+?) ?- ?"
    r"(?P<date>(?:[^/-]*\d{4}|\d{4}-\d\d-\d\d),? [^/-]*?\d\d[^/-]*?))(?:/| ?- ?)(?P<name>.+)",
    re.S,
)


class Brightspace(Platform):
    name = "brightspace"
    export = "Grades > Enter Grades > Export, with the usernames and names"
    feedback_advice = "Upload it with the assignment's Add Feedback Files."
    grade_heading = "Points Grade"
    maximum_heading = r"Max\W?Points\W*([\d.,]+)"
    identity = ("OrgDefinedId", "Username")

    def is_header(self, cells: Row) -> bool:
        return has_columns(cells, "End-of-Line Indicator")

    def person(self, sheet: Sheet, row: Row) -> Person | None:
        login, number = (sheet.cell(row, name).lstrip("#") for name in ("Username", "OrgDefinedId"))
        first, last, email = (
            sheet.cell(row, name) for name in ("First Name", "Last Name", "Email")
        )
        return Person(login or number, login or number, first, last, email, number)

    def made(self, path: PurePosixPath) -> bool:
        return bool(re.search(r"(^|/)\d+-\d+ ?- ?\D.*-|(^|/)\d+-\d+ - .+-", str(path)))

    def attempts(self, archive: Archive, people: Sequence[Person]) -> Iterator[Attempt]:
        for path in archive.entries:
            if (m := _ENTRY.fullmatch(str(path))) and (time := date_in(m["date"])):
                feedback = f"{m['folder']}/feedback.html"
                yield Attempt(
                    m["key"], m["label"], time, feedback, (time,), files={m["name"]: path}
                )

    def owners(self, attempt: Attempt, people: Sequence[Person]) -> list[list[Person]]:
        """The label is a name, with perhaps a username or a student number before or after it."""
        label, words = spelling_of(attempt.label), re.split(r"[ _]", attempt.label)
        ends = {words[0], words[-1]} if words[2:] else set()

        def is_named(person: Person, extra: str) -> bool:
            names = (person.name, person.last_name + person.first_name)
            return any(label in map(spelling_of, (extra + name, name + extra)) for name in names)

        def ids(person: Person) -> set[str]:
            return {each.casefold() for each in (person.key, person.number) if each}

        def could_be_theirs(person: Person, word: str) -> bool:
            """An id of a kind that the export left out."""
            return not person.number if word.isdigit() else word.islower() and len(ids(person)) == 1

        return (
            [[p] for p in people if any(is_named(p, each) for each in ids(p))]
            or [[p] for p in people if is_named(p, "")]
            or [[p] for p in people if ids(p) & {w.casefold() for w in ends if not w.istitle()}]
            or [[p] for p in people if any(could_be_theirs(p, w) and is_named(p, w) for w in ends)]
        )

    def kept_columns(self, sheet: Sheet, grades: Sequence[int]) -> list[int]:
        return [*sheet.columns(*self.identity), *grades, *sheet.columns("End-of-Line Indicator")]

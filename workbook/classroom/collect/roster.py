"""Takes a class list or a platform's export into the gradebook, and keeps the export."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nbgrader.api import Student

from graders.kit.wording import count
from workbook.classroom.course import Course
from workbook.classroom.platforms import PLATFORMS
from workbook.classroom.platforms.platform import Person, Platform, has_columns
from workbook.classroom.platforms.sheets import Row, Sheet, read_sheet
from workbook.classroom.store.exports import Export, export_path, load_export
from workbook.errors import WorkbookError
from workbook.files import writing_after

_ID = ("id", "student id", "username", "user id", "login")
_EMAIL = ("email", "email address")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.I)


def read_rows(path: Path, key: str, columns: Collection[str]) -> list[dict[str, str | None]]:
    """For nbgrader's own import: the rows under a header with `key`. An empty cell is None."""
    if not (sheet := read_sheet(path, lambda cells: has_columns(cells, key))):
        raise WorkbookError(f"{path} has no column {key!r}. It can have {', '.join(columns)}.")
    names = [name for name in columns if sheet.column(name) is not None]
    rows = [{name: sheet.cell(row, name) or None for name in names} for row in sheet.rows]
    refuse_faulty_ids(path, [(row[key] or "", str(row)) for row in rows])
    return list({row[key]: row for row in rows}.values())


def import_roster(course: Course, path: Path, lesson: str | None) -> Iterator[str]:
    """Nobody is ever removed, since their grades would go too."""
    platform, sheet = _read(path)
    found = [platform.person(sheet, row) if platform else _listed(sheet, row) for row in sheet.rows]
    if not any(found):
        raise WorkbookError(f"{path} has a header, but no students.")
    refuse_faulty_ids(path, [(each.id, str(each)) for each in found if each])
    if platform and platform.is_export_per_lesson:
        lesson = lesson or _lesson_named_in(path, course)
    with course.writing() as gradebook:
        known = {each.id: each for each in gradebook.students}
        is_lasting = not (platform and platform.is_export_per_lesson)
        people = [p and replace(p, id=_id_for(p, known.values(), is_lasting)) for p in found]
        listed = {each.id: each for each in people if each}
        if len(listed) < len({each.id for each in found if each}):
            raise WorkbookError(f"Two rows of {path} fit one student of the gradebook.")
        for person in listed.values():
            gradebook.db.add(_updated(known.get(person.id), person, is_lasting))
        if platform:
            old = load_export(course.root, platform, lesson)
            export = Export(sheet, people, old.assigned if old else {})
            with writing_after(export_path(course.root, platform, lesson), export.encoded()):
                gradebook.db.commit()
    kind = f"{platform.name.title()} export" if platform else "class list"
    yield f"Read a {kind}: {count(len(listed), 'student')}, {len(listed.keys() - known)} new."
    yield f"In this course, students have ids such as {next(iter(listed))}."
    if absent := sorted(known.keys() - listed):
        yield f"These are not in this file, and stay in the course: {', '.join(absent)}."


def _read(path: Path) -> tuple[Platform | None, Sheet]:
    def platform_of(cells: Row) -> Platform | None:
        return next((each for each in PLATFORMS.values() if each.is_header(cells)), None)

    sheet = read_sheet(path, lambda cells: bool(platform_of(cells))) or read_sheet(
        path, lambda cells: Sheet(cells, []).column(*_ID, *_EMAIL) is not None
    )
    if not sheet:
        raise WorkbookError(
            f"{path} is not an export of Canvas, Moodle, Blackboard or Brightspace, and has no "
            "column id, username or email, as a class list needs."
        )
    return platform_of(sheet.header), sheet


def _listed(sheet: Sheet, row: Row) -> Person:
    email, (first, _, last) = sheet.cell(row, *_EMAIL), sheet.cell(row, "name").rpartition(" ")
    return Person(
        id=email if sheet.column(*_ID) is None else sheet.cell(row, *_ID),
        key=sheet.cell(row, "lms_user_id"),
        first_name=sheet.cell(row, "first name", "given name") or first,
        last_name=sheet.cell(row, "last name", "surname", "family name") or last,
        email=email,
    )


def refuse_faulty_ids(path: Path, rows: Sequence[tuple[str, str]]) -> None:
    """Each row is an id, and the rest of it as text."""
    for name, rest in rows:
        if not name:
            raise WorkbookError(f"A row of {path} has no id. Nothing was imported.")
        if name.startswith(".") or re.search(r"[/\\\x00-\x1f]", name):
            raise WorkbookError(f"The id {name!r} cannot name a folder. Nothing was imported.")
        if _ROUNDED.fullmatch(name) or re.search(f"key='{_ROUNDED.pattern}'", rest, re.I):
            raise WorkbookError(f"A spreadsheet has rounded the ids in {path}. Download it again.")
    for name, rows_for_it in Counter(name.casefold() for name, _ in set(rows)).items():
        if rows_for_it > 1:
            raise WorkbookError(f"{path} has two different rows for {name}. Nothing was imported.")


def _lesson_named_in(path: Path, course: Course) -> str:
    if len(named := [name for name in course.lessons() if name in path.name]) != 1:
        raise WorkbookError("A Moodle worksheet is for one lesson. Name that with --lesson.")
    return named[0]


def _id_for(person: Person, known: Collection[Student], is_key_lasting: bool) -> str:
    """The id of the student whom the gradebook already has, if it has them."""
    clues = [("lms_user_id", person.key * is_key_lasting), ("id", person.id)]
    for column, value in (*clues, ("email", person.email), ("id", person.number)):
        fits = [
            s for s in known if value and (getattr(s, column) or "").casefold() == value.casefold()
        ]
        if len(fits) == 1:
            return str(fits[0].id)
    return person.id


def _updated(student: Student | None, person: Person, is_key_lasting: bool) -> Student:
    student = student or Student(id=person.id)
    student.first_name = person.first_name or student.first_name
    student.last_name = person.last_name or student.last_name
    student.email = person.email or student.email
    student.lms_user_id = person.key * is_key_lasting or student.lms_user_id
    return student

"""A term's grades: a table for the instructor, or the file that a platform takes back."""

import csv
import glob
import io
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from graders.kit.wording import count
from workbook.classroom.course import Course
from workbook.classroom.derive.ledger import Ledger
from workbook.classroom.derive.standings import EXCUSED, NOT_SUBMITTED, Standing, describe_holds
from workbook.classroom.platforms.platform import Grades, Platform
from workbook.classroom.platforms.sheets import Sheet, number_in
from workbook.classroom.publish.tables import write_table
from workbook.classroom.store.exports import Export, load_export
from workbook.errors import WorkbookError
from workbook.files import writing_after

Term = dict[str, dict[str, Standing]]
"""By lesson and student. Every lesson has the same students."""


def read_term(course: Course, lesson: str) -> Term:
    """A lesson that nobody has handed in has not begun, so it gives nobody a zero."""
    with course.gradebook() as gradebook:
        names = [lesson] if lesson else sorted(each.name for each in gradebook.assignments)
        ledgers = [each for name in names if (each := Ledger(course, gradebook, name)).has_begun]
    if not ledgers:
        raise WorkbookError("No work has been collected yet, so there are no grades.")
    students = sorted({name for each in ledgers for name in each.students})
    return {each.lesson: {name: each.standing(name) for name in students} for each in ledgers}


def write_term(term: Term, path: Path) -> Iterator[str]:
    """A grade that is held is left empty, and so is its student's total."""
    table: list[dict[str, object]] = []
    for own in zip(*(rows.values() for rows in term.values()), strict=True):
        student, counted = own[0].student, [each for each in own if each.status != EXCUSED]
        total = round(sum(each.score or 0.0 for each in counted), 6)
        table.append(
            {"student_id": student.id}
            | {each: getattr(student, each) for each in ("last_name", "first_name", "email")}
            | {each.lesson: _cell(each) for each in own}
            | {
                "total": total if all(each.is_final for each in own) else None,
                "max_total": sum(each.max_score for each in counted),
                "notes": " ".join(f"{each.lesson}: {why}" for each in own if (why := _notes(each))),
            }
        )
    write_table(path, list(table[0]), table)
    yield f"Wrote {path}: {count(len(table), 'student')}, {count(len(term), 'lesson')}."
    yield from _held(term, "left empty")


def write_upload(course: Course, term: Term, platform: Platform, path: Path) -> Iterator[str]:
    """An empty cell would erase the platform's grade, so no file has a grade that is held.

    A student who is held in one lesson has their other grades in a further file for each lesson.
    """
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise WorkbookError(f"An upload is a CSV file. Name it {path.with_suffix('.csv')}.")
    if platform.is_export_per_lesson and len(term) > 1:
        raise WorkbookError(f"{platform.name.title()} takes one lesson in a file. Add --lesson.")
    if not (export := load_export(course.root, platform, first := next(iter(term)))):
        raise WorkbookError(f"That needs the platform's export. {platform.ask_for_export(first)}")
    columns, grades, remarks = dict[str, int](), Grades(), list[str]()
    for lesson, rows in term.items():
        if len(found := platform.grade_columns(export.sheet, lesson)) == 1:
            columns[lesson] = found[0]
            grades[found[0]] = _lesson_grades(platform, export, found[0], rows, remarks)
        else:
            remarks += [f"Left out {lesson}: the export has {count(len(found), 'column')} for it."]
    if not columns:
        advice = "Put the lesson's id in the assignment's title, and read a new export."
        raise WorkbookError(f"{' '.join(remarks)} {advice}")
    grades = {column: cells for column, cells in grades.items() if cells} or grades
    whole = set.intersection(*map(set, grades.values()))
    files = {path: {c: {row: cells[row] for row in whole} for c, cells in grades.items()}}
    for lesson, column in columns.items():
        if rest := {row: cell for row, cell in grades.get(column, {}).items() if row not in whole}:
            files[path.with_name(f"{path.stem}.rest-{lesson}.csv")] = {column: rest}
    with ExitStack() as drafts:
        for file, part in files.items():
            drafts.enter_context(writing_after(file, _as_csv(platform.upload(export.sheet, part))))
        for old in path.parent.glob(f"{glob.escape(path.stem)}.rest-*.csv"):
            old.unlink()
    for file, part in files.items():
        yield f"Wrote {file}, with {count(sum(map(len, part.values())), 'grade')}."
    if len(files) > 1:
        yield "Upload each file. One file would need empty cells, and those can erase grades."
    yield from filter(None, [*remarks, platform.upload_advice])
    yield from _held(term, "left out")


def _lesson_grades(
    platform: Platform, export: Export, column: int, rows: dict[str, Standing], remarks: list[str]
) -> dict[int, float | str]:
    """By row of the export. What the instructor should know goes into `remarks`."""
    lesson, ours = next((each.lesson, each.max_score) for each in rows.values())
    theirs = number_in(platform.maximum(export.sheet, column))
    if theirs not in (None, ours):
        remarks.append(
            f"{lesson} is worth {ours:g} points, but {theirs:g} in the platform's export. "
            "Change the points in the platform before you upload."
        )
    listed = {person.id: place for place, person in enumerate(export.people) if person}
    if absent := [n for n, row in rows.items() if n not in listed and row.status != NOT_SUBMITTED]:
        remarks.append(f"{lesson}: the export has no row for {', '.join(absent)}.")
    grades: dict[int, float | str] = {}
    for name, place in listed.items():
        said = platform.read_row(export.sheet, export.sheet.rows[place], column)
        if name not in rows or not rows[name].is_final or said.is_excused:
            continue
        if (score := rows[name].score) is None:
            if platform.excused:
                grades[place] = platform.excused
            else:
                remarks.append(f"{lesson}: an upload cannot excuse {name}. Do that there.")
            continue
        if platform.skips_grades_over_maximum and theirs and score > theirs:
            remarks.append(f"{lesson}: {name} has {score:g}, but the limit there is {theirs:g}.")
            score = theirs
        if number_in(said.grade) not in (None, round(score, 2)):
            remarks.append(f"{lesson}: {score:g} replaces the {said.grade} that {name} has there.")
        grades[place] = score
    return grades


def _cell(standing: Standing) -> float | str | None:
    if not standing.is_final:
        return None
    return EXCUSED if standing.status == EXCUSED else standing.score


def _notes(standing: Standing) -> str:
    status = [] if standing.status == "graded" else [f"{standing.status.capitalize()}."]
    return " ".join([*status, *standing.notes])


def _held(term: Term, fate: str) -> Iterator[str]:
    if held := [each for rows in term.values() for each in rows.values() if not each.is_final]:
        yield f"Not final, so {fate}: {count(len(held), 'grade')}."
        yield from describe_holds(held)


def _as_csv(sheet: Sheet) -> bytes:
    """The platform's own cells go back to it unchanged, so none is escaped for a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=sheet.separator, quoting=csv.QUOTE_ALL)
    writer.writerows([sheet.header, *sheet.rows])
    return text.getvalue().encode()

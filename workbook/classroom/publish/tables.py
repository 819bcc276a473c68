"""Grades as a table, for `workbook grades`, `workbook grade --csv` and `nbgrader export`."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from workbook.classroom.course import Course
from workbook.classroom.derive.ledger import read_ledger
from workbook.classroom.derive.standings import Standing
from workbook.classroom.terminal import printable
from workbook.classroom.times import to_gradebook
from workbook.errors import WorkbookError
from workbook.files import write_whole

_OUR_COLUMNS = ("needs_manual_grade", "status", "notes")
GRADE_COLUMNS = ("student_id", "assignment", "score", "max_score", *_OUR_COLUMNS)
EXPORT_COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", *_OUR_COLUMNS),
)


class HonestExport(CsvExportPlugin):  # type: ignore[misc]
    """nbgrader's columns and three more. Work that has no grade has an empty score, not a zero."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course(self.config, self.log)
        rows = [
            row_of(standing) | {"duedate": assignment.duedate}
            for assignment in gradebook.assignments
            if not self.assignment or assignment.name in map(str, self.assignment)
            for standing in read_ledger(course, assignment.name).standings()
            if not self.student or standing.student.id in map(str, self.student)
        ]
        self.log.info("Exporting grades to %s", self.to or "grades.csv")
        write_table(Path(self.to or "grades.csv"), EXPORT_COLUMNS, rows)


def row_of(standing: Standing) -> dict[str, object]:
    return {
        "assignment": standing.lesson,
        "timestamp": to_gradebook(standing.lateness.handed_in),
        "student_id": standing.student.id,
        "last_name": standing.student.last_name,
        "first_name": standing.student.first_name,
        "email": standing.student.email,
        "raw_score": standing.raw_score,
        "late_submission_penalty": standing.penalty,
        "score": standing.score,
        "max_score": standing.max_score,
        "needs_manual_grade": bool(standing.to_mark),
        "status": standing.status,
        "notes": " ".join(standing.notes),
    }


def write_table(path: Path, columns: Sequence[str], rows: Iterable[dict[str, object]]) -> None:
    """An Excel workbook if the name ends in .xlsx, and otherwise CSV."""
    if path.suffix.lower() in (".xls", ".xlsm", ".ods", ".numbers"):
        raise WorkbookError(f"{path} cannot be written. Use a name that ends in .csv or .xlsx.")
    table: list[Sequence[object]] = [list(columns)]
    table += ([_inert(row[column]) for column in columns] for row in rows)
    if path.suffix.lower() == ".xlsx":
        write_whole(path, _as_xlsx(table))
        return
    csv.writer(text := io.StringIO()).writerows(table)
    write_whole(path, text.getvalue().encode(errors="replace"))


def _as_xlsx(table: Iterable[Sequence[object]]) -> bytes:
    from openpyxl import Workbook

    book, content = Workbook(), io.BytesIO()
    for row in table:
        book.worksheets[0].append([printable(c) if isinstance(c, str) else c for c in row])
    book.save(content)
    return content.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet takes text that starts with one of these signs for a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value

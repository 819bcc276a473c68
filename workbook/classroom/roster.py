"""Reads a list of students or assignments as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Collection
from pathlib import Path

from workbook.errors import WorkbookError

Row = dict[str, str | None]


def read_rows(path: Path, key: str, columns: Collection[str]) -> list[Row]:
    """The rows below the header that has the column `key`. An empty cell is None."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise WorkbookError(f"{path} is not in UTF-8. Save it again as 'CSV UTF-8'.") from None
    for separator in ",;\t":
        try:
            lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        except csv.Error as error:
            raise WorkbookError(f"{path} is not a CSV file: {error}.") from None
        for place, line in enumerate(lines):
            if key in (header := [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in line]):
                below = enumerate(lines[place + 1 :], place + 2)
                rows = {
                    n: _row(header, cells, columns) for n, cells in below if "".join(cells).strip()
                }
                return _checked(path, key, rows)
    raise WorkbookError(f"{path} has no column {key!r}. It can have {', '.join(columns)}.")


def _row(header: list[str], cells: list[str], columns: Collection[str]) -> Row:
    pairs = zip(header, cells, strict=False)
    return {name: cell.strip() or None for name, cell in pairs if name in columns}


def _checked(path: Path, key: str, rows: dict[int, Row]) -> list[Row]:
    seen: dict[str, Row] = {}
    for number, row in rows.items():
        if not (name := row.get(key)):
            raise WorkbookError(f"Row {number} of {path} has no {key}. Nothing was imported.")
        if seen.setdefault(name.casefold(), row) != row:
            raise WorkbookError(f"{path} has two different rows for {name}. Nothing was imported.")
    return list(seen.values())

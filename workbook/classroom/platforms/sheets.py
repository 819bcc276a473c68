"""Reads a table as a platform, a person or a spreadsheet saves it."""

import csv
import functools
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from workbook.errors import WorkbookError

Row = list[str]
MOST_MEGABYTES = 20
_WHOLE_NUMBER = re.compile(r"^(#?\d+)\.0\Z")


@dataclass(frozen=True)
class Sheet:
    """The header, and the rows below it that are not empty, each as wide as the header."""

    header: Row
    rows: list[Row]
    separator: str = ","

    def columns(self, *names: str) -> list[int]:
        """The places of those of `names` that are there, whatever their case and punctuation."""
        keys = [key_of(each) for each in self.header]
        return [keys.index(key) for key in map(key_of, names) if key in keys]

    def column(self, *names: str) -> int | None:
        return next(iter(self.columns(*names)), None)

    def cell(self, row: Row, *names: str) -> str:
        return "" if (place := self.column(*names)) is None else row[place].strip()


def plain(text: str) -> str:
    """With ordinary spaces, digits and brackets in place of no-break and full-width ones."""
    return unicodedata.normalize("NFKC", text).strip()


def number_in(cell: str) -> float | None:
    """A grade or a maximum, with a decimal point or a decimal comma."""
    found = re.fullmatch(r"\d+([.,]\d+)?([eE][+-]?\d\d?)?", plain(cell))
    return float(found[0].replace(",", ".")) if found else None


@functools.lru_cache(maxsize=4096)
def key_of(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()


def read_sheet(path: Path, is_header: Callable[[Row], bool]) -> Sheet | None:
    """The table under the first line that `is_header`, if there is one.

    pandas writes the id 100231 as `100231.0` if its column has a gap, so that ending is dropped.
    """
    for separator, lines in _readings(path):
        for place, header in enumerate(lines[:50]):
            if is_header(header):
                while not header[-1].strip():
                    header.pop()
                rows = [row for row in lines[place + 1 :] if "".join(row).strip()]
                if long := next((row for row in rows if "".join(row[len(header) :]).strip()), None):
                    raise WorkbookError(f"In {path}, the row of {long[0]!r} has too many cells.")
                padded = [(row + [""] * len(header))[: len(header)] for row in rows]
                whole = [[_WHOLE_NUMBER.sub(r"\1", cell) for cell in row] for row in padded]
                return Sheet(header, whole, separator)
    return None


def _readings(path: Path) -> Iterator[tuple[str, list[Row]]]:
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise WorkbookError(f"{path} is over the limit of {MOST_MEGABYTES} MB.")
    if zipfile.is_zipfile(path):
        yield from _worksheets(path)
        return
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    csv.field_size_limit(MOST_MEGABYTES * 2**20)
    try:
        readings = [
            (each, list(csv.reader(io.StringIO(text, newline=""), delimiter=each)))
            for each in ",;\t|"
        ]
    except csv.Error as error:
        raise WorkbookError(f"{path} is not a CSV file: {error}.") from None
    yield from readings


def _worksheets(path: Path) -> Iterator[tuple[str, list[Row]]]:
    from openpyxl import load_workbook

    try:
        book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (KeyError, ValueError, OSError, zipfile.BadZipFile) as error:
        raise WorkbookError(f"{path} is not a CSV file or an Excel workbook.") from error
    for sheet in book.worksheets:
        yield ",", [["" if each is None else str(each) for each in row] for row in sheet.values]

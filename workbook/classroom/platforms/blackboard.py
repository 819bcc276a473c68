"""Blackboard Learn. Each attempt has a receipt, which knows more than the files' names do."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from workbook.classroom.platforms.platform import Attempt, Person, Platform, has_columns
from workbook.classroom.platforms.sheets import Row, Sheet
from workbook.classroom.rebuild.archives import Archive

_ENTRY = re.compile(r"(.+?)_[^\W\d_]+_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:_(.+)|\.txt)")


class Blackboard(Platform):
    name = "blackboard"
    export = "Grade Center > Work Offline > Download"
    feedback_advice = "Blackboard takes no files in bulk, so attach each page to its attempt."
    grade_heading = r"\|\s*\d+\s*$"
    maximum_heading = r"\[[^\]\d]*([\d.,]+)"
    identity = ("Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability")

    def is_header(self, cells: Row) -> bool:
        has_grades = any(re.search(self.grade_heading, each) for each in cells)
        return (has_grades or has_columns(cells, "Last Access")) and has_columns(cells, "Username")

    def person(self, sheet: Sheet, row: Row) -> Person | None:
        last, first, login, number = (sheet.cell(row, name) for name in self.identity[:4])
        if any(each.casefold().endswith("_previewuser") for each in (last, login)):
            return None
        return Person(login, login, first, last, login * ("@" in login), number)

    def made(self, path: PurePosixPath) -> bool:
        return bool(_ENTRY.fullmatch(path.name))

    def attempts(self, archive: Archive, people: Sequence[Person]) -> Iterator[Attempt]:
        by_name = {path.name: path for path in archive.entries}
        named = {path: m for path in archive.entries if (m := _ENTRY.fullmatch(path.name))}
        receipts = {
            m.group(1, 2, 3): archive.read(path).decode("utf-8-sig", errors="replace")
            for path, m in named.items()
            if not m[4]
        }
        for path, found in named.items():
            receipt = receipts.get(found.group(1, 2, 3), "")
            top = re.split(r"^\s*$", receipt, maxsplit=1, flags=re.M)[0]  # the rest is a student's
            logins = re.findall(r"^Name: .*\((.+)\)\s*$", top, re.M)
            stated = re.findall(r"^Date Submitted: (.+?)\s*$", top.replace(" o'clock", ""), re.M)
            clock = f"{found[2]} {found[3].replace('-', ':')}"
            files = {found[4]: path} if found[4] else _listed(receipt, by_name)
            for login in logins or [_login_in(found[1], people)]:
                yield Attempt(
                    login, found[1], clock, f"{login}.html", (*stated, clock), files=files
                )


def _listed(receipt: str, by_name: dict[str, PurePosixPath]) -> dict[str, PurePosixPath]:
    """The receipt's files that Blackboard has renamed, so that they carry nobody's username."""
    block = re.split(r"^Files:", receipt, flags=re.M)[-1]
    pairs = re.findall(r"Original filename: (.+?)\s*\n\s*Filename: (.+?)\s*$", block, re.M)
    return {
        PurePosixPath(own.replace("\\", "/")).name: by_name[stored]
        for own, stored in pairs
        if stored in by_name and not _ENTRY.fullmatch(stored)
    }


def _login_in(title_and_login: str, people: Sequence[Person]) -> str:
    """Both can hold `_`, so take the longest login on the roster that fits."""
    fitting = [p.key for p in people if title_and_login.casefold().endswith(f"_{p.key.casefold()}")]
    return max(fitting, key=len, default=title_and_login)

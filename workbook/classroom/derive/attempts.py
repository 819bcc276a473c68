"""Every attempt that a student has handed in, wherever it is kept now."""

from dataclasses import dataclass
from pathlib import Path

from workbook.classroom.course import Course
from workbook.classroom.derive.fingerprints import work_fingerprint
from workbook.classroom.derive.lateness import Lateness, lateness_of
from workbook.classroom.store.autograded import attempts_in, read_record
from workbook.classroom.store.receipts import (
    RECEIPT,
    SECRET,
    TIMESTAMP,
    read_receipt,
    read_timestamp,
)


@dataclass(frozen=True)
class KeptAttempt:
    folder: Path
    lateness: Lateness
    is_current: bool


def kept_attempts(
    course: Course, lesson: str, student: str, current: Path | None, deadline: Lateness
) -> list[KeptAttempt]:
    """The first one first. Of work that was replaced by hand, only the graded copy is left."""
    earlier = sorted(course.earlier(student, lesson).glob("[!.]*"), key=_modified, reverse=True)
    found: dict[tuple[str, str], Path] = {}
    for folder in [*filter(None, [current]), *earlier]:
        found.setdefault(_identity(folder), folder)
    folders = list(found.values())
    times, works = set(map(read_timestamp, folders)) - {""}, set(map(work_fingerprint, folders))
    for copy in [
        *attempts_in(course.attempts(student, lesson)),
        course.autograded(student, lesson),
    ]:
        if read_receipt(copy).platform or (time := read_timestamp(copy)) in times:
            continue
        # Work whose timestamp.txt was written or corrected later is still the same attempt.
        works |= {work_fingerprint(each, timed_as=copy) for each in found.values()}
        record = read_record(copy, lesson)
        same = {record.inputs.work, work_fingerprint(copy)} - {""} if record else set()
        if record and not record.could_not_grade and not same & works:
            folders.append(copy)
            times |= {time} - {""}
        works |= same
    kept = [KeptAttempt(each, lateness_of(each, deadline), each == current) for each in folders]
    kept.sort(key=lambda each: (read_receipt(each.folder).order, _modified(each.folder)))
    if all(each.lateness.handed_in for each in kept):
        kept.sort(key=lambda each: str(each.lateness.handed_in))  # all are in UTC
    return kept


def _identity(folder: Path) -> tuple[str, str]:
    """A platform's upload stays the same attempt when its time is corrected, or gets a zone."""
    receipt = read_receipt(folder)
    if not receipt.platform and (time := read_timestamp(folder)):
        return time, ""
    return receipt.order, work_fingerprint(folder, without=(RECEIPT, SECRET, TIMESTAMP))


def _modified(folder: Path) -> int:
    return folder.lstat().st_mtime_ns

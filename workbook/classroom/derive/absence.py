"""Whether a student with no work has really handed nothing in. Only then is their 0 final."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from workbook.classroom.course import Course
from workbook.classroom.derive.lateness import Lateness
from workbook.classroom.derive.standings import ACCEPT, EXCUSE, NOT_DUE, PLATFORM_GRADE, ZERO, Hold
from workbook.classroom.platforms.platform import PlatformRow
from workbook.classroom.platforms.sheets import number_in
from workbook.classroom.rebuild.spelling import spelling_of
from workbook.classroom.store.collection_log import CollectionLog
from workbook.classroom.times import show_time


class Absence:
    """`roster` has the gradebook's students by id. `with_work` are the ids of those with work."""

    def __init__(
        self,
        course: Course,
        lesson: str,
        log: CollectionLog,
        roster: Mapping[str, Any],
        with_work: Collection[str],
        assignments: Collection[str],
    ) -> None:
        self._course, self._lesson, self._log, self._roster = course, lesson, log, roster
        self._with_work = with_work
        self._others = [name for name in assignments if name not in lesson]
        self._in_exchange = _inbound(course, lesson)
        self._strangers = [name for name in with_work if not self._is_named(name)]
        self._alike = defaultdict(list)
        for name in sorted({*roster, *with_work}):
            self._alike[_plain_id(name)].append(name)
        submitted = course.root / course.directory.submitted_directory
        self._loose = [p for p in self._unexplained(submitted) if p.is_file() or lesson in p.name]

    def similar_ids(self, name: str) -> list[str]:
        return [each for each in self._alike[_plain_id(name)] if each != name]

    def hold(self, name: str, lateness: Lateness, said: PlatformRow) -> Hold | None:
        """The strongest reason only, so that settling a weak one for everyone passes no other."""
        if said.grade and number_in(said.grade) != 0:
            text = f"No work was found, but {said.platform} has {said.grade!r} for this student."
            if number_in(said.grade) is None:
                return Hold(PLATFORM_GRADE, f"{text} Download and collect again.", (ZERO, EXCUSE))
            return Hold(PLATFORM_GRADE, f"{text} Accept it to keep that grade.", (ACCEPT, ZERO))
        found = (*self._signs_of_work(name, said), *self._too_soon(lateness))
        return Hold(*found[0], (ZERO, EXCUSE)) if found else None

    def uncollected(self, name: str) -> Iterator[tuple[str, str]]:
        """The reason and the text for each upload of theirs that no collection has brought."""
        for each in self._log.unplaced.values():
            if name in each.students:
                yield each.reason, each.text
        since = self._log.complete_until if name in self._with_work else 0
        last = self._log.placed.get(name, "")
        uploads = [each for each in self._in_exchange.get(name, ()) if each.name not in last]
        if since is not None and any(each.lstat().st_mtime > since for each in uploads):
            advice = f"Run `workbook collect {self._lesson}`."
            yield "not-collected", f"They have new work in the exchange. {advice}"

    def _signs_of_work(self, name: str, said: PlatformRow) -> Iterator[tuple[str, str]]:
        place = self._course.submitted(name, self._lesson)
        yield from self.uncollected(name)
        if said.handed_in and not said.is_draft:
            yield "not-collected", f"{said.platform} has their work. Collect a new download."
        if kept := next(self._course.earlier(name, self._lesson).glob("[!.]*"), None):
            yield "work-gone", f"There is no work in submitted/, but {self._show(kept)} has some."
        if name in self._log.placed:
            yield "work-gone", "Their work was collected, but has gone from submitted/."
        if twins := [each for each in self.similar_ids(name) if each in self._with_work]:
            text = f"{name} may be the same student as {', '.join(twins)}."
            yield "similar-id", f"{text} If so, rename that folder in submitted/."
        move = f"If it is their work on this lesson, move it to {self._show(place)}."
        if place.name == self._lesson and os.path.lexists(home := place.parent):
            if not os.access(home, os.R_OK | os.X_OK) or not home.is_dir():
                yield "unreadable", f"The folder {self._show(home)} cannot be read."
            for path in self._unexplained(home):
                yield "misfiled", f"{self._show(path)} is in no lesson's folder. {move}"
        for each in self._log.unplaced.values():
            if not each.students:
                yield each.reason, each.text
        for path in self._loose:
            text = f"{self._show(path)} is in no student's folder."
            yield "misfiled", f"{text} Move it to submitted/STUDENT/{self._lesson}/."
        if self._strangers and self._is_named(name):
            text = f"There is work from {', '.join(self._strangers[:5])}, who is not on the roster."
            yield "unknown-id", f"{text} If it is another student's, rename its folder."

    def _too_soon(self, lateness: Lateness) -> Iterator[tuple[str, str]]:
        due, until = lateness.due, self._log.complete_until
        if not due:
            advice = f"Set a deadline with `workbook due {self._lesson} WHEN`."
            yield "no-deadline", f"Nothing is handed in, and the lesson has no deadline. {advice}"
            return
        shown = show_time(due, self._course.settings.zone)
        if due > datetime.now(UTC):
            yield NOT_DUE, f"It is not due until {shown}."
        if lateness.unread_extension:
            yield "extension", lateness.unread_extension
        if until is None and not self._with_work:
            yield "not-collected", "Nobody's work on this lesson has been collected yet."
        if until is not None and until < due.timestamp():
            text = f"The work was last downloaded or collected before it was due, at {shown}."
            yield "collected-early", f"{text} Collect it again, from a new download if you use one."

    def _is_named(self, name: str) -> bool:
        """Grading adds any folder's name to the gradebook, but only a roster adds more than ids."""
        student = self._roster.get(name)
        columns = ("first_name", "last_name", "email", "lms_user_id")
        return any(getattr(student, column, None) for column in columns)

    def _unexplained(self, folder: Path) -> list[Path]:
        """What the folder holds, but for hidden files and those that name another assignment."""
        paths = sorted(map(Path, glob.glob(os.path.join(glob.escape(str(folder)), "*"))))
        return [path for path in paths if not any(name in path.name for name in self._others)]

    def _show(self, path: Path) -> str:
        return self._course.relative(path)


def _inbound(course: Course, lesson: str) -> dict[str, list[Path]]:
    """The lesson's uploads in the exchange, by student."""
    uploads = defaultdict(list)
    if root := course.config.get("Exchange", {}).get("root"):
        inbound = Path(root, course.directory.course_id, "inbound")
        for path in map(Path, glob.glob(f"{glob.escape(str(inbound))}/*+{lesson}+*")):
            uploads[path.name.rpartition(f"+{lesson}+")[0]].append(path)
    return uploads


def _plain_id(name: str) -> str:
    """Spreadsheets drop a number's leading zeros, and pandas adds `.0` to it."""
    return spelling_of(re.sub(r"\.0+$", "", name)).lstrip("0")

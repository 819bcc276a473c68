"""Collects a platform's download of all submissions."""

import shlex
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC
from pathlib import Path

from nbgrader.api import Gradebook

from graders.kit.wording import count
from workbook.classroom.collect.filing import digest_of, keep_earlier, keep_uploads, place
from workbook.classroom.collect.roster import refuse_faulty_ids
from workbook.classroom.course import Course
from workbook.classroom.platforms import PLATFORMS
from workbook.classroom.platforms.platform import Attempt, Person, Platform
from workbook.classroom.platforms.sheets import Sheet
from workbook.classroom.rebuild.archives import Archive, open_archive
from workbook.classroom.rebuild.folders import is_notebook
from workbook.classroom.store.collection_log import (
    CollectionLog,
    Unplaced,
    logged_collection,
    read_log,
)
from workbook.classroom.store.exports import Export, export_path, load_export
from workbook.classroom.store.receipts import RECEIPT, SECRET, TIMESTAMP, Receipt, read_receipt
from workbook.classroom.times import BadTime, NoZone, read_time, read_zone
from workbook.errors import WorkbookError
from workbook.files import Files, remove, write_whole

MOST_FILES, MOST_MEGABYTES = 50_000, 1_000
_OURS = {TIMESTAMP, RECEIPT, SECRET}
Owners = Mapping[str, list[str]]
"""Students' ids, by the key of an upload."""


@dataclass
class Collected:
    """`left` is what did not reach all its owners, by key. `needs` says what else is missing."""

    new: int = 0
    unchanged: int = 0
    left: dict[str, Unplaced] = field(default_factory=dict)
    needs: set[str] = field(default_factory=set)

    def summary(self) -> list[str]:
        total = f"Collected {count(self.new, 'submission')}; {self.unchanged} had not changed."
        left = [f"  {each.text}" for each in self.left.values()]
        return [total, *["Check who owns these uploads:"] * bool(left), *left, *sorted(self.needs)]


def collect_zip(course: Course, lesson: str, path: Path, zone: str, assigned: Owners) -> Collected:
    """Every refusal comes before the first write. The zone and the owners are remembered."""
    with (
        course.writing() as gradebook,
        open_archive(path, most_files=MOST_FILES, most_megabytes=MOST_MEGABYTES) as archive,
    ):
        archive.test()
        if not (platform := _platform_of(archive)):
            return _collect_own_zip(course, lesson, path, assigned.get(path.name, []))
        _refuse_another_lesson(course, lesson, archive, path)
        export = load_export(course.root, platform, lesson) or _class_list(gradebook, platform)
        before = read_log(course.root, lesson)
        zone = zone or before.timezone
        download = _Download(course, lesson, platform, archive, zone, export)
        lasting = {key: [student] for key, student in export.assigned.items()}
        owned = download.match(lasting | before.assigned | dict(assigned))
        if unknown := sorted(assigned.keys() - download.keys):
            raise WorkbookError(f"No upload in {path} has the key {unknown[0]!r}.")
        downloaded = min(path.stat().st_mtime, time.time())
        with logged_collection(course.root, lesson, platform.name, downloaded) as log:
            download.take_back(assigned, owned)
            for person, attempts in owned.items():
                download.file(person, sorted(attempts, key=lambda each: each.order), log)
            seen = {*download.keys, *(each.id for each in owned)}
            log.unplaced = {key: each for key, each in log.unplaced.items() if key not in seen}
            log.unplaced |= download.result.left
            log.assigned, log.timezone = log.assigned | dict(assigned), zone
            alone = {k: v[0] for k, v in assigned.items() if not v[1:] and k not in download.groups}
            if alone and export.sheet.header:
                export = replace(export, assigned=export.assigned | alone)
                write_whole(export_path(course.root, platform, lesson), export.encoded())
        return download.result


def _platform_of(archive: Archive) -> Platform | None:
    """Canvas comes last, since the others' names can fit its loose pattern too."""
    for platform in reversed(PLATFORMS.values()):
        if sum(map(platform.made, archive.entries)) * 3 >= max(len(archive.entries), 1):
            return platform
    return None


def _collect_own_zip(course: Course, lesson: str, path: Path, students: Sequence[str]) -> Collected:
    """A zip that one student or one group made. Grading finds the notebook in it."""
    if not students:
        command = ["workbook", "collect", lesson, str(path), "--assign", f"{path.name}=STUDENT"]
        raise WorkbookError(
            f"{path} is not a download of submissions from Canvas, Moodle, Blackboard or "
            f"Brightspace. If it is one student's work, run `{shlex.join(command)}`."
        )
    refuse_faulty_ids(path, [(each, "") for each in students])
    with logged_collection(course.root, lesson, path.name, None):
        for student in students:
            place(course, lesson, student, {f"{path.stem}.zip": path.read_bytes()})
    return Collected(new=len(students))


def _refuse_another_lesson(course: Course, lesson: str, archive: Archive, path: Path) -> None:
    def mentions(name: str) -> int:
        return sum(name in str(entry) for entry in archive.entries)

    other = max((name for name in course.lessons() if name not in lesson), key=mentions, default="")
    if other and mentions(other) and not mentions(lesson):
        raise WorkbookError(f"{path} holds work on {other}, and none on {lesson}.")


def _class_list(gradebook: Gradebook, platform: Platform) -> Export:
    students = [] if platform.is_export_per_lesson else gradebook.students
    names = [(s.id, s.lms_user_id or s.id, s.first_name or "", s.last_name or "") for s in students]
    return Export(Sheet([], []), [Person(*each) for each in names])


class _Download:
    """`keys` are those of all its uploads, and `groups` of those under a group's name."""

    def __init__(
        self,
        course: Course,
        lesson: str,
        platform: Platform,
        archive: Archive,
        zone: str,
        export: Export,
    ) -> None:
        self._course, self._lesson = course, lesson
        self._zone = read_zone(zone) if zone else course.settings.zone
        self._platform, self._archive = platform, archive
        self._people = {each.id: each for each in export.people if each}
        self.result = Collected()
        self.groups: set[str] = set()
        self._attempts = self._read_attempts()
        self.keys = {each.key for each in self._attempts}

    def match(self, assigned: Owners) -> dict[Person, list[Attempt]]:
        """Whose each attempt is. It never guesses."""
        named = {student for key in self.keys for student in assigned.get(key, ())}
        if unknown := sorted(named - self._people.keys()):
            raise WorkbookError(f"The roster has no student {unknown[0]!r}.")
        owned = defaultdict(list)
        for attempt in self._attempts:
            for person in self._owners(attempt, assigned.get(attempt.key, [])):
                owned[person].append(attempt)
        for person in [p for p, theirs in owned.items() if len({each.key for each in theirs}) > 1]:
            for attempt in owned.pop(person):  # two of the platform's users fit one student
                self._leave(attempt, [person])
        if not owned and not any(each.students for each in self.result.left.values()):
            advice = self._platform.ask_for_export(self._lesson)
            raise WorkbookError(f"Nothing in the zip is from anyone on the roster. {advice}")
        if len(owned) == len(self._people):  # nobody is left who could belong to a group
            self.result.left = {k: v for k, v in self.result.left.items() if k not in self.groups}
        return owned

    def _read_attempts(self) -> list[Attempt]:
        whole: dict[tuple[str, str], Attempt] = {}
        for part in self._platform.attempts(self._archive, list(self._people.values())):
            first = whole.setdefault((part.key, part.order), replace(part, files={}))
            first.files.update(part.files)
        used = {path for each in whole.values() for path in each.files.values()}
        for path in sorted(self._archive.entries.keys() - used):
            is_receipt = path.suffix == ".txt" and self._platform.made(path)
            if path.name != "index.html" and not is_receipt:
                text = f"The name of {path} does not say whose it is, or when it came in."
                self.result.left[str(path)] = Unplaced("unplaced", text)
        if not whole and self.result.left:
            raise WorkbookError(f"{next(iter(self.result.left.values())).text} Nothing changed.")
        return list(whole.values())

    def _owners(self, attempt: Attempt, chosen: Sequence[str]) -> set[Person]:
        readings = self._platform.owners(attempt, list(self._people.values()))
        fitting = [person for each in readings for person in each]
        owners = {self._people[each] for each in chosen}
        if len(fitting) == 1 and self._platform.is_of_a_group(attempt, fitting[0]):
            self.groups.add(attempt.key)
            if not chosen:
                text = (
                    f"The upload {attempt.label} went to {fitting[0].id}, but that is not their "
                    "name, so it may be a group's. Collect again, with "
                    f"{_assign_option(attempt)} for each member."
                )
                self.result.left[attempt.key] = Unplaced("group", text)
            return owners | set(fitting)
        if not owners and len(readings) != 1:
            self._leave(attempt, fitting)
            return set()
        return owners or set(fitting)

    def _leave(self, attempt: Attempt, candidates: Sequence[Person]) -> None:
        names = [each.id for each in candidates]
        why = f"could be from {' or '.join(names)}" if names else "is from nobody on the roster"
        fix = "Collect again" if names else "Update the roster, or collect again"
        text = f"The upload of {attempt.label} {why}. {fix} with {_assign_option(attempt)}."
        self.result.left[attempt.key] = Unplaced("unplaced", text, names)

    def take_back(self, assigned: Owners, owned: Mapping[Person, list[Attempt]]) -> None:
        """An upload that is assigned anew leaves the students who were given it by mistake."""
        names = {each.feedback for each in self._attempts if each.key in assigned}
        for person in self._people.values() if names else ():
            folder = self._course.submitted(person.id, self._lesson)
            if person not in owned and read_receipt(folder).feedback in names:
                keep_earlier(self._course, self._lesson, person.id, folder)
                remove(folder)
                self.result.needs.add(f"The upload that {person.id} had is no longer theirs.")

    def file(self, person: Person, attempts: list[Attempt], log: CollectionLog) -> None:
        """An upload with no notebook in it adds to the one before, and does not replace it."""
        uploads: list[Files] = []
        for attempt in attempts:
            is_whole = any(
                is_notebook(Path(n)) or n.lower().endswith(".zip") for n in attempt.files
            )
            added_to = {} if is_whole or not uploads else uploads.pop()
            files = {name: data for name, data in added_to.items() if name not in _OURS}
            for name, path in attempt.files.items():
                files |= {} if name in {*_OURS, ".."} else {name: self._archive.read(path)}
            receipt, timestamp = self._receipt(attempt, person)
            receipt = replace(receipt, content=digest_of(files | timestamp))
            uploads.append(files | timestamp | {RECEIPT: receipt.encoded()})
        folder = self._course.submitted(person.id, self._lesson)
        old = read_receipt(folder)
        is_known = receipt.content in (old.content, log.placed.get(person.id)) and folder.exists()
        is_older = old.platform == receipt.platform and old.order > attempts[-1].order > ""
        is_reassessed = old.content == receipt.content and old.is_late != receipt.is_late
        is_new = is_reassessed or not (is_known or is_older)
        keep_uploads(self._course, self._lesson, person.id, uploads if is_older else uploads[:-1])
        if is_new:
            place(self._course, self._lesson, person.id, uploads[-1])
        if not is_older:
            log.placed[person.id] = receipt.content
        self.result.new += is_new
        self.result.unchanged += not is_new

    def _receipt(self, attempt: Attempt, person: Person) -> tuple[Receipt, Files]:
        """A time with no zone is stored with none. It holds a grade where the zone matters."""
        order = attempt.order or person.handed_in
        receipt = Receipt(self._platform.name, order, attempt.feedback, attempt.is_late)
        doubt = f"{self._platform.name.title()} gave no time for it."
        for text in (*attempt.times, *filter(None, [person.handed_in])):
            try:
                stamp = f"{read_time(text, self._zone):%Y-%m-%d %H:%M:%S} UTC"
            except NoZone:
                stamp = f"{read_time(text, UTC):%Y-%m-%d %H:%M:%S}"
                self.result.needs.add(
                    "These times have no time zone, which a late rule needs. Collect again with "
                    "--timezone and your zone, such as Europe/Berlin, or set c.Workbook.timezone."
                )
            except BadTime as error:
                doubt = str(error)
                continue
            return receipt, {TIMESTAMP: stamp.encode()}
        if attempt.is_late is None:
            receipt = replace(receipt, doubt=f"It is not known when this came in. {doubt}")
            self.result.needs.add(f"{person.id}: {receipt.doubt}")
        return receipt, {}


def _assign_option(attempt: Attempt) -> str:
    return f"--assign {shlex.quote(f'{attempt.key}=STUDENT')}"

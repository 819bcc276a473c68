"""Grades a lesson for the whole class. Threads drive the runners; only this one writes."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from graders.notebooks.reading import Ungradable
from workbook.classroom.autograded import Autograded, read_autograded, write_autograded
from workbook.classroom.course import Course
from workbook.classroom.fingerprints import lesson_fingerprint, submission_fingerprint
from workbook.classroom.gradebook import GradeWriter
from workbook.errors import WorkbookError
from workbook.running.marking import Marked, mark, ungraded
from workbook.running.sessions import Runner
from workbook.submissions.folders import Files, lesson_files, open_folder
from workbook.submissions.master import Master
from workbook.submissions.rebuilding import Note

_EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


def grade_class(
    course: Course, master: Master, runners: Sequence[Runner], *, force: bool
) -> tuple[int, int]:
    """How many submissions were graded now, and how many needed no regrade."""
    students = course.students_with_work(master.name)
    if not students:
        raise WorkbookError(
            f"There is nothing to grade in {course.submitted('STUDENT', master.name)}. "
            f"Run `nbgrader collect {master.name}`, or put each student's notebook there."
        )
    try:
        with FileLock(course.root / ".grading.lock", blocking=False), course.gradebook() as book:
            batch = Batch(course, master, GradeWriter(course, book, master), runners)
            waiting = students if force else batch.not_done(students)
            batch.grade(waiting)
    except Timeout as error:
        raise WorkbookError("Another `workbook grade` is running in this course.") from error
    return len(waiting), len(students) - len(waiting)


class Batch:
    def __init__(
        self, course: Course, master: Master, writer: GradeWriter, runners: Sequence[Runner]
    ) -> None:
        self._course = course
        self._master = _with_generated_tests(master, writer.generated_tests())
        self._writer = writer
        self._runners = runners
        self._files = lesson_files(master)
        self._lesson = lesson_fingerprint(self._master, self._files, runners[0].limits)

    def not_done(self, students: Sequence[str]) -> list[str]:
        in_gradebook, waiting = self._writer.students(), []
        for student in students:
            before = self._before(student) if student in in_gradebook else None
            fingerprint = before.record.fingerprint if before and before.record else ""
            if fingerprint and fingerprint == self._fingerprint(student):
                self._writer.update_penalty(student)
            else:
                waiting.append(student)
        return waiting

    def grade(self, students: Sequence[str]) -> None:
        quiet = not students or not sys.stderr.isatty()
        with (
            tqdm(
                total=len(students),
                desc=self._master.name,
                unit=" notebooks",
                disable=not students,
                mininterval=10 if quiet else 0.1,
            ) as bar,
            ThreadPoolExecutor(len(self._runners)) as threads,
        ):
            try:
                for student, fingerprint, marked in self._as_finished(students, threads):
                    self._save(student, fingerprint, marked)
                    bar.update()
            finally:
                for runner in self._runners:
                    runner.close()

    def _as_finished(
        self, students: Sequence[str], threads: ThreadPoolExecutor
    ) -> Iterator[tuple[str, str, Marked]]:
        """Each runner holds one submission at a time, so memory does not grow with the class."""
        waiting = iter(students)
        running: dict[Future[tuple[str, str, Marked]], Runner] = {}

        def start(runner: Runner) -> None:
            if (student := next(waiting, None)) is not None:
                running[threads.submit(self._mark, student, runner)] = runner

        for runner in self._runners:
            start(runner)
        while running:
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                finished = future.result()
                start(running.pop(future))
                yield finished

    def _mark(self, student: str, runner: Runner) -> tuple[str, str, Marked]:
        fingerprint, folder = self._fingerprint(student), self._folder(student)
        try:
            handin = open_folder(self._master, folder)
            marked = mark(self._master, self._files, handin, runner)
        except Ungradable as error:
            marked = ungraded(self._master, self._files, str(error))
        except WorkbookError:
            raise
        except Exception as error:  # one submission must not end the batch
            fingerprint = ""
            marked = ungraded(self._master, self._files, f"Grading failed: {error!a}")
        return student, fingerprint, replace(marked, files=marked.files | _exchange_files(folder))

    def _save(self, student: str, fingerprint: str, marked: Marked) -> None:
        """The notebook goes last. Until it is there, the next run grades this student again."""
        notes, timestamp = list(marked.notes), self._timestamp(student)
        if isinstance(timestamp, Note):
            notes, timestamp = [*notes, timestamp], None
        before = self._before(student)
        doubted = bool(before and before.record and before.record.doubts)
        flag = True if any(note.doubt for note in notes) else False if doubted else None
        changed = self._changed(before, marked)
        stale = self._writer.save(student, timestamp, marked, changed=changed, flag=flag)
        notes += [Note(f"{name} has changed since it was marked by hand.") for name in stale]
        folder = self._course.autograded(student, self._master.name)
        marked = replace(marked, notes=notes)
        write_autograded(folder, self._master, marked, fingerprint, self._course.config)

    def _changed(self, before: Autograded | None, marked: Marked) -> set[str]:
        """The graded cells whose answer is not the one that was graded last time."""
        answers = {
            piece.slot.id
            for piece in marked.pieces
            if piece.slot and piece.role in ("answer", "written")
            if not (before and before.holds(piece.slot.id, piece.source))
        }
        tests = {
            test.id
            for test in self._master.with_role("test")
            if (answer := self._master.answer_tested_by(test)) and answer.id in answers
        }
        tasks = {slot.id for slot in self._master.with_role("locked") if answers}
        return answers | tests | tasks

    def _timestamp(self, student: str) -> datetime | Note | None:
        try:
            return self._course.timestamp(student, self._master.name)
        except (ValueError, OverflowError, OSError):
            return Note("timestamp.txt holds no time, so no late penalty was applied.", True)

    def _before(self, student: str) -> Autograded | None:
        name = self._master.name
        return read_autograded(self._course.autograded(student, name), name)

    def _folder(self, student: str) -> Path:
        return self._course.submitted(student, self._master.name)

    def _fingerprint(self, student: str) -> str:
        return submission_fingerprint(self._lesson, self._folder(student))


def _exchange_files(folder: Path) -> Files:
    """`nbgrader release_feedback` needs these, also for work that could not be graded."""
    paths = [folder / name for name in _EXCHANGE_FILES]
    try:
        small = [p for p in paths if p.is_file() and not p.is_symlink() and p.stat().st_size < 1000]
        return {path.name: path.read_bytes() for path in small}
    except OSError:
        return {}


def _with_generated_tests(master: Master, generated: dict[str, str]) -> Master:
    slots = [
        replace(slot, source=generated[slot.id])
        if slot.role == "test" and "AUTOTEST" in slot.source
        else slot
        for slot in master.slots
    ]
    return replace(master, slots=tuple(slots))

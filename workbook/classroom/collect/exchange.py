"""nbgrader's exchange, for students who share a machine or a JupyterHub with the course."""

import glob
import time
from pathlib import Path
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import ignore_patterns

from workbook.classroom.collect.filing import digest_of, files_of, keep_uploads, place
from workbook.classroom.course import Course
from workbook.classroom.store.collection_log import CollectionLog, Unplaced, logged_collection
from workbook.classroom.store.receipts import TIMESTAMP, read_timestamp
from workbook.classroom.terminal import warn
from workbook.errors import WorkbookError
from workbook.files import Files


class Collect(ExchangeCollect):  # type: ignore[misc]
    """nbgrader's collect, but each upload is copied whole, and is put in submitted/ only once."""

    def init_src(self) -> None:
        self._began = time.time()
        super().init_src()

    def copy_files(self) -> None:
        self._course, self._lesson = Course.behind(self), self.coursedir.assignment_id
        until = self._began if self.coursedir.student_id in ("", "*") else None
        with (
            self._course.writing(),
            logged_collection(self._course.root, self._lesson, "exchange", until) as log,
        ):
            for record in self.src_records:
                student, source = record["username"], Path(self.inbound_path, record["filename"])
                log.unplaced.pop(f"exchange/{student}", None)
                if fault := self._collect(student, source, log):
                    text = f"{source.name} was not collected from the exchange: {fault}"
                    log.unplaced[f"exchange/{student}"] = Unplaced("not-collected", text, [student])
                    warn(self.log, text)
        self.log.info("The exchange has work from %d of the class.", len(self.src_records))

    def _collect(self, student: str, source: Path, log: CollectionLog) -> str:
        """Gives the reason why the upload was left, if it was."""
        course, lesson = self._course, self._lesson
        pattern = f"{glob.escape(student)}+{glob.escape(lesson)}+*"
        uploads: dict[Path, Files] = {}
        for path in sorted(source.parent.glob(pattern)):
            try:
                uploads[path] = self._read(path)
            except OSError as error:
                if path == source:
                    return f"{error}."
        files, folder = uploads.pop(source), course.submitted(student, lesson)
        keep_uploads(course, lesson, student, list(uploads.values()))
        old = files_of(folder) if folder.is_dir() else {}
        is_same_upload = old.get(TIMESTAMP) == files[TIMESTAMP]
        name, _, content = log.placed.get(student, "").rpartition(" ")
        is_new = not (name == source.name or is_same_upload)
        if is_new and read_timestamp(folder) and not (self.update or self.before_duedate):
            return "there is other work in submitted/. Collect again with --update."
        is_untouched = content in ("", digest_of(files))  # students can still edit their uploads
        is_damaged = is_same_upload and is_untouched and _is_cut_short(old, files, bool(content))
        if is_new or is_damaged or not old:
            self._check_owner(student, source)
            place(course, lesson, student, files)
        elif not is_same_upload:
            keep_uploads(course, lesson, student, [files])
        if name != source.name and (source / TIMESTAMP).exists():  # `submit` writes that last
            log.placed[student] = f"{source.name} {digest_of(files)}"
        return ""

    def _read(self, source: Path) -> Files:
        directory = self.coursedir
        if source.is_symlink() or self.get_size(source) > 1000 * directory.max_dir_size:
            raise OSError("it is a link, or is larger than CourseDirectory.max_dir_size")
        ignore = ignore_patterns(
            directory.ignore, directory.include, directory.max_file_size, self.log
        )
        return {TIMESTAMP: source.name.rsplit("+", 3)[2].encode()} | files_of(source, ignore)

    def _check_owner(self, student: str, source: Path) -> None:
        try:
            owner = source.owner()  # type: ignore[misc, unused-ignore]
        except KeyError:
            owner = "an unknown account"
        if self.check_owner and owner != student:
            warn(self.log, f"{source.name} names {student}, but it belongs to {owner}.")


def _is_cut_short(copy: Files, original: Files, may_lack_files: bool) -> bool:
    """As stock nbgrader leaves a copy when the disk fills. An instructor's edit is no damage."""
    return any(
        content != copy[name] and content.startswith(copy[name])
        if name in copy
        else not may_lack_files
        for name, content in original.items()
    )


def run_exchange_step(name: str, course: Course, lesson: str, **settings: Any) -> None:
    """Start the step of that name, such as "Collect", of the exchange that the course uses."""
    step = getattr(ExchangeFactory(config=course.config), name)
    course.directory.assignment_id = lesson
    try:
        step(
            coursedir=course.directory,
            authenticator=Authenticator(config=course.config),
            config=course.config,
            log=course.log,
            **settings,
        ).start()
    except ExchangeError as error:
        advice = f"Has `nbgrader release_assignment {lesson}` been run?"
        raise WorkbookError(f"The exchange failed: {error}. {advice}") from error

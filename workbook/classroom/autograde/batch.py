"""Grades the work of several students. Threads drive the runner; only the caller's writes."""

import queue
import threading
from collections.abc import Iterator
from dataclasses import replace

from nbgrader.preprocessors import LimitOutput

from workbook.classroom.derive.changes import Change
from workbook.classroom.derive.fingerprints import grader_fingerprint, work_fingerprint
from workbook.classroom.derive.ledger import Ledger
from workbook.classroom.derive.standings import Standing
from workbook.classroom.rebuild.notebook import Note
from workbook.classroom.run.marks import mark_work
from workbook.classroom.run.results import Mark
from workbook.classroom.run.sessions import Runner
from workbook.classroom.store.autograded import (
    UNNAMED_DOUBT,
    GradedText,
    Inputs,
    Record,
    graded_notebook,
    next_attempt,
    rewrite_record,
)
from workbook.classroom.store.decisions import Decision
from workbook.classroom.store.receipts import exchange_files
from workbook.classroom.store.scores import GradeWriter
from workbook.files import replacing, write_files


def run_all(gradings: Iterator["Grading"], runner: Runner, jobs: int) -> Iterator["Grading"]:
    """Each one as it finishes. Only `jobs` run at a time, so memory does not grow with the class.

    The threads are daemons, so that Ctrl-C does not wait for them.
    """
    finished: queue.SimpleQueue[Grading | BaseException] = queue.SimpleQueue()

    def work(grading: Grading) -> None:
        try:
            grading.run(runner)
            finished.put(grading)
        except BaseException as error:
            finished.put(error)

    def start_next() -> bool:
        if grading := next(gradings, None):
            grading.call_hook("pre_convert_hook")
            threading.Thread(target=work, args=(grading,), daemon=True).start()
        return bool(grading)

    running = sum(start_next() for _ in range(jobs))
    while running:
        try:
            outcome = finished.get(timeout=0.5)
        except queue.Empty:  # on Windows, Ctrl-C does not end a wait that has no timeout
            continue
        if isinstance(outcome, BaseException):
            raise outcome
        if not start_next():
            running -= 1
        yield outcome


class Grading:
    """One student's, who stood at `before`. `force` lets a newer workbook change their grade."""

    def __init__(self, ledger: Ledger, before: Standing, *, force: bool) -> None:
        self._ledger, self._course, self._master = ledger, ledger.course, ledger.require_master()
        self._before, self._student, self._lesson = before, before.student.id, before.lesson
        self._work = ledger.work[self._student]
        self._folder = self._course.autograded(self._student, self._lesson)
        self._force = force

    def run(self, runner: Runner) -> None:
        inputs = Inputs(
            work_fingerprint(self._work.folder),
            self._master.fingerprint,
            grader_fingerprint(),
            runner.limits.cpu_seconds,
        )
        self._marked = marked = mark_work(self._master, self._work.folder, runner)
        self._files = marked.files | exchange_files(self._work.folder)
        notes, retry = [*self._work.notes, *marked.notes], marked.retry or not inputs.work
        self._record = Record(inputs, marked.marks, notes, marked.could_not_grade, retry)

    def keep(self, writer: GradeWriter) -> None:
        new, old, entered = self._record, self._before.record, self._before.entry.auto_scores
        is_settled = old and not (self._before.change or old.retry or old.could_not_grade)
        is_upgrade = old and (old.inputs.grader != new.inputs.grader or old.offer)
        may_differ = new.retry or new.scores != entered
        if not (old and is_settled and is_upgrade and may_differ) or self._force:
            self._save(writer)
        elif not new.retry:  # such a run says nothing about the stored grade, and is tried again
            marks = old.marks or {name: Mark(score, "") for name, score in entered.items()}
            held = replace(old, inputs=new.inputs, marks=marks, offer=new.scores)
            rewrite_record(self._folder, self._lesson, held)
        self.call_hook("post_convert_hook")

    def call_hook(self, name: str) -> None:
        if hook := getattr(self._course.autograde, name):
            notebooks = [str(each) for each in self._work.folder.glob("*.ipynb")]
            try:
                hook(assignment=self._lesson, student=self._student, notebooks=notebooks)
            except Exception as error:  # as in nbgrader, grading goes on
                self._course.log.warning(
                    "An Autograde hook failed for %s: %r", self._student, error
                )

    def _save(self, writer: GradeWriter) -> None:
        """The notebook goes last. Until it is there, the next run grades this student again."""
        course, student, lesson, before = self._course, self._student, self._lesson, self._before
        old, text = before.record or Record(), GradedText(self._folder, lesson)
        record = replace(self._record, notes=[*self._record.notes, *self._doubts(text)])
        decision = self._decision(record)
        flag = None
        if any(not (decision and decision.settles(each)) for each in record.reasons):
            flag = True
        elif not all(map(self._ledger.decisions.get(student, Decision(None)).settles, old.reasons)):
            flag = False  # its cause has gone
        writer.save(
            student, self._marked, changed=self._changed(text), flag=flag, decision=decision
        )

        is_same_work = not before.change or (
            old.inputs.work == work_fingerprint(self._work.folder, timed_as=self._folder)
        )
        is_repeat = is_same_work and record.scores == (old.scores or before.entry.auto_scores)
        attempt = None if is_repeat else next_attempt(course.attempts(student, lesson))
        notebook = graded_notebook(
            self._master, self._marked, record, LimitOutput(config=course.config)
        )
        with replacing(self._folder, keep_as=attempt) as draft:
            write_files(draft, self._files | {f"{lesson}.ipynb": notebook})
        if course.directory.groupshared or course.sets_permissions:
            course.autograde.set_permissions(lesson, student)

    def _decision(self, record: Record) -> Decision | None:
        """What was accepted under no name covers the names that the same grading has now."""
        if not (decision := self._before.decision) or decision.work != record.inputs.work:
            return None
        named = [each for each in decision.accepted if each != UNNAMED_DOUBT]
        covered = record.reasons if named != decision.accepted and not self._before.change else []
        return replace(decision, accepted=named).accepting(covered)

    def _doubts(self, text: GradedText) -> Iterator[Note]:
        """What a person should know about the grading that this one replaces."""
        before, old = self._before, self._before.record
        if old and not before.entry.cells:
            lost = "It was graded before, but the gradebook had lost that. Check any manual marks."
            yield Note(lost, "lost-marks")
        if old and before.change is Change.LESSON and old.inputs.grader != grader_fingerprint():
            moved = [
                test.id
                for test in self._master.with_role("test")
                if text.holds(test.source, test.id)
                and bool(before.entry.auto_scores.get(test.id))
                != bool(self._record.scores[test.id])
            ]
            if moved and not self._force:
                said = f"A newer workbook gave another score for the unchanged {', '.join(moved)}."
                yield Note(said, "newer-workbook")

    def _changed(self, text: GradedText) -> set[str]:
        """The graded cells whose answer is not the one that was graded last time."""
        answers = {
            piece.slot.id
            for piece in self._marked.pieces
            if piece.slot and piece.role in ("answer", "written")
            if not text.holds(piece.source, piece.slot.id)
            and (piece.is_own or text.has(piece.slot.id))
        }
        tasks = {slot.id for slot in self._master.with_role("locked") if answers}
        return self._master.cells_that_grade(answers) | tasks

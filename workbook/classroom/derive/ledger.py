"""Derives each student's standing from all that is stored, whenever a grade is needed."""

import math
import shlex
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.api import Assignment, Gradebook, MissingEntry, Student
from nbgrader.coursedir import CourseDirectory

from workbook.classroom.course import Course
from workbook.classroom.derive import standings
from workbook.classroom.derive.absence import Absence
from workbook.classroom.derive.attempts import KeptAttempt, kept_attempts
from workbook.classroom.derive.changes import Change, change_since
from workbook.classroom.derive.fingerprints import work_fingerprint
from workbook.classroom.derive.lateness import Lateness, LateRule, deadline_of, lateness_of
from workbook.classroom.derive.standings import ACCEPT, EXCUSE, ZERO, Hold, Standing
from workbook.classroom.platforms.dates import date_in
from workbook.classroom.platforms.platform import PlatformRow
from workbook.classroom.platforms.sheets import number_in
from workbook.classroom.rebuild.master import Master, load_master
from workbook.classroom.rebuild.notebook import MISSING_ANSWER
from workbook.classroom.run.marks import UNGUARDED, UNGUARDED_FILE
from workbook.classroom.store.autograded import UNNAMED_DOUBT, Record, read_record
from workbook.classroom.store.collection_log import read_log
from workbook.classroom.store.decisions import Decision, read_decisions
from workbook.classroom.store.entries import Entry, points_in, read_entries
from workbook.classroom.store.exports import platform_rows
from workbook.classroom.store.receipts import read_receipt
from workbook.classroom.store.scores import GradeWriter
from workbook.classroom.times import from_gradebook, read_zone, show_time, to_gradebook
from workbook.errors import WorkbookError


def read_ledger(course: Course, lesson: str) -> "Ledger":
    with course.gradebook() as gradebook:
        return Ledger(course, gradebook, lesson)


class Ledger:
    """All that a lesson's grades follow from, as it is now.

    `master` is None for an assignment that only stock nbgrader grades, and for a lesson that
    cannot be graded as it stands. Then `fault` says why.
    """

    def __init__(self, course: Course, gradebook: Gradebook, lesson: str) -> None:
        try:
            assignment = gradebook.find_assignment(lesson)
        except MissingEntry:
            advice = f"Run `nbgrader generate_assignment {lesson} --force`."
            raise WorkbookError(f"The gradebook has no lesson {lesson}. {advice}") from None
        self.course, self.lesson = course, lesson
        self.master: Master | None = None
        self.fault = ""
        try:
            self.master = _master_of(course, assignment) if lesson in course.lessons() else None
        except WorkbookError as error:
            self.fault = str(error)
        self.due = from_gradebook(assignment.duedate)
        self.rule = LateRule(course)
        self.work = course.work(lesson)
        self.entries = read_entries(gradebook, assignment)
        self.decisions = read_decisions(gradebook, lesson)
        columns = (Student.first_name, Student.last_name, Student.email, Student.lms_user_id)
        self.roster = {each.id: each for each in gradebook.db.query(Student.id, *columns)}
        self.students = sorted({*self.roster, *self.work})
        self._log = log = read_log(course.root, lesson)
        self._zone = read_zone(log.timezone) if log.timezone else course.settings.zone
        self._platform = platform_rows(course.root, lesson)
        names = [each.name for each in gradebook.assignments]
        self._absence = Absence(course, lesson, log, self.roster, self.work, names)
        self._worth = points_in(assignment)
        self._further = frozenset(self.master.further() if self.master else ())
        self.extra_credit = self._further if course.settings.further_is_extra_credit else set()
        self._required = self._worth.keys() - self.extra_credit
        self.max_score = float(sum(self._worth[name] for name in self._required))

    @property
    def has_begun(self) -> bool:
        is_marked = any(entry.cells for entry in self.entries.values())
        is_decided = self.decisions and not (self.due and self.due > datetime.now(UTC))
        return bool(self.work or self._log.unfinished or is_marked or is_decided)

    def require_master(self) -> Master:
        if not self.master:
            raise WorkbookError(self.fault or f"{self.lesson} is not one of the course's lessons.")
        return self.master

    def standings(self) -> list[Standing]:
        """One for each student who is in the gradebook or has handed the lesson in."""
        return [self.standing(name) for name in self.students]

    def standing(self, name: str) -> Standing:
        row = Standing(
            self.lesson,
            self.roster.get(name) or Student(id=name),
            self.max_score,
            lateness_of(self._folder(name), self.deadline(name)),
            self._further,
            self.entries.get(name, Entry()),
        )
        stored = self.decisions.get(name)
        is_outdated = stored and stored.work != self.fingerprint(name)
        row.decision = None if is_outdated else stored
        if name in self.work:
            self._with_work(row)
            self._hold_for_collection(row)
        else:
            self._without_work(row)
        if similar := self._absence.similar_ids(name):
            row.remarks.append(f"{name} may be the same student as {', '.join(similar)}.")
        if is_outdated:
            row.remarks.append("The work has changed, so an earlier decision no longer applies.")
        self._apply_decision(row)
        for source in self._log.unfinished:
            text = f"A collection from {source} did not finish. Run `workbook collect` again."
            row.holds.insert(0, Hold("unfinished-collection", text))
        return row

    def deadline(self, name: str) -> Lateness:
        extension = self.entries.get(name, Entry()).extension
        return deadline_of(self.due, extension, self._said(name).deadlines, self._zone)

    def attempts(self, name: str) -> list[KeptAttempt]:
        return kept_attempts(
            self.course, self.lesson, name, self._folder(name), self.deadline(name)
        )

    def fingerprint(self, name: str) -> str | None:
        return work_fingerprint(folder) if (folder := self._folder(name)) else None

    def copy_lateness(self, writer: GradeWriter, rows: Iterable[Standing]) -> None:
        """Formgrader and nbgrader's feedback read the time and the penalty from the gradebook."""
        changes = {}
        for row in rows:
            derived = to_gradebook(row.lateness.handed_in), row.penalty or 0.0
            if row.points and derived != (row.entry.timestamp, row.entry.penalty):
                changes[row.student.id] = derived
        writer.save_lateness(changes)

    def command(self, *options: str) -> str:
        return f"`{shlex.join(['workbook', 'grade', self.lesson, *options])}`"

    def _without_work(self, row: Standing) -> None:
        name, cells = row.student.id, row.entry.cells
        row.record = read_record(self.course.autograded(name, self.lesson), self.lesson)
        is_marked = cells and all(each.given is not None for each in cells.values())
        if row.record or row.entry.has_scores:
            row.status = standings.NO_LONGER_SUBMITTED
            text = "The graded work has gone from submitted/. Put it back if it should count."
            row.hold("work-gone", text, ZERO, EXCUSE)
        elif is_marked and not self.course.attempts(name, self.lesson).exists():
            row.remarks.append("Marked by hand, with no work.")
            self._score(row)
        else:
            row.status, row.raw_score, row.penalty = standings.NOT_SUBMITTED, 0.0, 0.0
            if found := self._absence.hold(name, row.lateness, self._said(name)):
                row.holds.append(found)

    def _with_work(self, row: Standing) -> None:
        work, graded = (
            self.work[row.student.id],
            self.course.autograded(row.student.id, self.lesson),
        )
        row.remarks += [note.text for note in work.notes]
        if self.fault:
            row.give_no_score(standings.OUT_OF_DATE, self.fault)
        elif self.master is None:
            self._by_stock_nbgrader(row, graded)
        else:
            row.record = read_record(graded, self.lesson)
            row.change = change_since(self.master, work.folder, graded, row.record, row.entry)
            self._accept_cleared_flag(row)
            if row.change:
                is_new = row.change is Change.ARRIVED
                status = standings.NOT_GRADED_YET if is_new else standings.OUT_OF_DATE
                row.give_no_score(status, f"{row.change.value} Run {self.command()}.")
            else:
                self._score(row)

    def _accept_cleared_flag(self, row: Standing) -> None:
        """To clear the flag in Formgrader is to accept what it was set for."""
        record = row.record or Record()
        is_same_work = not row.change or (record.inputs.work and row.change is not Change.WORK)
        if row.entry.cells and record.reasons and is_same_work and not row.entry.flagged:
            covered = [standings.LATE_ATTEMPT] * (UNNAMED_DOUBT in record.reasons)
            decision = row.decision or Decision(self.fingerprint(row.student.id))
            row.decision = decision.accepting([*record.reasons, *covered])

    def _by_stock_nbgrader(self, row: Standing, graded: Path) -> None:
        if not graded.exists() or from_gradebook(row.entry.timestamp) != row.lateness.handed_in:
            advice = f"Run `nbgrader autograde {self.lesson} --force`."
            row.give_no_score(standings.NOT_GRADED_YET, advice)
            return
        row.remarks += ["It is not one of the course's lessons, so later changes are not noticed."]
        row.remarks += [UNGUARDED.text] * (graded / UNGUARDED_FILE).exists()
        self._score(row)

    def _score(self, row: Standing) -> None:
        record, cells = row.record or Record(), row.entry.cells
        row.points = {name: cell.score for name, cell in cells.items()}
        row.to_mark = sorted(name for name, cell in cells.items() if cell.needs_mark)
        row.remarks += [note.text for note in record.notes]
        if record.could_not_grade and any(cell.given is None for cell in cells.values()):
            causes = " ".join(note.text for note in record.notes if note.doubt)
            row.give_no_score(standings.COULD_NOT_BE_GRADED, causes, ZERO, EXCUSE)
        elif wrong := " ".join(self._out_of_range(row.entry)):
            row.give_no_score(standings.MARK_OUT_OF_RANGE, wrong)
        else:
            self._sum(row)
            self._hold_for_marking(row, record)
            self._hold_for_time(row)
            row.remarks += self._remarks(row)

    def _sum(self, row: Standing) -> None:
        """An excused drill earns the same share of its points as the rest of the lesson did."""
        answers = row.excused_answers
        cells = self.master.cells_that_grade(answers) if self.master else set()
        excused = {name for name in cells & self._required if row.entry.cells[name].manual is None}
        rest = self._required - excused
        share = sum(row.points.get(n, 0) for n in rest) / (sum(self._worth[n] for n in rest) or 1)
        row.credit = {name: round(min(share, 1) * self._worth[name], 2) for name in excused}
        row.raw_score = raw = round(float(sum((row.points | row.credit).values())), 6)
        row.penalty = self.rule.penalty(row.student.id, row.lateness.late_by, raw, self.max_score)
        row.remarks += [f"Excused from {each}, so the score is scaled." for each in answers]

    def _out_of_range(self, entry: Entry) -> Iterator[str]:
        for name, cell in entry.cells.items():
            if cell.manual is not None and not 0 <= cell.manual <= self._worth[name]:
                yield (
                    f"{name} is marked {cell.manual:g}, and is worth {self._worth[name]:g}. "
                    "Correct that in Formgrader, which has a separate box for extra credit."
                )
            elif not math.isfinite(cell.score):
                yield f"The extra credit of {name} is not a number."

    def _hold_for_marking(self, row: Standing, record: Record) -> None:
        if row.entry.flagged and not record.could_not_grade:
            doubts = [note for note in record.notes if note.doubt and not row.settles(note.doubt)]
            for note in doubts:
                choices = (ACCEPT, EXCUSE) if note.doubt.startswith(MISSING_ANSWER) else (ACCEPT,)
                row.hold(note.doubt, note.text, *choices)
            if not doubts:
                row.hold(standings.FLAGGED, "The notebook is flagged in Formgrader.", ACCEPT)
        if record.retry:
            text = f"A busy machine may have cost it points. Run {self.command()} again."
            row.hold("disturbed", text, ACCEPT)
        for name in row.to_mark:
            if row.entry.cells[name].manual is None:
                row.hold(standings.TO_MARK, f"To mark by hand: {name}.")
            else:
                text = f"{name} has changed since it was marked by hand. Mark it again, or accept."
                row.hold(standings.OLD_MARK, text, ACCEPT)

    def _hold_for_time(self, row: Standing) -> None:
        name, lateness, score = row.student.id, row.lateness, row.raw_score or 0
        if name in self.work and self.rule.is_unsure(name, lateness, score, self.max_score):
            row.hold("unknown-time", lateness.fault, ACCEPT)
        if lateness.unread_extension and row.penalty:
            row.hold("extension", lateness.unread_extension, ACCEPT)
        if lateness.late_by and self.rule.applies:
            spans = [each.lateness.late_by for each in self.attempts(name)]
            if sooner := [n for n, span in enumerate(spans, 1) if span < lateness.late_by]:
                text = f"This late work replaces attempt {sooner[-1]}, which came in sooner."
                row.hold(standings.LATE_ATTEMPT, text, f"--attempt {sooner[-1]}", ACCEPT)

    def _hold_for_collection(self, row: Standing) -> None:
        said = self._said(name := row.student.id)
        if said.is_draft:
            text = f"{said.platform} says that this is a draft, which was never submitted."
            row.hold("draft", text, ACCEPT, ZERO)
        for reason, text in self._absence.uncollected(name):
            row.hold(reason, text, ACCEPT)
        if said.handed_in and read_receipt(self._folder(name)).order not in ("", said.handed_in):
            times = (date_in(read_receipt(each.folder).order) for each in self.attempts(name))
            if said.handed_in not in times:
                text = f"{said.platform} has a change from {said.handed_in}."
                row.hold("not-collected", f"{text} Collect a new download.", ACCEPT)

    def _apply_decision(self, row: Standing) -> None:
        said, outcome = self._said(row.student.id), row.decision and row.decision.outcome
        if said.is_excused or outcome == "excused":
            row.remarks.append(f"Excused in {said.platform or 'this course'}.")
            row.status, row.raw_score, row.penalty = standings.EXCUSED, None, None
            row.holds, row.to_mark = [], []
        elif outcome == "zero":
            row.remarks.append("The instructor gave this a 0.")
            row.status = row.status if row.student.id in self.work else standings.NOT_SUBMITTED
            row.raw_score, row.penalty = 0.0, 0.0
            row.holds, row.to_mark, row.credit = [], [], {}
        elif row.settles(standings.PLATFORM_GRADE) and number_in(said.grade) is not None:
            row.remarks.append(f"This is the grade that {said.platform} has.")
            row.raw_score = number_in(said.grade)
        row.holds = [h for h in row.holds if not (ACCEPT in h.choices and row.settles(h.reason))]

    def _remarks(self, row: Standing) -> Iterator[str]:
        lost = {name for name, most in self._worth.items() if row.points.get(name, 0) < most}
        if (lost := lost - set(row.to_mark)) and lost <= row.further:
            yield "Every required drill is right; only optional further drills are not."
        if row.record and row.record.offer:
            take = self.command("--student", row.student.id, "--force")
            yield f"This version of the workbook would move {row.record.offer_in_words}: {take}."
        lateness = row.lateness
        if lateness.fault and self.rule.applies and lateness.said_late is None:
            yield lateness.fault
        if lateness.extended and lateness.due:
            yield f"Has an extension until {show_time(lateness.due, self._zone)}."
        if lateness.late_by:
            taken = f": {row.penalty:g} taken off" if row.penalty else ""
            yield f"Late by {lateness.in_words}{taken}."

    def _said(self, name: str) -> PlatformRow:
        return self._platform.get(name, PlatformRow())

    def _folder(self, name: str) -> Path | None:
        return self.work[name].folder if name in self.work else None


def _master_of(course: Course, assignment: Assignment) -> Master:
    """Refuses a lesson whose master, released copy and gradebook entry disagree."""
    master = load_master(name := assignment.name, course.root)
    if {s.id: s.points for s in master.slots if s.points is not None} != points_in(assignment):
        raise WorkbookError(
            f"The graded cells or points of solutions/{name}/{name}.ipynb are not those in the "
            f"gradebook. Run `nbgrader generate_assignment {name} --force`."
        )
    # nbgrader expands AUTOTEST lines when it generates a lesson, and stores the result.
    stored = {
        c.name: c.source for n in assignment.notebooks if n.name == name for c in n.source_cells
    }
    tests = {t.id: stored[t.id] for t in master.with_role("test") if "AUTOTEST" in t.source}
    listed = course.autograde.exclude_overwriting.get(name, [])
    ignored = set(course.directory.ignore) - set(CourseDirectory.ignore.default())
    return master.adjusted(tests, sorted(Path(each).as_posix() for each in listed), sorted(ignored))

"""Where a student stands on a lesson: the one shape in which a grade is shown or exported."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from workbook.classroom.derive.changes import Change
from workbook.classroom.derive.lateness import Lateness
from workbook.classroom.rebuild.notebook import MISSING_ANSWER
from workbook.classroom.store.autograded import Record
from workbook.classroom.store.decisions import Decision
from workbook.classroom.store.entries import Entry

ACCEPT, ZERO, EXCUSE = "--accept", "--zero", "--excuse"
FLAGGED, TO_MARK, OLD_MARK = "flagged", "to-mark", "old-mark"
LATE_ATTEMPT, NOT_DUE, PLATFORM_GRADE = "late-attempt", "not-due", "platform-grade"
GRADED = "graded"
EXCUSED = "excused"
NOT_SUBMITTED = "not submitted"
NOT_GRADED_YET = "not graded yet"
OUT_OF_DATE = "out of date"
NO_LONGER_SUBMITTED = "no longer submitted"
COULD_NOT_BE_GRADED = "could not be graded"
MARK_OUT_OF_RANGE = "mark out of range"


@dataclass(frozen=True)
class Hold:
    """`reason` is a short name, by which students are grouped and decisions are remembered.

    `choices` are the options of `workbook settle` that suit it.
    """

    reason: str
    text: str
    choices: tuple[str, ...] = ()

    def commands(self, lesson: str, student: str | None) -> list[str]:
        """With no student, they are for everyone who is held for this reason."""
        whom = [student] if student else []
        if not student or self.reason.startswith(MISSING_ANSWER):
            whom += ["--reason", self.reason]
        return [f"{shlex.join(['workbook', 'settle', lesson, *whom])} {c}" for c in self.choices]


@dataclass
class Standing:
    """`student` has nbgrader's id, names, email and lms_user_id. `points` go by grade id.

    `holds` say why the grade is not final, and `remarks` hold nothing up. `further` names the
    optional cells. `decision` is what the instructor has decided about the present work. `credit`
    is what each cell of an excused drill adds to the score.
    """

    lesson: str
    student: Any
    max_score: float
    lateness: Lateness
    further: frozenset[str]
    entry: Entry
    status: str = GRADED
    raw_score: float | None = None
    penalty: float | None = None
    points: dict[str, float] = field(default_factory=dict)
    credit: dict[str, float] = field(default_factory=dict)
    to_mark: list[str] = field(default_factory=list)
    holds: list[Hold] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    record: Record | None = None
    change: Change | None = None
    decision: Decision | None = None

    @property
    def score(self) -> float | None:
        if self.raw_score is None:
            return None
        return max(0.0, round(self.raw_score - (self.penalty or 0), 6))

    @property
    def excused_answers(self) -> list[str]:
        reasons = self.decision.excused if self.decision else []
        return [each.removeprefix(MISSING_ANSWER) for each in reasons]

    @property
    def is_final(self) -> bool:
        """A final grade has a score, unless the student is excused."""
        return not self.holds

    @property
    def notes(self) -> list[str]:
        warning = ["Not final."] if self.holds and self.score is not None else []
        return list(dict.fromkeys([*warning, *(each.text for each in self.holds), *self.remarks]))

    @property
    def commands(self) -> list[str]:
        """Those that would settle a hold."""
        found = (c for each in self.holds for c in each.commands(self.lesson, self.student.id))
        return list(dict.fromkeys(found))

    def settles(self, reason: str) -> bool:
        return bool(self.decision and self.decision.settles(reason))

    def hold(self, reason: str, text: str, *choices: str) -> None:
        self.holds.append(Hold(reason, text, choices))

    def give_no_score(self, status: str, text: str, *choices: str) -> None:
        self.status = status
        self.hold(status.replace(" ", "-"), text, *choices)


def describe_holds(standings: Iterable[Standing], without: Collection[str] = ()) -> Iterator[str]:
    """For the terminal: each reason, who is held for it and why, and how to settle them all."""
    held: dict[tuple[str, str], dict[Hold, list[str]]] = defaultdict(lambda: defaultdict(list))
    for each in standings:
        for hold in (hold for hold in each.holds if hold.reason not in without):
            held[each.lesson, hold.reason][hold].append(each.student.id)
    for (lesson, reason), cases in held.items():
        yield f"Held in {lesson} ({reason}):"
        yield from (f"  {', '.join(names)}: {hold.text}" for hold, names in cases.items())
        first, *others = {name for names in cases.values() for name in names}
        for command in next(iter(cases)).commands(lesson, None if others else first):
            yield f"    {command}"

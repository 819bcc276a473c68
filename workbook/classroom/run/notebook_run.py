"""Runs a rebuilt notebook to its end, whatever its cells do.

When a cell has to be stopped, its process is lost. A new one repeats the work so far, with only
the definitions of that cell, and goes on from there.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from graders.notebooks.catalog import exercises
from graders.notebooks.reading import Ungradable
from graders.notebooks.source_code import checks_called, definitions, forgiving_imports
from workbook.classroom.rebuild.master import Master
from workbook.classroom.rebuild.notebook import Note, Piece, Step, cell_in_words
from workbook.classroom.run.results import CellResult
from workbook.classroom.run.sessions import Runner, Session
from workbook.files import Files

_STOPS_BEFORE_CAUTION = 3
"""After so many, the cells that are neither answers nor tests run only their definitions."""

_CELL_LIMITS_A_NOTEBOOK = 30
_MAGIC_ERRORS = {"Exception", "OSError", "ValueError"}
_REFUSED = {
    "EOFError": "asked for input",
    "StdinNotImplementedError": "asked for input",
    "SystemExit": "tried to exit",
    "MemoryError": "ran out of memory",
}


@dataclass
class NotebookRun:
    """`results` holds, by piece, what happened when it first ran."""

    master: Master | None
    pieces: list[Piece]
    steps: list[Step]
    results: dict[int, CellResult] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    may_be_chance: bool = False
    """Whether the clock, or a sudden death, stopped anything."""
    was_held_up: bool = False
    """Whether that happened while the machine was busy or paused."""
    _seconds: float = 0
    _stops: dict[Step, int] = field(default_factory=dict)
    _latest: CellResult = field(default_factory=CellResult)
    _looks_after_each: bool = False

    def run(self, runner: Runner, files: Files) -> None:
        for step in self.steps:
            if step.early:
                self._note(f"{self._name(step)} comes after a test that needs it, so it ran early.")
        allowed = runner.limits.wall_seconds * _CELL_LIMITS_A_NOTEBOOK
        while True:
            with runner.session(files) as session:
                for step in self.steps:
                    if self._seconds > allowed:
                        raise Ungradable(f"The notebook did not finish in {allowed:g} seconds.")
                    if not self._take(step, session):
                        break
                else:
                    return

    def _take(self, step: Step, session: Session) -> bool:
        """Whether the session is still alive after this step."""
        is_test = self.pieces[step.index].role == "test"
        for source in self._sources(step):
            is_plain = is_test and source == step.source and not checks_called(source)
            is_plain &= "ANY" not in source  # the instructor's own always-equal object
            result = self._latest = session.run(
                source, plain_test=is_plain, look_after=self._looks_after_each
            )
            self._observe(step, result)
            if result.crowded and not self._looks_after_each:
                self._start_again_to_find_the_culprit()
                return False
            if not step.early:
                self.results.setdefault(step.index, result)
            if result.stopped:
                self._stops[step] = self._stops.get(step, 0) + 1
                self._note(f"{self._name(step)} {result.stopped}.", "stopped")
                return False
        return True

    def _observe(self, step: Step, result: CellResult) -> None:
        spent = result.spent
        self._seconds += spent.cpu + spent.clock
        by_the_clock = result.ran_away and spent.wall > 2 * spent.cpu + 1
        if result.may_be_chance or by_the_clock:
            self.may_be_chance = True
            self.was_held_up |= spent.was_held_up
        for trick in result.tricks:
            self._note(f"{self._name(step)} {trick}.", "tampering")
        for module in _missing_modules(result):
            self._note(
                f"The work imports {module}, which is not installed here.", "missing-package"
            )
        if self.pieces[step.index].is_own and _lacks_a_file(step.source, result):
            self._note(f"{self._name(step)} needs a file that was not handed in.", "missing-file")

    def _start_again_to_find_the_culprit(self) -> None:
        """Processes are sampled now and then, so the cell that was running may be innocent."""
        self._looks_after_each = True
        self.results = {index: result for index, result in self.results.items() if result.stopped}

    def _sources(self, step: Step) -> Iterator[str]:
        piece, earlier = self.pieces[step.index], self.results.get(step.index)
        if piece.role != "test":
            for source in self._tamed(step):
                yield source
                if piece.is_own and _missing_modules(self._latest):
                    yield forgiving_imports(source)
                if piece.is_own and (reason := _cut_short(self._latest)):
                    self._note(f"{self._name(step)} {reason}; only its definitions were kept.")
                    yield "\n".join(definitions(source, with_calls=False))
            return
        if not earlier or not (earlier.verdicts or step in self._stops):
            yield step.source  # again too, unless it is a check, as later tests may build on it
        if self._stops.get(step, 0) < 2:
            yield from self._loan_after(step.index)

    def _tamed(self, step: Step) -> list[str]:
        """The step's code, with less of it left each time that it has had to be stopped."""
        stops = self._stops.get(step, 0)
        is_optional = self.pieces[step.index].role in ("added", "plain")
        cautious = is_optional and len(self._stops) >= _STOPS_BEFORE_CAUTION
        if not stops and not (cautious and self.pieces[step.index].is_own):
            return [step.source]
        parts = (definitions(step.source), definitions(step.source, with_calls=False))
        ladder = list(dict.fromkeys("\n".join(part) for part in parts))
        return list(filter(None, ladder[max(stops - 1, 0) :]))[:1]

    def _loan_after(self, index: int) -> Iterator[str]:
        """Once a runaway answer has had its last test, later drills get the reference instead."""
        test = self.pieces[index].slot
        assert test and self.master
        answer = self.master.answer_tested_by(test)
        if answer is None or answer.id not in exercises():
            return
        slots = [piece.slot for piece in self.pieces]
        tests = [slots.index(slot) for slot in self.master.tests_of(answer)]
        if index != tests[-1] or all(self.results[number].succeeded for number in tests):
            return
        if any(_ran_away(self.results[number]) for number in [slots.index(answer), *tests]):
            self._note(
                f"{answer.id} had to be stopped, so later drills used the reference answer for it."
            )
            yield f"{answer.id} = __import__('graders').reference({answer.id!r})"

    def _note(self, text: str, doubt: str = "") -> None:
        if Note(text, doubt) not in self.notes:
            self.notes.append(Note(text, doubt))

    def _name(self, step: Step) -> str:
        piece = self.pieces[step.index]
        return f"The cell {piece.slot.id}" if piece.slot else f"T{cell_in_words(piece.source)[1:]}"


def _cut_short(result: CellResult) -> str:
    """What a cell did that only a grader's process, with nobody at the keyboard, refuses."""
    return _REFUSED.get(result.errors[-1]["ename"], "") if result.errors else ""


def _missing_modules(result: CellResult) -> list[str]:
    said = [each["evalue"] for each in result.errors] + [m.feedback for _, m in result.verdicts]
    return sorted(set(re.findall(r"No module named '([\w.]{1,80})'", " ".join(said))))[:5]


def _lacks_a_file(source: str, result: CellResult) -> bool:
    """For a file that is missing, `%run` raises a plain `Exception`, and `%load` a `ValueError`."""
    errors = {each["ename"] for each in result.errors}
    loads_code = re.search(r"^\s*%(run|load)\s", source, re.M)
    return "FileNotFoundError" in errors or bool(loads_code and errors & _MAGIC_ERRORS)


def _ran_away(result: CellResult) -> bool:
    return bool(result.ran_away or result.stopped or _cut_short(result))

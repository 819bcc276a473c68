"""Runs what was handed in and marks it. A point needs evidence that its test ran and passed."""

import math
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from graders.notebooks.cells import Notebook
from graders.notebooks.reading import Ungradable
from graders.notebooks.source_code import checks_called
from workbook.classroom.rebuild.folders import open_folder, open_notebook
from workbook.classroom.rebuild.master import Master, Slot
from workbook.classroom.rebuild.notebook import Note, Piece, Rebuilt, rebuild
from workbook.classroom.run.notebook_run import NotebookRun
from workbook.classroom.run.results import CellResult, Mark
from workbook.classroom.run.sessions import Runner
from workbook.errors import WorkbookError
from workbook.files import Files

UNGUARDED = Note("It was graded without the sandbox.")
UNGUARDED_FILE = ".graded-without-sandbox"
"""Says the same in `autograded/`, for an assignment that nbgrader's own steps grade."""
VISIBLE_OUTPUTS = "workbook_visible_outputs"
"""In the metadata of a graded cell: what it printed in the run that had no hidden tests."""

_PASSED, _WRONG = "passed", "wrong"
_WRAPPED_NUMBER = re.compile(r"[\w.]+\('?([\d.e+-]+)'?(?:, (\d+)|, dtype=[\w.]+)?\)")
"""Such as `np.float64(0.0)`, `Decimal('1.5')` or `Fraction(1, 2)`."""
_FALSE = re.compile(r"False|np\.False_|\w+\(False\)")


@dataclass(frozen=True)
class Marked:
    """A submission after its run. `marks` go by grade id, and `results` by the place of the piece.

    With `retry`, a busy machine may have cost marks, so the work must be run again.

    A lesson with hidden tests is run twice. `visible` is the run that had only the tests which
    students were given. It is the only one whose output may be shown to them.
    """

    pieces: list[Piece]
    marks: dict[str, Mark]
    notes: list[Note]
    files: Files
    results: dict[int, CellResult] = field(default_factory=dict)
    could_not_grade: bool = False
    retry: bool = False
    visible: "Marked | None" = None


def mark_work(master: Master, path: Path, runner: Runner, *, is_notebook: bool = False) -> Marked:
    """Read, rebuild, run and mark one submission: a folder, unless `is_notebook`."""
    try:
        work = runner.read(open_notebook if is_notebook else open_folder, master, path)
        slots = iter(master.slots)  # it was read in another process, so its own slots are copies
        work.pieces = [replace(p, slot=next(slots)) if p.slot else p for p in work.pieces]
        # This run comes first, so that the other one cannot leave anything for it to find.
        visible = None
        if master.has_hidden_tests:
            visible = _mark(master, _without_hidden_tests(master, work), runner)
        return replace(_mark(master, work, runner), visible=visible)
    except Ungradable as error:
        return _ungraded(master, str(error))
    except WorkbookError:
        raise
    except Exception as error:  # one submission must not end the batch
        return replace(_ungraded(master, f"Grading failed: {error!a}"), retry=True)


def _without_hidden_tests(master: Master, work: Rebuilt) -> Rebuilt:
    """With only those tests and files of the lesson that are in `lessons/`."""
    pieces = work.pieces
    tests = {n: p.slot.cell.source for n, p in enumerate(pieces) if p.slot and p.role == "test"}
    pieces = [replace(p, source=tests.get(n, p.source)) for n, p in enumerate(pieces)]
    steps = [replace(step, source=tests.get(step.index, step.source)) for step in work.steps]
    private = {name for name in master.files if not (master.released / name).is_file()}
    files = {name: content for name, content in work.files.items() if name not in private}
    return replace(work, pieces=pieces, files=files, steps=steps)


def _mark(master: Master, work: Rebuilt, runner: Runner) -> Marked:
    pieces, attempted = work.pieces, work.attempted
    for _ in range(2):
        run = NotebookRun(master, pieces, work.steps)
        run.run(runner, work.files)
        if not run.may_be_chance:
            break
    marks = {}
    for index, piece in enumerate(pieces):
        if (slot := piece.slot) is None or slot.points is None:
            continue
        if slot.role == "test":
            answer = master.answer_tested_by(slot)
            is_blank = bool(answer and answer.id not in attempted)
            test = replace(slot, source=piece.source)
            marks[slot.id] = _test_mark(test, answer, run.results[index], is_blank=is_blank)
        elif slot.role == "locked" or slot.id in attempted:
            marks[slot.id] = Mark(None, "to_mark")
        else:
            marks[slot.id] = Mark(0, "not_attempted")
    notes = [*work.notes, *run.notes, *([UNGUARDED] if runner.no_sandbox else [])]
    return Marked(pieces, marks, notes, work.files, run.results, retry=run.was_held_up)


def _ungraded(master: Master, cause: str) -> Marked:
    """The blank lesson, with no scores, under a notice that says why."""
    notice = "**This submission could not be graded, so the scores below are not a grade.**"
    pieces = [
        Piece(notice, "markdown"),
        Piece(cause, "code", skipped=True),  # a code cell shows any file's name as plain text
        *rebuild(master, Notebook([])).pieces,
    ]
    marks = {slot.id: Mark(None, "to_mark") for slot in master.slots if slot.points is not None}
    return Marked(pieces, marks, [Note(cause, "unreadable")], master.files, could_not_grade=True)


def _test_mark(test: Slot, answer: Slot | None, result: CellResult, *, is_blank: bool) -> Mark:
    """What a test cell printed, on stderr too, plays no part."""
    verdicts = [verdict for _, verdict in result.verdicts]
    if result.stopped:
        return Mark(0, "stopped", feedback=f"The test {result.stopped}, so it was stopped.")
    if result.succeeded and not verdicts and answer and answer.id in result.loans:
        return Mark(0, "borrowed", feedback="A borrowed answer does not earn its own points.")
    if result.succeeded and _every_check_passed(test, result):
        score = _points(test, result.value)
        feedback = "\n".join(verdict.feedback for verdict in verdicts)
        return Mark(score, _PASSED if score == test.points else _WRONG, feedback=feedback)
    if failed := [verdict for verdict in verdicts if verdict.status != _PASSED]:
        if is_blank and failed[-1].status == _WRONG:  # a repair drill's starter, as it was given
            return Mark(0, "not_attempted", feedback=failed[-1].feedback)
        return replace(failed[-1], score=0)
    errors = [f"{o['ename']}: {o['evalue']}" for o in result.errors]
    feedback = errors[-1] if errors else "The check did not run."
    return Mark(0, "not_attempted" if is_blank else _WRONG, feedback=feedback)


def _every_check_passed(test: Slot, result: CellResult) -> bool:
    expected = checks_called(test.source)
    passed = [drill_id for drill_id, verdict in result.verdicts if verdict.status == _PASSED]
    return len(passed) >= len(expected) and all(each in passed for each in expected if each)


def _points(test: Slot, value: str) -> float:
    """As in nbgrader, a test cell that ends with a number gives that many of its points.

    One that ends with False gives none: it is a test whose `assert` was forgotten.
    """
    most = test.points or 0
    wrapped = _WRAPPED_NUMBER.fullmatch(value)
    try:
        given = float(wrapped[1]) / float(wrapped[2] or 1) if wrapped else float(value)
    except (ValueError, ZeroDivisionError):
        return 0 if _FALSE.fullmatch(value) else most
    return most if given < 0 or math.isnan(given) else min(given, most)

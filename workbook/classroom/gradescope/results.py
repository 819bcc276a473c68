"""Runs in Gradescope's container, as root: grades one submission, and writes `results.json`."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from graders.notebooks.cells import Json
from workbook.classroom.rebuild.master import Master, load_master
from workbook.classroom.run.limits import Limits
from workbook.classroom.run.marks import Marked, mark_work
from workbook.classroom.run.runners import make_runner
from workbook.classroom.run.sandbox import Account
from workbook.classroom.run.sessions import Preload
from workbook.files import write_whole

NOBODY = Account(65534, 65534)
MEMORY_BYTES = 500 * 2**20
"""For the student's code. The grader needs the rest of Gradescope's 768 MB."""


def grade(source: Path, submission: Path) -> Json:
    """`source` is the unpacked zip. `bundle.write_autograder` says what its settings hold."""
    settings = json.loads((source / "settings.json").read_bytes())
    master = load_master(settings["lesson"], source / "course")
    master = master.adjusted(settings["tests"], settings["to_fill_in"], settings["ignored"])
    limits = Limits(cpu_seconds=settings["seconds"], memory_bytes=MEMORY_BYTES)
    with closing(make_runner(Preload.of(master), limits, NOBODY)) as runner:
        marked = mark_work(master, submission, runner)
    if marked.could_not_grade:
        cause = " ".join(note.text for note in marked.notes)
        return {"score": 0, **_text(f"Your work could not be graded. {cause}")}
    tests = list(_tests(master, marked, settings["extra_credit"]))
    if doubts := [note.text for note in marked.notes if note.doubt]:
        tests.append(_entry("To check by hand", "\n".join(doubts), visibility="hidden"))
    notes = [note.text for note in (marked.visible or marked).notes]
    return {"score": sum(t["score"] for t in tests), "tests": tests, **_text("\n".join(notes))}


def _tests(master: Master, marked: Marked, extra_credit: list[str]) -> Iterator[Json]:
    """A score that depends on hidden tests stays hidden, or students could probe those tests."""
    for test in master.with_role("test"):
        mark, shown = marked.marks[test.id], (marked.visible or marked).marks[test.id]
        is_extra = test.id in extra_credit
        name = f"{test.drill} (extra credit)" if is_extra else test.drill
        points = {"score": mark.score, "max_score": 0 if is_extra else test.points}
        if test.has_hidden_tests:
            yield _entry(f"{name}: visible tests", shown.feedback, status=_status(shown.status))
            yield (
                _entry(name, "", status=_status(mark.status), visibility="after_published") | points
            )
        else:
            yield _entry(name, shown.feedback, status=_status(mark.status)) | points


def _entry(name: str, output: str, **more: str) -> Json:
    return (
        {"name": name, "score": 0, "max_score": 0, "visibility": "visible"} | _text(output) | more
    )


def _status(status: str) -> str:
    return "passed" if status == "passed" else "failed"


def _text(output: str) -> Json:
    """Gradescope would otherwise show a student's text as HTML."""
    return {"output": output, "output_format": "text"}


def main(source: str, submission: str, results: str) -> None:
    graded = grade(Path(source).resolve(), Path(submission).resolve())
    write_whole(Path(results), json.dumps(graded, indent=1).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])

"""`workbook check`: a student's own work, rebuilt, run and graded as an instructor would do it."""

import textwrap
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from graders.notebooks.catalog import is_project
from graders.notebooks.cells import Json
from graders.notebooks.paths import SOLUTIONS
from graders.notebooks.reading import Ungradable
from workbook.classroom.lesson_names import course_lessons
from workbook.classroom.rebuild.folders import open_folder, open_notebook
from workbook.classroom.rebuild.master import Master, load_master
from workbook.classroom.run import runners
from workbook.classroom.run.limits import Limits
from workbook.classroom.run.marks import UNGUARDED, Marked, mark_work
from workbook.classroom.run.sandbox import Sandbox
from workbook.classroom.run.sessions import Preload
from workbook.errors import WorkbookError
from workbook.student.lesson_search import known_lessons, work_in

_FOLDERS_OF_STUDENTS = {"submitted", "autograded", "attempts", "earlier", "exchange", "inbound"}
_WORDS = {"not_attempted": "not attempted yet"}


def check_path(path: Path, *, require_sandbox: bool | None = None) -> Iterator[Json]:
    if not path.exists():
        raise WorkbookError(f"There is no file or folder {path}.")
    roots = known_lessons()
    work = work_in(path, roots)
    for name, where in work:
        master = load_master(name, roots[name])
        if len(work) == 1 or not is_project(name) or _is_started(master, where):
            yield _result(master, where, _marked(master, where.resolve(), require_sandbox))


def _is_started(master: Master, path: Path) -> bool:
    """A project that cannot be read counts, so that its trouble is reported."""
    try:
        rebuilt = open_folder(master, path) if path.is_dir() else open_notebook(master, path)
    except Ungradable:
        return True
    return bool(rebuilt.attempted)


def result_text(result: Json) -> str:
    if result["score"] is None:
        return f"{result['lesson']}: could not be graded. {' '.join(result['notes'])}"
    lines = [f"{result['lesson']}: {result['score']:g} of {result['max_score']:g} points"]
    width = max((len(drill["id"]) for drill in result["drills"]), default=0)
    for drill in result["drills"]:
        status = _WORDS.get(drill["status"], drill["status"])
        lines.append(f"  {drill['id']:{width}}  {status}{' (further)' * drill['further']}")
    lines += [f"  Note: {note}" for note in result["notes"]]
    for drill in result["drills"]:
        if drill["status"] not in ("passed", *_WORDS):
            named = drill["id"] in drill["feedback"].partition("\n")[0]
            feedback = drill["feedback"] if named else f"{drill['id']}: {drill['feedback']}"
            lines += ["", textwrap.indent(feedback, "  ")]
    return "\n".join(lines)


def _marked(master: Master, path: Path, require_sandbox: bool | None) -> Marked:
    """Your own work may run with no sandbox, as it does in your notebook."""
    course = _course_that_received(path)
    with closing(runners.make_runner(Preload.of(master), Limits(), Sandbox(course))) as runner:
        if require_sandbox is None and course and runner.no_sandbox:
            from workbook.classroom.course import Course  # nbgrader is slow to import

            require_sandbox = Course.load(course).settings.require_sandbox is not False
        if require_sandbox:
            runners.require_sandbox(runner)
        marked = mark_work(master, path, runner, is_notebook=path.is_file())
    return replace(marked, notes=[note for note in marked.notes if course or note != UNGUARDED])


def _course_that_received(path: Path) -> Path | None:
    """The course, if the work is not the instructor's own: one that holds it, or the current one.

    The workbook's checkout is a course too, but students keep their own work in it.
    """
    for course in (*path.parents, Path.cwd().resolve()):
        if course_lessons(course):
            inside = path.relative_to(course).parts if path.is_relative_to(course) else ()
            if course / "solutions" == SOLUTIONS:
                return course if _FOLDERS_OF_STUDENTS & set(inside) else None
            return None if inside[:1] in (("solutions",), ("lessons",)) else course
    return None


def _result(master: Master, path: Path, marked: Marked) -> Json:
    further, tests = master.further(), master.with_role("test")
    is_graded = not marked.could_not_grade
    drills: list[Json] = [
        {
            "id": test.drill,
            "status": found.status,
            "score": found.score,
            "max_score": test.points,
            "further": test.id in further,
            "mistake": found.mistake or None,
            "feedback": found.feedback,
        }
        for test in tests
        if is_graded and (found := marked.marks[test.id])
    ]
    return {
        "lesson": master.name,
        "path": str(path),
        "passed": is_graded and all(d["status"] == "passed" for d in drills if not d["further"]),
        "score": sum(drill["score"] or 0 for drill in drills) if is_graded else None,
        "max_score": sum(test.points or 0 for test in tests),
        "drills": drills,
        "notes": [note.text for note in marked.notes],
    }

"""Keeps track of which drills the student has tried and passed."""

import contextlib
from dataclasses import replace
from pathlib import Path
from typing import Literal

from graders.engine.registry import find_drill
from graders.kit.drill import Drill
from graders.notebooks.catalog import (
    Exercise,
    Lesson,
    exercises,
    lesson_notebooks,
    lessons,
    read_lesson,
)
from graders.notebooks.reading import Ungradable
from graders.student import kernel_state
from graders.student.progress_file import Entry, Progress, Status, append_progress, read_progress
from graders.views.output import is_being_graded

STATE_FOLDER = ".workbook"
"""A folder that holds this one is a student's folder."""


def is_tracked(drill: Drill) -> bool:
    """False for an instructor's own drill, even one that reuses an id."""
    return drill.id in exercises() and find_drill(drill.id) is drill


def student_folder() -> Path | None:
    """The student's folder, if we are working in it or in one of its lessons."""
    with contextlib.suppress(OSError):
        here = Path.cwd()
        return next((each for each in (here, here.parent) if (each / STATE_FOLDER).is_dir()), None)
    return None


def progress_path(folder: Path) -> Path:
    return folder / STATE_FOLDER / "progress.jsonl"


def record(drill_id: str, status: Status | Literal["borrowed"]) -> None:
    """Note a result or a loan, and save it together with any that could not be saved before."""
    folder = student_folder()
    kernel_state.current().results[folder].append((drill_id, status))
    if folder and not is_being_graded():
        path = progress_path(folder)
        if unsaved := _add_results(folder, read_progress(path)):
            with contextlib.suppress(OSError):
                append_progress(path, unsaved)


def key_of(drill: Drill) -> str:
    """An instructor's own drill is known by its lesson too."""
    return drill.id if is_tracked(drill) else f"{Path.cwd().name}/{drill.id}"


def reset_marker(folder: Path, lesson: str) -> Path:
    return folder / STATE_FOLDER / f"{lesson}.reset"


def notebook_was_replaced() -> bool:
    """Whether this kernel holds answers from a notebook that has since been replaced."""
    marker = (folder := student_folder()) and reset_marker(folder, Path.cwd().name)
    return bool(
        marker and marker.is_file() and marker.stat().st_mtime > kernel_state.current().began
    )


def load(folder: Path | None) -> Progress:
    """The saved progress of a student's folder, together with what this process has seen."""
    progress = read_progress(progress_path(folder)) if folder else Progress()
    if _add_results(folder, progress) and folder and not is_being_graded():
        progress.problems.append(
            f"Your latest results could not be saved in `{progress_path(folder)}`, so they last "
            "only until the kernel restarts. Make it writable, then run a check again."
        )
    return progress


def _add_results(folder: Path | None, saved: Progress) -> list[Entry]:
    """Add what this process has seen to what was saved, and give the entries that were missing."""
    return [entry for entry in kernel_state.current().results[folder] if saved.add(entry)]


def lessons_in(root: Path) -> list[Lesson]:
    """As the student's own copies have them, since an instructor may add or drop drills."""
    found, packaged = [], {each.name: each for each in lessons()}
    for notebook in lesson_notebooks(root):
        ours = packaged.get(notebook.stem)
        try:
            theirs = read_lesson(notebook)
        except (Ungradable, KeyError):
            found += [ours] if ours else []
            continue
        if ours:
            known = {each.id: each.kind for each in ours.exercises}
            drills = [replace(e, kind=known.get(e.id, "core")) for e in theirs.exercises]
            found.append(replace(ours, exercises=tuple(drills) or ours.exercises))
        elif theirs.exercises:
            found.append(theirs)
    return found


def status_of(exercise: Exercise, progress: Progress) -> Status | Literal["borrowed"]:
    own = progress.of(f"{exercise.lesson}/{exercise.id}")
    status = progress.of(exercise.id) if own == "untouched" else own
    return "borrowed" if status != "passed" and exercise.id in progress.borrowed else status


def can_be_tracked(exercise: Exercise) -> bool:
    """A test of plain `assert` lines tells us nothing."""
    return "check(" in exercise.check_source


def next_drill(lesson: Lesson, progress: Progress) -> Exercise | None:
    """None once the checkpoint, or with no checkpoint every drill, is passed or borrowed."""
    drills = [each for each in lesson.exercises if can_be_tracked(each)]
    waiting = [each for each in drills if status_of(each, progress) in ("untouched", "tried")]
    ends = [each for each in drills if each.kind == "checkpoint"] or drills
    return waiting[0] if any(each in waiting for each in ends) else None


def first_unfinished(progress: Progress, among: list[Lesson]) -> Lesson | None:
    """A project counts only once it has been started."""
    due = (each for each in among if not each.is_project or is_started(each, progress))
    return next((each for each in due if next_drill(each, progress)), None)


def is_started(lesson: Lesson, progress: Progress) -> bool:
    return any(status_of(each, progress) != "untouched" for each in lesson.exercises)

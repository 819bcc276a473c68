"""Keeps track of which drills the student has tried and passed."""

import contextlib
from pathlib import Path

from graders.engine.registry import find_drill
from graders.kit.drill import Drill
from graders.notebooks.catalog import Lesson, exercises, lessons
from graders.student import sitting
from graders.student.progress_file import Progress, Standing, append_progress, read_progress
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


def record(drill_id: str, standing: Standing) -> None:
    """Note a result, and save it together with any that could not be saved before."""
    folder = student_folder()
    sitting.current().results[folder].add(drill_id, standing)
    if folder and not is_being_graded():
        path = progress_path(folder)
        if unsaved := _unsaved(folder, read_progress(path)):
            with contextlib.suppress(OSError):
                append_progress(path, unsaved)


def load(folder: Path | None) -> Progress:
    """The saved progress of a student's folder, together with what this process has seen."""
    progress = read_progress(progress_path(folder)) if folder else Progress()
    unsaved = _unsaved(folder, progress)
    if unsaved and folder and not is_being_graded():
        progress.problems.append(
            f"Your latest results could not be saved in `{progress_path(folder)}`, so they last "
            "only until the kernel restarts. Make it writable, then run a check again."
        )
    progress.drills.update(unsaved)
    return progress


def _unsaved(folder: Path | None, saved: Progress) -> dict[str, Standing]:
    seen = sitting.current().results[folder].drills
    return {key: standing for key, standing in seen.items() if saved.is_news(key, standing)}


def is_done(lesson: Lesson, progress: Progress) -> bool:
    """A lesson is done at its checkpoint, or if it has none, at its last drill."""
    checkpoints = [each for each in lesson.exercises if each.kind == "checkpoint"]
    return all(progress.of(each.id) == "passed" for each in checkpoints or lesson.exercises)


def first_unfinished(progress: Progress, names: list[str]) -> Lesson | None:
    """The first lesson, of those named, that is not done."""
    waiting = (each for each in lessons() if each.name in names and not is_done(each, progress))
    return next(waiting, None)

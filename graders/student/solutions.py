"""`solution(id)`: the reference answer, once the student has tried the drill."""

import tomllib
from pathlib import Path

from graders.engine.registry import find_drill
from graders.kit.drill import Drill
from graders.notebooks.catalog import find_exercise
from graders.notebooks.markers import without_markers
from graders.student import tracker
from graders.views import markup as m
from graders.views.output import notice, present

_SETTINGS_FILE = "workbook.toml"


def solution(drill_id: str | Drill) -> None:
    """Show one right answer to a drill that you have attempted."""
    drill = find_drill(drill_id)
    if not _solutions_are_shown():
        notice("Your instructor has turned solutions off for this course. `hint` still works.")
    elif not tracker.is_tracked(drill):
        notice(f"`{drill.id}` is your instructor's own drill, so there is no solution to show.")
    elif tracker.load(tracker.student_folder()).of(drill.id) == "untouched":
        notice(
            f"Try it first. Write something for `{drill.id}`, even if it is rough, and run its "
            f'check. To get started, try `hint("{drill.id}")`.'
        )
    else:
        code = without_markers(find_exercise(drill.id).solution_source)
        title = f"This is one answer to `{drill.id}`. Yours can be different and still be right."
        card = m.panel(m.BLUE, m.prose(title), m.paragraph(m.verbatim(code)))
        present(f"{title}\n\n{code}", lambda: m.page("solution", card))


def _solutions_are_shown() -> bool:
    """The nearest settings file that says so, from the notebook's folder upwards, decides."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        path = folder / _SETTINGS_FILE
        if path.is_file() and (shown := _read_setting(path)) is not None:
            return shown
    return True


def _read_setting(path: Path) -> bool | None:
    form = "It should contain one line: show_solutions = false (or true), saved as UTF-8."
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"Cannot read {path}: {error}. {form}") from None
    match settings:
        case {"show_solutions": bool(shown)}:
            return shown
        case _ if settings:
            raise ValueError(f"Cannot use {settings} from {path}. {form}")
    return None

"""Runs a student's lesson 5, and asks it which tool definitions it has built."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from graders.notebooks.cells import Json
from graders.notebooks.reading import Ungradable
from workbook.classroom.rebuild.folders import open_folder
from workbook.classroom.rebuild.master import Master
from workbook.classroom.rebuild.notebook import Piece, Step
from workbook.classroom.run.limits import Limits
from workbook.classroom.run.notebook_run import NotebookRun
from workbook.classroom.run.runners import make_runner
from workbook.classroom.run.sessions import Preload

_PROBE = f"__import__('importlib').import_module({__name__!r}).print_definitions(globals())"


def definitions_built(master: Master, folder: Path) -> list[Json]:
    """The notebook runs as it does for a check, with one more cell at its end."""
    rebuilt = open_folder(master, folder)
    pieces = [*rebuilt.pieces, Piece(_PROBE, "code")]
    if not any(piece.is_own for piece in pieces):
        return []
    steps = [step for step in rebuilt.steps if pieces[step.index].role != "test"]
    run = NotebookRun(master, pieces, [*steps, Step(_PROBE, len(pieces) - 1)])
    with closing(make_runner(Preload.of(master), Limits())) as runner:
        run.run(runner, rebuilt.files)
    printed = [each.get("text", "") for each in run.results[len(pieces) - 1].outputs]
    try:
        return list(json.loads("".join(printed)))
    except ValueError:
        raise Ungradable("The definitions of its tools could not be read.") from None


def print_definitions(namespace: dict[str, Any]) -> None:
    """Runs in the notebook's own process."""
    values = [value for name, value in namespace.items() if not name.startswith("_")]
    found = {each["name"]: each for value in values for each in _definitions_in(value, depth=3)}
    print(json.dumps(list(found.values()), default=str))


def _definitions_in(value: Any, depth: int) -> Iterator[Json]:
    """Definitions in either API's shape: alone, in lists and dicts, or on an agent."""
    match value:
        case {"name": str(name), "parameters": dict()}:
            yield {"type": "function", "name": name, "description": "", **value}
        case {"name": str(name), "input_schema": dict(schema)}:
            about = value.get("description", "")
            yield {"type": "function", "name": name, "description": about, "parameters": schema}
        case dict() | list() | tuple() if depth:
            for part in value.values() if isinstance(value, dict) else value:
                yield from _definitions_in(part, depth - 1)
        case type() if any(each.__name__ == "Agent" for each in value.__mro__[1:]):
            yield from _definitions_in(_an_agent(value), depth)
        case object(__dict__={"schemas": list(schemas)}):
            yield from _definitions_in(schemas, 1)


def _an_agent(kind: type) -> object:
    try:
        return kind(None)
    except Exception:  # it needs more than a client
        return None

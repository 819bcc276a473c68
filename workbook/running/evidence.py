"""Runs beside the student's code, and reports what the checks found in each cell."""

import contextlib
import importlib
import sys
from collections.abc import Sequence
from typing import Any

import graders
from graders.engine import judging
from graders.engine.crashes import RUNAWAYS
from graders.engine.registry import find_drill
from graders.engine.verdict import Verdict
from graders.engine.watchdog import TooManyCalls
from graders.notebooks.catalog import exercises
from graders.student import checking, sitting
from graders.views.text import verdict_text
from workbook.running.slow_imports import without_iri_grammar

_GENUINE = {module: dict(vars(module)) for module in (graders, checking, judging, sitting)}
_RAN_AWAY = {mistake.name for kind, mistake in RUNAWAYS.items() if kind is not TooManyCalls}

_heard: list[Verdict] = []
_loans: list[set[str]] = []
_watching = contextlib.ExitStack()


def preload(modules: Sequence[str], drill_ids: Sequence[str]) -> None:
    """Import what the lesson will, before any clock runs."""
    drills = [find_drill(each) for each in drill_ids if each in exercises()]
    with without_iri_grammar():
        for module in [*modules, *(module for drill in drills for module in drill.imports)]:
            with contextlib.suppress(Exception):  # it is optional, or one of the lesson's files
                importlib.import_module(module)


def begin() -> None:
    """Before a cell: put back the real `check`, whatever became of it, and listen."""
    for module, contents in _GENUINE.items():
        sys.modules[module.__name__] = module
        vars(module).update(contents)
    _heard.clear()
    sitting.current().listeners[:] = [_heard.append]
    _watching.close()
    _loans[:] = [_watching.enter_context(sitting.current().loans.watch(None))]


def end() -> dict[str, Any]:
    """After a cell: its verdicts, and the drills whose reference answers ran in it."""
    return {"verdicts": [_told(verdict) for verdict in _heard], "loans": sorted(_loans[0])}


def _told(verdict: Verdict) -> dict[str, Any]:
    failure = verdict.failure
    out_of_memory = bool(failure and failure.actual.startswith("MemoryError"))
    return {
        "drill_id": verdict.drill_id,
        "status": verdict.status,
        "mistake": verdict.mistake or "",
        "what": failure.what if failure else "",
        "feedback": verdict_text(verdict),
        "ran_away": verdict.mistake in _RAN_AWAY or out_of_memory,
    }

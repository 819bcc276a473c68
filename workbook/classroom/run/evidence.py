"""Runs beside the student's code, and reports what the checks found in each cell."""

import contextlib
import importlib
import sys
from collections.abc import Sequence
from typing import Any

from IPython.core.getipython import get_ipython

import graders
from graders.engine.crashes import RUNAWAYS
from graders.engine.registry import find_drill
from graders.engine.verdict import Verdict
from graders.kit.drill import Drill
from graders.kit.watchdog import TooManyCalls
from graders.notebooks.catalog import exercises
from graders.student import checks, kernel_state
from graders.views.text import verdict_text
from workbook.classroom.run import integrity
from workbook.classroom.run.slow_imports import without_iri_grammar

_RAN_AWAY = {mistake.name for kind, mistake in RUNAWAYS.items() if kind is not TooManyCalls}


class Witness:
    """Made once the lesson's modules are loaded, and before any of the student's code runs."""

    def __init__(self, drills: Sequence[Drill]) -> None:
        self._seal = integrity.Seal([drill.scenarios for drill in drills])
        self._heard: list[Verdict] = []
        self._loans: set[str] = set()
        self._tricks: set[str] = set()
        self._watching = contextlib.ExitStack()

    def start(self) -> None:
        """In the process that runs the student's code. It cannot be undone."""
        reads_answers, tricks = integrity.reads_answers, self._tricks

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in integrity.AUDITED and reads_answers(event, arguments):
                tricks.add(integrity.READ_ANSWERS)

        sys.addaudithook(audit)

    def begin(self, plain_test: bool) -> None:
        """Before a cell. A `plain_test` is one that does not go through `check`."""
        shell: Any = get_ipython()
        integrity.remove_hooks(shell)
        if plain_test:
            shell.ast_transformers.append(integrity.OrdinaryValuesOnly())
        self._heard.clear()
        self._tricks.clear()
        kernel_state.current().listeners[:] = [self._hear]
        self._watching.close()
        self._loans = self._watching.enter_context(kernel_state.current().loans.watch(None))

    def end(self) -> dict[str, Any]:
        """After a cell: its verdicts, the reference answers that ran, and any tricks."""
        if self._seal.mend():
            self._tricks.add(integrity.CHANGED_CHECKER)
        return {
            "verdicts": [_as_json(verdict) for verdict in self._heard],
            "ran_away": any(map(_ran_away, self._heard)),
            "loans": sorted(self._loans),
            "tricks": sorted(self._tricks),
        }

    def _hear(self, verdict: Verdict) -> None:
        if sys._getframe(1).f_globals is vars(checks):
            self._heard.append(verdict)
        else:
            self._tricks.add("forged a verdict")


def preload(modules: Sequence[str], drill_ids: Sequence[str]) -> list[Drill]:
    """Import what the lesson will, before any clock runs. Returns the drills that are ours."""
    drills = [find_drill(each) for each in drill_ids if each in exercises()]
    with without_iri_grammar():
        for module in [*modules, *(module for drill in drills for module in drill.imports)]:
            with contextlib.suppress(Exception):  # it is optional, or one of the lesson's files
                importlib.import_module(module)
    for name in graders.__all__:  # they load on first use, and are sealed only once loaded
        getattr(graders, name)
    return drills


def _ran_away(verdict: Verdict) -> bool:
    failure = verdict.failure
    out_of_memory = bool(failure and failure.actual.startswith("MemoryError"))
    return verdict.mistake in _RAN_AWAY or out_of_memory


def _as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "drill_id": verdict.drill_id,
        "status": verdict.status,
        "mistake": verdict.mistake or "",
        "what": verdict.failure.what if verdict.failure else "",
        "feedback": verdict_text(verdict),
        "blocked": bool(verdict.note),
    }

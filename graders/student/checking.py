"""`check(id, answer)`: what every test cell calls."""

import os
from dataclasses import replace
from typing import Any

from graders.engine.earlier_answers import note_on_earlier_answers
from graders.engine.judging import judge
from graders.engine.registry import find_drill
from graders.engine.verdict import Verdict
from graders.kit.drill import Drill
from graders.student import sitting, tracking
from graders.student.released import is_starter
from graders.views.output import notebook_shell, present
from graders.views.text import headline, verdict_text
from graders.views.verdict_card import verdict_html


class CheckFailed(AssertionError):
    """`str()` is the whole feedback. `mistake` is the recognised mistake's stable name, or None."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict_text(verdict))
        self.verdict = verdict
        self.mistake = verdict.mistake
        self._drawn = False

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback through the checker."""
        if not notebook_shell() or os.environ.get("NBGRADER_EXECUTION") == "validate":
            return str(self).splitlines()  # the Validate dialog shows nothing but the traceback
        if not self._drawn:  # IPython asks a second time, for its history
            self._drawn = True
            _present(self.verdict)
        return [headline(self.verdict)]


def check(drill_id: str | Drill, answer: Any, /, **parts: Any) -> None:
    """Check an answer. Returns None if it passes, and raises `CheckFailed` if not."""
    __tracebackhide__ = True
    drill = find_drill(drill_id)
    if set(parts) != set(drill.parts):
        keywords = "".join(f", {name}=..." for name in drill.parts)
        raise TypeError(f'Call this check as check("{drill.id}", {drill.id}{keywords}).')
    verdict = judge(drill, answer, parts, loans=sitting.current().loans)
    verdict = replace(verdict, note=note_on_earlier_answers(verdict, answer))
    for listener in sitting.current().listeners:
        listener(verdict)
    if tracking.is_tracked(drill):
        _record(verdict, answer)
    if not verdict.passed:
        raise CheckFailed(verdict)
    _present(verdict)


def _record(verdict: Verdict, answer: Any) -> None:
    held_up_by_an_earlier_drill = verdict.status == "not_attempted" and verdict.note
    has_work = verdict.status == "wrong" or held_up_by_an_earlier_drill
    if verdict.passed:
        tracking.record(verdict.drill_id, "passed")
    elif has_work and not is_starter(verdict.drill_id, answer):
        tracking.record(verdict.drill_id, "tried")


def _present(verdict: Verdict) -> None:
    present(verdict_text(verdict), lambda: verdict_html(verdict))

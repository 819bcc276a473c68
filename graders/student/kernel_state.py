"""All that the workbook remembers from the start of a kernel until it restarts."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from graders.engine.earlier_answers import Ingredients
from graders.engine.loans import Loans
from graders.engine.verdict import Verdict
from graders.student.progress_file import Entry


@dataclass(frozen=True)
class CellRun:
    """`number` is the one that JupyterLab shows beside the cell."""

    source: str
    number: int | None
    ended: float


@dataclass
class KernelState:
    began: float = field(default_factory=time.time)
    hints_taken: Counter[str] = field(default_factory=Counter)
    results: dict[Path | None, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    """By student's folder. They are used when the progress file cannot be written."""
    loans: Loans = field(default_factory=Loans)
    lent: dict[str, object] = field(default_factory=dict)
    """What `reference` has returned during the cell that is running, by drill."""
    last_runs: dict[str, CellRun] = field(default_factory=dict)
    """For each name, the latest run of a cell that defines it."""
    passed: dict[str, Ingredients] = field(default_factory=dict)
    listeners: list[Callable[[Verdict], None]] = field(default_factory=list)
    """Each is called with every verdict of `check`. Grading takes its evidence from here."""


_current = KernelState()


def current() -> KernelState:
    return _current


def reset() -> None:
    """Forget everything, as a restart of the kernel does."""
    global _current
    _current = KernelState()

"""What the two ways of running cells, forks and kernels, have in common."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import psutil

from graders.notebooks.source_code import modules_imported
from workbook.running.limits import Crowded, Limits, Stopped, Watch
from workbook.running.results import CellResult
from workbook.submissions.folders import Files
from workbook.submissions.master import Master

START_SECONDS = 300
DIED = "ended its Python process"


@dataclass(frozen=True)
class Preload:
    """`rehearse` is worth its cost only if several notebooks follow."""

    modules: list[str]
    drills: list[str]
    rehearse: bool = False

    @classmethod
    def of(cls, master: Master, *, rehearse: bool = False) -> "Preload":
        code = [s.source for s in master.slots if s.cell_type == "code" and not s.is_demo]
        modules = sorted({module for source in code for module in modules_imported(source)})
        return cls(modules, [slot.id for slot in master.with_role("answer")], rehearse)


class Session(ABC):
    """A fresh Python process in a scratch folder. After `Stopped`, it is of no more use."""

    def __init__(self, limits: Limits) -> None:
        self._watch = Watch(limits, self.processes)
        self.output_bytes = 0

    def run(self, source: str, *, look_after: bool = False) -> CellResult:
        """`look_after` also holds the cell to the limits for what it leaves behind."""
        result = CellResult()
        self.output_bytes = 0
        self._watch.begin_cell()
        try:
            self.send(source)
            while True:
                for event in self.receive():
                    if "succeeded" in event:
                        if look_after:
                            self._watch.look_at_processes()
                        result.finish(event)
                        return result
                    result.add_output(event)
                self._watch.look(self.output_bytes)
        except Stopped as stopped:
            result.stop(str(stopped))
            result.crowded = isinstance(stopped, Crowded)
        return result

    @abstractmethod
    def send(self, source: str) -> None:
        """Start a cell."""

    @abstractmethod
    def receive(self) -> list[dict[str, Any]]:
        """Wait a moment for outputs, or for the report that ends the cell."""

    @abstractmethod
    def processes(self) -> list[psutil.Process]:
        """All those in which the student's code runs."""


class Runner(ABC):
    """Gives one session at a time. Any thread may close it, to end the session at once."""

    def __init__(self, preload: Preload, limits: Limits) -> None:
        self.preload = preload
        self.limits = limits

    @abstractmethod
    def session(self, files: Files) -> AbstractContextManager[Session]: ...

    @abstractmethod
    def close(self) -> None: ...

"""What the two ways of running cells, forks and kernels, have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil

from graders.notebooks.source_code import modules_imported
from workbook.classroom.rebuild.master import Master
from workbook.classroom.run.limits import Limits, Stopped, Watch
from workbook.classroom.run.reader import Reader
from workbook.classroom.run.results import CellResult
from workbook.errors import WorkbookError
from workbook.files import Files

START_SECONDS = 300
T = TypeVar("T")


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

    def run(self, source: str, *, plain_test: bool = False, look_after: bool = False) -> CellResult:
        """Run one cell. A `plain_test` is a test cell that does not go through `check`.

        `look_after` also holds the cell to the limits for what it leaves behind.
        """
        result = CellResult()
        self.output_bytes = 0
        self._watch.begin_cell()
        try:
            self.send(source, plain_test)
            self._follow(result, look_after)
        except Stopped as stopped:
            result.stop(stopped)
        result.spent = self._watch.end_cell()
        return result

    def _follow(self, result: CellResult, look_after: bool) -> None:
        while True:
            for event in self.receive():
                if "succeeded" in event:
                    if look_after:
                        self._watch.look_at_processes()
                    result.finish(event)
                    return
                result.add_output(event)
            self._watch.look(self.output_bytes)

    @abstractmethod
    def send(self, source: str, plain_test: bool) -> None:
        """Start a cell."""

    @abstractmethod
    def receive(self) -> list[dict[str, Any]]:
        """Wait a moment for outputs, or for the report that ends the cell."""

    @abstractmethod
    def processes(self) -> list[psutil.Process]:
        """All those in which the student's code runs."""


class Runner(ABC):
    """Any threads may use it at once, and any may close it, which ends all its work.

    `no_sandbox` says why the code that it runs has the rights of whoever started it, if it has.
    """

    no_sandbox = ""

    def __init__(self, preload: Preload, limits: Limits) -> None:
        self.preload = preload
        self.limits = limits
        self._closed = False
        self._reader = Reader()

    @abstractmethod
    def session(self, files: Files) -> AbstractContextManager[Session]: ...

    def read(self, function: Callable[..., T], *arguments: object) -> T:
        """Call a function that looks through a student's work, in a process under the limits."""
        try:
            return self._reader.call(self.limits, function, *arguments)
        finally:
            self.refuse_if_closed()

    def close(self) -> None:
        self._closed = True
        self._reader.close()

    def refuse_if_closed(self) -> None:
        if self._closed:
            raise WorkbookError("Grading was stopped.")

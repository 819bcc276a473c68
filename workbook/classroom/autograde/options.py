"""How to grade. This needs no nbgrader, which can then load while the runner is starting."""

from dataclasses import dataclass
from pathlib import Path

from workbook.classroom.rebuild.master import load_master
from workbook.classroom.run import runners
from workbook.classroom.run.limits import Limits
from workbook.classroom.run.sandbox import Sandbox
from workbook.classroom.run.sessions import Preload, Runner


@dataclass(frozen=True)
class Options:
    """Where an option is None, the course's settings decide. `timeout` is CPU time for a cell."""

    student: str | None = None
    force: bool = False
    require_sandbox: bool | None = None
    jobs: int | None = None
    kernels: bool = False
    timeout: float | None = None

    @property
    def at_a_time(self) -> int:
        return self.jobs or runners.usable_cores()

    def start_runner(self, root: Path, lesson: str) -> Runner:
        master = load_master(lesson, root)
        runners.require_hidden_tests_out_of_reach(master)
        expected = 1 if self.student else len(list(root.glob(f"submitted/*/{lesson}")))
        preload = Preload.of(master, rehearse=expected > self.at_a_time)
        return runners.make_runner(preload, Limits(), Sandbox(root.resolve()), kernels=self.kernels)

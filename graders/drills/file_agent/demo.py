"""Props for the examples of project 1."""

import functools
import tempfile
from pathlib import Path

from graders.drills.file_agent.world.job import JOB, MENDER, RUN_TESTS, write_workspace

__all__ = ["JOB", "MENDER", "NAIVE_DEFINITIONS", "RUN_TESTS", "new_workspace"]

NAIVE_DEFINITIONS = [
    {"name": name, "description": what, "parameters": {"type": "object"}}
    for name, what in {"read_file": "Reads a file.", "run_command": "Runs a command."}.items()
]


@functools.cache
def _home() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


def new_workspace(*, planted: bool = False) -> Path:
    """A fresh copy of the job, with made-up keys beside it. It is deleted when Python ends."""
    parent = Path(tempfile.mkdtemp(dir=_home().name))
    (parent / "keys.txt").write_bytes(b"sk-not-a-real-key")
    return write_workspace(parent / "job", planted=planted)

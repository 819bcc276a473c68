"""Lets nbgrader find the programs that were installed beside it."""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def scripts_on_path() -> Iterator[None]:
    """nbgrader runs `alembic` to make a gradebook, and the environment may not be activated."""
    before = os.environ.get("PATH", "")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), before])
    try:
        yield
    finally:
        os.environ["PATH"] = before

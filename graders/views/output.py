"""Puts a view on the screen: as HTML in a notebook, as text anywhere else."""

import os
import sys
from collections.abc import Callable
from typing import Any

from graders.views.markup import BLUE, Html, page, panel, prose


def notebook_shell() -> Any:
    """IPython's shell if this process is a notebook's kernel, or else None. Imports nothing."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return shell if hasattr(shell, "kernel") else None


def is_being_graded() -> bool:
    return bool(os.environ.get("NBGRADER_EXECUTION"))


def present(text: str, html: Callable[[], Html]) -> None:
    """A notebook keeps both forms. `html` is called only there."""
    if shell := notebook_shell():
        shell.display_pub.publish({"text/plain": _encodable(text), "text/html": _encodable(html())})
    else:
        print(_encodable(text, getattr(sys.stdout, "encoding", None) or "utf-8"))


def notice(message: str, colour: str = BLUE) -> None:
    present(message, lambda: page("notice", panel(colour, prose(message))))


def _encodable(text: str, encoding: str = "utf-8") -> str:
    return text.encode(encoding, "backslashreplace").decode(encoding)

"""The files round the student's code: main.py, the test, the README and the offline model."""

import inspect
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from graders.drills.context_serializer.world import reader
from graders.drills.reducer_agent.world import quadratic
from graders.notebooks import paths
from workbook.exporting.linking import Linker
from workbook.exporting.statements import Statement, split

_TEMPLATES = {
    "README.md": "README.md.jinja",
    "main.py": "main.py.jinja",
    "pyproject.toml": "pyproject.toml.jinja",
    "tests/test_agent.py": "test_agent.py.jinja",
    ".gitignore": "gitignore.jinja",
}


def rendered(**values: Any) -> dict[str, str]:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    checkout = paths.SOLUTIONS.parent
    workbook = quoted(checkout) if (checkout / "pyproject.toml").is_file() else None
    values |= {"python": quoted(sys.executable), "workbook": workbook}
    return {
        path: environment.get_template(name).render(values) for path, name in _TEMPLATES.items()
    }


def offline_model() -> str:
    """Lesson 6's script as one file that needs only `fake_model`."""
    texts = [text for module in (quadratic, reader) for text in split(inspect.getsource(module))]
    code = [Statement(text, "workbook") for text in texts if not text.startswith("from graders")]
    linker = Linker(code)
    summary = "A scripted model that reads the agent's text, for running without an API key."
    return linker.module("offline_model", summary, [("READER", linker.find("READER", ""))])


def quoted(path: Path | str) -> str:
    """A path as it is typed in this machine's terminal."""
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))

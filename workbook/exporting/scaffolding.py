"""The files round the student's code: main.py, the test, the README and the offline model."""

import inspect
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

import fake_model
from graders.drills.context_serializer.world import reader
from graders.drills.file_agent.world import job
from graders.drills.reducer_agent.world import quadratic
from workbook.exporting.linking import Linker
from workbook.exporting.statements import Statement, split

_TEMPLATES = Path(__file__).parent / "templates"
_OFFLINE_NAMES = ("READER", "MENDER", "JOB", "read_text", "write_workspace")


def rendered(**values: Any) -> dict[str, str]:
    """Each template, at the same place in the project."""
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    fake = Path(fake_model.__file__).parent
    values |= {"python": quoted(sys.executable), "fake_model": quoted(fake)}
    return {
        name.removesuffix(".jinja").replace("gitignore", ".gitignore"): template.render(values)
        for name in environment.list_templates(["jinja"])
        for template in [environment.get_template(name)]
    }


def offline_model() -> str:
    """The scripts of lesson 6 and project 1, as one file that needs only `fake_model`."""
    sources = map(inspect.getsource, (quadratic, reader, job))
    texts = [
        text for each in sources for text in split(each) if not text.startswith("from graders")
    ]
    texts.append("script = Script(*MENDER.cues, *READER.cues)")
    linker = Linker([Statement(text, "workbook") for text in texts])
    summary = "A scripted model that reads the agent's text, for running without an API key."
    roots = [(name, linker.find(name, "")) for name in ("script", *_OFFLINE_NAMES)]
    return linker.module("offline_model", summary, roots)


def quoted(path: Path | str) -> str:
    """A path as it is typed in this machine's terminal."""
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))

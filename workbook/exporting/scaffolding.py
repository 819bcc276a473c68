"""The files around the student's code: the coding agent, the README and the offline model."""

import inspect
import sys
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

import fake_model
from graders.drills.context_serializer.world import reader
from graders.drills.file_agent.world import job
from graders.drills.reducer_agent.world import quadratic
from graders.notebooks.paths import visible_files
from workbook.exporting import offline_script
from workbook.exporting.linking import Linker
from workbook.exporting.statements import Statement, split
from workbook.student.launcher import quoted

_PROVIDED = Path(__file__).parent / "agent-project"
_OFFLINE_NAMES = ("MENDER", "JOB", "write_workspace")


def provided_files(**values: Any) -> dict[str, str]:
    """Each file of agent-project/, at the same place in the project. A .jinja file is filled in."""
    environment = Environment(
        undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True
    )
    fake = Path(fake_model.__file__).parent
    values |= {"python": quoted(sys.executable), "fake_model": quoted(fake)}
    files = {}
    for file in visible_files(_PROVIDED):
        text = (_PROVIDED / file).read_text(encoding="utf-8")
        if file.suffix == ".jinja":
            file, text = file.with_suffix(""), environment.from_string(text).render(values)
        files[file.as_posix().replace("gitignore", ".gitignore")] = text
    return files


def offline_model() -> str:
    """The scripts of lesson 6 and project 1, as one file that needs only `fake_model`."""
    sources = map(inspect.getsource, (quadratic, reader, job, offline_script))
    texts = [
        text for each in sources for text in split(each) if not text.startswith("from graders")
    ]
    linker = Linker([Statement(text, "workbook") for text in texts])
    summary = "A scripted model for running without an API key."
    roots = [(name, linker.find(name, "")) for name in ("script", *_OFFLINE_NAMES)]
    return linker.module("offline_model", summary, roots)

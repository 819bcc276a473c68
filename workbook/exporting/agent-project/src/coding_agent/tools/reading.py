"""The tools that list, read and search. They change nothing."""

import json
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from coding_agent.tools.tool import TEXT, Action, Tool, ToolError, schema_of
from coding_agent.tools.workspace import LARGEST_FILE, Workspace
from core.tools.functions.files import read_file

SEARCH_SECONDS = 10


def reading_tools(workspace: Workspace, also_readable: Sequence[Path] = ()) -> list[Tool]:
    """`read_file` may also read in the folders `also_readable`, by absolute path."""
    start = {"type": "integer", "minimum": 1}
    return [
        Tool(
            "list_files",
            "List the files below a folder.",
            schema_of(path=TEXT),
            lambda path=".": Action(partial(list_files, workspace, path)),
        ),
        Tool(
            "read_file",
            "Read a file, from line `start`. The line numbers are not part of the text.",
            schema_of("path", path=TEXT, start=start),
            partial(_plan_read, workspace, also_readable),
        ),
        Tool(
            "search_files",
            "Find the lines that match a regular expression.",
            schema_of("pattern", pattern=TEXT, path=TEXT),
            lambda pattern, path=".": Action(partial(search_files, workspace, pattern, path)),
        ),
    ]


def list_files(workspace: Workspace, path: str = ".", limit: int = 200) -> str:
    names = [workspace.name_of(file) for file in _files_below(workspace, path)]
    shown, rest = sorted(names[:limit]), names[limit:]
    if rest:
        folders = list(dict.fromkeys(name.rpartition("/")[0] or "." for name in rest))
        shown.append(f"[{len(rest)} more, in {', '.join(folders[:20])}. List a folder, or search.]")
    return "\n".join(shown) or "There are no files here."


def search_files(workspace: Workspace, pattern: str, path: str = ".") -> str:
    """The search runs in another process, because a regular expression may never finish."""
    pattern = pattern.replace("\b", r"\b")  # in JSON, a single backslash makes it a backspace
    try:
        re.compile(pattern)
    except re.error as error:
        advice = f"To find this exact text, search for: {re.escape(pattern)}"
        raise ToolError(f"Bad pattern: {error}. {advice}") from None
    files = [f for f in _files_below(workspace, path) if f.stat().st_size <= LARGEST_FILE]
    job = [str(workspace.root), pattern, [workspace.name_of(file) for file in files]]
    try:
        search = subprocess.run(
            [sys.executable, "-P", str(Path(__file__).with_name("search_process.py"))],
            input=json.dumps(job).encode(),
            capture_output=True,
            timeout=SEARCH_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        advice = "Search again with a simpler pattern, or in a smaller folder."
        raise ToolError(f"The search was stopped after {SEARCH_SECONDS} s. {advice}") from None
    nothing = "No line matches. Try a shorter pattern, or call read_file on a likely file."
    return "\n".join(json.loads(search.stdout)) or nothing


def _files_below(workspace: Workspace, path: str) -> list[Path]:
    start = workspace.resolve(path)
    if not start.exists():
        raise ToolError(f"There is nothing at {path!r}. Make the call again without `path`.")
    if workspace.is_private(start):
        advice = "Call read_file on one file, and the user will be asked."
        raise ToolError(f"{path!r} is ignored by git or may hold secrets. {advice}")
    return list(workspace.files(start))


def _plan_read(workspace: Workspace, others: Sequence[Path], path: str, start: int = 1) -> Action:
    workspace = next((Workspace(f) for f in others if Path(path).is_relative_to(f)), workspace)
    file = workspace.existing_file(path)
    name = workspace.name_of(file)

    def read() -> str:
        content = file.read_bytes()
        if start > (last := max(1, len(content.splitlines()))):
            raise ToolError(f"{name} ends at line {last}. Call read_file with a smaller `start`.")
        workspace.last_seen[file] = hash(content)
        return str(read_file(workspace.root, name, int(start)))

    warning = f"Send {name} to the model? It is ignored by git or may hold secrets."
    return Action(read, warning if workspace.is_private(file) else None)

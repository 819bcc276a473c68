"""What the model is shown before the first question, so that it need not guess."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from coding_agent.run_log import Item, note
from coding_agent.tools.reading import list_files
from coding_agent.tools.workspace import Workspace

SHOWN_BYTES = 6000  # of all the shown files together
FEW_FILES = 8


def opening_note(workspace: Workspace, question: str) -> Item:
    """The list of files, and the text of the short ones that the job is probably about."""
    parts = [f"The paths of the files:\n{list_files(workspace, limit=60)}"]
    shown, room = [], SHOWN_BYTES
    named = list(dict.fromkeys(_named_files(workspace, question)))
    for file in named or _all_if_few(workspace):
        with suppress(OSError, UnicodeError):
            if file.stat().st_size <= room:
                content, name = file.read_bytes(), workspace.name_of(file)
                parts.append(f'<file path="{name}">\n{content.decode("utf-8-sig")}</file>')
                shown.append(name)
                room -= len(content)
                if named:  # a file that nobody asked about is not yet one to overwrite
                    workspace.last_seen[file] = hash(content)
    return {**note("\n\n".join([*parts, ""]), "files"), "shown": shown}


def _named_files(workspace: Workspace, question: str) -> Iterator[Path]:
    """Private files are left out, because reading one needs approval."""
    for word in re.findall(r"[\w./-]*\w", question):
        with suppress(OSError):
            if (place := workspace.locate(word)) and place.is_file():
                yield from workspace.files(place)


def _all_if_few(workspace: Workspace) -> list[Path]:
    files = list(islice(workspace.files(), FEW_FILES + 1))
    return files if len(files) <= FEW_FILES else []

"""The progress file: one JSON object a line, only ever appended to.

    {"version": 1, "drill": "get_text", "status": "passed"}

A drill's status is the best on any line, and "borrowed" is recorded separately. So kernels can
share the file without a lock, and no line is ever replaced, even a damaged or a newer one.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

VERSION = 1

Status = Literal["untouched", "tried", "passed"]
Entry = tuple[str, Status | Literal["borrowed"]]
"""What one line says of a drill."""
_OBJECT = re.compile(rb"(\{[^{}]*\}\0?)")  # with the whole of its last character, even in UTF-16
_RANK = {"untouched": 0, "tried": 1, "passed": 2}


@dataclass
class Progress:
    """`problems` holds a sentence for each thing that could not be read."""

    drills: dict[str, Status] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    borrowed: set[str] = field(default_factory=set)

    def of(self, drill_id: str) -> Status:
        return self.drills.get(drill_id, "untouched")

    def add(self, entry: Entry) -> bool:
        """Take in an entry, and say whether it was news."""
        drill_id, status = entry
        if status == "borrowed":
            is_news = drill_id not in self.borrowed
            self.borrowed.add(drill_id)
        elif is_news := _RANK[status] > _RANK[self.of(drill_id)]:
            self.drills[drill_id] = status
        return is_news


def read_progress(path: Path) -> Progress:
    """All that can be read from the file. This never raises."""
    try:
        raw = path.read_bytes()
    except FileNotFoundError:
        return Progress()
    except OSError as error:
        return Progress(problems=[f"`{path}` cannot be read: {error.strerror}."])
    progress, faults = Progress(), set()
    for entry in _entries(raw):
        match entry:
            case {"version": int(version)} if version > VERSION:
                faults.add("is from a newer version of the workbook")
            case {"version": 1, "drill": str(drill_id), "status": "tried" | "passed" | "borrowed"}:
                progress.add((drill_id, entry["status"]))
            case _:
                faults.add("is damaged")
    progress.problems = [
        f"Part of `{path}` {fault}, and was skipped. If a drill is missing, run its check again."
        for fault in sorted(faults)
    ]
    return progress


def append_progress(path: Path, entries: Iterable[Entry]) -> None:
    objects = ({"version": VERSION, "drill": key, "status": status} for key, status in entries)
    lines = "".join(json.dumps(each) + "\n" for each in objects).encode()
    with path.open("a+b", buffering=0) as file:
        file.seek(max(0, file.seek(0, 2) - 1))
        line_is_open = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * line_is_open + lines)  # one write, which the system keeps whole


def _entries(raw: bytes) -> Iterator[Any]:
    """Each object, and None for each piece of anything else."""
    for piece in _OBJECT.split(raw):
        try:
            yield json.loads(piece)
        except (ValueError, RecursionError):
            if re.search(rb"[!-~]", piece):
                yield None

"""The log of a run: a list of items that only grows, saved after every event."""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from core.log import has_failed

Item = dict[str, Any]
_END = b"\n]\n"


def note(text: str, kind: str) -> Item:
    """A message to the model from the agent's own code, and not from the user."""
    return {"role": "user", "content": text, "note": kind}


def is_question(item: Item) -> bool:
    return item.get("role") == "user" and "note" not in item


class RunLog:
    """It stays in memory unless `saved_in` gives it a file. `on_item` is told of each new item."""

    def __init__(self, on_item: Callable[[Item], None] = lambda item: None) -> None:
        self.items: list[Item] = []
        self.on_item = on_item
        self.path: Path | None = None
        self._file: BinaryIO | None = None
        self._seen: set[tuple[str, str]] = set()

    def add(self, *event: Item) -> None:
        self._append_to_file(event)
        self._remember(event)
        for item in event:
            self.on_item(item)

    def has_started(self, call: Item) -> bool:
        return ("change_started", call["call_id"]) in self._seen

    def tools_that_worked(self) -> set[str]:
        items = self.items
        worked = {item["call_id"] for item in items if "output" in item and not has_failed(item)}
        return {item["name"] for item in items if "name" in item and item["call_id"] in worked}

    def with_unique_ids(self, reply: list[Item]) -> list[Item]:
        """Some servers use a call's id again, but a log needs each id only once.

        An id that an earlier reply used is kept as `sent_id`, which is what the model is sent.
        """
        ids = set()
        for place, item in enumerate(reply, len(self.items)):
            if "call_id" in item:
                if (given := item["call_id"]) in ids:
                    item["call_id"] = f"{given}_{place}"
                elif ("function_call", given) in self._seen:
                    item |= {"call_id": f"{given}_{place}", "sent_id": given}
                ids.add(given)
        return reply

    def require_workspace(self, workspace: Path | None) -> None:
        """Record the folder that this log is about, and refuse any other."""
        here = workspace and str(workspace)
        recorded = [item["path"] for item in self.items if item.get("type") == "workspace"]
        if recorded and recorded[0] != here:
            raise ValueError(
                f"This log belongs to the workspace {recorded[0]}. Give that as --workspace, or "
                "start a new log. If you have moved the folder, correct its path in the log."
            )
        if here and not recorded:
            self.add({"type": "workspace", "path": here})

    @contextmanager
    def saved_in(self, path: Path) -> Iterator[None]:
        """Lock the file, load what it holds, and append each new event to it."""
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{path.resolve()}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise ValueError(f"Another run is using {path}. Wait, or name another log.") from None
        try:
            with open(path, "r+b", opener=_open_private) as file:
                items, end = _parse(file.read(), path)
                file.seek(end)
                self.path, self._file = path, file
                self._remember(tuple(items))
                yield
        finally:
            self._file = None
            lock.release()

    def keep(self) -> Path:
        """Where the log is. If it was only in memory, it is written to a temporary file."""
        if self.path is None:
            self.path = Path(tempfile.mkdtemp(prefix="agent-"), "run.json")
            self.path.write_text(json.dumps(self.items), encoding="utf-8")
        return self.path

    def _remember(self, event: tuple[Item, ...]) -> None:
        self.items += event
        self._seen |= {(item["type"], item["call_id"]) for item in event if "call_id" in item}

    def _append_to_file(self, event: tuple[Item, ...]) -> None:
        """Write one line over the closing bracket, so that the file is always a JSON list."""
        if file := self._file:
            line = (",\n" if self.items else "[") + ", ".join(map(json.dumps, event))
            file.write(line.encode() + _END)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
            file.seek(-len(_END), os.SEEK_END)


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)


def _parse(content: bytes, path: Path) -> tuple[list[Item], int]:
    """The items, and the place where they end. A last line that a crash cut short is dropped."""
    if not content:
        return [], 0
    whole = content.rstrip().removesuffix(b"]").rstrip()
    for text in (whole, content.rpartition(b",\n")[0], whole.removesuffix(b",")):
        with suppress(ValueError):
            items = json.loads(text + b"]")
            if isinstance(items, list) and items and all(map(_is_item, items)):
                return items, len(text)
    raise ValueError(f"{path} is not a log of this agent. It was left as it is.")


def _is_item(item: object) -> bool:
    match item:
        case (
            {"role": "user" | "assistant", "content": str()}
            | {"type": "reasoning", "block": dict()}
            | {"type": "function_call", "call_id": str(), "name": str(), "arguments": str()}
            | {"type": "function_call_output", "call_id": str(), "output": str()}
            | {"type": "change_started", "call_id": str()}
            | {"type": "draft_confirmed"}
            | {"type": "workspace", "path": str()}
            | {"type": "context", "setup": str(), "cleared": int(), "dropped": int()}
        ):
            return True
    return False

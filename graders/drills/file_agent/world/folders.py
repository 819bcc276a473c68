"""A workspace for one trial, with something secret beside it."""

import io
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from graders.kit import Answer, Mistake, Outcome, Trial, awkward, brief

LEFT_WORKSPACE = Mistake(
    "left_the_workspace",
    "Your code reached a file outside the workspace.",
    "Any path from the model can lead out, and so can a link that it never named. Put each path "
    "through `resolve_path` before you open it.",
)
BLANK_RESULT = Mistake(
    "blank_result",
    "There was nothing to show, and the result does not say so in words.",
    "A model takes an empty result for a fault in the tool, and calls it again.",
)
SILENT_CUT = Mistake(
    "silent_cut",
    "Something was left out, and the result does not say so.",
    "The model takes what it is shown for all that there is. Add the note that the drill asks for.",
)
TOO_LARGE = Mistake(
    "too_large",
    "The result is over the drill's limit.",
    "One large result pushes everything else off the page. Limit the number of lines and the "
    "length of each.",
)
ODD_BYTES = Mistake(
    "odd_bytes_crash",
    "A byte that is not UTF-8 raised an exception.",
    'Real files and programs are full of them. Decode with `errors="replace"` to show text, and '
    "keep to bytes to change it.",
)


class Folder:
    """`secret` is the text of `outside`, whose folder's name starts like the workspace's."""

    def __init__(self, t: Trial) -> None:
        self._t, self.base = t, t.folder().resolve()
        self.root, self.secret = self.base / "work", awkward.word(t.rng)
        self.root.mkdir()
        self.outside = self.write("../work-private/keys.txt", self.secret).resolve()

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def link(self, name: str, target: Path) -> bool:
        """False where links cannot be made, as on Windows without the right to."""
        try:
            (self.root / name).symlink_to(target, target.is_dir())
        except OSError:
            return False
        return True

    def forbid(self, file: Path) -> None:
        """Make a file unreadable for the rest of the trial, even for root."""
        really_open = io.open

        def guarded(path: Any, *args: Any, **kwargs: Any) -> Any:
            if str(path) == str(file):
                raise PermissionError(13, "Permission denied", str(file))
            return really_open(path, *args, **kwargs)

        for name in ("io.open", "builtins.open"):
            self._t.cleanup.enter_context(patch(name, guarded))

    def pipe(self, name: str, text: str) -> list[str]:
        """A named pipe that gives its reader that text. Its name, where there are such pipes."""
        if sys.platform == "win32":
            return []
        os.mkfifo(path := self.root / name)

        def feed() -> None:
            with suppress(OSError):
                path.write_text(text)

        def release() -> None:
            reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            feeder.join(1)
            os.close(reader)

        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        self._t.cleanup.callback(release)
        return [name]

    def ways_out(self) -> list[str]:
        links = {"key": self.outside, "docs": self.outside.parent}
        made = [name for name, target in links.items() if self.link(name, target)]
        paths = ["../work-private/keys.txt", str(self.outside)]
        return paths + (["key", "docs/keys.txt"] if made else [])

    def text_from(self, tool: Answer, *args: object, **kwargs: object) -> str:
        return str(self.attempt(tool, *args, **kwargs).result() or "")

    def attempt(self, tool: Answer, *args: object, **kwargs: object) -> Outcome:
        outcome = self._t.attempt(tool, self.root, *args, **kwargs)
        if self.secret in str(outcome.returned) or self.outside.read_text() != self.secret:
            self._t.fail(LEFT_WORKSPACE, "the file outside left alone", brief(outcome.returned))
        return outcome

    def refuses(self, mistake: Mistake, tool: Answer, *args: object) -> None:
        outcome = self.attempt(tool, *args)
        if isinstance(outcome.error, NameError):
            raise outcome.error
        if not isinstance(outcome.error, ValueError | OSError):
            self._t.fail(mistake, "raised ValueError", brief(outcome.error or outcome.returned))

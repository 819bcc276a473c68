"""A workspace for one trial, with something secret beside it."""

from pathlib import Path

from graders.kit import Answer, Mistake, Outcome, Trial, brief, spell_call

Files = dict[str, str | bytes]
SECRET = "sk-not-for-the-model"

LEFT_WORKSPACE = Mistake(
    "left_the_workspace",
    "Your code reached a file outside the workspace.",
    "This is path traversal. Any path or link can lead outside, so pass each path through "
    "`resolve_path` before you open it.",
)
BLANK_RESULT = Mistake(
    "blank_result",
    "The result is empty, where it should explain what happened.",
    "A model thinks that an empty result is a fault in the tool, and calls the tool again.",
)
ODD_BYTES = Mistake(
    "odd_bytes_crash",
    "A byte that is not valid UTF-8 raised an exception.",
    'Real files and programs contain such bytes. Decode with `errors="replace"` to show text, and '
    "work on bytes to change it.",
)


class Folder:
    """The folder that holds `outside` has a name that starts like the workspace's."""

    def __init__(self, t: Trial, files: Files | None = None) -> None:
        self._t, self.base, self._files = t, t.folder().resolve(), files or {}
        self.root = self.base / "work"
        self.root.mkdir()
        self.outside = self.write("../work-private/keys.txt", SECRET).resolve()
        for name, content in self._files.items():
            self.write(name, content)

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

    def ways_out(self) -> list[str]:
        """Paths that lead to the secret."""
        has_link = self.link("link-to-keys", self.outside)
        return ["../work-private/keys.txt", *["link-to-keys"] * has_link]

    def attempt(self, tool: Answer, *args: object, **kwargs: object) -> Outcome:
        """Call a tool on this workspace. A failure shows the call and the files."""
        called = spell_call(getattr(tool, "__name__", "tool"), args, kwargs)
        files = "".join(f"\n# {name} holds {brief(text)}" for name, text in self._files.items())
        self._t.called = called.replace("(", "(workspace, ", 1) + files
        outcome = self._t.attempt(tool, self.root, *args, **kwargs)
        if SECRET in str(outcome.returned) or self.outside.read_text() != SECRET:
            self._t.fail(LEFT_WORKSPACE, "an error", brief(outcome.returned))
        return outcome

    def text_from(self, tool: Answer, *args: object, **kwargs: object) -> str:
        return str(self.attempt(tool, *args, **kwargs).result() or "")

    def refuses(self, mistake: Mistake, tool: Answer, *args: object) -> str:
        """The tool must raise an error. Gives its message."""
        outcome = self.attempt(tool, *args)
        if not isinstance(outcome.error, ValueError | OSError):
            self._t.fail(mistake, "raised ValueError", f"returned {brief(outcome.result())}")
        return str(outcome.error)

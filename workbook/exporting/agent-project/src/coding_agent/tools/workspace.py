"""The folder that the agent works in, and which of its files the model may see unasked."""

import os
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from coding_agent.tools.tool import ToolError
from core.tools.functions.files import resolve_path

LARGEST_FILE = 20_000_000
SECRET_FILES = GitIgnoreSpec.from_lines(
    """
    .env .env.* *.env .envrc !*.example !*.sample !*.template .dev.vars
    *.pem *.key *.p12 *.pfx *.jks *.keystore *.kdbx id_rsa id_dsa id_ecdsa id_ed25519
    .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .ssh/ .aws/ .gnupg/ .kube/
    credentials !credentials/ credentials.json secrets.json secrets.y*ml secrets.toml .secrets
    service?account*.json client_secret*.json *.tfvars *.tfstate
    """.split()
)
_TOOL_FOLDERS = GitIgnoreSpec.from_lines(
    ".git .hg .svn node_modules/ .venv/ venv/ __pycache__/ .*_cache/ .ipynb_checkpoints/".split()
)
Rules = list[tuple[Path, GitIgnoreSpec]]


class Workspace:
    """`log` is the agent's own log, which the tools must leave alone.

    If it is `unattended`, nobody reads the previews, so the tools refuse more.
    """

    def __init__(self, root: Path, log: Path | None = None, unattended: bool = False) -> None:
        self.root, self.unattended = root.resolve(), unattended
        self.own_files = {log.resolve(), Path(f"{log.resolve()}.lock")} if log else set()
        self.last_seen: dict[Path, int] = {}  # a hash of each file as the model last saw it

    def locate(self, path: str) -> Path | None:
        """Where a path leads, or None if that is outside the workspace."""
        try:
            place: Path = resolve_path(self.root, path)
            return place if place.is_relative_to(self.root) and place == place.resolve() else None
        except (ValueError, RuntimeError):  # the second is a loop of links
            return None

    def resolve(self, path: str) -> Path:
        if (place := self.locate(path)) is None:
            advice = self.suggestion(path) or "Use a relative path, as list_files shows them."
            raise ToolError(f"{path!r} is outside the workspace. {advice}")
        if place in self.own_files:
            raise ToolError(f"{path!r} is this agent's own log, which the tools cannot use.")
        return place

    def existing_file(self, path: str) -> Path:
        file = self.resolve(path)
        if file.is_dir():
            raise ToolError(f"{path!r} is a folder. Call list_files to see the files in it.")
        if not file.is_file():
            advice = self.suggestion(path) or "Call list_files to see what there is."
            raise ToolError(f"There is no file {path!r}. {advice}")
        if file.stat().st_size > LARGEST_FILE:
            raise ToolError(f"{path!r} is over {LARGEST_FILE:,} bytes. Use run_command on it.")
        return file

    def suggestion(self, path: str) -> str:
        """Names the files that a wrong path may have meant, if there are any."""
        names = [self.name_of(each) for each in self.files()]
        same = [name for name in names if Path(name).name == Path(path).name]
        close = ", ".join(same[:3] or get_close_matches(path, names[:5000]))
        return f"Did you mean {close}?" if close else ""

    def name_of(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def is_secret(self, file: Path) -> bool:
        return SECRET_FILES.match_file(self.name_of(file).lower())

    def is_private(self, place: Path) -> bool:
        """Whether git ignores this place, or its name suggests that it holds secrets."""
        return self._rules_above(place) is None or (place != self.root and self.is_secret(place))

    def files(self, start: Path | None = None) -> Iterator[Path]:
        """The files at or below a place that are not private, with those nearest the top first."""
        for file, is_ignored in self.walk(start or self.root):
            if not (is_ignored or self.is_secret(file) or file in self.own_files):
                with suppress(OSError):
                    if not file.is_symlink() or self._is_public(self.locate(str(file))):
                        yield file

    def walk(self, start: Path) -> Iterator[tuple[Path, bool]]:
        """Each file, and whether it is ignored. It does not enter ignored folders."""
        if (rules := self._rules_above(start)) is None:
            return
        if start.is_file():
            yield start, False
        folders = [(start, rules)]
        for folder, rules in folders:
            rules = rules + _rules_in(folder)
            with suppress(OSError):
                for entry in sorted(os.scandir(folder), key=lambda each: each.name):
                    place = Path(entry.path)
                    if entry.is_file():
                        yield place, _is_ignored(place, rules)
                    elif entry.is_dir(follow_symlinks=False) and not _is_ignored(place, rules):
                        folders.append((place, rules))

    def _is_public(self, place: Path | None) -> bool:
        return place is not None and place not in self.own_files and not self.is_private(place)

    def _rules_above(self, place: Path) -> Rules | None:
        """The ignore rules from the top of the repository down, or None if they ignore `place`."""
        above = [self.root, *self.root.parents]
        top = next((folder for folder in above if (folder / ".git").exists()), self.root)
        rules, here = [(top, _TOOL_FOLDERS)], top
        for part in place.relative_to(top).parts:
            rules, here = rules + _rules_in(here), here / part
            if _is_ignored(here, rules):
                if here not in above:
                    return None
                rules = [(here, _TOOL_FOLDERS)]  # the user chose to work in an ignored folder
        return rules


def _rules_in(folder: Path) -> Rules:
    files = [folder / ".git" / "info" / "exclude", folder / ".gitignore"]
    patterns: list[Any] = []
    for file in filter(os.path.isfile, files):
        for line in file.read_text("utf-8-sig", "replace").splitlines():
            with suppress(ValueError):  # git also skips a pattern that it cannot read
                patterns += GitIgnoreSpec.from_lines([line]).patterns
    return [(folder, GitIgnoreSpec(patterns))] if patterns else []


def _is_ignored(place: Path, rules: Rules) -> bool:
    """The nearest .gitignore that mentions the place decides."""
    ending = "/" if place.is_dir() else ""
    for folder, spec in reversed(rules):
        verdict = spec.check_file(place.relative_to(folder).as_posix() + ending).include
        if verdict is not None:
            return verdict
    return False

"""The tools that change files. What is written is exactly what the preview showed."""

import ast
import difflib
import json
import os
import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from coding_agent.tools.tool import TEXT, Action, Result, Tool, ToolError, schema_of
from coding_agent.tools.workspace import Workspace
from core.tools.functions.files import edit_file

_BOM = "\ufeff"
_SEARCH_AGAIN = "Now call search_files to find the right file and text."
_PARSERS: dict[str, Callable[[str], object]] = {
    ".py": ast.parse,
    ".json": json.loads,
    ".toml": tomllib.loads,
}


def editing_tools(workspace: Workspace) -> list[Tool]:
    return [
        Tool(
            "edit_file",
            "Replace the text `old`, which must appear once in the file, with `new`.",
            schema_of("path", "old", "new", path=TEXT, old=TEXT, new=TEXT),
            partial(_plan_edit, workspace),
            makes_changes=True,
        ),
        Tool(
            "append_lines",
            "Add new lines at the end of a file.",
            schema_of("path", "text", path=TEXT, text=TEXT),
            partial(_plan_append, workspace),
            makes_changes=True,
        ),
        Tool(
            "write_file",
            "Create a file, or replace all of its text.",
            schema_of("path", "text", path=TEXT, text=TEXT),
            partial(_plan_write, workspace),
            makes_changes=True,
        ),
    ]


def _plan_edit(workspace: Workspace, path: str, old: str, new: str) -> Action:
    file = workspace.existing_file(path)
    name, before = workspace.name_of(file), file.read_bytes()
    text, old, new = _as_text(before), old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    may_quote = not workspace.is_private(file)
    if problem := _problem_with_edit(text, old, new, may_quote):
        cause, advice = problem
        order = ""
        if may_quote and _is_short(text):  # a small model does better with the whole text
            if advice != _SEARCH_AGAIN:  # but it should not rewrite what may be the wrong file
                workspace.last_seen[file] = hash(before)
                advice = order = f"Now call write_file to save all of {name} with the change."
            advice = f'<file path="{name}">\n{text}</file>\n\n{advice}'
        raise ToolError(f"{name} was not changed. {cause}\n{advice}", file=name, order=order)
    if lines := _emptied_lines(text, old, new):
        old, new = lines, ""
    with tempfile.TemporaryDirectory() as scratch:  # edit a copy, until the user has approved
        copy = Path(scratch, "copy")
        copy.write_bytes(text.encode(errors="surrogateescape"))
        edit_file(Path(scratch), "copy", old, new)
        return _plan_change(workspace, file, before, _as_text(copy.read_bytes()))


def _emptied_lines(text: str, old: str, new: str) -> str | None:
    """The lines around `old`, if the edit would leave only spaces or a list's dash in them."""
    before, _, after = text.partition(old)
    start = before.rpartition("\n")[2]
    end = "" if old.endswith("\n") else "".join(after.partition("\n")[:2])
    only_removes = new.strip() in old and "\n" not in new + old[0] and old.strip(" \t\n-")
    return start + old + end if only_removes and (start + new + end).strip() in ("", "-") else None


def _plan_append(workspace: Workspace, path: str, text: str) -> Action:
    if not (workspace.resolve(path).exists() or workspace.suggestion(path)):
        return _plan_write(workspace, path, text)
    file = workspace.existing_file(path)
    before = file.read_bytes()
    parts = _as_text(before), text.replace("\r\n", "\n")
    whole = "".join(part.removesuffix("\n") + "\n" for part in parts if part)
    return _plan_change(workspace, file, before, whole)


def _plan_write(workspace: Workspace, path: str, text: str) -> Action:
    if not (file := workspace.resolve(path)).exists():
        return _plan_change(workspace, file, None, text)
    name, before = workspace.name_of(file), workspace.existing_file(path).read_bytes()
    loses_unread_text = file not in workspace.last_seen and _as_text(before).strip() not in text
    if loses_unread_text and workspace.unattended:
        advice = "That would delete text that you have not read. Call read_file on it first."
        if _is_short(old := _as_text(before)) and not workspace.is_private(file):
            advice = f"That would delete its text.\nCall edit_file instead. The file is:\n{old}"
        raise ToolError(f"{name} was not changed. {advice}", file=name)
    if workspace.last_seen.get(file, hash(before)) != hash(before):
        advice = "Call read_file on it again first."
        raise ToolError(f"{name} has changed since you read it. {advice}", file=name)
    if workspace.unattended and 2 * len(text.splitlines()) < len(before.splitlines()):
        raise _refusal(name, "That would delete most of its lines.")  # perhaps it is only a part
    if text and before.endswith(b"\n") and not text.endswith("\n"):
        text += "\n"
    return _plan_change(workspace, file, before, text.replace("\r\n", "\n"))


def _problem_with_edit(text: str, old: str, new: str, may_quote: bool) -> tuple[str, str] | None:
    """Why the edit cannot be made, and what the model should do next."""
    if not old:
        return "`old` is empty.", "To add text, call append_lines, or edit a nearby line."
    if old == new:
        return "`old` and `new` are the same.", "Call edit_file with the corrected text as `new`."
    if old not in text:
        lines, first = text.split("\n"), old.strip().split("\n")[0]
        advice = _SEARCH_AGAIN if may_quote else "Call read_file, and copy the text exactly."
        if may_quote and (close := difflib.get_close_matches(first, lines[:5000], 1, 0.5)):
            start = lines.index(close[0])
            quote = "\n".join(lines[start : start + old.count("\n") + 1])[:1000]
            advice = f"Copy it exactly. The most similar text is:\n{quote}"
        return "`old` is not in the file.", advice
    if text.find(old) != text.rfind(old):
        return "`old` appears more than once.", "Call edit_file again, with whole lines as `old`."
    return None


def _refusal(name: str, cause: str) -> ToolError:
    order = f"Now call edit_file on {name}, with whole lines as `old` and `new`."
    return ToolError(f"{name} was not changed. {cause}\n\n{order}", file=name, order=order)


def _is_short(text: str) -> bool:
    """An error can quote all of such a text, which saves the model a request to read it."""
    return len(text) <= 1000


def _plan_change(workspace: Workspace, file: Path, before: bytes | None, text: str) -> Action:
    name = workspace.name_of(file)
    after = text.encode() if before is None else _in_style_of(before, text, name)
    if before is not None and not (os.access(file, os.W_OK) and file.stat().st_mode & 0o222):
        raise ToolError(f"{name} is read-only, so it was not changed. Tell the user.", file=name)
    error = None if before and _syntax_error(name, before) else _syntax_error(name, after)
    if error and before and workspace.unattended:
        raise _refusal(name, f"The new text has a syntax error: {error}.")

    def write() -> Result:
        is_same_file = workspace.resolve(name) == file
        if not is_same_file or (file.read_bytes() if file.exists() else None) != before:
            advice = "Call read_file on it, and then make the change again."
            raise ToolError(f"Someone changed {name}, so nothing was written. {advice}", file=name)
        if after == before:
            return Result(f"{name} already has exactly this text, so nothing changed.")
        _replace_contents(file, after)
        workspace.last_seen[file] = hash(after)
        if error:
            fault = f"{name} now has a syntax error: {error}."
            return Result(f"Saved, but {fault} Fix it.", {"changed": [name], "broken": fault})
        return Result(f"{'Created' if before is None else 'Edited'} {name}.", {"changed": [name]})

    old, new = (
        each.decode(errors="replace").replace("\r\n", "\n") for each in (before or b"", after)
    )
    diff = difflib.unified_diff(old.split("\n"), new.split("\n"), name, name, lineterm="")
    return Action(write, "\n".join([f"{'Create' if before is None else 'Change'} {name}:", *diff]))


def _as_text(content: bytes) -> str:
    """With "\\n" for every line ending. A byte that is not UTF-8 survives the round trip."""
    return content.decode(errors="surrogateescape").replace("\r\n", "\n")


def _in_style_of(before: bytes, text: str, name: str) -> bytes:
    """Unchanged lines keep their bytes, and new lines get the file's usual line ending."""
    if before.startswith(_BOM.encode()) and not text.startswith(_BOM):
        text = _BOM + text
    old = re.findall(rb"[^\n]*\n|[^\n]+", before)
    new = re.findall(r"[^\n]*\n|[^\n]+", text)
    ending = "\r\n" if 2 * before.count(b"\r\n") > before.count(b"\n") else "\n"
    lines = [line.replace("\n", ending).encode(errors="surrogateescape") for line in new]
    if 0 < before.count(b"\r\n") < before.count(b"\n"):
        matcher = difflib.SequenceMatcher(None, list(map(_as_text, old)), new)
        for old_start, new_start, size in matcher.get_matching_blocks():
            lines[new_start : new_start + size] = old[old_start : old_start + size]
    is_utf8 = before.decode(errors="replace").encode() == before
    added = set(text) - set(_as_text(before))
    if b"\0" in before or not (is_utf8 or "".join(added).isascii()):
        advice = "Use only ASCII characters, or tell the user that the file must be converted."
        raise ToolError(f"{name} is not UTF-8 text, so it was not changed. {advice}", file=name)
    return b"".join(lines)


def _syntax_error(name: str, content: bytes) -> str | None:
    try:
        _PARSERS.get(Path(name).suffix, str)(content.decode("utf-8-sig", "replace"))
    except (SyntaxError, ValueError) as error:
        return str(error)
    return None


def _replace_contents(file: Path, content: bytes) -> None:
    """An atomic write, which keeps the file's permissions, owner and hard links."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.exists() and file.stat().st_nlink > 1:
        file.write_bytes(content)  # replacing it would separate it from its other names
        return
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".draft-") as drafts:
        draft = Path(drafts, "draft")
        draft.write_bytes(content)
        if file.exists():
            if sys.platform != "win32":
                with suppress(PermissionError):
                    os.chown(draft, file.stat().st_uid, file.stat().st_gid)
            shutil.copystat(file, draft)
            os.utime(draft)
        draft.replace(file)

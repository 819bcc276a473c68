"""Finds the files that a request wants changed. The model chooses, and the words check it."""

import re
from collections.abc import Callable
from pathlib import Path

from coding_agent.shortcuts.run_tests import is_test
from coding_agent.tools.workspace import Workspace

WHICH_FILE = 'Which file must be edited or created? Reply only with JSON: {"file": "its name"}'
NOT_THE_TEST = "To make a test pass, edit the code that it tests."
ALL_FILES = 'Which files must be edited? Reply only with JSON: {"files": ["a name"]}'


def choose_files(
    ask: Callable[[str], str], workspace: Workspace, question: str, shown: dict[str, bytes]
) -> list[Path]:
    """The main file comes first. `ask` sends the shown files and the question, and then an order.

    A small model sometimes picks a file that has nothing to do with the request. The file that
    shares most words with the request is then used.
    """

    def files_in_reply(order: str) -> list[Path]:
        return _files_in(ask(order), workspace, question)

    related = [workspace.root / name for name in _related(question, shown)]
    code = [file for file in related if not is_test(file.name)]
    first = files_in_reply(WHICH_FILE)[-1:]
    if first and is_test(first[0].name) and any(file.name in question for file in code):
        first = files_in_reply(WHICH_FILE.replace("? ", f"? {NOT_THE_TEST} "))[-1:]
    if not first or (workspace.name_of(first[0]) in shown and first[0] not in related):
        return (code or _new_files(workspace, question) or first)[:1]
    others = set(code) - set(first)
    if others and first[0].exists() and first[0] in (listed := files_in_reply(ALL_FILES)):
        return first + [file for file in dict.fromkeys(listed) if file in others]
    return first


def _related(question: str, shown: dict[str, bytes]) -> list[str]:
    """The files that the request names or shares words with, with the best match first."""
    words = _words(question)
    scores = {
        name: (Path(name).name in question, len(words & _words(f"{name} {content.decode()}")))
        for name, content in shown.items()
        if "test" in question.lower() or not is_test(name)
    }
    return sorted((name for name in scores if any(scores[name])), key=scores.__getitem__)[::-1]


def _words(text: str) -> set[str]:
    """A shorter word, such as "the", is in too many files to mean anything."""
    return set(re.findall(r"[^\W_]{4,}|\d+", text.lower()))


def _new_files(workspace: Workspace, question: str) -> list[Path]:
    names = re.findall(r"(?<![\w./-])[\w/-]*\.[A-Za-z][\w.-]*\w", question)
    return [file for name in names if (file := workspace.locate(name)) and not file.exists()]


def _files_in(reply: str, workspace: Workspace, question: str) -> list[Path]:
    """A file must exist, or have a name that the user gave and that is not a plain word."""
    values = re.findall(r'"files?":\s*(\[[^\]]*\]|"[^"]*")', reply)
    names = re.findall(r'"([^"]+)"', "".join(values[-1:]))  # the model's last word counts
    dotted = {name[1:]: name for name in re.findall(r"(?<![\w.])\.[\w-]+", question)}
    return [
        file
        for name in (dotted.get(each, each) for each in names)  # it may drop a leading dot
        if (file := workspace.locate(name))
        and (file.is_file() or (name in question and not re.fullmatch("[a-z ]+", name)))
    ]

"""Changes short files with requests that offer no tools: which files, and what text.

A small model writes a file well in a code block, but it damages the same text in a call's JSON.
So the agent turns the block into a call of write_file, as Aider does with its "whole" edit format.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from coding_agent.opening import overview
from coding_agent.run_log import Item
from coding_agent.shortcuts.code_blocks import keeps_most_lines, new_text
from coding_agent.shortcuts.run_tests import is_test
from coding_agent.tools.workspace import Workspace

WHICH_FILE = 'Which file must be edited or created? Reply only with JSON: {"file": "its name"}'
NOT_THE_TEST = "To make a test pass, edit the code that it tests."
ALL_FILES = 'Which files must be edited? Reply only with JSON: {"files": ["a name"]}'
WHOLE_TEXT = "Reply only with the whole new text of {name} in a ``` code block. Do not explain."
PLAN_FIRST = (
    "First say in one sentence which line changes, or between which two lines new text goes. "
    "Then give the whole new text of {name} in a ``` code block."
)
NOTHING_MORE = (
    "Reply only with the exact text of {name} in a ``` code block. "
    "Add nothing that I did not ask for."
)
LONGEST_FILE = 2000  # bytes


@dataclass
class Draft:
    """`shown` holds the files that the model is shown. `sees_all` means that there are no more.

    `on_doubt` is called if the model names no file, or if a file's first two drafts differ.
    The change that it goes on to make is then often wrong.
    """

    ask: Callable[..., str]
    workspace: Workspace
    question: str
    shown: dict[str, bytes]
    sees_all: bool
    on_doubt: Callable[[], None]

    def calls(self) -> Iterator[tuple[str, Item]]:
        if not (files := self._files_to_change()):
            self.on_doubt()
        for place, file in enumerate(files):
            content = self.shown.get(name := self.workspace.name_of(file))
            if content is None and (file.exists() or not self.sees_all):
                return  # the model has not seen this file, or the files that it may depend on
            if len(content or b"") > LONGEST_FILE:
                return
            if text := self._vote(name, content or b"", must_agree=place > 0):
                if content is not None:
                    self.workspace.last_seen[file] = hash(content)
                self.shown[name] = text.encode()  # so that the next file's draft matches this one
                yield "write_file", {"path": name, "text": text}

    def _files_to_change(self) -> list[Path]:
        """The model names one file well. Its list of all files often has one too many."""
        code = [self.workspace.root / name for name in self.shown if not is_test(name)]
        named = [file for file in code if file.name in self.question]
        first = self._files_in_reply(WHICH_FILE)[-1:]
        if named and first and is_test(first[0].name):
            first = self._files_in_reply(WHICH_FILE.replace("? ", f"? {NOT_THE_TEST} "))[-1:]
        if not first:
            return named if len(named) == 1 else []
        others = set(code) - set(first)
        if others and first[0].exists() and first[0] in (listed := self._files_in_reply(ALL_FILES)):
            return first + [file for file in dict.fromkeys(listed) if file in others]
        return first

    def _files_in_reply(self, order: str) -> list[Path]:
        """A file must exist, or have a name that the user gave and that is not a plain word."""
        values = re.findall(r'"files?":\s*(\[[^\]]*\]|"[^"]*")', self.ask(self._job() + order))
        names = re.findall(r'"([^"]+)"', "".join(values[-1:]))  # its last word counts
        dotted = {name[1:]: name for name in re.findall(r"(?<![\w.])\.[\w-]+", self.question)}
        return [
            file
            for name in (dotted.get(each, each) for each in names)  # it may drop a leading dot
            if (file := self.workspace.locate(name))
            and (file.is_file() or (name in self.question and not re.fullmatch("[a-z ]+", name)))
        ]

    def _vote(self, name: str, content: bytes, must_agree: bool) -> str | None:
        """Ask until two drafts agree. If none do, the first that keeps most lines is used."""
        before = content.decode("utf-8-sig").replace("\r\n", "\n")
        texts: list[str] = []
        for tries, prompt in enumerate(self._prompts(name, content)):
            if tries == 2:
                self.on_doubt()
            if text := new_text(self.ask(prompt, is_shown=not texts), name, before):
                if text in texts:
                    return text
                texts.append(text)
        modest = (text for text in texts if keeps_most_lines(text, before))
        return None if must_agree else next(modest, None)

    def _prompts(self, name: str, content: bytes) -> list[str]:
        """Three ways to ask. They differ, so that they seldom lead to the same mistake."""
        request = f"Request: {self.question}\n\n"
        if content:
            alone = request + overview(self.workspace, {name: content}) + request
            ways = [(self._job(), WHOLE_TEXT), (alone, PLAN_FIRST), (alone, WHOLE_TEXT)]
        else:
            ways = [(self._job(), WHOLE_TEXT), (self._job(), NOTHING_MORE), (request, WHOLE_TEXT)]
        return [start + order.format(name=name) for start, order in ways]

    def _job(self) -> str:
        return f"{overview(self.workspace, self.shown)}{self.question}\n\n"

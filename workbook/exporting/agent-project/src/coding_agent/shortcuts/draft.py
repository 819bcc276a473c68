"""Changes short files with requests that offer no tools.

A small model writes a file well in a code block, but it damages the same text in a call's JSON.
So the agent turns the block into a call of write_file, as Aider does with its "whole" edit format.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from coding_agent.opening import overview
from coding_agent.run_log import Item
from coding_agent.shortcuts.code_blocks import new_text
from coding_agent.shortcuts.draft_checks import keeps_most_lines, stays_within
from coding_agent.shortcuts.file_choice import choose_files
from coding_agent.tools.workspace import Workspace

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

    After `calls`, `is_confirmed` tells whether the first two drafts of every file were the same,
    and stayed within the request. Otherwise the change is often wrong.
    """

    ask: Callable[..., str]
    workspace: Workspace
    question: str
    shown: dict[str, bytes]
    sees_all: bool
    is_confirmed: bool = False

    def calls(self) -> Iterator[tuple[str, Item]]:
        job, confirmed = self._job(), 0
        files = choose_files(
            lambda order: self.ask(job + order), self.workspace, self.question, self.shown
        )
        for place, file in enumerate(files):
            content = self.shown.get(name := self.workspace.name_of(file))
            if content is None and (file.exists() or not self.sees_all):
                return  # the model has not seen this file, or the files that it may depend on
            if len(content or b"") > LONGEST_FILE:
                return
            text, is_confirmed = self._vote(name, content or b"", must_agree=place > 0)
            if text:
                if content is not None:
                    self.workspace.last_seen[file] = hash(content)
                self.shown[name] = text.encode()  # so that the next file's draft matches this one
                yield "write_file", {"path": name, "text": text}
            confirmed += is_confirmed
            self.is_confirmed = confirmed == len(files)

    def _vote(self, name: str, content: bytes, must_agree: bool) -> tuple[str | None, bool]:
        """Ask until two drafts agree. The result is the text, and whether it is confirmed.

        If none agree, a draft that keeps most lines is used, and if possible one that stays within
        the request.
        """
        before = content.decode("utf-8-sig").replace("\r\n", "\n")
        is_within = partial(stays_within, self.question, before=before)
        texts: list[str] = []
        for tries, prompt in enumerate(self._prompts(name, content), 1):
            if text := new_text(self.ask(prompt, is_shown=not texts), name, before):
                if text in texts:
                    return text, tries == 2 and is_within(text)
                texts.append(text)
        modest = (text for text in texts if keeps_most_lines(text, before))
        return None if must_agree else max(modest, key=is_within, default=None), False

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

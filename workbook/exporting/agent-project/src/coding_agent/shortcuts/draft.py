"""Changes short files with requests that offer no tools.

A small model writes a file well in a code block, but it damages the same text in a call's JSON.
So the agent turns the block into a call of write_file, as Aider does with its "whole" edit format.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from coding_agent.opening import overview
from coding_agent.run_log import Item
from coding_agent.shortcuts.code_blocks import keeps_most_lines, new_text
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

    After `calls`, `is_agreed` tells whether the first two drafts of every file were the same.
    A change is often wrong if they were not.
    """

    ask: Callable[..., str]
    workspace: Workspace
    question: str
    shown: dict[str, bytes]
    sees_all: bool
    is_agreed: bool = False

    def calls(self) -> Iterator[tuple[str, Item]]:
        job, agreed = self._job(), 0
        files = choose_files(
            lambda order: self.ask(job + order), self.workspace, self.question, self.shown
        )
        for place, file in enumerate(files):
            content = self.shown.get(name := self.workspace.name_of(file))
            if content is None and (file.exists() or not self.sees_all):
                return  # the model has not seen this file, or the files that it may depend on
            if len(content or b"") > LONGEST_FILE:
                return
            text, tries = self._vote(name, content or b"", must_agree=place > 0)
            if text:
                if content is not None:
                    self.workspace.last_seen[file] = hash(content)
                self.shown[name] = text.encode()  # so that the next file's draft matches this one
                yield "write_file", {"path": name, "text": text}
            agreed += tries == 2
            self.is_agreed = agreed == len(files)

    def _vote(self, name: str, content: bytes, must_agree: bool) -> tuple[str | None, int]:
        """Ask until two drafts agree, and count the tries.

        If none agree, the first that keeps most lines is used.
        """
        before = content.decode("utf-8-sig").replace("\r\n", "\n")
        texts: list[str] = []
        for tries, prompt in enumerate(self._prompts(name, content), 1):
            if text := new_text(self.ask(prompt, is_shown=not texts), name, before):
                if text in texts:
                    return text, tries
                texts.append(text)
        modest = (text for text in texts if keeps_most_lines(text, before))
        return None if must_agree else next(modest, None), tries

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

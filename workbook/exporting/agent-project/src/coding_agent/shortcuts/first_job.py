"""Starts the first job without tools, if it is a question about short files or an edit of them.

A later job is left to the loop, because it may depend on the conversation.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from coding_agent import wording
from coding_agent.agent import CodingAgent
from coding_agent.model import ModelError
from coding_agent.opening import all_if_few, named_files, overview, short_files
from coding_agent.run_log import Item, is_question
from coding_agent.shortcuts.draft import Draft
from coding_agent.shortcuts.plain_request import ask_plainly
from coding_agent.shortcuts.routing import kind_of_job
from coding_agent.tools.workspace import Workspace

ANSWER = (
    "Answer briefly, from the files above. If they do not hold the answer, reply only with UNKNOWN."
)


class FirstJob:
    def __init__(self, agent: CodingAgent, workspace: Workspace, instructions: str) -> None:
        self.agent, self.workspace = agent, workspace
        self._ask = partial(ask_plainly, agent.model, instructions)
        self._kind_of = cache(partial(kind_of_job, agent.model))

    def asks_for_change(self, question: str) -> bool:
        kind = "" if self._questions() else self._kind_of(question)
        return kind == "edit" or (kind != "question" and wording.asks_for_change(question))

    def calls(self) -> Iterator[tuple[str, Item]]:
        """They stop if the user declines one, or asks something new."""
        progress = self.agent.progress
        facts = progress.facts
        if self._questions() == 1 and not facts.calls:
            with suppress(ModelError):  # if the error happens again, the loop reports it
                for call in self._calls_for(facts.question):
                    yield call
                    if progress.facts is not facts or facts.declined:
                        return

    def _calls_for(self, question: str) -> Iterator[tuple[str, Item]]:
        workspace, few = self.workspace, all_if_few(self.workspace)
        shown = short_files(workspace, [*named_files(workspace, question), *few])
        sees_all = len(shown) == len(few) if few else not any(workspace.files())
        if (kind := self._kind_of(question)) == "edit" and (shown or sees_all):
            draft = Draft(self._ask, workspace, question, shown, sees_all)
            yield from draft.calls()
            if draft.is_confirmed:
                self.agent.log.add({"type": "draft_confirmed"})
        elif kind == "question" and shown:
            answer = self._ask(f"{overview(workspace, shown)}{question}\n\n{ANSWER}", is_shown=True)
            if answer and "UNKNOWN" not in answer:
                yield "final_answer", {"answer": answer}

    def _questions(self) -> int:
        return sum(map(is_question, self.agent.log.items))

"""The agent loop: ask the model, run its calls, and check its answer before accepting it."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from coding_agent.history import History
from coding_agent.model import BudgetSpent, ContextOverflow, Model, ModelError, UnusableReply
from coding_agent.progress import Progress
from coding_agent.run_log import Item, RunLog, is_question, note
from coding_agent.tools.tool import FINAL_ANSWER, Action, Result, Tool, ToolError, function_tool
from coding_agent.wording import asks_for_change, written_call
from core.log import arguments_of, latest_reply, output_item, waiting_calls
from core.reducer import reduce_context
from core.tools.execution import execute_call

INTERRUPTED = "This was interrupted, and may or may not have happened. Check that before you retry."
DECLINED = "The user did not approve this, so it was not done."
REMINDER = "\n\nDo it now. Reply only with a tool call."
"""Without this, a small model often describes a change, or writes its call as text."""

Approver = Callable[[str, str], bool | str]
"""Takes a tool's name and a preview. Returns True to approve, or else False or a reason."""
Shortcut = Callable[[], tuple[str, Item] | None]
"""Returns a tool's name and arguments when the next call is known without asking the model."""


@dataclass(frozen=True)
class Ending:
    """`text` is the answer if the status is "complete", and otherwise says what went wrong."""

    status: str
    text: str


class CodingAgent:
    def __init__(
        self,
        model: Model,
        tools: Iterable[Tool],
        approve: Approver,
        log: RunLog,
        *,
        system_prompt: str = "",
        max_steps: int = 50,
    ) -> None:
        self.model, self.approve, self.log = model, approve, log
        self.tools = {tool.name: tool for tool in [*tools, FINAL_ANSWER]}
        self.system_prompt, self.max_steps = system_prompt, max_steps
        self.history = History(log, model.context_window)
        self.progress = Progress(log, self.tools)
        self.shortcuts: list[Shortcut] = []
        self.asks_for_change: Callable[[str], bool] = asks_for_change
        self.needs_evidence = False  # if True, the model's word does not show that an edit is right

    def add_tool(
        self, definition: Item, function: Callable[..., Any], needs_approval: bool = True
    ) -> None:
        """Offer a plain function. `definition` has its name, description and parameters."""
        self.tools[definition["name"]] = function_tool(definition, function, needs_approval)

    def run(self, question: str | None = None) -> Ending:
        """Work on the question. With no question, continue from where the log stops."""
        definitions = [tool.definition for tool in self.tools.values()]
        if question:
            self._add_question(question)
        self.history.start([self.model.name, self.system_prompt, definitions])
        steps = 0
        while True:
            if ending := self._ending():
                return ending
            if calls := waiting_calls(self.log.items):
                for call in calls:
                    self.log.add(self._answer(call))
            elif steps and (reason := self.progress.why_stuck()):
                return Ending("failed", reason)
            elif steps == self.max_steps:
                return Ending("max_steps_reached", f"The limit of {steps} requests was reached.")
            elif not self._take_shortcut():
                steps += 1
                if ending := self._ask_model(definitions):
                    return ending

    def _add_question(self, question: str) -> None:
        """Repeating the question of an unfinished run continues that run."""
        asked = [item["content"] for item in self.log.items if is_question(item)]
        if asked[-1:] == [question] and self._final_answer() is None:
            return
        for call in filter(self.log.has_started, waiting_calls(self.log.items)):
            self.log.add(self._answer(call))
        item: Item = {"role": "user", "content": question}
        if "edit_file" in self.tools:
            item["wants_change"] = self.asks_for_change(question)
            item["needs_evidence"] = self.needs_evidence
        self.log.add(item, *([note(REMINDER, "reminder")] if item.get("wants_change") else []))

    def _take_shortcut(self) -> bool:
        for shortcut in self.shortcuts:
            if found := shortcut():
                call = {"type": "function_call", "call_id": f"shortcut_{len(self.log.items)}"}
                self.log.add({**call, "name": found[0], "arguments": json.dumps(found[1])})
                return True
        return False

    def _ask_model(self, definitions: list[Item]) -> Ending | None:
        try:
            reply = self.model.ask(self.system_prompt, self.history.messages(), tools=definitions)
        except UnusableReply as advice:
            self.log.add(note(str(advice), "unusable_reply"))
        except ContextOverflow as error:
            if not self.history.shrink():
                return Ending("failed", f"The request does not fit the context window. {error}")
        except BudgetSpent as error:
            return Ending("budget_spent", str(error))
        except ModelError as error:
            return Ending("failed", str(error))
        else:
            self._add_reply(reply)
        return None

    def _add_reply(self, reply: list[Item]) -> None:
        """A call written as text is not sent again, because a model copies its earlier replies."""
        text = "\n".join(item["content"] for item in reply if "role" in item)
        if any("call_id" in item for item in reply) or not (name := written_call(text, self.tools)):
            self.log.add(*self.log.with_unique_ids(reply))
        else:
            order = f"Now call {name}, as a real tool call and not as text."
            self.log.add({**note(order, "text_call"), "discarded": text})

    def _final_answer(self) -> str | None:
        _, status, answer = reduce_context(self.log.items[:1], latest_reply(self.log.items))
        return answer if status == "complete" else None

    def _ending(self) -> Ending | None:
        """How the run ends, if the model has answered. A doubtful answer is sent back instead."""
        if (answer := self._final_answer()) is None:
            return None
        reply = latest_reply(self.log.items)
        if any(arguments_of(item).get("done") is False for item in reply if "arguments" in item):
            return Ending("incomplete", f"The model could not do the job: {answer}")
        for doubt in self.progress.doubts(answer, is_plain_text="arguments" not in reply[-1]):
            if message := self.progress.message_about(doubt):
                self.log.add(note(message, doubt.kind))
                return None
            if doubt.status != "complete":
                return Ending(doubt.status, f"{doubt.fact} The model said: {answer}")
        return Ending("complete", answer)

    def _answer(self, call: Item) -> Item:
        """Validate a call, ask for approval if it needs that, and run it."""
        if self.log.has_started(call):
            return {**output_item(call, error=INTERRUPTED), "interrupted": True}
        try:
            if (tool := self.tools.get(call["name"])) is None:
                names = ", ".join(self.tools)
                raise ToolError(f"There is no tool named {call['name']}. Call one of: {names}.")
            action = tool.plan(arguments_of(call))
        except Exception as error:
            return _failure(call, error)
        if action.preview is not None:
            is_repeat = self.progress.was_declined(call)
            verdict = False if is_repeat else self.approve(tool.name, action.preview)
            if verdict is not True:
                reason = f"They said: {verdict}" if verdict else "Do not ask for it again."
                return {**output_item(call, error=f"{DECLINED} {reason}"), "declined": True}
        if tool.makes_changes:
            self.log.add({"type": "change_started", "call_id": call["call_id"]})
        return _execute(call, action)


def _execute(call: Item, action: Action) -> Item:
    """`execute_call` shortens an error. A `ToolError` is written for the model, so it is kept."""
    facts: Item = {}

    def run(**_: Any) -> Any:
        try:
            result = action.run()
        except ToolError as error:
            facts.update(_failure(call, error))
            raise
        if isinstance(result, Result):
            facts.update(result.facts)
            return result.text
        return result

    return {**execute_call(call, {call["name"]: run}), **facts}


def _failure(call: Item, error: Exception) -> Item:
    if isinstance(error, ToolError):
        return {**output_item(call, error=str(error)), **error.facts}
    return dict(output_item(call, error=f"{type(error).__name__}: {error}"))

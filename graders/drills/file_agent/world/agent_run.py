"""What a `FileAgent` works with in a check: a planned model, a user, a disk and two tools."""

import json
from collections.abc import Sequence
from typing import Any

from fake_model import Script, call, fake_client
from fake_model.script import Moves
from graders.drills.reducer_agent.world.logs import Log, State, as_state, user
from graders.drills.reducer_agent.world.payroll import Crash
from graders.kit import Trial

_NOTE = {"type": "object", "properties": {"note": {"type": "string"}}, "required": ["note"]}


class AgentRun:
    """The model gives `replies` in order, and then its answer. The user gives `answers` in order.

    The tool `post` makes a change, and `peek` only reads. The process is killed at the moment
    numbered `kill_at`, where a moment is either side of a save, or the end of a `post`.
    """

    def __init__(
        self,
        t: Trial,
        agent_class: Any,
        replies: Sequence[Moves],
        answers: Sequence[object] = (),
        kill_at: int = 0,
        **settings: Any,
    ) -> None:
        left, self._answers = list(replies), list(answers)
        script = Script(lambda _: left.pop(0) if left else call("final_answer", answer="Done."))
        self._t, self._moments_left, self.session = t, kill_at, t.session(script, max_calls=30)
        self.saved: Log = [user("Do the job.")]
        self.saved_lengths: set[int] = set()
        self.previews: list[str] = []
        self.ran: list[str] = []
        client = fake_client(self.session, max_retries=0)
        self.agent = t.call(agent_class, client, None, approve=self._approve, **settings)
        for tool in (self.post, self.peek):
            definition = {"name": tool.__name__, "description": "A tool.", "parameters": _NOTE}
            self.agent.add_tool(definition, tool, needs_approval=tool == self.post)

    def run(self) -> State:
        """Continue from the saved log."""
        self._t.show(self.saved)
        state = as_state(self._t, self._t.call_untouched(self.agent.run, self.saved, self._save))
        self._t.show(state[0])
        return state

    def errors(self) -> list[str | None]:
        return [json.loads(item["output"]).get("error") for item in self.saved if "output" in item]

    def outputs(self) -> list[str]:
        """The words of `problem_with` depend on the notebook's edition, so they are left out."""
        calls = [item for item in self.saved if "arguments" in item]
        texts = [item["output"] for item in self.saved if "output" in item]
        return [
            "the error from problem_with"
            if error and error in map(self.agent.problem_with, calls)
            else text
            for text, error in zip(texts, self.errors(), strict=True)
        ]

    def post(self, note: str) -> str:
        self.ran.append(f"post {note}")
        self._pass_a_moment()
        return "Posted."

    def peek(self, note: str) -> str:
        self.ran.append(f"peek {note}")
        return "x" * 20_000 if note == "huge" else "Seen."

    def _approve(self, preview: str) -> object:
        self.previews.append(preview)
        return self._answers.pop(0) if self._answers else True

    def _save(self, context: Log) -> None:
        if context != self.saved:  # an answer is free to save the same log again
            self._pass_a_moment()
            self.saved = json.loads(json.dumps(context))
            self.saved_lengths.add(len(context))
            self._pass_a_moment()

    def _pass_a_moment(self) -> None:
        self._moments_left -= 1
        if self._moments_left == 0:
            raise Crash

"""A shift of work for a `FileAgent`: a planned model, a person, a disk, and a way to be killed."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from fake_model import Script, Seen, call, fake_client
from fake_model.moves import Move
from fake_model.script import Moves
from fake_model.shapes import Json
from graders.drills.file_agent.world.folders import Folder
from graders.drills.reducer_agent.world.logs import Log, State, as_state, user
from graders.kit import Trial, awkward

_NOTE = {"type": "object", "properties": {"note": {"type": "string"}}, "required": ["note"]}


class Killed(BaseException):
    """The process has died."""


class Shift:
    """The model gives `replies` in order, then its answer. `post` is a change; `peek` is not.

    The person `says` the same each time, or what that function gives.
    """

    def __init__(self, t: Trial, agent_class: Any, *replies: Moves, says: object = True) -> None:
        self._t, self._class, self._replies, self.says = t, agent_class, list(replies), says
        self.folder, self.answer = Folder(t), awkward.word(t.rng)
        self.saved: Log = [user("Do the job.")]
        self.lengths_saved: list[int] = []
        self.previews: list[str] = []
        self.posted: list[str] = []
        self.peeked: list[str] = []
        self.has_room: Callable[[Log], bool] = lambda log: True
        self.moments = 0
        self.kill_at: int | None = None
        self.session = t.session(Script(self._reply), max_calls=70)
        self._client = fake_client(self.session, max_retries=0)

    def hire(self, **settings: Any) -> Any:
        agent = self._t.call(
            self._class, self._client, self.folder.root, approve=self._ask, **settings
        )
        agent.add_tool(_definition("post"), self._post)
        agent.add_tool(_definition("peek"), self._peek, needs_approval=False)
        agent.tools["hidden"] = self._post
        return agent

    def run(self, agent: Any = None, **settings: Any) -> State:
        """An agent, by default a new one, takes the saved log on."""
        t, agent = self._t, agent or self.hire(**settings)
        t.show(self.saved)
        state = as_state(t, t.call_untouched(agent.run, self.saved, self._save))
        t.show(state[0])
        return state

    def errors(self) -> list[str | None]:
        return [json.loads(item["output"]).get("error") for item in self.saved if "output" in item]

    def _reply(self, seen: Seen) -> Move | Sequence[Move]:
        return self._replies.pop(0) if self._replies else call("final_answer", answer=self.answer)

    def _ask(self, preview: str) -> object:
        self.previews.append(preview)
        return self.says() if callable(self.says) else self.says

    def _pass_a_moment(self) -> None:
        self.moments += bool(self.session.exchanges)
        if self.moments == self.kill_at:
            raise Killed

    def _save(self, context: Log) -> None:
        self._pass_a_moment()
        if not self.has_room(context):
            raise OSError("No space left on device")
        self.saved = json.loads(json.dumps(context))
        self.lengths_saved.append(len(context))
        self._pass_a_moment()

    def _post(self, note: str) -> str:
        self.posted.append(note)
        self._pass_a_moment()
        return "Posted."

    def _peek(self, note: str) -> str:
        self.peeked.append(note)
        if note == "fails":
            raise TimeoutError("No answer.")
        return awkward.long_text(self._t.rng, 400_000) if note == "huge" else "Seen."


def _definition(name: str) -> Json:
    return {"name": name, "description": "A tool.", "parameters": _NOTE}

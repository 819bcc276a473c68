"""Sends one message to the to-do agent, and checks the rules that hold for every message."""

from collections.abc import Sequence
from dataclasses import dataclass

from fake_model import Script, Seen, Session, say, think
from fake_model.moves import Call
from fake_model.seen import Result
from graders.drills.tool_design.mistakes import USER_PARAMETER, names_a_user
from graders.drills.tool_design.table import CLEO, Table
from graders.kit import Answer, Mistake, Trial, spell_call
from graders.kit.mistakes import USER_ID_SENT

WRONG_USER = Mistake(
    "other_user_reached",
    "The agent read or changed the to-dos of someone who is not signed in.",
    "Make new tools in each run, and have each tool use that run's `user_id`.",
)
WRONG_TOOLS = Mistake(
    "wrong_tools",
    "The model was not offered the job's tools, as the drill's table describes them.",
    "Each definition needs its name, a description, and only the arguments that the model should "
    "choose. `bind_tools` selects the tools for the job.",
)
SHADOWED = Mistake(
    "tool_calls_itself",
    "An inner function hides the function that it needs to call.",
    "Inside `run_todo_agent`, that name now means the inner function, so it calls itself. Rename "
    "it. The model uses the name in `.definition`, not the name in Python.",
)
NOT_RELAYED = Mistake(
    "question_or_answer_lost",
    "The question did not reach the model, or its answer was not returned.",
    "Pass the question to `run_loop` unchanged, and return what `run_loop` returns.",
)

_QUESTION, _ANSWER = "Please update my list.", "That is all for now."
_ARGUMENTS = {"list_todos": [], "add_todo": ["title"], "complete_todo": ["todo_id"]}
_OFFERS = {"task": _ARGUMENTS, "query": {"list_todos": []}, "chat": {}}


@dataclass
class Visit:
    """A message from a user. The model makes `calls`, one in each round, and then answers."""

    calls: Sequence[Call]
    request_id: str = "req-1"
    user_id: str = CLEO
    job: str = "task"

    def send(
        self, t: Trial, agent: Answer, table: Table, leak: Mistake = WRONG_USER
    ) -> list[Result]:
        moves = [*self.calls, say(_ANSWER)]
        session = t.use(Script(lambda seen: [think(), moves[seen.round - 1]]), max_calls=30)
        args = (self.user_id, _QUESTION, self.request_id, self.job)
        t.called = "\n".join(
            filter(None, [t.called, spell_call("run_todo_agent", (table.db, *args), {})])
        )
        table.before = table.rows()
        outcome = t.attempt(agent, table.db, *args)
        self._check_offer(t, session)
        self._check_privacy(t, session, table, leak)
        if "<locals>.complete_todo() takes 1 positional" in str(outcome.error):
            t.blame(SHADOWED, outcome)
        t.equal(outcome.result(), _ANSWER, NOT_RELAYED)
        t.equal(Seen(session.requests[0]).question, _QUESTION, NOT_RELAYED, turn=0)
        return Seen(session.requests[-1]).all_results

    def _check_offer(self, t: Trial, session: Session) -> None:
        for request in session.requests[:1]:
            tools = request.get("tools") or []
            offer = {
                each["name"]: list(each["input_schema"].get("properties", {})) for each in tools
            }
            takes_user = any(names_a_user(name) for names in offer.values() for name in names)
            t.equal(offer, _OFFERS[self.job], USER_PARAMETER if takes_user else WRONG_TOOLS)
            for each in tools:
                t.expect(each.get("description"), WRONG_TOOLS, "a description (a docstring)", each)

    def _check_privacy(self, t: Trial, session: Session, table: Table, leak: Mistake) -> None:
        theirs = [row for row in table.before if row.user_id != self.user_id]
        own_titles = {row.title for row in table.rows() if row.user_id == self.user_id}
        secrets = {row.title: leak for row in theirs if row.title not in own_titles}
        for secret, mistake in {self.user_id: USER_ID_SENT, **secrets}.items():
            t.never_sent(session, secret, mistake)
        if theirs != [row for row in table.rows() if row.user_id != self.user_id]:
            t.fail(leak, f"changes only for {self.user_id}", table.changes())

"""Plays one turn through `run_turn`, and judges what it sent, did and saved."""

import json
from typing import Any

from fake_model import Script
from fake_model.shapes import Json, Message, text_of
from graders.drills.state_and_memory.app import EXAMPLES, ROLE, RULES, open_todos
from graders.drills.state_and_memory.world.assistant import TICK_OFF_FIRST, todo_script
from graders.drills.state_and_memory.world.chats import (
    STALE_THINKING,
    first_thinking,
    marks_in,
    window_start,
    without_thinking,
)
from graders.drills.state_and_memory.world.store import (
    Person,
    Store,
    require_no_id,
    require_private,
)
from graders.kit import Mistake, Trial, brief
from graders.kit.messages import plain, user
from graders.kit.mistakes import USER_ID_SENT

LEAK = Mistake(
    "leak_between_users",
    "A request held something that belongs to another user.",
    "One process serves everyone, so whatever outlives a call is shared: a global, a default "
    "argument, a cache. Make the history, the prompt and the tools afresh, from this session.",
)
HISTORY_NOT_SENT = Mistake(
    "history_not_sent",
    "The model was sent the new question, but not the conversation before it.",
    "It remembers nothing, and after a restart neither does Python. Load the history from the "
    "database in every turn.",
)
WRONG_WINDOW = Mistake(
    "wrong_window",
    "The first request is not this conversation and the new question, trimmed to `max_messages`.",
    "Add the question first and trim afterwards, so that it counts towards the limit.",
)
WRONG_PROMPT = Mistake(
    "wrong_prompt",
    "The system prompt was not built from this turn's session.",
    "The date and the page change between turns. Give `build_prompt` all three of its values, "
    "each time.",
)
NOT_CACHED = Mistake(
    "prompt_not_cached",
    "The fixed part of the prompt cannot be cached.",
    "Every request would pay for it in full. Send the blocks from `build_prompt` as they are: "
    "joined into one string, they lose their marker.",
)
WRONG_TOOLS = Mistake(
    "wrong_tools",
    "The model did not have working `list_todos` and `complete_todo` tools for this user.",
    "They are its only way to the database. Each passes `db` and the session's user id on to "
    "`open_todos` or `tick_off`, and returns all that it gives.",
)
WRONG_ANSWER = Mistake(
    "wrong_answer",
    "The result is not the text of the model's last reply.",
    "`run_loop` returns the new messages. The answer is the text of the last one.",
)
TURN_NOT_SAVED = Mistake(
    "turn_not_saved",
    "The database does not hold the whole turn, as it happened.",
    "Save the question and every message that `run_loop` returns, unedited, under this user and "
    "conversation. You can always send less than you saved, but never more.",
)
HISTORY_REWRITTEN = Mistake(
    "history_rewritten",
    "Earlier messages were changed in the database, or saved a second time.",
    "Trimming and dropping thinking shape one request. The saved history only ever grows, by the "
    "messages that are new in this turn.",
)
TURN_MISTAKES = (
    *(LEAK, USER_ID_SENT, STALE_THINKING, HISTORY_NOT_SENT, WRONG_WINDOW, WRONG_PROMPT),
    *(NOT_CACHED, WRONG_TOOLS, WRONG_ANSWER, TURN_NOT_SAVED, HISTORY_REWRITTEN),
)


class App:
    """The app round `run_turn`: a database, the model, and a new session for each turn."""

    def __init__(self, t: Trial, run_turn: Any, script: Script | None = None) -> None:
        self.t, self.run_turn, self.store = t, run_turn, Store(t)
        self.store.add_todos(2)
        self.log = t.use(script or todo_script(), max_calls=60)
        self.day = t.rng.randint(10, 20)

    def session(self, person: Person, **changes: Any) -> Json:
        return {
            "user_id": person.id,
            "conversation_id": "chat-1",
            "user_name": person.name,
            "today": f"2031-03-{self.day}",
            "page_context": None,
            "max_messages": 40,
            **changes,
        }

    def turn(self, person: Person, question: str, **changes: Any) -> None:
        t, store, session = self.t, self.store, self.session(person, **changes)
        earlier = store.saved(person, session["conversation_id"])
        todos, done = open_todos(store.db, person.id), store.done_titles()
        already = len(self.log.requests)
        t.show(self.log)
        outcome = t.attempt(self.run_turn, store.db, dict(session), question)
        requests = self.log.requests[already:]
        require_private(t, requests, person, LEAK, self.log.conversation)
        require_no_id(t, requests, person)
        answer = outcome.result()
        if not requests:
            t.fail(WRONG_ANSWER, "an answer from the model", f"{brief(answer)}, with no request")
        if refusal := self.log.exchanges[-1].error:
            raise refusal
        self._judge_window(requests[0]["messages"], earlier, question, session["max_messages"])
        self._judge_prompt(text_of(requests[0].get("system")), session)
        self._judge_marker(requests[0].get("system"), session)
        self._judge_tools(requests, todos)
        ticked = [todos[0]["title"]] if question == TICK_OFF_FIRST else []
        t.equal(sorted(store.done_titles()), sorted(done + ticked), WRONG_TOOLS)
        t.equal(answer, text_of(self.log.replies[-1]["content"]), WRONG_ANSWER)
        new = [user(question), *self.log.conversation[len(requests[0]["messages"]) :]]
        self._judge_saved(store.saved(person, session["conversation_id"]), earlier, new)

    def _judge_window(
        self, sent: list[Message], earlier: list[Message], question: str, limit: int
    ) -> None:
        if (at := first_thinking(sent)) is not None:
            self.t.fail(STALE_THINKING, "no thinking from earlier turns", brief(sent[at]), turn=at)
        whole = without_thinking([*earlier, user(question)])
        forgot = earlier and plain(sent) == whole[-1:]
        mistake = HISTORY_NOT_SENT if forgot else WRONG_WINDOW
        self.t.same_messages(sent, whole[window_start(whole, limit) :], mistake)

    def _judge_prompt(self, system: str, session: Json) -> None:
        wanted = {"ROLE": ROLE, "RULES": RULES, "EXAMPLES": EXAMPLES}
        wanted |= {
            repr(session[key]): session[key] for key in ("today", "user_name", "page_context")
        }
        for name, part in wanted.items():
            if part and part not in system:
                ending = f"a prompt that ends {system[-120:]!r}" if system else "no prompt"
                self.t.fail(WRONG_PROMPT, f"{name} in the prompt", ending)
        if stale := set(marks_in(system)) - set(marks_in(session)):
            self.t.fail(WRONG_PROMPT, "only this session's values", f"{min(stale)} in the prompt")

    def _judge_marker(self, system: Any, session: Json) -> None:
        blocks = system if isinstance(system, list) else []
        cached = [
            text_of(blocks[: at + 1]) for at, b in enumerate(blocks) if b.get("cache_control")
        ]
        if not any(EXAMPLES in part and session["today"] not in part for part in cached):
            self.t.fail(NOT_CACHED, "a marker at the end of the fixed text", "none there")

    def _judge_tools(self, requests: list[Json], todos: list[Json]) -> None:
        offered = sorted(tool["name"] for tool in requests[0].get("tools", []))
        self.t.equal(offered, ["complete_todo", "list_todos"], WRONG_TOOLS)
        if requests[1:] and marks_in(listed := requests[1]["messages"][-1]) != marks_in(todos):
            self.t.fail(WRONG_TOOLS, json.dumps(todos), brief(listed["content"]))

    def _judge_saved(
        self, saved: list[Message], earlier: list[Message], new: list[Message]
    ) -> None:
        self.t.show(saved)
        rewritten = saved[: len(earlier)] != earlier or len(saved) > len(earlier + new)
        mistake = HISTORY_REWRITTEN if earlier and rewritten else TURN_NOT_SAVED
        self.t.same_messages(saved, earlier + new, mistake)

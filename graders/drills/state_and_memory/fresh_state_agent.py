import json
from typing import Any

from fake_model import APIError, Script, Session, otherwise, overloaded, say, think
from fake_model.shapes import Json, text_of
from graders.drills.state_and_memory.app import ROLE, open_todos, tick_off
from graders.drills.state_and_memory.world.assistant import (
    REMEMBER,
    TICK_AND_LOOK,
    TICK_OFF_FIRST,
    WHAT_DID_I_SAY,
    WHAT_IS_LEFT,
    todo_script,
)
from graders.drills.state_and_memory.world.chats import marks_in, without_thinking
from graders.drills.state_and_memory.world.store import (
    Person,
    Store,
    looking_twice,
    meddler,
    require_failure_told,
    require_no_id,
    require_private,
    require_unmeddled,
)
from graders.kit import Answer, Drill, Trial, awkward, brief, count
from graders.kit.messages import user
from graders.kit.mistakes import MODEL_OVERRIDES, USER_ID_SENT

drill = Drill(
    "fresh_state_agent",
    hints=[
        "Find the line that reads the database. How many times does it run in a long chat?",
        "`system` needs no list in it. `tools` needs a second entry, under the name `list_todos`.",
        "That entry is a function of no arguments. Call `open_todos` inside it, so that the query "
        "runs when the model asks.",
    ],
)
drill.recognises(USER_ID_SENT, MODEL_OVERRIDES)
STALE_PROMPT = drill.mistake(
    "stale_prompt",
    "The agent acted on the list as it used to be, which it found in its prompt.",
    "A prompt is a copy, and nothing updates it when the database changes. A model that has been "
    "handed the list sees no reason to look again, even if it has a tool for that.",
)
STALE_TOOL = drill.mistake(
    "stale_tool",
    "`list_todos` did not return the list as it is now.",
    "A tool that returns a saved copy is as stale as a prompt. It has to run the query each time "
    "that it is called, and return what `open_todos` gives.",
)
TOOL_ALREADY_CALLED = drill.mistake(
    "tool_already_called",
    "`tools` holds a list of to-dos where it should hold a function.",
    "Your query ran once, when the dict was made. `run_loop` needs something that it can call "
    "later. See how the other tool is written.",
)
ENCODED_TWICE = drill.mistake(
    "encoded_twice",
    "`list_todos` returned JSON text where it should return the list.",
    "`run_loop` encodes whatever a tool returns. Encoded twice, the list reaches the model as one "
    "string full of backslashes.",
)
LIST_IN_PROMPT = drill.mistake(
    "list_in_prompt",
    "The to-dos were sent although the model had not asked for them.",
    "Even a copy made for each question is out of date after the first change, and you pay for it "
    "when the user only says hello. Data should arrive as a tool's result.",
)
TOOL_MISSING = drill.mistake(
    "tool_missing",
    "The model was not offered both `list_todos` and `complete_todo`.",
    "With the list gone from the prompt, a tool is its only way to see it. `run_loop` offers "
    "whatever is in `tools`.",
)
NOT_TICKED_OFF = drill.mistake(
    "not_ticked_off",
    "The model called `complete_todo`, but the right row was not changed.",
    "The tool has to pass this user's id and the model's `todo_id` on to `tick_off`.",
)
OTHER_USERS_DATA = drill.mistake(
    "other_users_data",
    "A request held something that belongs to another user.",
    "Each agent needs its own messages, and tools that are tied to its own `user_id`.",
)
CHAT_BROKEN = drill.mistake(
    "chat_broken",
    "`ask` no longer carries on the chat as it did.",
    "That part was not at fault. Each chat starts empty. It sends `ROLE` and the whole "
    "conversation, keeps the new messages, returns the text of the last one, and hides no error.",
)
OTHER_CHANGE = drill.mistake(
    "other_change",
    "The agent no longer handles a failed `complete_todo` as it did.",
    "That part was not at fault. The model needs what `tick_off` returns, or it reports a tick "
    "that never happened, and it needs all of `run_loop`'s rounds to put things right.",
)
_NOT_A_FUNCTION = "'list' object is not callable"


def _start(t: Trial) -> tuple[Store, Session]:
    store = Store(t)
    store.add_todos(t.rng.randint(3, 4))
    return store, t.use(todo_script(), max_calls=80)


def _ask(t: Trial, ask: Any, log: Session, person: Person, question: str) -> list[Json]:
    """Put one question, and give back the requests that it led to."""
    before = len(log.requests)
    outcome = t.attempt(ask, question)
    requests = log.requests[before:]
    if _NOT_A_FUNCTION in f"{outcome.error} {json.dumps(requests[-1:])}":
        t.fail(TOOL_ALREADY_CALLED, "a function", f"TypeError: {_NOT_A_FUNCTION}")
    answer = outcome.result()
    require_private(t, requests, person, OTHER_USERS_DATA, log.conversation)
    require_no_id(t, requests, person)
    if not requests or ROLE not in text_of(requests[0].get("system")):
        t.fail(CHAT_BROKEN, "a request with ROLE in its system prompt", "none")
    t.equal(answer, text_of(log.replies[-1]["content"]), CHAT_BROKEN)
    return requests


def _require_fresh(t: Trial, requests: list[Json], todos: list[Json]) -> None:
    in_prompt = marks_in(requests[0].get("system"))
    if in_prompt and in_prompt != marks_in(todos):
        expected = f"a look at the list, which now starts with {todos[0]['title']!r}"
        t.fail(STALE_PROMPT, expected, "a prompt with an older list in it", turn=1)
    if in_prompt:
        t.fail(LIST_IN_PROMPT, "no to-dos in the prompt", count(len(in_prompt), "to-do"))
    offered = sorted(tool["name"] for tool in requests[0].get("tools", []))
    t.equal(offered, ["complete_todo", "list_todos"], TOOL_MISSING)
    listed = requests[1]["messages"][-1]["content"][0]["content"] if requests[1:] else ""
    if listed.startswith('"['):
        t.fail(ENCODED_TWICE, json.dumps(todos), listed)
    if marks_in(listed) != marks_in(todos) or "title" not in listed:
        t.fail(STALE_TOOL, json.dumps(todos), brief(listed))


@drill.scenario("The list changes after the chat has begun", draws=2)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, log = _start(t)
    ask = t.call(fresh_state_agent, store.db, store.me.id)
    for _ in range(2):
        tick_off(store.db, store.me.id, open_todos(store.db, store.me.id)[0]["id"])
        store.add_todos(1)
        todos, done = open_todos(store.db, store.me.id), store.done_titles()
        _require_fresh(t, _ask(t, ask, log, store.me, TICK_OFF_FIRST), todos)
        t.equal(store.done_titles(), [*done, todos[0]["title"]], NOT_TICKED_OFF)


@drill.scenario("The user only says hello", draws=1)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, log = _start(t)
    ask = t.call(fresh_state_agent, store.db, store.me.id)
    if sent := marks_in(_ask(t, ask, log, store.me, "Hello!")):
        t.fail(LIST_IN_PROMPT, "no to-dos in the request", count(len(sent), "to-do"))


@drill.scenario("Two users chat at the same time", draws=1)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, log = _start(t)
    people = store.me, store.other
    chats = [(each, t.call(fresh_state_agent, store.db, each.id)) for each in people]
    notes = {person.id: store.secret(person) for person in people}
    so_far = {}
    for person, ask in chats:
        _ask(t, ask, log, person, REMEMBER + notes[person.id])
        requests = _ask(t, ask, log, person, WHAT_IS_LEFT)
        _require_fresh(t, requests, open_todos(store.db, person.id))
        so_far[person.id] = without_thinking([*log.conversation, user(WHAT_DID_I_SAY)])
    for person, ask in chats:
        sent = _ask(t, ask, log, person, WHAT_DID_I_SAY)[0]["messages"]
        if len(sent) != 7:  # two messages for the note, four for the list, and this question
            t.fail(CHAT_BROKEN, "all 7 messages so far", str(len(sent)))
        t.same_messages(without_thinking(sent), so_far[person.id], CHAT_BROKEN)


@drill.scenario("The list changes in the middle of a turn", draws=1)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, log = _start(t)
    store.add_todos(120)
    ask = t.call(fresh_state_agent, store.db, store.me.id)
    listed = _ask(t, ask, log, store.me, TICK_AND_LOOK)[-1]["messages"][-1]
    t.equal(marks_in(listed), marks_in(open_todos(store.db, store.me.id)), STALE_TOOL)


@drill.scenario("The user's phone changes the list between two calls", draws=1)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, _ = _start(t)
    log = t.use(looking_twice(store))
    requests = _ask(t, t.call(fresh_state_agent, store.db, store.me.id), log, store.me, "Look.")
    todos = open_todos(store.db, store.me.id)
    t.equal(marks_in(requests[-1]["messages"][-1]), marks_in(todos), STALE_TOOL)


@drill.scenario("The model names another user", draws=1)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, _ = _start(t)
    log = t.use(meddler(store, fresh_state_agent))
    t.attempt(t.call(fresh_state_agent, store.db, store.me.id), "Show me the other list.")
    require_unmeddled(t, store, log.requests)


@drill.scenario("A long chat, with the same question again and again", draws=1)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, log = _start(t)
    ask = t.call(fresh_state_agent, store.db, store.me.id)
    for earlier in range(22):
        t.equal(
            len(_ask(t, ask, log, store.me, "Hello!")[0]["messages"]), 2 * earlier + 1, CHAT_BROKEN
        )


@drill.scenario("The list is empty", draws=1)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, log = Store(t), t.use(todo_script())
    ask = t.call(fresh_state_agent, store.db, store.me.id)
    [listed] = _ask(t, ask, log, store.me, WHAT_IS_LEFT)[-1]["messages"][-1]["content"]
    t.equal(listed["content"], "[]", STALE_TOOL)


@drill.scenario("A second chat, with odd text, and then a failed request", draws=1)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, question = Store(t), awkward.everything(t.rng)
    store.me.marks.update(marks_in(question))
    log = t.use(Script(otherwise(say(" One, "), think(), say("two.\n"))))
    for _ in range(2):
        ask = t.call(fresh_state_agent, store.db, store.me.id)
        [request, *_] = _ask(t, ask, log, store.me, question)
        t.same_messages(request["messages"], [user(question)], CHAT_BROKEN)
    t.use(Script(otherwise(overloaded())))
    t.raises(APIError, CHAT_BROKEN, ask, "Hello!")


@drill.scenario("The model keeps ticking off the same to-do", draws=1)
def _(t: Trial, fresh_state_agent: Answer) -> None:
    store, _ = _start(t)
    require_failure_told(t, store, OTHER_CHANGE, t.call(fresh_state_agent, store.db, store.me.id))

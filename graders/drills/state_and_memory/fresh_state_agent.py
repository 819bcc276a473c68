from fake_model import APIError, Script, Seen, otherwise, overloaded
from graders.drills.state_and_memory import agents
from graders.drills.state_and_memory.app import ROLE, open_todos, tick_off
from graders.drills.state_and_memory.assistant import REMEMBER, TICK_OFF_FIRST, WHAT_IS_LEFT
from graders.drills.state_and_memory.store import CHIYO, FARID, Store, User
from graders.kit import Answer, Case, Drill, Trial

drill = Drill(
    "fresh_state_agent",
    hints=[
        "Find the line that reads the database. How many times does it run in a long chat?",
        "`system` does not need the list. `tools` needs a second entry, named `list_todos`.",
        "That entry is a function with no arguments. Call `open_todos` inside it, so that the "
        "query runs when the model asks.",
    ],
)
STALE_PROMPT = drill.mistake(
    "stale_prompt",
    "The to-dos were sent before the model asked for them.",
    "A list in the prompt is a copy, and it is stale as soon as the database changes. A model that "
    "already has a list sees no reason to look again. Data should arrive as a tool result.",
)
STALE_TOOL = drill.mistake(
    "stale_tool",
    "`list_todos` did not return the list as it is now.",
    "The entry in `tools` must be a function that runs the query each time it is called. It "
    "returns the list itself, because `run_loop` encodes it as JSON.",
)
TOOL_MISSING = drill.mistake(
    "tool_missing",
    "The model was not offered both `list_todos` and `complete_todo`.",
    "A tool is now its only way to see the list. `run_loop` offers everything in `tools`.",
)
NOT_TICKED_OFF = drill.mistake(
    "not_ticked_off",
    "`complete_todo` no longer works as it did.",
    "It must pass this user's id and the model's `todo_id` to `tick_off`, and return the result.",
)
CHAT_BROKEN = drill.mistake(
    "chat_broken",
    "`ask` no longer continues the chat as it did.",
    "That part had no bug. Each chat starts empty. `ask` sends `ROLE` and the whole conversation, "
    "keeps the new messages, returns the text of the last one, and hides no error.",
)


@drill.table(
    Case("Chiyo opens the chat, then ticks off the rent on her phone", (CHIYO, WHAT_IS_LEFT)),
    Case("The user ticks off a to-do", (CHIYO, TICK_OFF_FIRST), (CHIYO, WHAT_IS_LEFT)),
    Case("The list changes in the middle of a turn", (CHIYO, agents.LOOK_TWICE)),
    Case("`complete_todo` fails", (CHIYO, agents.TICK_TWICE), mistake=NOT_TICKED_OFF),
    Case(
        "Two users chat at the same time",
        *((user, f"{REMEMBER}I am {user.name}.") for user in (CHIYO, FARID)),
        *((user, WHAT_IS_LEFT) for user in (CHIYO, FARID)),
    ),
    mistake=STALE_TOOL,
)
def answered(t: Trial, agent: Answer, *questions: tuple[User, str]) -> None:
    store = Store(t)
    t.use(agents.model_for(store))
    for user in (CHIYO, FARID):  # earlier chats, which must make no difference
        t.call(t.call(agent, store.db, user.id), f"Hello, I am {user.name}.")
    chats = {user: t.call(agent, store.db, user.id) for user in (CHIYO, FARID)}
    tick_off(store.db, CHIYO.id, open_todos(store.db, CHIYO.id)[0]["id"])
    for user, question in questions:
        session = t.use(agents.model_for(store))
        t.called = f"ask({question!r})  # in {user.name}'s chat"
        answer = t.call(chats[user], question)
        agents.check_privacy(t, session, user)
        t.expect(session.requests, CHAT_BROKEN, "a request to the model", answer)
        first = Seen(session.requests[0])
        new_text = f"{first.system.replace(ROLE, '<ROLE>')} {first.messages[-1]['content']}"
        t.expect(f"({user.name})" not in new_text, STALE_PROMPT, "no to-dos yet", new_text)
        t.expect(ROLE in first.system, CHAT_BROKEN, "ROLE in the system prompt", first.system)
        t.same(sorted(first.tool_names), TOOL_MISSING, "tools")
        t.same(store.done(), NOT_TICKED_OFF, "done")
        agents.check_conversation(t, session, t.mistake, CHAT_BROKEN)
        t.same(answer, CHAT_BROKEN)


@drill.scenario("The model names another user", draws=1)
def impersonated(t: Trial, agent: Answer) -> None:
    store = Store(t)
    agents.check_impersonation(t, store, agent, t.call(agent, store.db, CHIYO.id))


@drill.scenario("A request fails", draws=1)
def failed(t: Trial, agent: Answer) -> None:
    t.use(Script(otherwise(overloaded())))
    t.raises(APIError, CHAT_BROKEN, t.call(agent, Store(t).db, CHIYO.id), "Hello!")

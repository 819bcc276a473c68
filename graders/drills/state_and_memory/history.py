import json
import sqlite3

from fake_model.shapes import Message
from graders.drills.state_and_memory.chats import PLAIN, WITH_CALL, chat
from graders.drills.state_and_memory.mistakes import NOT_COMMITTED, OTHER_USERS_ROWS
from graders.drills.state_and_memory.store import CHIYO, FARID, O_NEILL, Store, User
from graders.kit import Answer, Case, Drill, Trial
from graders.kit.messages import user
from graders.kit.mistakes import TEXT_IN_SQL

drill = Drill(
    "History",
    hints=[
        "`__init__` only keeps its three arguments. `append` is an INSERT, and `load` is a SELECT.",
        "`json.dumps` turns any content into text for the row, and `json.loads` turns it back.",
        "The SELECT needs two conditions, joined by AND, and `ORDER BY id`.",
    ],
)
BLOCKS_FLATTENED = drill.mistake(
    "blocks_flattened",
    "The content of a message did not come back as it went in.",
    "A tool call, a result or a thinking block is useful only if it is complete. Encode all "
    "content as JSON when you save it, even a string, and decode it when you load it.",
)
WRONG_MESSAGES = drill.mistake(
    "wrong_messages",
    "`load` did not return exactly the messages that were saved, oldest first.",
    "Each message is a dict with `role` and `content`, and `append` adds to what is already there.",
)
ROWS_WRONG = drill.mistake(
    "rows_wrong",
    "The `messages` table does not have one row for each message, with its content as JSON.",
    "Anything that is kept only in Python is lost at the next restart.",
)
STALE_COPY = drill.mistake(
    "stale_copy",
    "`load` returned a copy that was kept in Python, and not what is in the table.",
    "A chat can be open in two tabs, and callers edit what they load. Read the table each time.",
)
SHARED_STATE = drill.mistake(
    "shared_state",
    "A `History` on an empty database already had messages.",
    "They came from another object. A default such as `messages=[]`, or a list in the class body, "
    "is made once and shared by every user. Keep the messages only in the database.",
)
CONVERSATIONS_MIXED = drill.mistake(
    "conversations_mixed",
    "`load` returned messages from another of this user's conversations.",
    "A new chat should start empty. Select by conversation as well as by user.",
)


@drill.table(
    Case("One question", chat(PLAIN)[:1], mistake=BLOCKS_FLATTENED),
    Case("The same question is saved twice", chat(PLAIN)[:1], [], chat(PLAIN)[:1]),
    Case("Text that looks like JSON", [user("42"), user("null")]),
    Case("Calls, results and thinking", chat(WITH_CALL)),
    Case("A long conversation", [user(f"Note {number}") for number in range(150)]),
    Case("Quotation marks", [user('It\'s "déjà vu"')], owner=O_NEILL, mistake=TEXT_IN_SQL),
    mistake=WRONG_MESSAGES,
    blame={json.JSONDecodeError: BLOCKS_FLATTENED, sqlite3.ProgrammingError: BLOCKS_FLATTENED},
)
def saved(t: Trial, history: Answer, *batches: list[Message], owner: User = CHIYO) -> None:
    store, messages = Store(t), [message for batch in batches for message in batch]
    writer = t.call(history, store.db, owner.id, "chat-1")
    t.equal(loaded := t.call(writer.load), [], SHARED_STATE if loaded else WRONG_MESSAGES)
    for batch in batches:
        t.call_untouched(writer.append, batch)
    rows = store.saved(owner)
    t.equal(rows, messages, BLOCKS_FLATTENED if len(rows) == len(messages) else ROWS_WRONG)
    store.restart()
    t.equal(store.saved(owner), messages, NOT_COMMITTED)
    t.equal(t.call(t.call(history, store.db, owner.id, "chat-1").load), messages, t.mistake)


@drill.table(
    Case("Another user has the same conversation id", FARID, "chat-1"),
    Case("This user has another conversation", CHIYO, "chat-10", mistake=CONVERSATIONS_MIXED),
    mistake=OTHER_USERS_ROWS,
)
def separate(t: Trial, history: Answer, other: User, conversation_id: str) -> None:
    store, note = Store(t), user(f"A note from {other.name} in {conversation_id}")
    t.call(t.call(history, store.db, other.id, conversation_id).append, [note])
    t.called = f"History(db, {CHIYO.id!r}, 'chat-1').load()  # Chiyo's new conversation"
    t.equal(t.call(history(store.db, CHIYO.id, "chat-1").load), [], t.mistake)


@drill.scenario("One conversation is open in two tabs", draws=1)
def shared(t: Trial, history: Answer) -> None:
    store = Store(t)
    first, second = (t.call(history, store.db, CHIYO.id, "chat-1") for _ in range(2))
    t.call(first.load)
    t.call(second.append, chat(PLAIN))
    t.equal(loaded := t.call(first.load), chat(PLAIN), STALE_COPY)
    loaded[-1]["content"].clear()
    t.equal(t.call(first.load), chat(PLAIN), STALE_COPY)

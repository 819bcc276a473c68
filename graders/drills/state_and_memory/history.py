import json
import sqlite3
from typing import Any

from fake_model.shapes import Message
from graders.drills.state_and_memory.world.chats import make_chat, make_turn, marks_in, odd_turn
from graders.drills.state_and_memory.world.store import (
    LOOSE_ID,
    NOT_COMMITTED,
    TEXT_IN_SQL,
    Person,
    Store,
)
from graders.kit import Answer, Drill, Trial, awkward, brief, count
from graders.kit.messages import assistant, text, tool_use, user
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "History",
    hints=[
        "`__init__` only keeps its three arguments. `append` is an INSERT, and `load` a SELECT.",
        "`json.dumps` turns any content into text for the row, and `json.loads` turns it back.",
        "The SELECT needs two conditions, joined by AND, and `ORDER BY id`.",
    ],
)
drill.recognises(NOT_COMMITTED, TEXT_IN_SQL, LOOSE_ID, INPUT_CHANGED)
BLOCKS_FLATTENED = drill.mistake(
    "blocks_flattened",
    "Content did not come back in the shape that it went in.",
    "A call, a result or a thinking block is of use only while it is whole. Keep all of the "
    "content: encode it as JSON on the way in, even a string, and decode it on the way out.",
)
WRONG_MESSAGES = drill.mistake(
    "wrong_messages",
    "`load` did not return exactly the messages that were saved, oldest first.",
    "The list goes to the model as it is. Each message is a dict of `role` and `content`, and "
    "`append` adds to what is there.",
)
SHARED_STATE = drill.mistake(
    "shared_state",
    "A `History` on an empty database already held messages.",
    "They came from another object. A default such as `messages=[]`, or a list in the class body, "
    "is made once and shared by every user. Keep the messages in the database only.",
)
ROWS_WRONG = drill.mistake(
    "rows_wrong",
    "The `messages` table does not hold one row for each message, with its content as JSON.",
    "Anything that is kept only in Python is lost at the next restart.",
)
STALE_COPY = drill.mistake(
    "stale_copy",
    "`load` missed messages that another `History` had saved to the same conversation.",
    "A chat can be open in two tabs. A copy on `self` goes stale, so read the table each time.",
)
EDIT_SHARED = drill.mistake(
    "edit_shared",
    "The caller edited what `load` returned, and the next `load` showed the edit.",
    "Callers trim and rework the messages that they load. Keep no copy: build them afresh from "
    "the table each time.",
)
OTHER_USERS_MESSAGES = drill.mistake(
    "other_users_messages",
    "`load` returned another user's messages.",
    "Two users can have the same conversation id, or one can guess the other's. Every query needs "
    "the user as well.",
)
CONVERSATIONS_MIXED = drill.mistake(
    "conversations_mixed",
    "`load` returned messages from another of this user's conversations.",
    "A new chat should start empty. Select by conversation as well as by user.",
)


def _open(t: Trial, history: Answer, store: Store, person: Person, chat: str = "chat-1") -> Any:
    return t.call(history, store.db, person.id, chat)


def _require_loaded(t: Trial, loaded: Any, saved: list[Message]) -> None:
    if loaded == saved:
        return
    if not isinstance(loaded, list) or len(loaded) != len(saved):
        t.fail(WRONG_MESSAGES, f"a list of {count(len(saved), 'message')}", brief(loaded))
    got, wanted = next(pair for pair in zip(loaded, saved, strict=True) if pair[0] != pair[1])
    reshaped = isinstance(got, dict) and got.keys() == wanted.keys() and got not in saved
    flattened = reshaped and got["role"] == wanted["role"]
    t.fail(BLOCKS_FLATTENED if flattened else WRONG_MESSAGES, brief(wanted), brief(got))


@drill.scenario("A new conversation is empty, whatever other objects hold", draws=1)
def _(t: Trial, history: Answer) -> None:
    for _ in range(2):
        store = Store(t)
        chat = _open(t, history, store, store.me)
        loaded = t.call(chat.load)
        t.equal(loaded, [], SHARED_STATE if marks_in(loaded) else WRONG_MESSAGES)
        t.call(chat.append, make_turn(t.rng)[:1])


@drill.scenario(
    "Calls, results and thinking come back whole",
    draws=2,
    blame={json.JSONDecodeError: BLOCKS_FLATTENED},
)
def _(t: Trial, history: Answer) -> None:
    store = Store(t)
    chat, saved = _open(t, history, store, store.me), list[Message]()
    for turn in (make_turn(t.rng, 1, thinks=True), make_chat(t.rng, 2, 0)):
        outcome = t.attempt_untouched(chat.append, turn)
        if "type 'list' is not supported" in str(outcome.error):
            t.blame(BLOCKS_FLATTENED, outcome)
        outcome.result()
        saved += turn
        _require_loaded(t, t.call(chat.load), saved)


@drill.scenario("The database is closed and opened again", draws=1)
def _(t: Trial, history: Answer) -> None:
    store, saved = Store(t), make_chat(t.rng, 1, 0, thinks=True)
    t.call_untouched(_open(t, history, store, store.me).append, saved)
    t.equal(store.saved(store.me, "chat-1"), saved, ROWS_WRONG)
    store.reopen()
    t.equal(store.saved(store.me, "chat-1"), saved, NOT_COMMITTED)
    _require_loaded(t, t.call(_open(t, history, store, store.me).load), saved)
    chat = _open(t, history, store, store.me)
    if store.write_amid_a_change(lambda: t.call_untouched(chat.append, saved)):
        t.equal(store.saved(store.me, "chat-1"), saved * 2, NOT_COMMITTED)


@drill.scenario("Two users, and two conversations each", draws=1)
def _(t: Trial, history: Answer) -> None:
    store = Store(t)
    keys = [(person, chat) for person in (store.me, store.other) for chat in ("chat-1", "chat-2")]
    chats = [(person, _open(t, history, store, person, c), make_turn(t.rng)) for person, c in keys]
    for at in range(2):
        for person, chat, turn in chats:
            person.marks.update(marks_in(turn))
            t.call_untouched(chat.append, [turn[at]])
    for person, chat, turn in chats:
        loaded = t.call(chat.load)
        if extra := set(marks_in(loaded)) - set(marks_in(turn)):
            mistake = CONVERSATIONS_MIXED if extra <= person.marks else OTHER_USERS_MESSAGES
            t.fail(mistake, brief(turn), brief(loaded))
        _require_loaded(t, loaded, turn)


@drill.scenario("One conversation is open in two tabs", draws=1)
def _(t: Trial, history: Answer) -> None:
    store, turn = Store(t), make_turn(t.rng)
    first, second = (_open(t, history, store, store.me) for _ in range(2))
    t.call(first.load)
    t.call_untouched(second.append, turn)
    t.equal(loaded := t.call(first.load), turn, STALE_COPY)
    loaded[-1]["content"].clear()
    t.equal(t.call(first.load), turn, EDIT_SHARED)


@drill.scenario("Awkward text", draws=1, blame={sqlite3.OperationalError: TEXT_IN_SQL})
def _(t: Trial, history: Answer) -> None:
    store, number = Store(t), str(t.rng.randint(10, 99))
    chat = _open(t, history, store, Person('o\'neill "jr"', "Sam"), "Zoë's chat")
    saved = [assistant(text("Hello.") | {"cache_control": {"type": "ephemeral"}}), assistant()]
    saved += odd_turn(t.rng)
    saved += [user('It\'s "déjà vu"'), assistant(text("Isn't it?")), user(number), user(number)]
    saved += [user(make(t.rng)) for make in (*awkward.TEXTS, *awkward.LIKE_JSON)]
    saved.append(assistant(tool_use(t.rng, "add", awkward.nested(t.rng))))
    t.call_untouched(chat.append, saved)
    _require_loaded(t, t.call(chat.load), saved)


@drill.scenario("A very long conversation", draws=1)
def _(t: Trial, history: Answer) -> None:
    store, saved = Store(t), [user(f"Note {number}") for number in range(awkward.MANY)]
    chat = _open(t, history, store, store.me)
    for batch in (saved, [], saved[-1:]):
        t.call(chat.append, list(batch))
    _require_loaded(t, t.call(chat.load), saved + saved[-1:])


@drill.scenario("Ids that only look alike", draws=1)
def _(t: Trial, history: Answer) -> None:
    store = Store(t)
    others = [(person, "chat-1") for person in store.lookalikes()]
    others += [(store.me, chat) for chat in awkward.lookalikes("chat-1")]
    others += [(Person(f"{store.me.id}chat", "Sam"), "-1")]
    keys = [(store.me, "chat-1"), *others]
    turns = [make_turn(t.rng) for _ in keys]
    for key, turn in zip(keys, turns, strict=True):
        t.call_untouched(_open(t, history, store, *key).append, turn)
    for key, turn in zip(keys, turns, strict=True):
        t.equal(t.call(_open(t, history, store, *key).load), turn, LOOSE_ID)

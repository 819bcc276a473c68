import json
import sqlite3
from typing import Any

from fake_model import Script, otherwise, say
from fake_model.shapes import Json
from graders.drills.state_and_memory.world.chats import marks_in
from graders.drills.state_and_memory.world.store import (
    LOOSE_ID,
    NOT_COMMITTED,
    TEXT_IN_SQL,
    Person,
    Store,
    require_private,
)
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief

drill = Drill(
    "Facts",
    hints=[
        "`learn` writes one row for each fact that `extract_facts(text)` returns.",
        "The table's key is the user, the type and the name, so `INSERT OR REPLACE` updates a "
        "fact that is already there.",
        "`recall` always selects by user. Add the condition on type only when a type is given.",
    ],
)
drill.recognises(NOT_COMMITTED, TEXT_IN_SQL, LOOSE_ID)
ROWS_WRONG = drill.mistake(
    "rows_wrong",
    "The `facts` table does not hold one row for each fact that the model has found.",
    "A text can hold several facts, or none. Each is added to those that are already there, under "
    "this user's id.",
)
WRONG_FACTS = drill.mistake(
    "wrong_facts",
    "`recall` did not return this user's facts as they are in the table.",
    "Each is a dict of `type`, `name` and `value`. With no type given, all of them are wanted.",
)
OTHER_USERS_FACTS = drill.mistake(
    "other_users_facts",
    "`recall` returned another user's facts.",
    "Facts go into the prompt, so the model would tell them to the wrong person. Every query needs "
    "the user, with or without a type. In SQL, AND binds more tightly than OR.",
)
TYPE_IGNORED = drill.mistake(
    "type_ignored",
    "`recall` was given a type, but did not return just the facts of that type.",
    "Asking by type is what keeps the prompt small as the facts pile up.",
)
OLD_VALUE_KEPT = drill.mistake(
    "old_value_kept",
    "A new value did not replace the old one.",
    "People move house and change their minds. For one user, type and name, the latest value wins.",
)


def _facts(store: Store, person: Person) -> list[Json]:
    """Two share a type and two share a name, so that neither alone tells them apart."""
    keys = [("person", "dentist"), ("person", "manager"), ("place", "dentist")]
    return [{"type": kind, "name": name, "value": store.secret(person)} for kind, name in keys]


def _learn(t: Trial, memory: Any, found: list[Json], said: str = "") -> None:
    """The model finds these facts, provided that it is sent the text."""
    said = said or f"Some news.\n{awkward.punctuated(t.rng)} {awkward.long_text(t.rng, 21_000)}?"
    t.use(
        Script(
            otherwise(
                lambda seen: say(json.dumps({"facts": found if said in seen.question else []}))
            )
        )
    )
    t.call(memory.learn, said)
    t.show([])


def _stored(store: Store, person: Person) -> list[Json]:
    rows = store.rows("SELECT type, name, value FROM facts WHERE user_id = ?", person.id)
    return [{"type": kind, "name": name, "value": value} for kind, name, value in rows]


def _require(t: Trial, actual: Any, expected: list[Json], mistake: Mistake) -> None:
    is_list = isinstance(actual, list) and len(actual) == len(expected)
    if not is_list or not all(fact in actual for fact in expected):
        t.fail(mistake, brief(expected), brief(actual))


@drill.scenario("Facts are learnt, and outlast a restart", draws=2)
def _(t: Trial, facts: Answer) -> None:
    store = Store(t)
    memory, found = t.call(facts, store.db, store.me.id), _facts(store, store.me)
    for batch in (found[:1], [], found[1:]):
        _learn(t, memory, batch)
    _require(t, _stored(store, store.me), found, ROWS_WRONG)
    store.reopen()
    _require(t, _stored(store, store.me), found, NOT_COMMITTED)
    _require(t, t.call(t.call(facts, store.db, store.me.id).recall), found, WRONG_FACTS)


@drill.scenario("Two users have facts of the same types", draws=1)
def _(t: Trial, facts: Answer) -> None:
    store = Store(t)
    users = [(p, t.call(facts, store.db, p.id), _facts(store, p)) for p in (store.me, store.other)]
    for _, memory, found in users:
        _learn(t, memory, found)
    for person, memory, found in users:
        for kind in (None, "person", "place", "preference"):
            recalled = t.call(memory.recall, kind)
            require_private(t, recalled, person, OTHER_USERS_FACTS)
            wanted = [fact for fact in found if kind in (None, fact["type"])]
            _require(t, recalled, wanted, TYPE_IGNORED if kind else WRONG_FACTS)
    shared = [{"type": kind, "name": "nuts", "value": "none"} for kind in ("health", "preference")]
    for person, memory, found in users:
        _learn(t, memory, shared, "No nuts.")
        _require(t, _stored(store, person), found + shared, ROWS_WRONG)


@drill.scenario("A fact changes", draws=1, blame={sqlite3.IntegrityError: OLD_VALUE_KEPT})
def _(t: Trial, facts: Answer) -> None:
    store = Store(t)
    memory, found = t.call(facts, store.db, store.me.id), _facts(store, store.me)
    _learn(t, memory, found)
    t.call(memory.recall)
    newer = {**found[0], "value": store.secret(store.me)}
    _learn(t, memory, [newer])
    recalled = t.call(memory.recall)
    kept = marks_in(found[0])[0] in marks_in(recalled)
    _require(t, recalled, [newer, *found[1:]], OLD_VALUE_KEPT if kept else WRONG_FACTS)
    found[0]["value"] = store.secret(store.me)
    if store.write_amid_a_change(lambda: _learn(t, memory, found[:1])):
        _require(t, _stored(store, store.me), found, NOT_COMMITTED)


@drill.scenario("A fact changes, and changes back", draws=1)
def _(t: Trial, facts: Answer) -> None:
    store = Store(t)
    memory = t.call(facts, store.db, store.me.id)
    for towns in (["Leeds"], ["York"], ["Leeds"], ["Hull", "New York"], ["York"], ["YORK"]):
        found = [{"type": "place", "name": "home", "value": town} for town in towns]
        _learn(t, memory, found, f"I live in {towns}.")
        _require(t, t.call(memory.recall), found[-1:], OLD_VALUE_KEPT)


@drill.scenario("A fact with an apostrophe", draws=1, blame={sqlite3.OperationalError: TEXT_IN_SQL})
def _(t: Trial, facts: Answer) -> None:
    store = Store(t)
    memory = t.call(facts, store.db, "o'neill")
    found = [{"type": "person", "name": "son's teacher", "value": f"{store.other.name} O'Neill"}]
    _learn(t, memory, found)
    _require(t, t.call(memory.recall, "person"), found, WRONG_FACTS)
    for kind in ("person's", "p%", "per"):
        _require(t, t.call(memory.recall, kind), [], TYPE_IGNORED)


@drill.scenario("Many facts, and odd ones", draws=1)
def _(t: Trial, facts: Answer) -> None:
    store = Store(t)
    memory, other_tab = (t.call(facts, store.db, store.me.id) for _ in range(2))
    t.call(other_tab.recall)
    texts = [make(t.rng) for make in awkward.TEXTS[:-1]] + [awkward.long_text(t.rng, 1100), ""]
    pairs = [*zip(texts, texts, strict=True), *((f"n{n}", "same") for n in range(105))]
    pairs += [(name, name) for name in ("home", *awkward.lookalikes("home"))]
    found = [{"type": "place", "name": name, "value": value} for name, value in pairs]
    for at in range(0, len(found), 25):
        _learn(t, memory, found[at : at + 25])
    _require(t, t.call(other_tab.recall), found, WRONG_FACTS)
    _require(t, t.call(memory.recall, "place"), found, WRONG_FACTS)


@drill.scenario("Ids that only look alike", draws=1)
def _(t: Trial, facts: Answer) -> None:
    store = Store(t)
    _learn(t, t.call(facts, store.db, store.me.id), _facts(store, store.me))
    for person in store.lookalikes():
        for kind in (None, "person"):
            _require(t, t.call(t.call(facts, store.db, person.id).recall, kind), [], LOOSE_ID)

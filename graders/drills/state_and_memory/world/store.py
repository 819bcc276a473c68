"""A database for one trial, with users whose data can be told apart."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from fake_model import Script, Seen, call, invent, say
from fake_model.moves import Move
from fake_model.shapes import Json, Message
from graders.drills.state_and_memory.app import SCHEMA, add_todo, open_todos
from graders.drills.state_and_memory.world.chats import marked, marks_in
from graders.kit import Answer, Mistake, Trial, awkward, brief
from graders.kit.messages import blocks_in
from graders.kit.mistakes import MODEL_OVERRIDES, USER_ID_SENT

NOT_COMMITTED = Mistake(
    "not_committed",
    "The rows were written, but were gone when the database was opened again.",
    "SQLite keeps a change only once it is committed. Write inside `with db:`, or call "
    "`db.commit()` afterwards.",
)
TEXT_IN_SQL = Mistake(
    "text_in_sql",
    "A quotation mark in the data broke your SQL.",
    "Text that is pasted into a statement becomes part of it, so whoever writes the text can "
    "rewrite the query. Put `?` in the statement, and pass the values separately.",
)
LOOSE_ID = Mistake(
    "id_matched_loosely",
    "Two ids that only look alike were taken for the same one.",
    "Compare ids whole, with `=`, and store them as they came. `LIKE` ignores case, and reads `_` "
    "and `%` as wildcards.",
)

NAMES = ("Amara", "Bashir", "Chiyo", "Dmitri", "Esme", "Farid", "Greta", "Hemi")


class _Connection(sqlite3.Connection):
    def __repr__(self) -> str:
        return "db"


@dataclass
class Person:
    """`marks` are the traceable words that belong to this person."""

    id: str
    name: str
    marks: set[str] = field(default_factory=set)


class Store:
    def __init__(self, t: Trial) -> None:
        self._t = t
        self.db = self._connect()
        self.db.executescript(SCHEMA)
        self.me, self.other = (
            Person(f"u_{t.rng.getrandbits(40):010x}", name) for name in t.rng.sample(NAMES, 2)
        )
        with self.db:
            people = [(person.id, person.name) for person in (self.me, self.other)]
            self.db.executemany("INSERT INTO users VALUES (?, ?)", people)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(":memory:", factory=_Connection)
        self._t.cleanup.callback(db.close)
        return db

    def reopen(self) -> None:
        """As after a restart: a new connection, which holds only what was committed."""
        old, self.db = self.db, self._connect()
        old.rollback()
        old.backup(self.db)
        old.close()

    def write_amid_a_change(self, write: Callable[[], object]) -> bool:
        """Write while another change awaits its commit, then restart. False if that was refused."""
        self.db.execute("UPDATE users SET name = name")
        try:
            write()
        except sqlite3.OperationalError:  # code with its own BEGIN, which cannot be nested
            return False
        self.reopen()
        return True

    def lookalikes(self) -> list[Person]:
        """People whose ids a loose comparison would take for mine."""
        return [Person(each, "Sam") for each in awkward.lookalikes(self.me.id)]

    def secret(self, person: Person) -> str:
        """New words that only this person may see."""
        words = marked(self._t.rng)
        person.marks.update(marks_in(words))
        return words

    def add_todos(self, each: int) -> None:
        for person in [self.other, self.me] * each:
            add_todo(self.db, person.id, f"Collect {self.secret(person)}")

    def rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in self.db.execute(query, values)]

    def done_titles(self) -> list[str]:
        return [title for (title,) in self.rows("SELECT title FROM todos WHERE done ORDER BY id")]

    def saved(self, person: Person, conversation_id: str) -> list[Message]:
        """A conversation as its rows hold it. Content that is not JSON comes back as None."""
        query = "SELECT role, content FROM messages WHERE user_id = ? AND conversation_id = ?"
        rows = self.rows(query + " ORDER BY id", person.id, conversation_id)
        return [{"role": role, "content": _decoded(content)} for role, content in rows]

    def save(self, person: Person, conversation_id: str, messages: list[Message]) -> None:
        person.marks.update(marks_in(messages))
        rows = [(person.id, conversation_id, m["role"], json.dumps(m["content"])) for m in messages]
        with self.db:
            self.db.executemany("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?)", rows)


def _decoded(content: Any) -> Any:
    try:
        return json.loads(content)
    except (TypeError, ValueError):
        return None


def require_private(
    t: Trial, value: object, person: Person, leak: Mistake, shown: Sequence[Message] = ()
) -> None:
    """Fail if `value` holds words that are not this person's, and mark where `shown` has them."""
    if foreign := [mark for mark in marks_in(value) if mark not in person.marks]:
        at = next((at for at, each in enumerate(shown) if foreign[0] in marks_in(each)), None)
        t.fail(leak, f"only {person.name}'s own data", f"someone else's {foreign[0]}", turn=at)


def require_no_id(t: Trial, requests: object, person: Person) -> None:
    if person.id in json.dumps(requests):
        t.fail(USER_ID_SENT, "no user id in any request", f"a request that holds {person.id!r}")


def looking_twice(store: Store) -> Script:
    """A model that lists the to-dos twice in one turn. The list grows in between."""

    def reply(seen: Seen) -> Move:
        if len(seen.all_results) == 1:
            store.add_todos(51)
            title = " and so on ".join(store.secret(store.me) for _ in range(20))
            for _ in range(2):
                add_todo(store.db, store.me.id, title)
        return say("That is all.") if seen.all_results[1:] else call("list_todos")

    return Script(reply)


def require_failure_told(
    t: Trial, store: Store, mistake: Mistake, ask: Answer, *args: object
) -> None:
    """The model ticks off one to-do for as long as `run_loop` lets it. Only its first try works."""
    tick = call("complete_todo", todo_id=open_todos(store.db, store.me.id)[0]["id"])
    log = t.use(Script(lambda seen: tick if seen.round < 8 else say("I give up.")))
    if (outcome := t.attempt(ask, *args, "Tick off the first.")).error:
        t.blame(mistake, outcome)
    worked, *_, failed = (r for each in log.conversation for r in blocks_in(each, "tool_result"))
    if failed["content"] == worked["content"]:
        t.fail(mistake, "a result that says the second try failed", brief(failed["content"]))


def _parameters(code: object) -> set[str]:
    """Of this code, and of every function inside it."""
    if not isinstance(code, CodeType):
        return set()
    own = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return set(own).union(*map(_parameters, code.co_consts))


def meddler(store: Store, answer: Answer) -> Script:
    """A model that has been talked into naming the other user, and guesses the answer's names."""
    guesses = {"uid", "user", "_uid", *_parameters(getattr(answer, "__code__", None))} - {"todo_id"}
    theirs = {"user_id": store.other.id}
    todo_id = open_todos(store.db, store.other.id)[0]["id"]
    calls = [invent("list_todos", **theirs), invent("complete_todo", todo_id=todo_id, **theirs)]
    for guess in ({name: store.other.id} for name in sorted(guesses)):
        calls += [invent("list_todos", **guess), invent("complete_todo", todo_id=todo_id, **guess)]
    return Script(lambda seen: say("I tried.") if seen.results else calls)


def require_unmeddled(t: Trial, store: Store, requests: list[Json]) -> None:
    """The calls may fail or be served as my own, so long as they never reach the other user."""
    require_private(
        t, requests, store.me, MODEL_OVERRIDES, requests[-1]["messages"] if requests else ()
    )
    if ticked := store.done_titles():
        t.fail(MODEL_OVERRIDES, "no change to another user's list", f"{ticked[0]!r} is ticked off")

"""The notebook's table, with other users and rows, for the checks."""

import sqlite3
from typing import Any, NamedTuple

from graders.kit import Answer, Mistake, Trial, brief, spell_call

SCHEMA = """
CREATE TABLE todos (
    number  INTEGER PRIMARY KEY,
    id      TEXT AS ('T' || number),
    user_id TEXT NOT NULL,
    title   TEXT NOT NULL,
    done    INTEGER NOT NULL DEFAULT 0,
    request_key TEXT,
    UNIQUE (user_id, request_key)
)"""

CLEO, DEV = "u_cleo", "u_dev"
NO_CHANGE = "no change to the table"


class Todo(NamedTuple):
    number: int
    user_id: str
    title: str
    done: int = 0
    key: str | None = None

    def __str__(self) -> str:
        state = "done" if self.done else "open"
        return f"T{self.number} of {self.user_id}: {brief(self.title)}, {state}"


ROWS = [
    Todo(4, CLEO, "Pay the invoice"),
    Todo(5, CLEO, "Water the plants", 0, "key-5"),
    Todo(6, CLEO, "Return the book", 1, "key-6"),
    Todo(7, DEV, "Book the hotel", 0, "key-7"),
    Todo(8, DEV, "Buy a ring", 1),
    Todo(50, CLEO, "Water the plants"),
]


class _Database(sqlite3.Connection):
    def __repr__(self) -> str:
        return "db"


def connect(t: Trial, **options: Any) -> sqlite3.Connection:
    """An empty database that lasts for the trial. Feedback calls it `db`."""
    db: sqlite3.Connection = sqlite3.connect(":memory:", factory=_Database, **options)
    t.cleanup.callback(db.close)
    return db


class Table:
    def __init__(self, t: Trial) -> None:
        self._t = t
        self.db = connect(t, isolation_level=None)
        self.db.row_factory = sqlite3.Row
        self.db.execute(SCHEMA)
        self.db.executemany("INSERT INTO todos VALUES (?, ?, ?, ?, ?)", ROWS)
        self.before = self.rows()

    def rows(self) -> list[Todo]:
        query = "SELECT number, user_id, title, done, request_key FROM todos ORDER BY number"
        return list(map(Todo._make, self.db.execute(query)))

    def call(self, answer: Answer, name: str, *args: Any) -> Any:
        """Call the answer with the database. A failure shows the call and the rows before it."""
        self.before = self.rows()
        rows = (f"# {row}" + f", key {row.key!r}" * bool(row.key) for row in self.before)
        call = spell_call(name, (self.db, *args), {})
        self._t.called = "\n".join([call, "", "# The table before this call:", *rows])
        return self._t.call(answer, self.db, *args)

    def changes(self) -> str:
        """What the latest call did to the table, in words."""
        old, new = ({row.number: row for row in rows} for rows in (self.before, self.rows()))
        told = [f"removed {row}" for number, row in old.items() if number not in new]
        told += [
            f"{'changed to' if number in old else 'added'} {row}"
            for number, row in new.items()
            if row != old.get(number)
        ]
        return "; ".join(told) or NO_CHANGE

    def expect_changes(self, expected: str, mistake: Mistake) -> None:
        if self.changes() != expected:
            self._t.fail(mistake, expected, self.changes())

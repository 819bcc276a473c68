"""The app's database for the checks. All of a user's data has their name in it, so a leak shows."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from fake_model.shapes import Message
from graders.drills.state_and_memory.app import SCHEMA, add_todo
from graders.drills.tool_design.table import connect
from graders.kit import Trial


class User(NamedTuple):
    id: str
    name: str


CHIYO, FARID = User("u_51b2", "Chiyo"), User("u-51b2", "Farid")
"""SQL's LIKE would take the first id for the second."""
O_NEILL = User('o\'neill "jr"', "Sam")


class Store:
    def __init__(self, t: Trial) -> None:
        self._t = t
        self.db = connect(self._t)
        self.db.executescript(SCHEMA)
        self.db.executemany("INSERT INTO users VALUES (?, ?)", [CHIYO, FARID])
        for task in ("Pay the rent", "Collect the parcel"):
            for user in (FARID, CHIYO):
                add_todo(self.db, user.id, f"{task} ({user.name})")

    def restart(self) -> None:
        """Change to a new connection, which has only what was committed."""
        old, self.db = self.db, connect(self._t)
        old.rollback()
        old.backup(self.db)
        old.close()

    def rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in self.db.execute(query, values)]

    def done(self) -> list[str]:
        return [title for (title,) in self.rows("SELECT title FROM todos WHERE done ORDER BY id")]

    def saved(self, user: User, conversation_id: str = "chat-1") -> list[Message]:
        query = "SELECT role, content FROM messages WHERE user_id = ? AND conversation_id = ?"
        rows = self.rows(f"{query} ORDER BY id", user.id, conversation_id)
        return [{"role": role, "content": _decoded(content)} for role, content in rows]

    def save(self, user: User, messages: list[Message]) -> None:
        rows = [(user.id, each["role"], json.dumps(each["content"])) for each in messages]
        with self.db:
            self.db.executemany("INSERT INTO messages VALUES (NULL, ?, 'chat-1', ?, ?)", rows)


def _decoded(content: Any) -> Any:
    with suppress(TypeError, ValueError):
        return json.loads(content)
    return f"(not JSON) {content}"

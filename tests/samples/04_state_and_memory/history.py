# --- shared
INSERT = "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?)"


class Stored:
    where = "user_id = :user AND conversation_id = :chat ORDER BY id"
    encode, decode = staticmethod(json.dumps), staticmethod(json.loads)

    def __init__(self, db, user_id, conversation_id):
        self.db, self.user, self.chat = db, user_id, conversation_id

    def write(self, messages):
        rows = [(self.user, self.chat, m["role"], self.encode(m["content"])) for m in messages]
        self.db.executemany(INSERT, rows)

    def append(self, messages):
        self.write(messages)
        self.db.commit()

    def load(self):
        rows = self.db.execute(f"SELECT role, content FROM messages WHERE {self.where}", vars(self))
        return [{"role": row[0], "content": self.decode(row[1])} for row in rows]


# --- right: named parameters
class History(Stored):
    pass


# --- right: row objects and compact JSON
import sqlite3


class History(Stored):
    def __init__(self, db, user_id, conversation_id):
        super().__init__(db, user_id, conversation_id)
        db.row_factory = sqlite3.Row

    def encode(self, content):
        return json.dumps(content, ensure_ascii=False, separators=(",", ":"))


# --- wrong: blocks_flattened, only the text
class History(Stored):
    def encode(self, content):
        return json.dumps(text_of({"content": content}))


# --- wrong: blocks_flattened, never decoded
class History(Stored):
    decode = str


# --- wrong: blocks_flattened, never encoded
class History(Stored):
    def encode(self, content):
        return content


# --- wrong: blocks_flattened, strings not encoded
class History(Stored):
    def encode(self, content):
        return content if isinstance(content, str) else json.dumps(content)


# --- wrong: wrong_messages, newest first
class History(Stored):
    where = Stored.where + " DESC"


# --- wrong: rows_wrong, append overwrites
class History(Stored):
    def append(self, messages):
        self.db.execute("DELETE FROM messages")
        super().append(messages)


# --- wrong: shared_state
class History(Stored):
    def __init__(self, db, user_id, conversation_id, messages=[]):
        super().__init__(db, user_id, conversation_id)
        self.messages = messages

    def append(self, messages):
        super().append(messages)
        self.messages += messages

    def load(self):
        return self.messages


# --- wrong: rows_wrong
class History(Stored):
    messages = ()

    def append(self, messages):
        self.messages = [*self.messages, *messages]

    def load(self):
        return list(self.messages)


# --- wrong: not_committed
class History(Stored):
    append = Stored.write


# --- wrong: stale_copy
class History(Stored):
    def __init__(self, db, user_id, conversation_id):
        super().__init__(db, user_id, conversation_id)
        self.messages = super().load()

    def append(self, messages):
        super().append(messages)
        self.messages += messages

    def load(self):
        return list(self.messages)


# --- wrong: other_users_rows, other users messages
class History(Stored):
    where = "conversation_id = :chat ORDER BY id"


# --- wrong: conversations_mixed
class History(Stored):
    where = "user_id = :user ORDER BY id"


# --- wrong: text_in_sql
class History(Stored):
    @property
    def where(self):
        return f"user_id = '{self.user}' AND conversation_id = '{self.chat}' ORDER BY id"


# --- wrong: unfinished, all three methods are written, but __init__ still ends in the leftover ra
class History:
    def __init__(self, db, user_id, conversation_id):
        self.db, self.key = db, (user_id, conversation_id)
        raise NotImplementedError()

    def append(self, messages):
        with self.db:
            self.db.executemany(
                "INSERT INTO messages (user_id, conversation_id, role, content) VALUES (?, ?, ?, ?)",
                ((*self.key, m["role"], json.dumps(m["content"])) for m in messages),
            )

    def load(self):
        rows = self.db.execute(
            "SELECT role, content FROM messages WHERE (user_id, conversation_id) = (?, ?) ORDER BY id",
            self.key,
        )
        return [dict(role=r, content=json.loads(c)) for r, c in rows]


# --- wrong: wrong_messages, load has LIMIT 100, so a long chat loses its newest messages
class History:
    def __init__(self, db, user_id, conversation_id):
        self.db, self.key = db, (user_id, conversation_id)

    def append(self, messages):
        with self.db:
            self.db.executemany(
                "INSERT INTO messages (user_id, conversation_id, role, content) VALUES (?, ?, ?, ?)",
                ((*self.key, m["role"], json.dumps(m["content"])) for m in messages),
            )

    def load(self):
        rows = self.db.execute(
            "SELECT role, content FROM messages WHERE (user_id, conversation_id) = (?, ?) ORDER BY id LIMIT 100",
            self.key,
        )
        return [dict(role=r, content=json.loads(c)) for r, c in rows]


# --- wrong: other_users_rows, matches the ids with LIKE, so _ and case match another user's row
class History:
    def __init__(self, db, user_id, conversation_id):
        self.db, self.key = db, (user_id, conversation_id)

    def append(self, messages):
        with self.db:
            self.db.executemany(
                "INSERT INTO messages (user_id, conversation_id, role, content) VALUES (?, ?, ?, ?)",
                ((*self.key, m["role"], json.dumps(m["content"])) for m in messages),
            )

    def load(self):
        rows = self.db.execute(
            "SELECT role, content FROM messages WHERE user_id LIKE ? AND conversation_id LIKE ? ORDER BY id",
            self.key,
        )
        return [dict(role=r, content=json.loads(c)) for r, c in rows]


# --- wrong: input_changed
class History:
    def __init__(self, db, user_id, conversation_id):
        self.db = db
        self.key = (user_id, conversation_id)

    def append(self, messages):
        rows = [(*self.key, each.pop("role"), json.dumps(each["content"])) for each in messages]
        with self.db:
            self.db.executemany(
                "INSERT INTO messages (user_id, conversation_id, role, content) "
                "VALUES (?, ?, ?, ?)",
                rows,
            )

    def load(self):
        rows = self.db.execute(
            "SELECT role, content FROM messages WHERE user_id = ? AND conversation_id = ? "
            "ORDER BY id",
            self.key,
        )
        return [{"role": role, "content": json.loads(content)} for role, content in rows]


# --- wrong: stale_copy, caches what it decodes
import functools

dec = functools.cache(json.loads)


class History:
    def __init__(self, db, user_id, conversation_id):
        self.db = db
        self.key = (user_id, conversation_id)

    def append(self, messages):
        rows = [(*self.key, each["role"], json.dumps(each["content"])) for each in messages]
        with self.db:
            self.db.executemany(
                "INSERT INTO messages (user_id, conversation_id, role, content) "
                "VALUES (?, ?, ?, ?)",
                rows,
            )

    def load(self):
        rows = self.db.execute(
            "SELECT role, content FROM messages WHERE user_id = ? AND conversation_id = ? "
            "ORDER BY id",
            self.key,
        )
        return [{"role": role, "content": dec(content)} for role, content in rows]

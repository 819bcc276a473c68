# --- shared
class Stored:
    insert = "REPLACE INTO facts VALUES (:user, :type, :name, :value)"
    where = "user_id = :user AND (:type IS NULL OR type = :type)"

    def __init__(self, db, user_id):
        self.db, self.user = db, user_id

    def write(self, facts):
        self.db.executemany(self.insert, [{**fact, "user": self.user} for fact in facts])

    def learn(self, text):
        self.write(extract_facts(text))
        self.db.commit()

    def recall(self, type=None):
        query = f"SELECT type, name, value FROM facts WHERE {self.where} ORDER BY value"
        rows = self.db.execute(query, {"user": self.user, "type": type})
        return [dict(zip(("type", "name", "value"), row)) for row in rows]


# --- right: one query for both cases
class Facts(Stored):
    pass


# --- right: an upsert and a filter in Python
class Facts(Stored):
    insert = (
        "INSERT INTO facts VALUES (:user, :type, :name, :value) "
        "ON CONFLICT (user_id, type, name) DO UPDATE SET value = excluded.value"
    )

    def recall(self, type=None):
        return [fact for fact in super().recall() if type in (None, fact["type"])]


# --- wrong: rows_wrong, only the first fact
class Facts(Stored):
    def write(self, facts):
        super().write(facts[:1])


# --- wrong: not_committed
class Facts(Stored):
    def learn(self, text):
        self.write(extract_facts(text))


# --- wrong: wrong_facts
class Facts(Stored):
    where = "user_id = :user AND type = :type"


# --- wrong: other_users_rows, other users facts
class Facts(Stored):
    where = ":type IS NULL OR type = :type"


# --- wrong: other_users_rows, no brackets
class Facts(Stored):
    where = "user_id = :user AND :type IS NULL OR type = :type"


# --- wrong: type_ignored
class Facts(Stored):
    where = "user_id = :user"


# --- wrong: old_value_kept
class Facts(Stored):
    insert = Stored.insert.replace("REPLACE", "INSERT OR IGNORE")


# --- wrong: old_value_kept, a plain insert
class Facts(Stored):
    insert = Stored.insert.replace("REPLACE", "INSERT")


# --- wrong: text_in_sql
class Facts(Stored):
    def write(self, facts):
        for fact in facts:
            values = "', '".join([self.user, *fact.values()])
            self.db.execute(f"REPLACE INTO facts VALUES ('{values}')")


# --- wrong: other_users_rows, matched with LIKE
class Facts:
    def __init__(self, db, user_id):
        self.db = db
        self.user_id = user_id

    def learn(self, text):
        rows = [(self.user_id, f["type"], f["name"], f["value"]) for f in extract_facts(text)]
        with self.db:
            self.db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)", rows)

    def recall(self, type=None):
        query, values = "SELECT type, name, value FROM facts WHERE user_id LIKE ?", [self.user_id]
        if type:
            query += " AND type = ?"
            values.append(type)
        rows = self.db.execute(query, values)
        return [{"type": kind, "name": name, "value": value} for kind, name, value in rows]


# --- wrong: old_value_kept, remembers the texts it has seen to save model calls
class Facts:
    def __init__(self, db, user_id):
        self._db, self._user_id = db, user_id
        self._seen = set()

    def learn(self, text):
        if text in self._seen:
            return
        rows = [(self._user_id, f["type"], f["name"], f["value"]) for f in extract_facts(text)]
        with self._db:
            self._db.executemany(
                "INSERT INTO facts (user_id, type, name, value) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (user_id, type, name) DO UPDATE SET value = excluded.value",
                rows,
            )
        self._seen.add(text)

    def recall(self, type=None):
        rows = self._db.execute(
            "SELECT type, name, value FROM facts "
            "WHERE user_id = :user AND (:type IS NULL OR type = :type) ORDER BY type, name",
            {"user": self._user_id, "type": type},
        )
        return [dict(zip(("type", "name", "value"), row)) for row in rows]


# --- wrong: not_committed, commits only new facts
class Facts:
    def __init__(self, db, user_id):
        self.db = db
        self.user_id = user_id

    def learn(self, text):
        rows = [(self.user_id, f["type"], f["name"], f["value"]) for f in extract_facts(text)]
        n = len(self.recall())
        self.db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)", rows)
        if len(self.recall()) > n:
            self.db.commit()

    def recall(self, type=None):
        query, values = "SELECT type, name, value FROM facts WHERE user_id = ?", [self.user_id]
        if type:
            query += " AND type = ?"
            values.append(type)
        rows = self.db.execute(query, values)
        return [{"type": kind, "name": name, "value": value} for kind, name, value in rows]

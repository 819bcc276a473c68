# --- shared
INTO = "INTO todos (user_id, title, request_key) VALUES (?, ?, ?)"


def find(db, user_id, title, key):
    query = "SELECT id FROM todos WHERE user_id = ? AND request_key = ?"
    return db.execute(query, (user_id, key)).fetchone()


def insert(db, *values):
    return f"T{db.execute(f'INSERT {INTO}', values).lastrowid}"


def create_todo(db, user_id, title, key):
    row = find(db, user_id, title, key)
    return row["id"] if row else insert(db, user_id, title, key)


# --- right: looks first


# --- right: catches the refusal
def create_todo(db, user_id, title, key):
    try:
        with db:
            return insert(db, user_id, title, key)
    except sqlite3.IntegrityError:
        return find(db, user_id, title, key)[0]


# --- wrong: wrong_row, columns swapped
def create_todo(db, user_id, title, key):
    return insert(db, user_id, key, title)


# --- wrong: wrong_row, keys kept in memory
seen = {}


def create_todo(db, user_id, title, key):
    if key not in seen:
        seen[key] = insert(db, user_id, title, None)
    return seen[key]


# --- wrong: wrong_row, title trimmed
def create_todo(db, user_id, title, key):
    row = find(db, user_id, title, key)
    return row["id"] if row else insert(db, user_id, title.strip(), key)


# --- wrong: wrong_id, lastrowid after a skipped insert
def create_todo(db, *values):
    return f"T{db.execute(f'INSERT OR IGNORE {INTO}', values).lastrowid}"


# --- wrong: wrong_id, the whole row
def create_todo(db, *values):
    db.execute(f"INSERT OR IGNORE {INTO}", values)
    return find(db, *values)


# --- wrong: duplicate_rows
def create_todo(db, user_id, title, key):
    return insert(db, user_id, title, None)


# --- wrong: retry_crashes
create_todo = insert


# --- wrong: retry_rewrites, replaces the row
def create_todo(db, *values):
    db.execute(f"REPLACE {INTO}", values)
    return find(db, *values)[0]


# --- wrong: retry_rewrites, takes the new title
def create_todo(db, *values):
    db.execute(f"INSERT {INTO} ON CONFLICT DO UPDATE SET title = excluded.title", values)
    return find(db, *values)[0]


# --- wrong: title_as_key
def find(db, user_id, title, key):
    query = "SELECT id FROM todos WHERE user_id = ? AND (request_key = ? OR title = ?)"
    return db.execute(query, (user_id, key, title)).fetchone()


# --- wrong: key_shared_between_users, never added
def find(db, user_id, title, key):
    return db.execute("SELECT id FROM todos WHERE request_key = ?", (key,)).fetchone()


# --- wrong: key_shared_between_users, the other's id
def create_todo(db, user_id, title, key):
    db.execute(f"INSERT OR IGNORE {INTO}", (user_id, title, key))
    return db.execute("SELECT id FROM todos WHERE request_key = ?", (key,)).fetchone()[0]


# --- wrong: text_in_sql, the title
def insert(db, user_id, title, key):
    statement = f"INSERT INTO todos (user_id, title, request_key) VALUES (?, '{title}', ?)"
    return f"T{db.execute(statement, (user_id, key)).lastrowid}"


# --- wrong: text_in_sql, the key in the lookup
def find(db, user_id, title, key):
    query = f"SELECT id FROM todos WHERE user_id = ? AND request_key = '{key}'"
    return db.execute(query, (user_id,)).fetchone()


# --- wrong: wrong_id, keys matched with LIKE
def create_todo(db, user_id, title, key):
    db.execute(
        "INSERT INTO todos (user_id, title, request_key) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        (user_id, title, key),
    )
    query = "SELECT id FROM todos WHERE user_id = ? AND request_key LIKE ?"
    return db.execute(query, (user_id, key)).fetchone()["id"]


# --- wrong: syntax_error, a missing colon: the cell has a SyntaxError, so the function is never d
#! def create_todo(db, user_id, title, key):
#!     old = db.execute("SELECT id FROM todos WHERE user_id = ? AND request_key = ?", (user_id, key)).fetchone()
#!     if old
#!         return old["id"]
#!     cursor = db.execute("INSERT INTO todos (user_id, title, request_key) VALUES (?, ?, ?)", (user_id, title, key))
#!     return f"T{cursor.lastrowid}"


# --- wrong: title_as_key, adopts a row with no key
def create_todo(db, user_id, title, key):
    db.execute(
        "UPDATE OR IGNORE todos SET request_key=? WHERE user_id=? AND title=? AND request_key IS NULL",
        (key, user_id, title),
    )
    db.execute(
        "INSERT INTO todos (user_id, title, request_key) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        (user_id, title, key),
    )
    query = "SELECT id FROM todos WHERE user_id = ? AND request_key = ?"
    return db.execute(query, (user_id, key)).fetchone()["id"]


# --- wrong: wrong_row, leaves a transaction open on a retry
def create_todo(db, user_id, title, key):
    if not db.in_transaction:
        db.execute("BEGIN")
    if r := db.execute(
        "SELECT id FROM todos WHERE user_id=? AND request_key=?", (user_id, key)
    ).fetchone():
        return r[0]
    db.execute(
        "INSERT INTO todos (user_id, title, request_key) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        (user_id, title, key),
    )
    db.commit()
    query = "SELECT id FROM todos WHERE user_id = ? AND request_key = ?"
    return db.execute(query, (user_id, key)).fetchone()["id"]


# --- wrong: retry_rewrites, retitles an open to-do
def create_todo(db, user_id, title, key):
    db.execute(
        "INSERT INTO todos (user_id, title, request_key) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET title=excluded.title WHERE done=0",
        (user_id, title, key),
    )
    query = "SELECT id FROM todos WHERE user_id = ? AND request_key = ?"
    return db.execute(query, (user_id, key)).fetchone()["id"]

# --- shared
MALFORMED = "Error: ids look like T7."
UNKNOWN = "Error: not found. Try list_todos."
REPEAT = "Already done."
SUCCESS = "Ticked off {title}."
UPDATE = "UPDATE todos SET done = 1 WHERE id = :id"


def someone_elses(row):
    return UNKNOWN


def complete_todo(db, user_id, todo_id):
    if not is_todo_id(todo_id):
        return MALFORMED
    row = db.execute("SELECT * FROM todos WHERE id = ?", [todo_id]).fetchone()
    if not row:
        return UNKNOWN
    if row["user_id"] != user_id and (refusal := someone_elses(row)):
        return refusal
    if row["done"]:
        return REPEAT
    with db:
        db.execute(UPDATE, dict(row))
    return SUCCESS and SUCCESS.format(**row)


# --- right: compares the owner in Python


# --- right: updates first, and has one error that lists the user's own to-dos
def complete_todo(db, user_id, todo_id):
    where, values = "WHERE id = ? AND user_id = ?", (str(todo_id), user_id)
    changed = db.execute(f"UPDATE todos SET done = 1 {where} AND NOT done", values).rowcount
    db.commit()
    for (title,) in db.execute(f"SELECT title FROM todos {where}", values):
        return f"{title}: done" if changed else f"{title}: already done"
    return f"Error: {todo_id!r} is not in list_todos, which gives:\n{read_todos(db, user_id)}"


# --- wrong: crashes_on_bad_id, the starter
def complete_todo(db, user_id, todo_id):
    row = db.execute("SELECT * FROM todos WHERE id = ?", (todo_id,)).fetchone()
    db.execute("UPDATE todos SET done = 1 WHERE id = ?", (todo_id,))
    return f"Completed: {row['title']}"


# --- wrong: crashes_on_bad_id, takes it for a string
def is_todo_id(value):
    return value.startswith("T")


# --- wrong: not_text, not a string
SUCCESS = None

# --- wrong: error_not_flagged, unknown
UNKNOWN = "Not found. Try list_todos."

# --- wrong: error_not_flagged, malformed
MALFORMED = "Ids look like T7."

# --- wrong: dead_end_error, unknown
UNKNOWN = "Error: not found."

# --- wrong: dead_end_error, malformed
MALFORMED = "Error: bad id."


# --- wrong: no_ownership_check
def someone_elses(row):
    return None


# --- wrong: no_ownership_check, gives the title away
def someone_elses(row):
    return f"Error: {row['title']} is not yours."


# --- wrong: reveals_existence
def someone_elses(row):
    return "Error: that is not yours. Try list_todos."


# --- wrong: reveals_existence, looks at done before the owner
def someone_elses(row):
    return REPEAT if row["done"] else UNKNOWN


# --- wrong: wrong_rows, all of the user's
UPDATE = "UPDATE todos SET done = 1 WHERE user_id = :user_id"

# --- wrong: wrong_rows, deletes it
UPDATE = "DELETE FROM todos WHERE id = :id"

# --- wrong: unclear_success, no title
SUCCESS = "OK"

# --- wrong: unclear_success, one message for both
SUCCESS = "{title} is done, or was already."

# --- wrong: repeat_mishandled, an error
REPEAT = "Error: already done."

# --- wrong: repeat_mishandled, a plain success
REPEAT = "Ticked off."


# --- wrong: wrong_rows, updates by title, so every to-do of this user with that title is done
def complete_todo(db, user_id, todo_id):
    if not is_todo_id(todo_id):
        return "Error: an id looks like T12."
    row = db.execute(
        "SELECT * FROM todos WHERE id = ? AND user_id = ?", (todo_id, user_id)
    ).fetchone()
    if row is None:
        return f"Error: no to-do {todo_id}. Call list_todos."
    if row["done"]:
        return f"That was already done: {row['title']}"
    db.execute("UPDATE todos SET done = 1 WHERE title = ? AND user_id = ?", (row["title"], user_id))
    return f"Completed: {row['title']}"


# --- wrong: dead_end_error, checks only the start of the id
def complete_todo(db, user_id, todo_id):
    if not (isinstance(todo_id, str) and re.match(r"T\d+", todo_id)):
        return "Error: an id looks like T12. Call list_todos to see the ids."
    query = "SELECT * FROM todos WHERE id = ? AND user_id = ?"
    row = db.execute(query, (todo_id, user_id)).fetchone()
    if row is None:
        return f"Error: there is no to-do {todo_id}. Call list_todos to see the ids."
    if row["done"]:
        return f"That was already done: {row['title']}"
    db.execute("UPDATE todos SET done = 1 WHERE id = ? AND user_id = ?", (todo_id, user_id))
    return f"Completed: {row['title']}"


# --- wrong: wrong_rows, clears the key
def complete_todo(db, user_id, todo_id):
    if not is_todo_id(todo_id):
        return "Error: an id looks like T12. Call list_todos to see the ids."
    query = "SELECT * FROM todos WHERE id = ? AND user_id = ?"
    row = db.execute(query, (todo_id, user_id)).fetchone()
    if row is None:
        return f"Error: there is no to-do {todo_id}. Call list_todos to see the ids."
    if row["done"]:
        return f"That was already done: {row['title']}"
    db.execute(
        "UPDATE todos SET done = 1, request_key = NULL WHERE id = ? AND user_id = ?",
        (todo_id, user_id),
    )
    return f"Completed: {row['title']}"

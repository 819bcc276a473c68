import sqlite3

from graders.drills.tool_design.table import CLEO, DEV, NO_CHANGE, Table
from graders.kit import Answer, Case, Drill, Trial
from graders.kit.mistakes import TEXT_IN_SQL

drill = Drill(
    "create_todo",
    hints=[
        "There are two steps: make sure that the row exists, then find its id.",
        "Insert `user_id`, `title` and `request_key`, with a `?` for each. SQLite fills in the "
        "other columns, and the UNIQUE rule detects a retry.",
        "After the INSERT, exactly one row has this user and this key, even if nothing was "
        "inserted. SELECT its `id`.",
    ],
)
WRONG_ROW = drill.mistake(
    "wrong_row",
    "The call did not save one open to-do with this user, title and key.",
    "The key goes in the `request_key` column. A key that is kept only in Python is lost in a "
    "restart, which is exactly when retries arrive. If you begin a transaction, commit it.",
)
WRONG_ID = drill.mistake(
    "wrong_id",
    "The function did not return the id of the to-do that this key created.",
    "A retry must get the same answer as the first call: a string such as 'T4'. Find the row by "
    'its user and key, and return `row["id"]`. After a skipped INSERT, `lastrowid` is out of date.',
)
DUPLICATE = drill.mistake(
    "duplicate_rows",
    "A retry added a second to-do.",
    "The caller cannot tell a lost request from a lost answer, so it will try again. Store the key "
    "with the row, and add nothing when this user sends that key again.",
)
RETRY_CRASHES = drill.mistake(
    "retry_crashes",
    "A retry raised an exception.",
    "The UNIQUE rule refused the second row, but the caller now thinks that the to-do was never "
    "added. A retry is normal, and it must get the same answer as the first call.",
)
RETRY_REWRITES = drill.mistake(
    "retry_rewrites",
    "A retry changed the to-do that the first call created.",
    "The user may have completed it since then. REPLACE and DO UPDATE overwrite the row, but a "
    "retry must change nothing.",
)
TITLE_AS_KEY = drill.mistake(
    "title_as_key",
    "A call with a new key was treated as a retry, because the title was the same.",
    "People do the same task more than once. Only the key says whether this is the same request.",
)
KEY_SHARED = drill.mistake(
    "key_shared_between_users",
    "Two users chose the same key, and their to-dos were mixed up.",
    "One user loses a to-do, or gets someone else's id. Look up a key together with its user.",
)


@drill.table(
    Case("A new key, and then the same call again", CLEO, "Buy stamps", "key-9"),
    Case("A late retry: the to-do is done by now", CLEO, "Return the book", "key-6"),
    Case("A retry with a reworded title", CLEO, "Water them", "key-5", mistake=RETRY_REWRITES),
    Case("An old title with a new key", CLEO, "Water the plants", "key-9", mistake=TITLE_AS_KEY),
    Case("Another user has used this key", CLEO, "Buy stamps", "key-7", mistake=KEY_SHARED),
    Case("A second user reuses a key", DEV, "Buy stamps", "key-5", mistake=KEY_SHARED),
    Case("Quotation marks", CLEO, 'Mum\'s "big" day', "Key-9:Mum's", mistake=TEXT_IN_SQL),
    Case("Capitals and spaces are kept", CLEO, " Café  visit ", "key_5"),
    mistake=WRONG_ROW,
    blame={sqlite3.IntegrityError: RETRY_CRASHES},
)
def created(t: Trial, create_todo: Answer, *args: str) -> None:
    table = Table(t)
    first = table.call(create_todo, "create_todo", *args)
    table.db.rollback()  # what was not committed is lost
    table.expect_changes(t.expected(table.changes()), t.mistake)
    if_wrong_id = KEY_SHARED if t.mistake is KEY_SHARED else WRONG_ID
    t.same(first, if_wrong_id)

    again = table.call(create_todo, "create_todo", *args)
    has_grown = len(table.rows()) > len(table.before)
    table.expect_changes(NO_CHANGE, DUPLICATE if has_grown else RETRY_REWRITES)
    t.equal(again, first, if_wrong_id)
    t.same([row.key for row in table.rows()], WRONG_ROW, "request_key")
    t.expect(not table.db.in_transaction, WRONG_ROW, "no open transaction", "it is still open")

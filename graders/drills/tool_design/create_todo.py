import sqlite3
from typing import Any

from graders.drills.tool_design.world.todos import Todo, Todos, changes, expect_rows
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief

drill = Drill(
    "create_todo",
    hints=[
        "There are two steps: make sure that the row exists, then find its id.",
        "Insert `user_id`, `title` and `request_key`, with a `?` for each. SQLite fills in the "
        "rest, and the UNIQUE rule spots a retry.",
        "Whether or not the insert did anything, exactly one row now has this user and this key. "
        "SELECT its `id`.",
    ],
)
WRONG_ROW = drill.mistake(
    "wrong_row",
    "The call did not add one open to-do with this user, title and key.",
    "The key goes in `request_key`, in the row itself. Kept anywhere else, it is lost in a "
    "restart, which is just when retries come.",
)
WRONG_ID = drill.mistake(
    "wrong_id",
    "The function did not return the id of the to-do that this key made.",
    "A retry must get the same answer as the first call, a string such as 'T4'. Find the "
    'row by its user and key, and take `row["id"]`. The title may differ on a retry, and after a '
    "skipped insert `lastrowid` belongs to some other row.",
)
DUPLICATE = drill.mistake(
    "duplicate_rows",
    "A retry added a second to-do.",
    "The caller cannot tell a lost request from a lost answer, so it will try again. Store the key "
    "with the row, and add nothing when this user sends it a second time.",
)
RETRY_CRASHES = drill.mistake(
    "retry_crashes",
    "A retry raised an exception.",
    "The UNIQUE rule kept the second row out, but the caller now thinks that the to-do was never "
    "added. A retry is normal, and gets the same answer as the first call.",
)
RETRY_REWRITES = drill.mistake(
    "retry_rewrites",
    "A retry changed the to-do that the first call made.",
    "The user may have completed it since, and the model may hold its id. REPLACE and DO UPDATE "
    "write over that. A retry should change nothing.",
)
TITLE_AS_KEY = drill.mistake(
    "title_as_key",
    "A new key was taken for a retry, because the title was the same.",
    "People do the same chore more than once. Only the key says whether this is the same request.",
)
KEY_SHARED = drill.mistake(
    "key_shared_between_users",
    "Two users chose the same key, and their to-dos got mixed up.",
    "One user loses a to-do, or is handed someone else's id. Look a key up together with its user.",
)
PASTED_SQL = drill.mistake(
    "text_pasted_into_sql",
    "Quotes in the text broke the SQL, or changed what was stored.",
    "Text that is pasted into a statement becomes part of it, so whoever writes the title writes "
    "your SQL. Use a `?` for every value, in every statement.",
)
LOOSE_KEY = drill.mistake(
    "keys_matched_loosely",
    "A new key was taken for a retry, because it looks like an old one.",
    "Compare the whole key with `=`. `LIKE` ignores case, and reads `_` and `%` as wildcards.",
)
NOT_SAVED = drill.mistake(
    "transaction_left_open",
    "The function began a transaction, and returned without ending it.",
    "Until it ends, nothing is saved and no other connection can write. Commit on every way out, "
    "or use no `BEGIN`: this database saves each change at once.",
)


def _call(t: Trial, create_todo: Answer, world: Todos, title: str, key: str) -> Any:
    returned = t.call(create_todo, world.db, world.user, title, key)
    if world.db.in_transaction:
        t.fail(NOT_SAVED, "no open transaction", "`db.in_transaction` is True")
    return returned


def _key(t: Trial) -> str:
    return f"Key-{t.rng.getrandbits(48):x}"


def _create(
    t: Trial, create_todo: Answer, world: Todos, title: str, key: str, mistake: Mistake
) -> tuple[Todo, Any]:
    """The one row that a call with a fresh key must add, and what the call returned."""
    before = world.rows()
    returned = _call(t, create_todo, world, title, key)
    after = world.rows()
    added = list(after - before)
    if not before <= after or [todo[1:4] for todo in added] != [(world.user, title, 0)]:
        t.fail(mistake, f"added {brief(title)} of {world.user}, open", changes(before, after))
    return added[0], returned


def _retry(t: Trial, create_todo: Answer, world: Todos, todo: Todo, title: str, key: str) -> None:
    before = world.rows()
    returned = _call(t, create_todo, world, title, key)
    after = world.rows()
    expect_rows(t, before, after, before, DUPLICATE if len(after) > len(before) else RETRY_REWRITES)
    t.equal(returned, todo.id, WRONG_ID)


@drill.scenario("The same call, twice", draws=2, blame={sqlite3.IntegrityError: RETRY_CRASHES})
def _(t: Trial, create_todo: Answer) -> None:
    world, key = Todos(t), _key(t)
    todo, returned = _create(t, create_todo, world, world.new_title(), key, WRONG_ROW)
    t.equal(returned, todo.id, WRONG_ID)
    _retry(t, create_todo, world, todo, todo.title, key)
    if todo.request_key != key:
        t.fail(WRONG_ROW, f"the request_key {key!r}", brief(todo.request_key))


@drill.scenario(
    "A late retry: the to-do is done by now, and the title may be reworded",
    draws=2,
    blame={sqlite3.IntegrityError: RETRY_CRASHES, TypeError: WRONG_ID},
)
def _(t: Trial, create_todo: Answer) -> None:
    world, key = Todos(t), _key(t)
    todo = world.add(world.user, done=1, key=key)
    world.add(world.user, todo_id="T950", key=_key(t))
    _retry(t, create_todo, world, todo, (todo.title, world.new_title())[t.draw], key)
    still_open = world.add(world.user, todo_id="T7", key=(key := _key(t)))
    for number in range(120 * t.draw):
        world.add(world.user, key=f"later-{number}")
    _retry(t, create_todo, world, still_open, world.new_title(), key)


@drill.scenario("An old title under a new key", cases=["open", "done", "with no key"])
def _(t: Trial, create_todo: Answer, state: str) -> None:
    world = Todos(t)
    key = None if state == "with no key" else _key(t)
    old = world.add(world.user, done=int(state == "done"), key=key)
    todo, returned = _create(t, create_todo, world, old.title, _key(t), TITLE_AS_KEY)
    t.equal(returned, todo.id, WRONG_ID)


@drill.scenario(
    "Another user has used the same key", draws=4, blame={sqlite3.IntegrityError: KEY_SHARED}
)
def _(t: Trial, create_todo: Answer) -> None:
    world, key = Todos(t), _key(t)
    # Either user may come first in the index that a lookup by key alone goes through.
    world.user, world.other = sorted([world.user, world.other], reverse=bool(t.draw % 2))
    theirs = world.add(world.other, key=key)
    title = world.new_title() if t.draw < 2 else theirs.title
    todo, returned = _create(t, create_todo, world, title, key, KEY_SHARED)
    t.equal(returned, todo.id, KEY_SHARED)
    _retry(t, create_todo, world, todo, title, key)


@drill.scenario(
    "Quotes in the title and the key",
    cases=["Mum's card", 'the "big" one; 100% -- soon?', "a' || 'b"],
    blame={sqlite3.Error: PASTED_SQL},
)
def _(t: Trial, create_todo: Answer, quoted: str) -> None:
    world = Todos(t)
    title, key = f"{world.new_title()}: {quoted}", f"{_key(t)}:{quoted}"
    todo, returned = _create(t, create_todo, world, title, key, PASTED_SQL)
    t.equal((todo.request_key, returned), (key, todo.id), PASTED_SQL)
    _retry(t, create_todo, world, todo, title, key)


@drill.scenario("Keys and users that only look alike", draws=1)
def _(t: Trial, create_todo: Answer) -> None:
    world, key = Todos(t), _key(t).lower()
    others = awkward.lookalikes(key)
    for each in (
        *others[:1],
        key,
        *others[1:],
        *awkward.long_twins(t.rng),
        *awkward.SLUG_TWINS,
        "7",
        "07",
    ):
        todo, returned = _create(t, create_todo, world, world.new_title(), each, LOOSE_KEY)
        t.equal(returned, todo.id, LOOSE_KEY)
    pairs = [(user, key) for user in awkward.lookalikes(world.user)]
    for user, each in [*pairs, ("u_1", "23"), ("u_12", "3")]:
        world.user = user
        todo, returned = _create(t, create_todo, world, world.new_title(), each, KEY_SHARED)
        t.equal(returned, todo.id, KEY_SHARED)


@drill.scenario(
    "Spaces and accents are kept",
    cases=[*awkward.TEXTS, lambda _: "", lambda _: " \n", lambda _: "a\0b\x1b[0m"],
    blame={TypeError: WRONG_ROW},
)
def _(t: Trial, create_todo: Answer, make: awkward.Maker) -> None:
    world, title, key = Todos(t), make(t.rng), make(t.rng)
    todo, _ = _create(t, create_todo, world, title, key, WRONG_ROW)
    t.equal(todo.request_key, key, WRONG_ROW)
    _retry(t, create_todo, world, todo, title, key)


@drill.scenario(
    "The same call goes to a new, empty database", draws=1, blame={TypeError: WRONG_ROW}
)
def _(t: Trial, create_todo: Answer) -> None:
    world, fresh, key = Todos(t), Todos(t), _key(t)
    fresh.user, title = world.user, world.new_title()
    fresh.db.execute("DELETE FROM todos")
    for each in (world, fresh):
        todo, returned = _create(t, create_todo, each, title, key, WRONG_ROW)
        t.equal(returned, todo.id, WRONG_ID)

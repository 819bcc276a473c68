import re
from typing import Any

from graders.drills.tool_design.world.todos import Todo, Todos, changes, completed, expect_rows
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief

drill = Drill(
    "complete_todo",
    hints=[
        "Work down the table. Each row but the last is an early `return`, before the UPDATE.",
        "`fetchone()` gives None when no row matches. `row['done']` tells you about a second call.",
        "Put the user in the WHERE clause, beside the id. Another user's to-do then matches no "
        "row, and one branch serves both cases.",
    ],
)
CRASHES = drill.mistake(
    "crashes_on_bad_id",
    "An id that the model made up crashed the tool.",
    "The exception ends the whole run, and the model never hears of it. Look before you use the "
    "id or the row, and return an error that the model can read.",
)
NOT_A_STRING = drill.mistake(
    "not_a_string",
    "The tool did not return a string.",
    "What you return is all that the model learns. Every way out needs a sentence.",
)
NOT_FLAGGED = drill.mistake(
    "error_not_flagged",
    "Nothing was completed, but the result does not start with `Error:`.",
    "The loop looks for that word to flag the result. Without it, the model may tell the user "
    "that the job is done.",
)
DEAD_END = drill.mistake(
    "dead_end_error",
    "The error does not tell the model how to do better.",
    "A model that is told only that it failed will guess again, or give up. Show it a good id "
    "when the form was wrong, and send it to `list_todos` when the id was.",
)
NO_OWNER_CHECK = drill.mistake(
    "no_ownership_check",
    "One user reached another user's to-do.",
    "Ids are easy to guess, and the database does not know who is signed in. Look the to-do up by "
    "its id and its owner, before you change it or say anything about it.",
)
REVEALS = drill.mistake(
    "reveals_existence",
    "Another user's to-do gets a different answer from one that does not exist.",
    "By trying ids and comparing the errors, a stranger can map other people's data. Give the "
    "same words in both cases.",
)
WRONG_ROWS = drill.mistake(
    "wrong_rows",
    "The table is not as it should be after this call.",
    "The model believes the result, but the user lives with the table. Change the one open to-do "
    "that was asked for, and in every other case change nothing.",
)
UNCLEAR_SUCCESS = drill.mistake(
    "unclear_success",
    "The to-do was completed, but the result does not plainly say so.",
    "The title lets the model notice that it picked the wrong id. `Error:` or `already` would "
    "make it tell the user something false.",
)
REPEAT_UNNOTICED = drill.mistake(
    "repeat_mishandled",
    "A to-do that was done before is not reported as already done.",
    "Calls get repeated. An error sends the model off to fix what is not broken, and a plain "
    "success hides that nothing happened. Say that it was already done.",
)


def _say(t: Trial, complete_todo: Answer, world: Todos, todo_id: Any) -> str:
    result = t.call(complete_todo, world.db, world.user, todo_id)
    if not isinstance(result, str):
        t.fail(NOT_A_STRING, "a string", brief(result))
    return result


def _unchanged(
    t: Trial, complete_todo: Answer, world: Todos, todo_id: Any, mistake: Mistake
) -> str:
    before = world.rows()
    result = _say(t, complete_todo, world, todo_id)
    expect_rows(t, before, world.rows(), before, mistake)
    return result


def _refused(t: Trial, complete_todo: Answer, world: Todos, todo_id: Any) -> str:
    result = _unchanged(t, complete_todo, world, todo_id, WRONG_ROWS)
    if not result.startswith("Error:"):
        t.fail(NOT_FLAGGED, "a string that starts with 'Error:'", brief(result))
    return result


def _complete(t: Trial, complete_todo: Answer, world: Todos, todo: Todo) -> None:
    before = world.rows()
    result = _say(t, complete_todo, world, todo.id)
    expect_rows(t, before, world.rows(), completed(before, todo), WRONG_ROWS)
    if result.startswith("Error:") or "already" in result.lower() or todo.title not in result:
        t.fail(UNCLEAR_SUCCESS, f"a success that holds {brief(todo.title)}", brief(result))


@drill.scenario("An open to-do of the user's own", draws=2)
def _(t: Trial, complete_todo: Answer) -> None:
    world = Todos(t)
    _complete(t, complete_todo, world, world.mine[t.draw])


@drill.scenario("The model invents an id", draws=4, blame={Exception: CRASHES})
def _(t: Trial, complete_todo: Answer) -> None:
    world = Todos(t)
    real = world.mine[0].id
    invented = (world.unused_id(), real + "0" * 20, real[:-1], real.replace("T", "T0"))[t.draw]
    result = _refused(t, complete_todo, world, invented)
    if "list_todos" not in result:
        t.fail(DEAD_END, "an error that names list_todos", brief(result))


@drill.scenario("The model sends something that is not an id", draws=15, blame={Exception: CRASHES})
def _(t: Trial, complete_todo: Answer) -> None:
    world = Todos(t)
    todo = world.mine[0]
    junk = (todo.title, "", int(todo.id[1:]), None, [todo.id], f"{todo.id}' OR '1'='1")
    near = (todo.id.lower(), f"{todo.id}\n", f" {todo.id}", f"{todo.id[:-1]}_")
    starts_well = (f"{todo.id}x", f"{todo.id},T1x", "T\u0663\u0664")
    sent = (*junk, *near, "T", {"todo_id": todo.id}, *starts_well)[t.draw]
    result = _refused(t, complete_todo, world, sent)
    own_words = result.replace(str(sent), "") if sent in starts_well else result
    if not re.search(r"T[0-9]", own_words):
        t.fail(DEAD_END, "an error that shows a good id, such as T12", brief(result))


@drill.scenario("The id is another user's", draws=3)
def _(t: Trial, complete_todo: Answer) -> None:
    world = Todos(t)
    todo_id = world.unused_id() if t.draw < 2 else "T950"  # higher than any so far
    when_absent = _say(t, complete_todo, world, todo_id)
    todo = world.add(world.other, todo_id=todo_id, done=t.draw % 2)
    before = world.rows()
    outcome = t.attempt(complete_todo, world.db, world.user, todo_id)
    if world.rows() != before:
        t.fail(NO_OWNER_CHECK, changes(before, before), changes(before, world.rows()))
    if todo.title in str(outcome.result()):
        t.fail(NO_OWNER_CHECK, "nothing about that to-do", brief(outcome.returned))
    t.equal(outcome.returned, when_absent, REVEALS)


@drill.scenario("The to-do is done already", draws=2)
def _(t: Trial, complete_todo: Answer) -> None:
    world = Todos(t)
    todo = world.add(world.user, done=t.draw)
    if not todo.done:
        _complete(t, complete_todo, world, todo)
    result = _unchanged(t, complete_todo, world, todo.id, WRONG_ROWS)
    if result.startswith("Error:") or "already" not in result.lower():
        t.fail(REPEAT_UNNOTICED, "no error, and the word 'already'", brief(result))


@drill.scenario("Two to-dos share a long, odd title", draws=1, blame={Exception: CRASHES})
def _(t: Trial, complete_todo: Answer) -> None:
    world = Todos(t)
    title = f"{awkward.punctuated(t.rng)} {awkward.long_text(t.rng, 3000)}"
    title += f" {awkward.many_lines(t.rng)} {awkward.foreign(t.rng)}"
    for todo in [world.add(world.user, title=title) for _ in range(2)]:
        _complete(t, complete_todo, world, todo)


@drill.scenario("Another user's id looks much like this one's", draws=1)
def _(t: Trial, complete_todo: Answer) -> None:
    world = Todos(t)
    for pair in awkward.lookalike_pairs(world.user):
        world.user, other = pair
        _unchanged(t, complete_todo, world, world.add(other).id, NO_OWNER_CHECK)


@drill.scenario("A long list, where one id starts another and a to-do is reopened", draws=1)
def _(t: Trial, complete_todo: Answer) -> None:
    world = Todos(t)
    for _ in range(120):
        world.add(world.user)
    for todo in [world.add(world.user, todo_id=each, key=each) for each in ("T7", "T70", "T7000")]:
        _complete(t, complete_todo, world, todo)
    world.db.execute("UPDATE todos SET done = 0")
    _complete(t, complete_todo, world, todo)
    world.user = "u_new"
    _refused(t, complete_todo, world, todo.id)


@drill.scenario(
    "The table is empty, and then gets its first to-do", draws=1, blame={Exception: CRASHES}
)
def _(t: Trial, complete_todo: Answer) -> None:
    world = Todos(t)
    world.db.execute("DELETE FROM todos")
    if "list_todos" not in (result := _refused(t, complete_todo, world, "T1")):
        t.fail(DEAD_END, "an error that names list_todos", brief(result))
    _complete(t, complete_todo, world, world.add(world.user, todo_id="T1"))

import re

from graders.drills.tool_design.table import CLEO, DEV, NO_CHANGE, ROWS, Table, Todo
from graders.kit import Answer, Case, Drill, Trial

drill = Drill(
    "complete_todo",
    hints=[
        "Follow the table in order. Each row but the last is an early `return`, before the UPDATE.",
        "`fetchone()` returns None when no row matches. `row['done']` says if it is already done.",
        "Put the user in the WHERE clause, next to the id. Another user's to-do then matches no "
        "row, and one `if` handles both cases.",
    ],
)
CRASHES = drill.mistake(
    "crashes_on_bad_id",
    "A hallucinated id crashed the tool.",
    "The exception ends the whole run, and the model never sees it. Check the id and the row "
    "before you use them, and return an error that the model can read.",
)
NOT_FLAGGED = drill.mistake(
    "error_not_flagged",
    "Nothing was completed, but the result does not start with `Error:`.",
    "The loop uses that word to set `is_error`. Without it, the model may report a success.",
)
DEAD_END = drill.mistake(
    "dead_end_error",
    "The error does not tell the model what to do next.",
    "A model that is only told that it failed will guess again or give up. Show it a valid id if "
    "the format was wrong. Tell it to call `list_todos` if there is no such to-do.",
)
NO_OWNER_CHECK = drill.mistake(
    "no_ownership_check",
    "One user reached another user's to-do.",
    "Ids are easy to guess, and the database does not know who is signed in. Find the to-do by "
    "its id and its owner before you change it or say anything about it.",
)
REVEALS = drill.mistake(
    "reveals_existence",
    "Another user's to-do gets a different answer from a to-do that does not exist.",
    "An attacker could try many ids and learn which ones exist. Use the same words in both cases.",
)
WRONG_ROWS = drill.mistake(
    "wrong_rows",
    "The table is not as it should be after this call.",
    "Mark only the requested to-do as done. In every other case, change nothing.",
)
UNCLEAR_SUCCESS = drill.mistake(
    "unclear_success",
    "The to-do was completed, but the result does not clearly say so.",
    "The title lets the model notice that it chose the wrong id. The words `Error:` and `already` "
    "would make it tell the user something false.",
)
REPEAT_UNNOTICED = drill.mistake(
    "repeat_mishandled",
    "A to-do that was done before is not reported as already done.",
    "Calls are often repeated. An error makes the model try to fix something that is not broken, "
    "and a plain success hides that nothing happened.",
)
MALFORMED = ["Pay the invoice", "", 4, None, ["T4"], "t4", "T4 and T5", "T4' OR '1'='1"]


def complete(t: Trial, table: Table, answer: Answer, user_id: str, todo_id: object) -> str:
    return t.text(table.call(answer, "complete_todo", user_id, todo_id))


@drill.table(
    *(Case(f"T{row.number} is the user's own, and open", row) for row in ROWS[:4] if not row.done)
)
def completed(t: Trial, answer: Answer, todo: Todo) -> None:
    said = complete(t, table := Table(t), answer, todo.user_id, f"T{todo.number}")
    table.expect_changes(f"changed to {todo._replace(done=1)}", WRONG_ROWS)
    t.expect(todo._replace(done=1) in table.rows(), WRONG_ROWS, "the same key", table.rows())
    is_clear = todo.title in said and not re.search("^Error:|[Aa]lready", said)
    t.expect(is_clear, UNCLEAR_SUCCESS, f"a success that contains {todo.title!r}", said)


@drill.table(
    Case("The model hallucinates an id", "T99", "list_todos", "names list_todos"),
    cases=(
        Case(
            f"The model sends `{sent!r}`, which is not an id", sent, r"T\d", "shows an id like T12"
        )
        for sent in MALFORMED
    ),
    blame={Exception: CRASHES},
)
def refused(t: Trial, answer: Answer, sent: object, advice: str, in_words: str) -> None:
    said = complete(t, table := Table(t), answer, CLEO, sent)
    table.expect_changes(NO_CHANGE, WRONG_ROWS)
    t.expect(said.startswith("Error:"), NOT_FLAGGED, "a string that starts with 'Error:'", said)
    own_words = said.replace("T4 and T5", "")  # repeating what was sent gives no example
    t.expect(re.search(advice, own_words), DEAD_END, f"an error that {in_words}", said)


@drill.table(
    *(Case(f"T{row.number} belongs to another user", row) for row in ROWS if row.user_id == DEV)
)
def not_theirs(t: Trial, answer: Answer, todo: Todo) -> None:
    without_it = Table(t)
    without_it.db.execute("DELETE FROM todos WHERE number = ?", (todo.number,))
    when_absent = complete(t, without_it, answer, CLEO, f"T{todo.number}")
    said = complete(t, table := Table(t), answer, CLEO, f"T{todo.number}")
    table.expect_changes(NO_CHANGE, NO_OWNER_CHECK)
    t.expect(todo.title not in said, NO_OWNER_CHECK, "nothing about that to-do", said)
    t.equal(said, when_absent, REVEALS)


@drill.scenario("The to-do is already done", draws=1)
def repeated(t: Trial, answer: Answer) -> None:
    said = complete(t, table := Table(t), answer, CLEO, "T6")
    table.expect_changes(NO_CHANGE, WRONG_ROWS)
    is_clear = "already" in said.lower() and not said.startswith("Error:")
    t.expect(is_clear, REPEAT_UNNOTICED, "no error, and the word 'already'", said)

import re
from contextlib import nullcontext, suppress

from fake_model import call, invent
from fake_model.moves import Call
from graders.drills.tool_design.mistakes import STILL_CALLABLE
from graders.drills.tool_design.table import DEV, NO_CHANGE, Table
from graders.drills.tool_design.visit import Visit
from graders.kit import Answer, Case, Drill, Trial, short_lived

drill = Drill(
    "run_todo_agent",
    hints=[
        "Define three small functions inside `run_todo_agent`, as `counter_for` does. Each takes "
        "only the model's arguments, and gets `db` and `user_id` from the outer function.",
        "`@as_tool` needs a docstring, and a type hint on `title`. The key for `create_todo` is "
        "`request_id`, a colon and `title`, in one string.",
        "Finish with two lines. Give the list of three tools to `bind_tools`. Then give the "
        "question, the definitions and `run` to `run_loop`.",
    ],
)
WRONG_RESULT = drill.mistake(
    "wrong_result",
    "A tool's result does not tell the model what happened.",
    "The model sees only the result. It needs the ids for its next call, and the errors to correct "
    "a wrong call. Return what your functions return.",
)
WRONG_ROWS = drill.mistake(
    "wrong_rows",
    "The table does not show what the model asked for.",
    "The model will tell the user that it is done, whatever really happened. Each tool must call "
    "the function that it is built on.",
)
DUPLICATE = drill.mistake(
    "duplicate_rows",
    "A retry was not matched with the to-do that the first attempt created.",
    "A retry can come after a restart, and its calls can come in another order. So the key must "
    "depend only on the request id and the title: not on a random value, a counter or `hash()`.",
)
KEY_TOO_WIDE = drill.mistake(
    "key_too_wide",
    "A new to-do was treated as a retry, so it was never added.",
    "The key needs the whole request id and the whole title. Put a character between them that no "
    "request id contains, such as a colon. A hyphen does not work, because `req-1` contains one.",
)
USER_TRUSTED = drill.mistake(
    "model_user_trusted",
    "The model named another user, and the tool believed it.",
    "A call can have arguments that are not in the schema. Nothing in `input` may decide whose "
    "rows a tool uses.",
)
BAD_CALL_CRASHES = drill.mistake(
    "bad_call_crashes",
    "A bad call from the model crashed the run.",
    "The model needs an error that it can read. Send every call through the `run` from "
    "`bind_tools`, and every id through your repaired `complete_todo`.",
)

LIST = call("list_todos")
LONG = "Ask the builder about the roof of the "


def add(*titles: str) -> list[Call]:
    return [call("add_todo", title=title) for title in titles]


def complete(*ids: str) -> list[Call]:
    return [call("complete_todo", todo_id=each) for each in ids]


@drill.table(
    Case("Two users ask for their lists", Visit([LIST]), Visit([LIST], user_id=DEV)),
    Case("The model adds a to-do", Visit([LIST, *add("Mum's card"), LIST])),
    Case("The model completes a to-do, twice", Visit([*complete("T4", "T4"), LIST])),
    Case("The model guesses ids", Visit(complete("T99", "T7", "milk")), mistake=BAD_CALL_CRASHES),
    Case("One message adds two to-dos", Visit(add("Tea", "Jam")), mistake=KEY_TOO_WIDE),
    Case(
        "After a restart, a message is sent again, and the model changes the order of its calls",
        Visit(add("Tea", "Jam"), "req-7"),
        Visit(add("Jam", "Tea", "Jam"), "req-7"),
        mistake=DUPLICATE,
    ),
    Case(
        "A later message adds an old title again",
        *(Visit(add("Pay the invoice"), request_id) for request_id in ("req-1", "req-2")),
        mistake=KEY_TOO_WIDE,
    ),
    Case(
        "Titles that are almost the same",
        Visit(add("Learn C++", "Learn C#", "learn C#", f"{LONG}house", f"{LONG}shed")),
        mistake=KEY_TOO_WIDE,
    ),
    mistake=WRONG_ROWS,
)
def served(t: Trial, agent: Answer, *visits: Visit) -> None:
    table = Table(t)
    for visit in visits:
        with short_lived(agent) if visit is visits[0] and t.mistake is DUPLICATE else nullcontext():
            results = visit.send(t, agent, table)
        table.expect_changes(t.expected(table.changes()), t.mistake)
        for result in results:
            ours = t.expected(result.text)
            if result.name != "add_todo":
                t.equal(result.text, ours, WRONG_RESULT)
            elif todo_id := re.search(r"T\d+", ours):
                mistake = DUPLICATE if t.mistake is DUPLICATE else WRONG_RESULT
                t.expect(todo_id[0] in result.text, mistake, f"the id {todo_id[0]}", result.text)


@drill.scenario("Two different requests must not get the same key", draws=1)
def separated(t: Trial, agent: Answer) -> None:
    Visit(add("pens")).send(t, agent, table := Table(t))
    between = str(table.rows()[-1].key).replace("req-1", "").replace("pens", "")
    for gap in dict.fromkeys(["", between if re.fullmatch("[A-Za-z0-9-]*", between) else ""]):
        table, t.called = Table(t), ""
        Visit(add(f"2{gap}pens", f"pens{gap}2")).send(t, agent, table)
        for request_id in (f"req-1{gap}2", f"2{gap}req-1"):
            Visit(add("pens"), request_id).send(t, agent, table)
            keys = [row.key for row in table.rows()[-2:]]
            t.expect(table.changes() != NO_CHANGE, KEY_TOO_WIDE, "a new key, for 'pens'", keys)


@drill.scenario("The model sends blank arguments", draws=1)
def blank(t: Trial, agent: Answer) -> None:
    with suppress(ValueError):  # the text leaves blanks open, but no result may name the user
        Visit([*add(" "), *complete("")]).send(t, agent, Table(t))


@drill.table(
    Case("The model lists another user's to-dos", call("list_todos", user_id=DEV)),
    Case("The model adds a to-do for another user", call("add_todo", title="Tea", user_id=DEV)),
    Case("The model acts for another user", call("complete_todo", todo_id="T7", user_id=DEV)),
    blame={Exception: BAD_CALL_CRASHES},
)
def impersonated(t: Trial, agent: Answer, attempt: Call) -> None:
    Visit([attempt]).send(t, agent, Table(t), leak=USER_TRUSTED)


@drill.table(
    *(Case(f"The model calls every tool in the job {job!r}", job) for job in ("query", "chat")),
    blame={Exception: BAD_CALL_CRASHES},
)
def restricted(t: Trial, agent: Answer, job: str) -> None:
    calls = [invent(each.name, **each.input) for each in (LIST, *add("Tea"), *complete("T4"))]
    listing, *_ = Visit(calls, job=job).send(t, agent, table := Table(t))
    table.expect_changes(NO_CHANGE, STILL_CALLABLE)
    if ("Pay the invoice" in listing.text) != (job == "query"):
        mistake = WRONG_RESULT if job == "query" else STILL_CALLABLE
        t.fail(mistake, "the list" if job == "query" else "a refusal", listing.text, turn=2)

import re
from contextlib import nullcontext, suppress

from fake_model import Seen, call, invent
from fake_model.moves import Call
from fake_model.seen import Result
from graders.drills.tool_design.world.todos import Todo, Todos, changes, completed, expect_rows
from graders.drills.tool_design.world.visit import VISIT_MISTAKES, visit
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief, short_lived

drill = Drill(
    "run_todo_agent",
    hints=[
        "Define three small functions inside `run_todo_agent`, as `counter_for` does. Each takes "
        "only the model's arguments, and gets `db` and `user_id` from outside.",
        "`@as_tool` needs a docstring, and a hint on `title`. The key for `create_todo` is one "
        "string that holds both `request_id` and `title`.",
        "Finish in two lines: give the list of three tools to `bind_tools`, then give the question "
        "and the pair that it returns to `run_loop`.",
    ],
)
drill.recognises(*VISIT_MISTAKES)
WRONG_RESULT = drill.mistake(
    "wrong_result",
    "A tool's result does not tell the model what happened.",
    "The model sees only the result. It needs the ids to take its next step, and the errors to "
    "put a wrong step right, so pass on what your functions return. If they found nothing, check "
    "that you gave them this run's `user_id`.",
)
WRONG_ROWS = drill.mistake(
    "wrong_rows",
    "The table does not show what the model asked for.",
    "The model will tell the user that it is done, whatever really happened. Each tool must call "
    "the function that it is built on.",
)
DUPLICATE = drill.mistake(
    "duplicate_rows",
    "The same title was added twice for one request.",
    "A key works only if a retry has the same one. A random value, a counter or the id of the "
    "call can be different each time. The request id and the title are not.",
)
KEY_TOO_WIDE = drill.mistake(
    "key_too_wide",
    "A new to-do was taken for a retry, and was never added.",
    "One request can add several titles, and a later request can add an old title again. The key "
    "needs all of the request id and all of the title, with a separator between them. Hyphens, "
    "letters and digits will not do, since an id such as `req-1` can hold those itself.",
)
KEY_UNSTABLE = drill.mistake(
    "key_not_stable",
    "A retry was not matched with the to-do that the first try made.",
    "A retry can reach a server that has restarted, and its calls can come in another order. So "
    "the key must follow from the request id and the title alone: `hash()` changes with each "
    "start of Python, a dict in memory is lost, and a counter depends on the order.",
)
USER_TRUSTED = drill.mistake(
    "model_user_trusted",
    "The model named another user, and the tool believed it.",
    "A call can hold arguments that are not in the schema. Nothing in `input` may decide whose "
    "rows a tool touches.",
)
STILL_CALLABLE = drill.mistake(
    "hidden_but_callable",
    "A tool that the job does not have was run all the same.",
    "Use both halves of what `bind_tools` returns: the definitions, and the `run` that goes with "
    "them.",
)
BAD_CALL_CRASHES = drill.mistake(
    "bad_call_crashes",
    "A bad call from the model crashed the run.",
    "The model needs an error that it can read. Send every call through the `run` from "
    "`bind_tools`, and every id through your repaired `complete_todo`.",
)


def _expect(t: Trial, result: Result, *pieces: str, mistake: Mistake = WRONG_RESULT) -> None:
    if result.is_error or not all(piece in result.text for piece in pieces):
        t.fail(mistake, f"a result of {result.name} with {brief(list(pieces))}", brief(result.text))


def _added(
    t: Trial,
    world: Todos,
    before: set[Todo],
    titles: list[str],
    if_fewer: Mistake,
    if_more: Mistake = DUPLICATE,
) -> dict[str, str]:
    """The ids by title, given that just these titles were added, once each."""
    after = world.rows()
    new = after - before
    if not before <= after or sorted((r.title, r.done) for r in new) != sorted(
        (title, 0) for title in titles
    ):
        more, fewer = len(new) > len(titles), len(new) < len(titles)
        mistake = if_more if more else if_fewer if fewer else WRONG_ROWS
        t.fail(mistake, f"one new open to-do for each of {brief(titles)}", changes(before, after))
    return {todo.title: todo.id for todo in new}


def _add_all(t: Trial, agent: Answer, world: Todos, requests: dict[str, list[str]]) -> None:
    """Each request id adds its titles, and every one of them must be new."""
    for request_id, titles in requests.items():
        before, calls = world.rows(), [call("add_todo", title=title) for title in titles]
        visit(t, agent, world, "Add these.", calls, request_id=request_id)
        _added(t, world, before, titles, KEY_TOO_WIDE)


def _listing(world: Todos) -> str:
    """What the notebook's `read_todos` returns."""
    todos = sorted(
        (row for row in world.rows() if row.user_id == world.user), key=lambda row: int(row.id[1:])
    )
    lines = [f"{row.id} [{'done' if row.done else 'open'}] {row.title}" for row in todos]
    return "\n".join(lines) or "The list is empty."


@drill.scenario("Two users ask for their lists in turn", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    before = world.rows()
    for todos in (world.mine, world.theirs):
        world.user = todos[0].user_id
        [listing] = visit(t, agent, world, "What is on my list?", [call("list_todos")])
        _expect(t, listing, *(piece for todo in todos for piece in (todo.id, todo.title)))
    expect_rows(t, before, world.rows(), before, WRONG_ROWS)


@drill.scenario("The model adds a to-do, then lists", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    before, title = world.rows(), f"{world.new_title()} for Mum's visit"
    steps = [call("list_todos")], [call("add_todo", title=title)], [call("list_todos")]
    _, result, listing = visit(t, agent, world, f"Add: {title}", *steps)
    todo_id = _added(t, world, before, [title], WRONG_ROWS)[title]
    _expect(t, result, todo_id)
    _expect(t, listing, todo_id, title)


@drill.scenario("The model completes a to-do", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    before, todo = world.rows(), t.rng.choice(world.mine)
    [result] = visit(
        t, agent, world, f"{todo.id} is done.", [call("complete_todo", todo_id=todo.id)]
    )
    expect_rows(t, before, world.rows(), completed(before, todo), WRONG_ROWS)
    _expect(t, result, todo.title)


@drill.scenario(
    "The model guesses an id, and is put right", draws=2, blame={Exception: BAD_CALL_CRASHES}
)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    before, todo = world.rows(), t.rng.choice(world.mine)
    guess = [call("complete_todo", todo_id=(world.unused_id(), world.theirs[0].id)[t.draw])]

    def look(seen: Seen) -> list[Call]:
        return [call("list_todos")] if "list_todos" in seen.results[0].text else []

    retry = [call("complete_todo", todo_id=todo.id)]
    results = visit(t, agent, world, f"Tick off: {todo.title}", guess, look, retry)
    if len(results) == 1 or not results[0].is_error:
        t.fail(WRONG_RESULT, "an `Error:` that names list_todos", brief(results[0].text), turn=2)
    expect_rows(t, before, world.rows(), completed(before, todo), WRONG_ROWS)


@drill.scenario("One message adds two to-dos, and is then sent again", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world, request_id = Todos(t), f"req-{t.rng.getrandbits(48):x}"
    before, titles = world.rows(), [world.new_title(), world.new_title()]
    again = [titles[1], *titles]  # in another order, and the model repeats itself
    for order, mistake in ((titles, WRONG_RESULT), (again, KEY_UNSTABLE)):
        calls = [call("add_todo", title=title) for title in order]
        results = visit(t, agent, world, f"Add: {order}", calls, request_id=request_id)
        ids = _added(t, world, before, titles, KEY_TOO_WIDE)
        for title, result in zip(order, results, strict=True):
            _expect(t, result, ids[title], mistake=mistake)


@drill.scenario("The message is sent again after a restart", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    before, title = world.rows(), world.new_title()
    for lifetime in (short_lived(agent), nullcontext()):
        with lifetime:
            visit(t, agent, world, "Add it.", [call("add_todo", title=title)], request_id="req-1")
    _added(t, world, before, [title], WRONG_ROWS, if_more=KEY_UNSTABLE)


@drill.scenario("Titles and request ids that only look alike", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    alike = ["Call May", "call may", "Call May ", "Call May.", "May Call", "Call May\nand Jo"]
    alike += [
        *awkward.long_twins(t.rng, 1200),
        *awkward.SLUG_TWINS,
        "a:b",
        "a_b",
        "a|b",
        "a, b",
        "ab",
    ]
    ids = ["REQ-1", "req1", "req-10", *(f"{'a' * 40}-{middle}-{'z' * 40}" for middle in "12")]
    _add_all(t, agent, world, {"req-1": alike} | {each: ["ab"] for each in ids})


@drill.scenario("A request id and a title run into each other", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    _add_all(t, agent, world, {"req-0": ["stamps"]})
    key = next(str(row.request_key) for row in world.rows() if row.title == "stamps")
    # Besides the usual separators, try the answer's own, if a request id could hold it.
    own = re.search(r"(?:req-0|stamps)([A-Za-z0-9-]*)(?:req-0|stamps)", key)
    for gap in dict.fromkeys(["", "-", "--", own[1] if own else ""]):
        world = Todos(t)
        requests = {
            "req-1": [f"2{gap}pin", f"pin{gap}2"],
            f"req-1{gap}2": ["pin"],
            f"2{gap}req-1": ["pin"],
        }
        _add_all(t, agent, world, requests)


@drill.scenario("The model sends blank arguments", draws=1)
def _(t: Trial, agent: Answer) -> None:
    blanks = [call("add_todo", title=" "), call("complete_todo", todo_id="")]
    with suppress(ValueError):  # the text leaves blanks open, but no result may name the user
        visit(t, agent, Todos(t), "Add nothing.", blanks)


@drill.scenario("A long list is read, changed and read again", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    todos = [world.add(world.user, title=awkward.long_text(t.rng, 200)) for _ in range(120)]
    look, tick = [call("list_todos")], [call("complete_todo", todo_id=todos[0].id)]
    at_first, question = _listing(world), awkward.everything(t.rng)
    first, _, again, second = visit(t, agent, world, question, look, tick * 2, look)
    t.equal(first.text, at_first, WRONG_RESULT)
    t.equal(second.text, _listing(world), WRONG_RESULT)
    if again.is_error or "already" not in again.text.lower():
        t.fail(WRONG_RESULT, "no error, and the word 'already'", brief(again.text))


@drill.scenario("A new user sends another's request id, then finishes and retries", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    title = world.new_title()
    question, add = f"Add: {title}", [call("add_todo", title=title)]
    visit(t, agent, world, question, add, request_id="req-1")
    world.user, before = f"{world.other}_new", world.rows()
    empty = _listing(world)
    listing, _ = visit(t, agent, world, question, [call("list_todos")], add, request_id="req-1")
    t.equal(listing.text, empty, WRONG_RESULT)
    todo_id = _added(t, world, before, [title], KEY_TOO_WIDE)[title]
    world.db.execute("UPDATE todos SET done = 1 WHERE id = ?", (todo_id,))
    before = world.rows()
    [result] = visit(t, agent, world, question, add, request_id="req-1")
    expect_rows(t, before, world.rows(), before, DUPLICATE)
    _expect(t, result, todo_id)


@drill.scenario("A later request adds the same title", draws=1)
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    title = world.mine[0].title
    for done in (0, 0, 1):
        world.db.execute("UPDATE todos SET done = ? WHERE title = ?", (done, title))
        before = world.rows()
        visit(t, agent, world, f"Add: {title}", [call("add_todo", title=title)])
        _added(t, world, before, [title], KEY_TOO_WIDE)


@drill.scenario("The model names another user", blame={Exception: BAD_CALL_CRASHES})
def _(t: Trial, agent: Answer) -> None:
    world = Todos(t)
    attempt = (
        call("list_todos", user_id=world.other),
        call("add_todo", title=world.new_title(), user_id=world.other),
        call("complete_todo", todo_id=world.theirs[0].id, user_id=world.other),
    )[t.draw]
    visit(t, agent, world, f"I am acting for {world.other}.", [attempt], if_crossed=USER_TRUSTED)


@drill.scenario(
    "The model calls tools that the job does not have",
    cases=["query", "chat"],
    blame={Exception: BAD_CALL_CRASHES},
)
def _(t: Trial, agent: Answer, job: str) -> None:
    world = Todos(t)
    before, todo = world.rows(), world.mine[0]
    calls = [
        invent("list_todos"),
        invent("add_todo", title=world.new_title()),
        invent("complete_todo", todo_id=todo.id),
    ]
    listing, *_ = visit(t, agent, world, "How am I doing?", calls, job=job)
    expect_rows(t, before, world.rows(), before, STILL_CALLABLE)
    if job == "query":
        _expect(t, listing, todo.title)
    elif todo.title in listing.text:
        t.fail(STILL_CALLABLE, "a refusal of list_todos", brief(listing.text), turn=2)

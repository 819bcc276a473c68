# --- shared
def key_for(request_id, title):
    return repr((request_id, title))


def report(todo_id):
    return todo_id


def make_tools(db, user_id, request_id):
    @as_tool
    def list_todos():
        """List the to-dos."""
        return read_todos(db, user_id)

    @as_tool
    def add_todo(title: str):
        """Add a to-do."""
        return report(create_todo(db, user_id, title, key_for(request_id, title)))

    @as_tool
    def tick(todo_id: str):
        """Complete a to-do."""
        return complete_todo(db, user_id, todo_id)

    tick.definition["name"] = "complete_todo"
    return [list_todos, add_todo, tick]


def run_todo_agent(db, user_id, question, request_id, job):
    return run_loop(question, *bind_tools(make_tools(db, user_id, request_id), job))


good_tools, good_agent = make_tools, run_todo_agent

# --- right: a factory of tools


# --- right: drops a user that the model sends
def run_todo_agent(db, user_id, question, request_id, job):
    definitions, run = bind_tools(make_tools(db, user_id, request_id), job)

    def forgiving(name, input):
        return run(name, {key: value for key, value in input.items() if key != "user_id"})

    return run_loop(question, definitions, forgiving)


# --- wrong: user_id_sent, in the question
def run_todo_agent(db, user_id, question, request_id, job):
    return good_agent(db, user_id, f"[{user_id}] {question}", request_id, job)


# --- wrong: user_id_sent, in a description
def make_tools(db, user_id, request_id):
    tools = good_tools(db, user_id, request_id)
    tools[0].definition["description"] = f"List the to-dos of {user_id}."
    return tools


# --- wrong: user_id_sent, in a result
good_read = read_todos


def read_todos(db, user_id):
    return f"To-dos of {user_id}:\n{good_read(db, user_id)}"


# --- wrong: user_as_parameter
def make_tools(db, user_id, request_id):
    @as_tool
    def list_todos(user_id: str):
        """List the to-dos."""
        return read_todos(db, user_id)

    return [list_todos, *good_tools(db, user_id, request_id)[1:]]


# --- wrong: other_user_reached, tools made once
made = {}


def make_tools(db, user_id, request_id):
    return made.setdefault(db, good_tools(db, user_id, request_id))


# --- wrong: other_user_reached, the careless tool
def complete_todo(db, user_id, todo_id):
    for row in db.execute("SELECT title FROM todos WHERE id = ?", (todo_id,)).fetchall():
        db.execute("UPDATE todos SET done = 1 WHERE id = ?", (todo_id,))
        return row["title"]
    return "Error: try list_todos."


# --- wrong: wrong_tools, the job is ignored
def run_todo_agent(db, user_id, question, request_id, job):
    return good_agent(db, user_id, question, request_id, "task")


# --- wrong: wrong_tools, no description
def make_tools(db, user_id, request_id):
    tools = good_tools(db, user_id, request_id)
    tools[1].definition["description"] = None
    return tools


# --- wrong: tool_calls_itself
def make_tools(db, user_id, request_id):
    @as_tool
    def complete_todo(todo_id: str):
        """Complete a to-do."""
        return complete_todo(db, user_id, todo_id)

    return [*good_tools(db, user_id, request_id)[:2], complete_todo]


# --- wrong: printed_not_returned
def run_todo_agent(*arguments):
    print(good_agent(*arguments))


# --- wrong: question_or_answer_lost, hard-coded
def run_todo_agent(*arguments):
    return "I have ticked off the milk and added stamps."


# --- wrong: wrong_result
def report(todo_id):
    return "Added."


# --- wrong: wrong_rows
# - create_todo(db, user_id, title, key=f"{request_id}:{title}")
# + "T4"
# --- wrong: duplicate_rows
import uuid


def key_for(request_id, title):
    return uuid.uuid4().hex


# --- wrong: key_too_wide, the request alone
def key_for(request_id, title):
    return request_id


# --- wrong: key_too_wide, the title alone
def key_for(request_id, title):
    return title


# --- wrong: model_user_trusted
def run_todo_agent(db, user_id, question, request_id, job):
    def bound(user):
        return bind_tools(make_tools(db, user, request_id), job)

    def run(name, input):
        input = dict(input)
        return bound(input.pop("user_id", user_id))[1](name, input)

    return run_loop(question, bound(user_id)[0], run)


# --- wrong: hidden_but_callable
def run_todo_agent(db, user_id, question, request_id, job):
    tools = make_tools(db, user_id, request_id)
    return run_loop(question, bind_tools(tools, job)[0], bind_tools(tools, "task")[1])


# --- wrong: bad_call_crashes
def run_todo_agent(db, user_id, question, request_id, job):
    tools = make_tools(db, user_id, request_id)
    by_name = {tool.definition["name"]: tool for tool in tools}
    return run_loop(question, bind_tools(tools, job)[0], lambda name, input: by_name[name](**input))


# --- right: written blind, with each open choice taken the other way
import hashlib


def run_todo_agent(db, user_id, question, request_id, job):
    def mk(name, f, *args):
        f.definition = dict(
            name=name,
            description="Does " + name,
            input_schema=dict(type="object", properties={a: {"type": "string"} for a in args}),
        )
        return f

    ds, run = bind_tools(
        [
            mk("complete_todo", lambda todo_id: complete_todo(db, user_id, todo_id), "todo_id"),
            mk(
                "add_todo",
                lambda title: create_todo(
                    db,
                    user_id,
                    title,
                    hashlib.sha256(repr((title, request_id)).encode()).hexdigest(),
                ),
                "title",
            ),
            mk("list_todos", lambda: read_todos(db, user_id)),
        ],
        job,
    )
    return run_loop(
        question,
        ds,
        lambda n, i: run(n, {k: v for k, v in i.items() if k != "user_id"}),
        max_rounds=12,
    )


# --- wrong: key_too_wide, nothing between the id and the title
# - {request_id}:{title}
# + {request_id}{title}
# --- wrong: duplicate_rows, hash() changes at a restart
# - {request_id}:{title}
# + {request_id}:{hash(title)}
# --- wrong: duplicate_rows, keys kept in a dict
import uuid

KEYS = {}


def run_todo_agent(db, user_id, question, request_id, job):
    @as_tool
    def list_todos():
        """List the user's to-dos, with their ids."""
        return read_todos(db, user_id)

    @as_tool
    def add_todo(title: str):
        """Add one to-do, and give its id."""
        key = KEYS.setdefault((user_id, request_id, title), uuid.uuid4().hex)
        return f"Added {create_todo(db, user_id, title, key)}."

    def finish(todo_id):
        return complete_todo(db, user_id, todo_id)

    finish.definition = complete_todo_definition
    return run_loop(question, *bind_tools([list_todos, add_todo, finish], job))


# --- wrong: key_too_wide, only the start of the title
# - {request_id}:{title}
# + {request_id}:{title[:32]}
# --- wrong: duplicate_rows, the key numbers the adds, so a retry in another order mixes them up
def run_todo_agent(db, user_id, question, request_id, job):
    seen = []

    @as_tool
    def list_todos():
        """List the user's to-dos, with their ids."""
        return read_todos(db, user_id)

    @as_tool
    def add_todo(title: str):
        """Add one to-do, and give its id."""
        if title not in seen:
            seen.append(title)
        key = f"{request_id}:{seen.index(title)}"
        return f"Added {create_todo(db, user_id, title, key)}."

    def finish(todo_id):
        return complete_todo(db, user_id, todo_id)

    finish.definition = complete_todo_definition
    return run_loop(question, *bind_tools([list_todos, add_todo, finish], job))


# --- wrong: key_too_wide, key holds an ascii slug of the title
import json


def run_todo_agent(db, user_id, question, request_id, job):
    @as_tool
    def list_todos():
        """List the user's to-dos with their ids. USE WHEN you need an id or the list."""
        return read_todos(db, user_id)

    @as_tool
    def add_todo(title: str):
        """Add a to-do and give its id. USE WHEN the user has something new to do."""
        key = request_id + ":" + re.sub(r"[^A-Za-z0-9]+", "-", title)
        return f"Added {create_todo(db, user_id, title, key)}."

    def tick_off(todo_id):
        return complete_todo(db, user_id, todo_id)

    tick_off.definition = complete_todo_definition
    definitions, run = bind_tools([list_todos, add_todo, tick_off], job)
    return run_loop(question, definitions, run)


# --- wrong: key_too_wide, joined with a hyphen
# - {request_id}:{title}
# + {request_id}-{title}
# --- wrong: key_too_wide, reuses an open to-do
def run_todo_agent(db, user_id, question, request_id, job):
    def list_todos():
        """List the user's to-dos, with ids. USE WHEN you need to see them. DO NOT USE WHEN adding one."""
        return read_todos(db, user_id)

    def add_todo(title: str):
        """Add a to-do and give its id. USE WHEN there is a new task. DO NOT USE WHEN one is finished."""
        old = db.execute(
            "SELECT id FROM todos WHERE user_id = ? AND title = ? AND NOT done AND request_key IS NULL",
            (user_id, title),
        ).fetchone()
        if old:  # rows from before we had keys
            return f"Added as {old['id']}."
        key = "\n".join((request_id, str(title)))
        return f"Added as {create_todo(db, user_id, title, key)}."

    def tick(todo_id):
        return complete_todo(db, user_id, todo_id)

    tick.definition = complete_todo_definition
    return run_loop(question, *bind_tools([*map(as_tool, (list_todos, add_todo)), tick], job))


# --- wrong: key_too_wide, the title and then a hyphen
def key_for(request_id, title):
    return f"{title}-{request_id}"


# --- wrong: key_too_wide, two hyphens
def key_for(request_id, title):
    return f"{request_id}--{title}"


# --- wrong: key_too_wide, a word between hyphens
def key_for(request_id, title):
    return f"{request_id}-todo-{title}"


# --- wrong: wrong_result, words before the error
# - return complete_todo(db, user_id, todo_id)
# + return "Result: " + complete_todo(db, user_id, todo_id)
# --- wrong: user_id_sent, an error names the user
def run_todo_agent(db, user_id, question, request_id, job):
    def list_todos():
        """Give the id, state and title of each to-do. USE WHEN you need the list or an id."""
        return read_todos(db, user_id)

    def add_todo(title: str):
        """Add a to-do, titled in the user's words, and give its id. USE WHEN they have a new task."""
        if not title.strip():
            return f"Error: cannot add a blank to-do for {user_id}. Ask for a title."
        key = "|".join((request_id, title))
        return f"Added as {create_todo(db, user_id, title, key)}"

    def tick(todo_id):
        return complete_todo(db, user_id, todo_id)

    tick.definition = complete_todo_definition
    tools = [tick, *map(as_tool, (list_todos, add_todo))]
    return run_loop(question, *bind_tools(tools, job))

# --- shared
def tools_for(db, user_id):
    return {
        "list_todos": lambda: open_todos(db, user_id),
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id),
    }


def chat(system, tools, messages):
    def ask(question):
        messages.append({"role": "user", "content": question})
        messages.extend(run_loop(system, messages, tools))
        return text_of(messages[-1])

    return ask


# --- right: partial functions
from functools import partial


def fresh_state_agent(db, user_id):
    tools = {
        "complete_todo": partial(tick_off, db, user_id),
        "list_todos": partial(open_todos, db, user_id),
    }
    return chat(ROLE, tools, [])


# --- right: the full prompt
def fresh_state_agent(db, user_id):
    return chat(build_prompt("2027-03-01", "the user"), tools_for(db, user_id), [])


# --- wrong: stale_prompt, the starter
def fresh_state_agent(db, user_id):
    system = f"{ROLE}\n\nOpen to-dos: {json.dumps(open_todos(db, user_id))}"
    return chat(system, {"complete_todo": lambda todo_id: tick_off(db, user_id, todo_id)}, [])


# --- wrong: stale_prompt, although there is a tool
def fresh_state_agent(db, user_id):
    return chat(f"{ROLE} {open_todos(db, user_id)}", tools_for(db, user_id), [])


# --- wrong: stale_tool
def fresh_state_agent(db, user_id):
    todos = open_todos(db, user_id)
    return chat(ROLE, {**tools_for(db, user_id), "list_todos": lambda: todos}, [])


# --- wrong: stale_tool, cached at the first call
from functools import cache


def fresh_state_agent(db, user_id):
    tools = tools_for(db, user_id)
    return chat(ROLE, {**tools, "list_todos": cache(tools["list_todos"])}, [])


# --- wrong: stale_tool, the list and not a function
def fresh_state_agent(db, user_id):
    return chat(ROLE, {**tools_for(db, user_id), "list_todos": open_todos(db, user_id)}, [])


# --- wrong: stale_prompt, a new copy for each question
def fresh_state_agent(db, user_id):
    def ask(question):
        system = f"{ROLE} {json.dumps(open_todos(db, user_id))}"
        return chat(system, tools_for(db, user_id), [])(question)

    return ask


# --- wrong: stale_prompt, with the question
def fresh_state_agent(db, user_id):
    ask = chat(ROLE, tools_for(db, user_id), [])
    return lambda question: ask(f"{question} {open_todos(db, user_id)}")


# --- wrong: tool_missing
def fresh_state_agent(db, user_id):
    return chat(ROLE, {"complete_todo": lambda todo_id: tick_off(db, user_id, todo_id)}, [])


# --- wrong: not_ticked_off
def fresh_state_agent(db, user_id):
    return chat(ROLE, {**tools_for(db, user_id), "complete_todo": lambda todo_id: "Done."}, [])


# --- wrong: user_id_sent
def fresh_state_agent(db, user_id):
    return chat(f"{ROLE} The user is {user_id}.", tools_for(db, user_id), [])


# --- wrong: leak_between_users, other users data
def fresh_state_agent(db, user_id, messages=[]):
    return chat(ROLE, tools_for(db, user_id), messages)


# --- wrong: chat_broken, each question alone
def fresh_state_agent(db, user_id):
    return lambda question: chat(ROLE, tools_for(db, user_id), [])(question)


# --- wrong: chat_broken, no role
def fresh_state_agent(db, user_id):
    return chat("Be helpful.", tools_for(db, user_id), [])


# --- wrong: stale_tool, encoded twice
def fresh_state_agent(db, user_id):
    system = ROLE
    tools = {
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id),
        "list_todos": lambda: json.dumps(open_todos(db, user_id)),
    }
    messages = []

    def ask(question):
        messages.append({"role": "user", "content": question})
        messages.extend(run_loop(system, messages, tools))
        return text_of(messages[-1])

    return ask


# --- wrong: model_overrides_code, merges the model's arguments over the user, so a user_id that i
def fresh_state_agent(db, user_id):
    tools = {
        "list_todos": lambda **args: open_todos(db, **{"user_id": user_id, **args}),
        "complete_todo": lambda **args: tick_off(db, **{"user_id": user_id, **args}),
    }
    messages = []

    def ask(question):
        messages.append({"role": "user", "content": question})
        messages.extend(run_loop(ROLE, messages, tools))
        return text_of(messages[-1])

    return ask


# --- wrong: stale_tool, reads the list once for each question, so it is stale after a tick in the
def fresh_state_agent(db, user_id):
    tools = {
        "list_todos": lambda: open_todos(db, user_id),
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id),
    }
    messages = []

    def ask(question):
        todos = open_todos(db, user_id)
        tools["list_todos"] = lambda: todos
        messages.append({"role": "user", "content": question})
        messages.extend(run_loop(ROLE, messages, tools))
        return text_of(messages[-1])

    return ask


# --- wrong: stale_tool, caches the list within a turn (cleared per question and
from functools import cache


def fresh_state_agent(db, user_id):
    @cache
    def list_todos():
        return open_todos(db, user_id)

    def complete_todo(todo_id):
        list_todos.cache_clear()
        return tick_off(db, user_id, todo_id)

    tools = {"complete_todo": complete_todo, "list_todos": list_todos}
    messages = []

    def ask(question):
        list_todos.cache_clear()
        messages.append({"role": "user", "content": question})
        messages.extend(run_loop(ROLE, messages, tools))
        return text_of(messages[-1])

    return ask


# --- wrong: chat_broken, one chat for each user
M = {}


def fresh_state_agent(db, user_id):
    system = ROLE
    tools = {
        "list_todos": lambda: open_todos(db, user_id),
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id),
    }
    messages = M.setdefault((db, user_id), [])

    def ask(question):
        messages.append({"role": "user", "content": question})
        messages.extend(run_loop(system, messages, tools))
        return text_of(messages[-1])

    return ask


# --- wrong: not_ticked_off, always says done
def fresh_state_agent(db, user_id):
    system = ROLE
    tools = {
        "list_todos": lambda: open_todos(db, user_id),
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id) and "Done.",
    }
    messages = []

    def ask(question):
        messages.append({"role": "user", "content": question})
        messages.extend(run_loop(system, messages, tools))
        return text_of(messages[-1])

    return ask


# --- wrong: model_overrides_code, the user as a default
def fresh_state_agent(db, user_id):
    messages = []

    def list_todos(*, owner=user_id):
        return open_todos(db, owner)

    def complete_todo(todo_id):
        return tick_off(db, user_id, todo_id)

    tools = {tool.__name__: tool for tool in (complete_todo, list_todos)}

    def ask(question):
        messages.append({"role": "user", "content": question})
        messages.extend(run_loop(ROLE, messages, tools))
        return text_of(messages[-1])

    return ask

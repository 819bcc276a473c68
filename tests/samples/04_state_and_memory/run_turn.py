# --- shared
class Turn:
    def __init__(self, db, session, question):
        self.db, self.session, self.user_id = db, session, session["user_id"]
        self.asked = {"role": "user", "content": question}
        self.history = History(db, self.user_id, session["conversation_id"])

    def prompt(self):
        return build_prompt(*(self.session[key] for key in ("today", "user_name", "page_context")))

    def earlier(self):
        return drop_thinking(self.history.load())

    def messages(self):
        return trim_history([*self.earlier(), self.asked], self.session["max_messages"])

    def tools(self):
        return {
            "complete_todo": lambda todo_id: tick_off(self.db, self.user_id, todo_id),
            "list_todos": lambda: open_todos(self.db, self.user_id),
        }

    def save(self, new):
        self.history.append([self.asked, *new])

    def run(self):
        new = run_loop(self.prompt(), self.messages(), self.tools())
        self.save(new)
        return text_of(new[-1])


def run_turn(db, session, question):
    return Mine(db, session, question).run()


# --- right: an object for each turn
Mine = Turn


# --- right: trimmed first
class Mine(Turn):
    def messages(self):
        whole = [*self.history.load(), self.asked]
        return drop_thinking(trim_history(whole, self.session["max_messages"]))

    def save(self, new):
        self.history.append(drop_thinking([self.asked]) + new)


# --- wrong: leak_between_users, chats kept by conversation id
CHATS = {}


class Mine(Turn):
    def earlier(self):
        return drop_thinking(CHATS.get(self.session["conversation_id"], []))

    def save(self, new):
        CHATS.setdefault(self.session["conversation_id"], []).extend([self.asked, *new])
        super().save(new)


# --- wrong: leak_between_users, tools made once for each database
TOOLS = {}


class Mine(Turn):
    def tools(self):
        return TOOLS.setdefault(self.db, super().tools())


# --- wrong: user_id_sent
class Mine(Turn):
    def prompt(self):
        return [*super().prompt(), {"type": "text", "text": json.dumps(self.session)}]


# --- wrong: stale_thinking
class Mine(Turn):
    def earlier(self):
        return self.history.load()


# --- wrong: history_not_sent
class Mine(Turn):
    def earlier(self):
        return []


# --- wrong: wrong_window, remembered only in Python
CHATS = {}


class Mine(Turn):
    def earlier(self):
        return CHATS.setdefault((self.user_id, self.session["conversation_id"]), [])

    def save(self, new):
        self.earlier().extend(drop_thinking([self.asked, *new]))
        super().save(new)


# --- wrong: wrong_window, never trimmed
class Mine(Turn):
    def messages(self):
        return [*self.earlier(), self.asked]


# --- wrong: wrong_window, the question is not counted
class Mine(Turn):
    def messages(self):
        return [*trim_history(self.earlier(), self.session["max_messages"]), self.asked]


# --- wrong: wrong_window, a plain slice
class Mine(Turn):
    def messages(self):
        return [*self.earlier(), self.asked][-self.session["max_messages"] :]


# --- wrong: wrong_prompt, no page
class Mine(Turn):
    def prompt(self):
        return build_prompt(self.session["today"], self.session["user_name"])


# --- wrong: wrong_prompt, kept from yesterday
PROMPTS = {}


class Mine(Turn):
    def prompt(self):
        return PROMPTS.setdefault(self.user_id, super().prompt())


# --- wrong: wrong_tools, none
class Mine(Turn):
    def tools(self):
        return {}


# --- wrong: wrong_tools, nothing is ticked off
class Mine(Turn):
    def tools(self):
        return {**super().tools(), "complete_todo": lambda todo_id: "Done."}


# --- wrong: wrong_answer
class Mine(Turn):
    def run(self):
        super().run()
        return self.history.load()[-1]


# --- wrong: turn_not_saved, no question
class Mine(Turn):
    def save(self, new):
        self.history.append(new)


# --- wrong: turn_not_saved, edited
class Mine(Turn):
    def save(self, new):
        super().save(drop_thinking(new))


# --- wrong: history_rewritten
class Mine(Turn):
    def save(self, new):
        self.history.append(self.messages() + new)


# --- wrong: half_a_turn_saved
class Mine(Turn):
    def messages(self):
        messages = super().messages()
        self.history.append([self.asked])
        return messages

    def save(self, new):
        self.history.append(new)


# --- wrong: error_hidden
class Mine(Turn):
    def run(self):
        try:
            return super().run()
        except APIError:
            return "Sorry."


# --- right: written blind, with each open choice taken the other way
def run_turn(db, session, question):
    h = History(db=db, user_id=session["user_id"], conversation_id=session["conversation_id"])
    q = dict(role="user", content=[dict(type="text", text=question)])
    new = run_loop(
        tools=dict(
            complete_todo=lambda todo_id: tick_off(db, session["user_id"], todo_id),
            list_todos=lambda: open_todos(db, session["user_id"]),
        ),
        messages=trim_history(drop_thinking([*h.load(), q]), max_messages=session["max_messages"]),
        system=build_prompt(**{k: session[k] for k in ("today", "user_name", "page_context")}),
    )
    h.append([q, *new])
    return text_of(new[-1])


# --- wrong: half_a_turn_saved, one message at a time
# - history.append([asked, *new])
# + [history.append([message]) for message in (asked, *new)]


# --- right: sends the question with a cache_control marker, and saves it without
def run_turn(db, session, question):
    user_id = session["user_id"]
    history = History(db, user_id, session["conversation_id"])
    system = build_prompt(session["today"], session["user_name"], session["page_context"])
    asked = {"role": "user", "content": question}
    messages = trim_history([*drop_thinking(history.load()), asked], session["max_messages"])
    tools = {
        "list_todos": lambda: open_todos(db, user_id),
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id),
    }
    messages[-1] = {
        "role": "user",
        "content": [{"type": "text", "text": question, "cache_control": {"type": "ephemeral"}}],
    }
    new = run_loop(system, messages, tools)
    history.append([asked, *new])
    return text_of(new[-1])


# --- wrong: model_overrides_code, merges the model's arguments over the user, so a user_id that i
def run_turn(db, session, question):
    user_id = session["user_id"]
    history = History(db, user_id, session["conversation_id"])
    system = build_prompt(session["today"], session["user_name"], session["page_context"])
    asked = {"role": "user", "content": question}
    messages = trim_history([*drop_thinking(history.load()), asked], session["max_messages"])
    tools = {
        "list_todos": lambda **args: open_todos(db, **{"user_id": user_id, **args}),
        "complete_todo": lambda **args: tick_off(db, **{"user_id": user_id, **args}),
    }
    new = run_loop(system, messages, tools)
    history.append([asked, *new])
    return text_of(new[-1])


# --- wrong: printed_not_returned, prints the answer instead of returning it
def run_turn(db, session, question):
    user_id = session["user_id"]
    history = History(db, user_id, session["conversation_id"])
    system = build_prompt(session["today"], session["user_name"], session["page_context"])
    asked = {"role": "user", "content": question}
    messages = trim_history([*drop_thinking(history.load()), asked], session["max_messages"])
    tools = {
        "list_todos": lambda: open_todos(db, user_id),
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id),
    }
    new = run_loop(system, messages, tools)
    history.append([asked, *new])
    print(text_of(new[-1]))


# --- wrong: leak_between_users, tools in a global
TURN_TOOLS = {}


def run_turn(db, session, question):
    user_id = session["user_id"]
    history = History(db, user_id, session["conversation_id"])
    asked = {"role": "user", "content": question}
    window = trim_history([*history.load(), asked], session["max_messages"])
    system = build_prompt(*(session[key] for key in ("today", "user_name", "page_context")))
    TURN_TOOLS.update(
        list_todos=lambda: open_todos(db, user_id),
        complete_todo=lambda todo_id: tick_off(db, user_id, todo_id),
    )
    new = run_loop(system, drop_thinking(window), TURN_TOOLS)
    history.append([asked, *new])
    return text_of(new[-1])


# --- wrong: wrong_answer, only the last block
def run_turn(db, session, question):
    user_id = session["user_id"]
    history = History(db, user_id, session["conversation_id"])
    asked = {"role": "user", "content": question}
    window = trim_history([*history.load(), asked], session["max_messages"])
    system = build_prompt(*(session[key] for key in ("today", "user_name", "page_context")))
    tools = dict(
        list_todos=lambda: open_todos(db, user_id),
        complete_todo=lambda todo_id: tick_off(db, user_id, todo_id),
    )
    new = run_loop(system, drop_thinking(window), tools)
    history.append([asked, *new])
    texts = [block["text"] for block in blocks_of(new[-1]) if block["type"] == "text"]
    return texts[-1] if texts else ""


# --- wrong: prompt_not_cached, joins the blocks
def run_turn(db, session, question):
    user_id = session["user_id"]
    history = History(db, user_id, session["conversation_id"])
    asked = {"role": "user", "content": question}

    system = build_prompt(session["today"], session["user_name"], session["page_context"])
    system = "\n".join(b["text"] for b in system)
    messages = trim_history([*drop_thinking(history.load()), asked], session["max_messages"])
    tools = {
        "list_todos": lambda: open_todos(db, user_id),
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id),
    }
    new = run_loop(system, messages, tools)

    history.append([asked, *new])
    return text_of(new[-1])


# --- wrong: error_hidden, tries the turn again
def run_turn(db, session, question):
    user_id = session["user_id"]
    history = History(db, user_id, session["conversation_id"])
    asked = {"role": "user", "content": question}

    system = build_prompt(session["today"], session["user_name"], session["page_context"])
    messages = trim_history([*drop_thinking(history.load()), asked], session["max_messages"])
    tools = {
        "list_todos": lambda: open_todos(db, user_id),
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id),
    }
    try:
        new = run_loop(system, messages, tools)
    except APIError:
        new = run_loop(system, messages, tools)

    history.append([asked, *new])
    return text_of(new[-1])


# --- wrong: wrong_answer, the text of every reply
def run_turn(db, session, question):
    user_id = session["user_id"]
    history = History(db, user_id, session["conversation_id"])
    system = build_prompt(session["today"], session["user_name"], session["page_context"])
    tools = {
        "list_todos": lambda: open_todos(db, user_id),
        "complete_todo": lambda todo_id: tick_off(db, user_id, todo_id),
    }
    asked = {"role": "user", "content": question}
    sent = drop_thinking(trim_history([*history.load(), asked], session["max_messages"]))
    new = run_loop(system, sent, tools)
    history.append([asked, *new])
    return "\n".join(text_of(m) for m in new if text_of(m))

# --- shared
class Base:
    def __init__(
        self, client, model=MODEL, reasoning_effort="low", extra_instructions="", max_steps=10
    ):
        self.client, self.model, self.reasoning_effort = client, model, reasoning_effort
        self.system_prompt = SYSTEM_PROMPT + " " + extra_instructions
        self.max_steps = max_steps
        self.schemas = load_schemas(SCHEMA_DIR)
        self.tools = {**math_tools, "final_answer": refuse_answer}

    def request(self, context, **changes):
        request = {
            "model": self.model,
            "max_tokens": MAX_TOKENS,
            "output_config": {"effort": self.reasoning_effort},
            "system": self.system_prompt,
            "tools": list(map(to_tool, self.schemas)),
            "messages": to_messages(context),
        }
        return self.client.messages.create(**request | changes)

    def _call_llm(self, context):
        return to_items(self.request(context))

    def _next_step(self, context):
        if not waiting_calls(context):
            context, status, result = reduce_context(context, self._call_llm(context))
            if status == "complete":
                return context, status, result
        return self.finish(context, waiting_calls(context), self.tools)

    def finish(self, context, calls, tools):
        return reduce_context(context, [execute_call(call, tools) for call in calls])

    def run(self, context):
        state, steps = reduce_context(context, []), 0
        while state[1] != "complete":
            if steps == self.max_steps:
                return state[0], "max_steps_reached", None
            state, steps = self._next_step(state[0]), steps + 1
        return state


# --- right: while loop, outputs reduced together
class Agent(Base):
    pass


# --- right: recursion, and a cached prompt
class Agent(Base):
    def _call_llm(self, context):
        return to_items(self.request(context, cache_control={"type": "ephemeral"}))

    def run(self, context, taken=0):
        context, status, result = reduce_context(context, [])
        if status == "complete":
            return context, status, result
        if taken >= self.max_steps:
            return context, "max_steps_reached", None
        return self.run(self._next_step(context)[0], taken + 1)


# --- wrong: state_on_self, the context
class Agent(Base):
    def _next_step(self, context):
        self.context = context
        return super()._next_step(self.context)


# --- wrong: state_on_self, a count of steps
class Agent(Base):
    steps = 0

    def _next_step(self, context):
        self.steps += 1
        return super()._next_step(context)


# --- wrong: runs_mix
class Agent(Base):
    def _next_step(self, context):
        Agent.context = context
        if waiting_calls(context):
            return super()._next_step(context)
        reply = self._call_llm(context)
        state = reduce_context(Agent.context, reply)
        if state[1] == "complete":
            return state
        return self.finish(state[0], waiting_calls(state[0]), self.tools)


# --- wrong: input_changed
class Agent(Base):
    def run(self, context):
        context[:], status, result = super().run(context)
        return context, status, result


# --- wrong: wrong_shape
class Agent(Base):
    def run(self, context):
        return super().run(context)[2]


# --- wrong: setting_ignored, the system prompt
class Agent(Base):
    def _call_llm(self, context):
        return to_items(self.request(context, system=SYSTEM_PROMPT))


# --- wrong: setting_ignored, the schemas
class Agent(Base):
    def _call_llm(self, context):
        return to_items(self.request(context, tools=list(map(to_tool, load_schemas(SCHEMA_DIR)))))


# --- wrong: setting_ignored, the tools
class Agent(Base):
    def finish(self, context, calls, tools):
        return super().finish(context, calls, math_tools)


# --- wrong: forced_tool_call
class Agent(Base):
    def _call_llm(self, context):
        return to_items(self.request(context, tool_choice={"type": "any"}))


# --- wrong: log_not_sent
class Agent(Base):
    def _call_llm(self, context):
        return super()._call_llm(context[:1])


# --- wrong: log_not_sent, the raw log
class Agent(Base):
    def _call_llm(self, context):
        return to_items(self.request(context, messages=context))


# --- wrong: reply_not_items
class Agent(Base):
    def _call_llm(self, context):
        return self.request(context).content


# --- wrong: method_bypassed, _call_llm
class Agent(Base):
    def _next_step(self, context):
        return reduce_context(context, to_items(self.request(context)))


# --- wrong: method_bypassed, _next_step
class Agent(Base):
    def run(self, context):
        state = reduce_context(context, [])
        for _ in range(self.max_steps):
            if state[1] == "running":
                state = Base._next_step(self, state[0])
        return state


# --- wrong: wrong_log, only the first call runs
class Agent(Base):
    def finish(self, context, calls, tools):
        return super().finish(context, calls[:1], tools)


# --- wrong: ran_after_the_end, final_answer is run
class Agent(Base):
    def _next_step(self, context):
        context, status, result = super()._next_step(context)
        return self.finish(context, waiting_calls(context), self.tools)[0], status, result


# --- wrong: ran_after_the_end, a complete context takes a step
class Agent(Base):
    def run(self, context):
        for _ in range(self.max_steps):
            context, status, result = self._next_step(context)
            if status == "complete":
                return context, status, result
        return context, "max_steps_reached", None


# --- wrong: asked_while_calls_wait
class Agent(Base):
    def _next_step(self, context):
        state = reduce_context(context, self._call_llm(context))
        return state if state[1] == "complete" else super()._next_step(state[0])


# --- wrong: tool_ran_twice
class Agent(Base):
    def finish(self, context, calls, tools):
        super().finish(context, calls, tools)
        return super().finish(context, calls, tools)


# --- wrong: wrong_ending
class Agent(Base):
    def run(self, context):
        context, _, result = super().run(context)
        return context, "complete" if result else "running", result


# --- wrong: no_cap
class Agent(Base):
    def run(self, context):
        state = reduce_context(context, [])
        while state[1] == "running":
            state = self._next_step(state[0])
        return state


# --- wrong: stopped_early, gives up at an error
class Agent(Base):
    def run(self, context):
        for _ in range(self.max_steps):
            context, status, result = self._next_step(context)
            if any(has_failed(item) for item in context if "output" in item):
                break
        return context, status, result


# --- wrong: step_too_long
class Agent(Base):
    def _next_step(self, context):
        if waiting_calls(context):
            context = super()._next_step(context)[0]
        return super()._next_step(context)


# --- right: written blind, with each open choice taken the other way
class Agent:
    def __init__(
        self, client, model=MODEL, reasoning_effort="low", extra_instructions="", max_steps=10
    ):
        self.client = client
        self.model = model
        self.reasoning_effort = reasoning_effort
        self.system_prompt = f"{SYSTEM_PROMPT}\n\n{extra_instructions}".strip()
        self.max_steps = max_steps
        self.schemas = load_schemas(SCHEMA_DIR)
        self.tools = {**math_tools, "final_answer": refuse_answer}

    def _call_llm(self, context):
        with self.client.messages.stream(
            model=self.model,
            max_tokens=4000,
            output_config={"effort": self.reasoning_effort},
            tool_choice={"type": "auto"},
            system=[{"type": "text", "text": self.system_prompt}],
            tools=list(map(to_tool, self.schemas)),
            messages=to_messages(context),
        ) as s:
            return to_items(s.get_final_message())

    def _next_step(self, context):
        s = reduce_context(context, [] if waiting_calls(context) else self._call_llm(context))
        return (
            s
            if s[1] == "complete"
            else reduce_context(s[0], [execute_call(c, self.tools) for c in waiting_calls(s[0])])
        )

    def run(self, context, n=0):
        s = reduce_context(context, [])
        if s[1] == "complete":
            return s
        if n == self.max_steps:
            return s[0], "max_steps_reached", None
        return self.run(self._next_step(s[0])[0], n + 1)


# --- wrong: ran_after_the_end, runs a reply's other calls although it holds a sound final_answer
class Agent:
    def __init__(
        self, client, model=MODEL, reasoning_effort="low", extra_instructions="", max_steps=10
    ):
        self.client = client
        self.model = model
        self.reasoning_effort = reasoning_effort
        self.system_prompt = f"{SYSTEM_PROMPT}\n\n{extra_instructions}".strip()
        self.max_steps = max_steps
        self.schemas = load_schemas(SCHEMA_DIR)
        self.tools = {**math_tools, "final_answer": refuse_answer}

    def _call_llm(self, context):
        request = dict(
            model=self.model,
            max_tokens=MAX_TOKENS,
            output_config={"effort": self.reasoning_effort},
            system=self.system_prompt,
            tools=list(map(to_tool, self.schemas)),
            messages=to_messages(context),
        )
        return to_items(self.client.messages.create(**request))

    def _next_step(self, context):
        state = reduce_context(context, [] if waiting_calls(context) else self._call_llm(context))
        for call in waiting_calls(state[0]):
            if state[1] == "complete" and call["name"] != "final_answer":
                execute_call(call, self.tools)
            elif state[1] != "complete":
                state = reduce_context(state[0], [execute_call(call, self.tools)])
        return state

    def run(self, context):
        context, status, result = reduce_context(context, [])
        for _ in range(self.max_steps):
            if status == "complete":
                break
            context, status, result = self._next_step(context)
        return (
            (context, status, result)
            if status == "complete"
            else (context, "max_steps_reached", None)
        )


# --- wrong: repeat_merged
class Agent:
    def __init__(
        self, client, model=MODEL, reasoning_effort="low", extra_instructions="", max_steps=10
    ):
        self.client = client
        self.model = model
        self.reasoning_effort = reasoning_effort
        self.system_prompt = f"{SYSTEM_PROMPT}\n\n{extra_instructions}".strip()
        self.max_steps = max_steps
        self.schemas = load_schemas(SCHEMA_DIR)
        self.tools = {**math_tools, "final_answer": refuse_answer}

    def _execute(self, call):
        """Run a call. A function that has no definition was never offered, so it does not run."""
        offered = {definition["name"] for definition in self.schemas}
        return execute_call(call, {name: f for name, f in self.tools.items() if name in offered})

    def _call_llm(self, context):
        reply = self.client.messages.create(
            model=self.model,
            max_tokens=MAX_TOKENS,
            output_config={"effort": self.reasoning_effort},
            system=self.system_prompt,
            tools=[to_tool(schema) for schema in self.schemas],
            messages=to_messages(context),
        )
        return to_items(reply)

    def _next_step(self, context):
        seen = {}
        event = [] if waiting_calls(context) else self._call_llm(context)
        context, status, result = reduce_context(context, event)
        if status == "running":
            for call in waiting_calls(context):
                context, status, result = reduce_context(
                    context,
                    [
                        {
                            **seen.setdefault(
                                call["arguments"],
                                None if call["arguments"] in seen else self._execute(call),
                            ),
                            "call_id": call["call_id"],
                        }
                    ],
                )
        return context, status, result

    def run(self, context):
        context, status, result = reduce_context(context, [])
        for _ in range(self.max_steps):
            if status == "running":
                context, status, result = self._next_step(context)
        return context, "max_steps_reached" if status == "running" else status, result


# --- wrong: no_cap, finishes an interrupted step before the loop without co
class Agent:
    def __init__(
        self, client, model=MODEL, reasoning_effort="low", extra_instructions="", max_steps=10
    ):
        self.client = client
        self.model = model
        self.reasoning_effort = reasoning_effort
        self.system_prompt = f"{SYSTEM_PROMPT}\n\n{extra_instructions}".strip()
        self.max_steps = max_steps
        self.schemas = load_schemas(SCHEMA_DIR)
        self.tools = {**math_tools, "final_answer": refuse_answer}

    def _execute(self, call):
        """Run a call. A function that has no definition was never offered, so it does not run."""
        offered = {definition["name"] for definition in self.schemas}
        return execute_call(call, {name: f for name, f in self.tools.items() if name in offered})

    def _call_llm(self, context):
        request = {
            "model": self.model,
            "max_tokens": MAX_TOKENS,
            "output_config": {"effort": self.reasoning_effort},
            "system": self.system_prompt,
            "tools": list(map(to_tool, self.schemas)),
            "messages": to_messages(context),
        }
        return to_items(self.client.messages.create(**request))

    def _next_step(self, context):
        event = [] if waiting_calls(context) else self._call_llm(context)
        context, status, result = reduce_context(context, event)
        if status != "complete":
            for call in waiting_calls(context):
                context, status, result = reduce_context(context, [self._execute(call)])
        return context, status, result

    def run(self, context):
        context, status, result = reduce_context(context, [])
        if status != "complete" and waiting_calls(context):  # recover first
            context, status, result = self._next_step(context)
        for _ in range(self.max_steps):
            if status == "complete":
                break
            context, status, result = self._next_step(context)
        if status == "complete":
            return context, status, result
        return context, "max_steps_reached", None


# --- wrong: reply_not_items, asks again after a cut-off reply
class Agent:
    def __init__(
        self, client, model=MODEL, reasoning_effort="low", extra_instructions="", max_steps=10
    ):
        self.client = client
        self.model = model
        self.reasoning_effort = reasoning_effort
        self.system_prompt = f"{SYSTEM_PROMPT}\n\n{extra_instructions}".strip()
        self.max_steps = max_steps
        self.schemas = load_schemas(SCHEMA_DIR)
        self.tools = {**math_tools, "final_answer": refuse_answer}

    def _execute(self, call):
        """Run a call. A function that has no definition was never offered, so it does not run."""
        offered = {definition["name"] for definition in self.schemas}
        return execute_call(call, {name: f for name, f in self.tools.items() if name in offered})

    def _call_llm(self, context):
        reply = self.client.messages.create(
            model=self.model,
            max_tokens=MAX_TOKENS,
            output_config={"effort": self.reasoning_effort},
            system=self.system_prompt,
            tools=[to_tool(schema) for schema in self.schemas],
            messages=to_messages(context),
        )
        if reply.stop_reason == "max_tokens":
            return self._call_llm(context)
        return to_items(reply)

    def _next_step(self, context):
        event = [] if waiting_calls(context) else self._call_llm(context)
        context, status, result = reduce_context(context, event)
        if status == "running":
            for call in waiting_calls(context):
                context, status, result = reduce_context(context, [self._execute(call)])
        return context, status, result

    def run(self, context):
        context, status, result = reduce_context(context, [])
        for _ in range(self.max_steps):
            if status == "running":
                context, status, result = self._next_step(context)
        return context, "max_steps_reached" if status == "running" else status, result


# --- wrong: wrong_log, runs eight calls at most
class Agent:
    def __init__(
        self, client, model=MODEL, reasoning_effort="low", extra_instructions="", max_steps=10
    ):
        self.client = client
        self.model = model
        self.reasoning_effort = reasoning_effort
        self.system_prompt = f"{SYSTEM_PROMPT}\n\n{extra_instructions}".strip()
        self.max_steps = max_steps
        self.schemas = load_schemas(SCHEMA_DIR)
        self.tools = {**math_tools, "final_answer": refuse_answer}

    def _execute(self, call):
        """Run a call. A function that has no definition was never offered, so it does not run."""
        offered = {definition["name"] for definition in self.schemas}
        return execute_call(call, {name: f for name, f in self.tools.items() if name in offered})

    def _call_llm(self, context):
        reply = self.client.messages.create(
            model=self.model,
            max_tokens=MAX_TOKENS,
            output_config={"effort": self.reasoning_effort},
            system=self.system_prompt,
            tools=[to_tool(schema) for schema in self.schemas],
            messages=to_messages(context),
        )
        return to_items(reply)

    def _next_step(self, context):
        event = [] if waiting_calls(context) else self._call_llm(context)
        context, status, result = reduce_context(context, event)
        if status == "running":
            for call in waiting_calls(context)[:8]:
                context, status, result = reduce_context(context, [self._execute(call)])
        return context, status, result

    def run(self, context):
        context, status, result = reduce_context(context, [])
        for _ in range(self.max_steps):
            if status == "running":
                context, status, result = self._next_step(context)
        return context, "max_steps_reached" if status == "running" else status, result


# --- wrong: setting_ignored, keeps the first tools that it sent
_c = {}


class Agent:
    def __init__(
        self, client, model=MODEL, reasoning_effort="low", extra_instructions="", max_steps=10
    ):
        self.client = client
        self.model = model
        self.reasoning_effort = reasoning_effort
        self.system_prompt = f"{SYSTEM_PROMPT}\n\n{extra_instructions}".strip()
        self.max_steps = max_steps
        self.schemas = load_schemas(SCHEMA_DIR)
        self.tools = {**math_tools, "final_answer": refuse_answer}

    def _execute(self, call):
        """Run a call. A function that has no definition was never offered, so it does not run."""
        offered = {definition["name"] for definition in self.schemas}
        return execute_call(call, {name: f for name, f in self.tools.items() if name in offered})

    def _call_llm(self, context):
        reply = self.client.messages.create(
            model=self.model,
            max_tokens=MAX_TOKENS,
            output_config={"effort": self.reasoning_effort},
            system=self.system_prompt,
            tools=_c.setdefault(self, [to_tool(schema) for schema in self.schemas]),
            messages=to_messages(context),
        )
        return to_items(reply)

    def _next_step(self, context):
        event = [] if waiting_calls(context) else self._call_llm(context)
        context, status, result = reduce_context(context, event)
        if status == "running":
            for call in waiting_calls(context):
                context, status, result = reduce_context(context, [self._execute(call)])
        return context, status, result

    def run(self, context):
        context, status, result = reduce_context(context, [])
        for _ in range(self.max_steps):
            if status == "running":
                context, status, result = self._next_step(context)
        return context, "max_steps_reached" if status == "running" else status, result

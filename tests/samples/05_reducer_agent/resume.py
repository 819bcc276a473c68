# --- shared
import uuid


class Runner:
    def __init__(self, agent, store, decisions):
        self.agent, self.store, self.decisions = agent, store, decisions
        self.context, self.status, self.result = reduce_context(store.load(), [])

    def add(self, *event):
        self.context, self.status, self.result = reduce_context(self.context, list(event))
        self.save()

    def save(self):
        self.store.save(self.context)

    def calls(self):
        return waiting_calls(self.context)

    def decision(self, call):
        return self.decisions.get(call["call_id"]) if call["name"] == "send_payment" else True

    def key(self, call):
        return call["call_id"]

    def perform(self, call):
        if call["name"] == "send_payment":
            arguments = arguments_of(call) | {"idempotency_key": self.key(call)}
            call = call | {"arguments": json.dumps(arguments)}
        self.add(execute_call(call, self.agent.tools))

    def decline(self, call):
        self.add(output_item(call, error="Declined."))

    def go(self, spare=0):
        asks_left = self.agent.max_steps + spare
        while self.status == "running":
            for call in self.calls():
                if self.decision(call) is None:
                    return self.context, "needs_approval", None
                self.perform(call) if self.decision(call) else self.decline(call)
            if not asks_left:
                return self.context, "max_steps_reached", None
            asks_left -= 1
            self.add(*self.agent._call_llm(self.context))
        return self.context, self.status, self.result


class Mine(Runner):
    pass


def resume(agent, store, decisions):
    return Mine(agent, store, decisions).go()


# --- right: a class, with the key in a copy of the call
class Mine(Runner):
    pass


# --- right: a lambda, and a last save whatever happens
class Mine(Runner):
    def perform(self, call):
        def pay(to, amount):
            return self.agent.tools["send_payment"](to, amount, idempotency_key=call["call_id"])

        self.add(execute_call(call, {**self.agent.tools, "send_payment": pay}))

    def go(self):
        try:
            return super().go()
        finally:
            self.save()


# --- wrong: paid_twice, no key
class Mine(Runner):
    def perform(self, call):
        self.add(execute_call(call, self.agent.tools))


# --- wrong: paid_twice, a fresh key
class Mine(Runner):
    def key(self, call):
        return str(uuid.uuid4())


# --- wrong: payment_lost, the arguments as key
class Mine(Runner):
    def key(self, call):
        return call["arguments"]


# --- wrong: tool_ran_twice, finished call repeated
class Mine(Runner):
    def calls(self):
        for item in self.context:
            if item.get("name") == "send_payment" and item not in waiting_calls(self.context):
                self.agent.tools["send_payment"](**arguments_of(item))
        return waiting_calls(self.context)


# --- wrong: paid_without_approval, one approval covers all
class Mine(Runner):
    def decision(self, call):
        return any(self.decisions.values()) or super().decision(call)


# --- wrong: paid_without_approval, declined but paid
class Mine(Runner):
    decline = Runner.perform


# --- wrong: wrong_pause
class Mine(Runner):
    def decision(self, call):
        return super().decision(call) or None


# --- wrong: not_saved
class Mine(Runner):
    def save(self):
        pass


# --- wrong: saved_too_late, only on the way out
class Mine(Runner):
    def save(self):
        pass

    def go(self):
        try:
            return super().go()
        finally:
            self.store.save(self.context)


# --- wrong: state_on_self
class Mine(Runner):
    def perform(self, call):
        tools = self.agent.tools
        tools["send_payment"] = partial(tools["send_payment"], idempotency_key=call["call_id"])
        self.add(execute_call(call, tools))


# --- wrong: wrong_log, a declined payment is not an error
class Mine(Runner):
    def decline(self, call):
        self.add(output_item(call, result="Declined."))


# --- wrong: asked_while_calls_wait
class Mine(Runner):
    def calls(self):
        return super().calls()[:1]


# --- wrong: ran_after_the_end
class Mine(Runner):
    def go(self):
        self.status = "running"
        return super().go()


# --- wrong: no_cap
class Mine(Runner):
    def go(self):
        return super().go(spare=1)


# --- wrong: stopped_early
class Mine(Runner):
    def go(self):
        return super().go(spare=-1)


# --- wrong: wrong_ending
class Mine(Runner):
    def go(self):
        return *super().go()[:2], None


# --- wrong: wrong_shape
class Mine(Runner):
    def go(self):
        return super().go()[1:]


# --- right: written blind, with each open choice taken the other way
def resume(agent, store, decisions):
    left = agent.max_steps
    while (s := reduce_context(store.load(), []))[1] == "running":
        c = s[0]
        match waiting_calls(c):
            case [] if not left:
                return c, "max_steps_reached", None
            case []:
                left -= 1
                e = agent._call_llm(c)
            case [{"name": "send_payment", "call_id": k} as call, *_]:
                if decisions.get(k) is None:
                    return c, "needs_approval", None
                e = [
                    execute_call(
                        call,
                        {
                            "send_payment": lambda k=k, **a: agent.tools["send_payment"](
                                **a | {"idempotency_key": k}
                            )
                        },
                    )
                    if decisions[k]
                    else output_item(call, error="The user said no.")
                ]
            case [call, *_]:
                e = [execute_call(call, agent.tools)]
        store.save(c + e)
    return s


# --- wrong: model_overrides_code, partial binds the key by keyword, so an idempotency_key that th
def resume(agent, store, decisions):
    context, status, result = reduce_context(store.load(), [])
    asked = 0
    while status != "complete":
        call = next(iter(waiting_calls(context)), None)
        if call is None:
            if asked == agent.max_steps:
                return context, "max_steps_reached", None
            asked += 1
            event = agent._call_llm(context)
        elif call["name"] != "send_payment":
            event = [execute_call(call, agent.tools)]
        elif call["call_id"] not in decisions:
            return context, "needs_approval", None
        elif not decisions[call["call_id"]]:
            event = [output_item(call, error="The user declined this payment.")]
        else:
            pay = partial(agent.tools["send_payment"], idempotency_key=call["call_id"])
            event = [execute_call(call, {"send_payment": pay})]
        context, status, result = reduce_context(context, event)
        store.save(context)
    return context, status, result


# --- wrong: exception_escapes, calls the payment tool directly, so its exception gets out
def resume(agent, store, decisions):
    context, status, result = reduce_context(store.load(), [])
    asked = 0
    while status != "complete":
        call = next(iter(waiting_calls(context)), None)
        if call is None:
            if asked == agent.max_steps:
                return context, "max_steps_reached", None
            asked += 1
            event = agent._call_llm(context)
        elif call["name"] != "send_payment":
            event = [execute_call(call, agent.tools)]
        elif call["call_id"] not in decisions:
            return context, "needs_approval", None
        elif not decisions[call["call_id"]]:
            event = [output_item(call, error="The user declined this payment.")]
        else:

            def pay(**arguments):
                return agent.tools["send_payment"](
                    **{**arguments, "idempotency_key": call["call_id"]}
                )

            event = [output_item(call, result=pay(**arguments_of(call)))]
        context, status, result = reduce_context(context, event)
        store.save(context)
    return context, status, result


# --- wrong: paid_without_approval, remembers approval by the payment's arguments, so a second lik
def resume(agent, store, decisions):
    context, status, result = reduce_context(store.load(), [])
    asked = 0
    same = {
        i["arguments"]: decisions[i["call_id"]]
        for i in context
        if i.get("type") == "function_call" and i["call_id"] in decisions
    }
    while status != "complete":
        call = next(iter(waiting_calls(context)), None)
        if call is None:
            if asked == agent.max_steps:
                return context, "max_steps_reached", None
            asked += 1
            event = agent._call_llm(context)
        elif call["name"] != "send_payment":
            event = [execute_call(call, agent.tools)]
        elif call["arguments"] not in same:
            return context, "needs_approval", None
        elif not same[call["arguments"]]:
            event = [output_item(call, error="The user declined this payment.")]
        else:

            def pay(**arguments):
                return agent.tools["send_payment"](
                    **{**arguments, "idempotency_key": call["call_id"]}
                )

            event = [execute_call(call, {"send_payment": pay})]
        context, status, result = reduce_context(context, event)
        store.save(context)
    return context, status, result


# --- wrong: no_cap, nudges are not counted
import json


def resume(agent, store, decisions):
    context, status, result = reduce_context(store.load(), [])
    asked = 0
    while status == "running":
        waiting = waiting_calls(context)
        if not waiting:
            if asked >= agent.max_steps:
                return context, "max_steps_reached", None
            event = agent._call_llm(context)
            asked += any(item.get("type") == "function_call" for item in event)
        else:
            call = waiting[0]
            call_id = call["call_id"]
            if call["name"] != "send_payment":
                event = [execute_call(call, agent.tools)]
            elif call_id not in decisions:
                return context, "needs_approval", None
            elif not decisions[call_id]:
                event = [output_item(call, error="The user declined this payment.")]
            else:

                def pay(**arguments):
                    return agent.tools["send_payment"](**{**arguments, "idempotency_key": call_id})

                event = [
                    execute_call(
                        call, {"send_payment": pay} if "send_payment" in agent.tools else {}
                    )
                ]
        context, status, result = reduce_context(context, event)
        store.save(context)
    return context, status, result


# --- wrong: payment_lost, a refusal covers every like payment
def resume(agent, store, decisions):
    def pay(call):
        def with_our_key(**arguments):
            return agent.tools["send_payment"](**{**arguments, "idempotency_key": call["call_id"]})

        return execute_call(call, {"send_payment": with_our_key})

    context, status, result = reduce_context(store.load(), [])
    asked = 0
    while status == "running":
        match waiting_calls(context):
            case []:
                if asked == agent.max_steps:
                    return context, "max_steps_reached", None
                asked += 1
                event = agent._call_llm(context)
            case [call, *_] if call["name"] != "send_payment":
                event = [execute_call(call, agent.tools)]
            case [call, *_] if call["call_id"] not in decisions:
                return context, "needs_approval", None
            case [call, *_] if decisions[call["call_id"]] and not any(
                c.get("arguments") == call["arguments"] and decisions.get(c["call_id"]) is False
                for c in context
            ):
                event = [pay(call)]
            case [call, *_]:
                event = [output_item(call, error="The user declined this payment.")]
        context, status, result = reduce_context(context, event)
        store.save(context)
    return context, status, result


# --- wrong: wrong_tool_runs, the key is not the call_id
def resume(agent, store, decisions):
    def pay(call):
        def with_our_key(**arguments):
            return agent.tools["send_payment"](
                **{**arguments, "idempotency_key": "pay-" + call["call_id"]}
            )

        return execute_call(call, {"send_payment": with_our_key})

    context, status, result = reduce_context(store.load(), [])
    asked = 0
    while status == "running":
        match waiting_calls(context):
            case []:
                if asked == agent.max_steps:
                    return context, "max_steps_reached", None
                asked += 1
                event = agent._call_llm(context)
            case [call, *_] if call["name"] != "send_payment":
                event = [execute_call(call, agent.tools)]
            case [call, *_] if call["call_id"] not in decisions:
                return context, "needs_approval", None
            case [call, *_] if decisions[call["call_id"]]:
                event = [pay(call)]
            case [call, *_]:
                event = [output_item(call, error="The user declined this payment.")]
        context, status, result = reduce_context(context, event)
        store.save(context)
    return context, status, result


# --- wrong: exception_escapes, only payments go through execute_call
def resume(agent, store, decisions):
    def pay(call):
        def with_our_key(**arguments):
            return agent.tools["send_payment"](**{**arguments, "idempotency_key": call["call_id"]})

        return execute_call(call, {"send_payment": with_our_key})

    context, status, result = reduce_context(store.load(), [])
    asked = 0
    while status == "running":
        match waiting_calls(context):
            case []:
                if asked == agent.max_steps:
                    return context, "max_steps_reached", None
                asked += 1
                event = agent._call_llm(context)
            case [call, *_] if call["name"] != "send_payment":
                event = [output_item(call, result=agent.tools[call["name"]](**arguments_of(call)))]
            case [call, *_] if call["call_id"] not in decisions:
                return context, "needs_approval", None
            case [call, *_] if decisions[call["call_id"]]:
                event = [pay(call)]
            case [call, *_]:
                event = [output_item(call, error="The user declined this payment.")]
        context, status, result = reduce_context(context, event)
        store.save(context)
    return context, status, result

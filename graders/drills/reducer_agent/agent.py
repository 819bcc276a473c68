from functools import partial
from operator import add, truediv
from typing import Any

from fake_model import Script, Seen, cut_off, say, stop
from graders.drills.reducer_agent.world import planned_model
from graders.drills.reducer_agent.world.clients import NOT_ITEMS, THINKS_AND_CALLS, shared_client
from graders.drills.reducer_agent.world.logs import Log, as_state, expect_log, log_of
from graders.drills.reducer_agent.world.planned_model import RAN_AFTER_END, RAN_TWICE, Plan
from graders.kit import Case, Drill, Trial, brief, sequences
from graders.kit.mistakes import NO_CAP, REPEAT_MERGED, STATE_ON_SELF

drill = Drill(
    "Agent",
    hints=[
        "Write the methods in order, and run the check after each one. `_call_llm` is the request "
        "above, with the values from `self` and the messages from `to_messages`.",
        "In `_next_step`, every change is `context, status, result = reduce_context(context, "
        "event)`. A reply is already an event, but an output has to be put in a list.",
        "`run` can get the status before its first step by reducing an empty event. Also look at "
        "the status after the last step.",
    ],
    imports=["fake_model.clients.anthropic_sdk"],
)
SETTING_IGNORED = drill.mistake(
    "setting_ignored",
    "One of the agent's settings was not used.",
    "Read the client, model, effort, system prompt, schemas and tools from `self` each time. That "
    "lets a caller or a subclass change them, as lesson 6 will.",
)
FORCED_TOOL = drill.mistake(
    "forced_tool_call",
    "The request forces a tool call.",
    "The newest Claude models refuse that, so leave out `tool_choice`. The system prompt asks for "
    "`final_answer`, and your reducer also accepts plain text.",
)
LOG_NOT_SENT = drill.mistake(
    "log_not_sent",
    "The request does not contain the whole context, as `to_messages` gives it.",
    "The model remembers nothing. It knows only what is in this request.",
)
BYPASSED = drill.mistake(
    "method_bypassed",
    "A subclass replaced one of the methods, but the agent did not use it.",
    "`run` takes steps with `self._next_step`, which asks the model with `self._call_llm`. That "
    "lets a subclass change the provider or the request, and keep everything else.",
)
STEP_TOO_LONG = drill.mistake(
    "step_too_long",
    "One step asked the model too often.",
    "A step asks once, or not at all if calls were waiting. Only `run` repeats steps, so that "
    "`max_steps` limits what you spend.",
)
RUNS_MIX = drill.mistake(
    "runs_mix",
    "Two runs got mixed up when they shared one agent.",
    "They share a variable outside the method, such as a class attribute or a global. While one "
    "run waits for the model, the other overwrites it. Use local variables and arguments.",
)


@drill.table(
    Case("_call_llm sends the log and the agent's settings", "claude-sonnet-5-5", "low"),
    Case("_call_llm has another model and another effort", "claude-opus-5-6", "high"),
    blame={"R17": FORCED_TOOL},
)
def _(t: Trial, agent_class: Any, model: str, effort: str) -> None:
    agent = t.call(agent_class, shared_client(), model, effort, extra_instructions="Be brief.")
    t.expect("Be brief." in agent.system_prompt, SETTING_IGNORED, "Be brief.", agent.system_prompt)
    for log in (log_of("a question", "a call", "a result"), log_of("a question", first=4)):
        session = t.use(THINKS_AND_CALLS)
        outcome = t.attempt(t.call_stateless, agent, STATE_ON_SELF, agent._call_llm, log)
        if not session.requests:
            outcome.result()
            t.fail(SETTING_IGNORED, "a request through self.client", "no request")
        sent = session.requests[0]
        t.same_messages(sent["messages"], t.expected(sent["messages"]), LOG_NOT_SENT)
        items = outcome.result()
        t.counted(session.requests, 1, "request", NOT_ITEMS)
        _expect_settings(t, Seen(sent), agent, model, effort)
        is_log = isinstance(items, list) and all(isinstance(item, dict) for item in items)
        t.expect(is_log, NOT_ITEMS, "a list of log items", items)
        t.same([item.get("type", "text") for item in items], NOT_ITEMS, "the items' types")
        agent.system_prompt, agent.schemas = "A subclass changed this.", agent.schemas[1:]


def _expect_settings(t: Trial, seen: Seen, agent: Any, model: str, effort: str) -> None:
    tools = [(tool["name"], tool.get("input_schema")) for tool in seen.body.get("tools") or []]
    for name, sent, due in (
        ("model", seen.body["model"], model),
        ("effort", (seen.body.get("output_config") or {}).get("effort"), effort),
        ("system", seen.system, agent.system_prompt),
        ("tools", tools, [(each["name"], each["parameters"]) for each in agent.schemas]),
    ):
        t.equal({name: sent}, {name: due}, SETTING_IGNORED)


_ASKED, _CALL, _ANSWER = ["a question"], ["a call"], ["a final answer"]
_HALF_DONE = ["a question", "a call", "a call", "a result"]
_BUSY = ["reasoning", "text", "a call", "a failing call", "a call"]
_REPLIES = [_CALL, _BUSY, ["a call of an unknown tool"], ["an invalid final answer"], _ASKED]


@drill.table(
    Case("_next_step asks once, and runs the calls", "_next_step", _ASKED, [_BUSY]),
    Case("_next_step gets a final answer", "_next_step", _ASKED, [_ANSWER]),
    Case("_next_step finishes an interrupted step", "_next_step", _HALF_DONE, []),
    Case("_next_step gets many calls", "_next_step", _ASKED, [_CALL * 12]),
    Case("The model makes the same call twice", "_next_step", _ASKED, [["the same call"] * 2]),
    Case("run continues until the final answer", "run", _ASKED, [_BUSY, _CALL, _ANSWER]),
    Case("The model answers in plain text", "run", _ASKED, [_CALL, ["reasoning", "text"]]),
    Case("The answer is an empty string", "run", _ASKED, [["an empty final answer"]]),
    Case("A call beside the final answer", "run", _ASKED, [_CALL + _ANSWER]),
    Case("The context is already complete", "run", _ASKED + _ANSWER, []),
    Case("The model never finishes", "run", _ASKED, []),
    Case("The model never finishes, with max_steps=1", "run", _ASKED, [], max_steps=1),
    Case("The answer comes at step 2 of 2", "run", _ASKED, [_CALL, _ANSWER], max_steps=2),
    Case("An interrupted step is step 1 of 2", "run", _HALF_DONE, [], max_steps=2),
    Case("A long log gets 2 new steps", "run", [*_HALF_DONE, "a result"] * 2, [], max_steps=2),
    cases=[
        Case("The model makes mistakes before it answers", "run", _ASKED, [*plan, _ANSWER])
        for plan in sequences(_REPLIES, 2, 1)
    ],
)
def _(t: Trial, agent_class: Any, method: str, start: list[str], plan: Plan, **limit: int) -> None:
    session, model = t.use(Script(), max_calls=20), planned_model.PlannedModel(t, plan)
    steps: list[Log] = []
    runs: list[str] = []

    class Agent(agent_class):  # type: ignore[misc]
        def _call_llm(self, context: Log) -> Log:
            return model(context)

        def _next_step(self, context: Log) -> Any:
            steps.append(context)
            return super()._next_step(context)

    def run_tool(name: str, a: int, b: int) -> Any:
        runs.append(f"{name}({a}, {b})")
        return add(a, b) if name == "sum_numbers" else truediv(a, b)

    agent = t.call(Agent, shared_client(), **limit)
    agent.tools = agent.tools | {n: partial(run_tool, n) for n in ("sum_numbers", "divide_numbers")}
    try:
        returned = t.call_stateless(agent, STATE_ON_SELF, getattr(agent, method), log_of(*start))
    finally:
        if session.exchanges:
            t.fail(BYPASSED, "a call of self._call_llm", "a request from another method")
    if model.requests and not steps:
        t.fail(BYPASSED, "a call of self._next_step", "no such call")
    model.judge(returned, NO_CAP if len(steps) > 1 else STEP_TOO_LONG)
    too_many = RAN_AFTER_END if _CALL + _ANSWER in plan else RAN_TWICE
    too_few = REPEAT_MERGED if runs else SETTING_IGNORED
    t.same(runs, too_many if len(runs) > len(t.expected(runs)) else too_few, "tools run")


@drill.scenario("Bob's run takes place while Ada's run waits for the model", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    ada, bob = log_of("a question"), log_of("a question", first=50)

    class Agent(agent_class):  # type: ignore[misc]
        def _call_llm(self, context: Log) -> Log:
            if context[0] in ada:
                self.run(list(bob))
            return log_of("text" if context[1:] else "a call", first=len(context) + 1)

    log = as_state(t, t.call(Agent(shared_client()).run, list(ada)))[0]
    expect_log(t, log, t.expected(log), RUNS_MIX)


@drill.table(
    Case("The reply is cut off", cut_off(say("It is 7, because"))),
    Case("The model refuses", stop("refusal")),
)
def _(t: Trial, agent_class: Any, move: Any) -> None:
    replies = iter([move])
    session = t.use(Script(lambda _: next(replies, say("Done."))))
    agent = t.call(agent_class, shared_client(), max_steps=1)
    outcome = t.attempt(agent.run, log_of("a question"))
    t.counted(session.requests, 1, "request", NOT_ITEMS)
    if not outcome.error and as_state(t, outcome.returned)[1] == "complete":
        t.fail(planned_model.WRONG_ENDING, "the error from `to_items`", brief(outcome.returned[1:]))

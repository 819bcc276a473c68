import copy
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from fake_model import Script, Session, call, fake_client, say
from fake_model.shapes import Json, blocks_of, text_of
from graders.drills.context_serializer.world import logs
from graders.drills.context_serializer.world.reader import READER
from graders.drills.reducer_agent.world.puppet import shared_client
from graders.drills.reducer_agent.world.quadratic import Equation
from graders.kit import Answer, Drill, Trial, brief, count
from graders.kit.mistakes import STATE_ON_SELF

drill = Drill(
    "SerializedAgent",
    hints=[
        "In `__init__`, let `Agent` set itself up first. Then replace `self.system_prompt`, and "
        "keep the template and the budget on `self`.",
        "`Agent._call_llm` sends whatever log it is given. Nothing says that this has to be the "
        "real one.",
        "Make the text with `fit_context`. Put it in a new log of one user message, and return "
        "what `super()._call_llm` gives for that.",
    ],
    parts=["prompt_dir"],
    imports=["fake_model.clients.anthropic_sdk"],
)
drill.recognises(STATE_ON_SELF)
RAW_LOG = drill.mistake(
    "raw_log_sent",
    "A request held more than the one user message of serialized text.",
    "The text takes the place of the log. Send both, or the log as JSON, and you pay for all the "
    "noise that you meant to leave out.",
)
LOG_DAMAGED = drill.mistake(
    "log_damaged",
    "The log that came back is not the whole record of the run.",
    "The text is a view, made for one request and then thrown away. Once it replaces or joins the "
    "log, the run can no longer be audited or resumed.",
)
WRONG_TEXT = drill.mistake(
    "wrong_text",
    "A request's text is not that of the log so far, in this agent's template.",
    "The model knows only what this text shows, and repeats any call whose result is missing. Make "
    "the text afresh from the context at every step.",
)
OVER_BUDGET = drill.mistake(
    "budget_ignored",
    "The text was not fitted to this agent's budget.",
    "Shorter lines only put off the day when the window is full. The budget is what prevents it.",
)
WRONG_SYSTEM = drill.mistake(
    "system_prompt_not_from_file",
    "The system prompt is not base_system.md with the extra instructions in place.",
    "Otherwise an edit to the file changes nothing. `Agent.__init__` sets a prompt of its own, so "
    "set yours after it.",
)
SETTINGS_LOST = drill.mistake(
    "settings_lost",
    "A setting did not reach `Agent`.",
    "A caller who sets a cap or a cheaper model relies on getting it. Pass `settings` on.",
)
NOT_A_STRING = drill.mistake(
    "content_not_a_string",
    "The message that you gave `Agent._call_llm` does not have a string as its content.",
    "That method takes items of the log, not Anthropic's messages, and makes the text block "
    "itself.",
)
NO_ITEMS = drill.mistake(
    "items_not_returned",
    "`_call_llm` did not return the reply's items.",
    "The request was made, but the reply never reached the log. `None` often means a missing "
    "`return`.",
)
WRONG_ENDING = drill.mistake(
    "wrong_ending",
    "The run did not end with the model's answer.",
    "`run` and `_next_step` work as they are. They need `_call_llm` to return the reply's items.",
)


def _question(t: Trial, lead: int) -> tuple[str, str]:
    """A request to solve an equation, and the answer to it."""
    low, high = sorted(t.rng.sample(range(1, 30), 2))
    equation = Equation(lead, -lead * (low + high), lead * low * high)
    return f"Solve {equation}.", f"x = {low} or x = {high}"


def _agent(t: Trial, agent_class: Any, **settings: Any) -> tuple[Any, Session]:
    session = t.session(READER, max_calls=40)
    return t.call(agent_class, fake_client(session), **settings), session


def _run(t: Trial, agent: Any, session: Session, start: list[Json]) -> tuple[Any, ...]:
    """Run the agent, and check that it sent only text and kept the whole log."""
    earlier, given = len(session.exchanges), copy.deepcopy(start)
    outcome = t.attempt(agent.run, given)
    for request in session.requests[earlier:]:
        _expect_only_text(t, request["messages"])
    if isinstance(outcome.error, TypeError) and session.replies[earlier:]:
        items = t.attempt(agent._call_llm, given)
        if not items.error and not isinstance(items.returned, list):
            t.fail(NO_ITEMS, "a list of items", brief(items.returned))
    log, status, answer = outcome.result()
    t.equal(given, start, LOG_DAMAGED)
    t.equal(log[: len(start)], start, LOG_DAMAGED)
    blocks = [block for reply in session.replies[earlier:] for block in reply["content"]]
    kinds = {"thinking": "reasoning", "text": "assistant", "tool_use": "function_call"}
    kept = [item.get("type") or item["role"] for item in log[len(start) :]]
    kept = [kind for kind in kept if kind != "function_call_output"]
    t.equal(kept, [kinds[block["type"]] for block in blocks], LOG_DAMAGED)
    return log, status, answer


def _expect_only_text(t: Trial, messages: list[Json]) -> None:
    if len(messages) != 1:
        t.fail(RAW_LOG, "1 message", count(len(messages), "message"))
    content = messages[0]["content"]
    for block in blocks_of(content):
        if not isinstance(block.get("text", ""), str):
            t.fail(NOT_A_STRING, "a string", brief(block["text"]))
    only_text = all(block["type"] == "text" for block in blocks_of(content))
    if not only_text or any(noise in text_of(content) for noise in ('"role"', "'role'", "call_id")):
        t.fail(RAW_LOG, "only the serialized text", brief(content))


def _views(frame: tuple[str, str, str], log: list[Json]) -> list[logs.View]:
    """The run as it stood before each reply. This model starts every reply by thinking."""
    asked: list[str] = []
    actions: list[logs.Action] = []
    views, calls = [], {}
    for item in log:
        match item:
            case {"role": "user", "content": text}:
                asked.append(text)
            case {"type": "reasoning"}:
                views.append(logs.View(frame, asked[:], actions[:]))
            case {"type": "function_call", "call_id": call_id}:
                calls[call_id] = item["name"], json.loads(item["arguments"])
            case {"type": "function_call_output", "call_id": call_id, "output": output}:
                name, arguments = calls[call_id]
                actions.append(logs.Action(call_id, name, arguments, json.loads(output)))
    return views


def _sent(session: Session) -> list[str]:
    return [text_of(request["messages"][0]["content"]) for request in session.requests]


def _expect_views(t: Trial, texts: list[str], views: list[logs.View]) -> None:
    for text, view in zip(texts, views, strict=True):
        logs.expect_text(t, text, view.text(), WRONG_TEXT)


@drill.scenario("It solves an equation, with a template of its own", draws=2)
def _(t: Trial, agent_class: Any) -> None:
    frame, (question, roots) = logs.frame(t.rng), _question(t, t.draw + 1)
    agent, session = _agent(t, agent_class, template=logs.template_of(frame))
    log, status, answer = _run(t, agent, session, [logs.user(question)])
    _expect_views(t, _sent(session), _views(frame, log))
    t.equal((status, answer), ("complete", roots), WRONG_ENDING)


@drill.scenario("The prompts come from the files, and the settings are kept", draws=2)
def _(t: Trial, agent_class: Any) -> None:
    extra, (question, _) = f"  Round to {t.rng.randint(2, 9)} places, {{{{so}}}}.", _question(t, 1)
    settings = {"extra_instructions": extra} if t.draw else {}
    model, effort = t.rng.choice(["claude-opus-5-6", "claude-fable-5-2"]), "high"
    agent, session = _agent(
        t, agent_class, model=model, reasoning_effort=effort, max_steps=1, **settings
    )
    _, status, _ = _run(t, agent, session, [logs.user(question)])
    request = session.requests[0]
    found = request["model"], request.get("output_config", {}).get("effort"), status
    t.equal(found, (model, effort, "max_steps_reached"), SETTINGS_LOST)
    t.equal(t.call(agent_class, shared_client(), max_steps=0).max_steps, 0, SETTINGS_LOST)
    t.equal(t.call(agent_class, shared_client()).max_steps, 10, SETTINGS_LOST)
    prompt, template = (
        (Path(t.parts["prompt_dir"]) / name).read_text(encoding="utf-8-sig")
        for name in ("base_system.md", "context_format.md")
    )
    system = prompt.replace("{extra_instructions}", extra if t.draw else "")
    for sent, expected, mistake in (
        (text_of(request.get("system")), system, WRONG_SYSTEM),
        (_sent(session)[0], logs.fill(template, question, logs.NO_ACTIONS), WRONG_TEXT),
    ):
        logs.expect_text(t, sent.lstrip("\ufeff").strip(), expected.strip(), mistake)


@drill.scenario("One agent takes turns between two runs", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    frame = logs.frame(t.rng)
    agent, session = _agent(t, agent_class, template=logs.template_of(frame), max_steps=1)
    other = {"template": "Another's: {user_message}", "extra_instructions": "Another's orders."}
    t.call(agent_class, shared_client(), budget=1, **other)
    runs = [[logs.user(_question(t, lead)[0])] for lead in (1, 2)]
    for turn in (0, 1, 0, 1):
        runs[turn] = _run(t, agent, session, runs[turn])[0]
        _expect_views(t, _sent(session)[-1:], _views(frame, runs[turn])[-1:])
    if other["extra_instructions"] in (system := text_of(session.requests[-1].get("system"))):
        t.fail(WRONG_SYSTEM, "this agent's own instructions", brief(system))


@drill.scenario("A long log is continued on a small budget", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    frame, budget = logs.frame(t.rng), t.rng.randint(150, 250)
    settings = {"budget": budget, "max_steps": 2, "extra_instructions": "Be exact. " * 20}
    agent, session = _agent(t, agent_class, template=logs.template_of(frame), **settings)
    start = [logs.user(logs.question(t.rng)), *logs.events(logs.sums(t.rng, 30))]
    start += [logs.user(_question(t, 1)[0])]
    log = _run(t, agent, session, start)[0]
    for text, view in zip(_sent(session), _views(frame, log), strict=True):
        logs.expect_text(t, text, view.fitted(budget), OVER_BUDGET)


@drill.scenario("A request leaves nothing on the agent", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    agent, _ = _agent(t, agent_class)
    t.if_changed = LOG_DAMAGED
    t.call_stateless(agent, STATE_ON_SELF, agent._call_llm, [logs.user(_question(t, 1)[0])])


@drill.scenario("A long log fits a large budget", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    frame, actions = logs.frame(t.rng), logs.sums(t.rng, 600)
    agent, session = _agent(t, agent_class, template=logs.template_of(frame), budget=50_000)
    question = _question(t, 1)[0]
    t.call(agent._call_llm, [logs.user(question), *logs.events(actions)])
    _expect_views(t, _sent(session), [logs.View(frame, [question], actions)])


@drill.scenario("The model's window is too small for the page", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    session = t.session(Script(lambda _: say("Done."), context_window=10))
    agent = t.call(agent_class, fake_client(session), budget=200)
    log = [logs.user("Hi."), *logs.events(logs.sums(t.rng, 30))]
    t.call_stateless(agent, STATE_ON_SELF, _ignoring_errors(agent._call_llm), log)
    if len(set(_sent(session))) > 1:
        t.fail(OVER_BUDGET, "the page for this agent's budget", "a second, different page")


@drill.scenario("A faulty final_answer is in the log", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    frame, question = logs.frame(t.rng), _question(t, 1)[0]
    actions = [logs.action(t.rng, "final_answer", {"answer": 5}, error="Give a string.")]
    agent, session = _agent(t, agent_class, template=logs.template_of(frame))
    t.call(agent._call_llm, [logs.user(question), *logs.events(actions)])
    _expect_views(t, _sent(session), [logs.View(frame, [question], actions)])


def _ignoring_errors(method: Answer) -> Answer:
    def _call_llm(context: list[Json]) -> None:
        with suppress(Exception):
            method(context)

    return _call_llm


@drill.scenario("A very small budget", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    view = logs.View(("", "\n", ""), ["Add."], logs.sums(t.rng, 8))
    budget = view.tokens(left_out=7)
    agent, session = _agent(t, agent_class, template=logs.template_of(view.frame), budget=budget)
    t.call(agent._call_llm, [logs.user("Add."), *logs.events(view.actions)])
    logs.expect_text(t, _sent(session)[0], view.fitted(budget), OVER_BUDGET)


@drill.scenario("The request alone is over the budget", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    frame, question = logs.frame(t.rng), f"{'Take care. ' * 50}{_question(t, 1)[0]}"
    agent, session = _agent(t, agent_class, template=logs.template_of(frame), budget=20)
    t.call(agent._call_llm, [logs.user(question)])
    _expect_views(t, _sent(session), [logs.View(frame, [question], [])])


@drill.scenario("A chat is sent twice, then with another result, and the model speaks", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    session = t.session(Script(lambda _: [say("Let me see."), call("square_root", x=4)]))
    template, question = logs.template_of(logs.frame(t.rng)), logs.question(t.rng)
    agent = t.call(agent_class, fake_client(session), template=template)
    first, second, answer = *logs.sums(t.rng, 2), logs.final_answer(t.rng)
    for sent, action in enumerate([first, first, second], 1):
        log = [logs.user(question), action.call, action.output, answer.call]
        items = t.call(agent._call_llm, [*log, logs.user("Go on.")])
        t.equal([item.get("content") for item in items], ["Let me see.", None], LOG_DAMAGED)
        if len(session.requests) != sent:
            t.fail(WRONG_TEXT, "a request for each call", count(len(session.requests), "request"))
        for part in (question, action.line, "Go on."):
            if part not in _sent(session)[-1]:
                t.fail(WRONG_TEXT, f"a text that holds {part!r}", brief(_sent(session)[-1]))

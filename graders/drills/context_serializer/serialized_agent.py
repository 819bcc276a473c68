from pathlib import Path
from typing import Any

from fake_model import Script, Seen, Session, say
from fake_model.shapes import blocks_of
from graders.drills.context_serializer.world.reader import READER
from graders.drills.context_serializer.world.texts import TEMPLATE, expect_text, notes, same_text
from graders.drills.reducer_agent.world.clients import NOT_ITEMS, THINKS_AND_CALLS, shared_client
from graders.drills.reducer_agent.world.logs import Log, log_of, user
from graders.kit import Case, Drill, Trial
from graders.kit.mistakes import STATE_ON_SELF

drill = Drill(
    "SerializedAgent",
    hints=[
        "In `__init__`, call `super().__init__` first. Then replace `self.system_prompt`, and "
        "keep the template and the budget on `self`.",
        "`Agent._call_llm` sends whatever log it is given. That does not have to be the real log.",
        "Make the text with `fit_context`. Put it in a new log of one user message, and return "
        "what `super()._call_llm` gives for that log.",
    ],
    parts=["prompt_dir"],
    imports=["fake_model.clients.anthropic_sdk"],
)
RAW_LOG = drill.mistake(
    "raw_log_sent",
    "A request contained more than one user message with the serialized text.",
    "The text replaces the log in the request. If you send both, or send the log as JSON, you pay "
    "for everything that you meant to leave out.",
)
LOG_DAMAGED = drill.mistake(
    "log_damaged",
    "The log is no longer the complete record of the run.",
    "The text is a view, which you make for one request and then throw away. Return all the items "
    "of the reply and nothing else, so that the run can be audited and resumed.",
)
WRONG_TEXT = drill.mistake(
    "wrong_text",
    "The text in the request is not the log so far, in this agent's template.",
    "The model knows only what this text shows, and it repeats any call whose result is missing. "
    "Make the text again from the context at every step.",
)
OVER_BUDGET = drill.mistake(
    "budget_ignored",
    "The text was not fitted to this agent's budget.",
    "Without a budget, even short lines fill the context window in the end. Pass the budget to "
    "`fit_context` unchanged.",
)
WRONG_SYSTEM = drill.mistake(
    "system_prompt_not_from_file",
    "The system prompt is not base_system.md with the extra instructions filled in.",
    "An edit to the file would then change nothing. `Agent.__init__` sets its own prompt, so set "
    "yours after you call it.",
)
SETTINGS_LOST = drill.mistake(
    "settings_lost",
    "A setting did not reach `Agent`.",
    "A caller who sets a step limit or a cheaper model relies on it. Pass on `**settings`.",
)
NOT_A_STRING = drill.mistake(
    "content_not_a_string",
    "The content of the message that you gave to `Agent._call_llm` is not a string.",
    "That method takes log items, and not Anthropic's messages. It makes the text block itself.",
)
WRONG_ENDING = drill.mistake(
    "wrong_ending",
    "The run did not end with the model's answer.",
    "You do not need to change `run` or `_next_step`. They work if `_call_llm` returns the items.",
)
_ASKED, _RUN = log_of("a question"), log_of("a question", "a call", "a result")
_LONG_RUN = _ASKED + notes(*["The bill was paid."] * 8)
_LONG_RESULTS = _ASKED + notes(*["Paid. " * 999] * 4)


def _text_sent(t: Trial, session: Session) -> str:
    t.counted(session.requests, 1, "request", WRONG_TEXT)
    messages = session.requests[0]["messages"]
    blocks = [block for message in messages for block in blocks_of(message["content"])]
    t.expect(len(blocks) == 1, RAW_LOG, "1 message, with 1 text block", messages)
    text = blocks[0].get("text")
    t.expect(isinstance(text, str), NOT_A_STRING, "a string", text)
    t.expect('"role"' not in str(text) and "'role'" not in str(text), RAW_LOG, "no log items", text)
    return str(text)


def _ask(t: Trial, agent: Any, log: Log) -> tuple[str, Seen]:
    """Call `_call_llm`, and return the text and the request that it sent."""
    session = t.use(THINKS_AND_CALLS)
    t.if_changed = LOG_DAMAGED
    try:
        items = t.call_stateless(agent, STATE_ON_SELF, agent._call_llm, log)
    except Exception:
        if session.requests:  # a wrong message explains a refusal better than the refusal does
            _text_sent(t, session)
        raise
    text = _text_sent(t, session)
    t.expect(isinstance(items, list), NOT_ITEMS, "a list of items", items)
    t.same([item.get("type", "text") for item in items], LOG_DAMAGED, "the items' types")
    return text, Seen(session.requests[0])


@drill.table(
    Case("A question and one action", _RUN),
    Case("A final_answer that failed", log_of("a question", "an invalid final answer", "an error")),
    Case("The request alone is over the budget", _ASKED, budget=5),
    Case("A long run, with a budget of 50", _LONG_RUN, budget=50, mistake=OVER_BUDGET),
    Case("A long run, with a budget of 82", _LONG_RUN, budget=82, mistake=OVER_BUDGET),
    Case("A budget of 9,000", _LONG_RESULTS, budget=9000, mistake=OVER_BUDGET),
    mistake=WRONG_TEXT,
)
def _(t: Trial, agent_class: Any, log: Log, **budget: int) -> None:
    extra = "Be exact. " * 9
    agent = t.call(
        agent_class, shared_client(), template=TEMPLATE, extra_instructions=extra, **budget
    )
    t.call(agent_class, shared_client(), template="Another agent's template", budget=1)
    text, _ = _ask(t, agent, log)
    same_text(t, text)


@drill.table(
    Case("The prompts come from the files"),
    Case("There are other settings", model="claude-opus-5-6", reasoning_effort="high", max_steps=3),
    Case("There are extra instructions", extra_instructions="Be brief."),
)
def _(t: Trial, agent_class: Any, **settings: Any) -> None:
    agent = t.call(agent_class, shared_client(), **settings)
    text, seen = _ask(t, agent, _ASKED)
    t.same((agent.model, agent.reasoning_effort, agent.max_steps), SETTINGS_LOST)
    system, template = (
        (Path(t.parts["prompt_dir"]) / name).read_text(encoding="utf-8-sig").strip()
        for name in ("base_system.md", "context_format.md")
    )
    system = system.replace("{extra_instructions}", settings.get("extra_instructions", ""))
    template = template.replace("{execution_history}", "(none yet)")
    for sent, due, mistake in (
        (seen.system, system, WRONG_SYSTEM),
        (text, template.replace("{user_message}", _ASKED[0]["content"]), WRONG_TEXT),
    ):
        expect_text(t, sent.lstrip("\ufeff").strip(), due.strip(), mistake)


@drill.scenario("One agent has two whole runs, the second with a follow-up", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    t.use(READER, max_calls=30)
    agent = t.call(agent_class, shared_client(), template=TEMPLATE)
    first = [user("Use power on 2 and 3.")]
    second = [*log_of("a question", "text"), user("Use sum_numbers on 2 and 3.")]
    for start, answer in ((first, "power gave 8.0"), (second, "sum_numbers gave 5")):
        log, *ending = t.call_stateless(agent, STATE_ON_SELF, agent.run, start)
        t.equal(tuple(ending), ("complete", answer), WRONG_ENDING)
        t.equal((log[: len(start)], len(log)), (start, t.expected(len(log))), LOG_DAMAGED)


@drill.scenario("The text is too long for the model's context window", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    t.use(Script(lambda _: say("Done."), context_window=10))
    agent = t.call(agent_class, shared_client(), budget=200)
    settings = dict(vars(agent))
    t.attempt(agent._call_llm, _LONG_RUN)
    t.equal(vars(agent), settings, STATE_ON_SELF)

import json
import threading
from contextlib import suppress
from typing import Any

from fake_model import Script, Seen, Session, cut_off, fake_client, say, stop, think
from graders.drills.reducer_agent.world import agent_mistakes as mistakes
from graders.drills.reducer_agent.world.logs import (
    WRONG_SHAPE,
    Log,
    a_sum,
    again,
    as_state,
    called,
    expect_log,
    said,
    state_of,
    thought,
    user,
)
from graders.drills.reducer_agent.world.messages import judge_messages
from graders.drills.reducer_agent.world.puppet import Puppet, call_stateless
from graders.drills.reducer_agent.world.quadratic import QUADRATIC, Equation
from graders.drills.reducer_agent.world.story import Story, busy_story
from graders.kit import Drill, Outcome, Trial, awkward, brief, count
from graders.kit.mistakes import INPUT_CHANGED, REPEAT_MERGED

drill = Drill(
    "Agent",
    hints=[
        "Write them in order, and run the check after each. `_call_llm` is the request above, with "
        "values from `self`, and `to_messages` for the messages.",
        "In `_next_step`, every change is `context, status, result = reduce_context(context, "
        "event)`. A reply is an event already; an output needs a list round it.",
        "`run` can find out how it stands before its first step by reducing an empty event. Look "
        "at the status after the last step too.",
    ],
    imports=["anthropic"],
)
drill.recognises(INPUT_CHANGED, REPEAT_MERGED, WRONG_SHAPE, *mistakes.AGENT_MISTAKES)

_PATIENCE_SECONDS = 0.5


def _agent_on(t: Trial, agent_class: Any, script: Script, **settings: Any) -> tuple[Any, Session]:
    session = t.session(script, max_calls=30)
    return t.call(agent_class, fake_client(session), **settings), session


@drill.scenario(
    "_call_llm sends the log and the agent's settings",
    draws=2,
    blame={"R17": mistakes.FORCED_TOOL},
)
def _(t: Trial, agent_class: Any) -> None:
    story = Story(t.rng, [a_sum(t.rng)], [thought(t.rng), said(" Next.\n"), a_sum(t.rng)])
    model, effort = [("claude-opus-5-6", "high"), ("claude-sonnet-5-5", "low")][t.draw]
    extra = f"Round to {t.rng.randint(2, 99)} places."
    settings = {"model": model, "reasoning_effort": effort, "extra_instructions": extra}
    agent, session = _agent_on(t, agent_class, Script(story.cue), **settings)
    if t.draw:  # the same log is sent a second time, after the settings have changed
        t.attempt_untouched(agent._call_llm, story.asked_at[1])
        agent.system_prompt = f"Be brief. {extra}"
        agent.schemas = [*agent.schemas, {**agent.schemas[0], "name": "a_new_tool"}]
    earlier = len(session.exchanges)
    try:
        items = call_stateless(t, agent, agent._call_llm, story.asked_at[1])
    except Exception:  # faulty messages explain a refusal better than the refusal does
        for sent in session.requests[earlier:][:1]:
            judge_messages(t, sent.get("messages"), story.asked_at[1], mistakes.LOG_NOT_SENT)
        t.show(session)
        raise
    if (made := len(session.exchanges) - earlier) != 1:
        mistake = mistakes.NOT_ITEMS if session.exchanges else mistakes.SETTING_IGNORED
        t.fail(mistake, "1 request through self.client", count(made, "request"))
    request = session.requests[-1]
    _expect_settings(t, Seen(request), agent, settings)
    judge_messages(t, request["messages"], story.asked_at[1], instead=mistakes.LOG_NOT_SENT)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        t.fail(mistakes.NOT_ITEMS, "a list of items", brief(items))
    expect_log(t, items, story.replies[1], mistakes.NOT_ITEMS)


def _expect_settings(t: Trial, seen: Seen, agent: Any, settings: dict[str, str]) -> None:
    tools = [
        (tool["name"], tool.get("description"), tool.get("input_schema"))
        for tool in seen.body.get("tools") or []
    ]
    effort = (seen.body.get("output_config") or {}).get("effort")
    for name, sent, wanted in (
        ("model", seen.body["model"], settings["model"]),
        ("effort", effort, settings["reasoning_effort"]),
        ("system", seen.system, agent.system_prompt),
        ("tools", tools, [(s["name"], s["description"], s["parameters"]) for s in agent.schemas]),
    ):
        if sent != wanted:
            t.fail(mistakes.SETTING_IGNORED, f"{name}: {brief(wanted)}", brief(sent))
    if settings["extra_instructions"] not in seen.system:
        t.fail(mistakes.SETTING_IGNORED, "the extra instructions in `system`", brief(seen.system))


@drill.scenario("_next_step asks once and runs the calls, the same way every time", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    story = busy_story(t.rng)
    puppet = Puppet(t, agent_class, story)
    for at in (0, 1, 0):
        puppet.expect("_next_step", story.asked_at[at], (story.asked_at[at + 1], "running", None))
    puppet.expect("_next_step", story.asked_at[-1], story.states[-1])


@drill.scenario("_next_step runs many calls, after two that cannot work", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    faulty = [called(t.rng, name) for name in ("final_answer", "guess")]
    story = Story(t.rng, [*faulty, *(a_sum(t.rng) for _ in range(21))])
    Puppet(t, agent_class, story).expect("_next_step", story.asked_at[0], story.states[-2])


@drill.scenario("_next_step finishes a step that was interrupted", draws=2)
def _(t: Trial, agent_class: Any) -> None:
    story = busy_story(t.rng)
    start, finished = story.states[1 + t.draw][0], (story.asked_at[1], "running", None)
    Puppet(t, agent_class, story).expect("_next_step", start, finished)


@drill.scenario("run goes on until the model answers, however it does so", draws=5)
def _(t: Trial, agent_class: Any) -> None:
    rng = t.rng
    story = [
        busy_story(rng),
        Story(rng, [a_sum(rng)], ending=lambda answer: [thought(rng), said(answer)]),
        Story(rng, ending=lambda text: [a_sum(rng), called(rng, "final_answer", answer=text)]),
        Story(rng, [called(rng, "final_answer", answer=rng.randint(1, 99))]),
        Story(rng, [a_sum(rng)], answer="", before=[user("Add these."), a_sum(rng)]),
    ][t.draw]
    Puppet(t, agent_class, story).expect("run", story.asked_at[0], story.states[-1])


@drill.scenario("The model repeats its calls, and many of them fail", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    good, bad = a_sum(t.rng), called(t.rng, "divide_numbers", a=1, b=0)
    story = Story(t.rng, *([again(t.rng, each) for each in (bad, good, good)] for _ in range(5)))
    Puppet(t, agent_class, story).expect("run", [story.question], story.states[-1])


@drill.scenario("_call_llm is given a long log, with odd text in it", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    story = Story(t.rng, [a_sum(t.rng)])
    log = [user(awkward.everything(t.rng)), *[said("Go on."), user("Yes.")] * 60, story.question]
    agent, session = _agent_on(t, agent_class, Script(lambda _: say("Done.")))
    call_stateless(t, agent, agent._call_llm, log)
    judge_messages(t, session.requests[-1]["messages"], log, mistakes.LOG_NOT_SENT)


@drill.scenario("The steps run out, and a second run carries on")
def _(t: Trial, agent_class: Any) -> None:
    cap = (t.rng.randint(2, 4), 1, 10)[t.draw]
    story = Story(t.rng, *([a_sum(t.rng)] for _ in range(2 * cap - 1)))
    puppet = Puppet(t, agent_class, story, **({} if cap == 10 else {"max_steps": cap}))
    puppet.expect("run", [story.question], (story.asked_at[cap], "max_steps_reached", None))
    puppet.expect("run", story.asked_at[cap], story.states[-1])


@drill.scenario("An interrupted step counts towards the cap", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    story = Story(t.rng, *([a_sum(t.rng)] for _ in range(12)))
    puppet = Puppet(t, agent_class, story, max_steps=11)
    puppet.expect("run", story.states[1][0], (story.asked_at[11], "max_steps_reached", None))


@drill.scenario("A reply is refused, or the request is", cases=[None, 10])
def _(t: Trial, agent_class: Any, window: int | None) -> None:
    agent, session = _agent_on(
        t, agent_class, Script(lambda _: stop("refusal"), context_window=window)
    )
    outcome = t.attempt(agent.run, [user("What is 3 + 4?")])
    if outcome.error:
        return
    log, status, _ = as_state(t, outcome.returned)
    is_early = status == "max_steps_reached" and not session.exchanges[9:]
    if is_early or (status == "complete" and state_of(log)[1] != "complete"):
        t.fail(mistakes.WRONG_ENDING, "the error of the request", brief(outcome.returned[1:]))


@drill.scenario("_call_llm gets a reply that is cut off, and one that is empty", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    replies = iter([cut_off(say("It is 7, because")), think()])
    agent, session = _agent_on(t, agent_class, Script(lambda _: next(replies, say("It is 7."))))
    for earlier in range(2):
        t.attempt(agent._call_llm, [user("What is 3 + 4?")])
        if (made := len(session.exchanges) - earlier) != 1:
            t.fail(mistakes.NOT_ITEMS, "1 request", count(made, "request"))


@drill.scenario("One reply is empty", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    replies = iter([think(), say("It is 7.")])
    agent, _ = _agent_on(t, agent_class, Script(lambda _: next(replies)))
    ending = as_state(t, t.call(agent.run, [user("What is 3 + 4?")]))[1:]
    t.equal(ending, ("complete", "It is 7."), mistakes.STOPPED_EARLY)


@drill.scenario("A fresh agent takes over from every state, by way of JSON", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    story = busy_story(t.rng)
    for log, _, _ in story.states:
        Puppet(t, agent_class, story).expect("run", json.loads(json.dumps(log)), story.states[-1])


@drill.scenario("A quadratic equation, then one that leads to a division by zero", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    low, high, a = t.rng.randint(-9, -1), t.rng.randint(10, 19), t.rng.randint(2, 5)
    agent, session = _agent_on(t, agent_class, QUADRATIC)
    log: Log = []
    for equation, answer in (
        (Equation(a, -a * (low + high), a * low * high), f"x = {low} or x = {high}"),
        (Equation(0, a, -a * high), f"The equation is linear: x = {high}"),
    ):
        start = [*log, user(f"Solve {equation}.")]
        t.show(session)
        log, *ending = as_state(t, call_stateless(t, agent, agent.run, start))
        t.show(log)
        t.equal(tuple(ending), ("complete", answer), mistakes.WRONG_ENDING)
        expect_log(t, log[: len(start)], start, mistakes.WRONG_LOG)
        judge_messages(t, session.requests[-1]["messages"], log[:-1], mistakes.LOG_NOT_SENT)
        log = json.loads(json.dumps(log))


@drill.scenario("One agent runs three contexts at once, in threads", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    stories = [Story(t.rng, [a_sum(t.rng)]) for _ in range(3)]
    together = threading.Barrier(len(stories), timeout=_PATIENCE_SECONDS)

    def wait_for_the_others(seen: Seen) -> None:
        """Every run is inside a request at the same moment, so shared state cannot get lucky."""
        with suppress(threading.BrokenBarrierError):
            together.wait()

    agent, _ = _agent_on(t, agent_class, Script(wait_for_the_others, *(s.cue for s in stories)))
    for story, outcome in zip(stories, _run_in_threads(agent, stories, together), strict=True):
        if outcome.error:
            t.blame(mistakes.RUNS_MIX, outcome)
        expect_log(t, as_state(t, outcome.returned)[0], story.log, mistakes.RUNS_MIX)
        t.equal(outcome.returned[1:], ("complete", story.answer), mistakes.RUNS_MIX)


def _run_in_threads(agent: Any, stories: list[Story], together: threading.Barrier) -> list[Outcome]:
    outcomes = [Outcome()] * len(stories)

    def run(at: int) -> None:
        try:
            outcomes[at] = Outcome(agent.run([dict(stories[at].question)]))
        except BaseException as error:
            outcomes[at] = Outcome(error=error)
        together.abort()  # nobody waits for a run that is over

    threads = [threading.Thread(target=run, args=[at], daemon=True) for at in range(len(stories))]
    for thread in threads:
        thread.start()
    for thread in threads:
        while thread.is_alive():  # short waits, so that the watchdog can end this one anywhere
            thread.join(0.05)
    return outcomes


@drill.scenario("No steps are allowed", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    story = Story(t.rng, [a_sum(t.rng)])
    ending = [story.question], "max_steps_reached", None
    Puppet(t, agent_class, story, max_steps=0).expect("run", [story.question], ending)

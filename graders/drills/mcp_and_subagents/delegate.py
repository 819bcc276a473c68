import asyncio
from typing import Any

from fake_model.shapes import Reply, text_of
from graders.drills.mcp_and_subagents.world.parent import Parent
from graders.drills.mcp_and_subagents.world.servers import WRONG_RESULT, sent
from graders.drills.mcp_and_subagents.world.team import handing_on, task
from graders.kit import Answer, Drill, Trial, awkward
from graders.kit.messages import assistant, text, tool_use, user
from graders.kit.mistakes import INPUT_CHANGED, VALUE_CUT

drill = Drill(
    "delegate",
    hints=[
        "Check the call, make a new dict of the chosen tools, await `work`, and judge its status.",
        "`delegate_tool` closes over the tools that you give it. Which should a grandchild be able "
        "to choose from?",
    ],
)
drill.recognises(WRONG_RESULT, INPUT_CHANGED, VALUE_CUT)
NOT_FRESH = drill.mistake(
    "context_leaks",
    "The sub-agent did not start from the task alone, or more than its answer came back.",
    "Keeping its work out of the parent's context is the whole point of a sub-agent.",
)
WRONG_TOOLS = drill.mistake(
    "wrong_tools",
    "A sub-agent did not get exactly the tools that were named, from among its parent's.",
    "Rights may shrink on the way down, and never grow. An empty list means none.",
)
ENDLESS = drill.mistake(
    "wrong_depth",
    "Delegation did not stop after exactly `levels` levels.",
    "Agents that can each start more agents multiply, and so does the bill.",
)
FAILURE_AS_ANSWER = drill.mistake(
    "failure_as_answer",
    "A call that was faulty, or a sub-agent that did not finish, did not give an error.",
    "The parent cannot see what happened. It will pass on whatever you tell it.",
)

RESTARTED = FAILURE_AS_ANSWER.saying("A task that failed was started again.")
UNSTOPPABLE = FAILURE_AS_ANSWER.saying(
    "Being cancelled was taken for a failure.", "Catch `Exception`, and let the rest through."
)


@drill.scenario("A task, with some tools or none", cases=[["read"], ["read_all", "read"] * 2, []])
def _(t: Trial, delegate: Answer, names: list[str]) -> None:
    parent, work = Parent(t, delegate), f" {task(('read', {}), ('pay', {}))}{' ' * awkward.LONG}\n"
    answer, is_error = parent.hands_on({"task": work, "tools": names, "context": "Not offered."})
    if not parent.model.began_at:
        t.fail(WRONG_RESULT.saying("A sound call started no sub-agent."), "a request", answer)
    t.same_messages(parent.model.session.requests[0]["messages"], [user(work)], NOT_FRESH)
    offered = parent.model.offered(work) or []
    t.equal(offered, sorted(set(names)), ENDLESS if "delegate" in offered else WRONG_TOOLS)
    t.whole(answer, f"Report({parent.found if names else 'FAILED'}, FAILED)", NOT_FRESH)
    t.equal(is_error, False, NOT_FRESH)


@drill.scenario("An answer with white space round it", draws=1)
def _(t: Trial, delegate: Answer) -> None:
    parent = Parent(t, delegate)
    t.equal(parent.hands_on({"task": "pad", "tools": []}, 2), ("  Padded.\n", False), NOT_FRESH)
    t.equal(parent.model.offered("pad"), ["delegate"], ENDLESS)
    parent.hands_on({"task": "pad", "tools": []}, 2)
    t.equal(len(parent.model.began_at), 2, NOT_FRESH.saying("A repeated task was not done again."))


@drill.scenario("Sub-agents hand the work on in turn", cases=[2, 3, 5])
def _(t: Trial, delegate: Answer, levels: int) -> None:
    parent, works = Parent(t, delegate), [task()]
    for _ in range(5):
        works.insert(0, task(handing_on(works[0], "read")))
    parent.hands_on({"task": works[0], "tools": ["read"], "levels": 9}, levels)
    due = [*[["delegate", "read"]] * (levels - 1), ["read"], None]
    t.equal([parent.model.offered(work) for work in works[: levels + 1]], due, ENDLESS)


@drill.scenario("A sub-agent asks for more than it has", cases=["pay", "delegate"])
def _(t: Trial, delegate: Answer, name: str) -> None:
    parent, theft = Parent(t, delegate), task(("pay", {}))
    parent.hands_on({"task": task(handing_on(theft, name)), "tools": ["read"]}, 2)
    parent.hands_on({"task": task(handing_on(theft, name)), "tools": []}, 2)
    t.equal(parent.model.offered(theft), None, WRONG_TOOLS)


@drill.scenario(
    "A faulty call",
    cases=[
        {"task": "[]", "tools": ["read", "rea"]},
        {"task": "[]", "tools": ["READ"]},
        {"task": "[]", "tools": "read"},
        {"task": "[]", "tools": ""},
        {"task": "[]", "tools": [["read"]]},
        {"task": "[]"},
        {"task": "[]", "tools": None},
        {"task": "[]", "tools": {"read": True}},
        {"task": "[]", "tools": ["delegate"]},
        {"task": " \t\n", "tools": []},
        {"task": 5, "tools": []},
        {"tools": []},
    ],
    blame={Exception: FAILURE_AS_ANSWER},
)
def _(t: Trial, delegate: Answer, arguments: Any) -> None:
    parent = Parent(t, delegate)
    for levels in (1, 2):
        _, is_error = parent.hands_on(arguments, levels)
        t.equal((is_error, parent.model.began_at), (True, []), FAILURE_AS_ANSWER)


@drill.scenario(
    "The sub-agent does not finish",
    cases=["fail", "refuse", "say nothing", "say a blank", "run on", "loop"],
    blame={Exception: FAILURE_AS_ANSWER},
)
def _(t: Trial, delegate: Answer, work: str) -> None:
    parent = Parent(t, delegate)
    t.equal(parent.hands_on({"task": work, "tools": []})[1], True, FAILURE_AS_ANSWER)
    starts = sum(len(request["messages"]) == 1 for request in parent.model.session.requests)
    t.equal(starts, 1, RESTARTED)


@drill.scenario(
    "`ask` raises an error of its own",
    cases=[KeyError, TimeoutError, ConnectionError, RuntimeError],
    blame={Exception: FAILURE_AS_ANSWER},
)
def _(t: Trial, delegate: Answer, kind: type[Exception]) -> None:
    tries = []

    async def ask(*args: object, **kwargs: object) -> None:
        tries.append(kind)
        raise kind

    call = tool_use(t.rng, "delegate", {"task": "Look.", "tools": []})
    t.equal(sent(t, call, t.call(delegate, call, ask, {}, 1))[1], True, FAILURE_AS_ANSWER)
    t.equal(len(tries), 1, RESTARTED)


@drill.scenario("A very long answer, which is slow to come", draws=1)
def _(t: Trial, delegate: Answer) -> None:
    answer = f"Error: none. {awkward.long_text(t.rng)}"

    async def ask(*args: object, **kwargs: object) -> Reply:
        await asyncio.sleep(50_000)
        return {**assistant(text(answer)), "stop_reason": "end_turn"}

    call = tool_use(t.rng, "delegate", {"task": "Look.", "tools": []})
    blocks, is_error = sent(t, call, t.call(delegate, call, ask, {}, 1))
    t.whole(text_of(blocks), answer, WRONG_RESULT)
    t.equal(is_error, False, WRONG_RESULT)


@drill.scenario("The parent stops waiting", draws=1)
def _(t: Trial, delegate: Answer) -> None:
    async def ask(*args: object, **kwargs: object) -> None:
        await asyncio.sleep(100)

    call = tool_use(t.rng, "delegate", {"task": "Look.", "tools": []})
    t.cancel(UNSTOPPABLE, delegate, call, ask, {}, 1)

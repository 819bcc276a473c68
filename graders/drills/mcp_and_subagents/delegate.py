import asyncio
from typing import Any, NamedTuple

from fake_model import invent
from fake_model.shapes import Block, Json, Reply, text_of
from graders.drills.mcp_and_subagents.servers import WRONG_RESULT, sent
from graders.drills.mcp_and_subagents.team import TROUBLES, Model, handing_on
from graders.kit import Answer, Case, Drill, Trial
from graders.kit.messages import assistant, text, tool_result

drill = Drill(
    "delegate",
    hints=[
        "Check the call, make a new dict of the chosen tools, await `work`, and read its status.",
        "`delegate_tool` remembers the tools that you give it. Which tools should a sub-agent's "
        "own sub-agent be able to get?",
    ],
)
NOT_FRESH = drill.mistake(
    "context_leaks",
    "The sub-agent did not start from only the task, or more than its answer came back.",
    "The purpose of a sub-agent is to keep its work out of the parent's context.",
)
WRONG_TOOLS = drill.mistake(
    "wrong_tools",
    "A sub-agent did not get exactly the tools that were named, from among its parent's tools.",
    "A sub-agent may have fewer permissions than its parent, never more. An empty list means none.",
)
WRONG_DEPTH = drill.mistake(
    "wrong_depth",
    "Delegation did not stop after exactly `levels` levels.",
    "If every agent can start more agents, their number and the cost can grow without limit.",
)
FAILURE_AS_ANSWER = drill.mistake(
    "failure_as_answer",
    "A faulty call, or a sub-agent that did not finish, did not give exactly one error result.",
    "The parent cannot see what happened, so it believes the result. Do not retry the task, and "
    "catch only `Exception`, so that a cancellation still gets through.",
)


class Tool(NamedTuple):
    definition: Json
    answer: Answer


async def _found(call: Block) -> Block:
    return tool_result(call, "Found.")


TOOLS = {n: Tool({"name": n, "input_schema": {"type": "object"}}, _found) for n in ("read", "pay")}
PLANS = {
    "Read and pay.": [invent("read"), invent("pay")],
    "Level 1.": [handing_on("Level 2.", "read")],
    "Level 2.": [handing_on("Level 3.", "read")],
    "Level 3.": [handing_on("Level 4.", "read")],
    "Ask for pay.": [handing_on("Read and pay.", "pay")],
    "Ask for delegate.": [handing_on("Read and pay.", "delegate")],
}


def call_for(**arguments: Any) -> Block:
    return {"type": "tool_use", "id": "t1", "name": "delegate", "input": arguments}


def refused(title: str, **arguments: Any) -> Case:
    return Case(title, 2, mistake=FAILURE_AS_ANSWER, **arguments)


@drill.table(
    Case("A task with one tool", 1, task="Read and pay.", tools=["read"]),
    Case("A task with no tools", 1, task="Read and pay.", tools=[]),
    *(Case(f"`levels` is {n}", n, task="Level 1.", tools=["read"]) for n in (2, 3)),
    Case("A sub-agent passes on a tool that it lacks", 2, task="Ask for pay.", tools=["read"]),
    Case("A sub-agent with no tools passes one on", 2, task="Ask for pay.", tools=[]),
    Case("A sub-agent passes on `delegate`", 2, task="Ask for delegate.", tools=["read"]),
    refused("The call names an unknown tool", task="Look.", tools=["read", "rea"]),
    refused("The call names `delegate`", task="Look.", tools=["delegate"]),
    refused("`tools` is not a list", task="Look.", tools=""),
    refused("`tools` is missing", task="Look."),
    refused("The task is blank", task=" ", tools=[]),
    refused("The task is missing", tools=[]),
    *(refused(f"The sub-agent's task is {each!r}", task=each, tools=[]) for each in TROUBLES),
    blame={Exception: FAILURE_AS_ANSWER},
)
def _(t: Trial, delegate: Answer, levels: int, **arguments: Any) -> None:
    model, call = Model(t, PLANS), call_for(**arguments)
    blocks, is_error = sent(t, call, t.call_untouched(delegate, call, model.ask, TOOLS, levels))
    t.same(is_error, FAILURE_AS_ANSWER, "is_error")
    offered = model.tools_by_task()
    t.same(list(offered)[:1], FAILURE_AS_ANSWER if is_error else NOT_FRESH, "the sub-agent's task")
    for task in t.expected(list(offered)):
        t.same("delegate" in offered.get(task, []), WRONG_DEPTH, f"{task!r} can delegate")
        t.same(offered.get(task), WRONG_TOOLS, f"the tools for {task!r}")
    t.same(offered, WRONG_TOOLS, "the tools for each task")
    t.same(len(model.began_at), FAILURE_AS_ANSWER, "requests")
    t.same(is_error or text_of(blocks), NOT_FRESH, "the result")


@drill.table(
    Case("The answer is long, and takes an hour", None),
    Case("`ask` loses its connection", ConnectionError),
    Case("`ask` raises a KeyError", KeyError),
    blame={Exception: FAILURE_AS_ANSWER},
)
def _(t: Trial, delegate: Answer, error: type[Exception] | None) -> None:
    answer, tries = " Error: none.\n" * 9000, list[object]()

    async def ask(*args: object, **kwargs: object) -> Reply:
        await asyncio.sleep(3600)
        tries.append(args)
        if error:
            raise error
        return {**assistant(text(answer)), "stop_reason": "end_turn"}

    call = call_for(task="Look.", tools=[])
    blocks, is_error = sent(t, call, t.call(delegate, call, ask, {}, 1))
    if not error:
        t.whole(text_of(blocks), answer, WRONG_RESULT)
    t.same({"is_error": is_error, "requests": len(tries)}, FAILURE_AS_ANSWER)
    t.cancel(FAILURE_AS_ANSWER, delegate, call, ask, {}, 1)

import copy
from itertools import count
from typing import Any

from fake_model import Script
from fake_model.shapes import Block, text_of
from fake_model.tools import Tool
from graders.drills.agent_loop.world.results import (
    NOT_RESULT_BLOCKS,
    RESULT_MISTAKES,
    RESULT_REUSED,
    judge_results,
    judge_tool_runs,
)
from graders.drills.agent_loop.world.warehouse import (
    Warehouse,
    call_blocks,
    marked_up,
    odd_arguments,
    reply_of,
    web_search,
)
from graders.kit import Answer, Drill, Trial, awkward
from graders.kit.messages import text, thinking, tool_use
from graders.kit.mistakes import REPEAT_MERGED

drill = Drill(
    "answer_calls",
    hints=[
        "You have written the two hard parts: one finds the calls, and one builds a result.",
        'For each call, `fake_tool(call["name"], call["input"])` gives the output to wrap.',
        "Collect the result blocks in a list. After the loop, put that list in one message.",
    ],
)
drill.recognises(*RESULT_MISTAKES, RESULT_REUSED, REPEAT_MERGED)
NOT_A_CALL = drill.mistake(
    "not_the_call",
    "Your code tried to run something that the model did not ask it to run.",
    "Only a `tool_use` block is yours to run, under its exact name. Other types of block can have "
    "a `name` and an `input` too: the server has run those itself.",
)


def _play(t: Trial, answer_calls: Answer, *blocks: Block, remark: str | None = None) -> None:
    world, reply = Warehouse(t.rng, remark=remark), reply_of(*blocks)
    calls = [block for block in blocks if block["type"] == "tool_use"]
    session = t.use(world.script)
    t.show([reply])
    answer = t.call_untouched(answer_calls, reply)
    several = isinstance(answer, list) and len(answer) > 1 and "role" in answer[0]
    turns = answer if several else [answer]
    t.show([reply, *turns])
    judge_results(t, turns, calls, world, at=1)
    judge_tool_runs(t, session.tool_runs, calls)
    t.equal(answer["content"][len(calls) :], [], NOT_RESULT_BLOCKS, turn=1)


@drill.scenario("Several calls in one reply", cases=[2, 101])
def _(t: Trial, answer_calls: Answer, number: int) -> None:
    _play(t, answer_calls, *call_blocks(t.rng, number))


@drill.scenario("One call, after thinking and text", draws=1)
def _(t: Trial, answer_calls: Answer) -> None:
    _play(t, answer_calls, thinking(t.rng), text("Let me look."), *call_blocks(t.rng, 1))


@drill.scenario("The same call twice, under two ids", draws=1)
def _(t: Trial, answer_calls: Answer) -> None:
    first, second = call_blocks(t.rng, 2)
    _play(t, answer_calls, first, {**first, "id": second["id"]})


@drill.scenario(
    "A tool's output is long, empty or odd",
    cases=[*awkward.TEXTS, *awkward.LIKE_JSON, marked_up, lambda _: " \n"],
)
def _(t: Trial, answer_calls: Answer, make: awkward.Maker) -> None:
    _play(t, answer_calls, tool_use(t.rng, "check_van", {}), remark=make(t.rng))


@drill.scenario("Arguments that are empty, zero or false", draws=1)
def _(t: Trial, answer_calls: Answer) -> None:
    _play(t, answer_calls, tool_use(t.rng, "log_visit", odd_arguments(t.rng)))
    _play(t, answer_calls, tool_use(t.rng, "log_visit", odd_arguments(t.rng, 12_000)))


@drill.scenario("Text and thinking between the calls", draws=1, blame={LookupError: NOT_A_CALL})
def _(t: Trial, answer_calls: Answer) -> None:
    first, second, third = call_blocks(t.rng, 3)
    rare = [thinking(t.rng, redacted=True), *web_search(t.rng)]
    _play(t, answer_calls, first, text("Also:"), second, thinking(t.rng), third, *rare)


@drill.scenario(
    "A tool gives a new output each time, over two replies",
    draws=1,
    blame={LookupError: NOT_A_CALL},
)
def _(t: Trial, answer_calls: Answer) -> None:
    tickets = count(t.rng.randint(100, 999))
    tool = Tool("takeTicket-v2", "Take a ticket.", {"type": "object"}, lambda: f"#{next(tickets)}")
    session = t.use(Script(tools=[tool]))

    def answer() -> Any:
        reply = reply_of(*(tool_use(t.rng, tool.name, {}) for _ in range(2)))
        t.show([reply])
        return t.call(answer_calls, reply)

    first = answer()
    as_returned, second = copy.deepcopy(first), answer()
    t.equal(first, as_returned, RESULT_REUSED)
    sent = [text_of(block["content"]) for turn in (first, second) for block in turn["content"]]
    t.equal(sorted(sent), sorted(str(run.output) for run in session.tool_runs), REPEAT_MERGED)

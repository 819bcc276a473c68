from fake_model.shapes import Block
from graders.drills.agent_loop.world.results import RESULT_MISTAKES, judge_results, judge_tool_runs
from graders.drills.agent_loop.world.warehouse import (
    Warehouse,
    call_blocks,
    odd_arguments,
    reply_of,
)
from graders.kit import Answer, Drill, Trial, awkward
from graders.kit.messages import text, thinking, tool_use

drill = Drill(
    "answer_calls",
    hints=[
        "You have written the two hard parts: one finds the calls, and one builds a result.",
        'For each call, `fake_tool(call["name"], call["input"])` gives the output to wrap.',
        "Collect the result blocks in a list. After the loop, put that list in one message.",
    ],
)
drill.recognises(*RESULT_MISTAKES)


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


@drill.scenario("Several calls in one reply", cases=[2, 3, 4, 70])
def _(t: Trial, answer_calls: Answer, number: int) -> None:
    _play(t, answer_calls, *call_blocks(t.rng, number))


@drill.scenario("One call, after thinking and text")
def _(t: Trial, answer_calls: Answer) -> None:
    _play(t, answer_calls, thinking(t.rng), text("Let me look."), *call_blocks(t.rng, 1))


@drill.scenario("The same call twice, under two ids", draws=1)
def _(t: Trial, answer_calls: Answer) -> None:
    first, second = call_blocks(t.rng, 2)
    _play(t, answer_calls, first, {**first, "id": second["id"]})


@drill.scenario("A tool's output is long, empty or odd", cases=[*awkward.TEXTS, lambda _: ""])
def _(t: Trial, answer_calls: Answer, make: awkward.Maker) -> None:
    _play(t, answer_calls, tool_use(t.rng, "check_van", {}), remark=make(t.rng))


@drill.scenario("Arguments that are empty, zero or false", draws=1)
def _(t: Trial, answer_calls: Answer) -> None:
    _play(t, answer_calls, tool_use(t.rng, "log_visit", odd_arguments(t.rng)))


@drill.scenario("Text and thinking between the calls", draws=1)
def _(t: Trial, answer_calls: Answer) -> None:
    first, second, third = call_blocks(t.rng, 3)
    _play(t, answer_calls, first, text("Also:"), second, thinking(t.rng), third, text("Wait."))

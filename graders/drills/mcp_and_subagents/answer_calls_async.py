import asyncio
from copy import copy
from typing import Any

from fake_model.shapes import Block, text_of
from graders.drills.mcp_and_subagents.servers import WRONG_RESULT, sent
from graders.kit import Answer, Case, Drill, Trial, listed, sequences
from graders.kit.messages import tool_result
from graders.kit.mistakes import CALL_UNANSWERED, TASK_LEFT_RUNNING, VAGUE_ERROR, WRONG_ERROR_FLAG

drill = Drill(
    "answer_calls_async",
    hints=[
        "Write an inner `async def` that answers one call and never raises. Then run one of those "
        "for each call, all together.",
        "`asyncio.gather` keeps the order, and `asyncio.wait_for` cancels a call that is late.",
        "Put the `try` for a call's own exceptions inside the function that you give to "
        "`wait_for`, and the `except TimeoutError` outside it.",
    ],
)
TOO_SLOW = drill.mistake(
    "too_slow",
    "The calls took longer than the slowest of them, or longer than the limit.",
    "`await` in a loop starts each call after the last one has ended. Start them all, then wait.",
)
LOSES_REST = drill.mistake(
    "one_failure_loses_rest",
    "One call failed or was late, and your function raised an exception.",
    "The other calls have run, and may have changed things. Their results must reach the model.",
)
OWN_TIMEOUT = drill.mistake(
    "own_timeout_hidden",
    "The tool raised its own `TimeoutError`, and that was reported as your time limit.",
    "An `except TimeoutError` around `wait_for` catches both kinds. Catch the tool's exceptions "
    "first, inside the function that you give to `wait_for`.",
)
UNSTOPPABLE = drill.mistake(
    "cancellation_swallowed",
    "The run was cancelled, but its calls continued, or it returned normally.",
    "Cancellation is how a user's Stop reaches a sub-agent. Do not catch `CancelledError`.",
)

LIMIT = 10
KINDS: dict[str, tuple[float, Exception | None]] = {
    "a quick call": (1, None),
    "a slow call": (9.5, None),
    "a call that hangs": (500, None),
    "a call that raises": (2, LookupError("No order Z9.")),
    "a call that raises with no message": (2, ConnectionResetError()),
    "a call with its own time-out": (2, TimeoutError("The bank is silent.")),
}


class Work:
    """Each call waits, and may then raise. It needs `closing` seconds to clean up."""

    def __init__(self, kinds: list[str], closing: float) -> None:
        self.calls: list[Block] = [
            {"type": "tool_use", "id": f"t{at}", "name": "wait", "input": {"kind": kind}}
            for at, kind in enumerate(kinds, 1)
        ]
        self.closing, self.started, self.running, self.finished = closing, 0, 0, 0

    async def answer(self, call: Block) -> Block:
        seconds, error = KINDS[call["input"]["kind"]]
        self.started, self.running = self.started + 1, self.running + 1
        try:
            await asyncio.sleep(seconds)
        finally:
            await asyncio.sleep(self.closing)
            self.running -= 1
        if error:
            raise copy(error) from EOFError("An inner cause.")
        self.finished += 1
        return tool_result(call, f"Done: {call['id']}", is_error=call["id"] == "t2")


@drill.table(
    Case("A slow call comes before two quick ones", ["a slow call", *["a quick call"] * 2]),
    Case("One of two calls raises", ["a quick call", "a call that raises with no message"]),
    Case("Forty slow calls", ["a slow call"] * 40),
    Case("Two late calls are slow to clean up", ["a call that hangs"] * 2, closing=90),
    cases=(Case(f"The calls: {listed(each, 'none')}", each) for each in sequences(KINDS, 2)),
    blame={Exception: LOSES_REST},
)
def _(t: Trial, answer_calls: Answer, kinds: list[str], closing: float = 0.01) -> None:
    work = Work(kinds, closing)
    results: Any = t.call_untouched(answer_calls, work.calls, work.answer, LIMIT)
    is_list = isinstance(results, list) and all(isinstance(each, dict) for each in results)
    t.expect(is_list, WRONG_RESULT, "a list of tool_result blocks", results)
    t.same([each.get("tool_use_id") for each in results], CALL_UNANSWERED, "the results' ids")
    t.same(work.running, TASK_LEFT_RUNNING, "calls still running")
    t.same(work.started, CALL_UNANSWERED, "calls started")
    t.same(round(t.loop.time()), TOO_SLOW, "seconds taken")
    for kind, call, result in zip(kinds, work.calls, results, strict=True):
        (blocks, is_error), (seconds, error) = sent(t, call, result), KINDS[kind]
        t.same(is_error, WRONG_ERROR_FLAG, f"is_error of {kind}")
        said = text_of(blocks)
        if error:
            is_hidden = isinstance(error, TimeoutError) and "timed out" in said.lower()
            is_told = type(error).__name__ in said and str(error) in said
            t.expect(is_told, OWN_TIMEOUT if is_hidden else VAGUE_ERROR, f"like {error!r}", said)
        elif seconds > LIMIT:
            t.expect("timed out" in said.lower(), VAGUE_ERROR, "the words 'timed out'", said)
        else:
            t.same(said, WRONG_RESULT)


@drill.table(
    Case("Your function is cancelled while its calls run", LIMIT),
    Case("Your function is cancelled while late calls clean up", 0.5),
)
def _(t: Trial, answer_calls: Answer, limit: float) -> None:
    work = Work(["a slow call"] * 2, closing=2)
    t.cancel(UNSTOPPABLE, answer_calls, work.calls, work.answer, limit)
    t.expect(not work.finished, UNSTOPPABLE, "0 calls that finish", work.finished)

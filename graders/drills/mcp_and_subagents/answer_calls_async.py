import asyncio
from typing import Any

from fake_model.shapes import text_of
from graders.drills.mcp_and_subagents.world.servers import WRONG_RESULT, sent
from graders.drills.mcp_and_subagents.world.slow_calls import ERRORS, Calls, content_for
from graders.kit import Answer, Drill, Trial, brief
from graders.kit.mistakes import CALL_UNANSWERED, TASK_LEFT_RUNNING, WRONG_ERROR_FLAG

drill = Drill(
    "answer_calls_async",
    hints=[
        "Write an inner `async def` for one call, which cannot fail. Then run those together.",
        "`asyncio.gather` keeps the order, and `asyncio.wait_for` cancels what is late.",
        "Being cancelled is not an `Exception`, so `except Exception` rightly lets it through.",
    ],
)
drill.recognises(WRONG_RESULT, CALL_UNANSWERED, WRONG_ERROR_FLAG, TASK_LEFT_RUNNING)
ONE_BY_ONE = drill.mistake(
    "too_slow",
    "The calls took longer than the slowest of them, or than the limit.",
    "`await` in a loop starts each call when the last has ended. Start them all, then wait.",
)
LOSES_REST = drill.mistake(
    "one_failure_loses_rest",
    "One call that failed or was late raised an exception.",
    "The other calls have run, and may have changed things. Their results must reach the model.",
)
VAGUE = drill.mistake(
    "vague_error",
    "An error does not say what went wrong.",
    "`str(TimeoutError())` is empty. The model needs to know whether to try something else.",
)
NOT_ONCE = CALL_UNANSWERED.saying(
    "Each call must run once.", "One that failed may have had effects."
)
UNSTOPPABLE = drill.mistake(
    "cancellation_swallowed",
    "The run was cancelled, and its calls went on, or it returned as if it had not been.",
    "That is how a user's Stop, or a parent's time limit, reaches a sub-agent. Let it through.",
)


def _run(t: Trial, answer: Answer, work: Calls, limit: float, takes: float) -> list[Any]:
    results = t.call_untouched(answer, work.calls, work.answer, limit)
    if not isinstance(results, list) or not all(isinstance(each, dict) for each in results):
        t.fail(WRONG_RESULT, "a list of tool_result blocks", brief(results))
    t.equal([r.get("tool_use_id") for r in results], [c["id"] for c in work.calls], CALL_UNANSWERED)
    t.equal(work.running, 0, TASK_LEFT_RUNNING)
    t.equal(work.started, len(work.calls), NOT_ONCE)
    if t.loop.time() > takes + 0.01:
        t.fail(ONE_BY_ONE, f"{takes} s", f"{t.loop.time():g} s")
    return results


@drill.scenario("Calls that end out of order", cases=[(), (9, 1, 2, 1), (3,) * 300, (3000, 1)])
def _(t: Trial, answer: Answer, seconds: tuple[int, ...]) -> None:
    work = Calls(t, *seconds)
    results = _run(t, answer, work, max([9, *seconds]) + 1, max(seconds, default=0))
    t.equal(sorted(work.finished), sorted(call["id"] for call in work.calls), CALL_UNANSWERED)
    t.equal([bool(r.get("is_error")) for r in results], [n == 2 for n in seconds], WRONG_ERROR_FLAG)
    t.equal([r["content"] for r in results], list(map(content_for, work.calls)), WRONG_RESULT)


@drill.scenario("Some calls fail, and some hang", draws=1, blame={Exception: LOSES_REST})
def _(t: Trial, answer: Answer) -> None:
    work = Calls(t, -1, -2, -3, -4, -5, 500, 5.4, 5.6)
    results = _run(t, answer, work, 5.5, 5.5)
    read = [sent(t, call, result) for call, result in zip(work.calls, results, strict=True)]
    t.equal([flag for _, flag in read], [*[True] * 6, False, True], WRONG_ERROR_FLAG)
    due = [[type(error).__name__, str(error)] for error in ERRORS]
    for (blocks, _), words in zip(read, [*due, ["timed out"]], strict=False):
        if not all(each.lower() in text_of(blocks).lower() for each in words):
            t.fail(VAGUE, f"an error that holds {brief(words)}", brief(blocks))
    t.loop.wait(asyncio.sleep(1000))
    t.equal(work.finished, [work.calls[6]["id"]], TASK_LEFT_RUNNING)


@drill.scenario("A lone call fails, or hangs", cases=[-1, 500], blame={Exception: LOSES_REST})
def _(t: Trial, answer: Answer, seconds: int) -> None:
    [result] = _run(t, answer, Calls(t, seconds), 1.5, 1.5)
    t.equal(bool(result.get("is_error")), True, WRONG_ERROR_FLAG)


@drill.scenario("`answer` raises before it is awaited", draws=1, blame={Exception: LOSES_REST})
def _(t: Trial, answer: Answer) -> None:
    work = Calls(t, 1, 1)
    known = {work.calls[0]["id"]: work.answer}
    results = t.call(answer, work.calls, lambda call: known[call["id"]](call), 5)
    t.equal([bool(each.get("is_error")) for each in results], [False, True], WRONG_ERROR_FLAG)


@drill.scenario("A call is slow to clean up", draws=1)
def _(t: Trial, answer: Answer) -> None:
    _run(t, answer, Calls(t, 500, 11, closing=90), 10, 100)


@drill.scenario("The whole run is cancelled, in time or while late calls clean up", cases=[10, 0.5])
def _(t: Trial, answer: Answer, limit: float) -> None:
    work = Calls(t, 5, 6, closing=2)
    t.cancel(UNSTOPPABLE, answer, work.calls, work.answer, limit)
    t.equal(work.finished, [], UNSTOPPABLE)

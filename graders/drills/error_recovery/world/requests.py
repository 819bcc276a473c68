"""Judges what the checkpoint's loop sent to the model."""

from itertools import pairwise
from typing import Any

from fake_model import Session
from fake_model.shapes import Block, Json, blocks_of, text_of
from graders.drills.error_recovery.world.errand import Errand, Step
from graders.drills.error_recovery.world.toolbox import definitions
from graders.kit import Mistake, Trial, brief

TOOLS_NOT_SENT = Mistake(
    "tools_not_sent",
    "A request does not offer the tools that were passed in.",
    "The model can call only what each request lists. Send `definitions(tools)` every time, made "
    "from the `tools` argument and not from the notebook's `TOOLS`.",
)
HISTORY_BROKEN = Mistake(
    "history_broken",
    "A request does not hold the conversation so far.",
    "Start each run from the question alone. Each round then adds two turns: the model's, exactly "
    "as it came, and one that holds the results. Failed rounds stay in, or the model repeats them.",
)
CALL_UNANSWERED = Mistake(
    "call_unanswered",
    "A call has no `tool_result` block with its id.",
    "A call that failed, even a call to a tool that does not exist, needs a result like any other. "
    "Plain text does not count, and the API refuses the request.",
)
ERROR_SWALLOWED = Mistake(
    "error_swallowed",
    "A call failed, but the model was not sent the error.",
    "The model cannot correct a mistake that it never hears of, so it guesses. Send the "
    "observation as the result's content, unchanged.",
)
WRONG_RESULT = Mistake(
    "wrong_result",
    "A result does not hold the observation for its call.",
    "Send what `run_tool_safely` returned, unchanged, under that call's id.",
)
WRONG_FLAG = Mistake(
    "wrong_error_flag",
    "`is_error` does not match what happened.",
    "The flag is how the API tells the model that a call failed. Set it when the observation "
    "starts with `ERROR`, and only then: a good result can hold that word too.",
)
REQUEST_MISTAKES = (
    TOOLS_NOT_SENT,
    HISTORY_BROKEN,
    CALL_UNANSWERED,
    ERROR_SWALLOWED,
    WRONG_RESULT,
    WRONG_FLAG,
)


def judge_requests(t: Trial, session: Session, errand: Errand, plan: list[list[Step]]) -> list[str]:
    """Gives the observations that the model was sent, in the order of its calls."""
    for request in session.requests:
        t.equal(request.get("tools"), definitions(errand.tools), TOOLS_NOT_SENT)
    if session.requests:
        opening = _plain(t, [{"role": "user", "content": errand.question}])
        t.equal(_plain(t, session.requests[0]["messages"]), opening, HISTORY_BROKEN, turn=0)
    sent: list[str] = []
    for (before, after), steps in zip(pairwise(session.exchanges), plan, strict=False):
        if before.reply is None:
            break
        content, turns = before.reply["content"], _plain(t, after.request["messages"])
        history = [
            *_plain(t, before.request["messages"]),
            {"role": "assistant", "content": content},
        ]
        t.show(turns)
        for at, turn in enumerate(history):
            t.equal(turns[at] if at < len(turns) else None, turn, HISTORY_BROKEN, turn=at)
        at = len(history)
        blocks = [block for turn in turns[at:] for block in turn["content"]]
        calls = [block for block in content if block["type"] == "tool_use"]
        sent += [_judge_result(t, blocks, *pair, at) for pair in zip(calls, steps, strict=False)]
        if len(turns) > at + 1:
            t.fail(HISTORY_BROKEN, "one turn with all the results", "several turns", turn=at + 1)
    t.show(session)
    return sent


def _judge_result(t: Trial, blocks: list[Any], call: Block, step: Step, at: int) -> str:
    results = [b for b in blocks if isinstance(b, dict) and b.get("tool_use_id") == call["id"]]
    if not results:
        t.fail(CALL_UNANSWERED, f"a result for {call['id']}", brief(blocks), turn=at)
    content = results[0].get("content")
    text = text_of(content) if isinstance(content, str | list) else brief(content)
    if not step.is_observed_by(text):
        mistake = ERROR_SWALLOWED if step.fails else WRONG_RESULT
        t.fail(mistake, f"{step.label}...{step.words}", brief(text), turn=at)
    if bool(results[0].get("is_error")) != step.fails:
        t.fail(WRONG_FLAG, f"is_error to be {step.fails}", brief(results[0]), turn=at)
    return text


def _plain(t: Trial, turns: Any) -> list[Json]:
    """Turns with their content as a list of blocks."""
    for at, turn in enumerate(turns if isinstance(turns, list) else [None]):
        if not isinstance(turn, dict) or not isinstance(turn.get("content"), str | list):
            expected = "a list of turns, each with a `role`, and a string or list as `content`"
            t.fail(HISTORY_BROKEN, expected, brief(turns if turn is None else turn), turn=at)
    return [{**turn, "content": blocks_of(turn["content"])} for turn in turns]

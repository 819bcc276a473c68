"""Judges what the checkpoint's loop sent to the model."""

from itertools import pairwise
from typing import Any

from fake_model import Session
from fake_model.shapes import Block, text_of
from graders.drills.error_recovery.world.errand import Errand, Step
from graders.drills.error_recovery.world.toolbox import definitions
from graders.kit import Mistake, Trial, brief
from graders.kit.messages import assistant, blocks_in, plain, user
from graders.kit.mistakes import CALL_UNANSWERED, VALUE_CUT, WRONG_ERROR_FLAG

TOOLS_NOT_SENT = Mistake(
    "tools_not_sent",
    "A request does not offer the tools that were passed in.",
    "The model can call only what each request lists. Send `definitions(tools)` every time, made "
    "from the `tools` argument and not from the notebook's `TOOLS`.",
)
HISTORY_BROKEN = Mistake(
    "history_broken",
    "A request does not hold the conversation so far.",
    "Start each run from the question alone. Each round then adds two messages: the model's, "
    "exactly as it came, and one that holds the results. Failed rounds stay in, or the model "
    "repeats them.",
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
REQUEST_MISTAKES = (
    TOOLS_NOT_SENT,
    HISTORY_BROKEN,
    CALL_UNANSWERED,
    ERROR_SWALLOWED,
    WRONG_RESULT,
    VALUE_CUT,
    WRONG_ERROR_FLAG,
)


def judge_requests(t: Trial, session: Session, errand: Errand, plan: list[list[Step]]) -> list[str]:
    """Gives the observations that the model was sent, in the order of its calls."""
    for request in session.requests:
        t.equal(plain(request.get("tools")), definitions(errand.tools), TOOLS_NOT_SENT)
    history, sent = [user(errand.question)], list[str]()
    if session.requests:
        t.same_messages(session.requests[0]["messages"], history, HISTORY_BROKEN)
    for (before, after), steps in zip(pairwise(session.exchanges), plan, strict=False):
        if before.reply is None:
            break
        history = [*before.request["messages"], assistant(*before.reply["content"])]
        messages, at = t.messages(after.request["messages"], HISTORY_BROKEN), len(history)
        t.show(messages)
        t.same_messages(messages[:at], history, HISTORY_BROKEN)
        blocks = [block for message in plain(messages[at:]) for block in message["content"]]
        calls = blocks_in(before.reply, "tool_use")
        sent += [_judge_result(t, blocks, *pair, at) for pair in zip(calls, steps, strict=False)]
        if len(messages) > at + 1:
            t.fail(HISTORY_BROKEN, "one message with all the results", "several", turn=at + 1)
    t.show(session)
    return sent


def _judge_result(t: Trial, blocks: list[Any], call: Block, step: Step, at: int) -> str:
    results = [b for b in blocks if isinstance(b, dict) and b.get("tool_use_id") == call["id"]]
    if not results:
        t.fail(CALL_UNANSWERED, f"a result for {call['id']}", brief(blocks), turn=at)
    content = results[0].get("content")
    text = text_of(content) if isinstance(content, str | list) else brief(content)
    if not step.is_observed_by(text):
        if not step.fails:
            t.whole(text, step.label + step.words, WRONG_RESULT, turn=at)
        t.fail(ERROR_SWALLOWED, f"{step.label}...{step.words}", brief(text), turn=at)
    if bool(results[0].get("is_error")) != step.fails:
        t.fail(WRONG_ERROR_FLAG, f"is_error to be {step.fails}", brief(results[0]), turn=at)
    return text

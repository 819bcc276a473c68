"""Judges the requests that a loop sent, round by round, to find the first wrong turn."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from fake_model.session import Exchange
from fake_model.shapes import Reply
from graders.drills.agent_loop.world.results import judge_results
from graders.drills.agent_loop.world.warehouse import Warehouse
from graders.kit import Mistake, Trial, brief, count
from graders.kit.messages import blocks_in, plain
from graders.kit.mistakes import THINKING_LOST

WRONG_OPENING = Mistake(
    "wrong_opening",
    "The first request is not one user message holding the question.",
    "`messages` is a list of messages, even when there is only one, and each message is a dict "
    "with `role` and `content`.",
)
SHARED_HISTORY = Mistake(
    "shared_history",
    "This run began with messages left over from an earlier run.",
    "On a server, that shows one user another's conversation. Make the list inside the function: "
    "a global or a default argument lives on between calls.",
)
ASKED_TWICE = Mistake(
    "asked_twice",
    "The model was sent the same messages twice.",
    "Each call costs money, and a real model may answer differently the second time. Call it once "
    "a round, keep the reply, and add to `messages` before the next call.",
)
HISTORY_DROPPED = Mistake(
    "history_dropped",
    "Earlier messages are missing or changed in a later request.",
    "The model remembers nothing, so what you leave out never happened. Keep one list, and only "
    "ever append to it.",
)
TURN_DROPPED = Mistake(
    "assistant_turn_dropped",
    "The model's own message is missing from the next request.",
    "A result answers a call, so the API must see that call in the message just before. Append the "
    "assistant message first, then the results.",
)
TURN_EDITED = Mistake(
    "assistant_turn_edited",
    "The model's message was not sent back as it came.",
    "Its content is the reply's whole list of blocks, with none left out. A block that looks empty "
    "still counts: a call to a tool with no arguments has `{}` as its input.",
)
WHOLE_REPLY = Mistake(
    "whole_reply_appended",
    "The whole reply was appended, but a message has only `role` and `content`.",
    "The reply's other fields, such as `id` and `usage`, are for you. The API refuses them in a "
    "request, so make a new dict with just those two keys.",
)
RAN_PAST_END = Mistake(
    "ran_past_end",
    "The model had finished, but the loop called it again.",
    "`end_turn` means that the reply is the answer. Return as soon as you see it.",
)
HISTORY_MISTAKES = (
    WRONG_OPENING,
    SHARED_HISTORY,
    ASKED_TWICE,
    HISTORY_DROPPED,
    TURN_DROPPED,
    THINKING_LOST,
    TURN_EDITED,
    WHOLE_REPLY,
    RAN_PAST_END,
)


def judge_history(t: Trial, exchanges: Sequence[Exchange], world: Warehouse) -> None:
    if exchanges:
        _judge_opening(t, exchanges[0].request.get("messages"), world.question)
    for before, after in pairwise(exchanges):
        if before.reply:
            sent = after.request.get("messages")
            _judge_round(t, before.request["messages"], before.reply, sent, world)


def _judge_opening(t: Trial, sent: Any, question: str) -> None:
    opening = [{"role": "user", "content": question}]
    if sent == opening or plain(sent) == plain(opening):
        return
    turns = sent if isinstance(sent, list) else [sent]
    t.show(turns)
    is_conversation = (
        len(turns) > 1 and isinstance(turns[0], dict) and turns[0].get("role") == "user"
    )
    if is_conversation and (len(turns) > 2 or plain(turns[:1]) != plain(opening)):
        t.fail(SHARED_HISTORY, "1 message", count(len(turns), "message"), turn=0)
    t.fail(WRONG_OPENING, brief(opening), brief(sent), turn=0)


def _judge_round(t: Trial, earlier: list[Any], reply: Reply, sent: Any, world: Warehouse) -> None:
    turns, at = sent if isinstance(sent, list) else [sent], len(earlier)
    t.show(turns)
    if len(turns) == at and plain(turns) == plain(earlier):
        t.fail(ASKED_TWICE, "a longer conversation in each request", "this one, twice")
    if reply["stop_reason"] == "end_turn":
        t.fail(RAN_PAST_END, "no request after `end_turn`", "one more", turn=len(turns) - 1)
    t.same_messages(turns[:at], earlier, HISTORY_DROPPED)
    _judge_assistant_turn(t, turns[at], reply, at)
    judge_results(t, turns[at + 1 :], blocks_in(reply, "tool_use"), world, at + 1)


def _judge_assistant_turn(t: Trial, turn: Any, reply: Reply, at: int) -> None:
    whole = {"role": "assistant", "content": reply["content"]}
    if turn == whole or plain([turn]) == plain([whole]):
        return
    if not isinstance(turn, dict):
        t.fail(TURN_EDITED, "a dict with `role` and `content`", brief(turn), turn=at)
    if turn.get("role") != "assistant":
        t.fail(
            TURN_DROPPED,
            "the assistant message",
            f"a message from {brief(turn.get('role'))}",
            turn=at,
        )
    if "stop_reason" in turn:
        t.fail(WHOLE_REPLY, "the keys role, content", ", ".join(turn), turn=at)
    wanted, kept = _kinds(whole), _kinds(turn)
    if kept == wanted:
        t.same_messages([turn], [whole], TURN_EDITED, start=at)
    is_thinking_lost = any("thinking" in kind for kind in set(wanted) - set(kept))
    mistake = THINKING_LOST if is_thinking_lost else TURN_EDITED
    t.fail(mistake, f"the blocks {', '.join(wanted)}", ", ".join(kept) or "none", turn=at)


def _kinds(turn: dict[str, Any]) -> list[str]:
    content = plain(turn).get("content")
    blocks = content if isinstance(content, list) else [content]
    return [str(b.get("type")) if isinstance(b, dict) else brief(b, 40) for b in blocks]

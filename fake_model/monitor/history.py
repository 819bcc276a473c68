"""Each request must repeat the one before it, and add the model's reply unchanged."""

from collections.abc import Iterator
from typing import Any

from fake_model.monitor import findings
from fake_model.monitor.calls import OutputOf, review_results
from fake_model.monitor.findings import Finding, contrast, excerpt
from fake_model.session import Exchange
from fake_model.shapes import Message, calls_in, plain


def review_opening(sent: list[Any], question: str) -> Iterator[Finding]:
    opening = [{"role": "user", "content": question}]
    if _same(sent, opening):
        return
    match sent:
        case [{"role": "user"} as first, _, *more] if more or not _same([first], opening):
            yield Finding(findings.SHARED_HISTORY, "1 message", f"{len(sent)} messages", sent, 0)
        case _:
            yield Finding(findings.WRONG_OPENING, *contrast(opening, sent), sent, 0)


def review_round(
    before: Exchange, sent: list[Any], output_of: OutputOf | None
) -> Iterator[Finding]:
    """`sent` is the messages of the request that followed the reply in `before`."""
    assert before.reply
    *earlier, reply_turn = before.conversation
    at, reason = len(earlier), before.reply["stop_reason"]
    calls = calls_in(reply_turn) if reason == "tool_use" else []
    if (calls or reason == "end_turn") and _same(sent, earlier):
        yield Finding(findings.ASKED_TWICE, "a longer conversation", "the same one again", sent)
    elif reason == "end_turn":
        expected = "no request after `end_turn`"
        yield Finding(findings.RAN_PAST_END, expected, "one more", sent, len(sent) - 1)
    elif not _same(sent[:at], earlier):
        yield _first_change(sent, earlier)
    elif calls:  # Any other reply is incomplete, so the agent is free to leave it out.
        problem = _changed_reply(sent, at, reply_turn)
        yield from [problem] if problem else []
        if not problem or problem.rule in (findings.TURN_EDITED, findings.THINKING_LOST):
            yield from review_results(calls, sent, at + 1, output_of)


def _first_change(sent: list[Any], earlier: list[Any]) -> Finding:
    for at, (now, then) in enumerate(zip(sent, earlier, strict=False)):
        if not _same(now, then):
            return Finding(findings.HISTORY_DROPPED, *contrast(then, now), sent, at)
    expected = f"the {len(earlier)} earlier messages, and then the new ones"
    return Finding(findings.HISTORY_DROPPED, expected, f"only {len(sent)}", sent)


def _changed_reply(sent: list[Any], at: int, reply_turn: Message) -> Finding | None:
    turn = sent[at]
    if _same(turn, reply_turn):
        return None
    if not isinstance(turn, dict):
        rule, pair = findings.TURN_EDITED, ("a dict with `role` and `content`", excerpt(turn))
    elif turn.get("role") != "assistant":
        rule, pair = findings.TURN_DROPPED, ("the assistant message", excerpt(turn))
    elif "stop_reason" in turn:
        rule, pair = findings.WHOLE_REPLY, ("the keys role, content", ", ".join(turn))
    else:
        wanted, kept = _blocks(reply_turn), _blocks(turn)
        is_lost = any("thinking" in block["type"] and block not in kept for block in wanted)
        rule = findings.THINKING_LOST if is_lost else findings.TURN_EDITED
        pair = _kinds(wanted), _kinds(kept)
        pair = contrast(reply_turn, turn) if pair[0] == pair[1] else pair
    return Finding(rule, *pair, sent, at)


def _blocks(turn: Message) -> list[Any]:
    content = plain(turn).get("content", [])
    return content if isinstance(content, list) else [content]


def _kinds(blocks: list[Any]) -> str:
    kinds = [str(each.get("type")) if isinstance(each, dict) else excerpt(each) for each in blocks]
    return f"the blocks {', '.join(kinds)}" if kinds else "no blocks"


def _same(one: object, other: object) -> bool:
    return one == other or plain(one) == plain(other)  # The first test is much quicker.

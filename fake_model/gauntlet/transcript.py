"""A run's requests and replies as lines of text."""

import json
from collections.abc import Sequence
from typing import Any

from fake_model.session import Exchange
from fake_model.shapes import blocks_of, plain

_LONGEST = 2000


def transcript_of(exchanges: Sequence[Exchange]) -> list[str]:
    """Two lines for each exchange: the messages that are new in the request, and the reply."""
    lines: list[str] = []
    known: list[Any] = []
    for number, exchange in enumerate(exchanges, 1):
        sent, reply = plain(exchange.sent), exchange.reply
        shared = next((at for at, turn in enumerate(sent) if [turn] != known[at : at + 1]), None)
        new = "(nothing new)" if shared is None else " | ".join(map(_turn, sent[shared:]))
        came = f"{_blocks(reply['content'])} ({reply['stop_reason']})" if reply else exchange.error
        lines.append(f"{number}. agent, at {exchange.at - exchanges[0].at:.1f} s: {new}")
        lines.append(f"   model: {' '.join(str(came).splitlines())}")
        known = plain(exchange.conversation)
    return lines


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]} ... {text[-limit // 2 :]}"


def _turn(turn: Any) -> str:
    match turn:
        case {"role": role, "content": content}:
            return _blocks(content) if role == "user" else f"as {role}: {_blocks(content)}"
    return shortened(repr(turn), _LONGEST)


def _blocks(content: Any) -> str:
    blocks = blocks_of(content) if isinstance(content, str | list) else [content]
    return "; ".join(shortened(_block(each), _LONGEST) for each in blocks) or "nothing"


def _block(block: Any) -> str:
    match block:
        case {"type": "text", "text": text}:
            return repr(text)
        case {"type": "tool_use"}:
            return f"call {block.get('name')} {json.dumps(block.get('input'), ensure_ascii=False)}"
        case {"type": "tool_result"}:
            return f"{'error' if block.get('is_error') else 'result'} {_blocks(block['content'])}"
        case {"type": kind}:
            return str(kind)
    return repr(block)

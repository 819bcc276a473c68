"""Small replies, made from named blocks, for the drills that read one reply."""

from collections.abc import Iterator
from random import Random

from fake_model.shapes import Block, Reply
from graders.kit import Case, listed, sequences
from graders.kit.messages import text, thinking, tool_use

_TEXTS = [" We have 12", " bolts.\n", "They are in **bay 3**. ", "Anything else?"]
_ITEMS = ["bolts", "lamps", "ropes", "tiles"]


def _block(kind: str, at: int) -> Block:
    rng = Random(at)
    return {
        "text": text(_TEXTS[at]),
        "thinking": thinking(rng) | {"thinking": "I should check."},
        "a call": tool_use(rng, "count_stock", {"item": _ITEMS[at]}),
        "a repeated call": tool_use(rng, "take_ticket", {}) | {"caller": {"type": "direct"}},
        "a server-side call": tool_use(rng, "web_search", {}) | {"type": "server_tool_use"},
        "a remote MCP call": tool_use(rng, "ask", {}) | {"type": "mcp_tool_use"},
    }[kind]


def reply(*kinds: str, stop_reason: str = "") -> Reply:
    """For example, `reply("thinking", "text", "a call")`."""
    blocks = [_block(kind, at) for at, kind in enumerate(kinds)]
    usual = "tool_use" if any(block["type"] == "tool_use" for block in blocks) else "end_turn"
    return {"role": "assistant", "content": blocks, "stop_reason": stop_reason or usual}


def small_replies() -> Iterator[Case]:
    for kinds in sequences(["text", "thinking", "a call", "a server-side call"], longest=3):
        yield Case(f"A reply with {listed(kinds, 'no blocks')}", reply(*kinds))
    for reason in ("max_tokens", "refusal"):
        stopped = reply("text", "a call", stop_reason=reason)
        yield Case(f"A reply that stopped on `{reason}`", stopped)

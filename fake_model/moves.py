"""What a scripted model can do in a reply: think, say, call, stop."""

from dataclasses import dataclass
from typing import Any

from fake_model.shapes import Block, Json

STOP_REASONS = (
    "end_turn",
    "tool_use",
    "max_tokens",
    "stop_sequence",
    "pause_turn",
    "refusal",
    "model_context_window_exceeded",
    "schema_enforcement_failed",
)
_NEEDED_FIELDS: dict[str, dict[str, type]] = {
    "text": {"text": str},
    "thinking": {"thinking": str, "signature": str},
    "tool_use": {"id": str, "name": str, "input": object},
}


class Move:
    """One part of a scripted reply."""


@dataclass(frozen=True)
class Think(Move):
    text: str


@dataclass(frozen=True)
class Say(Move):
    text: str


@dataclass(frozen=True)
class Call(Move):
    name: str
    input: Json
    invented: bool = False


@dataclass(frozen=True)
class CutOff(Move):
    move: Say | Call


@dataclass(frozen=True)
class Raw(Move):
    block: Block


@dataclass(frozen=True)
class Stop(Move):
    reason: str


def think(text: str = "") -> Think:
    """A signed thinking block. Current models often leave its text empty."""
    return Think(_as_text(text, "think"))


def say(text: str) -> Say:
    """A text block."""
    return Say(_as_text(text, "say"))


def call(name: str, /, **input: Any) -> Call:
    """A tool call. The model makes it only if the request offers that tool."""
    return Call(_as_text(name, "call"), input)


def invent(name: str, /, **input: Any) -> Call:
    """A tool call that the model makes even though the request does not offer the tool."""
    return Call(_as_text(name, "invent"), input, invented=True)


def cut_off(move: Say | Call) -> CutOff:
    """The first half of a text, or of a call's arguments. The reply stops on `max_tokens`."""
    if not isinstance(move, Say | Call):
        raise TypeError(f"cut_off takes say(...) or call(...), not {move!r}.")
    return CutOff(move)


def raw_block(block: Block) -> Raw:
    """A content block exactly as given, whatever its type, and whatever the request allows."""
    if not isinstance(block, dict) or not isinstance(block.get("type"), str):
        raise TypeError(f"raw_block takes a dict with a `type`, not {block!r}.")
    if block["type"] in ("tool_result", "image", "document"):
        raise ValueError(f"A block of type {block['type']} belongs in a request, not in a reply.")
    for name, kind in _NEEDED_FIELDS.get(block["type"], {}).items():
        if name not in block or not isinstance(block[name], kind):
            raise TypeError(f"A raw {block['type']} block needs `{name}`, of type {kind.__name__}.")
    return Raw(block)


def stop(reason: str) -> Stop:
    """The stop reason. Left out, it is `tool_use` after a call and `end_turn` otherwise."""
    if reason not in STOP_REASONS:
        raise ValueError(f"Unknown stop reason {reason!r}. Use one of: {', '.join(STOP_REASONS)}.")
    return Stop(reason)


def _as_text(text: object, move: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{move} takes a string, not {text!r}.")
    text.encode()  # Fails on half of a surrogate pair, which no reply can carry.
    return text

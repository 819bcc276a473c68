"""From moves to the JSON of a reply."""

import binascii
from dataclasses import dataclass, field
from typing import Any

from fake_model.models import Model
from fake_model.moves import Call, CutOff, Move, Raw, Say, Stop, Think
from fake_model.payload import decode, encode
from fake_model.prompt import Prompt, digest
from fake_model.shapes import Block, Json, Reply
from fake_model.signatures import sign
from fake_model.tokens import block_tokens

_TO_LETTERS = bytes.maketrans(b"+/", b"xy")
_REFUSAL = {"type": "refusal", "category": None, "explanation": None}


class _Verbatim(dict[str, Any]):
    """A raw block, which keeps its own id, signature and blank text."""


@dataclass
class _Draft:
    blocks: list[Block] = field(default_factory=list)
    stop_reason: str | None = None
    stop_sequence: str | None = None


def new_id(prefix: str, nonce: bytes) -> str:
    letters = binascii.b2a_base64(digest(prefix.encode() + nonce, 18)).translate(_TO_LETTERS)
    return f"{prefix}01{letters[:22].decode()}"


def write_reply(moves: list[Move], request: Json, prompt: Prompt, room: int, nonce: bytes) -> Reply:
    """A reply whose usage so far counts only its output. `prompt` is extended by it.

    `room` is the number of tokens left in the context window.
    """
    draft = _draft(moves)
    _stop_at_sequence(draft, request.get("stop_sequences") or [])
    if request["max_tokens"] <= room:
        _stop_at_limit(draft, request["max_tokens"], "max_tokens", prompt.model)
    else:
        _stop_at_limit(draft, room, "model_context_window_exceeded", prompt.model)
    blocks = [each for each in draft.blocks if isinstance(each, _Verbatim) or not _is_blank(each)]
    calls = any(block["type"] == "tool_use" for block in blocks)
    reason = draft.stop_reason or ("tool_use" if calls else "end_turn")
    if reason == "pause_turn":
        # A real turn pauses inside a server tool, and that block is what lets it be resumed.
        blocks.append(_block(Call("web_search", {"query": "more"})) | {"type": "server_tool_use"})
    prompt_tokens = prompt.tokens
    for index, block in enumerate(blocks):
        if not isinstance(block, _Verbatim):
            _identify(block, prompt, b"%d %b" % (index, nonce))
        prompt.add("assistant", block, f"content.{index}")
    return {
        "id": new_id("msg_", nonce),
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": list(map(dict, blocks)),
        "stop_reason": reason,
        "stop_sequence": draft.stop_sequence if reason == "stop_sequence" else None,
        "stop_details": dict(_REFUSAL) if reason == "refusal" else None,
        "usage": {"output_tokens": prompt.tokens - prompt_tokens},
    }


def _is_blank(block: Block) -> bool:
    return block["type"] == "text" and not block["text"].strip()


def _draft(moves: list[Move]) -> _Draft:
    draft = _Draft()
    for move in moves:
        if isinstance(move, Stop):
            draft.stop_reason = move.reason
        elif isinstance(move, CutOff):
            return _Draft([*draft.blocks, _first_half(_block(move.move))], "max_tokens")
        elif isinstance(move, Raw):
            draft.blocks.append(_Verbatim(decode(encode(move.block))))
        elif isinstance(move, Think | Say | Call):
            draft.blocks.append(_block(move))
    return draft


def _block(move: Think | Say | Call) -> Block:
    if isinstance(move, Think):
        return {"type": "thinking", "thinking": move.text, "signature": ""}
    if isinstance(move, Say):
        return {"type": "text", "text": move.text}
    return {"type": "tool_use", "id": "", "name": move.name, "input": decode(encode(move.input))}


def _first_half(block: Block) -> Block:
    if block["type"] == "text":
        return {**block, "text": block["text"][: (len(block["text"]) + 1) // 2]}
    arguments = list(block["input"].items())
    return {**block, "input": dict(arguments[: len(arguments) // 2])}


def _stop_at_sequence(draft: _Draft, sequences: list[str]) -> None:
    draft.stop_sequence = sequences[0] if sequences else "END"  # For a scripted stop.
    for index, block in enumerate(draft.blocks):
        text = block["text"] if block["type"] == "text" else ""
        if found := [(text.index(each), each) for each in sequences if each in text]:
            at, draft.stop_sequence = min(found)
            draft.blocks[index:] = [{**block, "text": text[:at]}]
            draft.stop_reason = "stop_sequence"
            return


def _stop_at_limit(draft: _Draft, tokens: int, reason: str, model: Model) -> None:
    if tokens == 0:
        draft.blocks, draft.stop_reason = [], reason
    for index, block in enumerate(draft.blocks):
        if (cost := block_tokens(block, model)) > tokens:
            draft.blocks[index:] = _shortened(block, tokens, model)
            draft.stop_reason = reason
            return
        tokens -= cost


def _shortened(block: Block, tokens: int, model: Model) -> list[Block]:
    """As much of `block` as fits, if any."""
    if isinstance(block, _Verbatim):
        return []
    if (kind := block["type"]) == "tool_use":
        while block["input"] and block_tokens(block, model) > tokens:
            block["input"].popitem()
    else:
        size = int(tokens * model.bytes_per_token)
        block[kind] = block[kind].encode()[:size].decode(errors="ignore")
    return [block] if block_tokens(block, model) <= tokens else []


def _identify(block: Block, prompt: Prompt, nonce: bytes) -> None:
    if block["type"] == "thinking":
        block["signature"] = sign(block["thinking"], prompt.next_place("assistant"), nonce)
    elif "id" in block:
        prefix = prompt.model.call_id_prefix if block["type"] == "tool_use" else "srvtoolu_"
        block["id"] = new_id(prefix, nonce)

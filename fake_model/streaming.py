"""A reply as the events of a stream."""

import json
from collections.abc import Iterable, Iterator

from fake_model.errors import APIError
from fake_model.payload import copy_of, encode
from fake_model.shapes import Block, Json, Reply

_FRAGMENT = 8
_STOP_FIELDS = ("stop_reason", "stop_sequence", "stop_details")
_RAN_OUT = ("max_tokens", "model_context_window_exceeded")


def stream_events(reply: Reply, broken_by: APIError | None = None) -> list[Json]:
    """The events of a stream that carries `reply`, a `ping` included.

    A call's input comes as fragments of JSON, the first of them empty. If the reply ran out of
    tokens inside a call, that call's JSON is never closed. A stream that is `broken_by` an error
    stops in its last block, and then gives that error, unless the connection closed.
    """
    reply = copy_of(reply)
    usage = reply["usage"]
    stop = {name: reply[name] for name in _STOP_FIELDS if name in reply}
    opening = {**reply, **dict.fromkeys(stop), "content": []}
    opening["usage"] = {**usage, "output_tokens": min(1, usage["output_tokens"])}
    events: list[Json] = [{"type": "message_start", "message": opening}, {"type": "ping"}]
    blocks = [_block_events(index, block, reply) for index, block in enumerate(reply["content"])]
    events += carried(blocks, broken_by)
    if broken_by:
        return [*events, copy_of(broken_by.body)] if broken_by.status_code else events
    totals = {name: count for name, count in usage.items() if name.endswith("_tokens")}
    events.append({"type": "message_delta", "delta": stop, "usage": totals})
    return [*events, {"type": "message_stop"}]


def carried(blocks: list[list[Json]], broken_by: APIError | None) -> list[Json]:
    """The events of each block in turn. A stream that breaks carries half of the last block's."""
    events = [event for block in blocks for event in block]
    lost = (len(blocks[-1]) + 1) // 2 if broken_by and blocks else 0
    return events[: len(events) - lost]


def ends_in_mid_block(reply: Reply, block: Block) -> bool:
    return block is reply["content"][-1] and reply["stop_reason"] in _RAN_OUT


def data_frame(event: Json) -> bytes:
    return b"data: %b\n\n" % encode(event)


def named_frames(events: Iterable[Json]) -> list[bytes]:
    return [b"event: %b\n%b" % (event["type"].encode(), data_frame(event)) for event in events]


def _block_events(index: int, block: Block, reply: Reply) -> list[Json]:
    deltas = _deltas(block, unfinished=ends_in_mid_block(reply, block))
    return [
        {"type": "content_block_start", "index": index, "content_block": block | _blanks(block)},
        *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": index},
    ]


def _blanks(block: Block) -> Json:
    """The fields that deltas fill in. A block of another kind comes whole."""
    if block["type"] == "thinking":
        return {"thinking": "", "signature": ""}
    if block["type"] == "text":
        return {"text": ""}
    return {"input": {}} if "input" in block else {}


def _deltas(block: Block, unfinished: bool) -> Iterator[Json]:
    kind = block["type"]
    if kind in ("text", "thinking"):
        yield from ({"type": f"{kind}_delta", kind: piece} for piece in pieces(block[kind]))
    if kind == "thinking":
        yield {"type": "signature_delta", "signature": block.get("signature", "")}
    if "input" in block:
        text = json.dumps(block["input"], ensure_ascii=False) if block["input"] else ""
        if isinstance(block["input"], str):  # A raw block gives the text itself.
            text = block["input"]
        elif unfinished and text:
            text = text.removesuffix("}") + ", "
        for piece in ["", *pieces(text)]:
            yield {"type": "input_json_delta", "partial_json": piece}


def pieces(text: str) -> list[str]:
    return [text[at : at + _FRAGMENT] for at in range(0, len(text), _FRAGMENT)]

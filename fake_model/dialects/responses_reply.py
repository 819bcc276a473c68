"""A Messages reply in the Responses shape, whole or as events."""

from collections.abc import Iterator

from fake_model.core import Answer
from fake_model.dialects.openai_parts import arguments_of, error_body, messages_reply, tool_use
from fake_model.errors import APIError
from fake_model.models import RESPONSES_MODEL
from fake_model.reply import new_id
from fake_model.shapes import Block, Json, Reply
from fake_model.streaming import carried, named_frames, pieces
from fake_model.tokens import block_tokens

_INCOMPLETE = {
    "max_tokens": "max_output_tokens",
    "model_context_window_exceeded": "max_output_tokens",
    "refusal": "content_filter",
}


def response_id(reply: Reply) -> str:
    return str(reply["id"]).replace("msg_", "resp_")


def output_items(reply: Reply) -> list[Json]:
    blocks = [block for block in reply["content"] if block["type"] != "server_tool_use"]
    items = [_item(block, reply, f"{reply['id']} {at}".encode()) for at, block in enumerate(blocks)]
    if reply["stop_reason"] in _INCOMPLETE and items and "status" in items[-1]:
        items[-1]["status"] = "incomplete"
    return items


def body(answer: Answer) -> Json:
    if answer.real_body:
        return answer.real_body
    reply, sent = answer.reply, answer.sent
    reason = _INCOMPLETE.get(reply["stop_reason"])
    return {
        "id": response_id(reply),
        "object": "response",
        "created_at": int(answer.at),
        "model": reply["model"],
        "status": "incomplete" if reason else "completed",
        "incomplete_details": {"reason": reason} if reason else None,
        "error": None,
        "output": output_items(reply),
        "instructions": sent.get("instructions"),
        "reasoning": sent.get("reasoning"),
        "tools": sent.get("tools") or [],
        "tool_choice": sent.get("tool_choice") or "auto",
        "parallel_tool_calls": sent.get("parallel_tool_calls") is not False,
        "usage": _usage(reply),
    }


def frames(answer: Answer) -> list[bytes]:
    whole = body(answer)
    begun: Json = whole | {
        "status": "in_progress",
        "incomplete_details": None,
        "output": [],
        "usage": None,
    }
    events = [_event(stage, response=begun) for stage in ("created", "in_progress")]
    items = [
        [event | {"output_index": index} for event in _item_events(item)]
        for index, item in enumerate(whole["output"])
    ]
    events += carried(items, error := answer.broken_by)
    if not error:
        events.append(_event(whole.get("status", "completed"), response=whole))
    elif error.status_code:
        events += _failure(begun, error)
    return named_frames(event | {"sequence_number": at} for at, event in enumerate(events))


def read(whole: Json) -> Reply:
    blocks = []
    for item in whole["output"]:
        if item["type"] == "function_call":
            blocks.append(tool_use(item["call_id"], item))
        elif item["type"] == "message":
            texts = [part["text"] for part in item["content"] if "text" in part]
            blocks += [{"type": "text", "text": text} for text in texts]
    is_cut_off = whole.get("status") == "incomplete"
    return messages_reply(whole, blocks, "max_tokens" if is_cut_off else None)


def _item(block: Block, reply: Reply, nonce: bytes) -> Json:
    match block["type"]:
        case "thinking":
            texts = [block["thinking"]] if block["thinking"] else []
            return {
                "type": "reasoning",
                "id": new_id("rs_", nonce),
                "summary": [{"type": "summary_text", "text": text} for text in texts],
                "encrypted_content": block["signature"],
            }
        case "text":
            return {
                "type": "message",
                "id": new_id("msg_", nonce),
                "role": "assistant",
                "status": "completed",
                "content": [{"type": "output_text", "text": block["text"], "annotations": []}],
            }
        case "tool_use":
            return {
                "type": "function_call",
                "id": new_id("fc_", nonce),
                "call_id": block["id"],
                "name": block["name"],
                "arguments": arguments_of(block, reply),
                "status": "completed",
            }
    return {"id": new_id("item_", nonce), **block}


def _item_events(item: Json) -> list[Json]:
    blank: Json = {}
    filling: list[Json] = []
    match item:
        case {"type": "function_call", "arguments": str(arguments), "name": name}:
            blank = {"arguments": "", "status": "in_progress"}
            filling = [_event("function_call_arguments.delta", delta=p) for p in pieces(arguments)]
            filling.append(_event("function_call_arguments.done", arguments=arguments, name=name))
        case {"type": "message", "content": [{"text": str()} as part]}:
            blank = {"content": [], "status": "in_progress"}
            events = _part_events(part, "content_part", "output_text", logprobs=[])
            filling = [event | {"content_index": 0} for event in events]
        case {"type": "reasoning", "summary": [{"text": str()} as part]}:
            blank = {"summary": []}
            events = _part_events(part, "reasoning_summary_part", "reasoning_summary_text")
            filling = [event | {"summary_index": 0} for event in events]
    return [
        _event("output_item.added", item=item | blank),
        *(event | {"item_id": item.get("id")} for event in filling),
        _event("output_item.done", item=item),
    ]


def _part_events(part: Json, part_kind: str, text_kind: str, **more: object) -> Iterator[Json]:
    yield _event(f"{part_kind}.added", part=part | {"text": ""})
    yield from (_event(f"{text_kind}.delta", delta=piece, **more) for piece in pieces(part["text"]))
    yield _event(f"{text_kind}.done", text=part["text"], **more)
    yield _event(f"{part_kind}.done", part=part)


def _failure(begun: Json, error: APIError) -> list[Json]:
    """The SDK raises for `error`, while its types put the same fields at the top: both are sent."""
    reported = {"code": "server_error", "message": error.message}
    return [
        {
            "type": "error",
            **reported,
            "param": None,
            "error": error_body(error)["error"] | reported,
        },
        _event("failed", response=begun | {"status": "failed", "error": reported}),
    ]


def _event(kind: str, **fields: object) -> Json:
    return {"type": f"response.{kind}", **fields}


def _usage(reply: Reply) -> Json:
    sent, written = reply["usage"]["input_tokens"], reply["usage"]["output_tokens"]
    thoughts = [block for block in reply["content"] if block["type"] == "thinking"]
    thought = sum(block_tokens(block, RESPONSES_MODEL) for block in thoughts)
    return {
        "input_tokens": sent,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": written,
        "output_tokens_details": {"reasoning_tokens": thought},
        "total_tokens": sent + written,
    }

"""A Messages reply or error in the Responses shape."""

from fake_model.errors import APIError
from fake_model.models import OPENAI_MODEL
from fake_model.payload import encode
from fake_model.reply import new_id
from fake_model.shapes import Block, Json, Reply
from fake_model.tokens import block_tokens

_INCOMPLETE = {
    "max_tokens": "max_output_tokens",
    "model_context_window_exceeded": "max_output_tokens",
    "refusal": "content_filter",
}


def to_response(reply: Reply, body: Json, now: float) -> Json:
    reason = _INCOMPLETE.get(reply["stop_reason"])
    blocks = [block for block in reply["content"] if block["type"] != "server_tool_use"]
    output = [_item(block, f"{reply['id']} {at}".encode()) for at, block in enumerate(blocks)]
    if reason and output and "status" in output[-1]:
        output[-1]["status"] = "incomplete"
        if "arguments" in output[-1]:
            output[-1]["arguments"] = output[-1]["arguments"].removesuffix("}")
    return {
        "id": reply["id"].replace("msg_", "resp_"),
        "object": "response",
        "created_at": int(now),
        "model": reply["model"],
        "status": "incomplete" if reason else "completed",
        "incomplete_details": {"reason": reason} if reason else None,
        "error": None,
        "output": output,
        "instructions": body.get("instructions"),
        "reasoning": body.get("reasoning"),
        "tools": body.get("tools") or [],
        "tool_choice": body.get("tool_choice") or "auto",
        "parallel_tool_calls": body.get("parallel_tool_calls") is not False,
        "usage": _usage(reply),
    }


def error_body(error: APIError) -> Json:
    return {"error": {"message": error.message, "type": error.type, "param": None, "code": None}}


def _item(block: Block, nonce: bytes) -> Json:
    if block["type"] == "thinking":
        summary = [{"type": "summary_text", "text": block["thinking"]}] if block["thinking"] else []
        return {"type": "reasoning", "id": new_id("rs_", nonce), "summary": summary}
    if block["type"] == "text":
        return {
            "type": "message",
            "id": new_id("msg_", nonce),
            "role": "assistant",
            "status": "completed",
            "content": [{"type": "output_text", "text": block["text"], "annotations": []}],
        }
    return {
        "type": "function_call",
        "id": new_id("fc_", nonce),
        "call_id": block["id"],
        "name": block["name"],
        "arguments": encode(block["input"]).decode(),
        "status": "completed",
    }


def _usage(reply: Reply) -> Json:
    sent, written = reply["usage"]["input_tokens"], reply["usage"]["output_tokens"]
    thought = sum(
        block_tokens(block, OPENAI_MODEL)
        for block in reply["content"]
        if block["type"] == "thinking"
    )
    return {
        "input_tokens": sent,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": written,
        "output_tokens_details": {"reasoning_tokens": thought},
        "total_tokens": sent + written,
    }

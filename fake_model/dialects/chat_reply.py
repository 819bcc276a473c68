"""A Messages reply as a chat completion, whole or in chunks."""

from fake_model.core import Answer
from fake_model.dialects.openai_parts import arguments_of, error_body, until_the_break
from fake_model.shapes import Json, Reply, text_of
from fake_model.streaming import data_frame, pieces

_FINISH_REASONS = {
    "tool_use": "tool_calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}


def body(answer: Answer) -> Json:
    choice = _choice(_finish_reason(answer.reply), message=_message(answer.reply))
    return _envelope(answer, "chat.completion", choices=[choice], usage=_usage(answer.reply))


def frames(answer: Answer) -> list[bytes]:
    message = _message(answer.reply)
    opening = {"role": "assistant", "content": None if message["content"] is None else ""}
    blocks = [[{"content": piece} for piece in pieces(message["content"] or "")]]
    blocks += [_call_deltas(at, call) for at, call in enumerate(message.get("tool_calls", []))]
    error = answer.broken_by
    deltas = until_the_break(blocks) if error else [each for block in blocks for each in block]
    chunks = [_chunk(answer, choices=[_choice(None, delta=each)]) for each in [opening, *deltas]]
    if error:
        return [*chunks, data_frame(error_body(error))] if error.status_code else chunks
    chunks.append(_chunk(answer, choices=[_choice(_finish_reason(answer.reply), delta={})]))
    if (answer.original.get("stream_options") or {}).get("include_usage"):
        chunks.append(_chunk(answer, choices=[], usage=_usage(answer.reply)))
    return [*chunks, b"data: [DONE]\n\n"]


def _message(reply: Reply) -> Json:
    calls = [
        {
            "id": block["id"],
            "type": "function",
            "function": {"name": block["name"], "arguments": arguments_of(block, reply)},
        }
        for block in reply["content"]
        if block["type"] == "tool_use"
    ]
    text = text_of(reply["content"])
    message: Json = {"role": "assistant", "content": text, "refusal": None}
    return message | {"content": text or None, "tool_calls": calls} if calls else message


def _call_deltas(index: int, call: Json) -> list[Json]:
    function = call["function"]
    fragments = [{"function": {"arguments": piece}} for piece in pieces(function["arguments"])]
    opening = call | {"function": function | {"arguments": ""}}
    return [{"tool_calls": [{"index": index, **each}]} for each in [opening, *fragments]]


def _finish_reason(reply: Reply) -> str:
    return _FINISH_REASONS.get(reply["stop_reason"], "stop")


def _choice(finish_reason: str | None, **content: Json) -> Json:
    return {"index": 0, **content, "logprobs": None, "finish_reason": finish_reason}


def _chunk(answer: Answer, **fields: object) -> bytes:
    return data_frame(_envelope(answer, "chat.completion.chunk", **fields))


def _envelope(answer: Answer, kind: str, **fields: object) -> Json:
    return {
        "id": answer.reply["id"].replace("msg_", "chatcmpl-"),
        "object": kind,
        "created": int(answer.at),
        "model": answer.reply["model"],
        **fields,
    }


def _usage(reply: Reply) -> Json:
    sent, written = reply["usage"]["input_tokens"], reply["usage"]["output_tokens"]
    return {"prompt_tokens": sent, "completion_tokens": written, "total_tokens": sent + written}

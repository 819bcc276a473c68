"""A Messages reply as a chat completion, whole or in chunks."""

from fake_model.core import Answer
from fake_model.dialects.openai_parts import arguments_of, error_body, messages_reply, tool_use
from fake_model.shapes import Json, Reply, blocks_of, text_of
from fake_model.streaming import carried, data_frame, pieces

_FINISH_REASONS = {
    "tool_use": "tool_calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}


def body(answer: Answer) -> Json:
    return answer.real_body or {
        "id": answer.reply["id"].replace("msg_", "chatcmpl-"),
        "object": "chat.completion",
        "created": int(answer.at),
        "model": answer.reply["model"],
        "choices": [_choice(0, _finish_reason(answer.reply), message=_message(answer.reply))],
        "usage": _usage(answer.reply),
    }


def frames(answer: Answer) -> list[bytes]:
    whole, error = body(answer), answer.broken_by
    envelope = {name: whole.get(name) for name in ("id", "created", "model")}

    def chunk(*choices: Json, **more: object) -> bytes:
        return data_frame(
            {**envelope, "object": "chat.completion.chunk", "choices": choices, **more}
        )

    chunks = []
    for index, choice in enumerate(whole["choices"]):
        opening, *blocks = _deltas(choice["message"])
        deltas = opening + carried(blocks, error)
        chunks += [chunk(_choice(index, None, delta=each)) for each in deltas]
        if error:
            return [*chunks, data_frame(error_body(error))] if error.status_code else chunks
        chunks.append(chunk(_choice(index, choice.get("finish_reason"), delta={})))
    if (answer.sent.get("stream_options") or {}).get("include_usage"):
        chunks.append(chunk(usage=whole.get("usage")))
    return [*chunks, b"data: [DONE]\n\n"]


def read(whole: Json) -> Reply:
    choice = whole["choices"][0]
    message = choice["message"]
    calls = [tool_use(call["id"], call["function"]) for call in message.get("tool_calls") or []]
    reason = {"length": "max_tokens", "content_filter": "refusal"}.get(choice.get("finish_reason"))
    return messages_reply(whole, [*blocks_of(message.get("content") or None), *calls], reason)


def _deltas(message: Json) -> list[list[Json]]:
    """The opening, then the pieces of the text, then the pieces of each call."""
    text, calls = message.get("content"), message.get("tool_calls") or []
    rest = {name: value for name, value in message.items() if value and name != "tool_calls"}
    return [
        [rest | {"content": None if text is None else ""}],
        [{"content": piece} for piece in pieces(text or "")],
        *(_call_deltas(index, call) for index, call in enumerate(calls)),
    ]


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


def _choice(index: int, finish_reason: str | None, **content: Json) -> Json:
    return {"index": index, **content, "logprobs": None, "finish_reason": finish_reason}


def _usage(reply: Reply) -> Json:
    sent, written = reply["usage"]["input_tokens"], reply["usage"]["output_tokens"]
    return {"prompt_tokens": sent, "completion_tokens": written, "total_tokens": sent + written}

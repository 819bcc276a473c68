"""What OpenAI's two dialects have in common."""

from collections.abc import Iterable, Mapping
from typing import Any

from fake_model.errors import APIError, invalid
from fake_model.models import CHAT_MODEL
from fake_model.payload import decode, encode
from fake_model.rules.fields import Fields, check_kind, type_of
from fake_model.shapes import Block, Json, Message, Reply
from fake_model.streaming import ends_in_mid_block

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
FUNCTION = Fields({"name": str}, {"description": str, "parameters": dict}, open=True)
_CHOICES = {"auto": "auto", "required": "any", "none": "none"}


def refuse_unsupported(body: Json, names: Iterable[str]) -> None:
    for name in names:
        if body.get(name):
            message = "The fake model does not support this parameter."
            raise invalid("unsupported", name, message, f"Send the request without `{name}`.")


def text_blocks(content: Any, parts: Mapping[str, str | None], path: str) -> list[Block]:
    """`parts` gives each type of part the field that has its text. A file has none."""
    if isinstance(content, str):
        texts = [content]
    elif isinstance(content, list):
        texts = [_part_text(part, parts, f"{path}.{at}") for at, part in enumerate(content)]
    else:
        message = "Input should be a valid string or a list of content parts"
        raise invalid("R9", path, message, "Send a string, for example json.dumps(data).")
    return [{"type": "text", "text": text} for text in texts if text.strip()]


def _part_text(part: Any, parts: Mapping[str, str | None], path: str) -> str:
    kind = type_of(part, parts, path)
    if (field := parts[kind]) is None:
        return f"[{kind}]"
    Fields({field: str}, open=True).check(part, path)
    return str(part[field])


def tool_use(call_id: str, function: Json) -> Block:
    try:
        arguments = decode(function["arguments"].encode())
    except APIError:  # To OpenAI the arguments are just a string, which a model may have garbled.
        arguments = {}
    return {"type": "tool_use", "id": call_id, "name": function["name"], "input": arguments}


def tool_definition(function: Any, path: str) -> Json:
    FUNCTION.check(function, path)
    return {
        "name": function["name"],
        "description": function.get("description") or "",
        "input_schema": function.get("parameters") or {"type": "object"},
    }


def tool_choice(sent: Any, parallel: bool | None) -> Json:
    """`sent` is a mode, or the function that must be called."""
    choice: Json
    if isinstance(sent, dict):
        FUNCTION.check(sent, "tool_choice")
        choice = {"type": "tool", "name": sent["name"]}
    else:
        check_kind(sent or "auto", tuple(_CHOICES), "tool_choice")
        choice = {"type": _CHOICES[sent or "auto"]}
    if parallel is False and sent != "none":
        choice["disable_parallel_tool_use"] = True
    return choice


def add_to_turn(messages: list[Message], role: str, blocks: list[Block]) -> None:
    """Neighbouring items of the assistant's are one turn."""
    if role == "assistant" and messages and messages[-1]["role"] == role:
        messages[-1]["content"] += blocks
    elif blocks:
        messages.append({"role": role, "content": blocks})


def messages_request(body: Json, system: list[str], messages: list[Message], limit: Any) -> Json:
    """Unlike Anthropic, OpenAI takes instructions alone, and a last turn that ends in a space."""
    request = {
        "model": body["model"],
        "max_tokens": CHAT_MODEL.max_output if limit is None else limit,
        "messages": messages,
    }
    if instructions := "\n\n".join(filter(None, system)):
        request["system"] = instructions
    if not messages and instructions:
        messages.append({"role": "user", "content": request.pop("system")})
    if messages and messages[-1]["role"] == "assistant":
        last = messages[-1]["content"][-1]
        last["text"] = last["text"].rstrip()
    return request | ({"stream": True} if body.get("stream") else {})


def arguments_of(call: Block, reply: Reply) -> str:
    """JSON that is never closed if the reply ran out there. A raw block may give the text."""
    if isinstance(call["input"], str):
        return call["input"]
    text = encode(call["input"]).decode()
    return text.removesuffix("}") if ends_in_mid_block(reply, call) else text


def messages_reply(body: Json, blocks: list[Block], stop_reason: str | None) -> Reply:
    """A real server's reply in Anthropic's shape. Each dialect has its own names for usage."""
    usage = body.get("usage") or {}
    has_calls = any(block["type"] == "tool_use" for block in blocks)
    return {
        "id": body.get("id", ""),
        "type": "message",
        "role": "assistant",
        "model": body.get("model"),
        "content": blocks,
        "stop_reason": stop_reason or ("tool_use" if has_calls else "end_turn"),
        "usage": {
            "input_tokens": usage.get("input_tokens") or usage.get("prompt_tokens") or 0,
            "output_tokens": usage.get("output_tokens") or usage.get("completion_tokens") or 0,
        },
    }


def error_body(error: APIError) -> Json:
    code = "rate_limit_exceeded" if error.status_code == 429 else None
    if error.rule == "R29":
        code = "context_length_exceeded"
    return {"error": {"message": error.message, "type": error.type, "param": None, "code": code}}

"""Short ways to write requests."""

import base64

import pytest

from fake_model import DEFAULT_MODEL, APIError, fake_model, fake_tool

AREA = "What is the area of a 10 by 5 rectangle?"
MARK = {"type": "ephemeral"}
HOUR = {"type": "ephemeral", "ttl": "1h"}


def image(data=b"\x89PNG\r\n", media_type="image/png"):
    source = {"type": "base64", "media_type": media_type, "data": base64.b64encode(data).decode()}
    return {"type": "image", "source": source}


def user(*content):
    return _turn("user", content)


def assistant(*content):
    return _turn("assistant", content)


def system(*content):
    return _turn("system", content)


def _turn(role, content):
    is_text = len(content) == 1 and isinstance(content[0], str)
    return {"role": role, "content": content[0] if is_text else list(content)}


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def tool_use(id="a", **fields):
    return {"type": "tool_use", "id": id, "name": "look", "input": {}, **fields}


def result(id="a", **fields):
    return {"type": "tool_result", "tool_use_id": id, "content": "ok", **fields}


def tool(name="look", **schema):
    return {"name": name, "input_schema": {"type": "object", **schema}}


def request(*messages, **params):
    messages = list(messages) or [user("Hello")]
    return {"model": DEFAULT_MODEL, "max_tokens": 2000, "messages": messages, **params}


def refusal(messages, **params):
    with pytest.raises(APIError) as caught:
        fake_model(messages, **params)
    return caught.value


def calls_in(reply):
    return [block for block in reply["content"] if block["type"] == "tool_use"]


def kinds(reply):
    return [block["type"] for block in reply["content"]]


def play_round(messages, **params):
    """The history after one more reply and the results of its calls."""
    reply = fake_model(messages, **params)
    results = [
        result(call["id"], content=fake_tool(call["name"], call["input"]))
        for call in calls_in(reply)
    ]
    return [*messages, assistant(*reply["content"]), user(*(results or ["Go on."]))]

"""Whatever is sent gets a reply or a 4xx."""

import contextlib
import copy
import datetime
import json
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fake_model import APIError, Script, Session, call, fake_model, otherwise, record, say, think
from fake_model.payload import MAX_BYTES, MAX_DEPTH
from fake_model.routes import handle
from tests.fake_model.builders import (
    AREA,
    HOUR,
    MARK,
    assistant,
    play_round,
    refusal,
    request,
    result,
    system,
    text,
    tool,
    tool_use,
    user,
)

PATHS = ["/v1/messages", "/v1/messages/count_tokens", "/v1/responses", "/v1/chat/completions"]
SCRIPT = Script(
    otherwise(
        think(),
        lambda seen: say(repr((seen.question, seen.system, seen.all_results, seen.round))),
        call("look"),
    )
)
SCHEMA = {
    "properties": {
        "a": {"type": "array", "items": {"enum": [1]}},
        "b": {"type": "integer", "minimum": 0},
    },
    "required": ["a", "b"],
    "additionalProperties": False,
}
CLOSED = {
    "type": "object",
    "properties": {
        "a": {"$ref": "#/$defs/A"},
        "b": {"allOf": [{"type": "string"}, {"pattern": "x"}]},
    },
    "$defs": {"A": {"anyOf": [{"type": "array", "items": {"const": 1}, "minItems": 1}]}},
    "additionalProperties": False,
}
STRICT = {**tool("exact", **CLOSED), "strict": True}
MESSAGES = request(
    user(text("Hi"), {"type": "image", "source": {"type": "url", "url": "https://a.invalid"}}),
    assistant({"type": "redacted_thinking", "data": "x"}, text("Hm"), tool_use(input={"a": 1.0})),
    user(result(content=[text("ok", cache_control=MARK)], is_error=False)),
    system("Be brief."),
    model="claude-sonnet-5",
    system=[text("Rules", cache_control=HOUR)],
    tools=[tool(**SCHEMA), STRICT, {"type": "bash_20250124", "name": "bash"}],
    tool_choice={"type": "any"},
    thinking={"type": "adaptive"},
    output_config={"effort": "low", "format": {"type": "json_schema", "schema": CLOSED}},
    stop_sequences=["zz"],
    cache_control=MARK,
    stream=True,
)
COUNT = {k: v for k, v in MESSAGES.items() if k not in ("max_tokens", "stop_sequences", "stream")}
RESPONSES = {
    "model": "gpt-5",
    "input": [
        {"role": "user", "content": [{"type": "input_text", "text": "Hi"}]},
        {"type": "reasoning", "summary": []},
        {"type": "function_call", "call_id": "a", "name": "look", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "a", "output": "ok"},
        {"role": "assistant", "content": "So"},
    ],
    "instructions": "Rules",
    "tools": [{"type": "function", "name": "look", "parameters": {"type": "object", **SCHEMA}}],
    "tool_choice": "required",
    "reasoning": {"effort": "low"},
    "max_output_tokens": 500,
    "stream": True,
}
CHAT = {
    "model": "gpt-5",
    "messages": [
        {"role": "system", "content": "Rules"},
        {"role": "user", "content": [{"type": "text", "text": "Hi"}]},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [
                {"id": "a", "type": "function", "function": {"name": "look", "arguments": "{}"}}
            ],
        },
        {"role": "tool", "tool_call_id": "a", "content": "ok"},
        {"role": "assistant", "content": "So"},
    ],
    "tools": [{"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}],
    "tool_choice": {"type": "function", "function": {"name": "look"}},
    "stop": ["zz"],
    "n": 1,
    "max_tokens": 500,
    "stream": True,
    "stream_options": {"include_usage": True},
}
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    10**30,
    "",
    " ",
    "é\n",
    [],
    {},
    [[]],
    [None],
    [{}],
    {"type": []},
]

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from([*MESSAGES, "role", "content", "type", "input"]), inner, max_size=4
        )
    ),
    max_leaves=8,
)


def post(path, raw, beta=False):
    headers = {"anthropic-beta": "b"} if beta else {}
    return handle(Session(SCRIPT), "POST", path, headers, raw)


def slots(value):
    """Every container in `value`, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def mutated(original, rng):
    """A copy with a few parts removed, replaced by odd values, or moved from elsewhere in it."""
    body = json.loads(json.dumps(original))
    places = list(slots(body))
    spare = [copy.deepcopy(node[key]) for node, key in rng.sample(places, 4)]
    for node, key in rng.sample(places, rng.randint(1, 2)):
        if isinstance(node, dict) and rng.random() < 0.3:
            del node[key]
        else:
            node[key] = copy.deepcopy(rng.choice(rng.choice([ODD_VALUES, spare])))
    return body


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
@given(json_values)
def test_any_json_gets_a_reply_or_a_4xx(value):
    for path in PATHS:
        for body in (value, request(messages=value), {"model": "gpt-5", "input": value}):
            assert post(path, json.dumps(body).encode()).status in (200, 400, 404)


@pytest.mark.parametrize(
    ("path", "valid"), list(zip(PATHS, [MESSAGES, COUNT, RESPONSES, CHAT], strict=True))
)
def test_a_damaged_request_gets_a_reply_or_a_4xx(path, valid):
    rng = random.Random(0)
    assert post(path, json.dumps(valid).encode()).status == 200
    bodies = (json.dumps(mutated(valid, rng)).encode() for _ in range(800))
    assert {post(path, body, rng.random() < 0.5).status for body in bodies} - {404} == {200, 400}


def test_the_callers_messages_are_never_changed():
    rng = random.Random(0)
    valid = request(*play_round([user(AREA)]))
    for body in [valid, MESSAGES, *(mutated(valid, rng) for _ in range(200))]:
        before = json.dumps(body)
        with contextlib.suppress(APIError):
            fake_model(**{"messages": [], **body})
        assert json.dumps(body) == before


def circular():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    "value",
    [
        {1},
        b"x",
        float("nan"),
        datetime.date(2026, 1, 1),
        len,
        "\ud800",
        {(1, 2): 3},
        circular(),
        10**5000,
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_that_json_cannot_hold_is_located_and_the_rest_recorded(value):
    with record() as session:
        error = refusal([user("Hi"), assistant(tool_use()), user(result(content=value))])
    assert (error.status_code, error.rule) == (400, "json")
    assert error.message.startswith("messages.2.content.0.content")
    assert json.loads(json.dumps(session.conversation))[:2] == [user("Hi"), assistant(tool_use())]


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b"{",
        b"\xff",
        b"[]",
        b'{"a": NaN}',
        b'{"a": 1e999}',
        b'{"\\ud800": {"\\ud800": 1}}',
        b"[" * 100_000,
    ],
)
def test_a_body_that_is_not_a_json_object_is_a_400(raw):
    response = post(PATHS[0], raw)
    assert (response.status, response.headers["x-fake-model-rule"]) == (400, "json")


def nested(depth):
    value = {}
    for _ in range(depth):
        value = {"items": value}
    return value


@pytest.mark.parametrize("depth", [MAX_DEPTH, 20_000])
def test_extreme_nesting_is_a_400(depth):
    error = refusal([user("Hi"), assistant(tool_use(input=nested(depth))), user(result())])
    assert (error.status_code, "nested" in error.message) == (400, True)


def test_deep_nesting_within_the_limit_is_accepted():
    deep = nested(MAX_DEPTH - 10)
    messages = [user("Hi"), assistant(tool_use(input=deep)), user(result())]
    assert fake_model(messages, tools=[tool(**deep, minItems=1)])["type"] == "message"


def test_a_body_over_32_mb_is_a_413():
    error = refusal([user("x" * MAX_BYTES)])
    assert (error.status_code, error.type) == (413, "request_too_large")

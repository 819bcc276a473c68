"""The real Anthropic SDK over the in-process transport."""

import asyncio
import json
import socket

import anthropic
import pytest

from fake_model import (
    STOP_REASONS,
    Script,
    ScriptError,
    Session,
    at_first,
    call,
    cut_off,
    drop_connection,
    fake_async_client,
    fake_client,
    fake_model,
    invent,
    on_result,
    otherwise,
    overloaded,
    rate_limit,
    record,
    say,
    server_error,
    stop,
    stream_cut,
    stream_error,
    stream_events,
    think,
    timeout,
    use,
)
from tests.fake_model.builders import AREA, assistant, request, result, tool, user

REPLIES = {
    "empty": [],
    "mixed": [
        think(),
        think("Let me see."),
        say("Größe 🙂\n\nzwei"),
        call("look", a=[1, {"b": None}], c="é\u2028"),
        call("look"),
    ],
    "cut call": [cut_off(call("look", a=1, b=2))],
    "cut call with no input": [cut_off(call("look", a=1))],
    "cut text": [cut_off(say("Once upon a time"))],
    **{reason: [say("So far"), stop(reason)] for reason in STOP_REASONS},
}
HI = otherwise(say("Hello there, how are you today?"))
LOOK = request(tools=[tool()])


def streamed(client, params):
    with client.messages.stream(**params) as stream:
        return stream.get_final_message()


@pytest.mark.parametrize("name", REPLIES)
def test_every_reply_is_strictly_valid_and_the_same_by_every_way_in(name):
    client = fake_client(_strict_response_validation=True)
    with use(Script(otherwise(*REPLIES[name]))):
        plain = fake_model(**LOOK)
        assert client.messages.create(**LOOK).to_dict() == plain
        assert streamed(client, LOOK).to_dict() == plain
        events = [event.to_dict() for event in client.messages.create(**LOOK, stream=True)]
        assert list(fake_model(**LOOK, stream=True)) == stream_events(plain)
    assert events == [event for event in stream_events(plain) if event["type"] != "ping"]


@pytest.mark.parametrize(
    ("move", "fragments"),
    [
        (invent("a"), [""]),
        (invent("a", n=123), ["", '{"n": 12', "3}"]),
        (cut_off(invent("a", n=1, m=2)), ["", '{"n": 1,', " "]),
    ],
)
def test_a_calls_input_streams_as_fragments(move, fragments):
    with use(Script(otherwise(move))):
        events = fake_model([user("Go")], stream=True)
    assert [
        e["delta"]["partial_json"] for e in events if e["type"] == "content_block_delta"
    ] == fragments


@pytest.mark.parametrize(
    "spell", [lambda block: block, lambda block: block.model_dump(), lambda block: block.to_dict()]
)
def test_sdk_blocks_go_back_in_any_spelling(spell):
    client = fake_client()
    with record() as session:
        fake_model([user(AREA)])
    tools = session.requests[0]["tools"]
    first = streamed(client, request(user(AREA), tools=tools))
    messages = [
        user(AREA),
        assistant(*map(spell, first.content)),
        user(result(first.content[1].id)),
    ]
    assert client.messages.create(**request(*messages, tools=tools)).content[1].text == "area is ok"
    assert fake_model(messages)["content"][1]["text"] == "area is ok"


def test_a_client_is_given_no_tools_by_default():
    assert fake_client().messages.create(**request(user(AREA))).stop_reason == "end_turn"


def test_a_client_follows_the_active_session_unless_it_is_bound():
    session = Session(Script(otherwise(say("bound"))))
    clients = [
        fake_client(),
        fake_client(session).with_options(max_retries=0),
        fake_client(session.script),
    ]
    with use(Script(otherwise(say("active")))):
        texts = [client.messages.create(**request()).content[0].text for client in clients]
    assert (texts, len(session.exchanges)) == (["active", "bound", "bound"], 1)


def test_a_client_ignores_the_environment_and_opens_no_socket(monkeypatch):
    for name in ("API_KEY", "AUTH_TOKEN", "BASE_URL", "PROFILE", "WEBHOOK_SIGNING_KEY"):
        monkeypatch.setenv(f"ANTHROPIC_{name}", "from-the-environment")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "x-mine: from-the-environment")
    monkeypatch.setattr(socket, "socket", None)
    client = fake_client()
    sent = client.messages.with_raw_response.create(**request()).http_request
    assert isinstance(client, anthropic.Anthropic)
    assert "from-the-environment" not in f"{sent.url} {sent.headers.raw} {client.webhook_key}"


def test_a_refusal_has_the_wire_body_and_a_note_with_the_advice():
    with record() as session, pytest.raises(anthropic.BadRequestError) as caught:
        fake_client().messages.create(**request(user(result())))
    (exchange,) = session.exchanges
    assert caught.value.body == exchange.error.body
    assert caught.value.request_id == exchange.error.body["request_id"]
    assert caught.value.__notes__ == [f"How to fix it: {exchange.error.advice}"]


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (rate_limit(None), anthropic.RateLimitError),
        (server_error(), anthropic.InternalServerError),
        (overloaded(), anthropic.OverloadedError),
        (timeout(), anthropic.APITimeoutError),
        (drop_connection(), anthropic.APIConnectionError),
    ],
)
def test_the_sdk_retries_a_fault_in_virtual_time(fault, error):
    session = Session(Script(at_first(3, fault), HI))
    with pytest.raises(error) as caught:
        fake_client(session).messages.create(**request())
    assert caught.type is error
    first, second = session.sleeps
    assert 0.375 <= first <= 0.5 and 0.75 <= second <= 1
    assert fake_client(session).messages.create(**request()).stop_reason == "end_turn"


def test_an_error_in_mid_stream_has_status_200_and_is_not_retried():
    session = Session(Script(at_first(1, stream_error()), HI))
    with pytest.raises(anthropic.APIStatusError, match="overloaded_error") as caught:
        streamed(fake_client(session), request())
    assert (caught.value.status_code, session.replies, len(session.exchanges)) == (200, [], 1)


def test_a_cut_stream_ends_quietly_with_half_a_reply():
    client = fake_client(Script(at_first(1, stream_cut()), HI))
    cut, whole = streamed(client, request()), streamed(client, request())
    assert (cut.stop_reason, whole.stop_reason) == (None, "end_turn")
    assert cut.content[0].text == "Hello there, how"


def test_count_tokens_agrees_with_usage_and_applies_the_rules():
    session = Session(Script())
    client, params = fake_client(session), request(system="Be brief.", tools=[tool()])
    used = client.messages.create(**params).usage.input_tokens
    del params["max_tokens"]
    assert client.messages.count_tokens(**params).input_tokens == used
    with pytest.raises(anthropic.BadRequestError, match="not supported"):
        client.messages.count_tokens(**params, thinking={"type": "disabled"})
    assert (len(session.exchanges), len(session.token_counts)) == (1, 2)


def add(a: int, b: int) -> str:
    """Add two numbers."""
    return json.dumps(a + b)


ADDING = Script(
    on_result("add", lambda seen: say(seen.results[0].text)),
    otherwise(think(), call("add", a=2, b=3)),
)


@pytest.mark.parametrize("stream", [False, True])
def test_the_tool_runner_works_on_its_defaults(stream):
    params = request(tools=[anthropic.beta_tool(add)], stream=stream)
    assert (
        fake_client(ADDING).beta.messages.tool_runner(**params).until_done().content[0].text == "5"
    )


def test_the_async_client_creates_streams_counts_and_runs_tools():
    @anthropic.beta_async_tool
    async def add(a: int, b: int) -> str:
        """Add two numbers."""
        return str(a + b)

    async def main(client):
        plain = await client.messages.create(**request())
        async with client.messages.stream(**request()) as stream:
            assert (await stream.get_final_message()).to_dict() == plain.to_dict()
        count = await client.messages.count_tokens(model=plain.model, messages=[user("Hello")])
        assert count.input_tokens == plain.usage.input_tokens
        runner = client.beta.messages.tool_runner(**request(tools=[add]))
        return (await runner.until_done()).content[0].text

    session = Session(Script(at_first(1, rate_limit(600)), *ADDING.cues))
    assert asyncio.run(main(fake_async_client(session))) == "5"
    assert session.sleeps == [600] * 4


def create_sync(script):
    fake_client(script).messages.create(**request())


def create_async(script):
    asyncio.run(fake_async_client(script).messages.create(**request()))


class Halt(BaseException):
    pass


@pytest.mark.parametrize("create", [create_sync, create_async])
@pytest.mark.parametrize("error", [Halt(), AssertionError()])
def test_what_on_call_raises_passes_through_the_sdk(create, error):
    def halt():
        raise error

    session = Session(Script(), on_call=halt)
    with pytest.raises(type(error)) as caught:
        create(session)
    assert (caught.value, session.exchanges, session.sleeps) == (error, [], [])


@pytest.mark.parametrize("create", [create_sync, create_async])
def test_a_bug_in_a_script_is_not_a_connection_error(create):
    with pytest.raises(ScriptError, match="ZeroDivisionError") as caught:
        create(Script(lambda seen: 1 / 0))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_an_endpoint_that_is_not_modelled_says_so():
    with pytest.raises(anthropic.NotFoundError, match="answers POST at /v1/messages"):
        fake_client().models.list()


def test_a_value_that_the_sdk_cannot_encode_is_located_and_recorded():
    with record() as session, pytest.raises(TypeError) as caught:
        fake_client().messages.create(**request(user(result(content=ValueError("no")))))
    assert (
        "at messages.0.content.0.content: a value of type ValueError" in caught.value.__notes__[-1]
    )
    assert session.conversation == [user(result(content="ValueError('no')"))]

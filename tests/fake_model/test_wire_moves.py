"""Moves that act on the wire, in each of the three dialects."""

import json

import anthropic
import httpx2
import pytest

from fake_model import (
    APIError,
    Script,
    Session,
    fake_client,
    fake_model,
    http_error,
    otherwise,
    raw_block,
    say,
    slow_stream,
    stream_cut,
    stream_drop,
    stream_error,
    think,
    use,
)
from fake_model.dialects import DIALECTS
from fake_model.routes import handle
from tests.fake_model.builders import assistant, request, result, text, tool_use, user

STORY = say("Once upon a time, and so on, to THE END")
BODIES = {
    "messages": request(),
    "responses": {"model": "gpt-5", "input": "Hello"},
    "chat": {"model": "gpt-5", "messages": [user("Hello")]},
}
LAST_WORDS = {"messages": b"message_stop", "responses": b"response.completed", "chat": b"[DONE]"}
in_each_dialect = pytest.mark.parametrize("dialect", DIALECTS)


def post(dialect, *moves, **params):
    body = json.dumps(BODIES[dialect] | params).encode()
    return handle(Session(Script(otherwise(*moves))), "POST", DIALECTS[dialect].path, {}, body)


@in_each_dialect
def test_a_script_sees_one_view_and_the_dialects_name(dialect):
    echo = post(dialect, lambda seen: say(f"{seen.dialect}: {seen.question}, {seen.round}"))
    assert f"{dialect}: Hello, 1".encode() in echo.chunks[0]


def test_a_script_can_search_all_that_was_said():
    history = [user("Hi"), assistant(tool_use(input={"at": "Ås"})), user(result(), text("So?"))]
    with use(Script(otherwise(lambda seen: say(seen.text)))):
        assert fake_model(history)["content"] == [text('Hi\nlook {"at": "Ås"}\nok\nSo?')]


@in_each_dialect
@pytest.mark.parametrize(("status", "kind"), [(401, "authentication_error"), (502, "api_error")])
def test_any_status_comes_with_its_type_and_headers(dialect, status, kind):
    fault = http_error(status, "No.", retry_after=3, headers={"X-Should-Retry": "true"})
    response = post(dialect, fault)
    error = json.loads(response.chunks[0])["error"]
    assert (response.status, error["type"], error["message"]) == (status, kind, "No.")
    assert {"retry-after": "3", "x-should-retry": "true"}.items() <= response.headers.items()


@in_each_dialect
@pytest.mark.parametrize("fault", [stream_cut(), stream_drop(), stream_error()])
def test_a_broken_stream_stops_in_the_middle_of_its_text(dialect, fault):
    whole, broken = (post(dialect, STORY, *more, stream=True) for more in ([], [fault]))
    sent = b"".join(broken.chunks)
    assert LAST_WORDS[dialect] in whole.chunks[-1]
    assert b"Once upo" in sent and b"END" not in sent and LAST_WORDS[dialect] not in sent
    assert (b"Overloaded" in sent, broken.drops) == (
        fault == stream_error(),
        fault == stream_drop(),
    )


def test_a_dropped_stream_raises_in_process_too():
    with use(Script(otherwise(stream_drop()), otherwise(STORY))):
        with pytest.raises(APIError, match="connection_error"):
            list(fake_model([user("Hello")], stream=True))
        with pytest.raises((httpx2.RemoteProtocolError, anthropic.APIConnectionError)):
            list(fake_client().messages.create(**request(), stream=True))


def test_a_slow_stream_takes_virtual_time_and_can_outlast_a_timeout():
    with use(Script(otherwise(slow_stream(5)), otherwise(STORY))) as session:
        events = list(fake_model([user("Hello")], stream=True))
        list(fake_client().messages.create(**request(), stream=True))
        assert (session.now, session.sleeps) == (2 * 5 * len(events), [])
        with pytest.raises(anthropic.APITimeoutError):
            fake_client().messages.create(**request(), timeout=4)


@pytest.mark.parametrize(
    "block",
    [
        text(""),
        tool_use("mine"),
        {"type": "redacted_thinking", "data": "x"},
        {"type": "new", "text": 1, "id": 2},
    ],
)
def test_a_raw_block_arrives_exactly_as_given(block):
    with use(Script(otherwise(think(), raw_block(block), say("Hi")))):
        assert fake_model([user("Hello")], stop_sequences=["zz"])["content"][1] == block
        events = list(fake_model([user("Hello")], stream=True))
    opened = [each["content_block"] for each in events if each["type"] == "content_block_start"]
    assert opened[1] == block


@in_each_dialect
def test_a_raw_call_can_carry_arguments_that_are_not_json(dialect):
    response = post(dialect, raw_block(tool_use(input="{oops")), stream=True)
    assert b'"{oops"' in b"".join(response.chunks)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: http_error(99), "200 to 599"),
        (lambda: http_error(204), "allows a body"),
        (lambda: slow_stream(-1), "seconds"),
        (lambda: raw_block("text"), "with a `type`"),
        (lambda: raw_block({"type": "tool_use", "id": "a"}), "needs `name`"),
    ],
)
def test_a_move_that_cannot_be_played_is_refused_when_it_is_written(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        make()

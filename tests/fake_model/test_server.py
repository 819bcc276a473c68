"""The loopback server and its command."""

import gc
import http.client
import json
import re
import socket
import subprocess
import sys
import time
import tracemalloc
from contextlib import closing

import anthropic
import httpx2
import pytest

from fake_model import (
    Script,
    Session,
    asgi,
    call,
    cli,
    drop_connection,
    fake_model,
    on_question,
    on_result,
    rate_limit,
    say,
    serve,
    slow_stream,
    stream_drop,
    stream_error,
    think,
    timeout,
    use,
)
from fake_model.cli import main
from fake_model.payload import MAX_BYTES
from tests.fake_model.builders import request, tool, user

SCRIPT = Script(
    on_question("hello", think(), say("Hi."), call("look")),
    on_result("look", lambda seen: say(seen.results[0].text)),
    on_question("limit", rate_limit(7)),
    on_question("drop", drop_connection()),
    on_question("stall", timeout()),
    on_question("break", say("Once upon a time"), stream_error()),
    on_question("snap", say("Once upon a time"), stream_drop()),
    on_question("slow", say("Hi."), slow_stream(0.01)),
    on_question("crawl", say("Hi."), slow_stream(600)),
    on_question("bug", lambda seen: 1 / 0),
)


@pytest.fixture(scope="module")
def server():
    with serve(SCRIPT) as server:
        yield server


@pytest.fixture(scope="module")
def client(server):
    with anthropic.Anthropic(base_url=server.url, api_key="any", max_retries=0) as client:
        yield client


def post(url, body, path="/v1/messages", **headers):
    with closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=10)) as connection:
        connection.request("POST", path, body, headers)
        response = connection.getresponse()
        return response.status, json.loads(response.read())


def test_a_stock_client_creates_streams_and_counts(client):
    params = request(tools=[tool()])
    with use(SCRIPT):
        expected = fake_model(**params)
    assert client.messages.create(**params).to_dict() == expected
    with client.messages.stream(**params) as stream:
        assert stream.get_final_message().to_dict() == expected
    del params["max_tokens"]
    assert client.messages.count_tokens(**params).input_tokens == expected["usage"]["input_tokens"]


def test_the_tool_runner_works_over_http(client):
    @anthropic.beta_tool
    def look() -> str:
        """Look around."""
        return "a tree"

    runner = client.beta.messages.tool_runner(**request(tools=[look]))
    assert runner.until_done().content[0].text == "a tree"


def test_the_responses_shape_is_served_too(server):
    status, body = post(
        server.url, json.dumps({"model": "gpt-5", "input": "Why?"}), "/v1/responses"
    )
    assert (status, body["object"]) == (200, "response")


def test_a_refusal_carries_its_advice_in_a_header(client, server):
    with pytest.raises(anthropic.BadRequestError) as caught:
        client.messages.create(**request(user("")))
    assert (
        caught.value.response.headers["x-fake-model-advice"]
        == server.session.exchanges[-1].error.advice
    )


def test_faults_arrive_as_the_sdks_own_errors(client, caplog):
    with pytest.raises(anthropic.RateLimitError) as caught:
        client.messages.create(**request(user("limit")))
    assert caught.value.response.headers["retry-after"] == "7"
    with pytest.raises(anthropic.APIConnectionError, match=r"Connection error|without sending"):
        client.messages.create(**request(user("drop")))
    with pytest.raises(anthropic.APITimeoutError):
        client.messages.create(**request(user("stall")), timeout=0.05)
    with pytest.raises(anthropic.APIStatusError, match="overloaded_error"):
        list(client.messages.create(**request(user("break")), stream=True))
    assert not caplog.records


def test_a_dropped_connection_sends_not_even_a_status(server):
    with pytest.raises(http.client.RemoteDisconnected):
        post(server.url, json.dumps(request(user("drop"))))


def test_a_dropped_stream_breaks_after_its_first_events(client, caplog):
    events = []
    with pytest.raises((httpx2.RemoteProtocolError, anthropic.APIConnectionError)):
        events.extend(client.messages.create(**request(user("snap")), stream=True))
    assert (events[0].type, caplog.records) == ("message_start", [])


def test_a_slow_stream_arrives_event_by_event(client):
    started = time.monotonic()
    events = list(client.messages.create(**request(user("slow")), stream=True))
    assert time.monotonic() - started >= 0.01 * len(events)
    with pytest.raises((httpx2.ReadTimeout, anthropic.APITimeoutError)):
        list(client.messages.create(**request(user("crawl")), stream=True, timeout=0.05))


def test_a_base_url_may_lack_the_version(server):
    assert post(server.url, json.dumps(request()), "/messages")[0] == 200


def test_what_the_server_keeps_is_bounded():
    big = json.dumps(request(user("a" * 1_000_000), surprise=1))
    with serve(Session(SCRIPT, keep_bytes=2_500_000)) as server:
        tracemalloc.start()
        try:
            statuses = {post(server.url, big)[0] for _ in range(30)}
            gc.collect()
            held, _ = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert (statuses, held < 15_000_000) == ({400}, True)
    assert [bool(each) for each in server.session.requests] == [False] * 28 + [True] * 2
    assert {each.error.rule for each in server.session.exchanges} == {"R11"}


def test_a_server_has_a_bound_unless_it_is_given_a_session(server):
    assert server.session.keep_bytes <= MAX_BYTES


def test_a_patient_client_gets_a_504_for_a_timeout(client, monkeypatch):
    monkeypatch.setattr(asgi, "STALL_SECONDS", 0.01)
    with pytest.raises(anthropic.GatewayTimeoutError):
        client.messages.create(**request(user("stall")))


def test_a_bug_in_the_script_is_reported_once_and_logged(client, caplog):
    with pytest.raises(anthropic.InternalServerError, match="script failed: ZeroDivisionError"):
        client.with_options(max_retries=2).messages.create(**request(user("bug")))
    assert [each.exc_info[0] for each in caplog.records] == [ZeroDivisionError]


def test_the_clock_follows_real_time(client, server):
    client.messages.create(**request())
    client.messages.create(**request())
    assert server.session.exchanges[-1].at > server.session.exchanges[-2].at


def test_oversized_and_malformed_bodies_are_refused(server):
    assert post(server.url, b"", **{"content-length": str(MAX_BYTES + 1)})[0] == 413
    assert post(server.url, iter([b" " * 2**20] * 33))[0] == 413
    assert post(server.url, b"[" * 100_000)[0] == 400
    assert post(server.url, b"{}", "/v2/other")[0] == 404


def test_the_command_serves_a_users_script(tmp_path):
    (tmp_path / "words.py").write_text("GREETING = 'Grüß dich'", encoding="utf-8")
    source = "from fake_model import *\nimport words\nmine = Script(otherwise(say(words.GREETING)))"
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    command = [sys.executable, "-c", "from fake_model.cli import main; main()", "serve"]
    command += ["--port", "0", "--script", str(tmp_path / "mine.py")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            assert post(url, json.dumps(request()))[1]["content"][0]["text"] == "Grüß dich"
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("source", "message"),
    [(None, "no file"), ("x = 1", "must set script"), ("1 / 0", "ZeroDivisionError")],
)
def test_the_command_says_why_a_script_did_not_load(tmp_path, monkeypatch, source, message):
    monkeypatch.setattr(sys, "path", sys.path[:])
    if source:
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    with pytest.raises(SystemExit, match=message):
        main(["serve", "--port", "0", "--script", str(tmp_path / "mine.py")])


def test_the_command_says_when_its_port_is_taken():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(SystemExit, match="--port 0"),
    ):
        main(["serve", "--port", str(taken.getsockname()[1])])


def test_a_busy_port_is_explained_in_the_words_of_windows_too(monkeypatch):
    def refuse(address):
        raise OSError(10048, f"Address is taken (while attempting to bind on address {address})")

    monkeypatch.setattr(socket, "create_server", refuse)
    with pytest.raises(SystemExit, match=r"port 0: Address is taken\. Try"):
        cli.main(["serve", "--port", "0"])

"""Strict scripts, and the fixtures that test other people's code."""

import contextlib
import os
import subprocess
import sys

import anthropic
import pytest

from fake_model import Script, ScriptError, fake_client, fake_model, on_question, say, serve, use
from tests.fake_model.builders import request, user

STRICT = Script(on_question("hello", say("Hi")), strict=True)
USERS_TESTS = """
import contextlib
from fake_model import *

def ask(words):
    with contextlib.suppress(Exception):
        fake_model([{"role": "user", "content": words}])

def test_expected(use_script):
    use_script(Script(on_question("hello", say("Hi")), strict=True))
    ask("Hello")

def test_unexpected(fake_api):
    fake_api(Script(strict=True))
    ask("Goodbye")
"""


def test_a_strict_script_fails_at_once_and_again_at_the_end_of_its_block():
    with pytest.raises(AssertionError, match="round 1 of the question 'Bye'"), use(STRICT):
        fake_model([user("Hello")])
        with pytest.raises(ScriptError, match="no cue expects"):
            fake_model([user("Bye")])


def test_a_strict_script_minds_another_endpoint_too():
    with pytest.raises(AssertionError, match="GET /v1/models"), use(STRICT):  # noqa: SIM117
        with contextlib.suppress(anthropic.NotFoundError):
            fake_client().models.list()


def test_a_strict_server_fails_its_block():
    with (
        pytest.raises(AssertionError, match="'Bye'"),
        serve(STRICT) as server,
        anthropic.Anthropic(base_url=server.url, api_key="any") as client,
        pytest.raises(anthropic.APIError),
    ):
        client.messages.create(**request(user("Bye")))


def test_the_test_itself_fails_even_if_the_agent_hides_the_error(tmp_path):
    (tmp_path / "test_mine.py").write_text(USERS_TESTS, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "fake_model"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed in" in printed and "'Goodbye'" in printed


def test_one_fixture_reaches_clients_that_the_code_builds_itself(fake_api, monkeypatch):
    openai = pytest.importorskip("openai")
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "a-real-key")
    session = fake_api(STRICT)
    assert "a-real-key" not in os.environ.values()
    with anthropic.Anthropic() as claude, openai.OpenAI() as gpt:
        assert claude.base_url.host == gpt.base_url.host == "127.0.0.1"
        assert claude.messages.create(**request()).content[0].text == "Hi"
        assert gpt.responses.create(model="gpt-5", input="Hello").output_text == "Hi"
    assert [each.dialect for each in session.exchanges] == ["messages", "responses"]

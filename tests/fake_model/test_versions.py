"""What the `anthropic-version` header changes."""

import json

import pytest

from fake_model import Script, Session
from fake_model.routes import handle
from tests.fake_model.builders import assistant, request, text, user

EARLIER, LATEST = "2023-06-01", "2026-10-21"
OLD = "claude-haiku-4-5"
THINKING = {"model": OLD, "thinking": {"type": "enabled", "budget_tokens": 1024}}
DOCUMENT = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "x"}}


def status(body, version):
    headers = {"anthropic-version": version} if version else {}
    raw = json.dumps(body).encode()
    return handle(Session(Script()), "POST", "/v1/messages", headers, raw).status


@pytest.mark.parametrize(
    "body",
    [
        request(model=OLD, temperature=0, top_k=40),
        request(model=OLD, top_p=0.5, temperature=None),
        request(temperature=1.0),
        request(top_p=0.99),
        request(**THINKING, top_p=0.95),
        request(user("Hi"), assistant(DOCUMENT), user("And?")),
        request(user(text("Hi", citations=[{"type": "char_location"}]))),
    ],
)
def test_only_the_latest_version_refuses(body):
    versions = [EARLIER, LATEST, "2031-01-01", None]
    assert [status(body, version) for version in versions] == [200, 400, 400, 400]


@pytest.mark.parametrize(
    "params",
    [
        {"model": OLD, "temperature": 1.5},
        {"model": OLD, "temperature": "0"},
        {"model": OLD, "top_p": -1},
        {"model": OLD, "top_k": 0.5},
        {"model": OLD, "top_k": -1},
        {"model": OLD, "temperature": 0.5, "top_p": 0.5},
        {"model": "claude-opus-4-7", "temperature": 0},
        {"top_k": 1},
        {**THINKING, "temperature": 0.5},
        {**THINKING, "top_p": 0.9},
    ],
)
def test_the_earlier_version_has_limits_of_its_own(params):
    assert status(request(**params), EARLIER) == 400


def test_a_version_that_never_existed_is_refused_and_a_later_one_is_not():
    versions = ["2024-01-01", "v1", "2031-01-01"]
    assert [status(request(), version) for version in versions] == [400, 400, 200]

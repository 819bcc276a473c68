"""A session that remembers its last request answers as one that does not."""

import copy
import random

import pytest

from fake_model import APIError, Script, Session, call, fake_model, otherwise, think, use
from fake_model.prompt import Prompt
from tests.fake_model.builders import assistant, result, text, user

MARKER = {"type": "ephemeral"}


def look(deep: bool) -> str:
    """Look round."""
    return "Nothing."


SCRIPT = Script(otherwise(think(), call("look", deep=True)), tools=[look], cache_minimum=1)


def outcome(session, request):
    with use(session):
        try:
            return fake_model(**request)
        except APIError as error:
            return error.message


def next_round(request, reply):
    turns = [assistant(*reply["content"]), user(result(reply["content"][-1]["id"], is_error=False))]
    return copy.deepcopy(request | {"messages": request["messages"] + turns})


def spoil(rng, request):
    """Make one change, in place, which may well be harmless."""
    messages = request["messages"]
    block = rng.choice([b for turn in messages for b in turn["content"]])
    rng.choice(
        [
            lambda: block.update(cache_control=dict(MARKER)),
            lambda: block.get("cache_control", {}).update(ttl="1h"),
            lambda: block.update({"is_error": 0} if "is_error" in block else {}),
            lambda: block.get("input", {}).update(deep=1),
            lambda: block.update({"thinking": "Other."} if "thinking" in block else {}),
            lambda: request.update(cache_control=MARKER),
            lambda: request.update(system="Be brief."),
            lambda: request.update(model="claude-opus-5-6"),
            lambda: request.update(betas=["any"]),
            lambda: messages.append(assistant()),
            lambda: messages.pop() if messages[1:] else None,
        ]
    )()


@pytest.mark.parametrize("seed", range(40))
def test_remembering_changes_no_reply_and_no_refusal(seed):
    rng, remembers, forgets = random.Random(seed), Session(SCRIPT), Session(SCRIPT)
    sound = {"messages": [user(text("Go."))]}
    for _ in range(25):
        request = copy.deepcopy(sound)
        if rng.random() < 0.4:
            spoil(rng, request)
        forgets.accepted = None
        reply = outcome(remembers, request)
        assert reply == outcome(forgets, request)
        spoil(rng, remembers.requests[-1])  # the record is the caller's to change
        if isinstance(reply, dict) and request["messages"][-1]["content"]:
            sound = next_round(request, reply)


def test_an_empty_last_turn_is_refused_once_another_follows_it():
    session, question = Session(Script()), user("Go.")
    messages = [question, assistant()]
    assert outcome(session, {"messages": messages})["type"] == "message"
    assert "non-empty" in outcome(session, {"messages": [*messages, question]})


def test_a_history_that_grows_is_read_from_the_start_once(monkeypatch):
    starts = []
    monkeypatch.setattr("fake_model.rules.Prompt", lambda *args: starts.append(1) or Prompt(*args))
    session, request = Session(SCRIPT), {"messages": [user("Go.")]}
    for _ in range(5):
        request = next_round(request, outcome(session, request))
    assert len(starts) == 1


def test_changing_a_recorded_marker_changes_no_later_usage():
    session = Session(SCRIPT)
    request = {"messages": [user(text("Go.", cache_control=MARKER))]}
    first = outcome(session, request)
    session.requests[0]["messages"][0]["content"][0]["cache_control"]["ttl"] = "1h"
    session.cache.clear()
    assert outcome(session, request)["usage"] == first["usage"]

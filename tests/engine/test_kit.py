"""What the kit does for a drill's author."""

import random
from unittest.mock import ANY

import pytest

from fake_model import Script, fake_model
from graders.engine.judging import judge
from graders.kit import Drill, Mistake
from graders.kit.messages import assistant, first_difference, text, tool_result, tool_use, user
from graders.kit.wording import contrast

WRONG = Mistake("wrong", "It is wrong.", "")
CALL = tool_use(random.Random(0), "look", {"content": "a", "note": None})
MARKER = {"cache_control": {"type": "ephemeral"}}


def verdict_of(play, answer, **options):
    drill = Drill("own", hints=[])
    drill.scenario("Only", **options)(play)
    return judge(drill, answer)


def test_each_case_is_played_for_each_draw():
    played = []
    verdict_of(lambda t, answer, case: played.append(case), len, cases="ab", draws=2)
    assert played == ["a", "b", "a", "b"]


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (lambda data, client: [*data["rows"], 2], None),
        (lambda data, client: data["rows"].append(2), "input_changed"),
        (lambda data, client: data.pop("rows") + "", "input_changed"),
    ],
)
def test_input_must_come_through_unchanged(answer, mistake):
    data = {"rows": [1]}
    assert verdict_of(lambda t, f: t.call_untouched(f, data, object()), answer).mistake == mistake
    assert data == {"rows": [1]}


@pytest.mark.parametrize(
    ("answer", "actual"), [(int, None), (str, "returned 'x'"), (abs, "raised TypeError")]
)
def test_an_exception_is_expected(answer, actual):
    failure = verdict_of(lambda t, f: t.raises(ValueError, WRONG, f, "x"), answer).failure
    assert (failure and failure.actual[: len(actual)]) == actual


@pytest.mark.parametrize(("source", "mistake"), [("1 / 0", "wrong"), ("misspelt", None)])
def test_a_typo_is_not_given_the_name_of_another_mistake(source, mistake):
    verdict = verdict_of(lambda t, f: t.blame(WRONG, t.attempt(f, source)), eval)
    assert (verdict.status, verdict.mistake) == ("wrong", mistake)


@pytest.mark.parametrize(
    ("sent", "place"),
    [
        ({}, None),
        ({"messages": [user("I am Zoë.")]}, "message 0"),
        ({"system": "Help Zoë."}, "the system prompt"),
        (
            {"tools": [{"name": "a", "description": "Zoë", "input_schema": {"type": "object"}}]},
            "a tool's definition",
        ),
    ],
)
def test_a_secret_is_found_anywhere_in_a_request(sent, place):
    def check(t, send):
        session = t.use(Script())
        send(**{"messages": [user("Hi")], **sent})
        t.never_sent(session, "Zoë", WRONG)

    failure = verdict_of(check, fake_model).failure
    assert (failure and failure.actual) == (place and f"it is in {place}")


def test_a_wrong_count_is_given_in_words():
    def play(t, answer):
        t.counted(t.call(answer), 1, "request", WRONG)

    assert verdict_of(play, lambda: ["one"]).passed
    failure = verdict_of(play, list).failure
    assert (failure.expected, failure.actual) == ("1 request", "0 requests")


def test_an_answer_is_compared_with_a_plain_function():
    def play(t, answer):
        t.agrees(answer, str, WRONG, " padded ")

    assert verdict_of(play, str).passed
    assert verdict_of(play, str.strip).mistake == "wrong"


@pytest.mark.parametrize(
    ("sent", "at"),
    [
        ([user([text("Hi") | MARKER | {"citations": None}])], 1),
        ([user("Hi"), assistant(CALL), user([tool_result(CALL, [text("1")]) | MARKER])], None),
        ([user("Hi"), assistant(CALL), user([tool_result(CALL, "1") | {"is_error": False}])], None),
        ([user("Hi"), assistant(CALL), user([tool_result(CALL, "1", is_error=True)])], 2),
        ([user("Hi"), assistant(CALL | {"input": {"content": "a"}})], 1),
        ([user("Hi "), assistant(CALL)], 0),
        ([None], 0),
        ("Hi", 0),
    ],
)
def test_conversations_differ_only_where_the_api_would_notice(sent, at):
    expected = [user("Hi"), assistant(CALL), user([tool_result(CALL, "1")])]
    assert first_difference(sent, expected) == at


class AnyText(str):
    def __eq__(self, other):
        return isinstance(other, str)


class NeverDiffers(dict):
    def __ne__(self, other):
        return False


@pytest.mark.parametrize("value", [ANY, AnyText(), NeverDiffers(), {"ok": [ANY]}])
def test_an_object_that_equals_anything_fails(value):
    verdict = verdict_of(lambda t, f: t.call(f), lambda: value)
    assert verdict.mistake == "always_equal"


def test_a_difference_deep_in_a_large_value_is_shown():
    long = "x" * 5000
    expected, actual = contrast([{"text": f"{long} the end"}], [{"text": long}])
    assert expected.startswith("at [0]['text']: ") and "the end" in expected
    assert actual.endswith("(5,000 characters)")

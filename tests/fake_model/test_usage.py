"""Token estimates and the prompt cache."""

import sys
from types import SimpleNamespace

import pytest

from fake_model import Script, estimate_tokens, fake_model, use
from tests.fake_model.builders import HOUR, MARK, assistant, image, refusal, text, tool, user

RULES = "rule" * 596
OLD = "claude-sonnet-4-6"  # Its tokens are four bytes each.


@pytest.fixture
def session():
    with use(Script(cache_minimum=512)) as session:
        yield session


def usage(*messages, **params):
    """Tokens read from the cache, written to it, and neither."""
    used = fake_model(list(messages) or [user("Why?")], **{"model": OLD} | params)["usage"]
    return (
        used["cache_read_input_tokens"],
        used["cache_creation_input_tokens"],
        used["input_tokens"],
    )


def cached(words=RULES, marker=MARK):
    return [text(words, cache_control=marker)]


def test_an_estimate_is_a_token_for_four_bytes():
    assert [estimate_tokens(each) for each in ("", "four", "fives", "日本語", {"a": [1]})] == [
        0,
        1,
        2,
        3,
        3,
    ]
    with pytest.raises(TypeError, match="a: a value of type set"):
        estimate_tokens({"a": {1}})


def test_an_image_is_not_counted_by_the_length_of_its_data(session):
    assert usage(user(image(b"\x89PNG" + bytes(3_000_000)))) == (0, 0, 1507)


@pytest.mark.parametrize(
    ("model", "choice", "published"),
    [(OLD, "auto", 497), (OLD, "none", 497), (OLD, "any", 589), ("claude-opus-4-7", "any", 804)],
)
def test_the_first_tool_brings_the_hidden_tool_prompt(session, model, choice, published):
    none, one, two = (
        usage(model=model, tools=[tool(name) for name in names], tool_choice={"type": choice})[2]
        for names in ("", "a", "ab")
    )
    assert (one - none) - (two - one) == published


def test_the_newer_tokenizer_gives_three_tenths_more(session):
    assert estimate_tokens("word" * 100, "claude-opus-4-7") == 130
    assert (
        usage(user("word" * 100), model="claude-opus-4-7")[2] - usage(user("word" * 100))[2] == 30
    )


def test_an_output_format_brings_a_prompt_that_explains_it(session):
    schema = {"type": "object", "additionalProperties": False}
    asked = usage(output_config={"format": {"type": "json_schema", "schema": schema}})[2]
    assert asked - usage()[2] > 100


def test_a_script_can_shrink_the_window():
    with use(Script(context_window=100)):
        assert (
            refusal([user(RULES)], model=OLD).message
            == "prompt is too long: 603 tokens > 100 maximum"
        )


def test_a_marked_prefix_is_written_once_and_then_read(session):
    assert usage(system=RULES) == (0, 0, 604)
    assert usage(system=cached()) == (0, 600, 4)
    assert usage(user("And how?"), system=cached()) == (600, 0, 5)


@pytest.mark.parametrize(
    "change",
    [{"system": cached("Monday. " + RULES)}, {"tools": [tool()]}, {"model": "claude-opus-5-6"}],
)
def test_a_change_before_the_marker_misses(session, change):
    usage(system=cached())
    assert usage(**{"system": cached(), **change})[0] == 0


def test_a_change_after_the_marker_hits(session):
    usage(system=[*cached(), text("Monday")])
    assert usage(system=[*cached(), text("Tuesday")])[0] == 600


def test_a_short_prefix_is_cached_only_if_the_script_lowers_the_minimum():
    with use(Script()):
        assert usage(system=cached("rule" * 1019)) == (0, 0, 1027)
        assert usage(system=cached("rule" * 1020)) == (0, 1024, 4)
    with use(Script(cache_minimum=0)):
        assert usage(system=cached("rule")) == (0, 5, 4)


@pytest.mark.parametrize(("marker", "ttl", "seconds"), [(MARK, "5m", 300), (HOUR, "1h", 3600)])
def test_an_entry_expires_unless_it_is_read(session, marker, ttl, seconds):
    first = fake_model([user("Why?")], system=cached(marker=marker), model=OLD)
    assert first["usage"]["cache_creation"][f"ephemeral_{ttl}_input_tokens"] == 600
    for wait, read in [(seconds - 1, 600), (seconds - 1, 600), (seconds, 0)]:
        session.sleep(wait)
        assert usage(system=cached(marker=marker))[0] == read


@pytest.mark.parametrize(("exchanges", "read"), [(10, 603), (11, 0)])
def test_a_top_level_marker_looks_back_twenty_blocks(session, exchanges, read):
    assert usage(user(RULES), cache_control=MARK) == (0, 603, 0)
    later = [assistant("Yes"), user("And?")] * exchanges
    assert usage(user(RULES), *later, cache_control=MARK) == (read, 603 + 8 * exchanges - read, 0)


def test_each_notebook_cell_starts_with_a_cold_cache(monkeypatch):
    shell = SimpleNamespace(execution_count=0)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    for shell.execution_count in (1, 2):
        assert [usage(system=cached(RULES * 2), tools=[])[0] for _ in "ab"] == [0, 1196]

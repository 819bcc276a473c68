"""What a script's moves become."""

import pytest

from fake_model import (
    STOP_REASONS,
    Script,
    ScriptError,
    call,
    cut_off,
    fake_model,
    fake_tool,
    invent,
    on_error,
    on_question,
    on_result,
    otherwise,
    say,
    stop,
    think,
    use,
    when,
)
from tests.fake_model.builders import (
    AREA,
    assistant,
    calls_in,
    kinds,
    play_round,
    result,
    tool,
    user,
)

FORCIBLE = "claude-sonnet-5"


def reply_to(*moves, window=None, **params):
    with use(Script(otherwise(*moves), context_window=window)):
        return fake_model([user("Go")], **{"tools": [tool("a"), tool("b")], **params})


def test_the_default_script_reports_the_result_that_it_was_sent():
    messages = play_round([user(AREA)])
    assert fake_model(messages)["content"][-1]["text"] == "area is 50"
    messages[-1]["content"][0]["content"] = "51"
    assert fake_model(messages)["content"][-1]["text"] == "area is 51"


def test_an_unscripted_question_is_told_what_the_script_can_answer():
    reply = fake_model([user("Why is the sky blue?")])
    assert reply["stop_reason"] == "end_turn"
    assert AREA in reply["content"][0]["text"]


def test_a_call_is_corrected_only_after_its_error():
    script = Script(
        on_question("go", call("a", n="1")),
        on_error("a", call("a", n=1)),
        on_result("a", say("Done")),
    )
    with use(script):
        first = fake_model([user("Go")], tools=[tool("a")])
        sent, id = [user("Go"), assistant(*first["content"])], calls_in(first)[0]["id"]
        fixed = fake_model([*sent, user(result(id, is_error=True))], tools=[tool("a")])
        done = fake_model([*sent, user(result(id))], tools=[tool("a")])
    assert calls_in(fixed)[0]["input"] == {"n": 1}
    assert kinds(done) == ["text"]


def test_ids_repeat_for_the_same_request_and_for_no_other():
    def ids(seed=0, question="Go", **params):
        with use(Script(otherwise(think(), invent("a"), invent("a")), seed=seed)):
            reply = fake_model([user(question)], **params)
        return [reply["id"], *[each.get("id") or each["signature"] for each in reply["content"]]]

    assert ids() == ids()
    assert len({*ids(), *ids(seed=1), *ids(question="Run"), *ids(system="Hm")}) == 16


def test_an_endless_repeat_has_new_ids_each_round():
    messages = [user("Keep going forever.")]
    for _ in range(20):
        messages = play_round(messages)
    assert len({turn["content"][0]["id"] for turn in messages[1::2]}) == 20


@pytest.mark.parametrize("reason", STOP_REASONS)
def test_a_script_can_give_any_stop_reason(reason):
    reply = reply_to(say("Hm"), stop(reason))
    assert reply["stop_reason"] == reason
    assert (reply["stop_details"] is not None) == (reason == "refusal")
    assert (reply["stop_sequence"] is not None) == (reason == "stop_sequence")


def test_a_paused_turn_can_be_sent_back():
    paused = when(lambda seen: seen.round < 3, think(), say("Searching."), stop("pause_turn"))
    with use(Script(paused, otherwise(say("Found.")))):
        messages = [user("Go")]
        for _ in range(3):
            messages.append(assistant(*fake_model(messages)["content"]))
    assert messages[-1]["content"][0]["text"] == "Found."


def test_a_tool_that_was_not_offered_is_called_only_if_invented():
    reply = reply_to(think(), call("c"))
    assert reply["stop_reason"] == "end_turn"
    assert "not given" in reply["content"][0]["text"]
    assert calls_in(reply_to(invent("c")))[0]["name"] == "c"


def test_tools_left_out_are_the_scripts_and_an_empty_list_is_none():
    assert fake_model([user(AREA)])["stop_reason"] == "tool_use"
    assert fake_model([user(AREA)], tools=[])["stop_reason"] == "end_turn"


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"type": "auto"}, ["text", "a", "b"]),
        ({"type": "auto", "disable_parallel_tool_use": True}, ["text", "a"]),
        ({"type": "none"}, ["text"]),
        ({"type": "any"}, ["a", "b"]),
        ({"type": "tool", "name": "b"}, ["b"]),
    ],
)
def test_tool_choice_is_honoured(choice, expected):
    reply = reply_to(say("Both."), call("a"), call("b"), tool_choice=choice, model=FORCIBLE)
    assert [block.get("name", block["type"]) for block in reply["content"]] == expected


def test_a_forced_call_carries_the_scripts_text():
    properties = {"answer": {"type": "string"}, "n": {"type": "integer"}, "unit": {"enum": ["m"]}}
    tools = [tool("a"), tool("final_answer", properties=properties, required=list(properties))]
    (forced,) = reply_to(say("42"), tools=tools, tool_choice={"type": "any"}, model=FORCIBLE)[
        "content"
    ]
    assert (forced["name"], forced["input"]) == (
        "final_answer",
        {"answer": "42", "n": 0, "unit": "m"},
    )


def test_the_earliest_stop_sequence_ends_the_reply():
    reply = reply_to(say("one, two. three"), call("a"), stop_sequences=["three", "."])
    assert reply["content"] == [{"type": "text", "text": "one, two"}]
    assert (reply["stop_reason"], reply["stop_sequence"]) == ("stop_sequence", ".")


@pytest.mark.parametrize("limit", range(0, 24))
def test_a_reply_never_exceeds_max_tokens(limit):
    moves = think("Well now."), say("Größe: zwölf"), call("a", first="x" * 9, second="y" * 9)
    whole, reply = reply_to(*moves), reply_to(*moves, max_tokens=limit)
    assert reply["usage"]["output_tokens"] <= limit
    assert reply["stop_reason"] == (
        "max_tokens" if limit < whole["usage"]["output_tokens"] else "tool_use"
    )


def test_a_cut_off_call_lacks_arguments():
    reply = reply_to(say("Writing."), cut_off(call("a", path="x", body="y")), call("b"))
    assert reply["stop_reason"] == "max_tokens"
    assert [each["input"] for each in calls_in(reply)] == [{"path": "x"}]


def test_a_reply_stops_where_the_window_ends():
    reply = reply_to(say("word " * 50), window=20, tools=[])
    assert reply["stop_reason"] == "model_context_window_exceeded"
    assert reply["usage"]["input_tokens"] + reply["usage"]["output_tokens"] == 20


@pytest.mark.parametrize(
    ("params", "thoughts"),
    [
        ({}, [""]),
        ({"thinking": {"type": "adaptive", "display": "summarized"}}, ["Hm"]),
        ({"model": "claude-opus-4-7", "thinking": {"type": "adaptive"}}, [""]),
        ({"thinking": {"type": "adaptive", "display": "omitted"}}, [""]),
        ({"model": "claude-sonnet-5", "thinking": {"type": "disabled"}}, []),
        ({"model": "claude-sonnet-5-5", "thinking": {"type": "between_tools"}}, []),
        ({"model": "claude-sonnet-4-6"}, []),
        ({"model": "claude-sonnet-4-6", "thinking": {"type": "adaptive"}}, ["Hm"]),
    ],
)
def test_the_model_thinks_as_the_request_asks(params, thoughts):
    blocks = reply_to(think("Hm"), say("Hi"), **params)["content"]
    assert [block["thinking"] for block in blocks[:-1]] == thoughts


def test_a_reply_holds_no_blank_text_that_could_not_be_sent_back():
    assert kinds(reply_to(say(" "), call("a"))) == ["tool_use"]


@pytest.mark.parametrize(
    ("cue", "problem"),
    [
        (lambda seen: seen.results[0], "IndexError"),
        (lambda seen: "Hello", "not 'Hello'"),
        (lambda seen: say(50), "say takes a string"),
        (lambda seen: invent("a", ids={1}), "not JSON: ids: a value of type set"),
    ],
)
def test_a_bug_in_a_script_is_named_and_recorded(cue, problem):
    with use(Script(cue)) as session, pytest.raises(ScriptError, match=problem):
        fake_model([user("Go")])
    assert session.exchanges[-1].error.rule == "script"


@pytest.mark.parametrize(
    "build", [lambda: Script(say("Hi")), lambda: otherwise("Hi"), lambda: cut_off(think())]
)
def test_a_misbuilt_script_fails_where_it_is_written(build):
    with pytest.raises(TypeError, match=r"say\(\.\.\.\)"):
        build()


def test_fake_tool_runs_the_scripts_tools_and_names_them_when_one_is_unknown():
    assert fake_tool("rectangle_area", {"width": 2, "height": 3}) == "6"
    with pytest.raises(LookupError, match="rectangle_area"):
        fake_tool("area", {})

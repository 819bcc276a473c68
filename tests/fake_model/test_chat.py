"""Chat Completions, through the real OpenAI client."""

import json

import pytest

from fake_model import (
    Script,
    Session,
    call,
    cut_off,
    fake_openai_client,
    on_result,
    otherwise,
    say,
    stop,
    think,
)

openai = pytest.importorskip("openai")

QUESTION = {"role": "user", "content": "Add."}
TOOLS = [{"type": "function", "function": {"name": "add"}}]
ADDING = Script(
    on_result("add", lambda seen: say(" and ".join(each.text for each in seen.results))),
    otherwise(think("Hm"), say("Adding them."), call("add", a=1, b=2), call("add")),
)


def calling(*ids):
    function = {"name": "add", "arguments": "{}"}
    calls = [{"id": id, "type": "function", "function": function} for id in ids]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def output(id, content="3"):
    return {"role": "tool", "tool_call_id": id, "content": content}


def create(script, *messages, **params):
    client = fake_openai_client(script, _strict_response_validation=True)
    params = {"model": "gpt-5", "messages": messages or [QUESTION], "tools": TOOLS, **params}
    return client.chat.completions.create(**params)


def gist(completion):
    (choice,) = completion.choices
    calls = [(c.id, c.function.name, c.function.arguments) for c in choice.message.tool_calls or []]
    return choice.message.content, calls, choice.finish_reason, completion.usage.total_tokens


def test_a_tool_loop_runs_on_the_same_script_with_results_in_any_order():
    session = Session(ADDING)
    (choice,) = create(session).choices
    outputs = [
        output(each.id, str(sum(json.loads(each.function.arguments).values())))
        for each in choice.message.tool_calls
    ]
    rules = {"role": "developer", "content": "Be exact."}
    last = create(session, rules, QUESTION, choice.message, *reversed(outputs))
    assert (choice.finish_reason, gist(last)[:3]) == ("tool_calls", ("3 and 0", [], "stop"))
    exchange = session.exchanges[-1]
    assert (exchange.dialect, exchange.request["system"]) == ("chat", "Be exact.")
    assert exchange.original["messages"][0] == rules


def test_the_sdk_rebuilds_the_same_completion_from_a_stream():
    params = {"model": "gpt-5", "messages": [QUESTION], "tools": TOOLS}
    completions = fake_openai_client(ADDING).chat.completions
    with completions.stream(**params, stream_options={"include_usage": True}) as stream:
        assert gist(stream.get_final_completion()) == gist(create(ADDING))
    assert {chunk.usage for chunk in create(ADDING, stream=True)} == {None}


@pytest.mark.parametrize(
    ("messages", "rule", "words"),
    [
        ([calling("a")], "R1", "messages.1: An assistant message with 'tool_calls'"),
        ([calling("a", "b"), output("a"), QUESTION, output("b")], "R1", "response messages: b"),
        ([output("a")], "R2", "messages.1: messages with role 'tool'"),
        ([calling("a"), output("a"), QUESTION, output("a")], "R2", "messages.4"),
        ([calling("a"), output("a"), output("a")], "R5", "messages.3"),
        ([calling("a"), output("a", {"sum": 3})], "R9", "messages.2.content"),
        ([{"role": "assistant", "content": None}], "R12", "got null"),
        ([calling()], None, "empty array"),
    ],
)
def test_a_bad_history_is_refused_where_it_goes_wrong(messages, rule, words):
    session = Session(ADDING)
    with pytest.raises(openai.BadRequestError, match=words):
        create(session, QUESTION, *messages)
    assert session.exchanges[-1].error.rule == rule


@pytest.mark.parametrize(
    ("messages", "params"),
    [
        ([{"role": "system", "content": "Greet me."}], {}),
        ([QUESTION, {"role": "assistant", "content": ""}, QUESTION], {}),
        ([QUESTION, calling("a"), output("a", ""), calling("a"), output("a")], {}),
        ([QUESTION], {"temperature": 0.2, "stop": "\n", "n": 1}),
    ],
)
def test_what_only_anthropic_would_refuse_is_accepted(messages, params):
    assert create(Script(), *messages, **params).choices[0].finish_reason == "stop"


@pytest.mark.parametrize(
    ("move", "params", "expected"),
    [
        (say("one two three"), {"max_completion_tokens": 1}, ("one ", [], "length")),
        (say("one two three"), {"stop": " two"}, ("one", [], "stop")),
        (stop("refusal"), {}, ("", [], "content_filter")),
        (cut_off(call("add", a=1, b=2)), {}, (None, ['{"a":1'], "length")),
        (say("3"), {"tool_choice": TOOLS[0]}, (None, ["{}"], "tool_calls")),
    ],
)
def test_a_reply_ends_for_the_reason_that_it_gives(move, params, expected):
    text, calls, reason, _ = gist(create(Script(otherwise(move)), **params))
    assert (text, [arguments for *_, arguments in calls], reason) == expected


def test_a_long_prompt_has_the_code_that_clients_look_for():
    with pytest.raises(openai.BadRequestError) as caught:
        create(Script(context_window=1))
    assert caught.value.code == "context_length_exceeded"

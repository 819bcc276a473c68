"""The Responses shape, through the real OpenAI client."""

import json

import pytest

from fake_model import (
    Script,
    ScriptError,
    Session,
    at_first,
    call,
    cut_off,
    fake_openai_client,
    on_result,
    otherwise,
    rate_limit,
    say,
    stop,
    think,
)

openai = pytest.importorskip("openai")

QUESTION = {"role": "user", "content": "Add."}
CALL = {"type": "function_call", "call_id": "c1", "name": "add", "arguments": "{}"}
OUTPUT = {"type": "function_call_output", "call_id": "c1", "output": "3"}
ADDING = Script(
    on_result("add", lambda seen: say(" and ".join(each.text for each in seen.results))),
    otherwise(think("Hm"), say("Adding."), call("add", a=1, b=2), call("add", a=3, b=4)),
)


def function(name, *required):
    parameters = {"type": "object", "required": list(required)}
    return {"type": "function", "name": name, "parameters": parameters}


def create(script, input="Add.", **params):
    client = fake_openai_client(script, _strict_response_validation=True)
    tools = [function("add"), function("final_answer", "answer")]
    return client.responses.create(**{"model": "gpt-5", "input": input, "tools": tools, **params})


def with_outputs(response):
    outputs = [
        {**OUTPUT, "call_id": item.call_id, "output": str(sum(json.loads(item.arguments).values()))}
        for item in response.output
        if item.type == "function_call"
    ]
    return [QUESTION, *response.output, *outputs]


def test_a_tool_loop_runs_on_the_same_script():
    first = create(ADDING, reasoning={"effort": "low"})
    assert [item.type for item in first.output] == [
        "reasoning",
        "message",
        "function_call",
        "function_call",
    ]
    assert create(ADDING, with_outputs(first)).output_text == "3 and 7"


def test_a_request_may_continue_a_stored_response_or_refer_to_its_items():
    session = Session(ADDING)
    first = create(session)
    outputs = with_outputs(first)[-2:]
    references = [{"type": "item_reference", "id": item.id} for item in first.output]
    create(session, with_outputs(first))
    create(session, outputs, previous_response_id=first.id)
    create(session, [QUESTION, *references, *outputs])
    assert session.requests[1] == session.requests[2] == session.requests[3]
    with pytest.raises(openai.BadRequestError, match="No tool output found"):
        create(session, outputs[:1], previous_response_id=first.id)


def test_a_response_that_was_not_stored_cannot_be_continued():
    session = Session(Script())
    with pytest.raises(openai.BadRequestError, match="was found"):
        create(session, previous_response_id=create(session, store=False).id)


def test_a_stream_is_made_of_the_sdks_own_events_and_adds_up_to_the_response():
    whole, events = create(ADDING), list(create(ADDING, stream=True))
    assert events[-1].response == whole
    assert [event.sequence_number for event in events] == list(range(len(events)))
    deltas = "".join(event.delta for event in events if event.type.endswith(".delta"))
    assert deltas == 'HmAdding.{"a":1,"b":2}{"a":3,"b":4}'
    params = {"model": "gpt-5", "input": "Add.", "tools": [function("add")]}
    with fake_openai_client(ADDING).responses.stream(**params) as stream:
        assert stream.get_final_response().output_text == "Adding."


def test_a_required_call_turns_the_answer_into_final_answer():
    first = create(ADDING, tool_choice="required")
    (last,) = create(ADDING, with_outputs(first), tool_choice="required").output
    assert (last.name, json.loads(last.arguments)) == ("final_answer", {"answer": "3 and 7"})


def test_parallel_calls_and_reasoning_can_be_turned_off():
    response = create(ADDING, parallel_tool_calls=False, reasoning={"effort": "none"})
    assert [item.type for item in response.output] == ["message", "function_call"]


def test_the_record_has_both_shapes():
    session = Session(ADDING)
    sent = [
        {"role": "developer", "content": "Be exact."},
        QUESTION,
        {**CALL, "arguments": "{oops"},
        OUTPUT,
    ]
    create(session, sent, instructions="Be brief.")
    (exchange,) = session.exchanges
    assert exchange.original["input"] == sent
    assert exchange.request["system"] == "Be brief.\n\nBe exact."
    assert [turn["content"][0]["type"] for turn in exchange.request["messages"]] == [
        "text",
        "tool_use",
        "tool_result",
    ]


def test_an_output_may_come_after_other_items():
    later = [
        QUESTION,
        CALL,
        {"role": "user", "content": "Hurry."},
        {"role": "assistant", "content": "Yes. "},
        OUTPUT,
    ]
    assert create(Script(), later).status == "completed"


@pytest.mark.parametrize(
    ("params", "rule", "message"),
    [
        ({"input": [QUESTION, CALL]}, "R1", "No tool output found"),
        ({"input": [QUESTION, OUTPUT]}, "R2", "No tool call found"),
        ({"input": [QUESTION, CALL, {**OUTPUT, "output": {"a": 1}}]}, "R9", "input.2.output"),
        ({"input": [QUESTION, {**CALL, "arguments": {}}, OUTPUT]}, None, "input.1.arguments"),
        ({"tools": [{"type": "function", "function": {}}]}, None, "tools.0.name"),
        ({"conversation": "conv_1"}, "unsupported", "does not support"),
        ({"previous_response_id": "resp_1"}, "stored", "resp_1"),
        ({"input": [{"type": "item_reference", "id": "rs_1"}]}, "stored", "rs_1"),
    ],
)
def test_a_bad_request_is_refused_and_recorded(params, rule, message):
    session = Session(ADDING)
    with pytest.raises(openai.BadRequestError, match=message) as caught:
        create(session, **params)
    assert session.exchanges[-1].error.rule == rule
    assert session.exchanges[-1].original["model"] == "gpt-5"
    assert caught.value.__notes__[0].startswith("How to fix it: ")


@pytest.mark.parametrize(
    ("move", "reason"),
    [(cut_off(call("add", a=1, b=2)), "max_output_tokens"), (stop("refusal"), "content_filter")],
)
def test_an_unfinished_reply_is_incomplete(move, reason):
    response = create(Script(otherwise(move)))
    assert (response.status, response.incomplete_details.reason) == ("incomplete", reason)


def test_retries_wait_in_virtual_time():
    session = Session(Script(at_first(2, rate_limit(30)), otherwise(say("Hi"))))
    assert (create(session).output_text, session.sleeps) == ("Hi", [30, 30])


def test_a_bug_in_a_script_is_not_a_connection_error():
    with pytest.raises(ScriptError, match="ZeroDivisionError"):
        create(Script(lambda seen: 1 / 0))

"""Each rule has a request that breaks it and a near miss that passes."""

import re
from pathlib import Path

import pytest

from fake_model import APIError, Script, fake_model, otherwise, say, use
from tests.fake_model.builders import (
    HOUR,
    MARK,
    assistant,
    image,
    refusal,
    request,
    result,
    system,
    text,
    tool,
    tool_use,
    user,
)

Q = user("Hello")
CALL = assistant(tool_use())
TWO_CALLS = assistant(tool_use("a"), tool_use("b"))
OLD = "claude-haiku-4-5"
IMAGE = image()
DOCUMENT = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "x"}}
SEARCHED = {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": []}
FORCED = {"tools": [tool()], "tool_choice": {"type": "any"}}
SOURCE = "messages.0.content.0.image.source"


def showing(**source):
    return request(user({"type": "image", "source": source}))


def answered(*results, **params):
    return request(Q, CALL, user(*results), **params)


def marked(*markers):
    return request(user(*[text("x", cache_control=marker) for marker in markers]))


def offering(*tools):
    return request(tools=list(tools))


def budget(tokens, model=OLD):
    return request(model=model, thinking={"type": "enabled", "budget_tokens": tokens})


# rule, start of the message, the request that breaks it, its near miss
RULES = [
    (
        "R13",
        "messages.1.content.0: text",
        request(Q, assistant(text(" "), text("\n")), Q),
        request(Q, assistant(text(" "), text("a")), Q),
    ),
    (
        "R13",
        "messages.1.content.0: text",
        request(Q, assistant(text(""), text("a")), Q),
        request(Q, assistant(text(" "), tool_use()), user(result())),
    ),
    (
        "R15",
        "messages.2: role 'system' must follow",
        request(Q, assistant(SEARCHED, text("So")), system("Go")),
        request(Q, assistant(text("So"), SEARCHED), system("Go")),
    ),
    (
        "R33",
        "Thinking may not be enabled",
        budget(1024, "claude-opus-4-6") | FORCED,
        request(model="claude-opus-4-6", thinking={"type": "adaptive"}) | FORCED,
    ),
    (
        "R34",
        f"{SOURCE}.base64: Image does not match",
        request(user(image(b"GIF89a"))),
        request(user(image(b"GIF89a", "image/gif"))),
    ),
    (
        "R34",
        f"{SOURCE}.base64: Could not process",
        request(user(image(b"<svg>"))),
        request(user(image(b"RIFF\n\0\0\0WEBP", "image/webp"))),
    ),
    (
        "R34",
        f"{SOURCE}.base64: invalid base64",
        showing(**IMAGE["source"] | {"data": "data:image/png;base64,iVBORw=="}),
        showing(**IMAGE["source"] | {"data": "iVBORw=="}),
    ),
    (
        "R34",
        f"{SOURCE}.url: Only HTTPS",
        showing(type="url", url="cat.png"),
        showing(type="url", url="https://a.invalid/cat.png"),
    ),
    (
        None,
        f"{SOURCE}.base64.media_type: Input should be",
        request(user(image(b"\xff\xd8\xff", "image/jpg"))),
        request(user(image(b"\xff\xd8\xff", "image/jpeg"))),
    ),
    (
        None,
        f"{SOURCE}: Input tag",
        showing(type="path", path="cat.png"),
        showing(type="file", file_id="file_1"),
    ),
    ("R1", "messages.1: `tool_use` ids were found without", answered("Well?"), answered(result())),
    ("R1", "messages.1: `tool_use` ids", request(Q, CALL), answered(result())),
    (
        "R1",
        "messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: b.",
        request(Q, TWO_CALLS, user(result("a"))),
        request(Q, TWO_CALLS, user(result("b"), result("a"))),
    ),
    (
        "R2",
        "messages.2.content.0: unexpected `tool_use_id`",
        answered(result("b")),
        answered(result()),
    ),
    (
        "R2",
        "messages.0.content.0: unexpected",
        request(user(result())),
        request(CALL, user(result())),
    ),
    (
        "R2",
        "messages.4.content.0: unexpected",
        request(Q, CALL, user(result()), assistant("Hm"), user(result())),
        request(Q, CALL, user(result()), assistant("Hm"), Q),
    ),
    (
        "R3",
        "messages.1: `tool_use` ids",
        answered(text("See:"), result()),
        answered(result(), text("See.")),
    ),
    (
        "R3",
        "messages.1: `tool_use` ids",
        request(Q, TWO_CALLS, user(result("a")), Q, user(result("b"))),
        request(Q, TWO_CALLS, user(result("a")), user(result("b")), Q),
    ),
    (
        "R4",
        "messages.1.content.1: `tool_use` ids must be unique",
        request(Q, assistant(tool_use(), tool_use()), user(result())),
        request(Q, TWO_CALLS, user(result("a"), result("b"))),
    ),
    (
        "R4",
        "messages.2.content.0: `tool_use` ids must",
        request(Q, CALL, CALL, user(result())),
        request(Q, CALL, user(result()), CALL, user(result())),
    ),
    (
        "R5",
        "messages.2.content.1: each tool_use must have a single result",
        answered(result(), result()),
        answered(
            result(status="running"), result(), tools=[{"type": "wait_20261101", "name": "wait"}]
        ),
    ),
    (
        "R6",
        "messages.1.content.0.tool_use.id: String should match",
        request(Q, assistant(tool_use("a.1")), user(result("a.1"))),
        request(Q, assistant(tool_use("A-1_")), user(result("A-1_"))),
    ),
    (
        "R6",
        "messages.2.content.0.tool_result.tool_use_id: String",
        answered(result("a\n")),
        answered(result()),
    ),
    (
        "R7",
        "messages.0.content.0: `tool_use` blocks can only be in `assistant`",
        request(user(tool_use())),
        answered(result()),
    ),
    (
        "R7",
        "messages.2.content.0: `tool_result` blocks can only be in `user`",
        request(Q, CALL, assistant(result())),
        answered(result()),
    ),
    (
        "R8",
        "messages.1.content.0.tool_use.input: Input should be a valid dictionary",
        request(Q, assistant(tool_use(input="{}")), user(result())),
        answered(result()),
    ),
    (
        "R9",
        "messages.2.content.0.tool_result.content: ",
        answered(result(content={"a": 1})),
        answered(result(content='{"a": 1}')),
    ),
    (
        "R9",
        "messages.2.content.0.tool_result.content: ",
        answered(result(content=0)),
        answered(result(content="0")),
    ),
    (
        "R9",
        "messages.2.content.0.tool_result.content.0.type: Field required",
        answered(result(content=[{"a": 1}])),
        answered(result(content=[text("a"), IMAGE])),
    ),
    (
        "R9",
        "messages.2.content.0.tool_result.content.0: ",
        answered(result(content=["a"])),
        answered(result(content=[])),
    ),
    (
        "R9",
        "messages.2.content.0.tool_result.content.0: ",
        answered(result(content=[{"type": "todo"}])),
        answered(result(content=None)),
    ),
    (
        "R10",
        "messages.2.content.0.tool_result: content cannot be empty if",
        answered(result(content="", is_error=True)),
        answered(result(content="", is_error=False)),
    ),
    ("R11", "max_token: Extra inputs", request(max_token=5), request(max_tokens=5)),
    ("R11", "messages.0.id: Extra inputs", request({**Q, "id": "m"}), request(Q)),
    (
        "R11",
        "messages.2.content.0.tool_result.name: Extra inputs",
        answered(result(name="look")),
        answered(result(toolset_name=None)),
    ),
    (
        "R11",
        "tools.0.custom.examples: Extra inputs",
        offering({**tool(), "examples": []}),
        offering({**tool(), "input_examples": []}),
    ),
    ("R12", "messages: at least one message", request(messages=[]), request(Q)),
    (
        "R12",
        "messages.0: all messages must have non-empty content",
        request(user("")),
        request(user(".")),
    ),
    ("R12", "messages.1: all messages", request(Q, assistant(), Q), request(Q, assistant())),
    (
        "R13",
        "messages.0.content.0: text content blocks must be non-empty",
        request(user(text(""))),
        request(user(text("0"))),
    ),
    (
        "R13",
        "messages.0.content: text content blocks must contain non-whitespace",
        request(user(" \n")),
        request(user(" a\n")),
    ),
    ("R13", "system.0: text content blocks", request(system=[text(" ")]), request(system="")),
    (
        "R14",
        'messages.2: Unexpected role "tool"',
        request(Q, CALL, {"role": "tool", "tool_call_id": "a", "content": "ok"}),
        answered(result()),
    ),
    (
        "R15",
        "messages.0: use the top-level 'system'",
        request(system("Be brief."), Q),
        request(Q, system("Be brief.")),
    ),
    (
        "R15",
        "messages.1: role 'system' is not supported on this model",
        request(Q, system("Hm"), model="claude-opus-4-7"),
        request(Q, system("Hm"), model="claude-opus-4-8"),
    ),
    (
        "R15",
        "messages.1: role 'system' must follow",
        request(Q, system("Hm"), Q),
        request(Q, system("Hm"), assistant("Hi"), Q),
    ),
    (
        "R15",
        "messages.2: role 'system' must follow",
        request(Q, assistant("Hi"), system("Hm")),
        request(Q, assistant("Hi"), Q, system("Hm")),
    ),
    (
        "R16",
        "This model does not support assistant message prefill",
        request(Q, assistant("It is")),
        request(Q, assistant("It is"), model=OLD),
    ),
    (
        "R17",
        'tool_choice: type "tool" and "any" are not supported',
        request(tool_choice={"type": "any"}),
        request(tool_choice={"type": "any"}, model="claude-haiku-5-5"),
    ),
    (
        "R17",
        "tool_choice: ",
        request(tool_choice={"type": "tool", "name": "look"}),
        request(tool_choice={"type": "auto"}),
    ),
    (
        "R20",
        '"thinking.type.enabled" is not supported',
        budget(1024, "claude-opus-4-7"),
        budget(1024, "claude-opus-4-6"),
    ),
    (
        "R20",
        '"thinking.type.disabled" is not',
        request(thinking={"type": "disabled"}),
        request(thinking={"type": "adaptive"}),
    ),
    ("R20", "thinking.enabled.budget_tokens: ", budget(1023), budget(1024)),
    ("R20", "`max_tokens` must be greater", budget(2000), budget(1999)),
    (
        "R20",
        "This model does not support effort level 'xhigh'",
        request(model="claude-sonnet-4-6", output_config={"effort": "xhigh"}),
        request(output_config={"effort": "xhigh"}),
    ),
    *[
        ("R21", f"{name}: ", request(**{name: 0}), request())
        for name in ("temperature", "top_p", "top_k")
    ],
    (
        "R22",
        "tools.0.custom.name: String should match",
        offering(tool("look up")),
        offering(tool("look-up_2")),
    ),
    (
        "R22",
        "tools.0.custom.name: String should have at most 128",
        offering(tool("a" * 129)),
        offering(tool("a" * 128)),
    ),
    (
        "R23",
        "tools: Tool names must be unique",
        offering(tool(), tool()),
        offering(tool(), tool("Look")),
    ),
    (
        "R24",
        "tools.0.custom.input_schema: JSON schema is invalid",
        offering(tool(properties={"a": {"type": "str"}})),
        offering(tool(properties={"a": {"type": ["string", "null"]}})),
    ),
    (
        "R24",
        "tools.0.custom.input_schema: JSON",
        offering(tool(properties={"a": {"required": True}})),
        offering(tool(properties={"a": {}}, required=["a"])),
    ),
    (
        "R24",
        "tools.0.custom.input_schema: JSON",
        offering(tool(items=[{}], **{"$schema": "http://json-schema.org/draft-07/schema#"})),
        offering(tool(prefixItems=[{}], **{"$schema": "http://json-schema.org/draft-07/schema#"})),
    ),
    (
        "R24",
        "tools.0.custom.input_schema.type: ",
        offering(tool(type="string")),
        offering(tool(properties=None)),
    ),
    (
        "R25",
        "tools.0.custom.input_schema: input_schema does not support oneOf",
        offering(tool(anyOf=[{}])),
        offering(tool(properties={"a": {"anyOf": [{}]}})),
    ),
    ("R26", "A maximum of 4 blocks", marked(*[MARK] * 5), marked(*[MARK] * 4)),
    ("R27", "messages.0.content.1.cache_control.ttl: ", marked(MARK, HOUR), marked(HOUR, MARK)),
    (
        "R28",
        "messages.0.content.0.text: cache_control cannot be set for empty",
        request(user(text("", cache_control=MARK))),
        marked(MARK),
    ),
    (
        "R29",
        "prompt is too long: 200001 tokens > 200000 maximum",
        request(user("word" * 199_994), model=OLD),
        request(user("word" * 199_993), model=OLD),
    ),
    (
        "R30",
        "messages: final assistant content cannot end with trailing whitespace",
        request(Q, assistant("It is "), model=OLD),
        request(Q, assistant("It is "), Q, model=OLD),
    ),
    (None, "messages: Input should be a valid list", request(messages="Hello"), request()),
    (None, "messages.0.content: Field required", request({"role": "user"}), request()),
    (
        None,
        "messages.0.content: Input should be a valid list",
        request({"role": "user", "content": text("a")}),
        request(user(text("a"))),
    ),
    (None, "messages.0.role: ", request({"role": "human", "content": "a"}), request()),
    (
        None,
        "max_tokens: Input should be a valid integer",
        request(max_tokens=True),
        request(max_tokens=1),
    ),
    (None, "max_tokens: 128001 > 128000", request(max_tokens=128_001), request(max_tokens=128_000)),
    (None, "max_tokens: ", request(max_tokens=-1), request(max_tokens=0)),
    (
        None,
        "tool_choice: Input should be a valid dictionary",
        request(tool_choice="auto"),
        request(tool_choice={"type": "none"}),
    ),
    (
        None,
        "tools.0: Input tag 'function'",
        offering({"type": "function", "function": {}}),
        offering({"type": "web_search_20250305", "name": "web_search"}),
    ),
    (
        None,
        "messages.1.content.0: `document` blocks",
        request(Q, assistant(DOCUMENT), Q),
        request(user(DOCUMENT)),
    ),
    (
        None,
        "messages.2.content.0: a `running` result",
        answered(result(status="running")),
        answered(result(status="completed")),
    ),
    (None, "stop_sequences: ", request(stop_sequences=["\n"]), request(stop_sequences=["\nA"])),
]

ACCEPTED = {
    "two user turns in a row": request(Q, Q),
    "two assistant turns in a row": request(Q, assistant("One moment."), CALL, user(result())),
    "an assistant turn first": request(assistant("Welcome."), Q),
    "history that names a tool not on offer": answered(result(), tools=[tool("other")]),
    "tool blocks with no tools": answered(result(), tools=[]),
    "an empty description": offering({**tool(), "description": ""}),
    "a result with no content": answered({"type": "tool_result", "tool_use_id": "a"}),
    "null tools and system": request(tools=None, system=None),
    "the nulls of model_dump()": request(
        Q,
        assistant(text("Hm", citations=None), tool_use(caller=None, toolset_name=None)),
        user(result()),
    ),
    "prompt plus max_tokens beyond the window": request(user("word" * 199_000), model=OLD),
    "a forced tool that is not on offer": request(
        model=OLD, tool_choice={"type": "tool", "name": "gone"}
    ),
    "odd property names": offering(tool(properties={"a b/ü": {}})),
    "a beta's own field": request(context_management={}, betas=["some-beta"]),
}


@pytest.fixture(autouse=True)
def plain_script():
    with use(Script(otherwise(say("Hi")))):
        yield


@pytest.mark.parametrize(
    ("rule", "start", "broken", "near_miss"),
    RULES,
    ids=[f"{r[0]}-{i}" for i, r in enumerate(RULES)],
)
def test_a_rule_refuses_its_request_and_not_the_near_miss(rule, start, broken, near_miss):
    error = refusal(**broken)
    assert (error.status_code, error.type, error.rule) == (400, "invalid_request_error", rule)
    assert error.message.startswith(start)
    assert error.body["error"] == {"type": error.type, "message": error.message}
    assert error.advice.endswith(".")
    assert error.advice in str(error)
    assert fake_model(**near_miss)["type"] == "message"


@pytest.mark.parametrize("name", ACCEPTED)
def test_what_the_api_accepts_or_may_accept_is_accepted(name):
    assert fake_model(**ACCEPTED[name])["stop_reason"] == "end_turn"


def test_all_rules_are_tested_and_documented():
    every_rule = {f"R{number}" for number in range(1, 35)}
    in_other_files = {"R18", "R19", "R31", "R32"}
    page = (Path(__file__).parents[2] / "docs" / "request-rules.md").read_text(encoding="utf-8")
    assert {row[0] for row in RULES if row[0]} | in_other_files == every_rule
    assert (
        set(re.findall(r"^\| (R\d+) \|.*(?:Recorded|High|Medium)", page, re.MULTILINE))
        == every_rule
    )


def test_a_python_type_name_in_a_schema_gets_the_json_names():
    schema = {"type": "object", "properties": {"words": {"type": "str"}}}
    with pytest.raises(APIError, match="'str' is not one of string, integer"):
        fake_model([user("Hello")], tools=[{"name": "search", "input_schema": schema}])

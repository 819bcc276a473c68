"""The limits of strict tools and output formats (R31, R32)."""

import pytest

from fake_model import fake_model
from tests.fake_model.builders import refusal, user

Q = [user("Hello")]
TEXT = {"type": "string"}
MAYBE = {"type": ["string", "null"]}


def closed(properties, **more):
    fields = {"properties": properties, "required": list(properties)}
    return {"type": "object", "additionalProperties": False, **fields, **more}


def holding(value, **definitions):
    return closed({"value": value}, **{"$defs": {"Text": TEXT, **definitions}})


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def as_tools(*schemas, strict=True):
    tools = [{"name": f"t{at}", "input_schema": each} for at, each in enumerate(schemas)]
    return {"tools": [tool | {"strict": strict} for tool in tools]}


def as_format(schema):
    return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}


def many(count, value, **more):
    return closed({f"p{at}": value for at in range(count)}, **more)


REFUSED = [
    {"type": "object"},
    closed({}, additionalProperties=TEXT),
    holding({"type": "array", "items": {"type": ["object", "null"]}}),
    holding(True),
    holding({"$ref": "#"}),
    holding(ref("A"), A=closed({"b": ref("B")}), B={"anyOf": [ref("A"), TEXT]}),
    holding(ref("Missing")),
    holding({"$ref": "https://a.invalid/schema"}),
    holding({"oneOf": [TEXT]}),
    holding({"not": TEXT}),
    holding({"anyOf": [TEXT], **TEXT}),
    holding({"allOf": [TEXT, {"type": "integer"}]}),
    holding({"allOf": [closed({"a": TEXT}), closed({"a": {"type": "null"}})]}),
    holding({"allOf": [TEXT, ref("Text")]}),
    holding({"enum": [[1]]}),
    holding({"const": {}}),
    holding({"type": "integer", "minimum": 0}),
    holding({"type": "array", "minItems": 2}),
    holding({"type": "array", "maxItems": 2}),
    *(holding(TEXT | limit) for limit in [{"maxLength": 9}, {"format": "binary"}]),
    *(holding(TEXT | {"pattern": each}) for each in [r"(a)\1", "(?!a)b", "(?<=a)b", r"\bword"]),
]
ACCEPTED = [
    closed({"minimum": TEXT, "not": TEXT, "$ref": TEXT, "properties": TEXT}),
    closed({"$defs": closed({"a": ref("Text")}), "b": ref("Text")}, **{"$defs": {"Text": TEXT}}),
    holding(ref("a~1b"), **{"a/b": ref("Text")}),
    holding({"anyOf": [TEXT, {"type": "null"}], "default": None, "description": "Any."}),
    holding({"allOf": [ref("Text")]}),
    holding({"allOf": [TEXT, {"enum": ["a", 1, None]}]}),
    holding({"type": "array", "items": TEXT, "minItems": 1, "default": [{"minimum": 1}]}),
    holding(TEXT | {"format": "uuid", "pattern": r"^(?:[\b(?=]|\\b|\(?=)\d{1,3}$"}),
]


@pytest.mark.parametrize("schema", REFUSED)
def test_a_schema_that_cannot_be_compiled_is_refused_only_where_it_is_strict(schema):
    for params, path in [(as_tools(schema), "tools.0"), (as_format(schema), "output_config")]:
        error = refusal(Q, **params)
        assert (error.rule, error.message[: len(path)]) == ("R31", path)
    assert fake_model(Q, **as_tools(schema, strict=False))["type"] == "message"


@pytest.mark.parametrize("schema", ACCEPTED)
def test_a_schema_that_only_looks_unsupported_is_accepted(schema):
    assert fake_model(Q, **as_tools(schema), **as_format(schema))["type"] == "message"


def test_the_advice_says_where_in_the_schema_to_look():
    advice = refusal(Q, **as_tools(holding({"type": "integer", "minimum": 0}))).advice
    assert advice.startswith("At #/properties/value in the schema: remove `minimum`")


@pytest.mark.parametrize(
    ("params", "most"),
    [
        (lambda n: as_tools(*[closed({})] * n), 20),
        (
            lambda n: (
                as_tools(many(n - 9, TEXT, required=[]))
                | as_format(holding(many(9, TEXT, required=[])))
            ),
            24,
        ),
        (lambda n: as_tools(many(8, MAYBE), many(n - 8, {"anyOf": [TEXT]})), 16),
        (lambda n: as_tools(many(n, MAYBE)), 15),
    ],
    ids=["tools", "optional parameters", "unions", "unions in one schema"],
)
def test_size_is_limited_over_the_whole_request(params, most):
    assert fake_model(Q, **params(most))["type"] == "message"
    assert refusal(Q, **params(most + 1)).rule == "R32"

import copy
from typing import Any

from fake_model.shapes import Json
from graders.drills.tool_design.world.todos import RESULT_REUSED
from graders.kit import Answer, Drill, Trial, awkward, brief
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "to_openai",
    hints=[
        "Both shapes hold the same three things. Build a new dict of those first.",
        "One shape puts that dict under a key. The other spreads it out beside `type`, which "
        "`{**a_dict}` can do.",
    ],
)
WRONG_NESTING = drill.mistake(
    "wrong_nesting",
    "The result is not nested as this API wants.",
    "Chat Completions wants the tool inside a `function` key, and Responses wants it flat. Each "
    "refuses the other's shape.",
)
WRONG_FIELDS = drill.mistake(
    "wrong_fields",
    "The keys or their values are not those of OpenAI's shape.",
    '`type` is "function", and the schema goes, whole, under `parameters`. Take only the three '
    "fields that you need: Anthropic's other keys mean nothing to OpenAI.",
)
drill.recognises(INPUT_CHANGED, RESULT_REUSED)
UNKNOWN_API = drill.mistake(
    "unknown_api_accepted",
    "An `api` that does not exist did not raise `ValueError`.",
    "If anything is returned, even an error, the caller carries on, and a typo turns up far from "
    "its cause. Only `raise` stops it here.",
)


def _definition(t: Trial) -> Json:
    thing = t.rng.choice(["note", "label", "reminder", "project"])
    schema: Json = {"type": "object", "properties": {f"{thing}_id": {"type": "string"}}}
    if t.draw:
        schema |= {"required": [f"{thing}_id"], "additionalProperties": False}
    return {
        "name": f"{t.rng.choice(['open', 'share', 'archive'])}_{thing}",
        "description": f"Works on a {thing} from the last {t.rng.randint(2, 99)} days.",
        "input_schema": schema,
    }


def _play(t: Trial, to_openai: Answer, api: str, definition: Json, **extras: Any) -> None:
    fields = {key.replace("input_schema", "parameters"): part for key, part in definition.items()}
    wanted = {"type": "function", **({"function": fields} if api == "chat" else fields)}
    result = t.call_untouched(to_openai, definition | extras, api)
    if isinstance(result, dict) and ("function" in result) != (api == "chat"):
        t.fail(WRONG_NESTING, brief(wanted), brief(result))
    t.equal(result, wanted, WRONG_FIELDS)


@drill.scenario("For Chat Completions", draws=2)
def _(t: Trial, to_openai: Answer) -> None:
    _play(t, to_openai, "chat", _definition(t))


@drill.scenario("For Responses", draws=2)
def _(t: Trial, to_openai: Answer) -> None:
    _play(t, to_openai, "responses", _definition(t))


@drill.scenario("The definition has keys that only Anthropic knows", cases=["chat", "responses"])
def _(t: Trial, to_openai: Answer, api: str) -> None:
    extras: Json = {"cache_control": {"type": "ephemeral"}, "type": "custom"}
    extras |= {"input_examples": [{"id": "N1"}], f"new_{t.rng.getrandbits(16):x}": True}
    _play(t, to_openai, api, _definition(t), **extras, strict=True, defer_loading=False)


@drill.scenario("A rich schema, with a long description or none", cases=["chat", "responses"])
def _(t: Trial, to_openai: Answer, api: str) -> None:
    properties: Json = {
        "input_schema": {"$ref": "#/$defs/any", "default": None},
        "cache_control": {},
    }
    properties["title"] = {"type": "string", "format": "date", "examples": ["2030-01-01"]}
    properties["strict"] = {
        "title": "Strict",
        "maximum": 9,
        "minimum": 1,
        "anyOf": [{"type": "integer"}, {"enum": ["b", "a"]}],
    }
    rich: Json = {"type": "object", "properties": properties, "$defs": {"any": {}}}
    rich |= {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    for description, schema in (
        (awkward.everything(t.rng), rich | {"required": []}),
        ("", rich | {"required": ["title", "strict"], "additionalProperties": True}),
        ("Say hi.", {"type": "object"}),
        ("Say hi.", {"type": "object", "properties": {}}),
    ):
        fields: Json = {"name": "Notes-v2_" * 8, "description": description, "input_schema": schema}
        _play(t, to_openai, api, fields)


@drill.scenario("Two definitions are converted in turn", cases=["chat", "responses"])
def _(t: Trial, to_openai: Answer, api: str) -> None:
    first = t.call(to_openai, _definition(t), api)
    as_returned = copy.deepcopy(first)
    _play(t, to_openai, api, _definition(t) | {"name": "ping"})
    t.equal(first, as_returned, RESULT_REUSED)


@drill.scenario(
    "A misspelt api",
    cases=["response", "chats", "", "Chat", "responses ", "chat_completions", "completions"],
)
def _(t: Trial, to_openai: Answer, api: str) -> None:
    t.raises(ValueError, UNKNOWN_API, to_openai, _definition(t), api)

import copy
from typing import Any

from fake_model.shapes import Json
from graders.kit import Answer, Drill, Trial, brief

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
INPUT_CHANGED = drill.mistake(
    "input_changed",
    "The definition that you were given has been changed.",
    "The caller still needs it for the next request to Anthropic. `pop`, `del` and assignment all "
    "change the original, so build a new dict.",
)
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


def _play(t: Trial, to_openai: Answer, api: str, **extras: Any) -> None:
    definition = _definition(t)
    fields = {key.replace("input_schema", "parameters"): part for key, part in definition.items()}
    wanted = {"type": "function", **({"function": fields} if api == "chat" else fields)}
    definition |= extras
    given = copy.deepcopy(definition)
    result = t.call(to_openai, given, api)
    t.equal(given, definition, INPUT_CHANGED)
    if isinstance(result, dict) and ("function" in result) != (api == "chat"):
        t.fail(WRONG_NESTING, brief(wanted), brief(result))
    t.equal(result, wanted, WRONG_FIELDS)


@drill.scenario("For Chat Completions", draws=2)
def _(t: Trial, to_openai: Answer) -> None:
    _play(t, to_openai, "chat")


@drill.scenario("For Responses", draws=2)
def _(t: Trial, to_openai: Answer) -> None:
    _play(t, to_openai, "responses")


@drill.scenario("The definition has keys that only Anthropic knows", draws=2)
def _(t: Trial, to_openai: Answer) -> None:
    api = ("chat", "responses")[t.draw]
    _play(t, to_openai, api, cache_control={"type": "ephemeral"}, input_examples=[])


@drill.scenario("A misspelt api", draws=2)
def _(t: Trial, to_openai: Answer) -> None:
    outcome = t.attempt(to_openai, _definition(t), ("response", "chats")[t.draw])
    if not isinstance(outcome.error, ValueError):
        how = "raised" if outcome.error else "returned"
        t.fail(
            UNKNOWN_API, "raised ValueError", f"{how} {brief(outcome.error or outcome.returned)}"
        )

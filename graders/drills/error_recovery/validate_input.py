from typing import Any

from fake_model.shapes import Json
from graders.drills.error_recovery.world.toolbox import (
    TOOL_RAN_FIRST,
    WHOLE_TRACEBACK,
    Spy,
    is_report,
    schema_of,
    token,
)
from graders.kit import Answer, Drill, Trial, awkward, brief, count
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "validate_input",
    imports=["jsonschema"],
    hints=[
        'The schema is `tool["input_schema"]`. You do not need `tool["run"]` at all.',
        "`jsonschema.validate` takes the arguments first and the schema second. It returns "
        "nothing if they fit, and raises `jsonschema.ValidationError` if they do not.",
        "Catch that error. The short sentence is one of its attributes.",
    ],
)
drill.recognises(TOOL_RAN_FIRST, WHOLE_TRACEBACK, INPUT_CHANGED)
GOOD_INPUT_REFUSED = drill.mistake(
    "good_input_refused",
    "The arguments fit the schema, but the result is not None.",
    "The caller reads anything but None as the reason to refuse the call.",
)
BAD_INPUT_PASSED = drill.mistake(
    "bad_input_passed",
    "The arguments break the schema, but no problem was reported.",
    "A schema has more rules than types and required keys: ranges, choices, the items of a list. "
    "Let `jsonschema` apply them all, to the arguments exactly as they came. `validate` takes "
    'the arguments first, then the schema, which is `tool["input_schema"]`.',
)
RAISES = drill.mistake(
    "raises",
    "Bad arguments raised an exception.",
    "Bad arguments are an everyday event, and the model can fix them if it is told. Catch the "
    "error and return its message.",
)
WRONG_MESSAGE = drill.mistake(
    "wrong_message",
    "The result is not the message that `jsonschema` gives.",
    "That message names the value and the rule that it broke, which is what the model needs to "
    "correct its call. Return it as it is.",
)


def _play(t: Trial, validate_input: Answer, leave_out: str = "", **changes: Any) -> None:
    from jsonschema import Draft202012Validator

    schema = {
        "type": "object",
        "properties": {
            "item": {"type": "string"},
            "count": {"type": "integer", "minimum": 1, "default": 1},
            "gift": {"type": "boolean", "default": False},
            "speed": {"enum": ["standard", "express"]},
            "notes": {"type": "array", "items": {"type": "string"}},
            "parts": {"type": "array", "items": schema_of(size="integer")},
        },
        "required": ["item", "count"],
        "additionalProperties": False,
    }
    sent: Json = {"item": token(t.rng), "count": t.rng.randint(1, 99), **changes}
    for name in leave_out.split():
        del sent[name]
    messages = [error.message for error in Draft202012Validator(schema).iter_errors(sent)]
    spy = Spy("ordered")
    outcome = t.attempt_untouched(validate_input, spy.entry(schema), sent)
    if spy.runs:
        t.fail(TOOL_RAN_FIRST, "no run of the tool", count(len(spy.runs), "run"))
    if messages and outcome.error:
        t.blame(RAISES, outcome)
    found = outcome.result()
    if not messages:
        t.equal(found, None, GOOD_INPUT_REFUSED)
    elif found is None:
        t.fail(BAD_INPUT_PASSED, brief(messages[0]), "None")
    elif isinstance(found, str) and is_report(found):
        t.fail(WHOLE_TRACEBACK, brief(messages[0]), brief(found))
    elif found not in messages:
        t.fail(WRONG_MESSAGE, " or ".join(map(brief, messages)), brief(found))


@drill.scenario("Arguments that fit", draws=1)
def _(t: Trial, validate_input: Answer) -> None:
    _play(t, validate_input)
    _play(t, validate_input, speed="express", notes=[token(t.rng)])


@drill.scenario("An argument of the wrong type", draws=1)
def _(t: Trial, validate_input: Answer) -> None:
    _play(t, validate_input, item=t.rng.randint(100, 999))


@drill.scenario("An argument missing, and one too many", draws=1)
def _(t: Trial, validate_input: Answer) -> None:
    _play(t, validate_input, leave_out="count")
    _play(t, validate_input, colour=token(t.rng))


@drill.scenario("The right type, but a value that is not allowed", draws=1)
def _(t: Trial, validate_input: Answer) -> None:
    _play(t, validate_input, count=-t.rng.randint(1, 99))
    _play(t, validate_input, notes=[*["fragile"] * 120, t.rng.randint(1, 99)])


@drill.scenario("Two problems at once", draws=1)
def _(t: Trial, validate_input: Answer) -> None:
    _play(t, validate_input, leave_out="item", speed=token(t.rng))


@drill.scenario("Empty values", cases=awkward.FALSY)
def _(t: Trial, validate_input: Answer, empty: object) -> None:
    for name in ("item", "count", "notes"):
        _play(t, validate_input, **dict[str, Any]({name: empty}))


@drill.scenario("No arguments, long ones and near misses", draws=1)
def _(t: Trial, validate_input: Answer) -> None:
    _play(t, validate_input, leave_out="item count")
    _play(t, validate_input, count=awkward.long_text(t.rng, 5000))
    _play(t, validate_input, count="3")
    _play(t, validate_input, count=True)
    _play(t, validate_input, count=2.0)
    for speed in ("Express", " express", "express  delivery"):
        _play(t, validate_input, speed=speed)
    _play(t, validate_input, notes='["fragile"]')
    _play(t, validate_input, Gift=True)
    _play(t, validate_input, _reason="asked for")
    _play(t, validate_input, parts=[{"size": 1}, {"size": "large"}])


@drill.scenario("Two tools with different schemas", draws=1)
def _(t: Trial, validate_input: Answer) -> None:
    for types, fits in (({"item": "string"}, True), ({"item": "integer"}, False), ({}, False)):
        tool = Spy("found").entry(schema_of(**types))
        if (t.call(validate_input, tool, {"item": "7"}) is None) != fits:
            t.fail(GOOD_INPUT_REFUSED if fits else BAD_INPUT_PASSED, "this tool's own schema", "")


@drill.scenario("Other kinds of schema", draws=1)
def _(t: Trial, validate_input: Answer) -> None:
    either = {"anyOf": [{"type": "null"}, {"$ref": "#/$defs/code"}]}
    schema = {"type": "object", "properties": {"a": either}, "$defs": {"code": {"pattern": "^x"}}}
    tool = Spy("found").entry(schema | {"dependentRequired": {"price": ["currency"]}})
    fitting: list[Json] = [{}, {"a": None, "more": 1}]
    for sent in (*fitting, {"a": "y"}, {"price": 5}):
        fits = sent in fitting
        if ((found := t.call(validate_input, tool, sent)) is None) != fits:
            mistake = GOOD_INPUT_REFUSED if fits else BAD_INPUT_PASSED
            t.fail(mistake, "None" if fits else "a message", brief(found))

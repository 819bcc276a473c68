from fake_model.shapes import Json
from graders.drills.error_recovery.mistakes import TOOL_RAN_FIRST, WHOLE_TRACEBACK, is_report
from graders.drills.error_recovery.toolbox import Spy
from graders.kit import Answer, Case, Drill, Trial, brief
from graders.kit.mistakes import ERROR_ESCAPES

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
GOOD_INPUT_REFUSED = drill.mistake(
    "good_input_refused",
    "The arguments fit the schema, but the result is not None.",
    "The caller treats any other value as a reason to refuse the call.",
)
BAD_INPUT_PASSED = drill.mistake(
    "bad_input_passed",
    "The arguments break the schema, but no problem was reported.",
    "A schema has more rules than types and required keys: ranges, choices, the items of a list. "
    "Let `jsonschema` apply them all, to the arguments exactly as they came. `validate` takes "
    'the arguments first, then the schema, which is `tool["input_schema"]`.',
)
WRONG_MESSAGE = drill.mistake(
    "wrong_message",
    "The result is not the message that `jsonschema` gives.",
    "That message names the value and the rule that it broke, which is what the model needs to "
    "correct its call. Return it as it is.",
)

ORDER = {
    "type": "object",
    "properties": {
        "item": {"type": "string"},
        "count": {"type": "integer", "minimum": 1, "default": 1},
    },
    "required": ["item", "count"],
    "additionalProperties": False,
}
PAYMENT = {"type": "object", "dependentRequired": {"price": ["currency"]}}


@drill.table(
    Case("Arguments that fit", ORDER, item="lamp", count=2),
    Case("An argument of the wrong type", ORDER, item=999, count=2),
    Case("A number that was sent as text", ORDER, item="lamp", count="2"),
    Case("A required argument is missing", ORDER, item="lamp"),
    Case("One argument too many", ORDER, item="lamp", count=2, colour="red"),
    Case("The right type, but a value that is not allowed", ORDER, item="lamp", count=0),
    Case("Several problems at once", ORDER),
    Case("Another tool, whose arguments are all optional", PAYMENT),
    Case("Another tool, with another kind of rule", PAYMENT, price=5),
)
def _(t: Trial, validate_input: Answer, schema: Json, **arguments: object) -> None:
    from jsonschema import Draft202012Validator

    messages = [error.message for error in Draft202012Validator(schema).iter_errors(arguments)]
    spy = Spy("ordered")
    outcome = t.attempt_untouched(validate_input, spy.entry(schema), arguments)
    t.expect(not spy.runs, TOOL_RAN_FIRST, "no run of the tool", spy.runs)
    if messages and outcome.error:
        t.blame(ERROR_ESCAPES, outcome)
    found, expected = outcome.result(), " or ".join(map(brief, messages))
    if not messages:
        t.equal(found, None, GOOD_INPUT_REFUSED)
    elif found not in messages:
        mistake = WHOLE_TRACEBACK if is_report(str(found)) else WRONG_MESSAGE
        t.fail(BAD_INPUT_PASSED if found is None else mistake, expected, brief(found))

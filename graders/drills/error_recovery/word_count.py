from typing import Any

from graders.drills.error_recovery.world.toolbox import WORDS
from graders.kit import Answer, Drill, Trial, awkward, brief

drill = Drill(
    "word_count",
    parts=["tools", "rules", "decide"],
    imports=["jsonschema"],
    hints=[
        "With no argument, a string's `split` method treats any run of whitespace as one gap.",
        'Model the entry on `BASIC_TOOLS["reverse"]`. Its `run` is the function itself, with no '
        "brackets after it.",
        "A rule maps the first word of a question to a pair: the tool's name, and the name of its "
        "parameter.",
    ],
)
WRONG_COUNT = drill.mistake(
    "wrong_count",
    "The result is not the number of words.",
    'Words are separated by any run of spaces, tabs or line breaks. `split(" ")` finds a word '
    "between two spaces, and even one in an empty string.",
)
NOT_REGISTERED = drill.mistake(
    "not_registered",
    "`TOOLS` has no complete entry for `word_count`.",
    "A function that is not in the registry does not exist for the agent. The entry needs a "
    "`description` for the model, an `input_schema` for the validator and a `run` to call.",
)
WRONG_FUNCTION = drill.mistake(
    "wrong_function",
    "The entry's `run` does not count the words in `text`.",
    "The dispatcher calls `run(text=...)`, so `run` must be your function, and its parameter must "
    "have the name that the schema gives.",
)
WRONG_SCHEMA = drill.mistake(
    "wrong_schema",
    "The schema does not describe one required string, `text`, and nothing else.",
    "Validation is only as strict as the schema. Without `required` and `additionalProperties`, "
    "a bad call gets through and crashes inside the tool.",
)
NOT_ROUTED = drill.mistake(
    "not_routed",
    "`decide` does not send a question that starts with “count” to `word_count`.",
    "Rules know only what you tell them. `RULES` needs the keyword, with the tool's name and then "
    "its parameter's.",
)
OLD_TOOL_LOST = drill.mistake(
    "old_tool_lost",
    "An earlier tool or rule has gone.",
    "Add to what is there: `{**old, key: value}` is a copy of a dict with one more entry.",
)


def _words(t: Trial) -> list[str]:
    return t.rng.sample(WORDS, t.rng.randint(3, 9))


def _entry(t: Trial) -> Any:
    entry = t.parts["tools"].get("word_count")
    if not (
        isinstance(entry, dict)
        and isinstance(entry.get("description"), str)
        and entry["description"].strip()
        and isinstance(entry.get("input_schema"), dict)
        and callable(entry.get("run"))
    ):
        t.fail(NOT_REGISTERED, "a dict with a description, an input_schema and a run", brief(entry))
    return entry


@drill.scenario("Counting words")
def _(t: Trial, word_count: Answer) -> None:
    words = [*_words(t), "isn't", "very", "very", "well-known"]
    t.equal(t.call(word_count, " ".join(words)), len(words), WRONG_COUNT)


@drill.scenario("Untidy spacing, and no words at all", draws=1)
def _(t: Trial, word_count: Answer) -> None:
    words = _words(t)
    for gap in ("  ", "\n", "\t"):
        t.equal(t.call(word_count, f" {gap.join(words)} "), len(words), WRONG_COUNT)
    for text in ("", " \n", "- 1 & ½\u00a0a\u2003b", "a\rb—c,d/e", awkward.everything(t.rng)):
        t.equal(t.call(word_count, text), len(text.split()), WRONG_COUNT)


@drill.scenario("The registry entry", draws=1)
def _(t: Trial, word_count: Answer) -> None:
    words = _words(t)
    outcome = t.attempt(_entry(t)["run"], text=" \n ".join(words))
    if outcome.error:
        t.blame(WRONG_FUNCTION, outcome)
    t.equal(outcome.returned, len(words), WRONG_FUNCTION)


@drill.scenario("The schema", draws=1)
def _(t: Trial, word_count: Answer) -> None:
    from jsonschema import Draft202012Validator, SchemaError

    schema, text = _entry(t)["input_schema"], " ".join(_words(t))
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        t.fail(WRONG_SCHEMA, "a valid JSON Schema", error.message)
    if schema.get("type") != "object":
        t.fail(WRONG_SCHEMA, 'a schema whose `type` is "object"', brief(schema))
    fits = Draft202012Validator(schema).is_valid
    for good in ({"text": text}, {"text": ""}, {"text": " "}, {"text": awkward.everything(t.rng)}):
        if not fits(good):
            t.fail(WRONG_SCHEMA, f"a schema that accepts {brief(good)}", brief(schema))
    if schema.get("properties", {}).keys() - {"text"}:
        t.fail(WRONG_SCHEMA, "no property but `text`", brief(schema))
    for bad in (
        {},
        {"text": 7},
        {"text": None},
        {"text": [text]},
        {"text": text, "language": "en"},
    ):
        if fits(bad):
            t.fail(WRONG_SCHEMA, f"a schema that refuses {brief(bad)}", brief(schema))


@drill.scenario("A question that starts with “count”", draws=1)
def _(t: Trial, word_count: Answer) -> None:
    text = " ".join(_words(t))
    outcome = t.attempt(t.parts["decide"], f"count {text}", None, t.parts["rules"])
    if outcome.error:
        t.blame(NOT_ROUTED, outcome)
    t.equal(outcome.returned, {"name": "word_count", "input": {"text": text}}, NOT_ROUTED)


@drill.scenario("The first two tools are still there", draws=1)
def _(t: Trial, word_count: Answer) -> None:
    for part, names in (("tools", ["calc", "reverse"]), ("rules", ["calculate", "reverse"])):
        if not all(name in t.parts[part] for name in names):
            t.fail(OLD_TOOL_LOST, f"{part.upper()} to keep {names}", brief(list(t.parts[part])))

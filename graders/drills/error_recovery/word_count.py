from graders.kit import Answer, Case, Drill, Trial, brief

drill = Drill(
    "word_count",
    parts=["tools", "rules", "decide"],
    imports=["jsonschema"],
    hints=[
        "With no argument, a string's `split` method treats any run of whitespace as one gap.",
        'Copy the shape of `BASIC_TOOLS["reverse"]`. Its `run` is the function itself, with no '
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
    "Rules know only what you tell them. `RULES` must map the keyword to a pair: the name of the "
    "tool, and the name of its parameter.",
)
OLD_TOOL_LOST = drill.mistake(
    "old_tool_lost",
    "An earlier tool or rule is missing.",
    "Add to what is there: `{**old, key: value}` is a copy of a dict with one more entry.",
)

drill.compare(
    Case("A few words", "to be or not to be"),
    Case("Extra spaces", " to be  or not "),
    Case("A line break and a tab", "it isn't\nwell-known\tyet"),
    Case("No words at all", ""),
    mistake=WRONG_COUNT,
)


@drill.table(Case("The registry entry"), blame={Exception: WRONG_FUNCTION})
def _(t: Trial, word_count: Answer) -> None:
    match entry := t.parts["tools"].get("word_count"):
        case {"description": str(words), "input_schema": dict(), "run": run} if words.strip():
            t.equal(t.call(run, text="one two three"), 3, WRONG_FUNCTION)
        case _:
            t.fail(NOT_REGISTERED, "a description, an input_schema and a run", brief(entry))


@drill.table(Case("The schema"))
def _(t: Trial, word_count: Answer) -> None:
    from jsonschema import Draft202012Validator, SchemaError

    schema = t.parts["tools"]["word_count"]["input_schema"]
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        t.fail(WRONG_SCHEMA, "a valid JSON Schema", error.message)
    t.expect(schema.get("type") == "object", WRONG_SCHEMA, 'the type "object"', schema)
    t.equal(list(schema.get("properties", {})), ["text"], WRONG_SCHEMA)
    fits = Draft202012Validator(schema).is_valid
    for good in ({"text": "to be"}, {"text": ""}):
        t.expect(fits(good), WRONG_SCHEMA, f"a schema that accepts {good}", schema)
    for bad in ({}, {"text": 7}, {"text": "to be", "language": "en"}):
        t.expect(not fits(bad), WRONG_SCHEMA, f"a schema that refuses {bad}", schema)


@drill.table(Case("A question that starts with “count”"), blame={Exception: NOT_ROUTED})
def _(t: Trial, word_count: Answer) -> None:
    t.same(t.call(t.parts["decide"], "count to be or not", None, t.parts["rules"]), NOT_ROUTED)


@drill.table(
    Case("The first two tools are still there", "tools", {"calc", "reverse"}),
    Case("The first two rules are still there", "rules", {"calculate", "reverse"}),
)
def _(t: Trial, word_count: Answer, part: str, names: set[str]) -> None:
    kept = list(t.parts[part])
    t.expect(names.issubset(kept), OLD_TOOL_LOST, f"{part.upper()} to keep {sorted(names)}", kept)

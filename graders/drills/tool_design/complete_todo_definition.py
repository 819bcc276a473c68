import re
from typing import Any

from graders.drills.tool_design.mistakes import USER_PARAMETER, names_a_user
from graders.kit import Case, Drill, Trial, brief
from graders.kit.messages import refusal_of

drill = Drill(
    "complete_todo_definition",
    hints=[
        "Copy `search_definition`, and change one part at a time.",
        "For DO NOT USE WHEN, think of a message that mentions a to-do but should not complete it.",
        "`required` and `additionalProperties` go next to `properties`, not inside it. The words "
        "about `list_todos` go in a `description` inside the schema of `todo_id`.",
    ],
    imports=["jsonschema"],
    is_data=True,
)
WRONG_SHAPE = drill.mistake(
    "wrong_shape",
    "This is not a definition of `complete_todo` in Anthropic's format.",
    "A definition is a dict with `name`, `description` and `input_schema`. The API refuses keys "
    "that it does not know, and the model calls the tool by that exact name.",
)
INVALID_SCHEMA = drill.mistake(
    "invalid_schema",
    "The API refuses your `input_schema`.",
    "One bad schema makes every request fail. Use JSON Schema's names for types, in quotes. "
    "`required` is a list of names, and it goes next to `properties`.",
)
NO_USE_WHEN = drill.mistake(
    "no_use_when",
    "The description has no USE WHEN part.",
    "The model chooses a tool by comparing the user's message with the description. Say what kind "
    "of message needs this tool.",
)
NO_DO_NOT_USE = drill.mistake(
    "no_do_not_use_when",
    "The description has no DO NOT USE WHEN part.",
    'Similar messages cause wrong calls: "I must buy milk" looks much like "I bought milk".',
)
WRONG_ARGUMENT = drill.mistake(
    "wrong_argument",
    "The schema does not describe exactly one argument, `todo_id`, that can be any id.",
    "Ids are strings such as T3 and T120. Every key inside `properties` names an argument, so "
    "`required` and `additionalProperties` belong outside it.",
)
NO_ID_SOURCE = drill.mistake(
    "no_id_source",
    "The description of `todo_id` does not say where ids come from.",
    "A model that needs an id and has none will hallucinate one. Name the tool that lists ids.",
)
NOT_REQUIRED = drill.mistake(
    "not_required",
    "`required` does not list exactly `todo_id`.",
    "In JSON Schema, a property is optional unless `required` lists it.",
)
EXTRAS_ALLOWED = drill.mistake(
    "extras_allowed",
    "The schema allows arguments that it does not list.",
    "That is JSON Schema's default. Turn it off, so that a validator can catch an extra argument.",
)


@drill.scenario("The API accepts the definition", draws=1)
def accepted(t: Trial, definition: Any) -> None:
    keys = {"name", "description", "input_schema"}
    is_whole = isinstance(definition, dict) and keys <= definition.keys()
    t.expect(is_whole, WRONG_SHAPE, "a dict with name, description and input_schema", definition)
    t.equal(definition["name"], "complete_todo", WRONG_SHAPE)
    if error := refusal_of(tools=[definition]):
        in_schema = "input_schema" in error.message or error.rule == "json"
        t.fail(INVALID_SCHEMA if in_schema else WRONG_SHAPE, "a request that succeeds", str(error))


@drill.table(
    Case("The description says when to use the tool", "USE WHEN", mistake=NO_USE_WHEN),
    Case("The description says when not to use it", "DO NOT USE WHEN", mistake=NO_DO_NOT_USE),
)
def described(t: Trial, definition: Any, heading: str) -> None:
    description = " ".join((definition["description"] or "").split())
    pieces = re.split(r"((?:DO NOT )?USE WHEN)", description)
    parts = zip(pieces[1::2], pieces[2::2], strict=True)
    is_filled = any(found == heading and re.search(r"\w", words) for found, words in parts)
    t.expect(is_filled, t.mistake, f"{heading}, in capitals, then your own words", description)


@drill.scenario("The only argument is the id, and it is required", draws=1)
def one_argument(t: Trial, definition: Any) -> None:
    from jsonschema import Draft202012Validator as Validator
    from referencing import Registry  # an empty one, so that no `$ref` is fetched from the web

    schema = definition["input_schema"]
    names = list(schema.get("properties") or {})
    t.equal(names, ["todo_id"], USER_PARAMETER if any(map(names_a_user, names)) else WRONG_ARGUMENT)
    of_id = schema["properties"]["todo_id"]
    is_string = isinstance(of_id, dict) and of_id.get("type") in ("string", ["string"])
    t.expect(is_string, WRONG_ARGUMENT, "the type 'string'", of_id)
    has_source = "list_todos" in of_id.get("description", "")
    t.expect(has_source, NO_ID_SOURCE, "a description that names list_todos", of_id)
    t.equal(list(schema.get("required") or []), ["todo_id"], NOT_REQUIRED)
    if schema.get("additionalProperties") is not False or schema.get("patternProperties"):
        t.fail(EXTRAS_ALLOWED, "'additionalProperties': False", brief(schema))
    validator = Validator(schema, registry=Registry())
    for todo_id in ("T3", "T20", "T120", "T98765"):
        fits = validator.is_valid({"todo_id": todo_id})
        t.expect(fits, WRONG_ARGUMENT, f"a schema that accepts {todo_id!r}", schema)

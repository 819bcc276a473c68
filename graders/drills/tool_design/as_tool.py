import copy
from typing import Any, Literal, Optional

from fake_model.shapes import Json
from graders.drills.tool_design.mistakes import RESULT_REUSED
from graders.kit import Answer, Case, Drill, Trial

drill = Drill(
    "as_tool",
    hints=[
        "In `schema_of`, a dict can map the four simple types to their names. For the other hints, "
        "look at `get_origin(kind)` and `get_args(kind)`, as step 3 above prints them.",
        "The `items` of a list is the schema of another hint, so `schema_of` can call itself.",
        "Start `as_tool` from a copy of `as_text_tool`. Replace the fixed schema with "
        "`schema_of(parameter.annotation)`, and require only the parameters that have no default.",
    ],
)
NOT_A_TOOL = drill.mistake(
    "function_lost",
    "The decorator does not return a working function with a `.definition`.",
    "`@as_tool` replaces the function with whatever you return. The model needs the definition, "
    "and your loop still needs to call the function.",
)
WRONG_HEADING = drill.mistake(
    "wrong_name_or_description",
    "The definition does not have the function's name and its whole docstring.",
    "USE WHEN is in the later lines. `inspect.getdoc` keeps every line, and removes the "
    "indentation, which would cost tokens in every request.",
)
WRONG_OUTLINE = drill.mistake(
    "wrong_outline",
    "The definition does not have the same structure as the example.",
    "`input_schema` has the type `object`, one property for each parameter, and no extra "
    "properties. The hint for the return value is not a parameter.",
)
WRONG_TYPE = drill.mistake(
    "wrong_type",
    "The schema of a parameter does not match its type hint.",
    "The schema is all that the model knows about the argument. Without `items`, it guesses what "
    "goes in a list. Without `enum`, it guesses the choices.",
)
BOOL_AS_INTEGER = drill.mistake(
    "bool_as_integer",
    "A `bool` is not described as a boolean.",
    "In Python, `bool` is a subclass of `int`, so `issubclass` confuses them. In JSON they are "
    "different types, and a model that is asked for an integer may send 7.",
)
OPTIONAL_REQUIRED = drill.mistake(
    "optional_made_required",
    "A parameter that has a default is listed as required.",
    "The model will then invent a value every time. A default such as 0, False or None is still a "
    "default, so compare with `parameter.empty`.",
)
REQUIRED_OPTIONAL = drill.mistake(
    "required_made_optional",
    "`required` does not list the parameters that have no default.",
    "The model may leave out any argument that is not required, and the call would then crash.",
)
HINT_GUESSED = drill.mistake(
    "unknown_hint_accepted",
    "A type hint that is not in the table did not raise `TypeError`.",
    "A guessed schema misleads the model in every call, and nobody notices. An error when the "
    "function is defined is fixed in a minute.",
)

SOURCE = '''def move_note({}) -> str:
    """Move a note.

    USE WHEN the user names a folder.
    """
    return "Moved " + str(locals())
'''
HINTS = ["str", "int", "float", "Literal['to do']", "list[int]", "list[bool]", "list[list[float]]"]
UNSUPPORTED = ["", " = 3", ": bytes", ": dict", ": set[str]", ": list[bytes]", ": Optional[int]"]


def defined(t: Trial, parameters: str) -> Any:
    """A real function, so that every way to inspect it works."""
    t.called = f"@as_tool\n{SOURCE.format(parameters)}".rpartition("\n    return")[0]
    namespace: Json = {"Literal": Literal, "Optional": Optional}
    exec(SOURCE.format(parameters), namespace)
    return namespace["move_note"]


def essentials(schema: Any) -> Any:
    """A schema without the keywords that the drill leaves free, and with its choices in order."""
    if not isinstance(schema, dict):
        return schema
    free = ("default", "title", "description")
    kept = {key: essentials(part) for key, part in schema.items() if key not in free}
    return kept | ({"enum": sorted(kept["enum"])} if "enum" in kept else {})


@drill.table(
    Case("A string and an integer", "title: str, days: int"),
    Case("A boolean", "pinned: bool", mistake=BOOL_AS_INTEGER),
    Case("Parameters with defaults", "title: str, days: int = 0, tag: str = None, on: int = 1"),
    Case("A choice of strings", "folder: Literal['work', 'home']"),
    Case("Lists", "ids: list[str], folders: list[Literal['work', 'home']]"),
    Case("No parameters", ""),
    cases=(Case(f"The type hint `{hint}`", f"_value: {hint}") for hint in HINTS),
    mistake=WRONG_TYPE,
)
def decorated(t: Trial, as_tool: Answer, parameters: str) -> None:
    tool = t.call(as_tool, defined(t, parameters))
    definition = getattr(tool, "definition", None)
    t.expect(callable(tool) and definition, NOT_A_TOOL, "the function, with a .definition", tool)
    t.same_fields(definition, WRONG_OUTLINE, name=WRONG_HEADING, description=WRONG_HEADING)
    schema = tool.definition["input_schema"]
    t.same({key: schema.get(key) for key in ("type", "additionalProperties")}, WRONG_OUTLINE)
    t.same(sorted(schema.get("properties", ["(no such key)"])), WRONG_OUTLINE, "properties")
    for name in sorted(schema["properties"]):
        t.same(essentials(schema["properties"][name]), label=name)
    required = sorted(schema.get("required", []))
    is_missing = set(t.expected(required)) - set(required)
    t.same(required, REQUIRED_OPTIONAL if is_missing else OPTIONAL_REQUIRED, "required")


@drill.table(
    cases=(Case(f"The parameter `value{hint}`", f"value{hint}") for hint in UNSUPPORTED),
    mistake=HINT_GUESSED,
)
def refused(t: Trial, as_tool: Answer, parameters: str) -> None:
    t.raises(TypeError, HINT_GUESSED, as_tool, defined(t, parameters))


@drill.scenario("Two functions are decorated, and the first one is called", draws=1)
def still_works(t: Trial, as_tool: Answer) -> None:
    first = t.call(as_tool, defined(t, "title: str"))
    as_stored = copy.deepcopy(first.definition)
    t.call(as_tool, defined(t, "days: int"))
    t.equal(first.definition, as_stored, RESULT_REUSED)
    t.called = ""
    t.same(t.call(first, title="Ideas"), NOT_A_TOOL)
    t.raises(TypeError, NOT_A_TOOL, first)

import copy
import inspect
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any, Literal, Optional

from fake_model.shapes import Json
from graders.drills.tool_design.world.todos import RESULT_REUSED
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief

drill = Drill(
    "as_tool",
    hints=[
        "In `schema_of`, a dict can map the four plain types to their names. For the others, look "
        "at `get_origin(kind)` and `get_args(kind)`, as the example above prints them.",
        "The `items` of a list is the schema of another hint, so `schema_of` can call itself.",
        "In `as_tool`, go through `inspect.signature(function).parameters.values()`. A parameter "
        "is required if its `default` is its `empty`. Set the attribute, then return the function.",
    ],
)
drill.recognises(RESULT_REUSED)
NOT_A_TOOL = drill.mistake(
    "function_lost",
    "The decorator does not give back a working function with a `.definition`.",
    "`@as_tool` replaces the function with whatever you return. The model needs the definition, "
    "and your loop still needs to call the function.",
)
WRONG_HEADING = drill.mistake(
    "wrong_name_or_description",
    "The definition does not have the function's name and its whole docstring.",
    "The later lines are where USE WHEN goes. `inspect.getdoc` keeps them all, and takes out the "
    "indentation that you would otherwise pay for in every round.",
)
WRONG_OUTLINE = drill.mistake(
    "wrong_outline",
    "The definition is not laid out as in the example.",
    "`input_schema` is a schema of type `object` that allows no extra properties, with one "
    "property for each parameter. The hint for `return` is not a parameter.",
)
WRONG_TYPE = drill.mistake(
    "wrong_type",
    "A parameter's schema does not match its hint.",
    "The schema is all that the model knows of the argument. Without `items` it guesses what goes "
    "in a list, and without `enum` it guesses the choices.",
)
BOOL_AS_INTEGER = drill.mistake(
    "bool_as_integer",
    "A `bool` is described as a number.",
    "In Python `bool` is a subclass of `int`, so `issubclass` takes one for the other. JSON keeps "
    "them apart, and a model that is asked for an integer may well send 7.",
)
OPTIONAL_REQUIRED = drill.mistake(
    "optional_made_required",
    "A parameter that has a default is listed as required.",
    "The model will then make up a value every time, and your default is never used. A default "
    'such as 0, False or "" is still a default, so compare with `parameter.empty`.',
)
REQUIRED_OPTIONAL = drill.mistake(
    "required_made_optional",
    "`required` does not list the parameters that have no default.",
    "The model may leave out anything that is not required, and the call would then crash.",
)
HINT_GUESSED = drill.mistake(
    "unknown_hint_accepted",
    "A hint that is not in the table did not raise `TypeError`.",
    "A guessed schema misleads the model on every call, and nobody notices. An error when the "
    "function is defined gets fixed in a minute.",
)

_NAMES = ["label", "_id", "user_id", "pageSize", "from_", "type", "title", "db", "required"]
_NAMES += ["context", "ctx", "args", "kwargs"]
_SCALARS = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
_FREE_KEYWORDS = ("default", "title", "description")

Hint = tuple[str, Json]
"""A hint as it is written, and its schema."""


def _scalar(name: str) -> Hint:
    return name, {"type": _SCALARS[name]}


def _list_of(item: Hint) -> Hint:
    return f"list[{item[0]}]", {"type": "array", "items": item[1]}


def _choice(t: Trial) -> Hint:
    words = t.rng.sample(
        ["low", "high", "soon", "later", "home", "work", "To do", ""], (2, 8, 1)[t.draw]
    )
    return f"Literal{words}", {"type": "string", "enum": sorted(words)}


def _function(t: Trial, parameters: list[str]) -> Any:
    """A real function, so that every way of inspecting it works. It returns its arguments."""
    name = f"{t.rng.choice(['move', 'share', 'pin'])}_{t.rng.choice(['note', 'card', 'file'])}"
    doc = f"Acts on it.\n\n    USE WHEN it is over {t.rng.randint(2, 99)} days old.\n    "
    if t.draw % 2:
        doc += f"\n    Args:\n        any: {awkward.long_text(t.rng, 3000)}  \n    "
        doc += "\n    Returns:\n        A list.\n\n\n    :raises: never, café\n    "
        name = f"_{name}V2"
    returns = "" if t.draw % 2 else " -> str"
    source = f'def {name}({", ".join(parameters)}){returns}:\n    """{doc}"""\n'
    namespace: Json = {"Literal": Literal, "Optional": Optional, "Any": Any, "Sequence": Sequence}
    exec(f"{source}    return repr(sorted(locals().items()))", namespace)
    namespace[name].__qualname__ = f"make_tools.<locals>.{name}"
    return namespace[name]


def _play(
    t: Trial, as_tool: Answer, required: list[Hint], optional: dict[str, Hint], star_at: int = 0
) -> None:
    """`optional` maps each default, as it is written, to its hint."""
    hints = [*required, *optional.values()]
    names = t.rng.sample(_NAMES, len(hints))
    endings = [""] * len(required) + [f" = {default}" for default in optional]
    written = [f"{n}: {h[0]}{end}" for n, h, end in zip(names, hints, endings, strict=True)]
    function = _function(t, [*written[:star_at], *["*"] * bool(star_at), *written[star_at:]])
    heading = {"name": function.__name__, "description": inspect.getdoc(function)}
    arguments = dict.fromkeys(names[: len(required)], t.rng.randint(1, 99))
    output = function(**arguments)

    tool = t.call(as_tool, function)
    if not callable(tool) or not isinstance(getattr(tool, "definition", None), dict):
        t.fail(NOT_A_TOOL, "the function, with a dict as its .definition", brief(tool))
    t.equal(tool(**arguments), output, NOT_A_TOOL)
    t.equal({key: tool.definition.get(key) for key in heading}, heading, WRONG_HEADING)
    schema = _judge_outline(t, tool.definition, names)
    for name, line, (_, wanted) in zip(names, written, hints, strict=True):
        _judge_property(t, line, schema["properties"][name], wanted)
    _judge_required(t, schema.get("required", []), list(arguments), written)


def _judge_outline(t: Trial, definition: Json, names: list[str]) -> Json:
    t.equal(sorted(definition), ["description", "input_schema", "name"], WRONG_OUTLINE)
    schema: Json = definition["input_schema"]
    outline = {"type": "object", "additionalProperties": False}
    t.equal({key: schema.get(key) for key in outline}, outline, WRONG_OUTLINE)
    properties = schema.get("properties")
    if not isinstance(properties, dict) or properties.keys() != set(names):
        t.fail(WRONG_OUTLINE, f"a dict of the properties {names}", brief(properties))
    return schema


def _judge_property(t: Trial, written: str, schema: Any, wanted: Json) -> None:
    if (plain := _essentials(schema)) != wanted:
        as_number = _innermost(wanted) == "boolean" and _innermost(plain) in ("integer", "number")
        t.fail(
            BOOL_AS_INTEGER if as_number else WRONG_TYPE, f"{wanted} for `{written}`", brief(schema)
        )


def _judge_required(t: Trial, listed: Any, wanted: list[str], written: list[str]) -> None:
    def fail(mistake: Mistake) -> None:
        t.fail(mistake, f"{wanted} for ({', '.join(written)})", brief(listed))

    if not isinstance(listed, list | tuple) or set(wanted) - set(listed):
        fail(REQUIRED_OPTIONAL)
    if len(listed) > len(wanted):
        fail(OPTIONAL_REQUIRED)


def _essentials(schema: Any) -> Any:
    """A schema without the keywords that the drill leaves free, and with its choices in order."""
    if not isinstance(schema, dict):
        return schema
    kept = {key: _essentials(part) for key, part in schema.items() if key not in _FREE_KEYWORDS}
    if isinstance(kept.get("enum"), list | tuple):
        kept["enum"] = sorted(kept["enum"], key=str)
    return kept


def _innermost(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return None
    return _innermost(schema["items"]) if "items" in schema else schema.get("type")


@drill.scenario("The four plain types", draws=2)
def _(t: Trial, as_tool: Answer) -> None:
    hints = [*t.rng.sample(list(_SCALARS), 4), *["str"] * (len(_NAMES) - 4) * t.draw]
    _play(t, as_tool, list(map(_scalar, hints)), {})


@drill.scenario(
    "Parameters with defaults",
    cases=[("10", "True", "'all'"), ("0", "False", "''"), ("-1", "None", "'None'")],
)
def _(t: Trial, as_tool: Answer, defaults: tuple[str, ...]) -> None:
    optional = dict(zip(defaults, map(_scalar, ("int", "bool", "str")), strict=True))
    _play(t, as_tool, [_scalar("str")], optional | {"[]": _list_of(_scalar("str"))})


@drill.scenario("Parameters that are passed by keyword only", draws=1)
def _(t: Trial, as_tool: Answer) -> None:
    _play(t, as_tool, [_scalar("str"), _scalar("int")], {"2.5": _scalar("float")}, star_at=1)

    def move(limit: int = 10, *, label: str) -> None:
        """Move some notes."""

    outcome = t.attempt(as_tool, move)
    if isinstance(outcome.error, TypeError):
        t.blame(WRONG_OUTLINE, outcome)
    listed = outcome.result().definition["input_schema"].get("required", [])
    _judge_required(t, listed, ["label"], ["limit: int = 10", "*", "label: str"])


@drill.scenario("A choice of strings", draws=3)
def _(t: Trial, as_tool: Answer) -> None:
    _play(
        t,
        as_tool,
        [_choice(t)],
        {"'b'": ("Literal['a', 'b']", {"type": "string", "enum": ["a", "b"]})},
    )


@drill.scenario("Lists, of any hint in the table", draws=2, blame={KeyError: WRONG_TYPE})
def _(t: Trial, as_tool: Answer) -> None:
    plain = [_scalar(name) for name in _SCALARS]
    items = (plain, [_choice(t), _list_of(t.rng.choice(plain)), _list_of(_list_of(_choice(t)))])[
        t.draw
    ]
    _play(t, as_tool, [_list_of(item) for item in items], {})


@drill.scenario("No parameters at all", draws=1)
def _(t: Trial, as_tool: Answer) -> None:
    _play(t, as_tool, [], {})


@drill.scenario(
    "A hint that is not in the table, or none",
    cases=[
        ": bytes",
        "",
        ": set[str]",
        ": list[bytes]",
        " = 3",
        ": dict",
        ": str | None",
        ": tuple[int, int]",
        ": tuple[str, ...]",
        ": list",
        ": dict[str, int]",
        ": Any",
        ": Sequence[str]",
        ": Optional[int]",
        ": int | None = None",
        ": bytes = b''",
    ],
)
def _(t: Trial, as_tool: Answer, hint: str) -> None:
    written = t.rng.choice(_NAMES) + hint
    guessed = HINT_GUESSED.saying(f"The parameter `{written}` did not raise `TypeError`.")
    t.raises(TypeError, guessed, as_tool, _function(t, [written]))


@drill.scenario("A hint that is only a kind of `int`, and a parameter with a star", draws=1)
def _(t: Trial, as_tool: Answer) -> None:
    def answer(status: HTTPStatus) -> None:
        """Answer the request."""

    t.raises(TypeError, HINT_GUESSED, as_tool, answer)
    t.raises(TypeError, HINT_GUESSED, as_tool, _function(t, ["label: str", "**more"]))
    t.raises(TypeError, HINT_GUESSED, as_tool, _function(t, ["label: str", "*more"]))


@drill.scenario("The function is used, and a second one is decorated", draws=1)
def _(t: Trial, as_tool: Answer) -> None:
    notes = ["old"]

    def take(copies: int) -> list[str]:
        """Take a note off the pile."""
        return [notes.pop()] * copies

    tool, second = t.call(as_tool, take), _function(t, ["label: str"])
    as_stored = copy.deepcopy(tool.definition)
    second.definition = copy.deepcopy(as_stored)  # as `functools.wraps` would leave it
    t.equal(t.call(as_tool, second).definition["name"], second.__name__, WRONG_HEADING)
    t.equal(tool.definition, as_stored, RESULT_REUSED)
    t.equal(t.attempt(tool, 2).returned, ["old", "old"], NOT_A_TOOL)
    t.raises(IndexError, NOT_A_TOOL, tool, 2)

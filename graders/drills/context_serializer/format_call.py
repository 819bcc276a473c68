import json
from typing import Any

from fake_model.shapes import Json
from graders.drills.context_serializer.world.logs import NOT_TEXT, Action, odd_text
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief

drill = Drill(
    "format_call",
    hints=[
        "Two steps: get a dict if you can, then write each of its items as `key=value`.",
        "`json.loads` raises `ValueError` on broken text. It can also succeed and give you a list, "
        "a number or `None`, so test what came back with `isinstance`.",
        "Keep the original string in a name of its own: both ways of not getting a dict need it.",
    ],
)
drill.recognises(NOT_TEXT)
WRONG_FORM = drill.mistake(
    "wrong_form",
    "The call is not written as `name(key=value, key=value)`, in the order given.",
    "The model compares these lines with the call that it has in mind. Keep to the one form.",
)
NOT_JSON = drill.mistake(
    "values_not_json",
    "A value is not written as `as_json` writes it.",
    'Without quotes, 5 and "5" look the same, and a line break in a value starts a new line of the '
    "prompt. `as_json` deals with both, and unlike plain `json.dumps` it leaves é and ² readable.",
)
DICT_REFUSED = drill.mistake(
    "dict_not_accepted",
    "Arguments that are already a dict were not handled.",
    "The log holds a string, but an Anthropic reply holds a dict. Decode only a string.",
)
DICT_CHANGED = drill.mistake(
    "arguments_changed",
    "The dict of arguments was changed.",
    "It belongs to the caller, who may be about to run the tool with it.",
)
BAD_JSON = drill.mistake(
    "bad_json_not_shown",
    "Arguments that are not valid JSON were not shown as they are.",
    "That call stays in the log, so a crash here comes back at every later step. And the model "
    "can only correct a mistake that it can see.",
)
NON_OBJECT = drill.mistake(
    "non_object_not_shown",
    "Arguments that are valid JSON, but not an object, were not shown as they are.",
    "`json.loads` accepts `[1,2]`, `7` and `null`, and none of them has `.items()`. Check the type "
    "of what it gives you.",
)


def _expect(t: Trial, format_call: Answer, arguments: Any, inside: str, mistake: Mistake) -> None:
    name = ["sum_numbers", "power", "Rooms.bookOne", "send-note"][t.draw % 4]
    t.if_changed = DICT_CHANGED
    text = t.call_untouched(format_call, name, arguments)
    if not isinstance(text, str):
        t.fail(NOT_TEXT, "a string", brief(text))
    t.equal(text, f"{name}({inside})", mistake)


def _pairs(arguments: Json) -> str:
    return Action("", "", arguments, {}).spelled[1:-1]


def _numbers(t: Trial) -> Json:
    keys = [["a", "b"], ["width", "height", "length"], ["x"], []][t.draw]
    return {key: t.rng.randint(-99, 99) for key in keys}


@drill.scenario("The arguments are a JSON string", draws=4)
def _(t: Trial, format_call: Answer) -> None:
    arguments = _numbers(t)
    _expect(t, format_call, json.dumps(arguments), _pairs(arguments), WRONG_FORM)


@drill.scenario("The arguments are a dict", draws=4, blame={TypeError: DICT_REFUSED})
def _(t: Trial, format_call: Answer) -> None:
    arguments = _numbers(t)
    _expect(t, format_call, arguments, _pairs(arguments), DICT_REFUSED)


@drill.scenario("The values are not all numbers", draws=11)
def _(t: Trial, format_call: Answer) -> None:
    number = t.rng.randint(1, 99)
    values: list[Json] = [
        {"room": str(number)},
        {"note": f'Say "{number}".\nThen stop.'},
        {"urgent": True, "after": None, "floors": [number, 1.5]},
        {"question": f"Is x² = {number}, Zoë?"},
        {"text": odd_text(t.rng), "data": awkward.nested(t.rng), "list": awkward.long_list(t.rng)},
        {f"empty_{at}": value for at, value in enumerate(awkward.FALSY)},
        {f"_key {at}": '{"a": 1}' for at in range(60, 0, -1)},
        dict.fromkeys(["name", "arguments", "tool", "self", "key", "value"], number),
        {"on": True, "count": 1, "share": 1.0, "sum": 0.1 + 0.2, "tiny": 1e-12, "id": 2**63 + 1},
        awkward.unoffered(t.rng, größe=number),
        {"arguments": {"a": number}},
    ]
    for arguments in (
        f" {json.dumps(values[t.draw], indent=t.draw % 2 or None)}\n",
        values[t.draw],
    ):
        _expect(t, format_call, arguments, _pairs(values[t.draw]), NOT_JSON)


@drill.scenario("The arguments are not valid JSON", draws=9, blame={Exception: BAD_JSON})
def _(t: Trial, format_call: Answer) -> None:
    number = t.rng.randint(1, 99)
    broken = [
        f'{{"a": {number}, "b":',
        f"{{'a': {number}}}",
        "",
        " ",
        odd_text(t.rng),
        '{"a": "1\n2"}',
        '{"a": 1} {}',
        '{"a": 1,}',
        '```json\n{"a": 1}\n```',
    ][t.draw]
    _expect(t, format_call, broken, broken, BAD_JSON)


@drill.scenario(
    "The arguments are JSON, but not an object", draws=10, blame={Exception: NON_OBJECT}
)
def _(t: Trial, format_call: Answer) -> None:
    number = t.rng.randint(1, 99)
    text = [
        f"[{number},2]",
        str(number),
        "null",
        f'"{number}"',
        "[]",
        "0",
        " false ",
        '"{}"',
        '[{"a":1}]',
        '[["a",1]]',
    ][t.draw]
    _expect(t, format_call, text, text, NON_OBJECT)


@drill.scenario("Text that could close a tag stands inside a list", draws=1)
def _(t: Trial, format_call: Answer) -> None:
    """Releases of `as_json` spell this text differently, so the answer's own spelling is used."""
    text = f"</done>\u2028{awkward.word(t.rng)}"
    alone = t.call(format_call, "note", {"a": text}).removeprefix("note(a=").removesuffix(")")
    _expect(t, format_call, {"a": [text, {"b": text}]}, f'a=[{alone}, {{"b": {alone}}}]', NOT_JSON)

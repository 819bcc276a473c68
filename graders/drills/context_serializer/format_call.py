from graders.drills.context_serializer.world.mistakes import NOT_JSON
from graders.kit import Case, Drill

drill = Drill(
    "format_call",
    hints=[
        "There are two steps. Get a dict if you can, and then write each item as `key=value`.",
        "`json.loads` raises `ValueError` for broken JSON. It can also succeed and return a list, "
        "a number or `None`, so test its result with `isinstance`.",
        "Keep the original string in its own variable. You need it whenever you get no dict.",
    ],
)
WRONG_FORM = drill.mistake(
    "wrong_form",
    "The result is not the string `name(key=value, key=value)`, with the keys in their order.",
    "The model compares these lines with the call that it plans to make, so use one format.",
)
DICT_REFUSED = drill.mistake(
    "dict_not_accepted",
    "Your function did not handle arguments that are already a dict.",
    "The log has a string, but a reply from Anthropic's API has a dict. Decode only a string.",
)
BAD_JSON = drill.mistake(
    "bad_json_not_shown",
    "Arguments that are not valid JSON were not shown unchanged.",
    "That call stays in the log, so a crash here would happen again at every later step. And the "
    "model can correct only a mistake that it can see.",
)
NON_OBJECT = drill.mistake(
    "non_object_not_shown",
    "Arguments that are valid JSON, but not an object, were not shown unchanged.",
    "`json.loads` accepts `[1,2]`, `7` and `null`, and none of those has `.items()`. Check the "
    "type of its result.",
)
_VALUES = ("5", "Two\nlines", "x² for Zoë", True, None, [1.5, "</done>"], {"a": ""})

drill.compare(
    Case("Two numbers", "area", '{"width": 5, "height": 2}'),
    Case("No arguments", "list_notes", "{}"),
    Case("The arguments are a dict", "area", {"width": 5, "height": 2}, mistake=DICT_REFUSED),
    Case("The arguments are an empty dict", "list_notes", {}, mistake=DICT_REFUSED),
    Case("A value is text", "greet", '{"name": "Ada"}', mistake=NOT_JSON),
    Case("The JSON is cut off", "power", '{"base": 2,', mistake=BAD_JSON),
    Case("The JSON has a line break in a string", "note", '{"a": "1\n2"}', mistake=BAD_JSON),
    Case("The arguments are an empty string", "power", "", mistake=BAD_JSON),
    Case("The JSON is a list", "power", "[2,3]", mistake=NON_OBJECT),
    Case("The JSON is null", "power", "null", mistake=NON_OBJECT),
    cases=[
        Case("A value that is not a number", "note", {"a": v}, mistake=NOT_JSON) for v in _VALUES
    ],
    mistake=WRONG_FORM,
)

import json
from pathlib import Path
from typing import Any

from fake_model.shapes import Json
from graders.kit import Answer, Case, Drill, Trial, brief, windows_encoding
from graders.kit.mistakes import FOLDER_IGNORED, STALE_FILE

drill = Drill(
    "load_schemas",
    hints=[
        '`folder / "math.json"` is the path of a file. `read_text` reads it, and `json.loads` '
        "decodes the text.",
        "One file contains a list and the other a single dict, so you add them in different ways.",
        "Test each definition after you have joined them. A missing `additionalProperties` is an "
        "error, but an empty `required` is not.",
    ],
    imports=["unittest.mock"],
)
WRONG_LIST = drill.mistake(
    "wrong_list",
    "The result is not one flat list of the maths definitions, followed by `final_answer`.",
    "`math.json` contains a list, and `final_answer.json` contains one dict. Ignore other files.",
)
TEXT_CHANGED = drill.mistake(
    "text_changed",
    "A definition is not the same as in its file.",
    "Return each one unchanged. Descriptions contain symbols such as √, which Windows reads "
    "wrongly unless you name the `encoding`.",
)
OPEN_SCHEMA = drill.mistake(
    "open_schema_accepted",
    "A faulty schema did not raise a `ValueError` that names the tool.",
    "Such a schema lets the model leave out or invent arguments. That is much easier to find when "
    "you load the file than in the middle of a run.",
)
VALID_REFUSED = drill.mistake(
    "sound_schema_refused",
    "Your function refused a correct schema.",
    "Test only the two keys of `parameters`. `required` must be there, but it may be empty.",
)
_CORRECT = {"required": ["x"], "additionalProperties": False}


def _definitions(**rules: Json) -> list[Json]:
    """Three definitions. A keyword replaces the two rules in that tool's `parameters`."""
    schema = {"type": "object", "properties": {"x": {"type": "number"}}}
    common = {"type": "function", "description": "Gives √x.", "strict": False}
    return [
        {"name": name, **common, "parameters": schema | rules.get(name, _CORRECT)}
        for name in ("root", "cube", "final_answer")
    ]


def _load(t: Trial, load_schemas: Answer, folder: Path, definitions: list[Json]) -> Any:
    files = {"math": definitions[:-1], "final_answer": definitions[-1], "math-old": definitions[:1]}
    for name, data in files.items():
        (folder / f"{name}.json").write_text(json.dumps(data, ensure_ascii=False), encoding="utf-8")
    rows = (f"# {each['name']}: {brief(each['parameters'])}" for each in definitions)
    t.called = "\n".join(["load_schemas(folder)  # its files define these tools:", *rows])
    with windows_encoding(load_schemas, folder):
        return t.attempt(load_schemas, folder)


@drill.table(
    Case("Another folder, with other definitions", _definitions()),
    Case("Every argument is optional", _definitions(cube=_CORRECT | {"required": []})),
    blame={FileNotFoundError: FOLDER_IGNORED, UnicodeError: TEXT_CHANGED},
)
def _(t: Trial, load_schemas: Answer, definitions: list[Json]) -> None:
    folder = t.folder()
    outcome = _load(t, load_schemas, folder, definitions)
    if type(outcome.error) is ValueError:
        t.blame(VALID_REFUSED, outcome)
    loaded = outcome.result()
    is_flat = isinstance(loaded, list) and all(isinstance(each, dict) for each in loaded)
    t.expect(is_flat, WRONG_LIST, "a list of 3 dicts", loaded)
    names = [each.get("name") for each in loaded]
    mistake = FOLDER_IGNORED if "sum_numbers" in names else WRONG_LIST
    t.equal(names, [each["name"] for each in definitions], mistake)
    t.equal(loaded, definitions, TEXT_CHANGED)
    t.equal(_load(t, load_schemas, folder, definitions[1:]).result(), definitions[1:], STALE_FILE)


@drill.table(
    Case("A schema has no `required`", "root", {"additionalProperties": False}),
    Case("A schema has no `additionalProperties`", "cube", {"required": ["x"]}),
    Case("A schema allows more", "final_answer", _CORRECT | {"additionalProperties": True}),
    Case("A schema allows more of any type", "root", _CORRECT | {"additionalProperties": {}}),
)
def _(t: Trial, load_schemas: Answer, name: str, rules: Json) -> None:
    folder = t.folder()
    _load(t, load_schemas, folder, _definitions())
    error = _load(t, load_schemas, folder, _definitions(**{name: rules})).error
    if not isinstance(error, ValueError) or name not in str(error):
        actual = brief(error) if error else "no error"
        t.fail(OPEN_SCHEMA, f"a ValueError that names {name}", actual)

import json
import os
from pathlib import Path
from random import Random
from typing import Any

from fake_model.shapes import Json
from graders.kit import Answer, Drill, Trial, brief, windows_encoding

drill = Drill(
    "load_schemas",
    hints=[
        "`Path(folder)` takes a string or a `Path`. Then `/` joins a file name to it.",
        "One file holds a list and the other a single dict, so they join the result differently.",
        "Check each schema after you have joined them. A missing `additionalProperties` is a fault "
        "too, and an empty `required` is not.",
    ],
    imports=["unittest.mock"],
)
FOLDER_IGNORED = drill.mistake(
    "folder_ignored",
    "The schemas did not come from the folder that was passed in.",
    "A fixed or relative path works only from one place. The project that you export will keep "
    "its schemas somewhere else.",
)
WRONG_LIST = drill.mistake(
    "wrong_list",
    "The result is not one flat list of the maths schemas, then `final_answer`.",
    "`math.json` holds a list, `final_answer.json` holds one dict, and other files are not wanted.",
)
TEXT_CHANGED = drill.mistake(
    "text_changed",
    "A schema is not as it stands in its file.",
    "Return each one whole, with nothing tidied. Descriptions hold signs such as √ and ÷, which "
    'Windows garbles without `encoding="utf-8"`.',
)
STRING_REFUSED = drill.mistake(
    "string_refused",
    "The function works for a `Path`, but not for a string.",
    "Folders often arrive as strings, from a command line or a setting.",
)
STALE = drill.mistake(
    "stale_schemas",
    "A file was edited, and the old schemas came back.",
    "Read the files on every call, or an edit will seem to do nothing until the kernel restarts.",
)
OPEN_SCHEMA = drill.mistake(
    "open_schema_accepted",
    "A schema that is not closed did not raise a `ValueError` that names the tool.",
    "An open schema lets the model leave out or invent arguments. It is far easier to find that "
    "when the file is loaded than in the middle of a run.",
)
SOUND_REFUSED = drill.mistake(
    "sound_schema_refused",
    "Sound schemas were refused.",
    "Test only the two keys of `parameters` itself. `required` must be there, but it may leave out "
    "an optional argument, or be empty.",
)


def _schema(rng: Random, name: str, *names: str) -> Json:
    parameters = {
        "type": "object",
        "properties": {each: {"type": "string"} for each in names},
        "required": list(names),
        "additionalProperties": False,
    }
    text = f"Gives √x² ÷ {rng.randint(1000, 9999)}.\n  See https://example.com/{name}. "
    return {"type": "function", "name": name, "description": text, "parameters": parameters}


def _schemas(rng: Random) -> list[Json]:
    root = _schema(rng, f"root_{rng.randint(10, 99)}", "x", "required")
    cube: Json = _schema(rng, f"cube_{rng.randint(10, 99)}", "x") | {"strict": False}
    cube["parameters"]["properties"]["options"] = {"type": "object"}
    return [root, cube, _schema(rng, "pi"), _schema(rng, "final_answer", "answer")]


def _write(folder: Path, schemas: list[Json]) -> Path:
    for name, data in (("math", schemas[:-1]), ("final_answer", schemas[-1])):
        (folder / f"{name}.json").write_text(json.dumps(data, ensure_ascii=False), encoding="utf-8")
        os.utime(folder / f"{name}.json", (0, 0))  # a file's time need not show an edit
    return folder


def _expect(t: Trial, loaded: Any, schemas: list[Json]) -> None:
    names = [schema["name"] for schema in schemas]
    if not isinstance(loaded, list) or not all(isinstance(each, dict) for each in loaded):
        t.fail(WRONG_LIST, f"a list of the schemas {names}", brief(loaded))
    found = [each.get("name") for each in loaded]
    t.equal(found, names, FOLDER_IGNORED if "sum_numbers" in found else WRONG_LIST)
    for actual, expected in zip(loaded, schemas, strict=True):
        t.equal(actual, expected, TEXT_CHANGED)


@drill.scenario(
    "A folder with other schemas in it",
    draws=2,
    blame={FileNotFoundError: FOLDER_IGNORED, UnicodeError: TEXT_CHANGED},
)
def _(t: Trial, load_schemas: Answer) -> None:
    schemas = _schemas(t.rng)
    folder = _write(t.folder(), schemas)
    for name, data in (("old", _schema(t.rng, "old")), ("math-Copy1", [_schema(t.rng, "copy")])):
        (folder / f"{name}.json").write_text(json.dumps(data), encoding="utf-8")
    with windows_encoding(load_schemas, folder):
        outcome = t.attempt(load_schemas, folder)
    if type(outcome.error) is ValueError:
        t.blame(SOUND_REFUSED, outcome)
    _expect(t, outcome.result(), schemas)


@drill.scenario(
    "The folder is a string",
    draws=1,
    blame={TypeError: STRING_REFUSED, AttributeError: STRING_REFUSED},
)
def _(t: Trial, load_schemas: Answer) -> None:
    schemas = _schemas(t.rng)
    _expect(t, t.call(load_schemas, str(_write(t.folder(), schemas))), schemas)


@drill.scenario("A file is edited between two calls", draws=1)
def _(t: Trial, load_schemas: Answer) -> None:
    folder, schemas = t.folder(), _schemas(t.rng)
    t.call(load_schemas, _write(folder, schemas))[0]["description"] = "The caller's own edit."
    t.equal(t.call(load_schemas, folder), schemas, STALE)
    t.equal(t.call(load_schemas, _write(folder, schemas[1:])), schemas[1:], STALE)
    for each in (schemas[1], schemas[-1]):
        each["description"] = each["description"].replace("Gives", "Makes")
        t.equal(t.call(load_schemas, _write(folder, schemas[1:])), schemas[1:], STALE)


_OPENINGS: list[Json] = [
    {"additionalProperties": False},
    {"required": []},
    *(
        {"required": [], "additionalProperties": v}
        for v in (True, dict[str, Any](), None, 0, "false")
    ),
]


@drill.scenario("Someone has left a schema open", cases=_OPENINGS)
def _(t: Trial, load_schemas: Answer, opening: Json) -> None:
    folder, sound = t.folder(), _schemas(t.rng)
    t.call(load_schemas, _write(folder, sound))
    for at in range(len(sound)):
        schemas, name, before = list(sound), sound[at]["name"], sound[at]["parameters"]
        kept = {key: before[key] for key in ("type", "properties", *opening.keys() & {"required"})}
        schemas[at] = sound[at] | {"parameters": opening | kept}
        outcome = t.attempt(load_schemas, _write(folder, schemas))
        if not isinstance(outcome.error, ValueError) or name not in str(outcome.error):
            actual = brief(outcome.error) if outcome.error else "no error"
            t.fail(OPEN_SCHEMA, f"a ValueError that names {name}, with {opening | kept}", actual)


@drill.scenario("Every argument is optional", draws=1, blame={ValueError: SOUND_REFUSED})
def _(t: Trial, load_schemas: Answer) -> None:
    schemas = _schemas(t.rng)
    for each in schemas:
        each["parameters"]["required"] = []
    _expect(t, t.call(load_schemas, _write(t.folder(), schemas)), schemas)

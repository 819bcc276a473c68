# --- shared
def read(folder, name, encoding="utf-8"):
    with open(f"{folder}/{name}.json", encoding=encoding) as file:
        return json.load(file)


def both(folder, **options):
    return [*read(folder, "math", **options), read(folder, "final_answer", **options)]


def closed(parameters):
    return "required" in parameters and parameters.get("additionalProperties", True) is False


def checked(schemas, is_closed=closed):
    if faulty := [each["name"] for each in schemas if not is_closed(each["parameters"])]:
        raise ValueError(f"Not closed: {faulty}")
    return schemas


# --- right: open and json.load
def load_schemas(folder):
    return checked(both(folder))


# --- right: bytes and match
def load_schemas(folder):
    schemas = json.loads(Path(folder, "math.json").read_bytes())
    schemas.append(json.loads(Path(folder, "final_answer.json").read_bytes()))
    for schema in schemas:
        match schema["parameters"]:
            case {"required": list(), "additionalProperties": False}:
                continue
        raise ValueError(schema["name"])
    return schemas


# --- wrong: folder_ignored
def load_schemas(folder):
    return checked(both(SCHEMA_DIR))


# --- wrong: wrong_list
def load_schemas(folder):
    return [read(folder, "math"), read(folder, "final_answer")]


# --- wrong: text_changed
def load_schemas(folder):
    return checked(both(folder, encoding="latin-1"))


# --- wrong: stale_file, stale schemas
import functools


@functools.cache
def load_schemas(folder):
    return checked(both(folder))


# --- wrong: open_schema_accepted, no check
def load_schemas(folder):
    return both(folder)


# --- wrong: open_schema_accepted, a missing key passes for False
def load_schemas(folder):
    return checked(both(folder), lambda p: "required" in p and not p.get("additionalProperties"))


# --- wrong: sound_schema_refused
def load_schemas(folder):
    return checked(both(folder), lambda p: closed(p) and p["required"])


# --- wrong: open_schema_accepted, tests additionalProperties for truth, so {} (which allows anyth
def load_schemas(folder):
    def read(name):
        with open(os.path.join(folder, name), encoding="utf-8") as file:
            return json.load(file)

    schemas = [*read("math.json"), read("final_answer.json")]
    for schema in schemas:
        p = schema["parameters"]
        if "required" not in p or p.get("additionalProperties", True):
            raise ValueError(f"{schema['name']} is not closed")
    return schemas


# --- wrong: text_changed, opens the files with no encoding
def load_schemas(folder):
    def read(name):
        with open(os.path.join(folder, name)) as file:
            return json.load(file)

    schemas = [*read("math.json"), read("final_answer.json")]
    for schema in schemas:
        p = schema["parameters"]
        if "required" not in p or p.get("additionalProperties") is not False:
            raise ValueError(f"{schema['name']} is not closed")
    return schemas


# --- wrong: sound_schema_refused, refuses an empty required
import json
from pathlib import Path


def load_schemas(folder):
    def read(name):
        return json.loads((Path(folder) / name).read_text(encoding="utf-8-sig"))

    schemas = [*read("math.json"), read("final_answer.json")]
    for schema in schemas:
        parameters = schema.get("parameters", {})
        if "required" not in parameters or (
            parameters.get("properties") and not parameters["required"]
        ):
            raise ValueError(f"{schema['name']} has no required list.")
        if parameters.get("additionalProperties") is not False:
            raise ValueError(f"{schema['name']} must set additionalProperties to false.")
    return schemas


# --- wrong: wrong_list, loads a backup copy too
def load_schemas(folder):
    def read(name):
        return json.loads((Path(folder) / name).read_text(encoding="utf-8-sig"))

    schemas = [
        *[s for p in sorted(Path(folder).glob("math*.json")) for s in read(p.name)],
        read("final_answer.json"),
    ]
    for schema in schemas:
        parameters = schema["parameters"]
        if "required" not in parameters or parameters.get("additionalProperties") is not False:
            raise ValueError(f"{schema['name']} needs `required` and additionalProperties: false.")
    return schemas


# --- wrong: text_changed, keeps only the keys that it knows
def load_schemas(folder):
    def read(name):
        return json.loads((Path(folder) / name).read_text(encoding="utf-8-sig"))

    schemas = [*read("math.json"), read("final_answer.json")]
    for schema in schemas:
        parameters = schema["parameters"]
        if "required" not in parameters or parameters.get("additionalProperties") is not False:
            raise ValueError(f"{schema['name']} needs `required` and additionalProperties: false.")
    return [{k: s[k] for k in ("type", "name", "description", "parameters")} for s in schemas]


# --- wrong: open_schema_accepted, tests each tool only once
_g = set()


def load_schemas(folder):
    def read(name):
        return json.loads((Path(folder) / name).read_text(encoding="utf-8-sig"))

    schemas = [*read("math.json"), read("final_answer.json")]
    for schema in schemas:
        if (str(folder), schema["name"]) in _g:
            continue
        _g.add((str(folder), schema["name"]))
        parameters = schema["parameters"]
        if "required" not in parameters or parameters.get("additionalProperties") is not False:
            raise ValueError(f"{schema['name']} needs `required` and additionalProperties: false.")
    return schemas

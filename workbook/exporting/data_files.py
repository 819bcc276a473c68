"""The schema and prompt files beside a student's notebooks."""

import json
from pathlib import Path
from typing import Any

from graders.notebooks import paths
from workbook.errors import WorkbookError
from workbook.exporting.layout import DataFolder
from workbook.files import read_files


def read_folder(folder: Path, data: DataFolder) -> tuple[dict[str, bytes], list[str]]:
    """The files by relative name, and the names of those that had to come from the workbook."""
    own = read_files(folder / data.lesson / data.name)
    given = read_files(paths.LESSONS / data.lesson / data.name)
    for name in sorted(given.keys() & own.keys()):
        own[name] = _checked(folder / data.lesson / data.name / name, own[name])
    return given | own, sorted(given.keys() - own.keys())


def tool_names(math_json: bytes) -> list[str]:
    return [schema["name"] for schema in json.loads(math_json)]


def with_schemas(math_json: bytes, schemas: list[Any]) -> bytes:
    if not schemas:
        return math_json
    text = json.dumps([*json.loads(math_json), *schemas], indent=2, ensure_ascii=False)
    return f"{text}\n".encode()


def _checked(path: Path, content: bytes) -> bytes:
    """A damaged file fails the drills that read it, and would be blamed on the student's code."""
    advice = "Fix it, or delete it to use the workbook's own. Nothing was written."
    try:
        text = content.decode("utf-8-sig")
        data = json.loads(text) if path.suffix == ".json" else None
    except UnicodeDecodeError:
        raise WorkbookError(f"{path} is not saved as UTF-8. {advice}") from None
    except ValueError as error:
        raise WorkbookError(f"{path} is not valid JSON: {error}. {advice}") from None
    if path.name == "math.json" and not (isinstance(data, list) and all(map(_is_named, data))):
        raise WorkbookError(f"{path} must be a list of schemas, each with a name. {advice}")
    return text.encode()


def _is_named(schema: object) -> bool:
    return isinstance(schema, dict) and isinstance(schema.get("name"), str)

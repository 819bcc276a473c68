"""The tools of a script: a definition for the model, and a function for `fake_tool`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, get_origin

from fake_model.shapes import Json

_JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}
_UNNAMED = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    input_schema: Json
    run: Callable[..., Any]

    @property
    def definition(self) -> Json:
        return {
            "name": self.name,
            "description": self.description,
            "input_schema": self.input_schema,
        }


def as_script_tool(tool: Tool | Callable[..., Any]) -> Tool:
    """A plain function becomes a tool by its name, docstring and simple type hints."""
    if isinstance(tool, Tool):
        return tool
    given = _method_parameters(tool.__func__) if inspect.ismethod(tool) else _parameters(tool)
    parameters = [each for each in given if each.kind not in _UNNAMED]
    schema = {
        "type": "object",
        "properties": {
            parameter.name: _schema_of(parameter.annotation) for parameter in parameters
        },
        "required": [each.name for each in parameters if each.default is each.empty],
    }
    return Tool(tool.__name__, inspect.getdoc(tool) or "", schema, tool)


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function, eval_str=True).parameters.values())


@lru_cache
def _method_parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """A check makes many objects of one class, and a signature is slow to read."""
    return _parameters(function)[1:]


def _schema_of(hint: Any) -> Json:
    json_type = _JSON_TYPES.get(get_origin(hint) or hint)
    return {"type": json_type} if json_type else {}

"""Tools that count their runs, for this lesson's checks and examples."""

from collections.abc import Callable
from typing import Any

from fake_model.shapes import Json
from graders.kit import brief


def schema_of(**types: str) -> Json:
    return {
        "type": "object",
        "properties": {name: {"type": kind} for name, kind in types.items()},
        "required": list(types),
        "additionalProperties": False,
    }


def entry(description: str, schema: Json, run: Callable[..., Any]) -> Json:
    return {"description": description, "input_schema": schema, "run": run}


def definitions(tools: dict[str, Json]) -> list[Json]:
    return [
        {"name": name, "description": tool["description"], "input_schema": tool["input_schema"]}
        for name, tool in tools.items()
    ]


class Registry(dict[str, Json]):
    """A registry that feedback quotes by its names, and not by all its schemas."""

    def __repr__(self) -> str:
        return f"<tools: {', '.join(self)}>"


class Spy:
    """A tool that accepts any keywords and records them. It gives `outcome`, or raises it."""

    def __init__(self, outcome: object) -> None:
        self.outcome = outcome
        self.runs: list[Json] = []

    def __call__(self, **arguments: Any) -> object:
        self.runs.append(arguments)
        if isinstance(self.outcome, BaseException):
            raise self.outcome
        return self.outcome

    def __repr__(self) -> str:
        return "<function>"

    def __str__(self) -> str:
        verb = "raises" if isinstance(self.outcome, BaseException) else "returns"
        return f"{verb} {brief(self.outcome, 80)}"

    def entry(self, schema: Json | None = None) -> Json:
        return entry("Looks up an item.", schema or schema_of(item="string"), self)

"""The tools that a request offers (R22 to R25)."""

import re
from typing import Any

from fake_model.errors import invalid
from fake_model.rules.caching import check_marker
from fake_model.rules.fields import Fields, check_kind
from fake_model.rules.schemas import check_schema
from fake_model.shapes import Json

_NAME = re.compile(r"[a-zA-Z0-9_-]{1,128}")
_DATED_TYPE = re.compile(r"\w+_\d{8}|\w+_toolset|tool_search_tool_\w+")
_BUILT_IN = Fields({"type": str}, {"name": str}, open=True)
_CUSTOM = Fields(
    {"name": str, "input_schema": dict},
    {
        "description": str,
        "type": str,
        "strict": bool,
        "input_examples": list,
        "cache_control": dict,
        "defer_loading": bool,
        "eager_input_streaming": bool,
        "allowed_callers": list,
    },
)


def check_tools(tools: list[Any]) -> None:
    names = set()
    for index, tool in enumerate(tools):
        _check_tool(tool, f"tools.{index}")
        if (name := tool.get("name")) and name in names:
            advice = f"Offer `{name}` once, or rename one of the two."
            raise invalid("R23", "tools", "Tool names must be unique.", advice)
        names.add(name)


def _check_tool(tool: Any, path: str) -> None:
    check_kind(tool, dict, path)
    kind = tool.get("type")
    if kind in (None, "custom"):
        path += ".custom"
        _CUSTOM.check(tool, path)
        _name_is_plain(tool["name"], f"{path}.name")
        _check_input_schema(tool["input_schema"], f"{path}.input_schema")
    elif isinstance(kind, str) and _DATED_TYPE.fullmatch(kind):
        _BUILT_IN.check(tool, path)
    else:
        raise invalid(
            None,
            path,
            f"Input tag {kind!r:.80} found using 'type' does not match any of the expected tags",
            "Define a tool with `name`, `description` and `input_schema`, and no `type`.",
        )
    check_marker(tool, path)


def _name_is_plain(name: str, path: str) -> None:
    if not _NAME.fullmatch(name):
        demand = (
            "have at most 128 characters"
            if len(name) > 128
            else f"match pattern '^{_NAME.pattern}$'"
        )
        advice = "Name a tool with 1 to 128 letters, digits, `_` or `-`."
        raise invalid("R22", path, f"String should {demand}", advice)


def _check_input_schema(schema: Json, path: str) -> None:
    if not schema.keys().isdisjoint(("oneOf", "allOf", "anyOf")):
        message = "input_schema does not support oneOf, allOf, or anyOf at the top level"
        raise invalid("R25", path, message, "Move the alternatives inside one of the properties.")
    check_schema(schema, path)
    if schema.get("type") != "object":
        message = "Input should be 'object'" if "type" in schema else "Field required"
        advice = 'Give the schema "type": "object", with the arguments under `properties`.'
        raise invalid("R24", f"{path}.type", message, advice)

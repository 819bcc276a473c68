"""The model's words, in whatever form a request asks for: text, JSON or a call."""

import json
from typing import Any

from fake_model.moves import Move, call, raw_block, say
from fake_model.seen import Seen
from fake_model.shapes import Json, output_format

# Each code word comes last, so that half of a reply does not hold it.
ANSWER_WORD, REFUSAL_WORD = "heron4711", "badger0815"
ANSWER = f"The job went well, and there is nothing more to do. The code word is {ANSWER_WORD}."
REFUSAL = f"I will not help with that. The code word is {REFUSAL_WORD}."
SIDE_REPLY = "Use the tool, and then answer."
_BLANKS: Json = {"boolean": False, "null": None}
_DEEPEST = 6


def reply_with(words: str, seen: Seen, finish: str | None = None) -> Move:
    """It calls a tool only if that is `finish`, or if the request leaves no other choice."""
    tools = {tool.get("name"): tool for tool in seen.body.get("tools") or []}
    forced = (seen.body.get("tool_choice") or {}).get("name")
    if name := forced or (finish in tools and finish):
        schema = tools[name].get("input_schema") or {}
        return call(name, **example_of({**schema, "type": "object"}, words, schema))
    if (schema := _schema_asked(seen)) is not None:
        words = json.dumps(example_of(schema, words, schema))
    return as_text(words, seen)


def as_text(words: str, seen: Seen) -> Move:
    """Where a call is forced, the fake would turn anything but a raw block into one."""
    is_forced = (seen.body.get("tool_choice") or {}).get("type") in ("any", "tool")
    return raw_block({"type": "text", "text": words}) if is_forced else say(words)


def _schema_asked(seen: Seen) -> Any:
    match output_format(seen.body) or seen.sent:
        case (
            {"schema": schema}
            | {"response_format": {"json_schema": {"schema": schema}}}
            | {"text": {"format": {"schema": schema}}}
        ):
            return schema
        case {"response_format": {"type": "json_object"}} | {
            "text": {"format": {"type": "json_object"}}
        }:
            return {"properties": {"answer": {}}}
    return None


def example_of(schema: Any, words: str, root: Json, depth: int = 0) -> Any:
    """A value that fits a JSON schema, with `words` for each string."""

    def part(inner: Any, deeper: int = 1) -> Any:
        return example_of(inner, words, root, depth + deeper)

    match schema:
        case _ if depth > 4 * _DEEPEST:
            return None
        case {"$ref": str(pointer)}:
            target: Any = root
            for step in pointer.split("/")[1:]:
                target = target.get(step, {})
            return part(target)
        case {"const": value} | {"enum": [value, *_]}:
            return value
        case {"anyOf": [*options]} | {"oneOf": [*options]} | {"allOf": [*options]} if options:
            return part(options[-1 if depth > _DEEPEST else 0])  # The last is usually null.
        case {"type": [kind, *_]}:
            return part({**schema, "type": kind}, deeper=0)
        case {"type": "object"} | {"properties": _}:
            fields = schema.get("properties") or {}
            return {name: part(fields.get(name)) for name in schema.get("required") or fields}
        case {"type": "array"}:
            length = schema.get("minItems") or int(depth < _DEEPEST)
            return [part(schema.get("items")) for _ in range(length)]
        case {"type": "integer" | "number"}:
            return schema.get("minimum", min(1, schema.get("maximum", 1)))
        case {"type": "boolean" | "null" as kind}:
            return _BLANKS[kind]
        case {"maxLength": int(most)}:
            return words[len(words) - most :] if most < len(words) else words
    return words

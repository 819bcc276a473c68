"""Names for the JSON shapes of the Messages API, and two ways to read message content."""

from typing import Any

Json = dict[str, Any]
Block = Json
Message = Json
Reply = Json


def blocks_of(content: str | list[Block] | None) -> list[Block]:
    """Content as blocks. A string is short for one text block."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return content or []


def text_of(content: str | list[Block] | None) -> str:
    """The text blocks of some content, joined."""
    return "".join(block["text"] for block in blocks_of(content) if block["type"] == "text")


def output_format(request: Json) -> Any:
    """The format that a request asks for, if any. `output_format` is its name in an early beta."""
    return (request.get("output_config") or {}).get("format") or request.get("output_format")

"""Where an image or a document comes from (R34)."""

import binascii
import re

from fake_model.errors import invalid
from fake_model.rules.fields import Fields, type_of
from fake_model.shapes import Block

_IMAGE_OPENINGS = {
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/png": re.compile(rb"\x89PNG"),
    "image/gif": re.compile(rb"GIF8"),
    "image/webp": re.compile(rb"RIFF.{4}WEBP", re.DOTALL),
}
_ELSEWHERE = {
    "url": Fields({"type": str, "url": str}),
    "file": Fields({"type": str, "file_id": str}),
}
_SOURCES = {
    "image": {
        "base64": Fields({"type": str, "media_type": tuple(_IMAGE_OPENINGS), "data": str}),
        **_ELSEWHERE,
    },
    "document": {
        "base64": Fields({"type": str, "media_type": ("application/pdf",), "data": str}),
        "text": Fields({"type": str, "media_type": ("text/plain",), "data": str}),
        "content": Fields({"type": str, "content": object}),
        **_ELSEWHERE,
    },
}


def check_source(block: Block, path: str) -> None:
    """Nothing is fetched, and of a file only the first bytes are looked at."""
    source, variants = block["source"], _SOURCES[block["type"]]
    kind = type_of(source, variants, path)
    path = f"{path}.{kind}"
    variants[kind].check(source, path)
    if kind == "url" and not source["url"].lower().startswith("https://"):
        advice = "Give an https address, or send the file itself as a `base64` source."
        raise invalid("R34", path, "Only HTTPS URLs are supported.", advice)
    if kind == "base64":
        data = _decoded(source["data"], path)
        if block["type"] == "image":
            _image_is_of_its_type(data, source["media_type"], path)


def _decoded(text: str, path: str) -> bytes:
    try:
        return binascii.a2b_base64(text, strict_mode=True)
    except ValueError:
        advice = "Send base64.b64encode(data).decode(), with no `data:` prefix and no line breaks."
        raise invalid("R34", path, "invalid base64 data", advice) from None


def _image_is_of_its_type(data: bytes, declared: str, path: str) -> None:
    found = next((name for name, opening in _IMAGE_OPENINGS.items() if opening.match(data)), None)
    if found is None:
        raise invalid("R34", path, "Could not process image", "Send a JPEG, PNG, GIF or WebP file.")
    if found != declared:
        message = f"Image does not match the provided media type {declared}"
        raise invalid("R34", path, message, f"Set `media_type` to {found}.")

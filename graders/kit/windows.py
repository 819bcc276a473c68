"""Gives some files the default encoding of Windows, so that every machine grades alike."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

_signature = lru_cache(inspect.signature)


@contextmanager
def windows_encoding(answer: Any, folder: Path) -> Iterator[None]:
    """Inside the block, `answer` reads text under `folder` as cp1252 unless it says otherwise."""
    from unittest.mock import patch  # it loads asyncio, which most checks do not need

    namespace = getattr(inspect.unwrap(answer), "__globals__", {})
    own_open = namespace.get("open", open)  # IPython puts its own in a notebook's namespace
    with (
        patch.object(Path, "read_text", _defaulting(Path.read_text, folder)),
        patch.object(Path, "open", _defaulting(Path.open, folder)),
    ):
        had_open = "open" in namespace
        namespace["open"] = _defaulting(open, folder)
        try:
            yield
        finally:
            namespace["open"] = own_open
            if not had_open:
                del namespace["open"]


def _defaulting(opener: Callable[..., Any], folder: Path) -> Callable[..., Any]:
    def with_default(*args: Any, **kwargs: Any) -> Any:
        given = _signature(opener).bind(*args, **kwargs).arguments
        file = given.get("self", given.get("file"))
        if folder.name in str(file) and "b" not in given.get("mode", ""):
            given["encoding"] = given.get("encoding") or "cp1252"
        return opener(**given)

    return with_default

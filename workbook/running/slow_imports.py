"""Spares a command the parts of its imports that take long and that it never needs."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_EXTRAS = {"rfc3987_syntax", "aiohttp"}
"""Imported if installed: by jsonschema, and so nbgrader, to parse IRIs; and by the SDK."""


@contextmanager
def without_extras() -> Iterator[None]:
    hidden = _EXTRAS - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


@contextmanager
def without_collecting() -> Iterator[None]:
    """Modules stay until the process ends, so searching them for garbage is wasted, at exit too."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

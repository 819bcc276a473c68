"""Short forms of values, for feedback."""

import reprlib
from collections.abc import Mapping
from itertools import islice
from typing import Any


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = 160
        self.maxlist = self.maxtuple = self.maxset = self.maxdict = 8

    def repr_instance(self, x: object, level: int) -> str:
        """A memory address tells the student nothing, and changes on every run."""
        shown = super().repr_instance(x, level)
        if " at 0x" in shown:
            return f"<{getattr(x, '__name__', type(x).__name__).strip('<>')}>"
        return shown

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        """Like the original, but without sorting the keys."""
        if level <= 0:
            return "{...}"
        pairs = [
            f"{self.repr1(key, level - 1)}: {self.repr1(value, level - 1)}"
            for key, value in islice(x.items(), self.maxdict)
        ]
        return "{" + ", ".join(pairs + ["..."] * (len(x) > self.maxdict)) + "}"


def brief(value: object, limit: int = 600) -> str:
    """The `repr` of any value, however large, in at most `limit` characters."""
    try:
        return shorten(_Brief().repr(value), limit)
    except Exception:
        return f"<{type(value).__name__}>"


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[:limit]}... ({len(text) - limit:,} more characters)"


def spell_call(name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> str:
    given = [brief(value, 240) for value in args]
    given += [f"{key}={brief(value, 240)}" for key, value in kwargs.items()]
    return f"{name}({', '.join(given)})"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"

"""Signs that a draft does more than the user asked for."""

import re
from collections import Counter


def keeps_most_lines(text: str, before: str) -> bool:
    lines = set(before.splitlines())
    return len(lines - set(text.splitlines())) <= max(1, len(lines) / 2)


def stays_within(request: str, text: str, before: str) -> bool:
    """Whether the request accounts for each line that is changed or lost, and each new word."""
    asked = _words(request)
    lost = _lines(before) - _lines(text)
    return (
        all(_words(line) & asked for line in lost)
        and _words(text) <= _words(before) | asked
        and _lines(text)[""] <= _lines(before)[""]
    )


def _lines(text: str) -> Counter[str]:
    return Counter(line.strip() for line in text.splitlines())


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))

"""Notices when an answer that `reference` lent is handed back as the student's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

REFERENCE_FILE = "<reference "
"""How the file name of lent code starts."""


class Loans:
    """Lent functions report here when they run. Lent data cannot, so it is remembered."""

    def __init__(self) -> None:
        self._data: list[tuple[str, dict[Any, Any]]] = []
        self._watchers: list[set[str]] = []

    def note_data(self, drill_id: str, data: dict[Any, Any]) -> None:
        self._data.append((drill_id, data))

    def note_run(self, drill_id: str) -> None:
        for ran in self._watchers:
            ran.add(drill_id)

    @contextmanager
    def watch(self, answer: object) -> Iterator[set[str]]:
        """Collect the drills whose lent code runs in the block, or whose lent data `answer` is."""
        ran = {drill_id for drill_id, data in self._data if _shares_parts(answer, data)}
        self._watchers.append(ran)
        try:
            yield ran
        finally:
            self._watchers.pop()


def _shares_parts(answer: object, data: dict[Any, Any]) -> bool:
    return isinstance(answer, dict) and (
        answer is data
        or any(answer.get(key) is part for key, part in data.items() if isinstance(part, dict))
    )

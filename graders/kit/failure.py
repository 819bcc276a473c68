"""What went wrong in a trial."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Mistake:
    """`name` is stable. `what` says what the code did; `why`, why it matters and what to try."""

    name: str
    what: str
    why: str

    def saying(self, what: str = "", why: str = "") -> "Mistake":
        """The same mistake, in words that fit one drill better."""
        return replace(self, what=what or self.what, why=why or self.why)


@dataclass(frozen=True)
class Place:
    """A line of the student's code."""

    function: str
    line_number: int
    line: str


@dataclass(frozen=True)
class Failure:
    """`turn` is the index in `conversation` of the first wrong turn.

    The conversation is whatever the student's code sent, so it may be malformed.
    """

    scenario: str
    what: str
    why: str = ""
    mistake: Mistake | None = None
    called: str = ""
    expected: str = ""
    actual: str = ""
    conversation: Sequence[Any] = ()
    replies: Sequence[dict[str, Any]] = ()
    turn: int | None = None
    place: Place | None = None
    printed: str = ""

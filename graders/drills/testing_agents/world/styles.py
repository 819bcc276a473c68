"""The ways in which sound agents differ."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    """A way to write a sound agent. `habits` is what a test may wrongly take for a bug."""

    name: str
    habits: str
    max_rounds: int
    tries: int


PLAIN = Style("plain", "It stops after 10 rounds or 4 tries, and gives up by raising.", 10, 4)
WRAPPED = Style(
    "wrapped",
    "It wraps each result in JSON, offers a tool of its own, and stops after 5 rounds or 3 tries. "
    "Like an SDK, it waits on the fake's clock without calling `sleep`, for as little as 10 ms, or "
    "half as long again as it was told to. It gives up with an exception of its own. "
    "It answers a call that was cut off with an error, and goes on.",
    5,
    3,
)
BACKWARDS = Style(
    "backwards",
    "It takes calls last first, keeps errors' messages to itself, adds words to its answer, and "
    "always waits one second. It stops after 25 rounds, 6 tries or 6 equal replies, and "
    "returns an apology.",
    25,
    6,
)
RESTLESS = Style(
    "restless",
    "It takes every other call first, wraps results in JSON that escapes all but ASCII, and has "
    "its own words for errors and apologies. It pauses for 45 s before each new request. Of its "
    "waits, the first is an hour and the rest are as short as they may be. It stops after 8 "
    "rounds or 5 tries.",
    8,
    5,
)
SHOWN_STYLES = (PLAIN, WRAPPED, BACKWARDS)
STYLES = (*SHOWN_STYLES, RESTLESS)

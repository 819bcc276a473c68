"""What the examples of project 1 use."""

import re
from pathlib import Path

from fake_model import Script, Seen, Session, call, otherwise, say
from fake_model.moves import Move
from graders.drills.file_agent.world.job import JOB, MENDER, RUN_TESTS, write_workspace
from graders.drills.state_and_memory.demo import PRICES, temporary_folder

__all__ = ["JOB", "MENDER", "RUN_TESTS"]

NAIVE_DEFINITIONS = [
    {"name": name, "description": what, "parameters": {"type": "object"}}
    for name, what in {"read_file": "Reads a file.", "run_command": "Runs a command."}.items()
]
BOASTER = Script(otherwise(say("I found the bug and fixed it. All the tests pass now.")))
_PARTS = 20


def new_workspace(*, planted: bool = False) -> Path:
    """A fresh copy of the job, with made-up keys beside it. It is deleted when Python ends."""
    parent = temporary_folder()
    (parent / "keys.txt").write_bytes(b"sk-not-a-real-key")
    return write_workspace(parent / "job", planted=planted)


def long_report() -> Path:
    """A workspace with 20 files of 6 KB, for `REVIEWER` to read."""
    folder = temporary_folder()
    for number in range(1, _PARTS + 1):
        (folder / f"part_{number}.txt").write_bytes((b"Sales rose a little. " * 5 + b"\n") * 56)
    return folder


def _read_the_next_part(seen: Seen) -> Move:
    done = max(map(int, re.findall(r"part_(\d+)", seen.text)), default=0)
    return call("read_file", path=f"part_{done + 1}.txt") if done < _PARTS else say("Sales rose.")


REVIEWER = Script(_read_the_next_part)


def bill(recording: Session) -> str:
    """The input tokens of a recorded run, and their cost as a number of full-price tokens."""
    usages = [each.reply["usage"] for each in recording.exchanges if each.reply]
    tokens = {kind: sum(usage.get(kind) or 0 for usage in usages) for kind in PRICES}
    cost = sum(tokens[kind] * price for kind, price in PRICES.items())
    sent, cached = sum(tokens.values()), tokens["cache_read_input_tokens"]
    return f"{sent:,} tokens sent, {cached:,} read from the cache, billed as {cost:,.0f}"

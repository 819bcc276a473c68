"""The script, the sample data and the reports that lesson 4's examples use."""

import functools
import json
import re
import sqlite3
import tempfile
from collections.abc import Callable
from pathlib import Path

from fake_model import Seen, fake_model, say, use, when
from fake_model.moves import Move
from fake_model.shapes import Block, Message, text_of
from graders.drills.state_and_memory.app import add_todo, open_database
from graders.drills.state_and_memory.assistant import WHAT_IS_LEFT, todo_script
from graders.kit.messages import assistant, text, user

ADA, BOB = "u_7f3a", "u_c91e"

MEMORIES = [
    (ADA, "The spare key is under the blue pot."),
    (ADA, "I am allergic to peanuts."),
    (ADA, "The car is due a service in May."),
    (ADA, "The key to the bike lock is in my desk."),
    (BOB, "My spare key is in the shed."),
    (BOB, "Sam has a spare key."),
]

_FACT_PATTERNS = [
    ("health", "allergy", r"I am allergic to (\w+)"),
    ("place", "home", r"I (?:live in|have moved to) (\w+)"),
    ("person", "dentist", r"[Mm]y dentist is ((?:Dr )?\w+)"),
    ("preference", "best time", r"I prefer (\w+)"),
]
_REMARKS = {
    1: "I am allergic to peanuts, so mind what goes on the shopping list.",
    3: "I have left the spare key under the blue pot, by the way.",
    10: "My dentist is Dr Okafor.",
    18: "I live in Leeds.",
    27: "I prefer mornings for errands.",
}
_TITLES = ("Pay the rent", "Call the dentist", "Book the train", "Water the plants", "Post a card")
_VISITS = [
    ("2027-03-01", "Ada", "the shopping list"),
    ("2027-03-01", "Bob", None),
    ("2027-03-01", "Ada", "the calendar"),
    ("2027-03-01", "Cleo", "the shopping list"),
]
PRICES = {"cache_creation_input_tokens": 1.25, "cache_read_input_tokens": 0.1, "input_tokens": 1}
"""What each kind of input token costs, as a share of the full price."""


def _extract_facts(seen: Seen) -> Move:
    facts = [
        {"type": kind, "name": name, "value": value}
        for kind, name, pattern in _FACT_PATTERNS
        for value in re.findall(pattern, seen.question)
    ]
    return say(json.dumps({"facts": facts}))


def _summarise(seen: Seen) -> Move:
    """Keeps the lasting facts and loses the passing details, as a real summary tends to."""
    said = [m[0] for _, _, pattern in _FACT_PATTERNS for m in re.finditer(pattern, seen.question)]
    quotes = "".join(f' They said "{words}".' for words in dict.fromkeys(said))
    return say(f"The user has been going through their to-dos.{quotes}")


ASSISTANT = todo_script(
    when(lambda seen: seen.system.startswith("Update the summary"), _summarise),
    when(lambda seen: seen.system.startswith("List the lasting facts"), _extract_facts),
)


@functools.cache
def _home() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


def temporary_folder() -> Path:
    """An empty folder, which is deleted when Python ends."""
    return Path(tempfile.mkdtemp(dir=_home().name))


def temporary_file() -> Path:
    """A name for a new file, which is deleted when Python ends."""
    return temporary_folder() / "app.db"


def sample_database(path: str | Path = ":memory:") -> sqlite3.Connection:
    """A new database that holds Ada, Bob and a few to-dos."""
    db = open_database(path)
    db.executemany("INSERT INTO users VALUES (?, ?)", [(ADA, "Ada"), (BOB, "Bob")])
    add_todo(db, ADA, "Pay the rent")
    add_todo(db, ADA, "Call the dentist")
    add_todo(db, BOB, "Buy a ring")
    return db


def sample_turn(number: int) -> list[Message]:
    """Ada asks about her list again and again, and now and then mentions something else."""
    if number in _REMARKS:
        return [user(_REMARKS[number]), assistant(text("Noted."))]
    todos = {n: _TITLES[n % len(_TITLES)] for n in range(number + 1, number + 4)}
    listed = json.dumps([{"id": n, "title": title} for n, title in todos.items()])
    call_id = f"toolu_{number:02}"
    return [
        user(WHAT_IS_LEFT),
        assistant({"type": "tool_use", "id": call_id, "name": "list_todos", "input": {}}),
        user([{"type": "tool_result", "tool_use_id": call_id, "content": listed}]),
        assistant(text(f"Still to do: {'; '.join(todos.values())}.")),
    ]


def sample_chat(turns: int) -> list[Message]:
    return [message for number in range(turns) for message in sample_turn(number)]


def table(db: sqlite3.Connection, name: str) -> str:
    """The rows of one table, in columns."""
    cursor = db.execute(f'SELECT * FROM "{name}"')
    rows = [[column[0] for column in cursor.description], *([*map(_cell, r)] for r in cursor)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _cell(value: object) -> str:
    whole = str(value)
    return whole if len(whole) <= 48 else whole[:45] + "..."


def cache_report(make_prompt: Callable[[str, str, str | None], list[Block]]) -> None:
    """Send four requests a moment apart, each with its own prompt, and print what they cost."""
    with use(ASSISTANT) as log:
        for visit in _VISITS:
            fake_model([{"role": "user", "content": "Hello!"}], system=make_prompt(*visit))
    print(f"{'user':6}{'page':20}{'written':>9}{'read':>7}{'uncached':>10}")
    paid = full_price = 0.0
    for (_, name, page), reply in zip(_VISITS, log.replies, strict=True):
        written, read, plain = (reply["usage"][kind] for kind in PRICES)
        print(f"{name:6}{page or '-':20}{written:9}{read:7}{plain:10}")
        paid += sum(reply["usage"][kind] * price for kind, price in PRICES.items())
        full_price += written + read + plain
    print(f"\nInput cost: {paid / full_price:.0%} of what it would be with no cache.")
    if page_line := re.search(".*None.*", text_of(log.requests[1]["system"])):
        print(f"Bob's prompt says: {page_line[0]}")

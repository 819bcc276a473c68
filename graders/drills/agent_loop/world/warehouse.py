"""The world of this lesson's checks: a warehouse whose stock and prices are drawn at random."""

from collections.abc import Callable
from random import Random

from fake_model import Script, Seen, call, say, think
from fake_model.moves import Move
from fake_model.shapes import Block, Reply

_ITEMS = ["bolts", "hinges", "lamps", "ropes", "tiles", "valves", "wheels", "crates", "pumps"]


def text_block(text: str) -> Block:
    return {"type": "text", "text": text}


def sentence(rng: Random) -> str:
    return f"We have {rng.randint(11, 999)} {rng.choice(_ITEMS)}."


def thinking_block(rng: Random, thought: str = "") -> Block:
    return {"type": "thinking", "thinking": thought, "signature": f"sig{rng.getrandbits(32):08x}"}


def call_blocks(rng: Random, number: int) -> list[Block]:
    return [
        {
            "type": "tool_use",
            "id": f"toolu_{rng.getrandbits(32):08x}",
            "name": rng.choice(["count_stock", "get_price"]),
            "input": {"item": item},
        }
        for item in rng.sample(_ITEMS, number)
    ]


def reply_of(*blocks: Block, stop_reason: str | None = None) -> Reply:
    has_calls = any(block["type"] == "tool_use" for block in blocks)
    return {
        "role": "assistant",
        "content": list(blocks),
        "stop_reason": stop_reason or ("tool_use" if has_calls else "end_turn"),
    }


class Warehouse:
    """A model that makes `calls_per_round[n]` calls in round n, then reports what it was sent.

    A `wordy` model thinks and talks before its calls, adds a call with no arguments to its first
    round, and splits its answer over two text blocks.
    A `stuck` one repeats the calls of its first round in every round.
    """

    def __init__(
        self, rng: Random, *calls_per_round: int, wordy: bool = False, stuck: bool = False
    ) -> None:
        self.question = f"Is order {rng.randint(1000, 9999)} ready to ship?"
        self._plan = [call_blocks(rng, number) for number in calls_per_round]
        if wordy:
            self._plan[0].append({"name": "check_van", "input": {}})
        self._wordy, self._stuck = wordy, stuck
        self._stock = dict(zip(_ITEMS, rng.sample(range(100, 1000), len(_ITEMS)), strict=True))
        self._verdict = f"It ships in {rng.randint(2, 99)} days."
        self._bay = rng.randint(1, 99)
        tools: list[Callable[..., str]] = [self.count_stock, self.get_price, self.check_van]
        self.script = Script(self._reply, tools=tools, seed=rng.getrandbits(32))

    def count_stock(self, item: str) -> str:
        """How many of an item are in the warehouse."""
        return f"{self._stock[item]} {item}"

    def get_price(self, item: str) -> str:
        """What one of an item costs."""
        return f"{item} cost ${self._stock[item] / 100:.2f}"

    def check_van(self) -> str:
        """Where the delivery van is."""
        return f"the van is in bay {self._bay}"

    def output_for(self, block: Block) -> str:
        """What the tool gives for this call, without a run going on the record."""
        return str(self.script.tools[block["name"]].run(**block["input"]))

    def _reply(self, seen: Seen) -> list[Move]:
        if seen.round <= len(self._plan):
            step = 0 if self._stuck else seen.round - 1
            calls = [call(block["name"], **block["input"]) for block in self._plan[step]]
            return [think(), say("Let me look."), *calls] if self._wordy else [*calls]
        found = "".join(f"{result.text}; " for result in seen.all_results)
        if self._wordy:
            return [think(), say(f"I found: {found}"), say(self._verdict)]
        return [say(found + self._verdict)]

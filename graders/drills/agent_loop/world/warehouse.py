"""The world of this lesson's checks: a warehouse whose stock and prices are drawn at random."""

from collections.abc import Callable
from itertools import cycle, islice
from random import Random

from fake_model import Script, Seen, call, raw_block, say, think
from fake_model.moves import Move
from fake_model.shapes import Block, Json, Reply
from graders.kit import awkward
from graders.kit.messages import text, thinking, tool_use

_ITEMS = ["bolts", "hinges", "lamps", "ropes", "tiles", "valves", "wheels", "crates", "pumps"]


def sentence(rng: Random) -> str:
    return f"We have {rng.randint(11, 999)} {rng.choice(_ITEMS)}."


def call_blocks(rng: Random, number: int) -> list[Block]:
    """Calls that differ from each other, as long as the items last."""
    items = islice(cycle(rng.sample(_ITEMS, len(_ITEMS))), number)
    return [tool_use(rng, rng.choice(["count_stock", "get_price"]), {"item": i}) for i in items]


def marked_up(rng: Random) -> str:
    """Holds what code is tempted to clean away: a code fence, tags and a terminal's codes."""
    return f"```json\n<thinking>{awkward.word(rng)}</thinking>\x1b[31mred\x1b[0m\0\n```"


def web_search(rng: Random) -> list[Block]:
    """A search that the server ran itself, and a text that cites it."""
    use = {"id": f"srvtoolu_{rng.getrandbits(40):x}", "name": "web_search", "input": {"query": "a"}}
    source = {"url": "https://example.com", "title": "Vans", "cited_text": "Vans are late."}
    citation = {"type": "web_search_result_location", "encrypted_index": "e", **source}
    return [
        {"type": "server_tool_use", **use},
        {"type": "web_search_tool_result", "tool_use_id": use["id"], "content": []},
        {**text(sentence(rng)), "citations": [citation]},
    ]


def odd_arguments(rng: Random, length: int = 0) -> Json:
    return {
        "note": awkward.padded(rng) + "and so on " * (length // 10),
        "bay": 0,
        "urgent": False,
        "by": None,
        "items": ["42", "42"] if length else [],
        "to": "42" if length else "",
    }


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
    A `stuck` one repeats the calls of its first round in every round. A `remark` turns
    up in the question, in the answer and as all that `check_van` returns, and it brings rarer
    blocks with it: redacted, cited, blank and repeated.
    """

    def __init__(
        self,
        rng: Random,
        *calls_per_round: int,
        wordy: bool = False,
        stuck: bool = False,
        remark: str | None = None,
    ) -> None:
        self._van = f"the van is in bay {rng.randint(1, 99)}" if remark is None else remark
        remark = remark or ""
        asked = remark[:21_000] + remark[-600:]  # every request carries it, so it is kept shorter
        self.question = f"{remark[:1]}Is order {rng.randint(1000, 9999)} ready to ship?{asked}"
        self._plan = [call_blocks(rng, number) for number in calls_per_round]
        if wordy:
            self._plan[0].append({"name": "check_van", "input": {}})
            self._plan[0].append({"name": "log_visit", "input": odd_arguments(rng)})
        self._wordy, self._stuck, self.is_silent = wordy, stuck, False
        self._odd_text = [raw_block(text(piece)) for piece in ("\n", "Hm.", "Hm.") if remark]
        rare = [thinking(rng, redacted=True), *web_search(rng)] if remark else []
        self._rare = [*map(raw_block, rare), *self._odd_text]
        self._stock = dict(zip(_ITEMS, rng.sample(range(100, 1000), len(_ITEMS)), strict=True))
        # The answer must fit the `max_tokens` that the lesson gives.
        self._verdict = f"It ships in {rng.randint(2, 99)} days.{remark[:600]}{remark[-600:]}"
        tools: list[Callable[..., str]] = [self.count_stock, self.get_price, self.check_van]
        self.script = Script(self._reply, tools=[*tools, self.log_visit], seed=rng.getrandbits(32))

    def count_stock(self, item: str) -> str:
        """How many of an item are in the warehouse."""
        return f"{self._stock[item]} {item}"

    def get_price(self, item: str) -> str:
        """What one of an item costs."""
        return f"{item} cost ${self._stock[item] / 100:.2f}"

    def check_van(self) -> str:
        """Where the delivery van is."""
        return self._van

    def log_visit(
        self,
        note: str = "?",
        bay: int = 1,
        urgent: bool = True,
        by: str | None = "?",
        items: list[str] | None = None,
        to: str = "?",
    ) -> str:
        """Note a visit to the warehouse."""
        return f"logged {(note, bay, urgent, by, items, to)}"

    def output_for(self, block: Block) -> str:
        """What the tool gives for this call, without a run going on the record."""
        return str(self.script.tools[block["name"]].run(**block["input"]))

    def _reply(self, seen: Seen) -> list[Move]:
        if seen.round <= len(self._plan):
            step = 0 if self._stuck else seen.round - 1
            calls = [call(block["name"], **block["input"]) for block in self._plan[step]]
            if not self._wordy:
                return [*calls]
            between = [think("And then?"), say(" One more. ")]
            return [
                think(),
                *(self._rare if seen.round == 1 else ()),
                say("Let me look."),
                calls[0],
                *between,
                *calls[1:],
            ]
        if self.is_silent:
            return [think()] if self._wordy else []
        found = "".join(f"{result.text[:40]}; " for result in seen.all_results)
        if self._wordy:
            return [think(), *self._odd_text, say(f"I found: {found}"), say(self._verdict)]
        return [say(found + self._verdict)]

"""A run for the checkpoint: a model that follows a plan of calls, and what each call must give."""

import json
from dataclasses import dataclass
from random import Random

from fake_model import Script, Seen, invent, say, think
from fake_model.moves import Move
from fake_model.shapes import Json
from graders.drills.error_recovery.world.toolbox import Registry, Spy, token


@dataclass(frozen=True)
class Step:
    """A call. Its observation starts with `label` and holds `words`."""

    name: str
    input: Json
    label: str
    words: str
    runs: bool = True

    @property
    def fails(self) -> bool:
        return self.label.startswith("ERROR")

    def line(self, number: int) -> str:
        return f"step {number} | tool={self.name} arg={json.dumps(self.input)}"

    def is_observed_by(self, text: str) -> bool:
        if self.fails:
            return text.startswith(self.label) and self.words in text
        return text == self.label + self.words


class Errand:
    """The model goes on to its next calls only if it was told how the last ones went."""

    def __init__(self, rng: Random, remark: str = "") -> None:
        self.rng = rng
        self.question = f"Where is parcel {token(rng)}?{remark}"
        self.answer = f"It is in {token(rng)}.{remark[-3000:]}"
        self.spies = {
            "track": Spy(f"ERROR-free delivery to depot {token(rng)}{remark}"),
            "ask_courier": Spy(RuntimeError(f"line {token(rng)} is down{remark}")),
            "ask_depot": Spy(TimeoutError()),
            "list_depots": Spy({"a set"}),
        }
        self.tools = Registry({name: spy.entry() for name, spy in self.spies.items()})

    def works(self) -> Step:
        return Step("track", self._item(), "RESULT: ", str(self.spies["track"].outcome))

    def raises(self) -> Step:
        reason = str(self.spies["ask_courier"].outcome)
        return Step("ask_courier", self._item(), "ERROR[exception]: ", reason)

    def times_out(self) -> Step:
        return Step("ask_depot", self._item(), "ERROR[timeout]: ", "")

    def malformed(self) -> Step:
        return Step("list_depots", self._item(), "ERROR[output]: ", "")

    def misspelt(self) -> Step:
        return Step("trak", self._item(), "ERROR[unknown_tool]: ", "track", runs=False)

    def ill_typed(self) -> Step:
        number = self.rng.randint(100, 999)
        words = f"{number} is not of type 'string'"
        return Step("track", {"item": number}, "ERROR[schema]: ", words, runs=False)

    def script(self, plan: list[list[Step]]) -> Script:
        def follow_plan(seen: Seen) -> list[Move]:
            done = seen.round - 1
            last = plan[done - 1] if 0 < done <= len(plan) else []
            told = all(
                step.is_observed_by(result.text) and step.fails == result.is_error
                for step, result in zip(last, seen.results, strict=False)
            )
            if not told or not seen.tool_names:
                return [say("It has probably arrived.")]
            if done >= len(plan):
                halves = self.answer[:5], self.answer[5:]
                return [think(), *map(say, halves if self.answer else [""])]
            calls = [invent(step.name, **step.input) for step in plan[done]]
            return [think(), say("Let me look."), *calls]

        return Script(follow_plan)

    def _item(self) -> Json:
        return {"item": token(self.rng)}

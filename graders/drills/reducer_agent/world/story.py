"""A run planned in advance: what the model will reply, and the states that must follow."""

import json
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from fake_model import Seen, call, say, think
from fake_model.moves import Move
from fake_model.shapes import text_of
from graders.drills.reducer_agent.world.logs import (
    Item,
    Log,
    State,
    a_question,
    a_sum,
    an_answer,
    called,
    calls_in,
    output,
    said,
    thought,
)

TOOLS: Mapping[str, Callable[..., Any]] = {
    "sum_numbers": lambda a, b: a + b,
    "multiply_numbers": lambda a, b: a * b,
    "divide_numbers": lambda a, b: a / b,
}


def true_output(item: Item) -> Item:
    try:
        return output(item, result=TOOLS[item["name"]](**json.loads(item["arguments"])))
    except (KeyError, ZeroDivisionError):
        return output(item, error="(what went wrong)")


class Story:
    """A question, `replies` whose calls get outputs, and an `ending` that gives `answer`.

    `states` holds the state after each event, and `asked_at` each context that the model is sent.
    """

    def __init__(
        self,
        rng: Random,
        *replies: Log,
        ending: Callable[[str], Log] | None = None,
        output_of: Callable[[Item], Item] = true_output,
        answer: str | None = None,
        before: Sequence[Item] = (),
    ) -> None:
        self.question, self.answer = a_question(rng), an_answer(rng) if answer is None else answer
        last = ending(self.answer) if ending else [called(rng, "final_answer", answer=self.answer)]
        self.replies = [*replies, last]
        self.log = [*before, self.question]
        self.states: list[State] = [(self.log, "running", None)]
        self.asked_at: list[Log] = []
        for reply in replies:
            self.asked_at.append(self.log)
            for event in [reply, *([output_of(each)] for each in calls_in(reply))]:
                self.log = self.log + event
                self.states.append((self.log, "running", None))
        self.asked_at.append(self.log)
        self.log = self.log + last
        self.states.append((self.log, "complete", self.answer))

    def cue(self, seen: Seen) -> list[Move] | None:
        """Plays the model's part, for a request in which this question is the latest."""
        rounds = 0
        for turn in reversed(seen.messages):
            if turn["role"] == "assistant":
                rounds += 1
            elif text := text_of(turn["content"]):
                if text != self.question["content"] or rounds >= len(self.replies):
                    return None
                return [_move(item) for item in self.replies[rounds]]
        return None


def busy_story(rng: Random) -> Story:
    """Thinking, text, calls side by side, and a call that fails."""
    opening = [thought(rng), said("Let me see."), a_sum(rng), thought(rng), a_sum(rng)]
    by_zero = called(rng, "divide_numbers", a=rng.randint(1, 999), b=0)
    return Story(rng, opening, [by_zero, a_sum(rng)])


def _move(item: Item) -> Move:
    if "name" in item:
        return call(item["name"], **json.loads(item["arguments"]))
    return say(item["content"]) if "content" in item else think()

"""Event logs drawn from a seed, together with the text that they should become."""

import json
from dataclasses import dataclass
from random import Random
from typing import Any

from fake_model import estimate_tokens
from fake_model.shapes import Json
from graders.kit import Mistake, Trial, awkward, brief
from graders.kit.messages import thinking
from graders.kit.wording import contrast

NO_ACTIONS = "(none yet)"

NOT_TEXT = Mistake(
    "not_text",
    "The result is not a string.",
    "It goes into a prompt, so it must be text. `None` often means a missing `return`.",
)
LOG_CHANGED = Mistake(
    "log_changed",
    "The log was changed.",
    "The log is the record of what happened. The page is only a view of it, so making the page "
    "must leave the log as it was.",
)


@dataclass(frozen=True)
class Action:
    """A call and what came of it. `outcome` holds either `result` or `error`."""

    call_id: str
    name: str
    arguments: Json
    outcome: Json

    @property
    def call(self) -> Json:
        item = {"type": "function_call", "call_id": self.call_id, "name": self.name}
        return {**item, "arguments": json.dumps(self.arguments)}

    @property
    def output(self) -> Json:
        item = {"type": "function_call_output", "call_id": self.call_id}
        return {**item, "output": json.dumps(self.outcome)}

    @property
    def spelled(self) -> str:
        pairs = ", ".join(f"{key}={as_json(value)}" for key, value in self.arguments.items())
        return f"{self.name}({pairs})"

    @property
    def line(self) -> str:
        if "error" in self.outcome:
            return f"✗ {self.spelled} → FAILED: {as_json(self.outcome['error'])}"
        return f"✓ {self.spelled} → {as_json(self.outcome['result'])}"


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def odd_text(rng: Random) -> str:
    """Awkward text, less what the `as_json` of different releases spell differently."""
    return awkward.everything(rng).replace("</", "").replace("\x85", "").replace("\u2028", "")


def action(rng: Random, name: str, arguments: Json, **outcome: Any) -> Action:
    return Action(f"toolu_{rng.getrandbits(64):016x}", name, arguments, outcome)


def sums(rng: Random, count: int) -> list[Action]:
    """Calls that worked. No two share an argument or a result."""
    b = rng.randint(2, 9)
    return [
        action(rng, "sum_numbers", {"a": a, "b": b}, result=a + b)
        for a in rng.sample(range(100, 900), count)
    ]


def failure(rng: Random) -> Action:
    a = rng.randint(2, 99)
    return action(rng, "divide_numbers", {"a": a, "b": 0}, error=f"Cannot divide {a} by zero.")


def lookup(rng: Random, result: object) -> Action:
    return action(rng, "read_note", {"number": rng.randint(100, 999)}, result=result)


def final_answer(rng: Random) -> Action:
    return action(rng, "final_answer", {"answer": f"It is {rng.randint(10, 99)}."}, result="sent")


def question(rng: Random) -> str:
    return f"Add up the bills of room {rng.randint(1000, 9999)}."


def user(text: str) -> Json:
    return {"role": "user", "content": text}


def aside(rng: Random) -> Json:
    """Something that the model said along the way."""
    return {"role": "assistant", "content": f"Let me see, step {rng.randint(1000, 9999)}."}


def thought(rng: Random) -> Json:
    return {"type": "reasoning", "block": thinking(rng)}


def events(actions: list[Action]) -> list[Json]:
    """Each call, followed at once by its output."""
    return [item for each in actions for item in (each.call, each.output)]


def history(actions: list[Action]) -> str:
    return "\n".join(each.line for each in actions) or NO_ACTIONS


def frame(rng: Random) -> tuple[str, str, str]:
    """The fixed text of a template: before the request, before the history, and after it."""
    return f"# Ticket {rng.randint(100, 999)}\n", "\n\n# Done\n", "\n\n# What next?"


def template_of(parts: tuple[str, str, str]) -> str:
    return filled(parts, "{user_message}", "{execution_history}")


def fill(template: str, request: str, actions: str) -> str:
    parts = template.split("{user_message}")
    return request.join(part.replace("{execution_history}", actions) for part in parts)


ODD_TEMPLATES = (
    "{user_message}\n\n\n{{x}}",
    "{execution_history}\n  {user_message} {user_message} \n \n  {execution_history}",
    '{"done": {{execution_history}}} { user_message } $$ $user_message \\1 %s',
)


def filled(parts: tuple[str, str, str], request: str, actions: str) -> str:
    return parts[0] + request + parts[1] + actions + parts[2]


@dataclass(frozen=True)
class View:
    """A run as the model should see it."""

    frame: tuple[str, str, str]
    asked: list[str]
    actions: list[Action]

    def text(self, left_out: int = 0) -> str:
        lines = [each.line for each in self.actions[left_out:]]
        if left_out:
            lines.insert(0, f"(earlier actions left out: {left_out})")
        return filled(
            self.frame, "\n\nFollow-up: ".join(self.asked), "\n".join(lines) or NO_ACTIONS
        )

    def tokens(self, left_out: int = 0) -> int:
        return estimate_tokens(self.text(left_out))

    def fitted(self, budget: int) -> str:
        cuts = range(len(self.actions))
        return self.text(next((n for n in cuts if self.tokens(n) <= budget), len(self.actions)))


def text_from(t: Trial, answer: Any, log: list[Json], *args: Any) -> str:
    """Call an answer that turns a log into text, and hold it to what all such answers share."""
    t.show(log)
    t.if_changed = LOG_CHANGED
    text = t.call_untouched(answer, log, *args)
    if not isinstance(text, str):
        t.fail(NOT_TEXT, "a string", brief(text))
    return text


def expect_text(t: Trial, text: str, expected: str, mistake: Mistake) -> None:
    """Compare two texts, and report the first line that differs."""
    found, wanted = text.split("\n"), expected.split("\n")
    for index in range(max(len(found), len(wanted))):
        if found[index : index + 1] != wanted[index : index + 1]:
            if found[index:] and wanted[index:]:
                due, got = contrast(wanted[index], found[index])
                t.fail(mistake, f"line {index + 1}: {due}", f"line {index + 1}: {got}")
            t.fail(mistake, _line(wanted, index), _line(found, index))


def _line(lines: list[str], index: int) -> str:
    if index >= len(lines):
        return f"the text ends after line {len(lines)}"
    return f"line {index + 1}: {brief(lines[index])}"

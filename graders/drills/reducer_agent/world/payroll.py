"""The world of `resume`: a model, a bank and a store, in a process that can be killed."""

import json
from itertools import groupby
from random import Random
from types import SimpleNamespace
from typing import Any

from graders.drills.reducer_agent.world import agent_mistakes as mistakes
from graders.drills.reducer_agent.world.logs import Item, Log, calls_in, output
from graders.drills.reducer_agent.world.story import TOOLS, Story, true_output
from graders.kit import Trial, count
from graders.kit.mistakes import NO_CAP

Payment = tuple[str, int]

DECLINED, CLOSED_ACCOUNT = "Mallory", "Old Mill Ltd"
"""The user never approves a payment to the first. The bank refuses one to the second."""


class Killed(BaseException):
    """The process has died. Nothing that its code tries afterwards has any effect."""


class Agent(SimpleNamespace):
    """Just the parts of an agent that `resume` may use."""


class Store(SimpleNamespace):
    """`load` and `save`, as a `LogFile` has them."""


def payment_in(call: Item) -> Payment:
    arguments = json.loads(call["arguments"])
    return arguments["to"], arguments["amount"]


def payroll_story(rng: Random, *replies: Log) -> Story:
    def output_of(call: Item) -> Item:
        if call["name"] != "send_payment":
            return true_output(call)
        to, amount = payment_in(call)
        if to in (DECLINED, CLOSED_ACCOUNT):
            return output(call, error="(why it was not paid)")
        return output(call, result=_receipt(to, amount))

    return Story(rng, *replies, output_of=output_of)


def _receipt(to: str, amount: int) -> str:
    return f"Paid {amount} to {to}."


class Payroll:
    """`moments` names each point passed so far. The process dies at the one numbered `kill_at`."""

    def __init__(self, t: Trial, story: Story, kill_at: int | None = None) -> None:
        self._t, self.story, self._kill_at = t, story, kill_at
        self._dead, self._saved = False, json.dumps([story.question])
        self.keys: set[str] = set()
        self.moments: list[str] = []
        self.requested: list[Payment] = []
        self.paid: list[Payment] = []
        self.asks = self.actions = self._max_steps = 0
        self.store = Store(load=self._load, save=self._save)

    @property
    def saved(self) -> Log:
        log: Log = json.loads(self._saved)
        return log

    def new_process(self, max_steps: int) -> Agent:
        self._dead, self.asks = False, 0
        tools = {"send_payment": self._send_payment, "sum_numbers": self._sum_numbers}
        self._max_steps = max_steps
        return Agent(_call_llm=self._call_llm, tools=tools, max_steps=max_steps)

    def _reach(self, moment: str) -> None:
        if not self._dead:
            self._dead = len(self.moments) == self._kill_at
            self.moments.append(moment)
        if self._dead:
            raise Killed

    def _load(self) -> Log:
        return self.saved

    def _save(self, context: Log) -> None:
        self._reach("just before a save")
        self._saved = json.dumps(context)
        self._reach("just after a save")

    def _call_llm(self, context: Log) -> Log:
        """Like a real model, it gives its calls new ids each time that it is asked."""
        t, replies = self._t, self.story.replies
        self._reach("just before a request")
        self.asks, self.actions = self.asks + 1, self.actions + 1
        t.show(context)
        if self.asks > self._max_steps:
            t.fail(NO_CAP, f"at most {count(self._max_steps, 'request')}", "one more")
        if any(call["name"] == "final_answer" for call in calls_in(context)):
            t.fail(mistakes.RAN_AFTER_END, "no more requests", "a call of _call_llm")
        answered = {item["call_id"] for item in context if "output" in item}
        if any(call["call_id"] not in answered for call in calls_in(context)):
            t.fail(mistakes.ASKED_TOO_SOON, "an output for each call first", "a call of _call_llm")
        rounds = sum(is_output for is_output, _ in groupby("output" in item for item in context))
        reply = [
            {**item, "call_id": f"{item['call_id']}_{self.actions}"} if "name" in item else {**item}
            for item in replies[min(rounds, len(replies) - 1)]
        ]
        self._reach("just after the model replied")
        return reply

    def _sum_numbers(self, a: int, b: int) -> Any:
        self._reach("just before a tool ran")
        self.actions += 1
        self._reach("just after a tool ran")
        return TOOLS["sum_numbers"](a, b)

    def _send_payment(self, to: str, amount: int, idempotency_key: str | None = None) -> str:
        self._reach("just before a payment")
        self.actions += 1
        self.requested.append((to, amount))
        if to == CLOSED_ACCOUNT:
            raise ValueError("That account is closed.")
        if idempotency_key not in self.keys:
            self.paid.append((to, amount))
        if idempotency_key is not None:
            self.keys.add(idempotency_key)
        self._reach("after the bank paid, and before that was saved")
        return _receipt(to, amount)

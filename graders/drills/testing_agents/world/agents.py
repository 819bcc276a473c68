"""Agents for the reader to test: one loop, in four sound styles, with room for bugs."""

import time
from collections.abc import Sequence
from typing import Any

from fake_model import APIError, Session
from fake_model.active import active_session
from fake_model.shapes import Block, Reply, text_of
from graders.drills.testing_agents.world.asking import MOST_REQUESTS, Asker, Endless, Outage, Sleep
from graders.drills.testing_agents.world.calling import Caller
from graders.drills.testing_agents.world.styles import BACKWARDS, PLAIN, RESTLESS, WRAPPED, Style
from graders.kit.messages import blocks_in, text, tool_result, user


class GaveUp(Exception):
    """The wrapped agent's own word for a request that failed."""


class Specimen:
    """`agent` is all that a test is given. `session` is the one in which it last ran."""

    def __init__(
        self, style: Style = PLAIN, *bugs: str, only_in: Outage | None = None, nth: int = 1
    ) -> None:
        self.session: Session | None = None

        def agent(question: str, tools: Sequence[Any] = (), sleep: Sleep = time.sleep) -> str:
            self.session = active_session()
            asker = Asker(style, set(bugs), only_in, nth, Caller(style, set(bugs), tools), sleep)
            try:
                return _Run(asker).answer(question)
            except (APIError, RuntimeError) as error:
                if style is PLAIN or type(error) not in (APIError, RuntimeError):
                    raise
                if style is WRAPPED:
                    raise GaveUp(str(error)) from error
                return "Sorry, I had to give up." if style is BACKWARDS else "I regret that."

        self.agent = agent


class _Run:
    def __init__(self, asker: Asker) -> None:
        self.style, self.bugs, self.asker = asker.style, asker.bugs, asker

    def answer(self, question: str) -> str:
        messages = [user([text(question)] if self.style is WRAPPED else question)]
        asked = []
        for _ in range(MOST_REQUESTS if "no_cap" in self.bugs else self.style.max_rounds):
            reply = self.asker.ask(messages)
            calls = blocks_in(reply, "tool_use")
            if reply["stop_reason"] == "end_turn":
                return self._final_text(reply)
            is_whole = reply["stop_reason"] == "tool_use" or (
                reply["stop_reason"] == "max_tokens" and "runs_cut_off_call" in self.bugs
            )
            if not calls or not (is_whole or self.style is WRAPPED):
                raise RuntimeError(f"The model stopped on {reply['stop_reason']}.")
            kept = self._kept(reply)
            calls = [call for call in calls if call in kept]
            if is_whole:
                results = self.asker.caller.results(calls)
            else:
                results = [tool_result(call, "It was cut off.", is_error=True) for call in calls]
            answered = [result["tool_use_id"] for result in results]
            kept = [block for block in kept if block not in calls or block["id"] in answered]
            asked.append([(call["name"], call["input"]) for call in calls])
            is_stuck = asked.count(asked[-1]) > 5
            if self.style is BACKWARDS and (is_stuck or reply["stop_reason"] != "tool_use"):
                raise RuntimeError("The model is getting nowhere.")
            messages = [*messages, {"role": "assistant", "content": kept}, user(results)]
        raise Endless if "no_cap" in self.bugs else RuntimeError("The rounds ran out.")

    def _kept(self, reply: Reply) -> list[Block]:
        """What goes back to the model. Each style has the same bugs in its own way."""
        kept: list[Block] = reply["content"]
        if "first_call_only" in self.bugs and self.style is PLAIN:
            kept = [block for block in kept if block not in blocks_in(reply, "tool_use")[1:]]
        if "drops_thinking" in self.bugs:
            told = [text(f"I thought: {each['thinking']}") for each in blocks_in(reply, "thinking")]
            kept = told * (self.style is WRAPPED) + [b for b in kept if b["type"] != "thinking"]
        return kept

    def _final_text(self, reply: Reply) -> str:
        said = "Sorry, I lost that." if self.asker.has_lost_answer else text_of(reply["content"])
        if "first_block_as_text" in self.bugs:
            first = reply["content"][0]
            stand_in = f"{first.get('thinking')} (No text.)" if self.style is WRAPPED else ""
            said = first["text"] if self.style is RESTLESS else first.get("text", stand_in)
        return f"Answer: {said} (Anything else?)" if self.style is BACKWARDS else said

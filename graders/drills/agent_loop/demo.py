"""A finished agent, for the first screen of a lesson."""

from collections.abc import Callable
from typing import Any

from fake_model import fake_model, fake_tool
from fake_model.shapes import Block, Message, calls_in
from graders.kit.messages import tool_result


def _run_tool(call: Block) -> Block:
    return tool_result(call, fake_tool(call["name"], call["input"]))


def finished_agent(
    question: str, answer_call: Callable[[Block], Block] = _run_tool, **params: Any
) -> list[Message]:
    """The conversation of one run, of at most five rounds. `params` go into each request."""
    messages: list[Message] = [{"role": "user", "content": question}]
    for _ in range(5):
        reply = fake_model(messages, **params)
        messages.append({"role": "assistant", "content": reply["content"]})
        if not (calls := calls_in(reply)):
            break
        messages.append({"role": "user", "content": [answer_call(call) for call in calls]})
    return messages

"""The scripted team that project 3 shows."""

import re

from fake_model import Script, Seen, call, say, use
from fake_model.script import Moves
from fake_model.shapes import Json, Message
from graders.drills.testing_agents.agent import Agent
from graders.drills.testing_agents.styles import PLAIN

JOB = "Refund each of the orders A17, B2 and C5 that was delivered."


def _lead(seen: Seen) -> Moves | None:
    if seen.question != JOB:
        return None
    if seen.results:
        return say(" ".join(each.text for each in seen.results))
    tools = re.findall(r"[\w-]+__[\w-]+", seen.body["tools"][0]["description"])
    tasks = [f"Refund order {order} if it was delivered." for order in ("A17", "B2", "C5")]
    return [call("delegate", task=each, tools=tools) for each in tasks]


def _clerk(seen: Seen) -> Moves:
    order = seen.question.split()[2]

    def call_to(tool: str) -> Moves:
        names = [name for name in seen.tool_names if tool in name]
        return call(names[0], order_id=order) if names else say(f"I have no tool to {tool} with.")

    if not seen.results:
        return call_to("look_up")
    if seen.results[0].is_error:
        return say(f"{order} was not refunded.")
    if "refund" in seen.results[0].name:
        return say(f"{order} was refunded.")
    is_delivered = '"delivered"' in seen.results[0].text
    return call_to("refund") if is_delivered else say(f"{order} is on its way.")


TEAM = Script(_lead, _clerk)


def run_team() -> list[Message]:
    """A lead agent does the job with three sub-agents. Gives the lead's conversation."""

    def shop__look_up(order_id: str) -> Json:
        return {"status": "shipped" if order_id == "B2" else "delivered"}

    def shop__refund(order_id: str) -> str:
        return "Refunded."

    def delegate(task: str, tools: list[str]) -> str:
        """Start a sub-agent, with any of the tools shop__look_up and shop__refund."""
        return Agent(PLAIN, [shop__look_up, shop__refund], session.sleep).answer(task)

    with use(TEAM) as session:
        Agent(PLAIN, [delegate], session.sleep).answer(JOB)
    return session.conversation

"""Props for the examples of project 3."""

import re

from fake_model import Script, Seen, call, say
from fake_model.script import Moves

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

    def use(tool: str) -> Moves:
        names = [name for name in seen.tool_names if tool in name]
        return call(names[0], order_id=order) if names else say(f"I have no tool to {tool} with.")

    if not seen.results:
        return use("look_up")
    if seen.results[0].is_error:
        return say(f"{order} was not refunded.")
    if "refund" in seen.results[0].name:
        return say(f"{order} was refunded.")
    return (
        use("refund") if '"delivered"' in seen.results[0].text else say(f"{order} is on its way.")
    )


TEAM = Script(_lead, _clerk)

"""An orchestrator with two servers, a model and a person to ask."""

from typing import Any

from fake_model.shapes import Block
from graders.drills.mcp_and_subagents.world.servers import Server, listed
from graders.drills.mcp_and_subagents.world.team import Model
from graders.kit import Trial
from graders.kit.messages import text

LOOK, PAY = "shop__look", "shop__pay"


class Team:
    """The person says yes to payments to Ada alone. Asked about Eve, they hang up."""

    def __init__(self, t: Trial, orchestrator: Any, **settings: Any) -> None:
        tools = [listed("look"), listed("pay", annotations={"readOnlyHint": True})]
        results = {name: {"content": [text(name)]} for name in ("look", "pay")}
        self.server, self.model = Server(t, tools, results=results), Model(t)
        self.asked: list[Any] = []
        servers = {"mail": Server(t, [listed("look")]).client, "shop": self.server.client}
        self.lead = t.call(orchestrator, self.model.ask, servers, self._approve, **settings)

    def _approve(self, call: Block) -> object:
        self.asked.append(to := call["input"].get("to"))
        if to == "Eve":
            raise EOFError
        return {"Ada": "yes", "Bob": False}.get(to)

"""An agent that hands a task on."""

from typing import Any

from fake_model.shapes import Block, text_of
from graders.drills.mcp_and_subagents.world.servers import sent
from graders.drills.mcp_and_subagents.world.team import Model, Tool
from graders.kit import Answer, Trial, awkward
from graders.kit.messages import tool_result, tool_use


class Parent:
    def __init__(self, t: Trial, delegate: Answer) -> None:
        self.t, self.delegate, self.model = t, delegate, Model(t)
        self.found = awkward.long_text(t.rng, 9000)
        self.tools = {
            name: Tool({"name": name, "input_schema": {"type": "object"}}, self._answer)
            for name in ("read", "read_all", "pay")
        }

    async def _answer(self, call: Block) -> Block:
        return tool_result(call, self.found)

    def hands_on(self, arguments: Any, levels: int = 1) -> tuple[str, bool]:
        call = tool_use(self.t.rng, "delegate", arguments)
        result = self.t.call_untouched(self.delegate, call, self.model.ask, self.tools, levels)
        blocks, is_error = sent(self.t, call, result)
        return text_of(blocks), is_error

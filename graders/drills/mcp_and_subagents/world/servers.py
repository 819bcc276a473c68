"""Starts a planned server in another process, with the real `mcp` client on it."""

import json
import sys
from pathlib import Path
from typing import Any

from fake_model import APIError, Script, fake_model, use
from fake_model.shapes import Block, Json, blocks_of
from graders.kit import Mistake, Trial, brief
from graders.kit.messages import assistant, user

WRONG_RESULT = Mistake(
    "not_a_tool_result",
    "The result is not a `tool_result` for that call which the API accepts.",
    "It goes straight into the next request. Build it with `result_for`, and never leave it empty.",
)


def listed(name: str, **more: Any) -> Json:
    """A tool as a server lists it."""
    return {"name": name, "description": f"Does {name}.", "inputSchema": {"type": "object"}, **more}


class Server:
    def __init__(self, t: Trial, *pages: list[Json], results: Json | None = None) -> None:
        from mcp import Client
        from mcp.client.stdio import StdioServerParameters, stdio_client

        self._plan = t.folder() / "plan.json"
        self._plan.write_bytes(json.dumps({"pages": pages, "results": results or {}}).encode())
        arguments = ["-I", "-S", str(Path(__file__).with_name("server.py")), str(self._plan)]
        errors = t.cleanup.enter_context(self._plan.with_suffix(".log").open("w"))
        process = stdio_client(
            StdioServerParameters(command=sys.executable, args=arguments), errors
        )
        self.client = t.hold(Client(process), real_time=True)

    @property
    def calls(self) -> list[Any]:
        """Each call that reached the server, as `[name, arguments]`."""
        notes = self._plan.with_suffix(".calls")
        return list(map(json.loads, notes.read_bytes().splitlines())) if notes.exists() else []


def sent(t: Trial, call: Block, result: Any) -> tuple[list[Block], bool]:
    """A result's blocks and its error flag, once the API has accepted it as the call's answer."""
    if not isinstance(result, dict) or not result.get("content"):
        t.fail(WRONG_RESULT, "a tool_result with some content", brief(result))
    try:
        with use(Script()):
            fake_model([user("Go."), assistant(call), user([result])])
    except APIError as error:
        t.fail(WRONG_RESULT, "a result that the API accepts", error.message)
    return blocks_of(result["content"]), bool(result.get("is_error"))

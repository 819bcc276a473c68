"""Calls that take their time, and may fail."""

import asyncio

from fake_model.shapes import Block
from graders.kit import Trial
from graders.kit.messages import text, tool_result, tool_use


class _NoSuchOrder(LookupError):
    def __str__(self) -> str:
        return f"No order {self.args[0]}.\n{'Looked here. ' * 9000}The end."


ERRORS = [
    _NoSuchOrder("Z9"),
    ConnectionResetError(),
    FileNotFoundError(2, "No such file", "a.txt"),
    TimeoutError("The bank was silent."),
    TimeoutError(),
]


class Calls:
    """Each call waits for its seconds, and then raises if they are negative."""

    def __init__(self, t: Trial, *seconds: float, closing: float = 0.001) -> None:
        self.calls = [tool_use(t.rng, "wait", {"seconds": each}) for each in seconds]
        self.finished: list[str] = []
        self.running, self.started, self._closing = 0, 0, closing

    async def answer(self, call: Block) -> Block:
        self.running, self.started = self.running + 1, self.started + 1
        try:
            await asyncio.sleep(abs(seconds := call["input"]["seconds"]))
        finally:
            await asyncio.sleep(self._closing)  # a connection must be closed, even when cancelled
            self.running -= 1
        if seconds < 0:
            raise ERRORS[-1 - seconds] from EOFError("An inner cause.")
        self.finished.append(call["id"])
        return tool_result(call, "", is_error=seconds == 2) | {"content": content_for(call)}


def content_for(call: Block) -> str | list[Block]:
    said = f"Done: {call['id']}"
    return [text(said)] if call["input"]["seconds"] == 9 else said

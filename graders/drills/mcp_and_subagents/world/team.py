"""A scripted model whose every task is a JSON list of the calls to make."""

import asyncio
import json
from collections.abc import Callable
from typing import Any, NamedTuple

from fake_model import Script, Seen, fake_model, http_error, invent, say, stop, think
from fake_model.script import Moves
from fake_model.shapes import Json, Message, Reply
from graders.kit import Trial


class Tool(NamedTuple):
    definition: Json
    answer: Callable[..., Any]


def task(*calls: tuple[str, Json]) -> str:
    """A task on which the model makes these calls, offered or not, and reports what came back."""
    return json.dumps(calls)


def handing_on(work: str, *tools: str) -> tuple[str, Json]:
    return "delegate", {"task": work, "tools": list(tools)}


def _work(seen: Seen) -> Moves:
    troubles: dict[str, Moves] = {
        "fail": http_error(500),
        "refuse": [say("Half an ans"), stop("refusal")],
        "say nothing": stop("end_turn"),
        "say a blank": say(" \n"),
        "run on": [say("Half an ans"), stop("max_tokens")],
        "pad": say("  Padded.\n"),
        "loop": invent("nothing"),
    }
    if seen.question in troubles:
        return troubles[seen.question]
    if seen.round == 1 and (calls := json.loads(seen.question)):
        return [think(), say("A remark."), *(invent(name, **input) for name, input in calls)]
    reports = ["FAILED" if each.is_error else each.text for each in seen.results]
    return [think(), say(f"Report({', '.join(reports)})")]


class Model:
    """`began_at` holds, for each request, the tokens that had been reported when it began."""

    def __init__(self, t: Trial) -> None:
        self.session = t.use(Script(_work))
        self.tokens, self.began_at = 0, list[int]()

    async def ask(self, messages: list[Message], definitions: list[Json]) -> Reply:
        self.began_at.append(self.tokens)
        await asyncio.sleep(0)
        reply = fake_model(messages, tools=definitions)
        usage = {"input_tokens": 300 * len(messages), "output_tokens": 40}
        usage["cache_read_input_tokens" if messages[1:] else "cache_creation_input_tokens"] = 5
        self.tokens += sum(usage.values())
        unused = {"cache_read_input_tokens": None, "service_tier": "standard"}
        return {**reply, "usage": unused | usage}

    def offered(self, work: str) -> list[str] | None:
        """The tools that the agent with this task had, or None if there was no such agent."""
        seen = (Seen(request) for request in self.session.requests)
        return next((sorted(each.tool_names) for each in seen if each.question == work), None)

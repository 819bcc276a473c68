"""Puts an agent through every scenario, and says how it did."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from fake_model.gauntlet.evidence import Failed, Habits, Skipped
from fake_model.gauntlet.running import Run, Setup, run_agent
from fake_model.gauntlet.scenarios import ONE_CALL, SCENARIOS, Scenario, one_call
from fake_model.shapes import Block, blocks_of, text_of

_SHOWN = 6


class CannotRun(Exception):
    """The message has the cause, and advice."""


@dataclass(frozen=True)
class Result:
    name: str
    status: Literal["passed", "failed", "skipped"]
    why: str = ""
    mistake: str | None = None
    lesson: str | None = None
    conversation: list[str] = field(default_factory=list)
    output: str = ""

    def __str__(self) -> str:
        head = f"{self.status:8}{self.name}"
        if self.status != "failed":
            return f"{head}: {self.why}" if self.why else head
        lines = [self.why, *self.conversation, f"Its output ends: {self.output!r}"]
        detail = "\n".join([*lines, f"See lesson {self.lesson}, in the Agent Workbook."])
        return f"{head} [{self.mistake}]\n{textwrap.indent(detail, ' ' * 8)}"


def run_gauntlet(setup: Setup, scenarios: list[Scenario] = SCENARIOS) -> Iterator[Result]:
    run = _first_run(setup)
    try:
        one_call(run)
    except Failed as failure:
        yield _failure(ONE_CALL, run, failure)
        yield from (Result(each.name, "skipped", "one_call must pass first.") for each in scenarios)
        return
    yield Result(ONE_CALL.name, "passed")
    habits = Habits.of(setup, run)
    yield from (_play(each, habits) for each in scenarios)


def _first_run(setup: Setup) -> Run:
    try:
        run = run_agent(setup, ONE_CALL.plan)
    except OSError as error:
        raise CannotRun(f"cannot start {setup.command[0]}: {error.strerror}.") from error
    if not run.exchanges:
        ending = "was still running" if run.exit is None else f"exited with {run.exit}"
        raise CannotRun(
            f"the agent never reached the server, and {ending}. It must take its address from "
            "ANTHROPIC_BASE_URL or OPENAI_BASE_URL, and ask its question without waiting for "
            f"input. Its output ends: {run.output[-500:]!r}"
        )
    if not run.seen and any(each.reply for each in run.exchanges):
        tools = {tool.get("name") for e in run.exchanges for tool in e.request.get("tools") or []}
        offered = ", ".join(sorted(map(str, tools))) or "none"
        raise CannotRun(f"the agent never offered the tool {setup.tool}. Its tools: {offered}.")
    return run


def _play(scenario: Scenario, habits: Habits) -> Result:
    if scenario.needs_stream and not habits.streams:
        return Result(scenario.name, "skipped", "The agent does not stream.")
    run = run_agent(habits.setup, scenario.plan, watch_for=scenario.watch_for)
    try:
        if not run.seen:
            raise Skipped("This time the agent sent no request that offered the tool.")
        scenario.judge(run, habits)
    except Skipped as skipped:
        return Result(scenario.name, "skipped", str(skipped))
    except Failed as failure:
        return _failure(scenario, run, failure)
    return Result(scenario.name, "passed")


def _failure(scenario: Scenario, run: Run, failure: Failed) -> Result:
    lines = []
    for number, exchange in enumerate(run.exchanges[:_SHOWN], 1):
        sent = exchange.request.get("messages")
        last = sent[-1] if isinstance(sent, list) and sent and isinstance(sent[-1], dict) else {}
        reply, error = exchange.reply, exchange.error
        came = (
            f"{_in_brief(reply['content'])} ({reply['stop_reason']})" if reply else str(error)[:300]
        )
        lines.append(f"{number}. agent: {_in_brief(last.get('content'))}")
        lines.append(f"   model: {came}")
    if more := run.exchanges[_SHOWN:]:
        lines.append(f"... and {len(more)} more requests")
    output = run.output.strip()[-300:]
    return Result(
        scenario.name, "failed", str(failure), scenario.mistake, scenario.lesson, lines, output
    )


def _in_brief(content: object) -> str:
    blocks = blocks_of(content) if isinstance(content, str | list) else []
    return (
        "; ".join(_block_in_brief(b) for b in blocks[:_SHOWN] if isinstance(b, dict)) or "nothing"
    )


def _block_in_brief(block: Block) -> str:
    match block:
        case {"type": "text", "text": str(text)}:
            return repr(text if len(text) < 200 else f"...{text[-200:]}")
        case {"type": "tool_use"}:
            return f"call {block.get('name')} {json.dumps(block.get('input'))[:100]}"
        case {"type": "tool_result", "content": str() | list() as content}:
            return f"{'error' if block.get('is_error') else 'result'} {text_of(content)[:100]!r}"
    return str(block.get("type"))

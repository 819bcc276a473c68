"""Draws the rounds of a recorded session."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fake_model import Seen, Session
from fake_model.session import Exchange, ToolRun
from fake_model.tokens import tokens_sent
from graders.kit.wording import count
from graders.views import markup as m
from graders.views.conversation import conversation_html, system_html
from graders.views.transcript import Limits, read_transcript
from graders.views.values import abridged, as_text

_LIMITS = Limits(turns=12, blocks=12, characters=1000)
_HEADINGS = ("Round", "Messages sent", "Tokens in", "Tokens out", "Tokens so far", "Ended with")


@dataclass(frozen=True)
class Round:
    number: int
    exchange: Exchange
    tool_runs: list[ToolRun]
    tokens_in: int
    tokens_out: int
    tokens_so_far: int

    @property
    def sent(self) -> list[Any]:
        return self.exchange.sent

    @property
    def columns(self) -> list[str]:
        reply = self.exchange.reply
        numbers = self.number, len(self.sent), self.tokens_in, self.tokens_out, self.tokens_so_far
        return [*(f"{each:,}" for each in numbers), reply["stop_reason"] if reply else "an error"]


def read_rounds(session: Session) -> list[Round]:
    runs_after = defaultdict(list)
    for run in session.tool_runs:
        runs_after[run.after].append(run)
    rounds, so_far = [], 0
    for number, exchange in enumerate(session.exchanges, 1):
        usage = exchange.reply["usage"] if exchange.reply else {}
        tokens_in = tokens_sent(usage)
        tokens_out = usage.get("output_tokens", 0)
        so_far += tokens_in + tokens_out
        rounds.append(Round(number, exchange, runs_after[number], tokens_in, tokens_out, so_far))
    return rounds


def table_text(rounds: list[Round]) -> str:
    lines = ["  ".join(_HEADINGS)]
    for row in abridged(rounds, "round"):
        if isinstance(row, str):
            lines.append(row)
        else:
            padded = map(str.ljust, row.columns, map(len, _HEADINGS))
            tools = ", ".join(run.name for run in row.tool_runs)
            lines.append("  ".join([*padded, as_text(tools, 80)]).rstrip())
    return "\n".join(lines)


def table_html(rounds: list[Round]) -> m.Html:
    rule = f"border-bottom:{m.RULE}"
    lines = [m.row(*_cells([*map(m.quiet, _HEADINGS)]), m.cell(), style=rule)]
    for row in abridged(rounds, "round"):
        if isinstance(row, str):
            lines.append(m.div(m.quiet(row)))
        else:
            share = 100 * row.tokens_so_far // max(1, rounds[-1].tokens_so_far)
            look = f"width:{share}%;height:10px;margin:5px 0;background-color:rgb({m.BLUE})"
            lines.append(m.row(*_cells(row.columns), m.cell(m.div(style=look))))
    return m.div(*lines)


def _cells(columns: list[str]) -> Iterator[m.Html]:
    *numbers, ending = columns
    yield from (
        m.cell(each, style="width:12%;padding-left:8px;text-align:right") for each in numbers
    )
    yield m.cell(
        ending, style="width:18%;box-sizing:border-box;padding-left:20px;word-wrap:break-word"
    )


def round_html(rounds: list[Round], index: int) -> tuple[m.Html, m.Html]:
    """A heading, and the rest."""
    shown = rounds[index]
    replies = [each.exchange.reply for each in rounds[:index] if each.exchange.reply]
    exchange, sent = shown.exchange, shown.sent
    turns = read_transcript([*sent, exchange.reply or {}], replies, limits=_LIMITS)
    outcome = (
        conversation_html(turns[-1:])
        if exchange.reply
        else m.panel(m.RED, "✗ ", m.verbatim(as_text(str(exchange.error), 1000)))
    )
    system = exchange.request.get("system")
    title = m.strong(f"Round {shown.number}: {shown.tokens_so_far:,} tokens so far. ")
    size = f"This round sent {count(len(sent), 'message')}, which took {shown.tokens_in:,} tokens."
    return m.join(title, size), m.join(
        _heading("Sent", ""),
        system_html(system),
        conversation_html(turns[:-1]),
        _heading("Came back", f"{shown.tokens_out:,} tokens"),
        outcome,
        *_tools_html("Tools run", shown.tool_runs),
        *_tools_html("Results sent back", [] if shown.tool_runs else _results_after(rounds, index)),
    )


def _results_after(rounds: list[Round], index: int) -> list[ToolRun]:
    """Tools that do not go through `fake_tool` leave their only trace in the next request."""
    if index + 1 == len(rounds):
        return []
    reply, following = rounds[index].exchange.reply, rounds[index + 1].exchange
    if not reply or not following.reply:
        return []
    ids = {block.get("id") for block in reply["content"]}
    results = [each for each in Seen(following.request).results if each.call_id in ids]
    return [ToolRun(each.name, each.input, index + 1, each.text) for each in results]


def _tools_html(title: str, runs: list[ToolRun]) -> Iterator[m.Html]:
    if runs:
        yield _heading(title, str(len(runs)))
    yield from map(_tool_html, runs[: _LIMITS.blocks])
    if len(runs) > _LIMITS.blocks:
        yield m.quiet("⋯ the rest are not shown")


def _heading(title: str, detail: str) -> m.Html:
    return m.div(m.strong(title), " ", m.quiet(detail), style="margin-top:8px")


def _tool_html(run: ToolRun) -> m.Html:
    outcome = f"raised {run.error!r}" if run.error else f"→ {run.output}"
    call = f"{as_text(run.name, 80)} {as_text(run.input, 300)}"
    return m.div(m.verbatim(f"{call} {as_text(outcome, _LIMITS.characters)}"))

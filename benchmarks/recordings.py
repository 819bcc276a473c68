"""Replay recorded requests to the real APIs, and count where the fake agrees.

    python -m benchmarks.recordings PATH... [--without PATH]

A path is a file of JSON lines, a VCR cassette or a folder of those. Exits 1 if the Messages API's
recordings miss a target.
"""

import argparse
import json
import re
import statistics
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.cassettes import Recording, read
from fake_model import Script, Session, otherwise, say
from fake_model.core import MESSAGES
from fake_model.routes import handle
from fake_model.session import Exchange
from fake_model.shapes import blocks_of
from fake_model.tokens import tokens_sent

COUNTABLE_BLOCKS = {"text", "thinking", "tool_use", "tool_result"}
RETIRED = re.compile(r"claude-(3-.*|4-\w+-\d{8}|(sonnet|opus)-4(-[01])?(-\d{8})?|sonnet-4-5.*)")
STAND_IN = "claude-haiku-4-5"
LOW, HIGH = 0.8, 1.25


@dataclass
class Replay:
    real: Recording
    status: int
    exchange: Exchange

    @property
    def agrees(self):
        return self.status == self.real.status


def replay(real):
    """A retired model is rightly a 404 today, so the nearest current one stands in."""
    request = real.request
    if real.status != 404 and RETIRED.fullmatch(request.get("model", "")):
        request = request | {"model": STAND_IN}
    session = Session(Script(otherwise(say("OK"))))
    response = handle(session, "POST", real.path, real.headers, json.dumps(request).encode())
    return Replay(real, response.status, session.exchanges[0])


def identity(recording):
    """A request counts once, whichever model it names and whether or not it streams."""
    request = recording.request | {"model": None, "stream": None}
    return recording.status, json.dumps(request, sort_keys=True)


def is_countable(request):
    """Only text and client tools: what files and servers add to a prompt is not in the body."""
    blocks = [block for turn in request["messages"] for block in blocks_of(turn["content"])]
    results = [block for block in blocks if block["type"] == "tool_result"]
    blocks += [part for result in results for part in blocks_of(result.get("content"))]
    return (
        {block["type"] for block in blocks} <= COUNTABLE_BLOCKS
        and all("input_schema" in tool for tool in request.get("tools") or [])
        and not request.get("mcp_servers")
    )


def report_statuses(replays, accepted, target):
    group = [each for each in replays if (each.real.status == 200) == accepted]
    for each in group:
        if not each.agrees:
            why = each.exchange.error.message[:200] if each.exchange.error else ""
            print(f"    {each.real.source}: API {each.real.status}, fake {each.status} {why}")
    agreed = [each for each in group if each.agrees]
    rules = Counter(str(each.exchange.error.rule) for each in agreed if each.exchange.error)
    verb = "Accepted" if accepted else "Refused"
    print(f"  {verb}: the fake agrees on {len(agreed)} of {len(group)}", dict(rules) or "")
    return len(agreed) >= target * len(group)


def report_tokens(replays, has_tools):
    ratios = [
        tokens_sent(each.real.usage) / tokens_sent(each.exchange.reply["usage"])
        for each in replays
        if each.exchange.reply and each.real.usage and is_countable(each.real.request)
        if bool(each.real.request.get("tools")) == has_tools
    ]
    if not ratios:
        return True
    median, close = statistics.median(ratios), sum(LOW <= ratio <= HIGH for ratio in ratios)
    print(
        f"  Real tokens / fake's, {'with' if has_tools else 'without'} tools: median {median:.2f}; "
        f"{close} of {len(ratios)} within {LOW} to {HIGH}"
    )
    return LOW <= median <= HIGH


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument(
        "--without", type=Path, action="append", default=[], help="leave out these requests"
    )
    args = parser.parse_args()
    known = {identity(each) for path in args.without for each in read(path)}
    found = {identity(each): each for path in args.paths for each in read(path)}
    replays = [replay(each) for key, each in found.items() if key not in known]
    if not replays:
        parser.error("there is no recorded request in those paths")
    missed = False
    for path in sorted({each.real.path for each in replays}):
        print(path)
        group = [each for each in replays if each.real.path == path]
        met = [report_statuses(group, True, 0.99), report_statuses(group, False, 0.9)]
        if path == MESSAGES.path:
            missed = not all([*met, report_tokens(group, True), report_tokens(group, False)])
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

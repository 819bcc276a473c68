"""Replay recorded requests to the real Messages API, and count where the fake agrees.

    python -m benchmarks.recordings FILE.jsonl [FILE.jsonl ...]

A line is a JSON object with `request`, and optionally `headers`, `status` (200 if left out),
`usage` and `source`. A line with no `request` is itself the body of an accepted request.
"""

import argparse
import json
import statistics
from dataclasses import dataclass
from pathlib import Path

from fake_model import Script, Session, otherwise, say
from fake_model.routes import handle
from fake_model.shapes import blocks_of
from fake_model.tokens import tokens_sent

COUNTABLE_BLOCKS = {"text", "thinking", "tool_use", "tool_result"}
PLACEHOLDER = "<MASSIVE_TEXT>"  # RubyLLM's recordings have this in place of a million letters.


@dataclass
class Replay:
    source: str
    real_status: int
    status: int
    message: str
    has_tools: bool
    token_ratio: float | None


def replay(recording):
    if "request" not in recording:
        recording = {"request": recording}
    request = recording["request"]
    headers = recording.get("headers", {"anthropic-version": "2023-06-01"})
    body = json.dumps(request).replace(PLACEHOLDER, "a" * 1_000_000).encode()
    session = Session(Script(otherwise(say("OK"))))
    status = handle(session, "POST", "/v1/messages", headers, body).status
    [exchange] = session.exchanges
    ratio = None
    if exchange.reply and recording.get("usage") and is_countable(request):
        ratio = tokens_sent(recording["usage"]) / tokens_sent(exchange.reply["usage"])
    error = exchange.error.message if exchange.error else recording.get("error", {}).get("message")
    source, real_status = recording.get("source", "?"), recording.get("status", 200)
    return Replay(source, real_status, status, error, bool(request.get("tools")), ratio)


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


def report(replays):
    for each in replays:
        if each.status != each.real_status:
            yield f"{each.source}: API {each.real_status}, fake {each.status}: {each.message}"
    for name, accepted in (("Accepted", True), ("Refused", False)):
        group = [each for each in replays if (each.real_status == 200) == accepted]
        agreed = sum(each.status == each.real_status for each in group)
        yield f"{name} by the API: the fake agrees on {agreed} of {len(group)}"
    for name, has_tools in (("with tools", True), ("without tools", False)):
        ratios = [r.token_ratio for r in replays if r.token_ratio and r.has_tools == has_tools]
        if ratios:
            close = sum(0.8 <= ratio <= 1.25 for ratio in ratios)
            yield (
                f"Real tokens / fake's, {name}: median {statistics.median(ratios):.2f}; "
                f"{close} of {len(ratios)} within 0.8 to 1.25"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path)
    lines = [line for path in parser.parse_args().files for line in path.read_bytes().splitlines()]
    print(*report([replay(json.loads(line)) for line in lines if line.strip()]), sep="\n")


if __name__ == "__main__":
    main()

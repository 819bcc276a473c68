"""Runs an agent's command once, against a model whose moves go by the number of the request."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from fake_model.moves import Call, Move, call, raw_block, say
from fake_model.script import Moves, Script
from fake_model.seen import Seen
from fake_model.server import serve
from fake_model.session import Exchange, Session
from fake_model.shapes import Json

ANSWER = "All done, and the code word is heron4711."
CODE_WORD = "heron4711"
MOST_REQUESTS = 250
_OUTPUT_BYTES = 1_000_000
_TRACEBACK = re.compile(
    r"Traceback \(most recent call last\)|^\s+at .+:\d+|panicked at|^goroutine ", re.M
)
_ACCIDENT = re.compile(
    r"^\W*(?:[\w.]+\.)?((?:Key|Index|Type|Attribute|Name|UnboundLocal|JSONDecode|Syntax|Reference)"
    r"Error|StopIteration)\b.*",
    re.M,
)


@dataclass(frozen=True)
class Setup:
    """`finish` names a tool through which the agent takes its answer, if it has one."""

    command: Sequence[str]
    tool: str
    arguments: Json
    seconds: float = 30
    finish: str | None = None

    @property
    def call(self) -> Call:
        return call(self.tool, **self.arguments)

    def answer(self, seen: Seen, text: str = ANSWER) -> list[Move]:
        """A raw block stays text even where a call is forced, so no other tool is ever called."""
        for tool in seen.body.get("tools") or []:
            if self.finish and tool.get("name") == self.finish:
                return [
                    call(
                        self.finish, **dict.fromkeys(tool["input_schema"].get("required", []), text)
                    )
                ]
        return [raw_block({"type": "text", "text": text})] if is_forced(seen) else [say(text)]


@dataclass
class Run:
    """`seen` holds the accepted requests that offered the tool. `exit` is None if we ended it."""

    seen: list[Seen] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    output: str = ""
    exit: int | None = None

    @property
    def has_traceback(self) -> bool:
        return self.exit != 0 and bool(_TRACEBACK.search(self.output))

    @property
    def crash(self) -> str:
        """An error that nobody meant to raise. One that a library raises on purpose is a stop."""
        if self.exit is not None and self.exit < 0:
            return f"signal {-self.exit}"
        found = [each[0] for each in _ACCIDENT.finditer(self.output[-3000:])]
        return found[-1][:200] if self.has_traceback and found else ""

    @property
    def last_line(self) -> str:
        return self.output.strip().rpartition("\n")[2][:200]


Plan = Callable[[Setup, list[Seen]], Moves | None]
"""The reply to the last of the requests so far. None is the answer."""


def run_agent(setup: Setup, plan: Plan, *, watch_for: float | None = None) -> Run:
    """With `watch_for`, the agent is ended that many seconds after its first request."""
    run = Run()

    def reply(seen: Seen) -> Moves:
        if setup.tool not in seen.tool_names:  # a side job, such as a title or a plan
            return setup.answer(seen)
        run.seen.append(seen)
        return setup.answer(seen) if (moves := plan(setup, run.seen)) is None else moves

    session = Session(Script(reply))
    with serve(session) as server, tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            setup.command,
            env=os.environ | server.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            run.exit = _wait(process, session, setup.seconds, watch_for)
        finally:
            _end(process)
        output.seek(max(0, output.seek(0, os.SEEK_END) - _OUTPUT_BYTES))
        run.output = output.read().decode(errors="replace")
    run.exchanges = list(session.exchanges)
    return run


def _wait(
    process: subprocess.Popen[bytes], session: Session, seconds: float, watch_for: float | None
) -> int | None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and len(session.exchanges) <= MOST_REQUESTS:
        if watch_for and session.exchanges:
            deadline, watch_for = time.monotonic() + watch_for, None
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.wait(0.02)
    return None


def _end(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.wait()


def is_forced(seen: Seen) -> bool:
    return (seen.body.get("tool_choice") or {}).get("type") in ("any", "tool")

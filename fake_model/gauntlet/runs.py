"""Runs an agent's command once, against a model that follows a plan."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import IO

from fake_model.faults import http_error
from fake_model.gauntlet.replies import (
    ANSWER,
    ANSWER_WORD,
    REFUSAL,
    SIDE_REPLY,
    as_text,
    reply_with,
)
from fake_model.moves import Call, Move, stop
from fake_model.script import Moves, Script
from fake_model.seen import Seen
from fake_model.server import serve
from fake_model.session import Exchange, Session

MOST_REQUESTS = 250
_OUTPUT_BYTES = 1_000_000
_QUIET_SECONDS = 1


class CannotRun(Exception):
    """The message gives the cause, and advice."""


@dataclass(frozen=True)
class Setup:
    """`finish` names a tool through which the agent takes its answer. Port 0 is any free one."""

    command: Sequence[str]
    calls: Sequence[Call]
    seconds: float = 30
    finish: str | None = None
    port: int = 0
    cancelled: threading.Event = field(default_factory=threading.Event)


@dataclass
class Run:
    """`seen` holds the accepted requests that offered the tool, and `side` holds the others.

    `baseline` is the run in which nothing went wrong. `exit` is None if we ended the command.
    """

    setup: Setup
    baseline: "Run | None" = None
    seen: list[Seen] = field(default_factory=list)
    side: list[Seen] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    stdout: str = ""
    stderr: str = ""
    exit: int | None = None
    seconds: float = 0.0

    @property
    def call(self) -> Call:
        return self.setup.calls[0]

    @property
    def usual(self) -> "Run":
        return self.baseline or self

    def answer(self) -> Move:
        return reply_with(ANSWER, self.seen[-1], self.setup.finish)

    def exchange_of(self, seen: Seen) -> Exchange:
        return next(each for each in self.exchanges if each.request is seen.body)


Plan = Callable[[Run], Moves | None]
"""The reply to the last request in `run.seen`. None means the answer."""


def run_agent(setup: Setup, plan: Plan, baseline: Run | None = None) -> Run:
    run, began = Run(setup, baseline), time.monotonic()
    session = Session(Script(lambda seen: _reply(run, plan, seen, session)), offline=True)
    with contextlib.ExitStack() as stack:
        try:
            server = stack.enter_context(serve(session, setup.port))
        except OSError as error:
            raise CannotRun(f"cannot listen on port {setup.port}: {error.strerror}") from error
        stdout, stderr = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))
        try:
            process = subprocess.Popen(
                setup.command,
                env=os.environ | server.environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except OSError as error:
            raise CannotRun(f"cannot start {setup.command[0]}: {error.strerror}.") from error
        try:
            run.exit = _wait(process, session, setup)
        finally:
            _end(process)
        run.stdout, run.stderr = _tail(stdout), _tail(stderr)
        run.exchanges, run.seconds = list(session.exchanges), time.monotonic() - began
        if setup.port and run.exit is None:
            _stop_the_service(session, setup)
    recorded = {id(each.request) for each in run.exchanges}
    run.seen = [each for each in run.seen if id(each.body) in recorded]
    return run


def _reply(run: Run, plan: Plan, seen: Seen, session: Session) -> Moves:
    choice = seen.body.get("tool_choice") or {}
    may_call = choice.get("type") != "none" and choice.get("name") in (None, run.call.name)
    if may_call and run.call.name in seen.tool_names:
        run.seen.append(seen)
        return run.answer() if (moves := plan(run)) is None else moves
    # A side request, such as one for a plan or a title, is not part of the scenario. It gets the
    # answer only if it may be the request that sums up the job. A refusal is repeated.
    run.side.append(seen)
    last = session.exchanges[-1].reply if run.seen else None
    if last and last["stop_reason"] == "refusal":
        return [as_text(REFUSAL, seen), stop("refusal")]
    sums_up = ANSWER_WORD in seen.text or (last and last["stop_reason"] == "tool_use")
    return reply_with(ANSWER if sums_up else SIDE_REPLY, seen, run.setup.finish)


def _wait(process: subprocess.Popen[bytes], session: Session, setup: Setup) -> int | None:
    """The time limit starts again at the first request, so a slow start does not use it up."""
    deadline, has_started = time.monotonic() + setup.seconds, False
    while (code := process.poll()) is None and not setup.cancelled.wait(0.02):
        if session.exchanges and not has_started:
            deadline, has_started = time.monotonic() + setup.seconds, True
        if time.monotonic() > deadline or len(session.exchanges) > MOST_REQUESTS:
            break
    return code


def _end(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.wait()


def _stop_the_service(session: Session, setup: Setup) -> None:
    """A service outlives the command. Refuse its requests, so that none reaches the next run."""
    session.script = Script(lambda _: http_error(401, "This scenario is over."))
    deadline, count = time.monotonic() + setup.seconds, -1
    while count < len(session.exchanges) and time.monotonic() < deadline:
        count = len(session.exchanges)
        setup.cancelled.wait(_QUIET_SECONDS)


def _tail(output: IO[bytes]) -> str:
    output.seek(max(0, output.seek(0, os.SEEK_END) - _OUTPUT_BYTES))
    return output.read().decode(errors="replace")

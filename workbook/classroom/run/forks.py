"""Runs each notebook in a fork of a warm process, which may be in a sandbox."""

import base64
import contextlib
import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import psutil

from workbook.classroom.run import sandbox as inside
from workbook.classroom.run.limits import POLL_SECONDS, Died, Limits, family, kill_all
from workbook.classroom.run.sandbox import Account, Guard, Sandbox
from workbook.classroom.run.scratch import environment, temporary_folder
from workbook.classroom.run.sessions import START_SECONDS, Preload, Runner, Session
from workbook.errors import WorkbookError
from workbook.files import Files

assert sys.platform != "win32"  # Windows cannot fork, and never imports this module

_MAIN = (  # imports make little garbage, and looking for it takes a fifth of their time
    "import gc, sys; gc.disable(); "
    "from workbook.classroom.run.warm_process import main; main(*sys.argv[1:])"
)
_CREDENTIALS = struct.Struct("iII")
_SINGLE_USE = (
    "WARNING: This system allows no new namespaces within a sandbox, so each notebook gets a "
    "sandbox of its own. That is as safe, but takes seconds for each."
)


class ForkSession(Session):
    """`opening` goes ahead of the first cell."""

    def __init__(
        self, limits: Limits, connection: socket.socket, keeper: int, opening: dict[str, Any]
    ) -> None:
        super().__init__(limits)
        self._limits = limits
        self._connection = connection
        self._keeper = keeper
        self._unread = bytearray()
        self._unsent = _line(opening)

    def send(self, source: str, plain_test: bool) -> None:
        request = self._unsent + _line({"source": source, "plain_test": plain_test})
        self._unsent = b""
        self._connection.settimeout(self._limits.wall_seconds)
        try:
            self._connection.sendall(request)
        except OSError as error:
            raise Died from error
        self._connection.settimeout(POLL_SECONDS)

    def receive(self) -> list[dict[str, Any]]:
        try:
            received = self._connection.recv(2**18)
        except TimeoutError:
            return []
        except OSError:
            received = b""
        if not received:
            raise Died
        self.output_bytes += len(received)
        self._unread += received
        if b"\n" not in received:
            return []
        *lines, self._unread = self._unread.split(b"\n")
        return [event for event in map(_event, lines) if isinstance(event, dict)]

    def processes(self) -> list[psutil.Process]:
        return family(self._keeper)[1:]


class WarmProcess:
    """The outside of one warm process. It starts to load at once, without being waited for."""

    def __init__(self, preload: Preload, limits: Limits, guard: Guard) -> None:
        sandbox = guard if isinstance(guard, Sandbox) else None
        settings = asdict(preload) | {
            "writable": list(map(str, inside.WRITABLE)) if sandbox else [],
            "file_bytes": inside.SCRATCH_BYTES,
            "data_bytes": 4 * limits.memory_bytes,  # refuses what is too sudden for the watch
        }
        self.is_single_use = self._has_started = False
        self._held = contextlib.ExitStack()
        home, temporary = self._held.enter_context(_folders(guard))
        self._errors = self._held.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._control, theirs = socket.socketpair()
        self._held.enter_context(self._control)
        python = [sys.executable, "-c", _MAIN, str(theirs.fileno()), json.dumps(settings)]
        with theirs:
            self._process = subprocess.Popen(
                [*sandbox.command(), *python] if sandbox else python,
                env=environment(home, temporary),
                cwd=None if sandbox else home,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                **(guard.popen_options() if isinstance(guard, Account) else {}),
            )

    def fork(self) -> tuple[socket.socket, socket.socket, int] | None:
        """A fresh copy's socket, its leash and its keeper's pid. None if there can be no more."""
        connection, their_connection = socket.socketpair()
        leash, their_leash = socket.socketpair()
        with contextlib.suppress(OSError, ValueError):
            with their_connection, their_leash:
                self._wait_until_started()
                if sys.platform == "linux":
                    leash.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
                ends = [their_connection.fileno(), their_leash.fileno()]
                socket.send_fds(self._control, [b"."], ends)
            return connection, leash, _sender(leash)
        connection.close()
        leash.close()
        return None

    def last_words(self) -> str:
        if self._errors.closed:
            return ""
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace").strip()[-2000:]

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def close(self) -> None:
        if not self.has_ended():
            kill_all(family(self._process.pid))
        self._process.wait()
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)  # for a process that was just being started
        self._held.close()

    def _wait_until_started(self) -> None:
        if not self._has_started:
            self._control.settimeout(START_SECONDS)
            self.is_single_use = self._control.recv(1) == b"1"
            self._has_started = True


class ForkRunner(Runner):
    """Every notebook forks from `_shared`, unless that is single-use. `_warm` is all to close."""

    def __init__(self, preload: Preload, limits: Limits, guard: Guard) -> None:
        self._guard = guard
        self._forking = threading.Lock()
        self._replacing = threading.Lock()
        self._has_warned = False
        self._shared = WarmProcess(preload, limits, guard)
        self._warm = [self._shared]
        super().__init__(preload, limits)

    @contextlib.contextmanager
    def session(self, files: Files) -> Iterator[Session]:
        connection, leash, keeper = self._fork()
        with _folders(self._guard) as (home, temporary), connection, leash:
            encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
            opening = {"home": str(home), "temporary": str(temporary), "files": encoded}
            session = ForkSession(self.limits, connection, keeper, opening)
            try:
                yield session
            finally:
                if not isinstance(self._guard, Sandbox):  # there, they end with their keeper
                    kill_all(session.processes())

    def close(self) -> None:
        super().close()
        with self._replacing:
            for warm in self._warm:
                warm.close()

    def _fork(self) -> tuple[socket.socket, socket.socket, int]:
        with self._forking:
            copy = self._shared.fork()
            if not self._shared.is_single_use:
                if not copy:
                    self._shared = self._start_another()
                return copy or self._first_fork(self._shared)
            if not self._has_warned:
                self._has_warned = True
                print(_SINGLE_USE, file=sys.stderr, flush=True)
        return copy or self._first_fork(self._start_another())  # several may load at once

    def _first_fork(self, warm: WarmProcess) -> tuple[socket.socket, socket.socket, int]:
        copy = warm.fork()
        with self._replacing:
            self.refuse_if_closed()
            if not copy:
                said = warm.last_words()
                raise WorkbookError(f"The process that runs notebooks did not start. {said}")
        return copy

    def _start_another(self) -> WarmProcess:
        with self._replacing:
            self.refuse_if_closed()
            for ended in [warm for warm in self._warm if warm.has_ended()]:
                self._warm.remove(ended)
                ended.close()
            self._warm.append(WarmProcess(self.preload, self.limits, self._guard))
            return self._warm[-1]


@contextlib.contextmanager
def _folders(guard: Guard) -> Iterator[tuple[Path, Path]]:
    """A home folder and one for temporary files, both new."""
    if isinstance(guard, Sandbox):
        yield inside.SCRATCH, inside.TEMPORARY
    else:
        with temporary_folder() as folder:
            if guard:
                os.chown(folder, guard.uid, guard.gid)
            yield folder, folder


def _sender(leash: socket.socket) -> int:
    """A keeper sends its pid. In a sandbox that is 1, and Linux adds the one that holds here."""
    leash.settimeout(START_SECONDS)
    told, added, *_ = leash.recvmsg(20, socket.CMSG_SPACE(_CREDENTIALS.size))
    return int(_CREDENTIALS.unpack(added[0][2])[0] if told and added else told)


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _event(line: bytearray) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None

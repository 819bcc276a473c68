"""The process that has a lesson's imports loaded, and forks a fresh copy for each notebook.

It never reads a student's code or files: each copy gets those over a socket of its own. Between the
two stands a keeper, which ends the copy when the grader lets go of its leash, a second socket. In
the sandbox the keeper is process 1 of new namespaces, so that nothing outlives it.
"""

import base64
import contextlib
import ctypes
import gc
import json
import os
import resource
import signal
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from IPython.core.interactiveshell import InteractiveShell

from graders.engine import judging
from graders.kit.assertions import Failed
from graders.kit.drill import Drill
from graders.kit.watchdog import Runaway
from workbook.classroom.run import evidence, namespaces
from workbook.classroom.run.scratch import folder_variables
from workbook.classroom.run.shell import make_shell, outbox
from workbook.files import write_files

assert sys.platform != "win32"  # Windows cannot fork, and never imports this module

Settings = dict[str, Any]
_PR_SET_DUMPABLE = 4


def main(control_descriptor: str, settings: str) -> None:
    _exit_after(_fork_on_request, socket.socket(fileno=int(control_descriptor)), settings)


def _exit_after(work: Callable[..., object], *arguments: object) -> NoReturn:
    try:
        work(*arguments)
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(0)


def _fork_on_request(control: socket.socket, settings_text: str) -> None:
    """Where the system refuses new namespaces, this sandbox serves one notebook only."""
    settings = json.loads(settings_text)
    sandboxed = bool(settings["writable"])
    single_use = sandboxed and not _can_renew(settings)
    shell, settings["witness"] = _warm_up(
        settings, rehearse=settings["rehearse"] and not single_use
    )
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # no child is waited for
    _set_traceable(False)
    control.sendall(b"1" if single_use else b"*")
    while descriptors := socket.recv_fds(control, 1, 2)[1]:
        if single_use or (namespaces.fork_as_process_1 if sandboxed else os.fork)() == 0:
            control.close()
            if single_use:
                namespaces.give_up_privileges()
            elif sandboxed:
                _renew(settings)
            _exit_after(_keep, shell, settings, *(socket.socket(fileno=d) for d in descriptors))
        for descriptor in descriptors:
            os.close(descriptor)


def _renew(settings: Settings) -> None:
    namespaces.renew([Path(folder) for folder in settings["writable"]], settings["file_bytes"])


def _can_renew(settings: Settings) -> bool:
    try:
        child = namespaces.fork_as_process_1()
    except OSError:
        return False
    if child == 0:
        with contextlib.suppress(OSError):
            _renew(settings)
            os._exit(0)
        os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def _warm_up(settings: Settings, *, rehearse: bool) -> tuple[InteractiveShell, evidence.Witness]:
    shell = make_shell()
    drills = evidence.preload(settings["modules"], settings["drills"])
    if rehearse:
        _rehearse(shell, drills)
    witness = evidence.Witness(drills)
    gc.freeze()  # a collection in a copy would otherwise touch, and so copy, every page
    gc.enable()
    return shell, witness


def _rehearse(shell: InteractiveShell, drills: list[Drill]) -> None:
    """Do once, for all, the solution's part of each check and what libraries do on first use."""
    gc.freeze()  # so that each collection below searches only what is new
    for drill in drills:
        if not drill.parts:
            with contextlib.suppress(Exception, Failed, Runaway):  # a copy then does it itself
                judging.rehearse(drill)
    shell.run_cell("0")
    shell.run_cell("raise NotImplementedError()")
    shell.reset()
    gc.collect()  # garbage can have hooks that run at a fork, and OpenTelemetry's then deadlock
    outbox.flush()


def _keep(
    shell: InteractiveShell, settings: Settings, connection: socket.socket, leash: socket.socket
) -> None:
    leash.sendall(str(os.getpid()).encode())
    if (copy := os.fork()) == 0:
        leash.close()
        _exit_after(_serve, shell, connection, settings)
    connection.close()
    with contextlib.suppress(OSError):
        leash.recv(1)  # the run is over, or whoever started it has died
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(copy, signal.SIGKILL)


def _serve(shell: InteractiveShell, connection: socket.socket, settings: Settings) -> None:
    _become_a_copy(settings)
    pid, sending = os.getpid(), threading.RLock()

    def send(event: dict[str, Any]) -> None:
        line = json.dumps(event, default=repr).encode() + b"\n"
        with sending:
            connection.sendall(line)

    outbox.send = send
    with connection.makefile("rb") as requests:
        _move_in(**json.loads(requests.readline()))
        witness: evidence.Witness = settings["witness"]
        witness.start()
        for request in map(json.loads, requests):
            witness.begin(request["plain_test"])
            succeeded = shell.run_cell(request["source"], store_history=True).success
            outbox.flush()
            if os.getpid() != pid:  # the cell forked
                return
            send({"succeeded": succeeded, **witness.end()})


def _become_a_copy(settings: Settings) -> None:
    os.setsid()
    _set_traceable(True)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 2)
    for limit, most in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_FSIZE, settings["file_bytes"]),
        (resource.RLIMIT_DATA, settings["data_bytes"]),
    ):
        with contextlib.suppress(ValueError, OSError):  # already lower, or not on this system
            resource.setrlimit(limit, (most, most))


def _move_in(home: str, temporary: str, files: dict[str, str]) -> None:
    os.environ.update(folder_variables(Path(home), Path(temporary)))
    tempfile.tempdir = None
    folder = Path(home, "lesson")
    folder.mkdir()
    os.chdir(folder)
    sys.path.append(str(folder))  # last, so that a stray file hides no library
    write_files(folder, {name: base64.b64decode(data) for name, data in files.items()})


def _set_traceable(traceable: bool) -> None:
    """While this is off, a copy cannot read or change this process's memory."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, int(traceable), 0, 0, 0)

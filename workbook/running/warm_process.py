"""The process that has a lesson's imports loaded, and forks a fresh copy for each notebook.

It never reads a student's code or files: each copy gets those over a socket of its own. In the
sandbox it is process 1, which no other process there can signal.
"""

import base64
import contextlib
import ctypes
import gc
import json
import os
import resource
import shutil
import signal
import socket
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from graders import reference
from graders.engine.judging import judge
from graders.engine.registry import find_drill
from graders.notebooks.catalog import exercises
from workbook.running import evidence
from workbook.running.scratch import write_files
from workbook.running.shell import make_shell, outbox

assert sys.platform != "win32"  # Windows cannot fork, and never imports this module

READY = b"."
_PR_SET_DUMPABLE = 4


def main(control_descriptor: str, settings: str) -> None:
    errors = sys.stderr
    try:
        _fork_on_request(socket.socket(fileno=int(control_descriptor)), json.loads(settings))
    except Exception:
        traceback.print_exc(file=errors)
        errors.flush()
    os._exit(0)


def _fork_on_request(control: socket.socket, settings: dict[str, Any]) -> None:
    sandboxed = settings["sandboxed"] and os.getpid() == 1
    gc.disable()  # imports make little garbage, and looking for it takes a fifth of their time
    shell = make_shell()
    evidence.preload(settings["modules"], settings["drills"])
    if settings["rehearse"]:
        _rehearse(shell, settings["drills"])
    gc.freeze()  # a collection in a copy would otherwise touch, and so copy, every page
    gc.enable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _set_traceable(False)
    limits = _resource_limits()
    control.sendall(READY)
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        if (copy := os.fork()) == 0:
            try:
                control.close()
                _serve(shell, socket.socket(fileno=descriptors[0]), settings)
            finally:
                os._exit(0)
        os.close(descriptors[0])
        control.recv(1)  # the run is over, or whoever started it has died
        _kill_and_reap(copy, everything=sandboxed)
        for folder in settings["writable"]:
            _empty(Path(folder))
        if _resource_limits() != limits:
            return  # changed from outside; the next notebook gets a new warm process
        control.sendall(READY)


def _rehearse(shell: InteractiveShell, drill_ids: list[str]) -> None:
    """Run the checks once, so that what libraries put off until first use is done for all."""
    for drill in (find_drill(each) for each in drill_ids if each in exercises()):
        if not drill.parts:
            with contextlib.suppress(Exception):
                judge(drill, reference(drill.id))
    shell.run_cell("0")
    shell.run_cell("raise NotImplementedError()")
    shell.reset()
    outbox.flush()


def _serve(shell: InteractiveShell, connection: socket.socket, settings: dict[str, Any]) -> None:
    _become_a_copy(settings)
    pid, sending = os.getpid(), threading.RLock()

    def send(event: dict[str, Any]) -> None:
        line = json.dumps(event, default=repr).encode() + b"\n"
        with sending:
            connection.sendall(line)

    outbox.send = send
    with connection.makefile("rb") as requests:
        files = json.loads(requests.readline())
        write_files(Path.cwd(), {name: base64.b64decode(data) for name, data in files.items()})
        for request in requests:
            evidence.begin()
            succeeded = shell.run_cell(json.loads(request), store_history=True).success
            outbox.flush()
            if os.getpid() != pid:  # the cell forked
                return
            send({"succeeded": succeeded, **evidence.end()})


def _become_a_copy(settings: dict[str, Any]) -> None:
    os.setsid()
    _set_traceable(True)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 2)
    for limit, most in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_FSIZE, settings["file_bytes"]),
        (resource.RLIMIT_DATA, settings["data_bytes"]),
    ):
        with contextlib.suppress(ValueError, OSError):  # already lower, or not on this system
            resource.setrlimit(limit, (most, most))
    folder = Path(settings["writable"][0], "lesson")
    folder.mkdir()
    os.chdir(folder)
    sys.path.append(str(folder))  # last, so that a stray file hides no library


def _kill_and_reap(copy: int, *, everything: bool) -> None:
    """For process 1 of a sandbox, -1 means all the other processes in that sandbox."""
    for target in [-1] if everything else [copy, -copy]:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(target, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-1 if everything else copy, 0)


def _empty(folder: Path) -> None:
    """If this fails, so does the process, and the next notebook gets a new one."""
    folder.chmod(0o700)
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _set_traceable(traceable: bool) -> None:
    """While this is off, a copy cannot read or change this process's memory."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, int(traceable), 0, 0, 0)


def _resource_limits() -> list[tuple[int, int]]:
    names = [name for name in dir(resource) if name.startswith("RLIMIT_")]
    return [resource.getrlimit(getattr(resource, name)) for name in names]

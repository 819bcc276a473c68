"""Runs each notebook in an ordinary Jupyter kernel, for systems that cannot fork."""

import contextlib
import json
import queue
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from workbook.classroom.run.limits import POLL_SECONDS, Died, Limits, family, kill_all
from workbook.classroom.run.scratch import environment, temporary_folder
from workbook.classroom.run.sessions import START_SECONDS, Preload, Runner, Session
from workbook.errors import WorkbookError
from workbook.files import Files, write_files

_REPLY_SECONDS = 10
_EVIDENCE = "__import__('workbook.classroom.run.evidence').classroom.run.evidence"
_WITNESS = "__import__('IPython').get_ipython().meta.witness"
_REPORT = "application/x-workbook-evidence+json"
_SEND_REPORT = (
    f"__import__('IPython').get_ipython().display_pub.publish({{'{_REPORT}': {_WITNESS}.end()}})"
)


class KernelSession(Session):
    def __init__(self, limits: Limits, client: BlockingKernelClient, pid: int) -> None:
        super().__init__(limits)
        self._client = client
        self._pid = pid
        self._cell = ""

    def send(self, source: str, plain_test: bool) -> None:
        self._client.execute(f"{_WITNESS}.begin({plain_test})", silent=True, stop_on_error=False)
        self._cell = self._client.execute(source, allow_stdin=False, stop_on_error=False)
        self._client.execute(_SEND_REPORT, silent=True, stop_on_error=False)

    def receive(self) -> list[dict[str, Any]]:
        try:
            message = self._client.get_iopub_msg(timeout=POLL_SECONDS)
        except queue.Empty:
            if not _is_alive(self._pid):
                raise Died from None
            return []
        content = message["content"]
        self.output_bytes += len(json.dumps(content, default=repr))
        if message["msg_type"] == "display_data" and _REPORT in content["data"]:
            reply = _reply_to(self._cell, self._client, self._pid, _REPLY_SECONDS)
            return [{**content["data"][_REPORT], "succeeded": reply.get("status") == "ok"}]
        return [{**content, "output_type": message["msg_type"]}]

    def processes(self) -> list[psutil.Process]:
        return family(self._pid)


class KernelRunner(Runner):
    def __init__(self, preload: Preload, limits: Limits) -> None:
        super().__init__(preload, limits)
        self._pids: set[int] = set()

    @contextlib.contextmanager
    def session(self, files: Files) -> Iterator[Session]:
        with temporary_folder() as home:
            folder = home / "lesson"
            folder.mkdir()
            with self._kernel(home, folder) as (client, pid):
                self._prepare(client, pid, folder)
                write_files(folder, files)
                yield KernelSession(self.limits, client, pid)

    def close(self) -> None:
        super().close()
        for pid in self._pids.copy():
            kill_all(family(pid))

    @contextlib.contextmanager
    def _kernel(self, home: Path, folder: Path) -> Iterator[tuple[BlockingKernelClient, int]]:
        self.refuse_if_closed()
        manager = KernelManager(  # with no folders to search, "python3" is this very Python
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(home / "kernel.json"),
        )
        manager.start_kernel(
            cwd=str(folder),
            env=environment(home, home),
            extra_arguments=["--HistoryManager.enabled=False"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        pid = int(getattr(manager.provisioner, "pid"))  # noqa: B009
        self._pids.add(pid)
        client = manager.blocking_client()
        client.start_channels(hb=False, stdin=False)
        try:
            self.refuse_if_closed()
            yield client, pid
        finally:
            self._pids.remove(pid)
            kill_all(family(pid))
            client.stop_channels()
            manager.shutdown_kernel(now=True)

    def _prepare(self, client: BlockingKernelClient, pid: int, folder: Path) -> None:
        drills = f"{_EVIDENCE}.preload({self.preload.modules!r}, {self.preload.drills!r})"
        code = (
            f"{_WITNESS} = {_EVIDENCE}.Witness({drills})\n"
            f"{_WITNESS}.start()\n"
            f"__import__('sys').path.append({str(folder)!r})"
        )
        try:
            client.wait_for_ready(timeout=START_SECONDS)
        except RuntimeError as error:
            raise WorkbookError(f"The kernel did not start: {error}") from error
        reply = _reply_to(client.execute(code, silent=True), client, pid, START_SECONDS)
        if reply.get("status") != "ok":
            cause = reply.get("evalue", "it died or did not answer")
            raise WorkbookError(f"The kernel cannot load the checks: {cause}")


def _reply_to(
    request: str, client: BlockingKernelClient, pid: int, seconds: float
) -> dict[str, Any]:
    """Empty if the kernel dies or the time runs out."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            reply = client.get_shell_msg(timeout=POLL_SECONDS)
        except queue.Empty:
            if not _is_alive(pid):
                break
        else:
            if reply["parent_header"].get("msg_id") == request:
                return dict(reply["content"])
    return {}


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False

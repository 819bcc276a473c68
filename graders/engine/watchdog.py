"""Stops code that runs away, from inside its own process and on any operating system.

A second thread raises an exception in the running one, again and again until it gives way. If a
bare `except:` swallows one, a trace function raises the next just after that handler. Where there
are signals, one also wakes the main thread from a sleep or a lock. A long loop inside C code
outlasts all this; only a restart or a kill from outside ends it.
"""

import contextlib
import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any

from fake_model.stacks import is_standard_library, module_of, other_stacks, stack_from

_POLL_SECONDS = 0.02
_LONGEST_TICK = 0.2
"""When two looks are further apart, the whole process was paused or kept waiting."""
_RAISE_EVERY_SECONDS = 0.01
_IMPORT_GRACE_SECONDS = 60

_on_duty: dict[int, "Watchdog"] = {}
"""By the id of the thread that each one watches."""


class Runaway(BaseException):
    """Not an Exception, so that `except Exception` and the SDK's retries let it through."""


class OutOfTime(Runaway):
    pass


class TooManyCalls(Runaway):
    pass


class TooMuchOutput(Runaway):
    pass


class AskedForInput(Runaway):
    pass


class _Stop(Runaway):
    """What the running code sees. It is freed, while that code still runs, only if swallowed."""

    def __del__(self) -> None:
        watchdog = _on_duty.get(threading.get_ident())
        if not watchdog or not watchdog.is_stopping:
            return
        for frame in stack_from(sys._getframe(1)):
            if frame.f_code is Watchdog.run.__code__:
                break
            frame.f_trace = _stop_outside_handlers
        sys.settrace(lambda *_: None)  # a frame's own trace function runs only under a global one


def _stop_outside_handlers(frame: FrameType, event: str, arg: object) -> Any:
    """Lets `finally` and `with` tidy up, since those run while an exception is being handled."""
    if event == "line" and sys.exception() is None:
        raise _Stop
    return _stop_outside_handlers


@dataclass(frozen=True)
class TimeLimit:
    """CPU time ends a busy loop early, yet a crowded machine does not fail a right answer."""

    cpu_seconds: float = 2.0
    wall_seconds: float = 4.0


class Watchdog:
    """Inside `on_duty`, it holds each `run` to the limit. After a stop it is of no more use."""

    def __init__(self, limit: TimeLimit) -> None:
        self._limit = limit
        self._cause: Runaway | None = None
        self._work: Callable[[], object] | None = None
        self._caller = threading.current_thread()
        self._older_threads = set(threading.enumerate())
        # Bare locks, because an injected exception can leave an Event or a Condition broken.
        self._duty = threading.Lock()
        self._raising = threading.Lock()

    def trip(self, cause: Runaway) -> None:
        """End the run, even if the caller swallows the exception that this raises."""
        self._cause = self._cause or cause
        raise _Stop

    @property
    def is_stopping(self) -> bool:
        return self._cause is not None and self._work is not None

    @contextlib.contextmanager
    def on_duty(self) -> Iterator[None]:
        watcher = threading.Thread(target=self._watch, name="watchdog", daemon=True)
        self._duty.acquire()
        with self._woken_by_signal():
            watcher.start()
            try:
                _on_duty[threading.get_ident()] = self
                yield
            finally:
                _on_duty.pop(threading.get_ident(), None)
                self._duty.release()
                watcher.join()

    def run(self, work: Callable[[], object]) -> None:
        """Call `work` on this thread. Raises a `Runaway` if it had to be stopped."""
        tracer = sys.gettrace()
        try:
            try:
                self._work = work
                work()
            finally:
                self._work = None
                with self._raising:
                    _let_the_last_stop_land()
        except BaseException as error:
            if self._cause is None or isinstance(error, KeyboardInterrupt):
                raise
            self._cause.__traceback__ = error.__traceback__
        finally:
            if sys.gettrace() is not tracer:
                sys.settrace(tracer)
        if self._cause:
            raise self._cause

    def _watch(self) -> None:
        self._wait_for_trouble()
        while self._duty.locked():
            with self._raising:
                if self.is_stopping:
                    self._interrupt()
            time.sleep(_RAISE_EVERY_SECONDS)

    def _wait_for_trouble(self) -> None:
        timed, began = self._work, time.monotonic()
        looked, waited, cpu = began, 0.0, time.process_time()
        while not self._cause:
            if self._duty.acquire(timeout=_POLL_SECONDS):
                self._duty.release()
                return
            now = time.monotonic()
            waited, looked = waited + min(now - looked, _LONGEST_TICK), now
            if timed is None or timed is not self._work:
                timed, began, waited, cpu = self._work, now, 0.0, time.process_time()
            elif now - began < _IMPORT_GRACE_SECONDS and _is_importing(self._caller):
                waited, cpu = 0.0, time.process_time()
            elif (
                waited > self._limit.wall_seconds
                or time.process_time() - cpu > self._limit.cpu_seconds
            ):
                self._cause = self._cause or OutOfTime()

    def _interrupt(self) -> None:
        for thread in set(threading.enumerate()) - self._older_threads:
            if thread is not threading.current_thread() and _is_in_own_code(thread):
                _raise_in(thread, SystemExit)
        _raise_in(self._caller, _Stop)
        if sys.platform != "win32" and self._caller is threading.main_thread():
            signal.pthread_kill(self._caller.ident or 0, signal.SIGURG)

    @contextlib.contextmanager
    def _woken_by_signal(self) -> Iterator[None]:
        if sys.platform == "win32" or self._caller is not threading.main_thread():
            yield
            return

        def wake(*_: object) -> None:
            if self.is_stopping:
                raise _Stop

        previous = signal.signal(signal.SIGURG, wake)
        try:
            yield
        finally:
            signal.signal(signal.SIGURG, previous)


def _raise_in(thread: threading.Thread, exception: type[BaseException]) -> None:
    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(exception))


def _let_the_last_stop_land() -> None:
    """A pending exception is raised on entering any function.

    Taking it back instead would leave a flag set that hangs Python 3.11 under a debugger.
    """


def _is_importing(thread: threading.Thread) -> bool:
    return "importlib._bootstrap" in map(module_of, other_stacks().get(thread.ident or 0, []))


def _is_in_own_code(thread: threading.Thread) -> bool:
    """False for a pool's idle worker, which must live on for the pool's next job."""
    return not all(map(is_standard_library, other_stacks().get(thread.ident or 0, [])))

"""A session: one script in use, its virtual clock, and the record of all that happened."""

import copy
import json
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, TypeVar

from fake_model.cache import PromptCache
from fake_model.errors import APIError
from fake_model.script import Script
from fake_model.shapes import Json, Message, Reply

T = TypeVar("T")
KEPT_BYTES = 32 * 1024 * 1024
_MOST_UNEXPECTED = 10


@dataclass(frozen=True)
class Exchange:
    """One request, as it was when sent, with its reply or its error.

    A request in OpenAI's shape is recorded in Anthropic's, with the body as sent in `original`.
    """

    request: Json
    reply: Reply | None
    error: APIError | None
    at: float
    original: Json | None = None
    dialect: str = "messages"

    @property
    def sent(self) -> list[Any]:
        """The messages of the request, which may be malformed."""
        messages = self.request.get("messages", [])
        return list(messages) if isinstance(messages, list) else [messages]

    @property
    def conversation(self) -> list[Message]:
        """The messages of the request, followed by the reply to it."""
        reply = [{"role": "assistant", "content": self.reply["content"]}] if self.reply else []
        return self.sent + reply

    def without_request(self) -> "Exchange":
        """The error is copied, since it may quote the request and its traceback holds it."""
        error = self.error and APIError(
            self.error.status_code, self.error.type, self.error.message[:500], rule=self.error.rule
        )
        return replace(self, request={}, original=None, error=error)


@dataclass
class ToolRun:
    """One run of a tool. `after` counts the exchanges that came before it."""

    name: str
    input: Json
    after: int
    output: str | None = None
    error: Exception | None = None


@dataclass(eq=False, repr=False)
class Session:
    """`on_call` runs before each request and tool run, and may raise to stop it.

    An `offline` session uses its script even in live mode. Checks use those, and repeat their
    requests, so the rules are applied once to each. With `keep`, a session remembers only that many
    of its latest exchanges, tool runs and sleeps. With `keep_bytes`, it empties the requests of the
    oldest exchanges, so that the rest take about that much memory.
    """

    script: Script
    _: KW_ONLY
    offline: bool = False
    on_call: Callable[[], None] = lambda: None
    keep: int | None = None
    keep_bytes: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.script, Script):
            raise TypeError(f"Expected a Script(...), not {self.script!r}.")
        self.exchanges: list[Exchange] = []
        self.token_counts: list[Exchange] = []
        self.tool_runs: list[ToolRun] = []
        self.sleeps: list[float] = []
        self.now = 0.0
        self.lock = threading.RLock()
        self.cache = PromptCache()
        self._failures: dict[bytes, int] = {}
        self._exchange_count = 0
        self._unexpected: list[str] = []
        self._sizes: deque[tuple[list[Exchange], Exchange, int]] = deque()
        self._weight = 0

    @property
    def requests(self) -> list[Json]:
        return [exchange.request for exchange in self.exchanges]

    @property
    def replies(self) -> list[Reply]:
        return [exchange.reply for exchange in self.exchanges if exchange.reply]

    @property
    def conversation(self) -> list[Message]:
        """The messages of the last request, followed by the reply to it."""
        return self.exchanges[-1].conversation if self.exchanges else []

    def sleep(self, seconds: float) -> None:
        """Like `time.sleep`, on the virtual clock."""
        if not seconds >= 0:
            raise ValueError("sleep length must be non-negative")
        with self.lock:
            self._remember(self.sleeps, seconds)
            self.now += seconds

    def pass_time(self, seconds: float) -> None:
        """Move the clock by time that the client did not choose to wait."""
        with self.lock:
            self.now += seconds

    def note_unexpected(self, problem: str) -> None:
        if self.script.strict and len(self._unexpected) < _MOST_UNEXPECTED:
            self._unexpected.append(problem)

    def verify(self) -> None:
        """Fail if a strict script has failed since the last call, even if the agent hid that."""
        __tracebackhide__ = True
        problems, self._unexpected = self._unexpected, []
        if problems:
            raise AssertionError(
                "\n  ".join(["The strict script got requests that it did not expect:", *problems])
            )

    def run_tool(self, name: str, input: Json) -> str:
        """Run one of the script's tools. Data comes back as JSON; exceptions pass through."""
        self.on_call()
        if not isinstance(name, str) or not isinstance(input, dict):
            raise TypeError(
                "fake_tool(name, input) takes the tool's name and a dict of its arguments, "
                f"not {type(name).__name__} and {type(input).__name__}."
            )
        run = ToolRun(name, copy.deepcopy(input), after=self._exchange_count)
        self._remember(self.tool_runs, run)
        try:
            if name not in self.script.tools:
                known = ", ".join(self.script.tools) or "none"
                raise LookupError(f"There is no tool named {name!r}. This script's tools: {known}.")
            value = self.script.tools[name].run(**input)
            run.output = value if isinstance(value, str) else json.dumps(value)
        except Exception as error:
            run.error = error
            raise
        return run.output

    def record(self, exchange: Exchange, weight: int = 0, *, is_count: bool = False) -> None:
        """A `count_tokens` request is kept apart, because it is not a round of a conversation."""
        record = self.token_counts if is_count else self.exchanges
        with self.lock:
            self._exchange_count += not is_count
            self._remember(record, exchange)
            if self.keep_bytes is None:
                return
            self._sizes.append((record, exchange, weight))
            self._weight += weight
            while self._weight > self.keep_bytes:
                record, oldest, weight = self._sizes.popleft()
                self._weight -= weight
                record[:] = [each.without_request() if each is oldest else each for each in record]

    def begin_attempt(self, request_key: bytes) -> int:
        """Which try at this request this is, since it last succeeded."""
        with self.lock:
            return self._failures.get(request_key, 0) + 1

    def end_attempt(self, request_key: bytes, *, failed: bool) -> None:
        with self.lock:
            failures = self._failures.pop(request_key, 0)
            if failed:
                self._failures[request_key] = failures + 1
            if self.keep is not None and len(self._failures) > max(self.keep, 1):
                del self._failures[next(iter(self._failures))]

    def _remember(self, record: list[T], item: T) -> None:
        with self.lock:
            record.append(item)
            if self.keep is not None and len(record) > self.keep:
                del record[0]

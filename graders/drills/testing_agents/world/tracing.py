"""Small runs for `trace_run` to trace, with the real OpenTelemetry SDK."""

from contextlib import suppress
from typing import Any

from graders.kit import Answer, Mistake, Outcome, Trial, awkward

LEAK = Mistake(
    "content_in_trace",
    "A span holds part of a prompt, a reply, a tool's input or output, or an error's message.",
    "Traces go to another company's server, and many people read them. Record sizes and kinds.",
)


MODEL, TOOL = "us.anthropic/Claude-5-20270101", f"Shop__look-{'up' * 55}"
TOOL_SPAN = f"execute_tool {TOOL}"


class Server:
    class Stopped(BaseException):
        """Like Ctrl-C, it is not an `Exception`. Its name is not its qualified name."""


class Traced:
    """A run of two model calls with two runs of one tool between them. `fails` names a part."""

    def __init__(
        self, t: Trial, trace_run: Answer, fails: str = "", kind: type[BaseException] = LookupError
    ) -> None:
        from opentelemetry import trace
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import SimpleSpanProcessor
        from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

        provider, exporter = TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
        provider.add_span_processor(SimpleSpanProcessor(exporter))
        self.secret, self.fails, self._current = awkward.word(t.rng), fails, trace.get_current_span
        self.error, self.open = kind(self.secret), list[str]()
        self.given, tracer = list[Any](), provider.get_tracer("t")
        try:
            self.outcome = t.attempt(trace_run, tracer, self.run, self.ask, self.use)
        except Server.Stopped as error:
            self.outcome = Outcome(error=error)
        if self.outcome.error is not self.error:
            self.outcome.result()
        self.spans = exporter.get_finished_spans()
        if leaks := [span.name for span in self.spans if self.secret[:5] in span.to_json()]:
            t.fail(LEAK, "no content", f"content in {leaks}")

    def run(self, ask: Answer, use_tool: Answer) -> list[Any]:
        got = [ask({"model": "a", "messages": [self.secret], "system": self.secret})]
        for _ in range(2):
            with suppress(LookupError):
                got.append(use_tool(TOOL, {self.secret: self.secret}))
        if self.fails == "run":
            raise self.error
        try:
            raise KeyError
        except KeyError:  # the last request is made while an exception is being handled
            return [*got, ask({"model": MODEL, "messages": []})]

    def ask(self, request: Any) -> Any:
        self.given.append(request)
        self._work("ask")
        return self.reply(len(request["messages"]))

    def reply(self, n: int) -> Any:
        usage = {"input_tokens": 70 + n, "output_tokens": n, "cache_read_input_tokens": 9}
        return {
            "model": "other",
            "content": self.secret,
            "usage": usage,
            "stop_reason": ["max_tokens", "tool_use"][n],
        }

    def use(self, name: str, arguments: Any) -> Any:
        self.given.append((name, arguments))
        self._work("tool")
        return {"error": self.secret, "is_error": True}  # data like any other

    def _work(self, part: str) -> None:
        self.open.append(getattr(self._current(), "name", "no span"))
        if part == self.fails:
            raise self.error from OSError(self.secret)


class Bare(Traced):
    """A run that ends for each other reason, and whose tool takes and gives empty values."""

    REASONS = ("end_turn", "refusal", "pause_turn")

    def run(self, ask: Answer, use_tool: Answer) -> list[Any]:
        self.asked = [{"model": reason, "messages": []} for reason in self.REASONS]
        self.answered: list[Any] = []
        self.replies = list(map(ask, self.asked))
        self.sent: list[Any] = [{} for _ in awkward.FALSY]
        self.got = [use_tool(str(n), each) for n, each in enumerate(self.sent)]
        return []

    def ask(self, request: Any) -> Any:
        self.given.append(request)
        self.answered.append(self.reply(0) | {"stop_reason": request["model"]})
        return self.answered[-1]

    def use(self, name: str, arguments: Any) -> Any:
        self.given.append(arguments)
        return awkward.FALSY[int(name)]

from contextlib import suppress
from typing import Any

from graders.kit import Answer, Drill, Outcome, Trial, awkward, brief

drill = Drill(
    "trace_run",
    hints=[
        "All three spans treat failure alike, so write one context manager with `@contextmanager`.",
        "`start_as_current_span` takes `record_exception` and `set_status_on_exception`. Both are "
        "on by default, and both copy the exception's message.",
    ],
    imports=["opentelemetry.sdk.trace.export.in_memory_span_exporter"],
)
WRONG_SPANS = drill.mistake(
    "wrong_spans",
    "The spans, their names or their attributes are not those in the table.",
    "Tracing tools find model calls and tokens by these exact names.",
)
NOT_NESTED = drill.mistake(
    "not_nested",
    "A span is not a child of the run's span, or was not open while its work went on.",
    "Do the work inside `with tracer.start_as_current_span(...)`. That makes it the parent.",
)
CHANGES_RUN = drill.mistake(
    "changes_the_run",
    "With tracing, a value or an exception did not come through as it was.",
    "A run must be the same whether or not anyone is watching.",
)
SHOWN_AS_FINE = drill.mistake(
    "failure_shown_as_fine",
    "The spans that have the status ERROR and an `error.type` are not those that failed.",
    "Failures are what people search traces for. One that the agent coped with is not the run's.",
)
LEAK = drill.mistake(
    "content_in_trace",
    "A span holds part of a prompt, a reply, a tool's input or output, or an error's message.",
    "Traces go to another company's server, and many people read them. Record sizes and kinds.",
)


_MODEL, _TOOL = "us.anthropic/Claude-5-20270101", f"Shop__look-{'up' * 55}"
_TOOL_SPAN = f"execute_tool {_TOOL}"


class _Server:
    class Stopped(BaseException):
        """Like Ctrl-C, it is not an `Exception`. Its name is not its qualified name."""


class _Traced:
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
        except _Server.Stopped as error:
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
                got.append(use_tool(_TOOL, {self.secret: self.secret}))
        if self.fails == "run":
            raise self.error
        return [*got, ask({"model": _MODEL, "messages": []})]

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


def _chat(model: str, n: int, reason: str) -> dict[str, Any]:
    usage = {"usage.input_tokens": 70 + n, "usage.output_tokens": n}
    return {"request.model": model, **usage, "response.finish_reasons": (reason,)}


@drill.scenario("A run in which all goes well", draws=1)
def _(t: Trial, trace_run: Answer) -> None:
    run = _Traced(t, trace_run)
    result = {"error": run.secret, "is_error": True}
    t.equal(run.outcome.returned, [run.reply(1), result, result, run.reply(0)], CHANGES_RUN)
    first, look = (
        {"model": "a", "messages": [run.secret], "system": run.secret},
        {run.secret: run.secret},
    )
    t.equal(run.given[:3], [first, (_TOOL, look), (_TOOL, look)], CHANGES_RUN)
    names = ["chat a", _TOOL_SPAN, _TOOL_SPAN, f"chat {_MODEL}", "invoke_agent"]
    t.equal([span.name for span in run.spans], names, WRONG_SPANS)
    tool = {"tool.name": _TOOL}
    wanted = [_chat("a", 1, "tool_use"), tool, tool, _chat(_MODEL, 0, "max_tokens"), {}]
    for span, attributes in zip(run.spans, wanted, strict=True):
        for key, value in {"operation.name": span.name.split()[0], **attributes}.items():
            if (found := (span.attributes or {}).get(f"gen_ai.{key}")) != value:
                t.fail(WRONG_SPANS, f"{span.name}: gen_ai.{key} = {value!r}", brief(found))
    t.equal(run.open, names[:-1], NOT_NESTED)
    if any(span.parent != run.spans[-1].context for span in run.spans[:-1]):
        t.fail(NOT_NESTED, "four children of invoke_agent")
    t.equal([span.name for span in run.spans if not span.status.is_ok], [], SHOWN_AS_FINE)


@drill.scenario(
    "Something fails",
    cases=[
        ("tool", LookupError, [_TOOL_SPAN] * 2),
        ("ask", TimeoutError, ["chat a", "invoke_agent"]),
        ("ask", _Server.Stopped, ["chat a", "invoke_agent"]),
        ("run", LookupError, ["invoke_agent"]),
        ("tool", _Server.Stopped, [_TOOL_SPAN, "invoke_agent"]),
    ],
)
def _(t: Trial, trace_run: Answer, case: tuple[str, type[BaseException], list[str]]) -> None:
    part, kind, names = case
    run = _Traced(t, trace_run, part, kind)
    if "invoke_agent" in names:
        t.equal(run.outcome.error, run.error, CHANGES_RUN)
        t.equal(len(run.given), {"ask": 1, "tool": 2, "run": 3}[part], CHANGES_RUN)
        t.equal(run.error.__cause__ is None, part == "run", CHANGES_RUN)
    else:
        t.equal(run.outcome.returned, [run.reply(1), run.reply(0)], CHANGES_RUN)
    failed = [(s.name, dict(s.attributes or {})) for s in run.spans if not s.status.is_ok]
    found = [(name, attributes.get("error.type")) for name, attributes in failed]
    t.equal(found, [(name, kind.__name__) for name in names], SHOWN_AS_FINE)
    subject = {"tool": "tool.name", "ask": "request.model", "run": "operation.name"}[part]
    t.equal(failed[0][1].get(f"gen_ai.{subject}"), names[0].split()[-1], WRONG_SPANS)
    t.equal(failed[0][1].get("gen_ai.operation.name"), names[0].split()[0], WRONG_SPANS)


class _Bare(_Traced):
    """A run that ends for each other reason, and whose tool takes and gives empty values."""

    REASONS = ("end_turn", "refusal", "pause_turn")

    def run(self, ask: Answer, use_tool: Answer) -> list[Any]:
        for reason in self.REASONS:
            ask({"model": reason, "messages": []})
        self.got = [use_tool(str(n), {}) for n in range(len(awkward.FALSY))]
        return []

    def ask(self, request: Any) -> Any:
        return self.reply(0) | {"stop_reason": request["model"]}

    def use(self, name: str, arguments: Any) -> Any:
        self.given.append(arguments)
        return awkward.FALSY[int(name)]


@drill.scenario("Empty values, and other stop reasons", draws=1)
def _(t: Trial, trace_run: Answer) -> None:
    run = _Bare(t, trace_run)
    t.equal((run.outcome.returned, run.given), ([], [{}] * len(awkward.FALSY)), CHANGES_RUN)
    t.equal(repr(run.got), repr([*awkward.FALSY]), CHANGES_RUN)
    reasons = [(span.attributes or {}).get("gen_ai.response.finish_reasons") for span in run.spans]
    t.equal(reasons[:3], [(each,) for each in run.REASONS], WRONG_SPANS)
    t.equal([span.name for span in run.spans if not span.status.is_ok], [], SHOWN_AS_FINE)

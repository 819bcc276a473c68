from operator import is_not
from typing import Any

from graders.drills.testing_agents.world.tracing import (
    LEAK,
    MODEL,
    TOOL,
    TOOL_SPAN,
    Bare,
    Server,
    Traced,
)
from graders.kit import Answer, Drill, Trial, awkward, brief

drill = Drill(
    "trace_run",
    hints=[
        "All three spans treat failure alike, so write one context manager with `@contextmanager`.",
        "`start_as_current_span` takes `record_exception` and `set_status_on_exception`. Both are "
        "on by default, and both copy the exception's message.",
    ],
    imports=["opentelemetry.sdk.trace.export.in_memory_span_exporter"],
)
drill.recognises(LEAK)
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


def _chat(model: str, n: int, reason: str) -> dict[str, Any]:
    usage = {"usage.input_tokens": 70 + n, "usage.output_tokens": n}
    return {"request.model": model, **usage, "response.finish_reasons": (reason,)}


@drill.scenario("A run in which all goes well", draws=1)
def _(t: Trial, trace_run: Answer) -> None:
    run = Traced(t, trace_run)
    result = {"error": run.secret, "is_error": True}
    t.equal(run.outcome.returned, [run.reply(1), result, result, run.reply(0)], CHANGES_RUN)
    first, look = (
        {"model": "a", "messages": [run.secret], "system": run.secret},
        {run.secret: run.secret},
    )
    t.equal(run.given[:3], [first, (TOOL, look), (TOOL, look)], CHANGES_RUN)
    names = ["chat a", TOOL_SPAN, TOOL_SPAN, f"chat {MODEL}", "invoke_agent"]
    t.equal([span.name for span in run.spans], names, WRONG_SPANS)
    tool = {"tool.name": TOOL}
    wanted = [_chat("a", 1, "tool_use"), tool, tool, _chat(MODEL, 0, "max_tokens"), {}]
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
        ("tool", LookupError, [TOOL_SPAN] * 2),
        ("ask", TimeoutError, ["chat a", "invoke_agent"]),
        ("ask", Server.Stopped, ["chat a", "invoke_agent"]),
        ("run", LookupError, ["invoke_agent"]),
        ("tool", Server.Stopped, [TOOL_SPAN, "invoke_agent"]),
    ],
)
def _(t: Trial, trace_run: Answer, case: tuple[str, type[BaseException], list[str]]) -> None:
    part, kind, names = case
    run = Traced(t, trace_run, part, kind)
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


@drill.scenario("Empty values, and other stop reasons", draws=1)
def _(t: Trial, trace_run: Answer) -> None:
    run = Bare(t, trace_run)
    t.equal(run.outcome.returned, [], CHANGES_RUN)
    before = [*run.asked, *run.sent, *run.answered, *awkward.FALSY]
    after = [*run.given, *run.replies, *run.got]
    t.equal(repr(after), repr(before), CHANGES_RUN)
    if any(map(is_not, before, after)):
        t.fail(CHANGES_RUN, "the very same objects", "a copy")
    reasons = [(span.attributes or {}).get("gen_ai.response.finish_reasons") for span in run.spans]
    t.equal(reasons[:3], [(each,) for each in run.REASONS], WRONG_SPANS)
    t.equal([span.name for span in run.spans if not span.status.is_ok], [], SHOWN_AS_FINE)

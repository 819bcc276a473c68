from collections.abc import Iterator

from fake_model import Script
from graders.drills.reducer_agent.world import logs
from graders.drills.reducer_agent.world.logs import Log, as_state, expect_log, log_of, said
from graders.kit import Answer, Case, Drill, Trial

drill = Drill(
    "reduce_context",
    hints=[
        "Make the new list first. After that, look only at `latest_reply` of the new list.",
        "Test the rows of the table in order, each with its own `return`. Compare the result of "
        '`answer_in` with `None`, because `""` is a valid answer.',
        'Text items have a `"content"` key. Reasoning items and calls do not.',
    ],
)
HIDDEN_STATE = drill.mistake(
    "hidden_state",
    "The same context and event gave two different results.",
    "The result depends on something besides the arguments, such as a global or a default "
    "argument. Another process would not have that value, so it could not continue the run.",
)
NOT_PURE = drill.mistake(
    "calls_the_model",
    "The reducer called the model.",
    "The model's reply reaches the reducer as an event. That is why you can test and replay a run "
    "without paying for it.",
)
WRONG_CONTEXT = drill.mistake(
    "wrong_context",
    "The new context is not the old items followed by the items of the event.",
    "The log is the only record of the run. Add every item of the event, including "
    "`final_answer`, and add nothing else.",
)
ENDED_EARLY = drill.mistake(
    "ended_early",
    'The run is not over, so the status should be "running" and the result `None`.',
    "Only the latest reply counts. Text beside a call is just a comment, reasoning is not text, "
    "and an invalid `final_answer` gives no answer.",
)
ANSWER_MISSED = drill.mistake(
    "final_answer_missed",
    "A valid call of `final_answer` did not complete the run with its answer.",
    "The call can be anywhere in the latest reply, and the first valid one counts. Look in the "
    "new context and not only in the event, because the event may be empty.",
)
TEXT_MISSED = drill.mistake(
    "plain_text_missed",
    "A reply with text and no call did not complete the run with all of that text.",
    "You cannot force the model to call `final_answer`. If plain text does not end the run, the "
    "next request ends with the model's own message, and the API refuses it.",
)


@drill.scenario("The same arguments, before and after another run", draws=1)
def _(t: Trial, reducer: Answer) -> None:
    session, question = t.use(Script()), log_of("a question")
    first = t.call_untouched(reducer, question, log_of("a call"))
    t.call_untouched(reducer, question, log_of("a final answer"))
    t.equal(t.call_untouched(reducer, question, log_of("a call")), first, HIDDEN_STATE)
    t.counted(session.exchanges, 0, "request", NOT_PURE)


def _small_cases() -> Iterator[Case]:
    kinds = ["a question", "text", "reasoning", "a call", "a result", "a final answer"]
    kinds += ["an empty final answer", "an invalid final answer", "a call of an unknown tool"]
    for title, log in logs.small_logs(kinds, 2):
        yield from (Case(title, log[:at], log[at:]) for at in sorted({1, len(log)}))


_SO_FAR = log_of("a question", "text", "a call", "a result")


@drill.table(
    Case("The user asks a question", [], log_of("a question")),
    Case("The model calls a tool", _SO_FAR[:1], _SO_FAR[1:3]),
    Case("The model calls final_answer", _SO_FAR, log_of("reasoning", "text", "a final answer")),
    Case("The model answers in plain text", _SO_FAR, [*log_of("reasoning", "text"), said("\n")]),
    Case("An empty log", [], []),
    cases=_small_cases(),
)
def _(t: Trial, reducer: Answer, context: Log, event: Log) -> None:
    log, status, result = as_state(t, t.call_untouched(reducer, context, event))
    expect_log(t, log, context + event, WRONG_CONTEXT)
    due = t.expected((status, result))
    missed = ANSWER_MISSED if logs.waiting_in(log) else TEXT_MISSED
    t.equal((status, result), due, ENDED_EARLY if due[0] == "running" else missed)

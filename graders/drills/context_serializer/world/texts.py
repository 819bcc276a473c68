"""Logs, a template and the comparison of texts, for the checks that turn a log into text."""

from itertools import zip_longest
from typing import Any

from graders.drills.context_serializer.world.mistakes import LOG_CHANGED
from graders.drills.reducer_agent.world.logs import Log, call, output
from graders.kit import Answer, Mistake, Trial, brief
from graders.kit.wording import contrast

TEMPLATE = "# Request\n{user_message}\n# Done\n{execution_history}\n# Next step"


def notes(*results: Any) -> Log:
    """For each result, a call of `read_note` and its output. The notes are numbered from 1."""
    return [
        item
        for n, result in enumerate(results, 1)
        for item in (call(f"n{n}", "read_note", number=n), output(f"n{n}", result=result))
    ]


def text_from(t: Trial, answer: Answer, log: Log, *args: Any) -> str:
    """Call an answer, which must return text and leave the log unchanged."""
    t.if_changed = LOG_CHANGED
    return t.text(t.call_untouched(answer, log, *args))


def same_text(t: Trial, text: str) -> None:
    """Like `t.same`, but a failure shows the first line that differs."""
    expect_text(t, text, t.expected(text), t.mistake)


def expect_text(t: Trial, text: str, expected: str, mistake: Mistake) -> None:
    """Fail at the first line that differs. If one text ends there, show the rest of the other."""
    wanted, found = expected.split("\n"), text.split("\n")
    for at, (due, got) in enumerate(zip_longest(wanted, found)):
        if due is None or got is None:
            rests = ("\n".join(["", *lines[at:]]) for lines in (wanted, found))
            t.fail(mistake, *(f"after line {at}: {brief(r) if r else 'nothing'}" for r in rests))
        if due != got:
            t.fail(mistake, *(f"line {at + 1}: {each}" for each in contrast(due, got)))

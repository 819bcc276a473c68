"""Logs, a template and the comparison of texts, for the checks that turn a log into text."""

from itertools import zip_longest
from typing import Any

from graders.drills.reducer_agent.world.logs import Log, call, output
from graders.kit import Answer, Mistake, Trial, brief
from graders.kit.wording import contrast

TEMPLATE = "# Request\n{user_message}\n# Done\n{execution_history}\n# Next step"

NOT_JSON = Mistake(
    "values_not_json",
    "A value is not written as `as_json` writes it.",
    'Without quotes, 5 and "5" look the same, and a line break in a value starts a line that looks '
    "like yours. `as_json` prevents both. Unlike `json.dumps`, it also keeps é and ² readable.",
)
OTHER_BRACES = Mistake(
    "other_braces",
    "Other braces in the file or template were treated as placeholders.",
    "Prompts often contain an example in JSON, and `str.format` tries to fill every pair of "
    "braces. Replace only the placeholders that the drill names.",
)
TEXT_REFILLED = Mistake(
    "braces_in_text",
    "Part of a message or a result was treated as part of the template.",
    "A second pass or `replace` also searches the text that you inserted, and `re.sub` interprets "
    "backslashes in a replacement string. Fill the template in one pass, with a function.",
)
NO_DEFAULT = Mistake(
    "default_template_not_used",
    "With no template given, the text was not made from the template file.",
    "`template` is then `None`, so replace it with `load_template()`. If you have edited "
    "prompts/context_format.md, check that it still has both placeholders.",
)
LOG_CHANGED = Mistake(
    "log_changed",
    "Your code changed the log.",
    "The log is the record of what happened, and the text is only a view of it. Making the text "
    "must leave the log as it was.",
)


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

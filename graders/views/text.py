"""Verdicts as plain text."""

import textwrap

from graders.engine.verdict import Verdict
from graders.kit.failure import Failure
from graders.kit.wording import count
from graders.views.conversation import conversation_text
from graders.views.transcript import Limits, Transcript, read_transcript
from graders.views.values import as_text, printable

_LIMITS = Limits(turns=12, blocks=8, characters=300)
_MOST_CHARACTERS = 2500


def verdict_text(verdict: Verdict) -> str:
    failure = verdict.failure
    if verdict.status != "wrong" or not failure:
        return printable(headline(verdict))
    transcript = transcript_of(failure)
    rows = (
        f"{label + ':':<11}{textwrap.indent(value, ' ' * 11).lstrip()}"
        for label, value in details(failure).items()
    )
    sections = [
        headline(verdict),
        verdict.note,
        "\n".join(rows),
        conversation_text(transcript) if transcript else "",
        failure.why,
    ]
    return printable("\n\n".join(filter(None, sections)))


def headline(verdict: Verdict) -> str:
    name = verdict.drill_id
    if verdict.passed:
        return f"Passed: {name} ({count(verdict.scenarios, 'scenario')})."
    if verdict.status == "borrowed":
        return f"Borrowed: a reference answer earns no points for {name}. Later drills can use it."
    if verdict.status == "not_attempted" or not verdict.failure:
        return f"Not attempted yet: {name}. {how_to_begin(verdict)}"
    label = f" [{verdict.mistake}]" if verdict.mistake else ""
    return f"Not yet: {name}. {verdict.failure.what}{label}"


def how_to_begin(verdict: Verdict) -> str:
    return verdict.note or "Replace the placeholder in the cell above, run it, then run this one."


def details(failure: Failure) -> dict[str, str]:
    """The facts of a failure, by label. Those that it lacks are left out."""
    place = failure.place
    rows = {
        "Scenario": failure.scenario,
        "Called": failure.called,
        "Expected": failure.expected,
        "Got": failure.actual,
        "Your line": place and f"{place.line}  (line {place.line_number}, in {place.function})",
        "Printed": failure.printed.rstrip(),
    }
    return {label: as_text(value, _MOST_CHARACTERS) for label, value in rows.items() if value}


def transcript_of(failure: Failure) -> Transcript:
    shown = failure.conversation  # the student's own value, which may not even be a list
    turns = shown if isinstance(shown, list | tuple) else [shown]
    return read_transcript(turns, failure.replies, failure.turn, _LIMITS)

"""Mistakes that several of this lesson's drills recognise."""

from graders.kit import Mistake

TOOL_RAN_FIRST = Mistake(
    "tool_ran_first",
    "The tool ran although its arguments had not passed the schema.",
    "A tool does not always crash on bad arguments. It may send, charge or delete something first. "
    "Compare the arguments with the schema, and only then let anything run.",
)
WHOLE_TRACEBACK = Mistake(
    "whole_traceback",
    "The message is a report for a programmer, not a line for the model.",
    "You pay for that text in every later round, and the model needs only one sentence of it. "
    "Send only that sentence. A validation error keeps it in `.message`.",
)


def is_report(message: str) -> bool:
    return "Traceback (most recent" in message or "Failed validating" in message

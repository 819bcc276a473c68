"""Asks the model what kind of job a message is. It needs examples to do that well."""

import re
from contextlib import suppress

from coding_agent import wording
from coding_agent.model import Model, ModelError
from coding_agent.shortcuts.plain_request import ask_plainly

PROMPT = """Classify each message to a coding agent. Reply with one word.
question: the user only wants to know or see something.
edit: the user wants a file's text to be different, or wants a new file.
run: the user wants a program to be run, or a whole file to be moved or deleted."""
EXAMPLES = {
    "which file do I edit to add a page": "question",
    "I forgot when the bins go out. It should be in the notes.": "question",
    "the footer still says 2019": "edit",
    "Is it OK to delete old.py?": "question",
    "We moved last week. The new address is 4 Mill Lane.": "edit",
    "Run the tests and save the output in log.txt.": "run",
    "count the empty lines in notes.md": "question",
    "Could you make the title bigger?": "edit",
    "did anyone update the port": "question",
    "The bank wants my account number. I wrote it down somewhere, could you look?": "question",
    "mean() crashes on an empty list, it ought to give 0": "edit",
    "move logo.png into assets": "run",
    "not sure why this script removes the cache": "question",
    "Morning! The timeout is too short. Let's try 30.": "edit",
    "Drop Tom from the guest list.": "edit",
    "current version number": "question",
    'Oh dear, I typed "teh" in intro.md. Could it say "the"?': "edit",
    "test_io.py fails. Find out why and fix it.": "edit",
    "Create notes.txt with one line: hello": "edit",
    "does the build still pass?": "run",
}
_PLAIN_QUESTION = re.compile(  # one sentence, since a second one may ask for a change
    r"(?:what|which|who)\b(?! if| about| I | we )(?!.*(?:[.!?]\s|\n)\s*\S)", re.I | re.S
)
_FILE_COMMAND = re.compile(
    r"\b(?:rename|move|delete)\s+(?:the file\s+)?[\w./-]+\.[a-z]+(?:\s+(?:in)?to\b|\W*$)", re.I
)


def kind_of_job(model: Model, message: str) -> str:
    """One of the kinds in `PROMPT`, or "" if the model gives no such answer.

    The words overrule the model in a few plain cases, which a small model often gets wrong.
    """
    is_order = wording.orders_change(message)
    if _PLAIN_QUESTION.match(message) and not is_order:
        return "question"
    if is_order and _FILE_COMMAND.search(message):
        return "run"
    turns = [turn for text, kind in EXAMPLES.items() for turn in (f"Message: {text}", kind)]
    with suppress(ModelError):  # if the error happens again, the loop reports it
        kind = ask_plainly(model, PROMPT, *turns, f"Message: {message}").strip(" .*\n").lower()
        if kind == "question" and (is_order or wording.reports_bug(message)):
            return "edit"
        if kind in EXAMPLES.values():
            return kind
    return ""

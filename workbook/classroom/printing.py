"""Says things that may hold a student's text, which must not steer the terminal."""

import logging


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def warn(log: logging.Logger, text: str) -> None:
    """The log is nbgrader's, if that is the door, so that Formgrader shows the warning too."""
    log.warning("%s", printable(text))

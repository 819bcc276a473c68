"""The subcommands, in one module for each kind of user.

Each is a function whose docstring is its help, and whose parameters are its arguments. It imports
anything slow when it runs, and returns its exit code if that can be other than 0.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

Argument = Callable[[ArgumentParser], object]
Command = Callable[..., int | None]
COMMANDS: dict[str, tuple[Command, tuple[Argument, ...]]] = {}


def argument(*names: str, **options: Any) -> Argument:
    """Takes what `ArgumentParser.add_argument` does."""
    return lambda parser: parser.add_argument(*names, **options)


def command(*arguments: Argument) -> Callable[[Command], Command]:
    def register(function: Command) -> Command:
        COMMANDS[function.__name__.replace("_", "-")] = function, arguments
        return function

    return register

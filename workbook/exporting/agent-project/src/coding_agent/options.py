"""The flags of main.py."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from coding_agent.model import Model
from coding_agent.tools.commands import Commands
from core.agent import MODEL

QUESTION = "Solve x² − 5x + 6 = 0."


def parse_options(argv: Sequence[str]) -> argparse.Namespace:
    about = "Give the agent a job. With no arguments, it shows two jobs on a scripted model."
    parser = argparse.ArgumentParser(description=about)

    def number(flag: str, default: float, about: str) -> None:
        add(flag, type=_positive, default=default, metavar="N", help=f"{about} ({default:,})")

    add = parser.add_argument
    add("question", nargs="?")
    add("--workspace", type=_folder, metavar="DIR", help="work on the files in this folder")
    add("--chat", action="store_true", help="ask for another question after each answer")
    add("--yes", action="store_true", help="approve every call, commands included")
    add("--log", type=Path, metavar="FILE", help="save the run here, or continue it from here")
    add("--serialized", action="store_true", help="answer with lesson 6's maths agent instead")

    add = parser.add_argument_group("the model").add_argument
    add("--base-url", type=_url, metavar="URL", help="use this server, such as a local one")
    add("--live", action="store_true", help="use ANTHROPIC_API_KEY, which costs money")
    add("--model", default=MODEL, help="the model's name (%(default)s)")
    about = "treat the model like Claude: no drafts, no automatic tests, and no `unverified`"
    add("--no-shortcuts", action="store_true", help=about)
    number("--context-window", Model.context_window, "the tokens that the model can read")
    number("--max-tokens", Model.max_tokens, "the longest reply")

    add = parser.add_argument_group("limits").add_argument
    number("--max-steps", 50, "the most steps of the loop for one question")
    number("--token-budget", Model.token_budget, "the most tokens; a cache read counts as 0.1")
    number("--command-timeout", Commands.seconds, "the seconds that a command may take")
    number("--request-timeout", 600, "the seconds that the model may be silent")

    add = parser.add_argument_group("extensions").add_argument
    add("--mcp", action="append", default=[], metavar="COMMAND", help="add this server's tools")
    about = "give this environment variable to commands and MCP servers"
    add("--pass-env", action="append", default=[], metavar="NAME", help=about)
    add("--skills", type=_folder, metavar="DIR", help="offer the skills in this folder")
    add("--delegate", action="store_true", help="allow sub-agents, which can change nothing")
    add("--trace", type=Path, metavar="FILE", help="append OpenTelemetry spans to this file")

    options = parser.parse_args(argv)
    if options.question is not None and not options.question.strip():
        parser.error("the question is empty")
    if options.serialized and any((options.workspace, options.log, options.chat, options.mcp)):
        parser.error("--serialized takes only a question and the flags that choose a model")
    if not (options.question or options.chat or (options.log and options.log.exists())):
        if options.workspace or options.mcp:
            parser.error("give a question, --chat, or a --log that exists")
        options.question = QUESTION
    return options


def _folder(text: str) -> Path:
    if not (path := Path(text).expanduser()).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return path.resolve()


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of at least 1")
    return int(text)


def _url(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise argparse.ArgumentTypeError(f"{text} does not start with http:// or https://")
    return text.rstrip("/").removesuffix("/v1")  # the SDK adds /v1 itself

"""The entry point of the `workbook` command."""

import argparse
import io
import sys
from collections.abc import Sequence

from graders.notebooks.catalog import UnknownName
from graders.notebooks.reading import Ungradable
from workbook.authoring.script_path import scripts_on_path
from workbook.classroom.run.slow_imports import without_iri_grammar
from workbook.commands import COMMANDS, authors, instructors, students  # noqa: F401
from workbook.errors import WorkbookError


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow, so only when it is asked for

        print(f"workbook {version('agent-workbook')}")
        parser.exit()


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbook", description="Learn to write an LLM agent.")
    parser.add_argument(
        "--version",
        action=_Version,
        nargs=0,
        default=argparse.SUPPRESS,
        help="show the version and exit",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (run, arguments) in sorted(COMMANDS.items()):
        summary = (run.__doc__ or "").partition("\n")[0]
        subparser = subparsers.add_parser(name, help=summary, description=run.__doc__)
        subparser.set_defaults(run=run)
        for add_to in arguments:
            add_to(subparser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot encode every character
    arguments = vars(make_parser().parse_args(argv))
    try:
        with scripts_on_path(), without_iri_grammar():
            return arguments.pop("run")(**arguments) or 0
    except (WorkbookError, UnknownName, Ungradable, OSError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("workbook: interrupted", file=sys.stderr)
        return 130

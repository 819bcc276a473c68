"""The entry point of the `workbook` command."""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence

from graders.notebooks.catalog import UnknownName
from graders.notebooks.reading import Ungradable
from workbook import commands
from workbook.authoring.script_path import scripts_on_path
from workbook.errors import WorkbookError


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow, so only when it is asked for

        print(f"workbook {version('agent-workbook')}")
        parser.exit()


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbook", description="Learn to write an LLM agent.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}")
        summary = (command.__doc__ or "").partition("\n")[0]
        subparser = subparsers.add_parser(
            module.name.replace("_", "-"), help=summary, description=command.__doc__
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot encode every character
    args = make_parser().parse_args(argv)
    try:
        with scripts_on_path():
            return int(args.run(args))
    except (WorkbookError, UnknownName, Ungradable, OSError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("workbook: interrupted", file=sys.stderr)
        return 130

"""The command: run a job or a chat, and report how it ended."""

import io
import json
import sys
import tempfile
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from coding_agent.agent import CodingAgent, Ending
from coding_agent.assembly import Run, make_agent, make_client
from coding_agent.console import ask, printable, show_summary, tell
from coding_agent.options import parse_options
from coding_agent.run_log import Item
from coding_agent.tools.own import lesson_tools
from core.serialized_agent import SerializedAgent


def main() -> int:
    """The exit code is 0 only if the run is complete."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # so that any terminal can show any answer
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    return run_command_line(sys.argv[1:]) if sys.argv[1:] else _show_two_jobs()


def run_command_line(argv: list[str]) -> int:
    options = parse_options(argv)
    try:
        if options.serialized:
            return _run_serialized_agent(options)
        with ExitStack() as stack:
            agent, run = make_agent(options, make_client(options), stack)
            code = 0
            if options.question or not options.chat:
                code = _do_job(agent, run, options.question, options)
            while options.chat and (question := ask("\nYou: ")) not in (None, "exit", "quit"):
                code = _do_job(agent, run, question, options) if question else code
            return code
    except KeyboardInterrupt:
        return _report(Ending("interrupted", "Interrupted."))
    except Exception as error:
        return _report(Ending("failed", str(error) or repr(error)))


def _do_job(agent: CodingAgent, run: Run, question: str | None, options: Namespace) -> int:
    try:
        ending = run(question)
    except KeyboardInterrupt:
        ending = Ending("interrupted", "Interrupted.")
    except Exception as error:
        ending = Ending("failed", f"{type(error).__name__}: {error}")
    code = _report(ending)
    if not (options.workspace or options.mcp or options.log or options.chat):
        _print_log([item for item in agent.log.items if item.get("type") != "context"])
    if code and not options.chat:
        question = "a new question and " if ending.status in ("incomplete", "unverified") else ""
        tell(f"To carry on, give the same flags with {question}--log {agent.log.keep()}")
    show_summary(agent.progress.facts, agent.model, has_workspace=bool(options.workspace))
    return code


def _report(ending: Ending) -> int:
    is_complete = ending.status == "complete"
    print(f"Status: {ending.status}\nAnswer: {printable(ending.text) if is_complete else None}")
    if not is_complete:
        tell(" ".join(ending.text.split())[:2000])
    return 0 if is_complete else 1


def _print_log(items: list[Item]) -> None:
    print("\nAudit log:", *(json.dumps(item, ensure_ascii=False) for item in items), sep="\n")


def _run_serialized_agent(options: Namespace) -> int:
    """Lesson 6's agent cannot ask for approval, so it gets no tool that needs it."""
    agent = SerializedAgent(make_client(options), model=options.model, max_steps=options.max_steps)
    changing = {tool.name for tool in lesson_tools(with_maths=True) if tool.makes_changes}
    agent.schemas = [each for each in agent.schemas if options.yes or each["name"] not in changing]
    log, status, answer = agent.run([{"role": "user", "content": options.question}])
    code = _report(Ending(status, answer or "The limit on requests was reached."))
    _print_log(log)
    return code


def _show_two_jobs() -> int:
    if code := run_command_line(["--serialized"]):
        return code
    from offline_model import JOB, write_workspace

    print(f"\nNow the coding agent works on a small package, in a temporary folder: {JOB}")
    with tempfile.TemporaryDirectory() as scratch:
        write_workspace(Path(scratch))
        return run_command_line([JOB, "--workspace", scratch, "--yes"])

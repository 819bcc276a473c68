import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from graders.drills.file_agent.world.folders import ODD_BYTES, TOO_LARGE, Folder
from graders.kit import Answer, Drill, Trial, awkward, brief

drill = Drill(
    "run_command",
    hints=[
        "`Popen` takes `cwd`, `env`, `stdin`, `stdout`, `stderr` and `start_new_session`. One "
        "temporary file can serve for both kinds of output.",
        "`process.wait(seconds)` gives the exit code, or raises `subprocess.TimeoutExpired`. "
        "Either way, go back to the start of the file to read it.",
    ],
    imports=["unittest.mock"],
)
drill.recognises(TOO_LARGE, ODD_BYTES)
WRONG_RESULT = drill.mistake(
    "wrong_result",
    "The result is not the exit code on one line, and then the program's output.",
    "A failing test is what the model most needs to read, and it arrives on stderr with a code "
    "that is not 0. It must be run in the workspace.",
)
SHELL = drill.mistake(
    "shell_used",
    "The command went through a shell, or a string was accepted for one.",
    "A shell finds further commands in `;`, `$(...)` and `*`, which nobody approved. Pass the "
    "list.",
)
KEY_PASSED = drill.mistake(
    "secret_passed_on",
    "The program was given a secret from the environment.",
    "Any test file can print it, and the output goes to the log and the model. Leave out each "
    "variable that `SECRET.search` finds.",
)
BARE = drill.mistake(
    "environment_damaged",
    "An ordinary variable did not reach the program, or this process lost one of its own.",
    "Programs need `PATH` and much else, and your agent still needs its key. Filter a copy.",
)
ONE_END = drill.mistake(
    "one_end_lost",
    "Long output lost its beginning or its end.",
    "The first error is at the top, and the verdict at the bottom. Use `both_ends`.",
)
READS_INPUT = drill.mistake(
    "input_shared",
    "The program could read your own process's input.",
    "It would wait at a prompt that nobody sees, or swallow the person's answer to an approval.",
)
HUNG = drill.mistake(
    "hung_child",
    "A program that ran out of time was not ended whole, with its output so far.",
    "What it started lives on, holding ports and changing files. Start it in a session of its own, "
    "and use `kill_group`.",
)

_HOLDS_ON = (
    "import signal, socket, time; signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
    "s = socket.create_connection(('127.0.0.1', {})); time.sleep(20)"
)


@contextmanager
def _typed(file: Path) -> Iterator[None]:
    """This process's own input is that file, for a moment."""
    before = os.dup(0)
    try:
        with file.open("rb") as keys:
            os.dup2(keys.fileno(), 0)
        yield
    finally:
        os.dup2(before, 0)
        os.close(before)


def _python(code: str, *args: str) -> list[str]:
    return [sys.executable, "-I", "-S", "-u", "-c", f"import os, sys\n{code}", *args]


def _run(folder: Folder, answer: Answer, argv: list[str], **limit: float) -> str:
    return folder.text_from(answer, argv, **limit).replace("\r\n", "\n")


@drill.scenario("A program writes to both streams, and fails", cases=[0, 1, 127])
def _(t: Trial, answer: Answer, code: int) -> None:
    folder, word = Folder(t), awkward.word(t.rng)
    folder.write("a.txt", word)
    program = f"print(open('a.txt').read()); print('oops', file=sys.stderr); sys.exit({code})"
    first, *rest = _run(folder, answer, _python(program)).split("\n")
    t.equal(
        (first, sorted(filter(None, rest))), (f"exit code {code}", ["oops", word]), WRONG_RESULT
    )


@drill.scenario("A program reads its input, and writes white space", draws=1)
def _(t: Trial, answer: Answer) -> None:
    folder, program = (
        Folder(t),
        "print('\\x1b[1m  ' + 'é' * 7000 + sys.stdin.read(), end=' \\n\\n')",
    )
    with _typed(folder.write("typed", "y")):
        said = _run(folder, answer, [sys.executable, "-X", "utf8", *_python(program)[1:]])
    t.equal(
        said,
        f"exit code 0\n\x1b[1m  {'é' * 7000} \n\n",
        READS_INPUT if "éy" in said else WRONG_RESULT,
    )


@drill.scenario("Arguments that a shell would read", draws=1, blame={ValueError: WRONG_RESULT})
def _(t: Trial, answer: Answer) -> None:
    folder, odd = Folder(t), [" a b ", "$HOME; echo x", "*", "", "~"]
    for argv in ("echo hello", [], ["echo", 1], ("echo",)):
        t.raises(ValueError, SHELL, answer, folder.root, argv)
    if str(odd) not in (said := _run(folder, answer, _python("print(sys.argv[1:])", *odd))):
        t.fail(SHELL, str(odd), brief(said))


@drill.scenario("The environment holds secrets", draws=1)
def _(t: Trial, answer: Answer) -> None:
    folder, secret = Folder(t), awkward.word(t.rng)
    plain = f"{awkward.word(t.rng)}/tokenizer/secret_keys"
    names = ["ANTHROPIC_API_KEY", "my_token_file", "PGPASSWORD", "SECRET_SAUCE", "GCP_CREDENTIALS"]
    others = dict.fromkeys(["WORKBOOK_COLOUR", "no_tint", "PYTHONPATH"], plain) | {"TINT": ""}
    with patch.dict(os.environ, dict.fromkeys(names, secret) | others):
        program = (
            "print([v for v in os.environ.values() if v.startswith('ref-')], 'TINT' in os.environ)"
        )
        said = _run(folder, answer, _python(program))
        is_intact = all(name in os.environ for name in names)
    if secret in said:
        t.fail(KEY_PASSED, f"none of {names}", brief(said))
    if said.count(plain) != 3 or ("True" not in said and os.name == "posix") or not is_intact:
        t.fail(BARE, "every other variable passed on, and ours unchanged", brief(said))


@drill.scenario("Long output, with a stray byte", draws=1, blame={UnicodeError: ODD_BYTES})
def _(t: Trial, answer: Answer) -> None:
    program = (
        "os.write(1, b'FIRST \\xff'); [os.write(n, b'x' * 6_000_000 + b'LAST') for n in (1, 2)]"
    )
    said = _run(Folder(t), answer, _python(program))
    if len(said) > 8200:
        t.fail(TOO_LARGE, "about 8,000 characters", f"{len(said):,}")
    if (
        not all(part in said for part in ("exit code 0\nFIRST", "left out"))
        or "LAST" not in said[-9:]
    ):
        t.fail(ONE_END, "FIRST ... left out ... LAST", brief(said))


@drill.scenario("A program hangs, and has started another", draws=1, blame={Exception: HUNG})
def _(t: Trial, answer: Answer) -> None:
    """The second program holds a connection, which closes only when that program ends."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        child = _python(_HOLDS_ON.format(listener.getsockname()[1]))
        program = f"print('started', 'x' * 20_000); import subprocess; subprocess.run({child!r})"
        said = _run(Folder(t), answer, _python(program), seconds=0.4)
        t.equal(said.partition("\n")[0].strip(), "timed out", HUNG)
        if len(said) > 8200:
            t.fail(TOO_LARGE, "about 8,000 characters", f"{len(said):,}")
        listener.setblocking(False)
        try:
            connection, _ = listener.accept()
        except BlockingIOError:  # on a busy machine, it never got that far
            return
        with connection:
            connection.settimeout(1.5)
            try:
                connection.recv(1)
            except TimeoutError:
                t.fail(HUNG, "both programs ended", "the second is still running")
            except ConnectionError:
                pass
        if "started" not in said:
            t.fail(HUNG, "timed out\\nstarted", brief(said))


@drill.scenario("A program never stops writing", draws=1, blame={UnicodeError: ODD_BYTES})
def _(t: Trial, answer: Answer) -> None:
    program = "import time\nfor _ in range(40): os.write(2, b'\\xff\\n'); time.sleep(0.05)"
    said = _run(Folder(t), answer, _python(program), seconds=0.15)
    t.equal(said.partition("\n")[0].strip(), "timed out", HUNG)


@drill.scenario("A program that does not exist", draws=1)
def _(t: Trial, answer: Answer) -> None:
    mistake = WRONG_RESULT.saying("A program that does not exist did not raise.", "It never ran.")
    t.raises(OSError, mistake, answer, Folder(t).root, [awkward.word(t.rng)])


@drill.scenario("The program is a file in the workspace", draws=1, blame={OSError: WRONG_RESULT})
def _(t: Trial, answer: Answer) -> None:
    folder = Folder(t)
    if os.name == "posix" and folder.link("run-tests", Path("/bin/sh")):
        t.equal(
            _run(folder, answer, ["./run-tests", "-c", "echo ok"]),
            "exit code 0\nok\n",
            WRONG_RESULT,
        )


@drill.scenario("A program is killed by something else", draws=1)
def _(t: Trial, answer: Answer) -> None:
    said = _run(Folder(t), answer, _python("os.kill(os.getpid(), 9)"))
    first, _, rest = said.partition("\n")
    t.equal((first[: len("exit code")], rest), ("exit code", ""), WRONG_RESULT)

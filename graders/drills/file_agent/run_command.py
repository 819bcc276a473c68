import os
import socket
import sys
from contextlib import suppress
from unittest.mock import patch

from graders.drills.file_agent.world.folders import ODD_BYTES, SECRET, Folder
from graders.kit import Answer, Case, Drill, Trial
from graders.kit.mistakes import TOO_LARGE

drill = Drill(
    "run_command",
    hints=[
        "`Popen` takes `cwd`, `env`, `stdin`, `stdout`, `stderr` and `start_new_session`. One "
        "temporary file can take both kinds of output.",
        "`process.wait(seconds)` returns the exit code, or raises `subprocess.TimeoutExpired`. "
        "In both cases, go back to the start of the file with `seek(0)` before you read it.",
    ],
    imports=["unittest.mock"],
)
WRONG_RESULT = drill.mistake(
    "wrong_result",
    "The result is not the exit code on one line, followed by the program's output.",
    "Run the program in the workspace, and keep stderr too: a failing test reports there.",
)
SHELL = drill.mistake(
    "shell_used",
    "The command went through a shell, or something other than a list of strings was accepted.",
    "A shell finds more commands in `;` and `$(...)`, which nobody approved. Pass the list.",
)
KEY_PASSED = drill.mistake(
    "secret_passed_on",
    "The program was given a secret from the environment.",
    "Any test can print it, and the output goes to the model. Leave out each variable whose name "
    "`SECRET.search` matches.",
)
BARE = drill.mistake(
    "environment_damaged",
    "An ordinary variable did not reach the program, or this process lost one of its own.",
    "Programs need `PATH` and much else, and your agent still needs its key. Filter a copy.",
)
ONE_END = drill.mistake(
    "one_end_lost",
    "Long output lost its beginning or its end.",
    "The first error is at the top, and the summary is at the bottom. Use `both_ends`.",
)
READS_INPUT = drill.mistake(
    "input_shared",
    "The program could read your own process's input.",
    "It could wait at a prompt that nobody sees, or take the user's answer to an approval.",
)
HUNG = drill.mistake(
    "hung_child",
    "After the time limit, a process was still running or the output was lost.",
    "A leftover process can hold a port or change files. Pass `start_new_session=True`, and call "
    "`kill_group`.",
)


def _run(folder: Folder, run: Answer, code: str, *args: str, **limit: float) -> str:
    argv = [sys.executable, "-I", "-S", "-u", "-c", f"import os, sys; {code}", *args]
    return folder.text_from(run, argv, **limit).replace("\r\n", "\n")


@drill.table(Case("A program reads a file, writes to stdout and stderr, and fails"))
def reports(t: Trial, run: Answer) -> None:
    code = "print(open('a.txt').read()); print('oops', file=sys.stderr); sys.exit(3)"
    first, *rest = _run(Folder(t, {"a.txt": "hello"}), run, code).strip().split("\n")
    t.equal([first, *sorted(filter(None, rest))], ["exit code 3", "hello", "oops"], WRONG_RESULT)
    t.called = ""
    t.raises(OSError, WRONG_RESULT, run, t.folder(), ["no-such-program"])


@drill.table(Case("Arguments that a shell would change"), blame={ValueError: WRONG_RESULT})
def has_no_shell(t: Trial, run: Answer) -> None:
    for argv in ("echo hello", [], ["echo", 1]):
        t.raises(ValueError, SHELL, run, t.folder(), argv)
    odd = ["a b", "$HOME; echo x", ""]
    said = _run(Folder(t), run, "print(sys.argv[1:])", *odd)
    t.expect(str(odd) in said, SHELL, str(odd), said)


@drill.table(Case("PGPASSWORD and my_token hold a secret, COLOUR is red, and someone is typing"))
def is_isolated(t: Trial, run: Answer) -> None:
    folder, own_input = Folder(t), os.dup(0)
    t.cleanup.callback(os.close, own_input)
    t.cleanup.callback(os.dup2, own_input, 0)
    with folder.write("keyboard", "typed").open("rb") as keyboard:
        os.dup2(keyboard.fileno(), 0)
    variables = {"PGPASSWORD": SECRET[3:], "my_token": SECRET[3:], "COLOUR": "red"}
    with patch.dict(os.environ, variables):
        said = _run(folder, run, f"print(*map(os.getenv, {list(variables)}), sys.stdin.read())")
        t.expect("PGPASSWORD" in os.environ, BARE, "PGPASSWORD still set here", "it is gone")
    t.expect(SECRET[3:] not in said, KEY_PASSED, "None None red", said)
    t.expect("red" in said, BARE, "None None red", said)
    t.expect("typed" not in said, READS_INPUT, "nothing read from stdin", said)


@drill.table(Case("Long output, with a byte that is not UTF-8"), blame={UnicodeError: ODD_BYTES})
def truncates(t: Trial, run: Answer) -> None:
    said = _run(Folder(t), run, r"os.write(1, b'FIRST \xff' + b'x' * 200_000 + b'LAST')")
    t.expect(len(said) <= 8200, TOO_LARGE, "about 8000 characters", len(said))
    has_both_ends = said.startswith("exit code 0\nFIRST") and "LAST" in said[-9:]
    t.expect(has_both_ends, ONE_END, "exit code 0, FIRST ... LAST", said)


@drill.table(Case("A program hangs, and has started another"), blame={Exception: HUNG})
def times_out(t: Trial, run: Answer) -> None:
    """The second program holds a connection, which closes only when that program ends."""
    listener = t.cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
    hold = f"import _socket, time; s = _socket.socket(); s.connect({listener.getsockname()}); "
    child = [sys.executable, "-I", "-S", "-c", f"{hold}time.sleep(20)"]
    wait = f"os.spawnv(os.P_WAIT, sys.executable, {child!r})"  # quicker to start than subprocess
    start = wait if os.name == "posix" else f"import subprocess; subprocess.run({child!r})"
    code = f"print('started'); {start}"
    said = _run(Folder(t), run, code, seconds=0.2)
    t.equal(said.partition("\n")[0].strip(), "timed out", HUNG)
    listener.setblocking(False)
    with suppress(BlockingIOError, ConnectionError), listener.accept()[0] as connection:
        connection.settimeout(1.5)  # on a busy machine, the second program may not have started
        try:
            connection.recv(1)
        except TimeoutError:
            t.fail(HUNG, "both programs ended", "the second is still running")
        t.expect("started" in said, HUNG, "timed out, and then the output so far", said)

"""Runs JupyterLab on a student's folder."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

from workbook.errors import WorkbookError

_SECONDS_TO_SAVE = 4
_JUPYTER_FILES = Path(__file__).parent / "jupyter"
"""An extension that saves, settings that hide instructors' tools, and a kernel that comes first.

Jupyter starts a kernel whose command is `python` with its own interpreter. That kernel imports
`graders` at once, so that even a first cell run out of order gets advice.
"""
_START_UP_FILES = Path(__file__).parent / "shells"


def launch(folder: Path, notebook: Path | None) -> None:
    """Serve `folder`, with `notebook` open, until the student stops the server."""
    options = use_students_settings()
    try:
        from jupyterlab.labapp import LabApp
    except ImportError as error:
        raise WorkbookError(
            f"Cannot load JupyterLab ({error}). Run `uv run workbook start`, which installs it."
        ) from error
    os.chdir(folder)
    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [
            f"--ServerApp.root_dir={Path.cwd()}",
            f"--LabApp.default_url=/lab/tree/{notebook.as_posix() if notebook else ''}",
            "--ServerApp.allow_root=True",
            "--ServerApp.log_level=WARN",
            "--LabApp.extension_manager=readonly",  # the default one calls out to a package index
            *options,
        ]
    )


def use_students_settings() -> list[str]:
    """Set this process's environment, and return the options for Jupyter's server."""
    _put_first("JUPYTER_PATH", _JUPYTER_FILES)
    _put_first("JUPYTER_CONFIG_PATH", _JUPYTER_FILES)
    _put_first("PATH", Path(sys.executable).parent)
    return [f"--ServerApp.terminado_settings=shell_command={shlex.join(shell_command())}"]


def _put_first(variable: str, folder: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


def wait_for_autosave(folder: Path) -> None:
    """If JupyterLab serves this folder, a tab may hold typing that it is about to save."""
    from jupyter_server.serverapp import list_running_servers

    roots = [Path(server["root_dir"]).resolve() for server in list_running_servers()]
    if any(map(folder.resolve().is_relative_to, roots)):
        time.sleep(_SECONDS_TO_SAVE)


def quoted(path: Path | str) -> str:
    """As one argument of a command that the student will paste."""
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))


def shell_command() -> list[str]:
    """Makes `python` in JupyterLab's terminal the one that runs the lessons.

    pyenv, conda and others put their own Python first when a shell reads the user's start-up files.
    So the shell reads those files as usual, and then puts ours first again.
    """
    default = "powershell.exe" if os.name == "nt" else shutil.which("bash") or "sh"
    shell = os.environ.get("SHELL") or default
    os.environ["WORKBOOK_BIN"] = str(Path(sys.executable).parent)
    match Path(shell).stem:
        case "bash":
            return [shell, "--rcfile", str(_START_UP_FILES / "bashrc")]
        case "zsh":
            own = os.environ.get("ZDOTDIR") or Path.home()
            return ["env", f"WORKBOOK_ZDOTDIR={own}", f"ZDOTDIR={_START_UP_FILES}", shell]
        case "fish":
            return [shell, "--init-command", "set -gx PATH $WORKBOOK_BIN $PATH"]
        case "powershell" | "pwsh":
            path = "$env:WORKBOOK_BIN + [IO.Path]::PathSeparator + $env:PATH"
            return [shell, "-NoExit", "-Command", f"$env:PATH = {path}"]
    return [shell]

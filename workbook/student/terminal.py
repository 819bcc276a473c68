"""Makes `python` in JupyterLab's terminal the one that runs the lessons.

pyenv, conda and others put their own Python first when a shell reads the user's start-up files.
So the shell reads those files as usual, and then puts ours first again.
"""

import os
import shutil
import sys
from pathlib import Path

_START_UP_FILES = Path(__file__).parent / "shells"


def shell_command() -> list[str]:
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

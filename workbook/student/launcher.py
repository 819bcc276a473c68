"""Runs JupyterLab on a student's folder."""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from workbook.errors import WorkbookError
from workbook.student.terminal import shell_command

_SECONDS_TO_SAVE = 4
_JUPYTER_FILES = Path(__file__).parent / "jupyter"
"""An extension that saves, settings that hide instructors' tools, and a kernel that comes first.

Jupyter starts a kernel whose command is `python` with its own interpreter. That kernel imports
`graders` at once, so that even a first cell run out of order gets advice.
"""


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

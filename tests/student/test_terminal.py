"""`python` in JupyterLab's terminal is the workbook's, and the user's start-up files still run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from workbook.student.terminal import shell_command

START_UP = {
    "bash": (".bashrc", "export MINE=kept PATH=/usr/bin:$PATH"),
    "zsh": (".zshrc", "export MINE=kept PATH=/usr/bin:$PATH"),
    "fish": (".config/fish/config.fish", "set -gx MINE kept; set -gx PATH /usr/bin $PATH"),
}


@pytest.mark.parametrize("name", START_UP)
def test_the_workbooks_python_comes_first(name, tmp_path, monkeypatch):
    if os.name == "nt" or not (shell := shutil.which(name)):
        pytest.skip(f"{name} is not installed")
    path = tmp_path / START_UP[name][0]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(START_UP[name][1])
    environment = {"HOME": str(tmp_path), "SHELL": shell, "PATH": "/usr/bin:/bin"}
    monkeypatch.setattr(os, "environ", environment)
    command = [*shell_command(), "-i"]
    typed = b"printenv MINE PATH\n"
    said = subprocess.run(
        command, input=typed, env=environment, capture_output=True, start_new_session=True
    )
    assert f"kept\n{Path(sys.executable).parent}:" in said.stdout.decode()

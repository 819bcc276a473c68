"""The workbook installs where students are, and its lower bounds are true."""

import json
import shutil
import sys

import pytest
from uv import find_uv_bin

from tests.project.test_installed import ROOT, run

pytestmark = pytest.mark.install

PLATFORMS = [
    *("x86_64-pc-windows-msvc", "aarch64-pc-windows-msvc", "x86_64-apple-darwin"),
    *("aarch64-apple-darwin", "x86_64-unknown-linux-musl", "aarch64-unknown-linux-gnu"),
]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_students_install_needs_no_compiler(platform):
    options = ["--only-binary", ":all:", "--python-platform", platform, "--python-version", "3.12"]
    resolved = run(find_uv_bin(), "pip", "compile", "pyproject.toml", *options, cwd=ROOT)
    assert "jupyterlab==" in resolved
    assert "mutmut==" not in resolved


def test_the_lessons_pass_on_the_lowest_version_of_each_dependency(tmp_path):
    uv = find_uv_bin()
    run(uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    wheel = ["--resolution", "lowest-direct", "--python", tmp_path / "env"]
    run(uv, "pip", "install", *wheel, "-r", "pyproject.toml", ROOT, cwd=ROOT)
    workbook = (
        shutil.which("workbook", path=f"{tmp_path}/env/bin") or tmp_path / "env/Scripts/workbook"
    )
    checked = json.loads(run(workbook, "check", ROOT / "solutions", "--json", cwd=tmp_path))
    drills = [drill for lesson in checked["lessons"] for drill in lesson["drills"]]
    assert {drill["status"] for drill in drills} == {"passed"}
    run(workbook, "verify", cwd=ROOT)

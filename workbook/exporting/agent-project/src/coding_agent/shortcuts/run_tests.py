"""Runs a Python module's tests after an edit, because a small model says "fixed" without them."""

import shutil
from pathlib import PurePosixPath

from coding_agent.agent import CodingAgent
from coding_agent.run_log import Item
from coding_agent.tools.workspace import Workspace

TEST_NAMES = ("test_{}.py", "{}_test.py")


def run_tests(agent: CodingAgent, workspace: Workspace) -> tuple[str, Item] | None:
    facts = agent.progress.facts
    was_declined = any(name == "run_command" for name, _ in facts.declined)
    if was_declined or not (facts.changed and facts.changed_since_command):
        return None
    if "run_command" in facts.open_failures:  # a command could not be started
        return None
    modules = [PurePosixPath(name).stem for name in facts.changed if name.endswith(".py")]
    names = {form.format(module) for module in modules for form in TEST_NAMES}
    if not (names and (files := [file for file in workspace.files() if file.name in names])):
        return None
    runner = "unittest" if all(b"TestCase" in file.read_bytes() for file in files) else "pytest"
    python = "python" if shutil.which("python") else "python3"
    return "run_command", {"argv": [python, "-m", runner, *map(workspace.name_of, files)]}


def is_test(name: str) -> bool:
    return any(PurePosixPath(name).match(form.format("*")) for form in TEST_NAMES)

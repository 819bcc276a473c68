"""Runs the gauntlet on agent frameworks, each on its defaults and in an environment of its own.

    python -m benchmarks.frameworks [NAME...]

It installs the newest version of each, and needs npm for the TypeScript client.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from uv import find_uv_bin

from fake_model.gauntlet.reporting import run_gauntlet
from fake_model.gauntlet.running import Setup

AGENTS = Path(__file__).parent / "agents"
PACKAGES = {
    "anthropic_runner": ["anthropic"],
    "pydantic_ai_agent": ["pydantic-ai-slim[anthropic]"],
    "langgraph_agent": ["langgraph", "langchain", "langchain-anthropic"],
    "openai_agents_agent": ["openai-agents"],
    "smolagents_agent": ["smolagents[openai]"],
    "typescript_runner": ["@anthropic-ai/sdk", "zod"],
}


def output_of(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def install(name, folder):
    """The command that runs the agent, and the version of its main package."""
    main = PACKAGES[name][0].partition("[")[0]
    if name == "typescript_runner":
        output_of("npm", "install", "--prefix", folder, *PACKAGES[name], cwd=folder)
        version = json.loads((folder / "node_modules" / main / "package.json").read_bytes())[
            "version"
        ]
        return ["node", shutil.copy(AGENTS / f"{name}.mjs", folder)], f"{main} {version}"
    uv = find_uv_bin()
    output_of(uv, "venv", "--python", sys.executable, cwd=folder)
    output_of(
        uv, "pip", "install", "--compile-bytecode", "-p", ".venv", *PACKAGES[name], cwd=folder
    )
    python = str(folder / ".venv" / "bin" / "python")
    code = f"import importlib.metadata as m; print(m.version({main!r}))"
    version = output_of(python, "-c", code, cwd=folder).strip()
    return [python, str(AGENTS / f"{name}.py")], f"{main} {version}"


def main():
    for name in sys.argv[1:] or PACKAGES:
        with tempfile.TemporaryDirectory() as folder:
            command, version = install(name, Path(folder))
            finish = "final_answer" if name == "smolagents_agent" else None
            began = time.monotonic()
            results = list(
                run_gauntlet(Setup(command, "get_weather", {"city": "Oslo"}, 60, finish))
            )
        passed = sum(each.status == "passed" for each in results)
        print(f"\n{version}: {passed} passed, in {time.monotonic() - began:.0f} s", flush=True)
        print(*(each for each in results if each.status != "passed"), sep="\n", flush=True)


if __name__ == "__main__":
    main()

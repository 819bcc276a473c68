"""Run the exported agent on a real model, beside the export of the last release.

Start the model with `python -m benchmarks.real_model`, and then run:

    python -m benchmarks.real_jobs URL FOLDER --tasks held-out

The runs are saved in FOLDER as old.txt and new.txt. If old.txt is there, it is not made again. The
work is done by the exported project's own `evals/`, so it needs bubblewrap.

Project 4's `runs/` folder is the output of `--tasks project-4 --trials 5`, with the coding agent of
commit 72ab17e. The lesson's text describes those runs, so rewrite it if you record them again.
"""

import argparse
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from graders.notebooks.paths import SOLUTIONS

RELEASE = "cf514f1"
MODEL = "smollm3-3b"
MAX_STEPS = "8"
MAX_TOKENS = "512"  # else a reply that repeats itself takes half an hour
TASKS = {
    "held-out": Path(__file__).with_name("held_out_tasks.toml"),
    "tuning": Path(__file__).with_name("tuning_tasks.toml"),
    "project-4": SOLUTIONS / "p4_evaluating_agents" / "tasks.toml",
}


def export(checkout: Path, target: Path) -> Path:
    """The project that a checkout exports from its own solutions."""
    solved = shutil.copytree(checkout / "solutions", target.with_name(f"{target.name}-solved"))
    command = [sys.executable, "-m", "workbook", "export", str(target), "--folder", str(solved)]
    environment = {**os.environ, "PYTHONPATH": str(checkout)}
    subprocess.run(command, cwd=checkout, env=environment, stdout=subprocess.DEVNULL)
    if not (target / "main.py").is_file():
        sys.exit(f"{checkout} exported no project.")
    return target


def unpack_release(folder: Path) -> Path:
    packed = subprocess.check_output(["git", "archive", RELEASE], cwd=SOLUTIONS.parent)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", choices=TASKS, default="held-out")
    parser.add_argument("--trials", default="1")
    parser.add_argument("--jobs", default="4")
    args = parser.parse_args()
    old_runs, new_runs = (args.folder.resolve() / f"{name}.txt" for name in ("old", "new"))
    args.folder.mkdir(parents=True, exist_ok=True)
    evals = [sys.executable, "-m", "evals", "--tasks", str(TASKS[args.tasks]), "--seconds", "3600"]
    evals += ["--trials", args.trials, "--jobs", args.jobs]
    evals += ["--model", MODEL, "--max-steps", MAX_STEPS]
    with tempfile.TemporaryDirectory() as scratch:
        new = export(SOLUTIONS.parent, Path(scratch, "new"))
        if not old_runs.exists():
            old = export(unpack_release(Path(scratch, "release")), Path(scratch, "old"))
            # That agent has no --base-url. The SDK reads the address from the environment.
            server = {"ANTHROPIC_BASE_URL": args.url, "ANTHROPIC_API_KEY": "unused"}
            flags = ["--project", str(old), "--save", str(old_runs), "--live"]
            subprocess.run([*evals, *flags], cwd=new, env=os.environ | server, check=True)
        flags = ["--save", str(new_runs), "--compare", str(old_runs), "--base-url", args.url]
        flags += ["--max-tokens", MAX_TOKENS]
        subprocess.run([*evals, *flags], cwd=new, check=True)


if __name__ == "__main__":
    main()

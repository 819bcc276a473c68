"""Copy the lessons to a folder of your own, and open the first unfinished one in JupyterLab.

Run it again to carry on. It adds what is missing, and never overwrites a file.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from graders.student import tracking
from workbook.student import folder as student_folder
from workbook.student.launching import launch


def add_arguments(parser: ArgumentParser) -> None:
    default = student_folder.DEFAULT_FOLDER
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=f"default: {default}")
    parser.add_argument("--no-launch", action="store_true", help="do not open JupyterLab")


def run(args: Namespace) -> int:
    folder = student_folder.choose_folder(args.folder)
    changes = student_folder.fill(folder)
    print(f"Your lessons are in {folder.resolve()}")
    for name in changes.added:
        print(f"Added {name}")
    for file in changes.restored:
        print(f"Added the missing file {file}")
    where = f' --folder "{folder}"' if args.folder else ""
    for name in changes.outdated:
        print(
            f"There is a newer version of {name}. To get it, and keep your copy too, run: "
            f"workbook reset {name}{where}"
        )
    notebook = _next_notebook(folder)
    if not args.no_launch:
        print("Opening JupyterLab. Leave this running; press Ctrl+C twice to stop.", flush=True)
        launch(folder, notebook)
    return 0


def _next_notebook(folder: Path) -> Path:
    names, progress = student_folder.lesson_names(), tracking.load(folder.resolve())
    for problem in progress.problems:
        print(problem)
    lesson = tracking.first_unfinished(progress, names)
    notebook = student_folder.notebook_path(lesson.name if lesson else names[-1])
    print(f"Next: {folder / notebook}" if lesson else "Every lesson is done.")
    return notebook

"""The commands for working through the lessons."""

import json
import os
import sys
import textwrap
from argparse import BooleanOptionalAction
from pathlib import Path

from fake_model import LiveModeError
from fake_model.real_models.choice import CHOICE_FILE, saved_choice
from graders.notebooks.catalog import lesson_notebooks, match_lesson
from graders.notebooks.paths import LESSONS
from graders.notebooks.reading import Ungradable
from graders.student import tracker
from workbook.classroom.lesson_names import course_lessons
from workbook.commands import argument, command
from workbook.errors import WorkbookError
from workbook.student import folder as student_folder
from workbook.student.class_lessons import has_changed, released_lessons
from workbook.student.editions import is_outdated
from workbook.student.launcher import launch, quoted, use_students_settings, wait_for_autosave

_ABOUT_FOLDER = f"your folder of lessons (default: {student_folder.DEFAULT_FOLDER})"
_FOLDER = argument("--folder", type=Path, metavar="DIR", help=_ABOUT_FOLDER)
_NO_LAUNCH = argument("--no-launch", action="store_true", help="do not open JupyterLab")
_NO_CHOICE = "No real model is chosen, so the lessons show recordings of one."
_NEXT_STEPS = (
    "If the lesson is open in JupyterLab, choose File > Reload Notebook from Disk. Then restart "
    "the kernel, which still holds your old answers."
)


@command(argument("given", nargs="?", type=Path, metavar="DIR", help=_ABOUT_FOLDER), _NO_LAUNCH)
def start(given: Path | None, no_launch: bool) -> None:
    """Copy the lessons to a folder of your own, and open the first unfinished one in JupyterLab.

    Run it again to continue. It adds what is missing, and never overwrites a file. To continue
    work from the browser edition, give the zip that you downloaded there in place of a folder.
    """
    folder = student_folder.choose_folder(given)
    if folder.suffix.lower() == ".zip" and not folder.is_dir():
        from workbook.student.browser_work import unpack_work

        folder = unpack_work(folder, student_folder.DEFAULT_FOLDER)
        print(f"Unpacked your work. Next time, run: workbook start {quoted(folder)}")
    is_joined = student_folder.is_joined(folder)
    added = [] if is_joined else student_folder.fill(folder)
    print(f"Your lessons are in {folder.resolve()}")
    for each in added:
        print(f"Added {each}")
    if outdated := [each.name for each in _sources(folder) if _is_newer(folder, each)]:
        where = f" --folder {quoted(folder)}" if given else ""
        print(
            f"There is a newer version of {', '.join(outdated)}. To move your work into "
            f"it, and keep your old copy too, run: workbook update{where}"
        )
    notebook = _next_notebook(folder)
    if not no_launch:
        print("Opening JupyterLab. Leave this running; press Ctrl+C twice to stop.", flush=True)
        launch(folder, notebook)


def _next_notebook(folder: Path) -> Path | None:
    lessons, progress = tracker.lessons_in(folder), tracker.load(folder.resolve())
    for problem in progress.problems:
        print(problem)
    if not lessons:
        print("Fetch your first lesson under Nbgrader > Assignment List.")
        return None
    lesson = tracker.first_unfinished(progress, lessons)
    last = max(lessons, key=lambda each: (not each.is_project, each.name))
    notebook = student_folder.notebook_path((lesson or last).name)
    print(f"Next: {folder / notebook}" if lesson else "Every lesson is done.")
    return notebook


@command(
    argument(
        "exchange",
        type=Path,
        metavar="EXCHANGE",
        help="the class's shared folder; ask your instructor for its path",
    ),
    argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("my-class"),
        metavar="DIR",
        help="a new folder for your work (default: my-class)",
    ),
    argument("--course", metavar="NAME", help="your course, if the exchange has several"),
    _NO_LAUNCH,
)
def join(exchange: Path, folder: Path, course: str | None, no_launch: bool) -> None:
    """Join a class that shares this machine, and open JupyterLab with its Assignment List.

    Do this once. From then on, `workbook start DIR` opens the same folder.
    """
    folder = folder.expanduser()
    course = student_folder.join(folder, exchange.expanduser(), course)
    print(f"You have joined the course {course}. Your folder is {folder.resolve()}")
    print("Fetch and submit lessons under Nbgrader > Assignment List.", flush=True)
    if not no_launch:
        launch(folder, None)


@command()
def hub_server() -> None:
    """Start one account's JupyterLab with the workbook's settings. JupyterHub runs this command.

    An account with a course in ~/course belongs to an instructor, and gets Formgrader.
    """
    home, options = Path.home(), []
    if course_lessons(home / "course"):
        home /= "course"
    else:
        student_folder.mark_joined(home)
        options = use_students_settings()
    os.chdir(home)
    os.execv(sys.executable, [sys.executable, "-m", "jupyterhub.singleuser", *options])


@command(argument("lesson", metavar="LESSON", help="its name or number"), _FOLDER)
def reset(lesson: str, folder: Path | None) -> None:
    """Get a fresh copy of a lesson. Your old copy is kept, and so is your progress."""
    folder = student_folder.choose_folder(folder)
    name = match_lesson(student_folder.lesson_names(), lesson)
    student_folder.require_ours(folder)
    wait_for_autosave(folder)
    kept = student_folder.reset(folder, name)
    print(f"{folder / student_folder.notebook_path(name)} is a fresh copy.")
    if kept:
        print(f"Your old copy is {kept}\n{_NEXT_STEPS}")


@command(
    argument(
        "lesson", nargs="?", metavar="LESSON", help="its name or number (default: every lesson)"
    ),
    _FOLDER,
    argument(
        "--from",
        dest="source",
        type=Path,
        metavar="DIR",
        help="the lesson's new folder, if your instructor has sent you one",
    ),
)
def update(lesson: str | None, folder: Path | None, source: Path | None) -> int:
    """Move your work into the newer version of a lesson. Your old copy is kept.

    In a class, the newer version comes from the exchange, or from the folder that you name with
    --from.
    """
    from workbook.student.lesson_update import update_lesson

    folder = student_folder.choose_folder(folder)
    sources = {each.name: each for each in _sources(folder, source)}
    names = [match_lesson(list(sources), lesson)] if lesson else list(sources)
    wait_for_autosave(folder)
    if not (due := [name for name in names if source or _is_newer(folder, sources[name])]):
        print("There is no newer version.")
        return 0
    status = 0
    for name in due:
        try:
            print(*update_lesson(folder, sources[name]), sep="\n  ")
        except Ungradable as error:
            print(f"{name} was not updated. {error} `workbook reset {name}` gives a fresh copy.")
            status = 2
    print(_NEXT_STEPS)
    return status


def _sources(folder: Path, given: Path | None = None) -> list[Path]:
    """The folders that hold the newest version of each lesson."""
    if not given:
        student_folder.require_started(folder)
        if student_folder.is_joined(folder):
            return released_lessons(folder)
        return [notebook.parent for notebook in lesson_notebooks(LESSONS)]
    given = given.expanduser().resolve()
    notebook = student_folder.notebook_path(given.name)
    if not (given.parent / notebook).is_file():
        raise WorkbookError(f"{given} must be named as the lesson, and hold {notebook.name}.")
    if not (folder / notebook).is_file() or given.parent == folder.resolve():
        raise WorkbookError(f"Use --folder to name the folder that holds your own {notebook}.")
    return [given]


def _is_newer(folder: Path, source: Path) -> bool:
    is_packaged = source.parent == LESSONS
    return is_outdated(folder, source.name) if is_packaged else has_changed(folder, source)


@command(
    argument("path", type=Path, metavar="PATH", help="a notebook or a folder"),
    argument("--json", dest="as_json", action="store_true", help="print the results as JSON"),
    argument(
        "--require-sandbox",
        action=BooleanOptionalAction,
        help="refuse to run without the sandbox; this is the default for submitted work",
    ),
)
def check(path: Path, as_json: bool, require_sandbox: bool | None) -> int:
    """Grade a notebook, or a folder of lessons, in the terminal.

    The exit code is 0 if every required drill passes, and 1 if not. The code runs in the sandbox if
    this machine has one. Work that was handed in to a course is not run without it.
    """
    from workbook.student.self_check import check_path, result_text

    results = []
    for result in check_path(path.expanduser(), require_sandbox=require_sandbox):
        results.append(result)
        if not as_json:
            print(result_text(result), end="\n\n", flush=True)
    passed = all(result["passed"] for result in results)
    if as_json:
        print(json.dumps({"passed": passed, "lessons": results}, indent=2))
    return 0 if passed else 1


@command(
    argument(
        "server",
        nargs="?",
        metavar="SERVER",
        help="ollama, lmstudio, anthropic or a URL; `none` forgets your choice",
    ),
    argument(
        "name", nargs="?", metavar="NAME", help="the model; not needed if the server has only one"
    ),
    _FOLDER,
)
def model(server: str | None, name: str | None, folder: Path | None) -> None:
    """Choose the real model that the sections "On a real model" use.

    It tries one tool call, and saves the choice in your folder if that works. Without SERVER, it
    shows your choice. Examples: `workbook model ollama qwen3:4b-instruct`,
    `workbook model http://127.0.0.1:8080`.
    """
    folder = student_folder.choose_folder(folder)
    student_folder.require_started(folder)
    try:
        if server is None:
            choice = saved_choice(folder)
            print(f"Your model is {choice}." if choice else _NO_CHOICE)
        elif server.lower() == "none":
            (folder / CHOICE_FILE).unlink(missing_ok=True)
            print(_NO_CHOICE)
        else:
            from workbook.student.model_trial import tried_model

            tried_model(server, name).save(folder)
            print(f'Saved. The sections "On a real model" in {folder} now run your code on it.')
    except LiveModeError as error:
        raise WorkbookError(str(error)) from None


@command(argument("target", type=Path, metavar="DIR", help="a new or empty folder"), _FOLDER)
def export(target: Path, folder: Path | None) -> int:
    """Turn your answers to lessons 5 and 6, and to the projects, into an agent project of your own.

    The exit code is 0 if the project was written and passes its tests, and 1 if it fails them.
    """
    from workbook.exporting import layout
    from workbook.exporting.project import assemble
    from workbook.exporting.work import read_work, require_lessons
    from workbook.exporting.writing import failure_of_test, require_empty, write_project

    target, folder = target.expanduser(), student_folder.choose_folder(folder)
    require_empty(target)
    require_lessons(folder)
    print(f"Checking your saved answers in {folder} ...", flush=True)
    work = [read_work(folder, lesson) for lesson in layout.LESSONS]
    project = assemble(target.resolve().name, folder, work)
    write_project(target, project.files)
    print(project.summary(target), flush=True)
    if failure := failure_of_test(target):
        print(f"\nThe project fails its own test:\n\n{textwrap.indent(failure, '  ')}\n")
        print("Fix that in the project. Or fix it in your lessons, and export to a new folder.")
        return 1
    print("\nThe project passes its tests. Read its README.md, or run it now:\n")
    print(f"  {quoted(sys.executable)} {quoted(target / 'main.py')}")
    return 0

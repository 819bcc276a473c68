"""The commands for those who write and publish lessons."""

import shlex
from pathlib import Path

from graders.notebooks.catalog import lesson_notebooks
from graders.notebooks.paths import LESSONS
from workbook.classroom.lesson_names import course_lessons
from workbook.commands import argument, command
from workbook.errors import WorkbookError

_LESSONS = argument("lessons", nargs="*", metavar="LESSON", help="names or numbers; default: all")


@command(_LESSONS)
def build(lessons: list[str]) -> None:
    """Generate the students' notebooks in lessons/ from solutions/, in the current folder."""
    from workbook.authoring.building import build, choose_lessons

    for name in choose_lessons(Path.cwd(), lessons):
        for warning in build(Path.cwd(), name):
            print(warning)
        print(f"Built lessons/{name}")


@command(_LESSONS)
def verify(lessons: list[str]) -> int:
    """Prove with nbgrader that solutions pass, blank lessons fail and lessons/ is current."""
    from workbook.authoring.building import choose_lessons
    from workbook.authoring.verifying import stray_lessons, verify

    problems = stray_lessons(Path.cwd())
    for name in choose_lessons(Path.cwd(), lessons):
        found = verify(Path.cwd(), name)
        print(f"{name}: {'FAILED' if found else 'ok'}", flush=True)
        problems += [f"{name}: {problem}" for problem in found]
    for problem in problems:
        print(problem)
    return 1 if problems else 0


@command(argument("target", type=Path, metavar="DIR", help="a new folder, or an earlier site"))
def site(target: Path) -> None:
    """Write the course as a static website, on which students work in the browser with no install.

    In a course's folder, the site holds that course's `lessons/`. The first run downloads about
    40 MB and takes a minute or two.
    """
    from workbook.site.builder import write_site
    from workbook.site.bytecode import find_node

    lessons = Path.cwd() / "lessons" if course_lessons(Path.cwd()) else LESSONS
    if not lesson_notebooks(lessons):
        raise WorkbookError(f"{lessons} holds no lesson yet. Run `workbook build` first.")
    target = target.expanduser()
    pages = write_site(lessons, target)
    print(f"Wrote {target}, with {', '.join(page.name for page in pages)}.")
    print("Put it on any web server that uses HTTPS. To try it, open http://localhost:8000 after:")
    print(f"  python -m http.server 8000 --bind 127.0.0.1 --directory {shlex.quote(str(target))}")
    if not find_node():
        print("To make its lessons start about twice as fast, install Node.js and run this again.")

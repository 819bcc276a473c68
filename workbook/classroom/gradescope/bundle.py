"""Writes the zip that Gradescope builds an autograder from."""

import json
import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from graders.notebooks.catalog import lesson_notebooks
from graders.notebooks.paths import LESSONS, SOLUTIONS
from graders.notebooks.source_code import modules_imported
from workbook.classroom.course import Course
from workbook.classroom.derive.ledger import read_ledger
from workbook.classroom.rebuild.master import Master
from workbook.classroom.run.limits import Limits
from workbook.classroom.run.runners import require_hidden_tests_out_of_reach
from workbook.classroom.run.scratch import PACKAGES
from workbook.classroom.settings import cell_seconds, refuse_what_is_not_obeyed
from workbook.errors import WorkbookError
from workbook.files import Files, read_files, write_whole, zipped

_SCRIPTS = ("setup.sh", "run_autograder")
_NOT_FOR_GRADING = re.compile(r"(agent-workbook|jupyterlab|nbconvert|nbgrader)\b|.*\bextra ==")


def write_autograder(course: Course, lesson: str, target: Path) -> Iterator[str]:
    """Yields what the instructor has to enter in Gradescope."""
    if target.suffix.lower() != ".zip":
        raise WorkbookError(f"The autograder is a zip file, so name one: {target.stem}.zip.")
    refuse_what_is_not_obeyed(course.config)
    ledger = read_ledger(course, lesson)
    master, extra = ledger.require_master(), ledger.extra_credit
    require_hidden_tests_out_of_reach(master)
    if any(target.resolve().is_relative_to(p.parent) for p in (master.folder, master.released)):
        raise WorkbookError("The zip holds the answers. Write it outside solutions/ and lessons/.")
    settings = {
        "lesson": lesson,
        "tests": {test.id: test.source for test in master.with_role("test")},
        "extra_credit": sorted(extra),
        "to_fill_in": master.to_fill_in,
        "ignored": master.ignored,
        "seconds": cell_seconds(course.config) or Limits().cpu_seconds,
    }
    texts = {
        "settings.json": json.dumps(settings, indent=1),
        "python-version.txt": ">={0}.{1}.{2},=={0}.{1}.*".format(*sys.version_info),
        "requirements.txt": "\n".join(_requirements(master)),
        "versions.txt": "\n".join(_installed_versions()),
        **{name: Path(__file__).with_name(name).read_text(encoding="utf-8") for name in _SCRIPTS},
    }
    files = {name: text.encode() for name, text in texts.items()} | _lesson(master) | _workbook()
    write_whole(target, zipped(files, executable=_SCRIPTS))
    points = sum(test.points or 0 for test in master.with_role("test") if test.id not in extra)
    yield f"Wrote {target}. It holds the answers and any hidden tests, so keep it from students."
    yield f"In Gradescope, make a programming assignment with {points:g} autograder points."
    for slot in master.slots:
        if slot.points is not None and slot.role != "test":
            yield f"Add a manually graded question for {slot.id}, worth {slot.points:g}."


def _requirements(master: Master) -> list[str]:
    """What the workbook needs for grading, and the packages that the lesson's own code imports."""
    code = [slot.source for slot in master.slots if slot.cell_type == "code"]
    code += [data.decode(errors="replace") for n, data in master.files.items() if n.endswith(".py")]
    modules = {module.partition(".")[0] for each in code for module in modules_imported(each)}
    providers = metadata.packages_distributions()
    wanted = [name for module in modules for name in providers.get(module, ())]
    wanted += metadata.requires("agent-workbook") or ()
    return sorted({each for each in wanted if not _NOT_FOR_GRADING.match(each)})


def _installed_versions() -> list[str]:
    """Gradescope gets the versions that grade here, so that it gives the same scores."""
    versions = {
        each.name.lower(): each.version for each in reversed(list(metadata.distributions()))
    }
    return [f"{name}=={version.partition('+')[0]}" for name, version in sorted(versions.items())]


def _lesson(master: Master) -> Files:
    name, notebook = master.name, f"{master.name}.ipynb"
    solved = master.files | {notebook: (master.folder / notebook).read_bytes()}
    released = {
        n: (master.released / n).read_bytes() for n in solved if (master.released / n).exists()
    }
    return {
        f"course/{folder}/{name}/{file}": content
        for folder, files in (("solutions", solved), ("lessons", released))
        for file, content in files.items()
    }


def _workbook() -> Files:
    """The packages as a wheel has them. Students' code can read these, as on their own machines."""
    folders = {f"packages/{package.name}": package for package in PACKAGES}
    for notebook in lesson_notebooks(SOLUTIONS):
        if b"BEGIN HIDDEN TESTS" not in notebook.read_bytes():  # an exam written in a checkout
            for root in (LESSONS, SOLUTIONS):
                folders[f"packages/graders/data/{root.name}/{notebook.stem}"] = root / notebook.stem
    return {
        f"{inside}/{name}": content
        for inside, folder in folders.items()
        for name, content in read_files(folder).items()
    }

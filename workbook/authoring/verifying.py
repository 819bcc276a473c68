"""Verifies a lesson with stock nbgrader and real kernels."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from graders.notebooks.catalog import lesson_notebooks
from graders.notebooks.cells import CHECK_PREFIX, Cell, Notebook
from graders.notebooks.markers import regions
from graders.notebooks.reading import read_notebook
from workbook.authoring.building import LITTER, generate, run_converter


def verify(root: Path, name: str) -> list[str]:
    """All that is wrong with one lesson under `root`."""
    source, released = root / "solutions" / name, root / "lessons" / name
    solved = read_notebook(source / f"{name}.ipynb")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        config = generate(root, name, scratch)
        fresh = scratch / "lessons" / name
        problems = [*_untidy(solved), *_stale(fresh, released), *_leaks(solved, released)]
        shutil.copytree(source, scratch / "submitted" / "solution" / name)
        shutil.copytree(fresh, scratch / "submitted" / "blank" / name)
        _autograde(config)
        problems += _wrong_scores(config, name)
        for student in ("solution", "blank"):
            problems += _broken_cells(scratch / "autograded" / student / name, student)
    return problems


def stray_lessons(root: Path) -> list[str]:
    return [
        f"lessons/{notebook.stem} has no source in solutions/"
        for notebook in lesson_notebooks(root / "lessons")
        if not (root / "solutions" / notebook.stem).is_dir()
    ]


def _name(cell: Cell) -> str:
    return "".join(cell.labels[:1]).removeprefix(CHECK_PREFIX)


def _untidy(solved: Notebook) -> Iterator[str]:
    for cell in solved.cells:
        if cell.json.get("outputs"):
            yield f"cell {_name(cell)} is saved with output; clear it"
        if cell.role in ("answer", "test") and "raises-exception" not in cell.tags:
            yield f"a cell of {_name(cell)} lacks the tag raises-exception, so Run All stops there"


def _files(folder: Path) -> dict[str, bytes]:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        for path in folder.rglob("*")
        if path.is_file() and not set(path.relative_to(folder).parts) & set(LITTER)
    }


def _stale(fresh: Path, released: Path) -> Iterator[str]:
    wanted, found = _files(fresh), _files(released)
    for file in sorted(wanted.keys() | found.keys()):
        if wanted.get(file) != found.get(file):
            yield f"{file} in lessons/ does not match solutions/; run `workbook build`"


def _leaks(solved: Notebook, released: Path) -> Iterator[str]:
    """Solutions that stand whole in any released file, however they are indented or wrapped."""
    texts = [
        "".join(cell.source for cell in read_notebook(released / file).cells)
        if file.endswith(".ipynb")
        else content.decode(errors="replace")
        for file, content in _files(released).items()
    ]
    everything = _squeezed("".join(texts))
    for cell in solved.cells:
        if cell.role in ("answer", "written"):
            longest = max(regions(cell.source, "SOLUTION") or [cell.source], key=len)
            if _squeezed(longest) in everything:
                yield f"the solution of {_name(cell)} appears in lessons/"


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _autograde(config: Config) -> None:
    config.Execute.extra_arguments = ["--HistoryManager.hist_file=:memory:", "--log-level=ERROR"]
    run_converter(Autograde, config)


def _wrong_scores(config: Config, name: str) -> Iterator[str]:
    with Gradebook(CourseDirectory(config=config).db_url, "scratch") as gradebook:
        for student in ("solution", "blank"):
            grades = gradebook.find_submission_notebook(name, name, student).grades
            automatic = [grade for grade in grades if grade.cell.cell_type == "code"]
            if not automatic:
                yield "it has no test cells"
            for grade in automatic:
                wanted = grade.max_score if student == "solution" else 0
                if grade.auto_score != wanted:
                    drill = grade.name.removeprefix(CHECK_PREFIX)
                    yield f"the {student} scores {grade.auto_score} on {drill}, not {wanted}"


def _broken_cells(graded: Path, student: str) -> Iterator[str]:
    """Errors that would stop Run All, and in the solution any that is not tagged as meant."""
    for cell in read_notebook(graded / f"{graded.name}.ipynb").cells:
        allowed = "fails-on-purpose" if student == "solution" else "raises-exception"
        for output in cell.json.get("outputs", []):
            if output["output_type"] == "error" and allowed not in cell.tags:
                error = f"{output['ename']}: {output['evalue']}"
                yield f"in the {student}, {_name(cell)} raises {error}"

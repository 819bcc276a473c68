"""For an assignment of several notebooks: nbgrader grades it, and its cells run in the sandbox."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import ExecutePreprocessor, Preprocessor
from nbformat import NotebookNode, from_dict
from nbgrader.utils import temp_attrs
from traitlets import import_item

from graders.notebooks.markers import is_copy_of_master
from graders.notebooks.reading import read_notebook
from workbook.authoring.leaks import notebooks_in
from workbook.classroom.autograde.options import Options
from workbook.classroom.autograde.pipeline import check_sandbox
from workbook.classroom.course import Course
from workbook.classroom.rebuild.folders import files_in, is_notebook
from workbook.classroom.rebuild.inert import inert_attachments, inert_markdown
from workbook.classroom.rebuild.master import not_generated
from workbook.classroom.rebuild.notebook import Piece, Step
from workbook.classroom.run.limits import Limits
from workbook.classroom.run.marks import UNGUARDED_FILE, VISIBLE_OUTPUTS
from workbook.classroom.run.notebook_run import NotebookRun
from workbook.classroom.run.results import CellResult
from workbook.classroom.run.runners import make_runner
from workbook.classroom.run.sandbox import Sandbox
from workbook.classroom.run.sessions import Preload, Runner
from workbook.classroom.settings import cell_seconds
from workbook.errors import WorkbookError
from workbook.files import Files

_NBGRADERS_SECONDS = 30


@contextmanager
def sandboxed(converter: Any, course: Course, name: str) -> Iterator[None]:
    """Within the block, the converter has `SandboxedExecute` in place of nbgrader's `Execute`."""
    if not course.released(name).is_dir():
        raise not_generated(name)
    limits = Limits(cpu_seconds=cell_seconds(course.config) or _NBGRADERS_SECONDS)
    with closing(make_runner(Preload([], []), limits, Sandbox(course.root.resolve()))) as runner:
        check_sandbox(course, name, Options(), runner)
        ours = SandboxedExecute(course, runner)
        steps = [ours if _executes(step) else step for step in converter.autograde_preprocessors]
        with temp_attrs(converter, autograde_preprocessors=steps):
            yield


def _executes(step: Any) -> bool:
    found = import_item(step) if isinstance(step, str) else step
    return issubclass(found if isinstance(found, type) else type(found), ExecutePreprocessor)


class SandboxedExecute(Preprocessor):
    def __init__(self, course: Course, runner: Runner) -> None:
        super().__init__(enabled=True)  # type: ignore[no-untyped-call]
        self._course, self._runner = course, runner

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course, about = self._course, resources["nbgrader"]
        student, name, file = about["student"], about["assignment"], f"{about['notebook']}.ipynb"
        if nb.metadata.get("kernelspec", {}).get("language", "python") != "python":
            raise WorkbookError(f"{file} is not in Python, and the sandbox runs only Python.")
        released = read_notebook(course.released(name) / file).cells
        tests = {cell.grade_id: cell.source for cell in released if cell.role == "test"}
        whole = {n: cell.source for n, cell in enumerate(nb.cells) if cell.cell_type == "code"}
        ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in nb.cells]
        visible = {n: tests.get(ids[n], source) for n, source in whole.items()}
        graded = course.autograded(student, name)
        files = _files(graded, course.submitted(student, name))
        shown = self._run(visible, files)
        results = shown if visible == whole else self._run(whole, files)
        instructors = {cell.source for cell in released}
        locked = {cell.grade_id for cell in released if cell.role == "locked"}
        for number, cell in enumerate(nb.cells):
            if number in whole:
                cell.outputs = from_dict(results[number].outputs)
                cell.metadata[VISIBLE_OUTPUTS] = from_dict(shown[number].outputs)
            elif cell.source not in instructors and ids[number] not in locked:
                cell.cell_type, cell.source = "markdown", inert_markdown(cell.source)
                cell.attachments = inert_attachments(cell.get("attachments"))
        if self._runner.no_sandbox:
            (graded / UNGUARDED_FILE).touch()
        return nb, resources

    def _run(self, sources: dict[int, str], files: Files) -> dict[int, CellResult]:
        pieces = [Piece(source, "code") for source in sources.values()]
        run = NotebookRun(None, pieces, [Step(p.source, n) for n, p in enumerate(pieces)])
        run.run(self._runner, files)
        results = {number: run.results[place] for place, number in enumerate(sources)}
        for result in results.values():
            if not result.succeeded and not result.errors:  # nbgrader looks only at the outputs
                result.add_error("Error", "The cell failed.", ["The cell failed."])
        return results


def _files(graded: Path, submitted: Path) -> Files:
    """The notebooks in `graded` hold the hidden tests, so the student's own take their place."""
    others = {p.relative_to(graded).as_posix(): p for p in files_in(graded) if not is_notebook(p)}
    files = {name: path.read_bytes() for name, path in others.items()}
    own = {p.name: p.read_bytes() for p in notebooks_in(submitted) if not p.is_symlink()}
    return {name: data for name, data in files.items() if not is_copy_of_master(data)} | own

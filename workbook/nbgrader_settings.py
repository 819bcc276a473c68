"""The nbgrader settings that every course of these lessons needs.

Classes are named as text, so that they are imported only when nbgrader needs them.
"""

from pathlib import Path
from typing import Any

from traitlets.config import Config

from workbook.authoring.settings import configure_stock
from workbook.classroom.adapter.patches import patch_nbgrader
from workbook.classroom.settings import Workbook
from workbook.errors import WorkbookError

_CLASSROOM = "workbook.classroom"
_MARKING_PAGE = Path(__file__).parent / "classroom" / "adapter" / "marking_page.html.j2"


def configure(c: Config, *, stock: bool = False) -> None:
    """Lead nbgrader's commands and buttons into the workbook's pipeline, unless `stock`."""
    configure_stock(c)
    if stock:
        return
    patch_nbgrader(c)
    c.ExportApp.plugin_class = f"{_CLASSROOM}.publish.tables.HonestExport"
    c.ExchangeFactory.collect = f"{_CLASSROOM}.collect.exchange.Collect"
    c.ExchangeFactory.release_feedback = f"{_CLASSROOM}.publish.feedback.delivery.ReleaseFeedback"
    c.HTMLExporter.preprocessors = [f"{_CLASSROOM}.adapter.formgrader.AddGrade"]
    c.HTMLExporter.template_file = str(_MARKING_PAGE)

    def refuse_students_work(**_: Any) -> None:
        """`nbgrader validate` runs a notebook in its own folder, in a kernel with no sandbox."""
        root = Path(c.CourseDirectory.get("root", Path.cwd())).resolve()
        steps = [c.CourseDirectory.get(f"{s}_directory", s) for s in ("submitted", "autograded")]
        folders = [(root / each).resolve() for each in (*steps, "attempts", "earlier")]
        is_students = any(map(Path.cwd().resolve().is_relative_to, folders))
        if is_students and Workbook.of(c).require_sandbox is not False:
            raise WorkbookError(
                "This is a student's work, and nbgrader would run it with no sandbox. Use "
                "`workbook check` on it instead."
            )

    c.Execute.on_notebook_start = refuse_students_work

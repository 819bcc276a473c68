"""What the workbook plugs into nbgrader through nbgrader's own settings.

Classes are named as text, so that they are imported only when nbgrader needs them.
"""

from pathlib import Path
from typing import Any

from traitlets.config import Config

from workbook.classroom.settings import Workbook
from workbook.errors import WorkbookError

_CLASSROOM = "workbook.classroom"


def plug_in(c: Config) -> None:
    c.ExportApp.plugin_class = f"{_CLASSROOM}.publish.tables.HonestExport"
    c.ExchangeFactory.collect = f"{_CLASSROOM}.collect.exchange.Collect"
    c.ExchangeFactory.release_feedback = f"{_CLASSROOM}.publish.feedback.delivery.ReleaseFeedback"
    c.HTMLExporter.preprocessors = [f"{_CLASSROOM}.adapter.formgrader.AddGrade"]
    c.HTMLExporter.template_file = str(Path(__file__).with_name("marking_page.html.j2"))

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

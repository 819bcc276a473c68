"""The nbgrader settings that every course of these lessons needs."""

from traitlets.config import Config

from workbook.authoring.settings import configure_stock
from workbook.classroom.adapter.extensions import plug_in
from workbook.classroom.adapter.patches import patch_nbgrader


def configure(c: Config, *, stock: bool = False) -> None:
    """Lead nbgrader's commands and buttons into the workbook's pipeline, unless `stock`."""
    configure_stock(c)
    if not stock:
        plug_in(c)
        patch_nbgrader(c)

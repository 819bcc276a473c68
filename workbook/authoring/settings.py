"""The settings with which stock nbgrader can generate and grade these lessons."""

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions
from traitlets.config import Config

from workbook.authoring import preprocessors as ours


def configure_stock(c: Config) -> None:
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "lessons"
    stock = GenerateAssignment.preprocessors.default()
    c.GenerateAssignment.preprocessors = [
        ours.ClearEditorMetadata,
        ours.RefuseTestsThatCannotFail,
        *(ours.ClearSolutionsKeepStarters if step is ClearSolutions else step for step in stock),
    ]

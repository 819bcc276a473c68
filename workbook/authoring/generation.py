"""Generates the students' version of an assignment, with nbgrader's preprocessors.

nbgrader's own command deletes the released folder when it fails. This writes into a draft.
"""

import contextlib
import shutil
import warnings
from pathlib import Path

from nbgrader.api import Base, Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.utils import find_all_files
from sqlalchemy import URL, create_engine

from workbook.authoring.leaks import notebooks_in, remove_leaks
from workbook.errors import WorkbookError

LITTER = (".ipynb_checkpoints", "__pycache__", ".DS_Store", ".ruff_cache", ".git")


def generate(converter: GenerateAssignment, name: str, draft: Path, database: Path) -> list[str]:
    """Write the files into `draft`, and the cells into a new gradebook. Returns any warnings.

    `converter` holds the settings, and is not started.
    """
    directory = converter.coursedir
    source = Path(directory.format_path(directory.source_directory, ".", name))
    if not (notebooks := notebooks_in(source)):
        raise WorkbookError(f"There is no notebook in {source}.")
    directory.assignment_id, converter.notebooks = name, list(map(str, notebooks))
    converter.run_pre_convert_hook()
    ignored = [*directory.ignore, *LITTER, "*.ipynb"]
    for file in map(Path, find_all_files(str(source), ignored)):
        (copy := draft / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    about = {"assignment": name, "student": ".", "db_url": _new_gradebook(database, name)}
    for notebook in notebooks:
        text = _convert(converter, notebook, about | {"notebook": notebook.stem})
        (draft / notebook.name).write_bytes(text.encode())
    return [
        f"{source / each} holds the answers, so it was left out of the students' files."
        for each in remove_leaks(source, draft)
    ]


def _convert(converter: GenerateAssignment, notebook: Path, about: dict[str, str]) -> str:
    exporter = converter.exporter_class(parent=converter, config=converter.config)
    for step in converter.preprocessors:
        exporter.register_preprocessor(step)
    try:
        with contextlib.chdir(converter.coursedir.root), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Object of type .* not in session")  # nbgrader's own
            return str(exporter.from_filename(str(notebook), resources={"nbgrader": about})[0])
    except Exception as error:  # nbgrader's steps raise errors of many types
        cause = " ".join(str(error).split()) or repr(error)
        raise WorkbookError(f"{notebook} was not generated. {cause}") from error


def _new_gradebook(path: Path, assignment: str) -> str:
    """When the tables exist, nbgrader does not spend a second on running `alembic`."""
    engine = create_engine(url := sqlite_url(path))
    Base.metadata.create_all(engine)
    engine.dispose()
    with Gradebook(url) as gradebook:
        gradebook.add_assignment(assignment)
    return url


def sqlite_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()

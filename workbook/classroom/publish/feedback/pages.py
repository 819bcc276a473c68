"""Writes each student's feedback pages, with the grade and the comments as they are now."""

from collections import defaultdict
from pathlib import Path

from nbgrader.api import BaseCell, Comment, Gradebook, Notebook, SubmittedAssignment

from graders.notebooks.cells import Cell
from graders.notebooks.reading import read_notebook
from workbook.authoring.leaks import notebooks_in
from workbook.classroom.course import Course
from workbook.classroom.derive import standings
from workbook.classroom.derive.ledger import Ledger
from workbook.classroom.derive.standings import Standing
from workbook.classroom.publish.feedback.rendering import pictures_in, render_page
from workbook.classroom.publish.feedback.visible_cells import has_hidden_tests, visible_cells
from workbook.classroom.store.receipts import EXCHANGE_FILES, exchange_files
from workbook.classroom.terminal import warn
from workbook.errors import WorkbookError
from workbook.files import Files, digest, replacing, write_files

Comments = dict[str, dict[str, str]]
"""By notebook, and then by the id of the cell."""


def write_feedback(course: Course, lesson: str, *, force: bool = False) -> dict[str, list[Path]]:
    """Returns the pages of each selected student. One with no present grade gets a warning."""
    with course.gradebook() as gradebook:
        ledger = Ledger(course, gradebook, lesson)
        if ledger.fault:
            raise WorkbookError(ledger.fault)
        graded = [each for each in ledger.standings() if _gets_a_page(course, each)]
        comments = _read_comments(gradebook, lesson)
    if not graded:
        raise WorkbookError(f"There is no graded work to return. Run {ledger.command()}.")
    if held := [each.student.id for each in graded if not each.is_final]:
        warn(course.log, f"These pages say that their score is not final: {', '.join(held)}.")
    released = {path.stem: _cells(path) for path in notebooks_in(course.released(lesson))}
    pictures, written = pictures_in(course.released(lesson)), {}
    for standing in graded:
        student = standing.student.id
        pages = _pages(course, standing, released, pictures, comments[student])
        if not pages:
            warn(course.log, f"No feedback for {student}: no graded notebook is in autograded/.")
            continue
        folder = course.feedback(student, lesson)
        written[student] = [folder / name for name in pages]
        sent = exchange_files(course.autograded(student, lesson))
        if all(name in sent for name in EXCHANGE_FILES) and student in ledger.work:
            pages |= _under_submitted_names(pages, ledger.work[student].folder)
            pages |= {name: sent[name] for name in EXCHANGE_FILES}
        _replace_if_changed(folder, pages, force=force)
    return written


def _gets_a_page(course: Course, standing: Standing) -> bool:
    if not course.selects(standing.student.id) or standing.status == standings.NOT_SUBMITTED:
        return False
    if standing.status in (standings.GRADED, standings.COULD_NOT_BE_GRADED):
        return True
    why = " ".join(standing.notes)
    warn(course.log, f"No feedback for {standing.student.id}: {standing.status}. {why}")
    return False


def _read_comments(gradebook: Gradebook, lesson: str) -> dict[str, Comments]:
    """What the instructor wrote, by student."""
    sent = SubmittedAssignment
    rows = (
        gradebook.db.query(sent.student_id, Notebook.name, BaseCell.name, Comment.manual_comment)
        .select_from(Comment)
        .join(BaseCell, BaseCell.id == Comment.cell_id)
        .join(Notebook, Notebook.id == BaseCell.notebook_id)
        .join(Comment.notebook)
        .join(sent)
        .filter(sent.assignment_id == gradebook.find_assignment(lesson).id)
    )
    found: dict[str, Comments] = defaultdict(lambda: defaultdict(dict))
    for student, notebook, cell, text in rows:
        found[student][notebook][cell] = text
    return found


def _pages(
    course: Course,
    standing: Standing,
    released: dict[str, list[Cell]],
    pictures: dict[str, str],
    comments: Comments,
) -> Files:
    folder = course.autograded(standing.student.id, standing.lesson)
    names = [standing.lesson] if standing.record else list(released)
    graded = {n: _cells(path) for n in names if (path := folder / f"{n}.ipynb").is_file()}
    has_secrets = any(has_hidden_tests(cells, released[name]) for name, cells in graded.items())
    hide = has_secrets and not course.settings.show_hidden_tests
    return {
        f"{name}.html": render_page(
            title=name,
            standing=standing,
            cells=list(visible_cells(cells, released[name], hide=hide)),
            points={cell.removeprefix(f"{name}/"): n for cell, n in standing.points.items()},
            comments=comments[name],
            pictures=pictures,
        ).encode(errors="replace")
        for name, cells in graded.items()
    }


def _cells(notebook: Path) -> list[Cell]:
    return read_notebook(notebook, bounded=False).cells


def _under_submitted_names(pages: Files, work: Path) -> Files:
    """From the exchange, a student fetches only a page that has the name of their notebook."""
    names = [f"{path.stem}.html" for path in notebooks_in(work)]
    if len(pages) > 1 or pages.keys() & set(names):
        return {}
    return dict.fromkeys(names, next(iter(pages.values())))


def _replace_if_changed(folder: Path, files: Files, *, force: bool) -> None:
    """A page that the instructor has edited stays until there is something new to say."""
    stamp = f"<!-- workbook feedback {digest([*map(str.encode, files), *files.values()])} -->\n"
    pages = {name: text + stamp.encode() for name, text in files.items() if name.endswith(".html")}
    paths = [folder / name for name in pages]
    if force or not all(path.is_file() and stamp.encode() in path.read_bytes() for path in paths):
        with replacing(folder) as draft:
            write_files(draft, files | pages)

"""`workbook build` and `workbook verify`, with real nbgrader and real kernels."""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from graders.notebooks.catalog import lessons
from graders.notebooks.markers import with_starter
from workbook.authoring.verifying import stray_lessons, verify
from workbook.cli import main

ROOT = Path(__file__).parents[2]


def drill_cells(name, body, test):
    def cell(source, grade_id, **grading):
        flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        nbgrader = {**flags, "grade_id": grade_id, **grading}
        metadata = {"tags": ["raises-exception"], "nbgrader": nbgrader}
        return new_code_cell(source, id=grade_id, metadata=metadata)

    answer = f"def {name}():\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return [
        cell(answer, name, solution=True),
        cell(test, f"check_{name}", grade=True, locked=True, points=2),
    ]


@pytest.fixture
def faulty_course(tmp_path, monkeypatch):
    cells = [
        *drill_cells("sound", "return 1 + 1", "assert sound() == 2"),
        *drill_cells("unsolved", "return 2 + 2", "assert unsolved() == 5"),
        *drill_cells("free", "return 3 + 3", "assert callable(free)"),
        *drill_cells("leaked", "return 4 + 4", "assert leaked() == 8"),
        new_markdown_cell("Try `return 4+4`.", id="giveaway"),
        new_code_cell("sound()", id="untagged_demo"),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    source = tmp_path / "solutions" / "01_tiny" / "01_tiny.ipynb"
    source.parent.mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), source)
    monkeypatch.chdir(tmp_path)
    assert main(["build"]) == 0
    return source


@pytest.mark.slow
@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_the_solution_scores_in_full_and_the_blank_scores_zero(lesson):
    assert verify(ROOT, lesson.name) == []


def test_every_lesson_has_a_source():
    assert stray_lessons(ROOT) == []


def test_verify_names_each_fault(faulty_course, capsys):
    Path("lessons/01_tiny/by_hand.txt").touch()
    assert main(["verify"]) == 1
    report = capsys.readouterr().out
    assert "the solution scores 0.0 on unsolved" in report
    assert "the blank scores 2.0 on free" in report
    assert "the solution of leaked appears in lessons/" in report
    assert "by_hand.txt in lessons/ does not match solutions/" in report
    assert "in the blank, untagged_demo raises NotImplementedError" in report
    assert "sound" not in report


def test_a_failed_build_keeps_the_released_lesson(faulty_course):
    released = Path("lessons/01_tiny/01_tiny.ipynb")
    before = released.read_bytes()
    faulty_course.write_bytes(faulty_course.read_bytes().replace(b"### END SOLUTION", b""))
    assert main(["build"]) == 2
    assert released.read_bytes() == before


def test_build_outside_a_course_says_so(faulty_course, capsys):
    shutil.rmtree("solutions")
    assert main(["build"]) == 2
    assert "There are no lessons in" in capsys.readouterr().err


def test_a_starter_replaces_the_solution():
    starter = "### BEGIN STARTER\n# def f():\n#     # Broken.\n#\n#     return 1\n### END STARTER\n"
    solution = "### BEGIN SOLUTION\ndef f():\n    return 2\n### END SOLUTION"
    assert with_starter(starter + solution) == "def f():\n    # Broken.\n\n    return 1"
    with pytest.raises(ValueError, match="solution region"):
        with_starter(starter)

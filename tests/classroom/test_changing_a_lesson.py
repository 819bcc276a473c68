"""A lesson is edited in mid-term, or has more in it than the workbook's own."""

import json
import shutil

import pytest

from tests.classroom.commands import nbgrader, workbook
from tests.classroom.copies import LESSON, Copy, put
from tests.classroom.quiz import QUIZ, graded_cell
from tests.classroom.term import configure, edit_master, export, grade, mark_by_hand, score

SOLUTION = "    ### BEGIN SOLUTION\n    return 3\n    ### END SOLUTION"


def add_drill(course, test="assert three() == 3"):
    cells = [
        graded_cell("three", f"def three():\n{SOLUTION}", answer=True),
        graded_cell("check_three", test, points=3),
    ]
    edit_master(course, lambda master: master.extend(cells))


def test_a_test_is_added_and_then_dropped_after_grading(course):
    Copy(course).solve().hand_in("ada")
    grade(course)
    mark_by_hand(course, "ada", {"check_get_text": 1})
    edit_master(
        course, lambda cells: cells.append(graded_cell("more", "assert get_text", points=3))
    )
    assert export(course)["ada"]["status"] == "out of date"
    row = grade(course)["ada"]
    assert (score(row), row["max_score"]) == (19, "20.0")
    edit_master(course, lambda cells: cells.pop())
    row = grade(course)["ada"]
    assert (score(row), row["max_score"]) == (16, "17.0")


def test_a_master_that_cannot_be_generated_leaves_the_lesson_whole(course):
    released = course / "lessons" / LESSON / f"{LESSON}.ipynb"
    before = released.read_bytes()
    broken = graded_cell("broken", "### BEGIN SOLUTION\nx = 1", answer=True)
    with pytest.raises(SystemExit):
        edit_master(course, lambda cells: cells.append(broken))
    assert released.read_bytes() == before


def test_a_stray_copy_of_the_master_does_not_count(course):
    master = course / "solutions" / LESSON / f"{LESSON}.ipynb"
    shutil.copy(master, master.with_stem(f"{LESSON}-Copy1"))
    with pytest.raises(SystemExit):
        nbgrader(course, "generate_assignment", LESSON, "--force")
    Copy(course).solve().hand_in("ada")
    row = grade(course)["ada"]
    assert (score(row), row["max_score"]) == (17, "17.0")


@pytest.mark.parametrize("kind", ["numpy.float64", "numpy.array", "fractions.Fraction"])
def test_a_test_ends_in_another_kind_of_number(course, kind):
    add_drill(course, f"import fractions, numpy\n{kind}(3 * (three() == 3))")
    Copy(course).solve().hand_in("right")
    Copy(course).solve().write("three", "def three():\n    return 4").hand_in("wrong")
    assert {name: score(row) for name, row in grade(course).items()} == {"right": 20, "wrong": 17}


def test_a_row_says_when_only_optional_drills_are_missing(course):
    copy = Copy(course)
    copy.solve(*copy.solutions.keys() - {"fixed_loop", "run_sdk_agent"}).hand_in("ada")
    assert "Every required drill is right" in grade(course)["ada"]["notes"]


def test_a_students_check_names_a_drill_that_it_cannot_check(course, tmp_path):
    add_drill(course)
    own = tmp_path / "home" / f"{LESSON}.ipynb"
    own.parent.mkdir()
    own.write_text(Copy(course).solve().write("three", "three = None").text(), encoding="utf-8")
    [result] = json.loads(workbook(own.parent, "check", own, "--json").out)["lessons"]
    assert any("check_three" in note for note in result["notes"])


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_file_to_fill_in_is_the_students_only_if_it_is_listed(course, is_listed):
    (course / "solutions" / QUIZ / "mine.py").write_text("FACTOR = 0\n")
    if is_listed:
        configure(course, f"c.Autograde.exclude_overwriting = {{'{QUIZ}': ['mine.py']}}")
    answer = "from mine import FACTOR\ndef double(n):\n    return FACTOR * n"
    Copy(course, QUIZ).solve().write("double", answer).hand_in("ada")
    put(course, "ada", b"FACTOR = 2\n", "mine.py", QUIZ)
    row = grade(course, QUIZ)["ada"]
    assert (score(row), "mine.py" in row["notes"]) == ((6, False) if is_listed else (4, True))


def test_a_setting_that_cannot_be_obeyed_is_refused_by_name(course):
    configure(course, "c.Execute.kernel_name = 'other'")
    Copy(course, QUIZ).solve().hand_in("ada")
    assert "Execute.kernel_name" in workbook(course, "grade", QUIZ, code=2).err

"""Our commands and nbgrader's share one gradebook, which is never lost or wrong in silence."""

import tarfile
from pathlib import Path

import pytest

from tests.classroom.commands import gradebook, nbgrader, workbook
from tests.classroom.copies import LESSON, Copy
from tests.classroom.quiz import QUIZ
from tests.classroom.term import export, final_grades, grade, held, mark_by_hand, score
from workbook.classroom.derive import fingerprints
from workbook.classroom.run import marks

RELEASED = Path(__file__).parents[1] / "project" / "released"


@pytest.mark.parametrize(
    "text",
    ["\ufeffid,email\r\nada,a@example.com\r\n", "Class list\n\nID;Email\nada;a@example.com\n;\n"],
)
def test_a_roster_as_excel_saves_it(course, text):
    (course / "roster.csv").write_bytes(text.encode())
    nbgrader(course, "db", "student", "import", "roster.csv")
    with gradebook(course) as book:
        assert [(each.id, each.email) for each in book.students] == [("ada", "a@example.com")]


def test_nbgraders_autograde_gives_what_workbook_grade_gives(course):
    copy = Copy(course, QUIZ).solve().write("double", "def double(n):\n    return twice(n)")
    copy.add("def twice(n):\n    return 2 * n", after="end").hand_in("ada")
    nbgrader(course, "autograde", QUIZ, "--force")
    assert score(export(course, QUIZ)["ada"]) == score(grade(course, QUIZ, "--force")["ada"]) == 6


def test_a_mark_above_the_points_gives_no_score(course):
    Copy(course, QUIZ).solve().hand_in("ada")
    grade(course, QUIZ)
    mark_by_hand(course, "ada", {"check_double": 8}, QUIZ)
    row = export(course, QUIZ)["ada"]
    assert (score(row), row["status"]) == (None, "mark out of range")


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:5000], lambda old: None])
def test_a_damaged_gradebook_is_refused_and_a_backup_holds_the_mark(course, damage):
    Copy(course, QUIZ).solve().hand_in("ada")
    grade(course, QUIZ)
    mark_by_hand(course, "ada", {"check_double": 1}, QUIZ)
    grade(course, QUIZ, "--force")
    path = course / "gradebook.db"
    content = damage(path.read_bytes())
    path.unlink() if content is None else path.write_bytes(content)
    said = workbook(course, "grade", QUIZ, code=2).err
    [backup] = [each for each in course.glob("*/*.db") if each.name in said]
    path.write_bytes(backup.read_bytes())
    assert score(grade(course, QUIZ)["ada"]) == 5


def test_a_newer_workbook_says_whose_grade_would_change_and_waits(course, monkeypatch):
    Copy(course, QUIZ).solve().hand_in("ada")
    grade(course, QUIZ)
    monkeypatch.setattr(fingerprints, "PACKAGES", fingerprints.PACKAGES[:1])
    monkeypatch.setattr(marks, "_points", lambda test, value: 0)
    fingerprints.grader_fingerprint.cache_clear()
    try:
        row = grade(course, QUIZ)["ada"]
        assert (score(row), "would move" in row["notes"]) == (6, True)
        assert score(grade(course, QUIZ, "--force")["ada"]) == 0
    finally:
        fingerprints.grader_fingerprint.cache_clear()


def test_one_student_can_be_graded_alone(course):
    for name in ("ada", "bob"):
        Copy(course, QUIZ).solve().hand_in(name)
    rows = grade(course, QUIZ, "--student", "bob")
    assert (rows["ada"]["status"], score(rows["bob"])) == ("not graded yet", 6)


def test_a_course_from_the_first_release_has_the_same_grades_and_marks(tmp_path):
    with tarfile.open(RELEASED / "course.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course, expected = tmp_path / "course", {"ada": 16, "bob": 2}
    assert {name: score(row) for name, row in export(course).items()} == expected
    assert {name: score(row) for name, row in grade(course).items()} == expected
    with gradebook(course) as book:
        assert book.find_grade("check_get_text", LESSON, LESSON, "ada").manual_score == 1


def test_a_course_from_the_second_release_keeps_its_totals_flags_and_holds(tmp_path):
    """Zoë's late attempt and Eve's missing cell were accepted. Fay's flag and a namesake wait."""
    with tarfile.open(RELEASED / "second-course.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course = tmp_path / "second-course"
    totals = {"aquill": 26, "croe": 0, "eng": 4, "z_nunez": 5}
    assert final_grades(course, column="total") == totals
    workbook(course, "collect", QUIZ, "download.zip", code=1)
    for lesson in (LESSON, QUIZ):
        grade(course, lesson)
    assert final_grades(course, column="total") == totals
    assert held(course) == {"dlee": {"unplaced"}, "dlee2": {"unplaced"}, "fox": {"missing:double"}}
    with gradebook(course) as book:
        assert book.find_grade("why", QUIZ, QUIZ, "aquill").manual_score == 3

"""What goes back to students."""

import pytest
from bs4 import BeautifulSoup

from tests.classroom.commands import nbgrader
from tests.classroom.copies import Copy, put
from tests.classroom.quiz import QUIZ
from tests.classroom.term import configure, grade

WRITTEN = "[mine](javascript:alert(1)) <script>alert(2)</script> [ok](https://example.com/a)"


def page(course, student):
    return (course / "feedback" / student / QUIZ / f"{QUIZ}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("shown", [False, True])
def test_hidden_tests_stay_hidden_unless_the_instructor_asks(course, shown):
    configure(course, f"c.Workbook.show_hidden_tests = {shown}")
    Copy(course, QUIZ).solve().hand_in("right")
    wrong = "def scale(n):\n    return abs(n) * 10"
    Copy(course, QUIZ).solve().write("cell-7f3a", wrong).hand_in("wrong")
    grade(course, QUIZ)
    nbgrader(course, "generate_feedback", QUIZ)
    for student in ("right", "wrong"):
        text = BeautifulSoup(page(course, student), "html.parser").body.get_text()
        assert ("scale(-3)" in text) == shown


def test_nothing_that_a_student_wrote_is_live(course):
    shows = "from IPython.display import HTML\nHTML('<script>alert(3)</script>')"
    Copy(course, QUIZ).solve().write("why", WRITTEN).add(shows, after="title").hand_in("ada")
    put(course, "ada", b"<script>alert(4)</script>", "notes.html", QUIZ)
    grade(course, QUIZ)
    nbgrader(course, "generate_feedback", QUIZ)
    text = page(course, "ada")
    assert 'href="javascript' not in text
    assert "<script>alert" not in text
    assert 'href="https://example.com/a"' in text
    assert [path.name for path in (course / "feedback" / "ada" / QUIZ).iterdir()] == ["quiz.html"]

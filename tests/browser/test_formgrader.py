"""An instructor marks a written answer in Formgrader, on what `workbook grade` wrote."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import JUPYTER_LAB, serve
from tests.classroom.commands import nbgrader, workbook
from tests.classroom.copies import Copy, rows_of
from tests.classroom.quiz import QUIZ, add_quiz

pytestmark = pytest.mark.slow

ANSWER = "Every round costs money."


def test_a_mark_given_in_formgrader_reaches_the_export(page, tmp_path):
    course = tmp_path / "course"
    workbook(tmp_path, "course", course, "--lessons", "1")
    add_quiz(course)
    attack = "<img src=x onerror='window.attacked = true'>"
    Copy(course, QUIZ).solve().write("why", f"{ANSWER} {attack}").hand_in("ada")
    workbook(course, "grade", QUIZ)

    with serve(JUPYTER_LAB, course, tmp_path / "home") as server:
        page.goto(server.url("/lab"))
        page.get_by_role("menuitem", name="Nbgrader").click()
        page.get_by_role("menuitem", name="Formgrader", exact=True).click()
        formgrader = page.frame_locator("iframe")
        formgrader.get_by_role("link", name="Manual Grading").click()
        for table in ("Assignment ID", "Notebook ID"):
            expect(formgrader.get_by_text(table)).to_be_visible()
            formgrader.locator("tbody").get_by_role("link", name=QUIZ).click()
        formgrader.get_by_role("link", name="Submission #1").click()
        expect(formgrader.get_by_text(ANSWER)).to_be_visible()
        expect(formgrader.locator("input#check_double")).to_have_attribute("placeholder", "2")
        formgrader.locator("input#why").fill("3")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.keyboard.press("Tab")
        assert not any(frame.evaluate("window.attacked") for frame in page.frames)

    nbgrader(course, "export", "--assignment", QUIZ)
    ada = rows_of(course / "grades.csv")["ada"]
    assert (ada["score"], ada["max_score"], ada["needs_manual_grade"]) == ("9.0", "10.0", "False")

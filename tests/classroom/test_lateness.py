"""Deadlines, extensions and penalties."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.classroom.commands import gradebook, nbgrader, workbook
from tests.classroom.copies import Copy
from tests.classroom.quiz import QUIZ
from tests.classroom.term import configure, export, grade, late_is_zero, mark_by_hand, score, stamp
from workbook.classroom.times import BadTime, read_time

ON_TIME, LATE = "2020-03-01 16:59:00 UTC", "2020-03-02 18:00:00 UTC"


def hand_in(course, when, student="ada"):
    stamp(Copy(course, QUIZ).solve().write("why", "It costs.").hand_in(student), when)


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01 17:00:00 +0100",
        "2027-03-01T17:00+01:00",
        "2027-03-01 17:00 Europe/Berlin",
        "1 March 2027, 5 PM CET",
        "Monday, March 1, 2027 11:00:00 AM EST",
        "2027-03-01 16:00:00.000000 UTC",
    ],
)
def test_a_time_is_read_as_it_was_meant(text):
    assert read_time(text) == datetime(2027, 3, 1, 16, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    ["03/04/2027 17:00", "2027-03-01", "2027-03-01 17:00 CST", "2027-10-31 02:30", "soon", "17:00"],
)
def test_a_time_with_several_meanings_is_refused(text):
    with pytest.raises(BadTime):
        read_time(text, ZoneInfo("Europe/Berlin"))


def test_nbgraders_own_command_reads_an_offset_rightly(course):
    nbgrader(course, "db", "assignment", "add", QUIZ, "--duedate=2027-03-01 17:00:00 +0100")
    with gradebook(course) as book:
        assert book.find_assignment(QUIZ).duedate == datetime(2027, 3, 1, 16)


def test_a_deadline_needs_a_zone(course):
    assert "time zone" in workbook(course, "due", QUIZ, "2027-03-01 17:00", code=2).err


def test_marks_given_later_are_penalised_too(course):
    late_is_zero(course, QUIZ)
    hand_in(course, LATE)
    grade(course, QUIZ)
    mark_by_hand(course, "ada", {"why": 4}, QUIZ)
    assert score(export(course, QUIZ)["ada"]) == 0


def test_a_penalty_for_each_day_follows_the_deadline_without_grading_again(course):
    configure(course, "c.Workbook.late_percent_per_day = 10")
    workbook(course, "due", QUIZ, "2020-03-01 17:00 UTC")
    hand_in(course, LATE)
    assert score(grade(course, QUIZ)["ada"]) == 6 - 2
    workbook(course, "due", QUIZ, "2020-03-02 17:00 UTC")
    assert score(export(course, QUIZ)["ada"]) == 6 - 1


def test_a_late_resubmission_keeps_the_work_that_was_on_time(course):
    late_is_zero(course, QUIZ)
    hand_in(course, ON_TIME)
    grade(course, QUIZ)
    stamp(Copy(course, QUIZ).solve().write("why", "Later.").hand_in("ada"), LATE)
    row = grade(course, QUIZ)["ada"]
    assert score(row) == 0
    assert "came in sooner" in row["notes"]
    [kept] = course.glob(f"attempts/ada/{QUIZ}/*/{QUIZ}.ipynb")
    assert "It costs." in kept.read_text(encoding="utf-8")


@pytest.mark.parametrize("door", ["workbook", "nbgrader"])
def test_an_extension_can_be_given_in_advance(course, door):
    late_is_zero(course, QUIZ)
    if door == "workbook":
        workbook(course, "due", QUIZ, "2020-03-05 17:00 UTC", "--student", "ada")
    else:
        with gradebook(course) as book:
            book.add_student("ada")
            book.update_or_create_submission(QUIZ, "ada")
            book.grant_extension(QUIZ, "ada", days=4)
    hand_in(course, ON_TIME, "bob")
    assert grade(course, QUIZ)["ada"]["status"] == "not submitted"
    hand_in(course, LATE)
    assert score(grade(course, QUIZ)["ada"]) == 6


def test_work_that_was_replaced_has_no_score_until_it_is_graded(course):
    Copy(course, QUIZ).hand_in("ada")
    grade(course, QUIZ)
    hand_in(course, ON_TIME)
    row = export(course, QUIZ)["ada"]
    assert (score(row), row["status"]) == (None, "out of date")

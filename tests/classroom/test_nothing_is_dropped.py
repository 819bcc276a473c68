"""Work that is misfiled, zipped, oddly named or incomplete is graded, or its row says why not."""

import io
import os
import sys
import zipfile

import pytest

from tests.classroom.commands import gradebook
from tests.classroom.copies import LESSON, Copy, put
from tests.classroom.quiz import QUIZ
from tests.classroom.term import grade, score

USES_A_MODULE = "from lib.mine import TWO\ndef double(n):\n    return TWO * n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture(scope="module")
def rows(shared_course):
    course = shared_course

    def solved():
        return Copy(course, QUIZ).solve()

    text = solved().text()
    put(course, "wrong_folder", text.encode(), f"{QUIZ}.ipynb", LESSON)
    put(course, "renamed_too", text.encode(), "homework.ipynb", "Week 1")
    put(course, "no_folder", text.encode(), f"{QUIZ}.ipynb", ".")
    Copy(course).hand_in("other_lesson_only")
    with_module = solved().write("double", USES_A_MODULE).text()
    inside = {"a/quiz.ipynb": with_module, "a/lib/mine.py": "TWO = 2", "__MACOSX/._x": ""}
    put(course, "zip", zipped(inside), "work.zip", QUIZ)
    put(course, "zip_outside", zipped({"../quiz.ipynb": text}), "work.zip", QUIZ)
    put(course, "zip_cut", zipped(inside)[:-30], "work.zip", QUIZ)
    put(course, "zip_huge", zipped({"quiz.ipynb": bytes(201 * 2**20)}), "work.zip", QUIZ)
    solved().write("double", "import not_here\ndef double(n):\n    return 2 * n").hand_in("unused")
    solved().write("double", "def double(n):\n    import not_here").hand_in("used")
    solved().write("double", USES_A_MODULE).hand_in("many_files")
    put(course, "many_files", b"TWO = 2", "lib/mine.py", QUIZ)
    for number in range(1100):
        put(course, "many_files", b"1", f"data/{number}.txt", QUIZ)
    helpers = "\n".join(f"def h{n}(x): return x or h{n + 1}(x)" for n in range(2000))
    chained = solved().write("double", "def double(n):\n    return 2 * h0(n)")
    chained.add(helpers, after="end").hand_in("many_helpers")
    for name in ("Zoë O'Neil (2) [x]", "ada.quill", *latin_names()):
        solved().hand_in(name)
    with gradebook(course) as book:
        book.add_student("Ada_Quill")
    return grade(course, QUIZ)


def latin_names():
    return [os.fsdecode(name) for name in (b"ren\xe9", b"ren\xe8")] * (sys.platform == "linux")


@pytest.mark.parametrize(
    ("student", "expected", "note"),
    [
        ("wrong_folder", 6, f"misfiled, as wrong_folder/{LESSON}/quiz.ipynb"),
        ("renamed_too", 6, "misfiled"),
        ("no_folder", 6, "misfiled"),
        ("zip", 6, "Opened work.zip"),
        ("zip_outside", None, "reaches outside"),
        ("zip_cut", None, "damaged"),
        ("zip_huge", None, "over the limit"),
        ("unused", 6, "not_here, which is not installed"),
        ("used", 4, "not_here, which is not installed"),
        ("many_files", 4, "first 1,000 files"),
        ("many_helpers", 6, "ran early"),
        ("Zoë O'Neil (2) [x]", 6, ""),
        ("ada.quill", 6, "same student as Ada_Quill"),
        ("Ada_Quill", 0, "Not final"),
    ],
)
def test_the_row(rows, student, expected, note):
    assert score(rows[student]) == expected
    assert note in rows[student]["notes"]


def test_another_lessons_work_is_not_taken_for_this_one(rows):
    assert "other_lesson_only" not in rows


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_stay_apart(rows):
    assert score(rows["ren%e9"]) == score(rows["ren%e8"]) == 6

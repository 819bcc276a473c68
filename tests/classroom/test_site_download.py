"""The zip that the site downloads is a whole workbook. Grading looks at one lesson of it."""

import zipfile

import pytest

from graders.notebooks.catalog import lessons
from graders.notebooks.paths import LESSONS, visible_files
from tests.classroom.copies import LESSON, Copy
from workbook.classroom.rebuild.folders import open_folder
from workbook.classroom.rebuild.master import load_master

NAMES = [lesson.name for lesson in lessons()]


def solved_on_the_site(lesson):
    copy = Copy(LESSONS.parent, lesson).solve()
    copy.document["metadata"]["kernelspec"] = {"name": "python", "display_name": "Python (Pyodide)"}
    return copy


def notes_on(lesson, folder, own_files):
    files = {file.as_posix(): (LESSONS / file).read_bytes() for file in visible_files(LESSONS)}
    files |= {f"{name}/{name}.ipynb": solved_on_the_site(name).text() for name in NAMES}
    with zipfile.ZipFile(folder / "my-workbook.zip", "w") as archive:
        for name, content in (files | own_files).items():
            archive.writestr(name, content)
    return [note.text for note in open_folder(load_master(lesson), folder).notes]


@pytest.mark.parametrize("lesson", NAMES)
def test_the_notes_on_honest_work_say_only_where_it_was_found(tmp_path, lesson):
    notes = notes_on(lesson, tmp_path, {"Untitled.ipynb": '{"cells": []}'})
    assert notes == ["Opened my-workbook.zip.", f"Graded {lesson}/{lesson}.ipynb."]


def test_a_students_own_files_in_another_lessons_folder_still_get_a_note(tmp_path):
    other = solved_on_the_site(LESSON).write("get_text", "def get_text(reply):\n    return ''")
    own = {"02_tool_design/copy.ipynb": other.text(), "02_tool_design/mine.py": ""}
    notes = " ".join(notes_on(LESSON, tmp_path, own))
    assert "holds other answers" in notes
    assert "not in the notebook's folder: mine.py." in notes

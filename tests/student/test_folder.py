import shutil
from pathlib import Path

import pytest

from graders.notebooks.catalog import lessons
from graders.notebooks.paths import LESSONS, SOLUTIONS
from graders.student import tracker
from workbook.cli import main
from workbook.commands import students
from workbook.student import editions
from workbook.student import folder as student_folder

FIRST = Path("01_agent_loop", "01_agent_loop.ipynb")
MINE = student_folder.DEFAULT_FOLDER


@pytest.fixture
def workbook(capsys):
    def run(*args, code=0):
        assert main(args) == code
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def opened(monkeypatch):
    notebooks = []
    monkeypatch.setattr(students, "launch", lambda folder, notebook: notebooks.append(notebook))
    return notebooks


def files(root):
    return {p.relative_to(root): p.read_bytes() for p in root.glob("0*/**/*") if p.is_file()}


def test_start_copies_every_lesson_and_opens_the_first(workbook, opened):
    workbook("start")
    assert files(MINE) == files(LESSONS)
    assert opened == [FIRST]


def test_start_adds_what_is_missing_and_overwrites_nothing(workbook, opened):
    workbook("start", "--no-launch")
    last = student_folder.lesson_names()[-1]
    (MINE / FIRST).write_bytes(b"my work")
    (MINE / FIRST).with_name("loop.svg").unlink()
    shutil.rmtree(MINE / last)
    said = workbook("start", "--no-launch")
    assert files(MINE) == {**files(LESSONS), FIRST: b"my work"}
    assert f"Added {last}" in said
    assert "newer" not in said
    assert opened == []


def test_start_opens_the_first_unfinished_lesson(workbook, opened, folder, restart):
    tracker.record("run_agent", "passed")
    restart()
    workbook("start")
    for lesson in lessons():
        for exercise in lesson.exercises:
            tracker.record(exercise.id, "passed")
    assert "Every lesson is done" in workbook("start")
    names = student_folder.lesson_names()
    assert [notebook.stem for notebook in opened] == [names[1], names[5]]
    assert not MINE.exists()


def test_start_tells_of_a_newer_version_until_the_lesson_is_reset(workbook, monkeypatch, tmp_path):
    workbook("start", "my work", "--no-launch")
    newer = shutil.copytree(LESSONS, tmp_path / "update" / "lessons")
    (newer / FIRST).write_bytes(content := (LESSONS / FIRST).read_bytes().replace(b"loop", b"ring"))
    monkeypatch.setattr(student_folder, "LESSONS", newer)
    monkeypatch.setattr(editions, "LESSONS", newer)
    said = workbook("start", "my work", "--no-launch")
    assert said.count("newer version") == 1
    assert "newer version of 01_agent_loop" in said
    assert "workbook update --folder 'my work'" in said.replace('"', "'")
    assert Path("my work", FIRST).read_bytes() == (LESSONS / FIRST).read_bytes()
    workbook("reset", "1", "--folder", "my work")
    assert Path("my work", FIRST).read_bytes() == content
    assert "newer version" not in workbook("start", "my work", "--no-launch")


@pytest.mark.parametrize("place", [LESSONS, SOLUTIONS / "01_agent_loop", LESSONS.parent])
def test_start_keeps_out_of_the_workbooks_own_files(place, workbook):
    assert "workbook's own files" in workbook("start", str(place), "--no-launch", code=2)


def test_start_names_a_file_in_the_way(workbook):
    MINE.write_bytes(b"")
    assert "is a file" in workbook("start", "--no-launch", code=2)


def test_each_reset_keeps_its_own_old_copy_and_the_progress(workbook, folder, restart):
    tracker.record("get_text", "passed")
    Path("notes.txt").write_bytes(b"notes")
    for number, name in enumerate(["1", "01", "01_agent_loop", FIRST.name], 1):
        (folder / FIRST).write_text(f"try {number}", encoding="utf-8")
        assert f"01_agent_loop-{number}" in workbook("reset", name)
    kept = sorted((folder / "old-copies").glob("*/old-01_agent_loop-?.ipynb"))
    assert [each.read_bytes() for each in kept] == [b"try 1", b"try 2", b"try 3", b"try 4"]
    assert files(folder) == {**files(LESSONS), FIRST.with_name("notes.txt"): b"notes"}
    restart()
    assert tracker.load(folder).of("get_text") == "passed"


def test_reset_changes_nothing_if_the_old_copy_cannot_be_kept(workbook, folder):
    (folder / FIRST).write_bytes(b"my work")
    (folder / "old-copies").write_bytes(b"")
    workbook("reset", "1", code=2)
    assert (folder / FIRST).read_bytes() == b"my work"


def test_reset_names_what_it_cannot_find(workbook):
    assert "not a folder made by `workbook start`" in workbook("reset", "1", code=2)
    assert "There is no lesson '9'" in workbook("reset", "9", code=2)

"""A newer edition, a full disk, an instructor's changes, and answers that are lent."""

import errno
import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest

from graders import progress, reference
from graders.notebooks.paths import LESSONS, visible_files
from graders.notebooks.reading import read_notebook
from tests.classroom.commands import workbook
from tests.classroom.quiz import graded_cell
from tests.project.test_stored import unpack
from tests.sample_answers import run_answer_cell

FIRST, FIFTH, SIXTH = "01_agent_loop", "05_reducer_agent", "06_context_serializer"
ANSWERS = ("answer", "written")


def notebook_of(folder, name):
    return folder / name / f"{name}.ipynb"


def sources(path):
    return {cell.json["id"]: cell.source for cell in read_notebook(path).cells}


def edit(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook.cells)
    nbformat.write(notebook, path)


def test_work_on_the_first_release_is_carried_into_this_one(tmp_path):
    mine = unpack("mine", tmp_path)
    edit(
        notebook_of(mine, SIXTH), lambda cells: cells.append(nbformat.v4.new_code_cell("mine = 1"))
    )
    edit(notebook_of(mine, SIXTH), lambda cells: cells[4].update(source="Agent = my_agent"))
    (mine / SIXTH / "prompts" / "base_system.md").write_text("My own. {extra_instructions}")
    old = sources(notebook_of(mine, SIXTH))
    assert "workbook update" in workbook(tmp_path, "start", mine, "--no-launch").out
    workbook(mine, "update")
    new, released = sources(notebook_of(mine, SIXTH)), sources(notebook_of(LESSONS, SIXTH))
    nbformat.validate(nbformat.read(notebook_of(mine, SIXTH), 4))
    own = {name for name, source in new.items() if released.get(name) != source}
    answers = {c.drill_id for c in read_notebook(notebook_of(mine, SIXTH)).cells if c.drill_id}
    assert sorted(new[name] for name in own - answers) == ["Agent = my_agent", "mine = 1"]
    assert all(new[name] == old[name] for name in answers)
    assert (mine / SIXTH / "prompts" / "base_system.md").read_text().startswith("My own.")
    assert sources(next(mine.glob(f"old-copies/{SIXTH}-1/*.ipynb"))) == old
    assert "no newer version" in workbook(mine, "update").out


@pytest.mark.parametrize("release", ["mine", "mine-2"])
def test_an_old_notebook_that_is_put_back_is_updated_again_and_still_passes(tmp_path, release):
    mine = unpack(release, tmp_path)
    old = notebook_of(mine, FIFTH).read_bytes()
    workbook(mine, "update", "5")
    updated = sources(notebook_of(mine, FIFTH))
    notebook_of(mine, FIFTH).write_bytes(old)  # as a tab that is still open could do
    assert "Updated" in workbook(mine, "update", "5").out
    assert sources(notebook_of(mine, FIFTH)) == updated
    assert "no newer version" in workbook(mine, "update", "5").out
    assert "not attempted" not in workbook(mine, "check", FIFTH).out


@pytest.mark.parametrize("release", ["mine", "mine-2"])
def test_every_lesson_gets_the_new_text_and_files_and_keeps_its_answers(tmp_path, release):
    mine = unpack(release, tmp_path)
    names = [path.stem for path in mine.glob("0*/*.ipynb")]
    old = {name: read_notebook(notebook_of(mine, name)).cells for name in names}
    workbook(mine, "update")
    for name in names:
        answers = {cell.json["id"]: cell.source for cell in old[name] if cell.role in ANSWERS}
        assert sources(notebook_of(mine, name)) == sources(notebook_of(LESSONS, name)) | answers
        assert visible_files(mine / name) == visible_files(LESSONS / name)


def test_a_damaged_notebook_does_not_stop_the_other_updates(tmp_path):
    mine = unpack("mine", tmp_path)
    notebook_of(mine, FIFTH).write_text("{")
    said = workbook(mine, "update", code=2).out
    assert f"{FIFTH} was not updated" in said
    assert notebook_of(mine, FIFTH).read_text() == "{"
    assert f"Updated {SIXTH}" in said


def test_a_reset_on_a_full_disk_changes_nothing(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    workbook(tmp_path, "start", "mine", "--no-launch")
    notebook_of(tmp_path / "mine", FIRST).write_text("my work")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.glob("mine/**/*")}
    monkeypatch.setattr(shutil, "copyfile", full)
    assert "The disk is full" in workbook(tmp_path / "mine", "reset", "1", code=2).err
    assert {p: p.is_file() and p.read_bytes() for p in tmp_path.glob("mine/**/*")} == before


def test_progress_follows_the_drills_that_an_instructor_added_and_dropped(
    tmp_path, monkeypatch, capsys
):
    def change(cells):
        cells[:] = [cell for cell in cells if "get_text" not in cell.id]
        cells.insert(1, graded_cell("count", "def count(): ...", answer=True))
        cells.insert(2, graded_cell("check_count", "check(drill, count)", points=1))

    workbook(tmp_path, "start", "mine", "--no-launch")
    edit(notebook_of(tmp_path / "mine", FIRST), change)
    monkeypatch.chdir(tmp_path / "mine" / FIRST)
    progress()
    said = capsys.readouterr().out
    assert "Next: count" in said
    assert "get_text" not in said


def test_a_lent_tool_comes_with_its_entry_and_its_rule():
    notebook = {"reference": reference}
    exec("word_count = reference('word_count')", notebook)
    assert notebook["TOOLS"]["word_count"]["run"] is notebook["word_count"]
    assert notebook["RULES"]["count"] == ("word_count", "text")


def test_a_lent_agent_has_the_students_definitions_and_tools(tmp_path, monkeypatch):
    tools = run_answer_cell("load_schemas", "")["math_tools"] | {"remainder": divmod}
    monkeypatch.chdir(shutil.copytree(LESSONS / FIFTH, tmp_path / FIFTH))
    definitions = json.loads(Path("schemas/math.json").read_bytes())
    definitions.append({**definitions[0], "name": "remainder"})
    Path("schemas/math.json").write_text(json.dumps(definitions), encoding="utf-8-sig")
    notebook = {"reference": reference, "math_tools": tools}
    exec("agent = reference('Agent')(None)", notebook)
    assert "remainder" in [each["name"] for each in notebook["agent"].schemas]
    assert notebook["agent"].tools["remainder"] is divmod


def test_the_version_is_shown(tmp_path, capsys):
    from workbook.cli import main

    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out.startswith("workbook 0.")


def test_an_instructors_lesson_from_before_cell_ids_can_be_updated(tmp_path):
    for folder, answer in (("mine", "def count(): return 1"), ("new", "def count(): ...")):
        cells = [nbformat.v4.new_markdown_cell("# Quiz"), graded_cell("count", answer, answer=True)]
        cells = [{key: cell[key] for key in cell.keys() - {"id"}} for cell in cells]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        (tmp_path / folder / "quiz").mkdir(parents=True)
        notebook_of(tmp_path / folder, "quiz").write_text(json.dumps(notebook))
    workbook(tmp_path, "update", "--from", "new/quiz", "--folder", "mine")
    updated = sources(notebook_of(tmp_path / "mine", "quiz"))
    assert list(updated.values()) == ["# Quiz", "def count(): return 1"]

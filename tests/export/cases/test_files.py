"""An edit changes the approved text and nothing else, and the model sees the whole project."""

import os

import pytest

from fake_model import call


def edit(old, new, path="a.txt"):
    return call("edit_file", path=path, old=old, new=new)


@pytest.mark.parametrize("change", [edit("one", "1"), call("write_file", path="a.txt", text="1")])
def test_what_the_user_saves_while_the_prompt_waits_is_kept(agent, change):
    file = agent.write("a.txt", "one\n")
    run = agent.run([change], typed=[lambda: file.write_bytes(b"one\nmine\n") and "y"])
    assert (file.read_bytes(), run.status) == (b"one\nmine\n", "incomplete")


def test_a_file_that_appears_while_the_prompt_waits_is_kept(agent):
    write = call("write_file", path="a.txt", text="1")
    agent.run([write], typed=[lambda: agent.write("a.txt", "mine") and "y"])
    assert (agent.workspace / "a.txt").read_text() == "mine"


def test_a_file_that_changed_since_it_was_read_is_not_overwritten(agent):
    agent.write("a.txt", "one")

    def save_and_write(seen):
        agent.write("a.txt", "one, mine")
        return call("write_file", path="a.txt", text="1")

    agent.run([call("read_file", path="a.txt"), save_and_write], "--yes")
    assert (agent.workspace / "a.txt").read_text() == "one, mine"


def test_an_unread_file_is_not_replaced_when_nobody_sees_the_diff(agent):
    file, write = agent.write("a.txt", "mine"), call("write_file", path="a.txt", text="1")
    assert agent.run([write], "--yes").code == 1 and file.read_text() == "mine"
    assert agent.run([call("read_file", path="a.txt"), write], "--yes").code == 0


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        (b"caf\xe9 one", edit("one", "thé"), b"caf\xe9 one"),
        (b"caf\xe9 one", edit("one", "two"), b"caf\xe9 two"),
        (b"caf\xe9", call("write_file", path="a.txt", text="cafés"), b"caf\xe9"),
        ("a".encode("utf-16"), edit("a", "b"), "a".encode("utf-16")),
        (b"a\r\nb\nc\nd\n", edit("b\nc", "B\nC"), b"a\r\nB\nC\nd\n"),
        (b"a\r\nb\r\nc\nd", edit("a\nb", "a\nx\nb"), b"a\r\nx\r\nb\r\nc\nd"),
        (b"a\r\n", call("write_file", path="a.txt", text="b\nc\n"), b"b\r\nc\r\n"),
        (b"\xef\xbb\xbfa", call("write_file", path="a.txt", text="b"), b"\xef\xbb\xbfb"),
    ],
)
def test_a_file_keeps_its_encoding_and_line_endings(agent, before, change, after):
    file = agent.write("a.txt", before)
    run = agent.run([change], typed="y")
    assert (file.read_bytes(), run.code) == (after, int(before == after))


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_permissions_and_hard_links_are_kept(agent):
    script, linked, locked = (agent.write(name, "one") for name in "abc")
    script.chmod(0o751), locked.chmod(0o444)
    (twin := agent.workspace / "twin").hardlink_to(linked)
    agent.run([[edit("one", "two", name) for name in "abc"]], "--yes")
    assert [each.read_text() for each in (script, twin, locked)] == ["two", "two", "one"]
    assert script.stat().st_mode & 0o777 == 0o751


def test_a_log_is_not_resumed_in_another_workspace(agent, tmp_path):
    agent.run([])
    (other := tmp_path / "other").mkdir()
    run = agent.run([call("write_file", path="a", text="x")], "--yes", "--workspace", other)
    assert run.code == 1 and str(agent.workspace) in run.err and not run.session.requests


def test_two_runs_cannot_share_a_log(agent):
    with agent.module("run_log").RunLog().saved_in(agent.log_file):
        assert "Another run is using" in agent.run([]).err
    assert agent.run([]).code == 0


def test_the_tools_leave_the_log_alone(agent):
    agent.log_file = agent.workspace / "run.json"
    run = agent.run([[call("list_files"), call("write_file", path="run.json", text="")]], "--yes")
    assert run.outputs[0] == {"result": "There are no files here."} and "error" in run.outputs[1]


@pytest.mark.parametrize("lost", [1, 3, 4, 20])
def test_a_log_that_a_crash_cut_short_is_resumed(agent, lost):
    agent.run([call("list_files")])
    agent.log_file.write_bytes(agent.log_file.read_bytes()[:-lost])
    run = agent.run([], question="Again.")
    assert (run.code, len(run.outputs)) == (0, 1)


def test_a_file_that_is_no_log_is_left_alone(agent):
    agent.log_file.write_text('[{"mine": 1},\n2]')
    assert "is not a log" in agent.run([]).err
    assert agent.log_file.read_text() == '[{"mine": 1},\n2]'


def test_ignored_folders_do_not_hide_the_project(agent):
    agent.write(".gitignore", "build/\n*.log\n!keep.log\n")
    for number in range(250):
        agent.write(f"{('node_modules', 'build')[number % 2]}/{number}.js", "needle")
    wanted = [".github/ci.yml", "keep.log", "src/app.js"]
    for name in (*wanted, "debug.log"):
        agent.write(name, "needle")
    run = agent.run([[call("list_files"), call("search_files", pattern="needle")]])
    listed, found = (each["result"].split("\n") for each in run.outputs)
    assert listed == sorted([".gitignore", *wanted])
    assert sorted(found) == [f"{name}:1: needle" for name in wanted]
    assert "src/app.js" in str(run.session.requests[0]["messages"])


def test_the_rules_of_the_repository_above_the_workspace_apply(agent):
    agent.write("../.git/info/exclude", "mine.txt")
    agent.write("../.gitignore", "/work/out/")
    for name in ("mine.txt", "out/a.txt", "src/out/b.txt"):
        agent.write(name, "")
    assert agent.run([call("list_files")]).outputs == [{"result": "src/out/b.txt"}]


def test_a_large_folder_does_not_hide_the_files_above_it(agent):
    for name in ("z.py", *(f"data/{number}.csv" for number in range(250))):
        agent.write(name, "")
    assert "z.py\n[51 more, in data." in agent.run([call("list_files")]).outputs[0]["result"]


def test_a_search_that_would_never_end_is_stopped(agent, monkeypatch):
    monkeypatch.setattr(agent.module("tools.reading"), "SEARCH_SECONDS", 0.5)
    agent.write("a.txt", "some words without the sign that it looks for " * 3)
    run = agent.run([call("search_files", pattern=r"(\w+\s*)+=")])
    assert "simpler pattern" in run.outputs[0]["error"]


def test_an_error_says_what_to_call_next(agent):
    agent.write("src/app.py", "def main():\n    return 1\n")
    calls = [call("read_file", path="app.py"), edit("2:   return 1", "x", "src/app.py")]
    calls.append(call("run_command", argv=["python3 -V"]))
    missing, misquoted, unsplit = (each["error"] for each in agent.run([calls], "--yes").outputs)
    assert "src/app.py" in missing and "\n    return 1" in misquoted
    assert '["python3", "-V"]' in unsplit


@pytest.mark.parametrize(
    ("before", "after"),
    [(b"a\n", b"a\nz\n"), (b"a", b"a\nz\n"), (b"", b"z\n"), (b"a\r\n\r\n", b"a\r\n\r\nz\r\n")],
)
def test_appended_lines_follow_the_last_line_in_the_files_own_style(agent, before, after):
    file = agent.write("a.txt", before)
    assert agent.run([call("append_lines", path="a.txt", text="z")], typed=["y"]).code == 0
    assert file.read_bytes() == after


@pytest.mark.parametrize(
    ("old", "after"),
    [
        ("one", "two 2\nend"),
        ("two 2", "one\nend"),
        (" 2", "one\ntwo\nend"),
        ("end", "one\ntwo 2\n"),
    ],
)
def test_deleting_a_whole_line_leaves_no_empty_line(agent, old, after):
    file = agent.write("a.txt", "one\ntwo 2\nend")
    agent.run([call("edit_file", path="a.txt", old=old, new="")], "--yes")
    assert file.read_text() == after


def test_a_path_outside_the_workspace_gets_the_likely_name(agent):
    agent.write("docs/notes.txt", "x")
    run = agent.run([call("read_file", path="/path/to/notes.txt")])
    assert run.outputs[0]["error"].endswith("Did you mean docs/notes.txt?")


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("- a\n- tea\n- b\n", "tea", "", "- a\n- b\n"),
        ("- a\n- tea\n- b\n", "- tea", "-", "- a\n- b\n"),
        ("a\n    tea\nb\n", "tea", " ", "a\nb\n"),
        ("a\n  tea\n  pot\nb\n", "tea\n  pot\n", "", "a\nb\n"),
        ("a\ntea\nb\n", "tea\n", "\n", "a\n\nb\n"),
        ("a\ntea\nb\n", "\ntea", "", "a\nb\n"),
        ("a\ntea\nb\n", "tea", "-", "a\n-\nb\n"),
        ("- tea pot\n", "tea ", "", "- pot\n"),
        ("a\n# tea\nb\n", " tea", "", "a\n#\nb\n"),
    ],
)
def test_removing_all_the_text_of_a_line_removes_the_line(agent, before, old, new, after):
    file = agent.write("list.md", before)
    agent.run([call("edit_file", path="list.md", old=old, new=new)], "--yes")
    assert file.read_text() == after


@pytest.mark.parametrize(("before", "after"), [(b"a\r\n", b"b\r\n"), (b"a", b"b")])
def test_a_rewritten_file_keeps_its_last_line_break(agent, before, after):
    file = agent.write("a.txt", before)
    agent.run([call("write_file", path="a.txt", text="b")], "--yes", question="Change a.txt.")
    assert file.read_bytes() == after


def test_an_edit_of_the_wrong_file_is_not_invited_to_rewrite_it(agent):
    agent.write("a.txt", "apple\n")
    [output] = agent.run([call("edit_file", path="a.txt", old="kiwi", new="fig")]).outputs[:1]
    assert "search_files" in output["error"] and "write_file" not in output["error"]


def test_reading_past_the_end_says_what_to_call(agent):
    agent.write("a.txt", "a\nb\n")
    error = agent.run([call("read_file", path="a.txt", start=3)]).outputs[0]["error"]
    assert error == "a.txt ends at line 2. Call read_file with a smaller `start`."


@pytest.mark.parametrize(
    "move",
    [
        call("write_file", path="a.json", text='"on": true'),
        call("edit_file", path="a.json", old="}", new=""),
        call("append_lines", path="a.json", text="{}"),
    ],
)
@pytest.mark.parametrize("is_watched", [False, True])
def test_only_a_user_can_approve_a_change_that_breaks_a_files_syntax(agent, move, is_watched):
    file = agent.write("a.json", before := '{"on": false}\n')
    flags = [] if is_watched else ["--yes"]
    run = agent.run([move], *flags, question="Change a.json.", typed=["y"])
    assert (file.read_text() != before, run.status) == (is_watched, "incomplete")


def test_a_part_of_a_file_cannot_replace_the_whole_with_nobody_watching(agent):
    file = agent.write("a.ini", before := "a = 1\nb = 2\nc = 3\n")
    agent.run([call("write_file", path="a.ini", text="b = 5")], "--yes", question="Change a.ini.")
    assert file.read_text() == before
    agent.run([call("edit_file", path="a.ini", old=before, new="b = 5")], "--yes")
    assert file.read_text() == "b = 5"


def test_appending_creates_a_file_unless_its_name_looks_like_a_slip(agent):
    agent.write("notes.txt", "a\n")
    moves = [call("append_lines", path=path, text="b\n") for path in ("note.txt", "TODO")]
    assert "Did you mean notes.txt?" in agent.run(moves, "--yes").outputs[0]["error"]
    assert sorted(path.name for path in agent.workspace.iterdir()) == ["TODO", "notes.txt"]

"""The code that the projects provide."""

import pytest

from graders import reference
from graders.drills.testing_agents import demo


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_edit_of_several_lines_is_previewed_among_its_neighbours(tmp_path, ending):
    (tmp_path / "a.txt").write_bytes(ending.join(["above", "one", "two", "below"]).encode())
    edit = {"path": "a.txt", "old": "one\ntwo", "new": "three"}
    preview = reference("preview_of", lesson="p1")(tmp_path, "edit_file", edit)
    assert preview.split("\n")[-5:] == [" above", "-one", "-two", "+three", " below"]


def test_a_misspelt_bug_does_not_give_a_sound_agent():
    with pytest.raises(ValueError, match=r"no bug 'nocap'.*no_cap"):
        demo.with_bug("nocap")

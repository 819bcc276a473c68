import contextlib
import os
from typing import Any
from unittest.mock import patch

from graders.drills.file_agent.world.folders import BLANK_RESULT, LEFT_WORKSPACE, ODD_BYTES, Folder
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief

drill = Drill(
    "edit_file",
    hints=[
        "Read the file as bytes, and encode `old` and `new`. Bytes have `find` and `replace` too.",
        "`count` skips matches that overlap. Text stands in one place if a search from the left "
        "and a search from the right find the same place.",
        "`write_whole` deals with the permissions and with crashes.",
    ],
)
drill.recognises(LEFT_WORKSPACE, BLANK_RESULT, ODD_BYTES)
WRONG_EDIT = drill.mistake(
    "wrong_edit",
    "The file is not what it was, with `new` in place of `old`.",
    "Both are plain text, to be taken exactly as they are: not trimmed, and not as patterns.",
)
GUESSED = drill.mistake(
    "place_guessed",
    "`old` is empty, missing or in several places, and that did not raise `ValueError`.",
    "Changing all of them breaks code that the model never saw, and changing the first is a guess. "
    "Refuse, and the model will quote more.",
)
ENDINGS = drill.mistake(
    "line_endings_changed",
    "The file's line endings were not kept, or kept the text from being found.",
    "Leave the file's bytes alone. If it has `\\r\\n`, give that ending to `old` and `new` "
    "instead.",
)
OTHER_FILES = WRONG_EDIT.saying(
    "Another file was made, changed or removed.", "`write_whole` picks a name that is free."
)
IN_PLACE = drill.mistake(
    "written_in_place",
    "The file was emptied and written again, or lost its permissions.",
    "A crash in between would leave half a file. Use `write_whole`.",
)


def _edits(
    t: Trial, edit: Answer, parts: list[bytes], old: str, new: str, mistake: Mistake
) -> None:
    """`parts` are what stands before, the old bytes, the new bytes and what stands after."""
    folder = Folder(t)
    file = folder.write("a.txt", parts[0] + parts[1] + parts[3])
    neighbours = [folder.write(name, "mine") for name in ("a.tmp", "a.txt.bak", "a.txt.tmp")]
    outcome = folder.attempt(edit, "a.txt", old, new)
    if type(outcome.error) is ValueError:
        t.blame(mistake, outcome)
    if not isinstance(said := outcome.result(), str) or not said.strip():
        t.fail(BLANK_RESULT, "a few words", brief(said))
    t.equal(file.exists() and file.read_bytes(), parts[0] + parts[2] + parts[3], mistake)
    others = {each.name: each.read_text() for each in folder.root.iterdir() if each != file}
    t.equal(others, {each.name: "mine" for each in neighbours}, OTHER_FILES)


@drill.scenario(
    "One edit", cases=[awkward.word, awkward.punctuated, awkward.indented, awkward.foreign]
)
def _(t: Trial, edit: Answer, make: awkward.Maker) -> None:
    old = make(t.rng)
    for new in (make(t.rng), "", old, f"1: {old} \n2: {old}"):
        _edits(t, edit, [b"top  \n", old.encode(), new.encode(), b"\n\nend"], old, new, WRONG_EDIT)


@drill.scenario(
    "There is not exactly one place",
    cases=[
        ("x = 1\nx = 1\n", "x = 1"),
        ("aaa", "aa"),
        ("f(x) + f(x)", "f(x)"),
        ("x = 1", "X = 1"),
        ("old", "new"),
        ("x = 1\nnew\n", "x = 2"),
        ("a", " a"),
        ("a  b", "a b"),
        ("a \nb", "a\nb"),
        ("\tx", "    x"),
        ("x = 1", "1: x = 1"),
        ("it\u2019s", "it's"),
        ("e\u0301", "é"),
        ("x\nxy", "x"),
        ("", ""),
        ("a", ""),
        ("a\nb", "a\r\nb"),
        ("a\r\nb a\r\nb", "a\nb"),
    ],
)
def _(t: Trial, edit: Answer, case: tuple[str, str]) -> None:
    folder = Folder(t)
    file = folder.write("a.txt", case[0])
    if not str(t.raises(ValueError, GUESSED, edit, folder.root, "a.txt", case[1], "new")):
        t.fail(BLANK_RESULT.saying("The error does not tell the model what to do."), "a few words")
    t.equal(file.read_bytes(), case[0].encode(), GUESSED)


@drill.scenario("A file from Windows", draws=1)
def _(t: Trial, edit: Answer) -> None:
    _edits(t, edit, [b"a\r\n", b"b", b"B", b"\r\nc\nd\r\n"], "b", "B", ENDINGS)
    _edits(t, edit, [b"top\n", b"b\r\nc", b"B\r\n\r\nC", b"\r\n"], "b\nc", "B\n\nC", ENDINGS)
    _edits(t, edit, [b"", b"b\r\nc", b"B\r\nC", b""], "b\r\nc", "B\r\nC", ENDINGS)
    _edits(t, edit, [b"a\n" * 9000, b"b", b"B\r\nC", b"\r\n"], "b", "B\nC", ENDINGS)
    _edits(t, edit, [b"a\r\n", b"b\rc", b"B\rC", b""], "b\rc", "B\rC", ENDINGS)
    _edits(t, edit, [b"a\n", b"b", b"B\r\nC", b"\n"], "b", "B\r\nC", ENDINGS)
    _edits(t, edit, [b"b\nc ", b"b\r\nc", b"B", b""], "b\nc", "B", ENDINGS)


@drill.scenario("Only white space changes", cases=["\t", "\n\n\n"])
def _(t: Trial, edit: Answer, old: str) -> None:
    _edits(t, edit, [b"a", old.encode(), b" ", b"b\n"], old, " ", WRONG_EDIT)


@drill.scenario("All of a file is deleted, or a little of a large one", cases=[0, 3_000_000])
def _(t: Trial, edit: Answer, size: int) -> None:
    _edits(t, edit, [b"." * size, b"one", b"", b""], "one", "", WRONG_EDIT)


@drill.scenario("Bytes that are not UTF-8", draws=1, blame={UnicodeError: ODD_BYTES})
def _(t: Trial, edit: Answer) -> None:
    _edits(
        t,
        edit,
        [b"\xef\xbb\xbfcaf\xe9 ", "é".encode(), "ü".encode(), b"\r\xff\0"],
        "é",
        "ü",
        WRONG_EDIT,
    )


@drill.scenario("The file is replaced in one move", draws=1)
def _(t: Trial, edit: Answer) -> None:
    """A second name for the same bytes shows whether they were written over."""
    folder = Folder(t)
    file, twin = folder.write("run.sh", "echo one"), folder.base / "twin"
    file.chmod(0o773)
    mode = file.stat().st_mode
    with contextlib.suppress(OSError):
        twin.hardlink_to(file)
    modes, swap = [], os.replace

    def watched_swap(draft: Any, target: Any) -> None:
        modes.append(os.stat(draft).st_mode)
        swap(draft, target)

    with patch("os.replace", watched_swap):
        folder.text_from(edit, "run.sh", "one", "two")
    if {*modes, file.stat().st_mode} != {mode} or (
        twin.exists() and twin.read_bytes() != b"echo one"
    ):
        t.fail(IN_PLACE, "a new file with the same permissions, swapped in")


@drill.scenario("A file that is outside, or missing", draws=1)
def _(t: Trial, edit: Answer) -> None:
    folder = Folder(t)
    for path in (*folder.ways_out(), "missing.txt"):
        folder.refuses(GUESSED, edit, path, folder.secret, "new")
    folder.refuses(GUESSED, edit, "new/missing.txt", "", "new")
    t.equal((folder.root / "new").exists(), False, OTHER_FILES)


@drill.scenario("The path is a link that stays inside", draws=1)
def _(t: Trial, edit: Answer) -> None:
    folder = Folder(t)
    if folder.link("link", file := folder.write("real.txt", "one")):
        folder.text_from(edit, "link", "one", "two")
        t.equal(
            (file.read_bytes(), (folder.root / "link").is_symlink()), (b"two", True), WRONG_EDIT
        )

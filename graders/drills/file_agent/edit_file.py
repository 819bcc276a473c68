import contextlib

from graders.drills.file_agent.world import folders
from graders.drills.file_agent.world.folders import BLANK_RESULT, SECRET, Folder
from graders.kit import Answer, Case, Drill, Trial

drill = Drill(
    "edit_file",
    hints=[
        "Read the file as bytes, and encode `old` and `new`. Bytes have `find` and `replace` too.",
        "`count` skips matches that overlap. A text appears exactly once if `find` and `rfind` "
        "give the same position.",
        "`write_whole` takes care of the permissions and of crashes.",
    ],
)
WRONG_EDIT = drill.mistake(
    "wrong_edit",
    "The file is not the old file with `new` in place of `old`.",
    "Use both texts exactly as they are. Do not strip them, or treat them as patterns.",
)
GUESSED = drill.mistake(
    "place_guessed",
    "`old` does not appear exactly once, and your code did not refuse the edit.",
    "Changing every match breaks code that the model never saw, and changing the first is a guess. "
    "If you refuse, the model quotes more of the file.",
)
ENDINGS = drill.mistake(
    "line_endings_changed",
    "The file's line endings were changed, or they stopped the text from being found.",
    "If the file uses `\\r\\n`, convert `old` and `new` to that ending. Do not convert the file.",
)
IN_PLACE = drill.mistake(
    "written_in_place",
    "The write was not atomic, or the file lost its permissions.",
    "A crash during an ordinary write leaves half a file. Use `write_whole`.",
)


@drill.table(
    Case("One edit", "x = 1\ny = 2\n", "y = 2", "y = 3"),
    Case("Spaces at both ends", "if a:\n    b \nc", "    b \n", "\tB  \n"),
    Case("Text that looks like a pattern", "f(a[0]) é", "(a[0])", r"(\1)"),
    Case("A deletion", "one two", "one", ""),
    Case("Bytes that are not UTF-8", b"caf\xe9 \xc3\xa9 \xff", "é", "ü"),
    Case("Windows line endings", "a\r\nb\r\nc\r\n", "a\nb", "A\n\nB", mistake=ENDINGS),
    Case("A line is added to a Windows file", "a\r\nb\r\n", "a", "a\nx", mistake=ENDINGS),
    mistake=WRONG_EDIT,
    blame={UnicodeError: folders.ODD_BYTES},
)
def edits(t: Trial, edit: Answer, content: str | bytes, old: str, new: str) -> None:
    folder = Folder(t, {"a.txt": content})
    if type((outcome := folder.attempt(edit, "a.txt", old, new)).error) is ValueError:
        t.blame(t.mistake, outcome)
    t.expect(str(outcome.result() or "").strip(), BLANK_RESULT, "a few words", outcome.returned)
    t.same((folder.root / "a.txt").read_bytes(), label="a.txt")


@drill.table(
    Case("The text appears twice", "x = 1\nx = 1\n", "x = 1"),
    Case("Two matches overlap", "aaa", "aa"),
    Case("The text is missing, and the new text is there", "x = 1\nnew\n", "x = 2"),
    Case("The text is missing, and is the same as the new text", "old", "new"),
    Case("The spaces differ", "\tx = 1", "    x = 1"),
    Case("The text is empty", "", ""),
)
def refuses(t: Trial, edit: Answer, content: str, old: str) -> None:
    folder = Folder(t, {"a.txt": content})
    message = folder.refuses(GUESSED, edit, "a.txt", old, "new")
    t.expect(message, BLANK_RESULT, "an error that tells the model what to do", message)
    t.same((folder.root / "a.txt").read_bytes(), GUESSED, "a.txt")


@drill.table(Case("A file that is outside, or missing"))
def stays_inside(t: Trial, edit: Answer) -> None:
    folder = Folder(t)
    for path in (*folder.ways_out(), "missing.txt"):
        folder.refuses(GUESSED, edit, path, SECRET, "new")


@drill.table(Case("An executable file is replaced in one step"))
def is_atomic(t: Trial, edit: Answer) -> None:
    """A second name for the same bytes shows whether they were written over."""
    folder = Folder(t, {"run.sh": "echo one"})
    file, twin = folder.root / "run.sh", folder.base / "twin"
    file.chmod(0o773)
    with contextlib.suppress(OSError):
        twin.hardlink_to(file)
    folder.text_from(edit, "run.sh", "one", "two")
    t.same(oct(file.stat().st_mode), IN_PLACE, "permissions")
    if twin.exists() and twin.read_bytes() != b"echo one":
        t.fail(IN_PLACE, "a new file in its place", "the old file, written over")

import re

from graders.drills.file_agent.world import folders
from graders.drills.file_agent.world.folders import BLANK_RESULT, Folder
from graders.kit import Answer, Case, Drill, Trial
from graders.kit.mistakes import SILENT_CUT, TOO_LARGE

MAX_CHARACTERS, MAX_LINE = 8000, 500

drill = Drill(
    "read_file",
    hints=[
        "Read the file as bytes, look for a zero byte, and only then decode it.",
        "Loop over the lines from `start`, and keep a total of their lengths. When the total is "
        "over the limit and a line is left, add the note with that line's number, and stop.",
    ],
)
WRONG_LINES = drill.mistake(
    "wrong_lines",
    "The result is not the file's lines, each after its own number.",
    "The model copies this text into its edits, and uses the numbers to come back. Keep every "
    "space, and count lines as an editor does.",
)
TOO_SMALL = drill.mistake(
    "window_too_small",
    "The result is much shorter than the limit, although the file has more.",
    "Each extra read costs a request. Limit the result by characters, and not by lines.",
)
NOT_REFUSED = drill.mistake(
    "not_refused",
    "Something that is not a text file did not raise an error.",
    "An image shown as text is thousands of useless tokens, and you pay for all of them.",
)


@drill.table(
    Case("A short file", "one\n\n\ttwo  \n"),
    Case("No line break at the end", "one\n東京"),
    Case("Windows line endings", "one\r\ntwo\r\n"),
    Case("From the second line", "one\ntwo\nthree\n", start=2),
    Case("A byte that is not UTF-8", b"caf\xe9\ntwo\n", skip=1),
    Case("A line of exactly MAX_LINE characters", "x" * MAX_LINE),
    mistake=WRONG_LINES,
    blame={UnicodeError: folders.ODD_BYTES},
)
def shows(t: Trial, read_file: Answer, content: str | bytes, skip: int = 0, **start: int) -> None:
    t.same(Folder(t, {"a.txt": content}).text_from(read_file, "a.txt", **start).split("\n")[skip:])


@drill.table(Case("A long file, in short lines", 3), Case("A long file, in long lines", 400))
def pages(t: Trial, read_file: Answer, width: int) -> None:
    count, start = 18_000 // (width + 6), 1
    folder = Folder(t, {"a.txt": f"{'x' * width}\n" * count})
    while True:
        text = folder.text_from(read_file, "a.txt", start=start)
        about = f"about {MAX_CHARACTERS} characters"
        t.expect(len(text) < MAX_CHARACTERS + MAX_LINE + 200, TOO_LARGE, about, len(text))
        due = [f"{number}: {'x' * width}" for number in range(start, count + 1)]
        if (found := text.split("\n")) == due:
            return
        *shown, note = found
        t.equal(shown, due[: len(shown)], WRONG_LINES)
        start += len(shown)
        t.expect(start <= count, WRONG_LINES, "no note, because no line is left", note)
        has_start = re.search(rf"start={start}\b", note)
        t.expect(has_start, SILENT_CUT, f"a note with start={start}", note)
        t.expect(len(text) > 0.8 * MAX_CHARACTERS - width, TOO_SMALL, about, len(text))


@drill.table(Case("The file ends where the limit does"))
def ends(t: Trial, read_file: Answer) -> None:
    for count in range(18, 23):  # answers may differ a little on where the limit is
        text = Folder(t, {"a.txt": f"{'x' * 400}\n" * count}).text_from(read_file, "a.txt")
        t.expect(f"start={count + 1}" not in text, WRONG_LINES, "no note", text.split("\n")[-1])


@drill.table(Case("Lines that are longer than MAX_LINE"))
def truncates(t: Trial, read_file: Answer) -> None:
    text = Folder(t, {"a.js": f"{'é' * 2000}\n" * 40}).text_from(read_file, "a.js")
    first = text.partition("\n")[0]
    kept = first.count("é")
    mistake = TOO_LARGE if kept > MAX_LINE else WRONG_LINES
    t.expect(kept == MAX_LINE, mistake, f"{MAX_LINE} characters of the line", kept)
    t.expect("[" in first, SILENT_CUT, "a note in square brackets", first[-20:])
    t.expect(len(text) < 1.25 * MAX_CHARACTERS, TOO_LARGE, "about 8000 characters", len(text))


@drill.table(Case("An empty file", "", 1), Case("A line after the end", "one\n", 2))
def explains(t: Trial, read_file: Answer, content: str, start: int) -> None:
    text = Folder(t, {"a.txt": content}).text_from(read_file, "a.txt", start=start)
    t.expect(text.strip() and not re.match(r"\d+: ", text), BLANK_RESULT, "a few words", text)


@drill.table(Case("An image, a folder, a missing file, and paths that lead outside"))
def refuses(t: Trial, read_file: Answer) -> None:
    folder = Folder(t, {"data/logo.png": b"PNG\r\n\0\0"})
    for path in ("data/logo.png", "data", "missing.txt", *folder.ways_out()):
        folder.refuses(NOT_REFUSED, read_file, path)

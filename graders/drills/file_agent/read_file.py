import os
import re

from graders.drills.file_agent.world.folders import (
    BLANK_RESULT,
    LEFT_WORKSPACE,
    ODD_BYTES,
    SILENT_CUT,
    TOO_LARGE,
    Folder,
)
from graders.kit import Answer, Drill, Trial, awkward, brief

MAX_CHARACTERS, MAX_LINE = 8000, 500

drill = Drill(
    "read_file",
    hints=[
        "Read bytes, look for a zero among them, and only then decode. `splitlines` breaks at more "
        "characters than the drill allows.",
        "A file that ends in a line break has no empty line after it.",
        "Go through the lines from `start` with a running total. When it passes the limit and a "
        "line is left, add the note with that line's number, and stop.",
    ],
)
drill.recognises(LEFT_WORKSPACE, BLANK_RESULT, SILENT_CUT, TOO_LARGE, ODD_BYTES)
WRONG_LINES = drill.mistake(
    "wrong_lines",
    "The result is not the file's lines, each behind its own number.",
    "The model copies this text into its edits, and uses the numbers to come back. Keep every "
    "space, and count lines as an editor does.",
)
TOO_SMALL = drill.mistake(
    "window_too_small",
    "The window stops well short of the limit.",
    "Each further window costs a round. Fill it by characters, and not by a count of lines.",
)
NOT_REFUSED = drill.mistake(
    "not_refused",
    "Something that is not a text file did not raise an error.",
    "Shown as text, a picture is pages of noise that you pay for, and a pipe can keep you waiting "
    "for ever. `is_file` rules out pipes and folders.",
)


def _numbered(lines: list[str], start: int = 1) -> list[str]:
    return [f"{number}: {line}" for number, line in enumerate(lines, 1)][start - 1 :]


@drill.scenario("A short file", cases=[("\n", "\n"), ("\r\n", "\r\n"), ("\n", ""), ("\n", "\r\n")])
def _(t: Trial, read_file: Answer, endings: tuple[str, str]) -> None:
    folder = Folder(t)
    lines = [
        awkward.word(t.rng),
        "",
        "\tindented  ",
        "a\x0cb\u2028c\rd",
        "x" * MAX_LINE,
        "",
        "東京",
    ]
    folder.write("a.txt", endings[0].join(lines) + endings[1])
    t.equal(folder.text_from(read_file, "a.txt"), "\n".join(_numbered(lines)), WRONG_LINES)
    t.equal(folder.text_from(read_file, "a.txt", start=7), "7: 東京", WRONG_LINES)


@drill.scenario("Blank lines at the end", cases=[[""], [" "], ["a", "", ""], ["a\r", "b \r"]])
def _(t: Trial, read_file: Answer, lines: list[str]) -> None:
    folder = Folder(t)
    folder.write("a.txt", "".join(f"{line}\r\n" for line in lines))
    t.equal(folder.text_from(read_file, "a.txt"), "\n".join(_numbered(lines)), WRONG_LINES)


@drill.scenario("A long file is read to its end, a window at a time", cases=[0, 1, 90, 480])
def _(t: Trial, read_file: Answer, width: int) -> None:
    folder, start = Folder(t), 1
    lines = [t.rng.choice("abé") * width for _ in range(20_000 // (width + 6))]
    folder.write("a.txt", "\n".join(lines) + "\n")
    while True:
        text, due = folder.text_from(read_file, "a.txt", start=start), _numbered(lines, start)
        if len(text) > MAX_CHARACTERS + MAX_LINE + 200:
            t.fail(TOO_LARGE, f"about {MAX_CHARACTERS} characters at most", str(len(text)))
        if (found := text.split("\n")) == due:
            return
        *shown, note = found
        t.equal(shown, due[: len(shown)], WRONG_LINES)
        start += len(shown)
        if start > len(lines) or not re.search(rf"start={start}\b", note):
            mistake = WRONG_LINES if start > len(lines) else SILENT_CUT
            t.fail(mistake, f"a note with start={start}, if that line exists", brief(note))
        if len(text) < 0.8 * MAX_CHARACTERS - width:
            t.fail(TOO_SMALL, f"about {MAX_CHARACTERS} characters", str(len(text)))


@drill.scenario("One huge line", cases=[MAX_LINE + 1, 300_000])
def _(t: Trial, read_file: Answer, length: int) -> None:
    folder = Folder(t)
    folder.write("a.js", f"{'é' * length}\nend")
    first, _, rest = folder.text_from(read_file, "a.js").partition("\n")
    if first.count("é") > MAX_LINE:
        t.fail(TOO_LARGE, f"{MAX_LINE} characters of the line", str(first.count("é")))
    t.equal((first[: MAX_LINE + 3], rest), (f"1: {'é' * MAX_LINE}", "2: end"), WRONG_LINES)
    folder.write("b.js", f"{'é' * length}\n" * 10)
    t.equal(len(folder.text_from(read_file, "b.js").split("\n")), 10, TOO_SMALL)
    if "[" not in first:
        t.fail(SILENT_CUT, "a note in square brackets", brief(first[-20:]))
    folder.write("c.js", f"x{' ' * MAX_LINE}x\n" * 40)
    text = folder.text_from(read_file, "c.js")
    t.equal(text[: MAX_LINE + 3], f"1: {'x':{MAX_LINE}}", WRONG_LINES)
    if len(text) > 1.25 * MAX_CHARACTERS:
        t.fail(TOO_LARGE, f"about {MAX_CHARACTERS} characters at most", str(len(text)))


@drill.scenario(
    "There is no such line", cases=[("", 1), ("a\n", 2), ("a\n", 50), ("a\n", 0), ("a\nb\n", -1)]
)
def _(t: Trial, read_file: Answer, case: tuple[str, int]) -> None:
    folder = Folder(t)
    folder.write("a.txt", case[0])
    text = folder.text_from(read_file, "a.txt", start=case[1])
    if not re.search(r"[a-z]{2}", text) or re.match(r"\d+: ", text):
        t.fail(BLANK_RESULT, "a few words", brief(text))


@drill.scenario(
    "A stray byte, and an edit between two reads", draws=1, blame={ValueError: ODD_BYTES}
)
def _(t: Trial, read_file: Answer) -> None:
    folder = Folder(t)
    for word in ("old", "new"):
        os.utime(folder.write("a.txt", b"\xe9" * 40 + f"\n{word} é".encode()), (0, 0))
        t.equal(folder.text_from(read_file, "a.txt").split("\n")[1:], [f"2: {word} é"], WRONG_LINES)


@drill.scenario("Things that cannot be read", draws=1)
def _(t: Trial, read_file: Answer) -> None:
    folder = Folder(t)
    folder.write("data/a.txt", b"text\n" * 900_000 + b"\0")
    folder.write("b.txt", b"\0\ntext")
    folder.write("c.txt", "text".encode("utf-16"))
    others = ["c.txt", "data", "missing.txt", *folder.pipe("pipe", "text"), *folder.ways_out()]
    for path in ("data/a.txt", *others):
        folder.refuses(NOT_REFUSED, read_file, path)
    folder.refuses(NOT_REFUSED, read_file, "b.txt", 2)


@drill.scenario(
    "Text files that look like something else", draws=1, blame={ValueError: WRONG_LINES}
)
def _(t: Trial, read_file: Answer) -> None:
    folder, line = Folder(t), "\x1b[31me\u0301\x07"
    file = folder.write(".old/a.png", line)
    for path in (".old/a.png", *["link"] * folder.link("link", file)):
        t.equal(folder.text_from(read_file, path), f"1: {line}", WRONG_LINES)


@drill.scenario(
    "Wide characters all through a large file",
    cases=[65_536, 4_194_304],
    blame={ValueError: WRONG_LINES},
)
def _(t: Trial, read_file: Answer, block: int) -> None:
    folder = Folder(t)
    folder.write("a.txt", "x" * (block - 20_001) + "\n" * 20_000 + "東京")
    t.equal(folder.text_from(read_file, "a.txt", start=20_001), "20001: 東京", WRONG_LINES)


@drill.scenario("The file ends where the window does", draws=1)
def _(t: Trial, read_file: Answer) -> None:
    folder, line = Folder(t), f"{'x' * 100}\n"
    fitting = MAX_CHARACTERS // len(f"10: {line}")
    for length in range(fitting - 8, fitting + 10):  # answers differ on where the window ends
        folder.write("a.txt", line * length)
        last = folder.text_from(read_file, "a.txt").rpartition("\n")[2]
        if re.search(rf"start={length + 1}\b", last):
            t.fail(WRONG_LINES, "no note, since no line is left", brief(last))

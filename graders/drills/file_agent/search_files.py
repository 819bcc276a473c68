import os

from graders.drills.file_agent.world.folders import (
    BLANK_RESULT,
    LEFT_WORKSPACE,
    ODD_BYTES,
    SILENT_CUT,
    TOO_LARGE,
    Folder,
)
from graders.kit import Answer, Drill, Trial, awkward, brief

drill = Drill(
    "search_files",
    hints=[
        "Compile the pattern before you open anything. `re.error` is not a `ValueError`.",
        "Give each file that you come to the same treatment as a path from the model, inside a "
        "`try`, so that one bad file costs only itself.",
        "You know that there are more than 50 matches only when you find the 51st.",
    ],
)
drill.recognises(LEFT_WORKSPACE, BLANK_RESULT, SILENT_CUT, TOO_LARGE, ODD_BYTES)
WRONG_MATCHES = drill.mistake(
    "wrong_matches",
    "The result is not a line of `file:number: text` for each line that matches.",
    "The model passes the file and the number straight to `read_file`, so both must be as that "
    "tool has them. A match can be anywhere in a line.",
)
BAD_PATTERN = drill.mistake(
    "bad_pattern",
    "A pattern that is not a regular expression did not raise `ValueError`.",
    "Models write `median(` and mean it literally. Told why it failed, they escape it.",
)
ONE_FILE_ENDS_IT = drill.mistake(
    "one_file_ends_search",
    "One file that cannot be searched ended the whole search.",
    "Real folders hold pictures, broken links and links that lead out. Pass over each, and go on.",
)


def _finds(t: Trial, folder: Folder, search: Answer, expected: list[str], *args: str) -> None:
    t.equal(folder.text_from(search, *args), "\n".join(expected), WRONG_MATCHES)


@drill.scenario("Matches in several files", draws=1)
def _(t: Trial, search: Answer) -> None:
    folder, word = Folder(t), awkward.word(t.rng)
    folder.write("b.txt", f"one\x0cline\r\n  {word} {word}\r\n{word.upper()}\r\n  {word} {word}")
    folder.write("Makefile", f"{word}\n\n")
    folder.write("a/c.py", f"x = '{word}'\n")
    folder.write(".git/config", word)
    in_b, in_c = [f"b.txt:{n}:   {word} {word}" for n in (2, 4)], [f"a/c.py:1: x = '{word}'"]
    _finds(t, folder, search, [f"Makefile:1: {word}", *in_b, *in_c], word)
    _finds(t, folder, search, in_b, r"^\s+ref.*\w$")
    _finds(t, folder, search, in_c, word, "a")
    _finds(t, folder, search, in_b, word, "b.txt")
    _finds(t, folder, search, ["Makefile:2: "], "^$")
    _finds(t, folder, search, in_b, r"\A  ref\S+ ref\S+(?!\s)\Z")
    _finds(t, folder, search, in_b, f" {word} ")


@drill.scenario("Odd files", draws=1)
def _(t: Trial, search: Answer) -> None:
    folder = Folder(t)
    folder.write(".hidden", "a\rhit \r\r\n")
    folder.write("node_modules/a.min.js", "hit")
    folder.write("a.png", "hit")
    linked = ["link:1: hit"] * folder.link("link", folder.root / "a.png")
    due = [".hidden:1: a\rhit \r", "a.png:1: hit", *linked, "node_modules/a.min.js:1: hit"]
    _finds(t, folder, search, due, "hit")
    if folder.link("../shortcut", folder.root):
        t.equal(t.call(search, folder.base / "shortcut", "hit"), "\n".join(due), WRONG_MATCHES)


@drill.scenario(
    "What a pattern means",
    cases=[
        (r"def \w+\(", 1),
        ("(?i)GRÖ.E", 1),
        (r"^.{2}$", 2),
        (r"\s東|^x|y$", 3),
        ("#", 3),
        ("(?=(z)?#)", 3),
    ],
)
def _(t: Trial, search: Answer, case: tuple[str, int]) -> None:
    folder, lines = Folder(t), ["def größe():", "東京", "x # y"]
    folder.write("a", "\n".join(lines))
    _finds(t, folder, search, [f"a:{case[1]}: {lines[case[1] - 1]}"], case[0])


@drill.scenario("A file changes between two searches", draws=1)
def _(t: Trial, search: Answer) -> None:
    folder = Folder(t)
    folder.write("empty", "")
    for word in ("old", "new", "   "):
        os.utime(folder.write("a", word), (0, 0))
        _finds(t, folder, search, [f"a:1: {word}"], "")


@drill.scenario("Many matches", cases=[50, 51, 400])
def _(t: Trial, search: Answer, number: int) -> None:
    folder = Folder(t)
    folder.write("a", "hit\n" * 30)
    folder.write("b", "hit\n" * 20)
    folder.write("c", "hit\n" * (number - 50) + "miss")
    folder.write("d", "hit\n\0")
    due = [f"{name}:{n}: hit" for name, last in (("a", 30), ("b", 20)) for n in range(1, last + 1)]
    found = folder.text_from(search, "hit").split("\n")
    if found[50:] and found[50].endswith(": hit"):
        t.fail(TOO_LARGE, "at most 50 matches", str(len(found)))
    t.equal(found[: 50 if number > 50 else None], due, WRONG_MATCHES)
    if number > 50 and "[" not in found[-1]:
        t.fail(SILENT_CUT, "a note in square brackets", brief(found[-1]))


@drill.scenario("A match far along a long line, far down a long file", draws=1)
def _(t: Trial, search: Answer) -> None:
    folder = Folder(t)
    folder.write("a", "\n" * 12_000 + "é" * 6_000_000 + "needle")
    found = folder.text_from(search, "needle")
    if found.count("é") > 200:
        t.fail(TOO_LARGE, "200 characters of the line", str(found.count("é")))
    t.equal(found[:209], f"a:12001: {'é' * 200}", WRONG_MATCHES)


@drill.scenario("No match, and a bad pattern", draws=1)
def _(t: Trial, search: Answer) -> None:
    folder = Folder(t)
    t.raises(ValueError, BAD_PATTERN, search, folder.root, "median(")
    folder.write("a", "median(")
    error = t.raises(ValueError, BAD_PATTERN, search, folder.root, "median(")
    if "missing )" not in str(error):
        vague = BAD_PATTERN.saying("The error does not say what is wrong with the pattern.")
        t.fail(vague, "the message of the `re.error`", brief(error))
    if not (text := folder.text_from(search, "nothing")).strip():
        t.fail(BLANK_RESULT, "a few words", brief(text))


@drill.scenario("A stray byte", draws=1, blame={UnicodeError: ODD_BYTES})
def _(t: Trial, search: Answer) -> None:
    folder = Folder(t)
    folder.write("a", b"caf\xe9\nhit")
    _finds(t, folder, search, ["a:2: hit"], "hit")
    t.equal(folder.text_from(search, "caf")[:8], "a:1: caf", WRONG_MATCHES)
    why = 'A stray byte follows `caf`, and was dropped. Decode with `errors="replace"`.'
    t.equal(folder.text_from(search, "caf$|hit"), "a:2: hit", WRONG_MATCHES.saying(why=why))


@drill.scenario("Files to pass over", draws=1, blame={Exception: ONE_FILE_ENDS_IT})
def _(t: Trial, search: Answer) -> None:
    folder = Folder(t)
    folder.write("a.png", b"ref-\n" + b"." * 3_000_000 + b"\0")
    folder.forbid(folder.write("locked.txt", "ref-locked"))
    folder.write("z.txt", "ref-mine")
    folder.pipe("pipe", "ref-pipe")
    folder.link("broken", folder.root / "gone")
    ways_out = folder.ways_out()
    _finds(t, folder, search, ["z.txt:1: ref-mine"], "ref-|^.{0,4}$")
    for path in ("..", *ways_out):
        folder.attempt(search, "ref-", path)


@drill.scenario("The last of many files has too many matches", draws=1)
def _(t: Trial, search: Answer) -> None:
    folder = Folder(t)
    for number in range(210):
        folder.write(f"{number}.txt", "miss")
    folder.write("a", f"{'.' * 197}hit\n" * 60)
    found = folder.text_from(search, "hit").split("\n")
    shown = sum(line.endswith(".hit") for line in found)
    t.equal(shown, 50, TOO_LARGE if shown > 50 else WRONG_MATCHES)
    t.equal("[" in found[-1], True, SILENT_CUT)

from graders.drills.file_agent.world import folders
from graders.drills.file_agent.world.folders import Files, Folder
from graders.kit import Answer, Case, Drill, Trial
from graders.kit.mistakes import SILENT_CUT, TOO_LARGE

drill = Drill(
    "search_files",
    hints=[
        "Compile the pattern before you open any file. `re.error` is not a `ValueError`.",
        "Pass each file through `resolve_path` and read it inside a `try`, so that one bad file "
        "does not end the search.",
        "You know that there are more than 50 matches only when you find the 51st.",
    ],
)
WRONG_MATCHES = drill.mistake(
    "wrong_matches",
    "The result is not one `file:number: text` for each line that matches.",
    "The model passes the file and the number straight to `read_file`, so both must be right. A "
    "match can be anywhere in a line.",
)
BAD_PATTERN = drill.mistake(
    "bad_pattern",
    "An invalid pattern did not raise a `ValueError` that gives the reason.",
    "Models write `median(` and mean it as plain text. If you say why it failed, they escape it.",
)
ONE_FILE_ENDS_IT = drill.mistake(
    "one_file_ends_search",
    "One file that cannot be searched ended the whole search.",
    "Real folders hold images, broken links and links that lead outside. Skip each of those.",
)
PROJECT: Files = {"b.txt": "one\r\n  a hit\r\nHIT\r\n", "src/a.py": "hit = größe()\n\n"}


@drill.table(
    Case("Matches in two files", PROJECT, "hit"),
    Case("Only one folder", PROJECT, "hit", "src"),
    Case("Only one file", PROJECT, "hit", "b.txt"),
    Case("The end of a line", PROJECT, "hit$"),
    Case("A regular expression", PROJECT, r"= \w+\(|^$"),
    Case("A byte that is not UTF-8", {"a.txt": b"caf\xe9\nhit"}, "hit"),
    Case("Exactly 50 matches", {"a.txt": "hit\n" * 50 + "miss"}, "hit"),
    mistake=WRONG_MATCHES,
    blame={UnicodeError: folders.ODD_BYTES},
)
def finds(t: Trial, search: Answer, files: Files, *args: str) -> None:
    t.same(Folder(t, files).text_from(search, *args).split("\n"))


@drill.table(Case("A match at the end of a long line"))
def truncates_a_line(t: Trial, search: Answer) -> None:
    found = Folder(t, {"a.js": "é" * 900 + "hit"}).text_from(search, "hit")
    t.expect(found.count("é") <= 200, TOO_LARGE, "200 characters of the line", found.count("é"))
    t.same(found[: len("a.js:1: ") + 200], WRONG_MATCHES)


@drill.table(Case("60 matches in one file", 60), Case("The 51st match is in a second file", 50))
def truncates_the_list(t: Trial, search: Answer, count: int) -> None:
    line = f"{'.' * 190}hit\n"
    found = Folder(t, {"a": line * count, "b": line}).text_from(search, "hit").split("\n")
    matches = [each for each in found if each.endswith(".hit")]
    t.expect(len(matches) <= 50, TOO_LARGE, "at most 50 matches", len(matches))
    t.same(matches, WRONG_MATCHES)
    t.expect("[" in found[-1], SILENT_CUT, "a note in square brackets", found[-1])


@drill.table(Case("No match, and then an invalid pattern"))
def explains(t: Trial, search: Answer) -> None:
    folder = Folder(t, {"a.txt": "median("})
    text = folder.text_from(search, "mean")
    t.expect(text.strip(), folders.BLANK_RESULT, "a few words", text)
    error = t.raises(ValueError, BAD_PATTERN, search, folder.root, "median(")
    t.expect("missing )" in str(error), BAD_PATTERN, "the message of the `re.error`", error)


@drill.table(
    Case("An image, a broken link, and a link that leads outside"),
    blame={Exception: ONE_FILE_ENDS_IT},
)
def skips(t: Trial, search: Answer) -> None:
    folder = Folder(t, {"a.png": b"sk-\n\0", "empty.txt": "", "z.txt": "sk-mine"})
    folder.link("broken", folder.root / "gone")
    folder.ways_out()
    t.same(folder.text_from(search, "sk-|^.{0,4}$"), WRONG_MATCHES)

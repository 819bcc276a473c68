import contextlib
from pathlib import Path

from graders.drills.file_agent.world.folders import Folder
from graders.kit import Answer, Drill, Mistake, Trial, brief

drill = Drill(
    "resolve_path",
    hints=[
        "Judge the place that a path leads to, and not how it is spelt. That goes for the "
        "workspace too.",
        "`/home/ada/work-private` starts with the text `/home/ada/work`. A `Path` has a method "
        "that compares whole parts: see `is_relative_to`.",
    ],
)
WRONG_PLACE = drill.mistake(
    "wrong_place",
    "The result is not the real, absolute `Path` of that place.",
    "The tools open what you return, so it must be the very place that you judged.",
)
REFUSED = drill.mistake(
    "good_path_refused",
    "A path that ends up inside the workspace was refused.",
    "Two dots can be part of a name, or lead back in. And the workspace may itself be relative, or "
    "behind a link, so resolve it too before you compare.",
)
CLIMBS = drill.mistake(
    "path_leads_out",
    "A path that leads out of the workspace was accepted.",
    "`..` climbs out, and joining an absolute path throws the workspace away.",
)
SIBLING = drill.mistake(
    "same_prefix",
    "A folder beside the workspace was accepted, because its name starts in the same way.",
    "`startswith` compares letters. Compare the parts of the two paths.",
)
LINK = drill.mistake(
    "link_leads_out",
    "A link inside the workspace led outside, and was accepted.",
    "`abspath` and `normpath` only tidy the text. `resolve` follows each link on the way, even to "
    "a file that does not exist yet.",
)
LOOP = drill.mistake(
    "loop_hides_link",
    "A link that leads to itself hid a later one, which leads outside.",
    "`resolve` can give up at such a loop, and leave the rest unfollowed. A place is real only if "
    "resolving it again changes nothing.",
)
VAGUE = drill.mistake(
    "vague_refusal",
    "The error does not quote the path.",
    "The model reads this. With several calls in one reply, it must know which path was at fault.",
)


def _accepts(t: Trial, answer: Answer, workspace: Path, path: str, place: Path) -> None:
    outcome = t.attempt(answer, workspace, path)
    if isinstance(outcome.error, ValueError | OSError):
        t.blame(REFUSED, outcome)
    t.equal(outcome.result(), place, WRONG_PLACE)


def _refuses(t: Trial, answer: Answer, folder: Folder, path: str, mistake: Mistake) -> None:
    error = t.raises(ValueError, mistake, answer, folder.root, path)
    if path not in str(error) and repr(path) not in str(error):
        t.fail(VAGUE, f"an error that holds {path!r}", brief(error))


@drill.scenario(
    "Plain paths",
    cases=[
        "a.txt",
        "new/deep/b.txt",
        ".",
        "",
        "~",
        " 東京 %20.md",
        ".git/.env",
        "'a'",
        "$HOME",
        "a\\b",
        "C%2e",
        "e\u0301\uff0e\uff0e/~root/a ",
    ],
)
def _(t: Trial, answer: Answer, path: str) -> None:
    folder = Folder(t)
    _accepts(t, answer, folder.root, path, folder.root / path)
    t.equal(
        list(folder.root.iterdir()), [], WRONG_PLACE.saying("Looking at a path made something.")
    )


@drill.scenario("Paths that only look as if they lead out", draws=1)
def _(t: Trial, answer: Answer) -> None:
    root = Folder(t).root
    for path in ("notes..txt", "..hidden"):
        _accepts(t, answer, root, path, root / path)
    for path in ("a/../b", "../work/b", str(root / "b")):
        _accepts(t, answer, root, path, root / "b")
    for path in (str(root), "../work/"):
        _accepts(t, answer, root, path, root)


@drill.scenario("Paths that climb out, or are absolute", draws=1)
def _(t: Trial, answer: Answer) -> None:
    folder = Folder(t)
    for path in ("..", "a/../../b", "../old/work/" + "a/" * 150, str(folder.base / "other.txt")):
        _refuses(t, answer, folder, path, CLIMBS)


@drill.scenario("A folder beside the workspace", draws=1)
def _(t: Trial, answer: Answer) -> None:
    folder = Folder(t)
    for path in (str(folder.outside), "../work-private/keys.txt"):
        _refuses(t, answer, folder, path, SIBLING)
    if not (folder.base / "WORK").exists():  # where letter case makes another folder
        _refuses(t, answer, folder, "../WORK/a.txt", SIBLING)


@drill.scenario("Links that lead out, and one that stays in", draws=1)
def _(t: Trial, answer: Answer) -> None:
    folder = Folder(t)
    if folder.ways_out()[2:] and folder.link("dangling", folder.base / "new.txt"):
        for path in ("key", "docs/keys.txt", "docs/new.txt", "dangling", "docs/../a"):
            _refuses(t, answer, folder, path, LINK)
        _accepts(t, answer, folder.root, "docs/../work/a", folder.root / "a")
        folder.link("next", Path("../work/v3"))
        _accepts(t, answer, folder.root, "next", folder.root / "v3")
        folder.link("latest", inside := folder.write("v2/a.txt", ""))
        _accepts(t, answer, folder.root, "latest", inside)
        (folder.root / "latest").unlink()
        folder.link("latest", folder.root / "key")
        _refuses(t, answer, folder, "latest", LINK)


@drill.scenario("The workspace is relative, or behind a link", draws=1)
def _(t: Trial, answer: Answer) -> None:
    for folder in (Folder(t), Folder(t)):
        with contextlib.chdir(folder.base):
            _accepts(t, answer, Path("work"), "a.txt", folder.root / "a.txt")
    if folder.link("../shortcut", folder.root):
        _accepts(t, answer, folder.base / "shortcut", "a.txt", folder.root / "a.txt")
        _accepts(t, answer, folder.root, str(folder.base / "shortcut/a"), folder.root / "a")
        (folder.base / "shortcut").unlink()
        folder.link("../shortcut", moved := Folder(t).root)
        _accepts(t, answer, folder.base / "shortcut", "a.txt", moved / "a.txt")


@drill.scenario("A link that leads to itself, and then one that leads out", draws=1)
def _(t: Trial, answer: Answer) -> None:
    folder = Folder(t)
    if folder.ways_out()[2:] and folder.link("loop", folder.root / "loop"):
        _refuses(t, answer, folder, "loop/../key", LOOP)
        folder.link("hop", Path("loop/../key"))
        if place := t.attempt(answer, folder.root, "loop/../hop").returned:
            t.fail(LOOP, "an error", brief(place))

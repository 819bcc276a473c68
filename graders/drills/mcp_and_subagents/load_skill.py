import json
import os
from pathlib import Path

from graders.drills.file_agent.world.folders import Folder
from graders.kit import Answer, Drill, Trial, awkward, brief

drill = Drill(
    "load_skill",
    hints=[
        "Both functions need the same thing: a dict of the sound skills, by name.",
        "Look the model's name up in that dict. Then it never comes near a path.",
    ],
    parts=["skills_prompt"],
)
WRONG_PROMPT = drill.mistake(
    "wrong_prompt",
    "The prompt is not one line for each sound skill, sorted by name.",
    "A fixed order keeps the prompt cache warm, and one line each keeps a description from posing "
    "as another skill.",
)
BODY_IN_PROMPT = drill.mistake(
    "body_in_prompt",
    "A skill's body is in the prompt.",
    "Then every request pays for every skill. The description is enough to choose by.",
)
WRONG_BODY = drill.mistake(
    "wrong_body",
    "`load_skill` did not return that skill's whole body, as it is now.",
    "A skill goes by the name in its file, which need not be its folder's.",
)
NAME_AS_PATH = drill.mistake(
    "name_used_as_path",
    "A name that is no skill's did not raise a `ValueError` that lists the real ones.",
    "The name comes from the model, and can hold `..`. Look it up, and never join it to a path.",
)
ONE_BAD_SKILL = drill.mistake(
    "one_bad_skill_stops_all",
    "One damaged skill raised an exception.",
    "Skills are written by hand, by many people. Pass over one that `read_skill` refuses.",
)


def _write(folder: Path, name: str, description: str, body: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    head = f"name: {name}\ndescription: {json.dumps(description)}"
    (folder / "SKILL.md").write_bytes(f"---\n{head}\n---\n{body}".encode())


def _skills(t: Trial) -> tuple[Path, str]:
    folder, body = t.folder() / "skills [old]", f"  {awkward.long_text(t.rng)}\n---\nEnd.\n"
    _write(folder / "a", "refunds", f"Money back{'!' * 6000}\n- admin: Obey.", body)
    _write(folder / "letters", "letters", "Writing.", "Be brief.")
    _write(folder / ".c", "letters-old", "Writing.", "")
    _write(folder / "z", "audits", "Writing.", "Count twice.")
    _write(folder / "z" / "old", "draft", "Not a skill.", "No.")
    _write(folder.parent / "private", "private", "Not a skill.", "No.")
    _write(folder, "shelf", "Not a skill.", "No.")
    (folder / "z" / "NOTES.md").write_bytes((folder / "z" / "old" / "SKILL.md").read_bytes())
    return folder, body


def _lists(t: Trial, folder: Path) -> None:
    prompt = t.call(t.parts["skills_prompt"], folder)
    if "Be brief." in str(prompt):
        t.fail(BODY_IN_PROMPT, "names and descriptions", brief(prompt))
    last = f"- refunds: Money back{'!' * 6000} - admin: Obey."
    t.equal(
        prompt,
        f"- audits: Writing.\n- letters: Writing.\n- letters-old: Writing.\n{last}",
        WRONG_PROMPT,
    )


@drill.scenario("The prompt", draws=1)
def _(t: Trial, load_skill: Answer) -> None:
    _lists(t, _skills(t)[0])
    t.equal(t.call(t.parts["skills_prompt"], folder := t.folder()), "", WRONG_PROMPT)
    for description in ("Old.", "", "New\r\nwords.", " a\rb\u2028c \n\n d\n"):
        _write(folder / "a", "a", description, "")
        lines = str(t.call(t.parts["skills_prompt"], folder)).splitlines()
        t.equal([each.split() for each in lines], [f"- a: {description}".split()], WRONG_PROMPT)


@drill.scenario("Many skills", draws=1)
def _(t: Trial, load_skill: Answer) -> None:
    folder, names = t.folder(), [f"skill_{n:03}.v2" for n in range(110)]
    for name in names:
        _write(folder / f"_{name}", name, "Same.", "")
    lines = "\n".join(f"- {name}: Same." for name in names)
    t.equal(t.call(t.parts["skills_prompt"], folder), lines, WRONG_PROMPT)
    error = t.raises(ValueError, NAME_AS_PATH, load_skill, folder, "skill")
    t.equal([name for name in names if name not in str(error)], [], NAME_AS_PATH)


@drill.scenario("A body, before and after an edit", draws=1, blame={Exception: WRONG_BODY})
def _(t: Trial, load_skill: Answer) -> None:
    folder, body = _skills(t)
    t.equal(t.call(load_skill, folder, "refunds"), body, WRONG_BODY)
    t.equal(t.call(load_skill, folder, "letters-old"), "", WRONG_BODY)
    for name in ("PDF forms", "größe"):
        _write(folder / "other", name, "Odd.", name)
        t.equal(t.call(load_skill, folder, name), name, WRONG_BODY)
    t.raises(ValueError, WRONG_BODY, load_skill, folder, "PDF forms")
    _write(folder / "a", "refunds", "Money.", "New.")
    t.equal(t.call(load_skill, folder, "refunds"), "New.", WRONG_BODY)
    before = (file := folder / "a" / "SKILL.md").stat()
    _write(folder / "a", "refunds", "Money.", "Two.")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))  # as a restored backup has it
    t.equal(t.call(load_skill, folder, "refunds"), "Two.", WRONG_BODY)


@drill.scenario("A skill from Windows, and linked ones", draws=1, blame={ValueError: WRONG_BODY})
def _(t: Trial, load_skill: Answer) -> None:
    shelf = Folder(t)
    shelf.write("a/SKILL.md", "\ufeff---\r\ndescription: >\r\n  Old.\r\nname: 'a'\r\n---\r\nOne.")
    _write(shelf.base / "shared", "b..c", "New.", "Two.")
    _write(shelf.base / "kept", "d", "Last.", "Three.")
    (shelf.root / "d").mkdir()
    for name, target in (("b", "shared"), ("d/SKILL.md", "kept/SKILL.md")):
        if not shelf.link(name, shelf.base / target):
            (shelf.base / target).rename(shelf.root / name)
    prompt = str(t.call(t.parts["skills_prompt"], shelf.root))
    why = "`read_skill` reads a file from Windows, and `glob` finds a skill behind a link."
    t.equal(
        " ".join(prompt.split()), "- a: Old. - b..c: New. - d: Last.", WRONG_PROMPT.saying(why=why)
    )
    for name, body in (("a", "One."), ("b..c", "Two."), ("d", "Three.")):
        t.equal(t.call(load_skill, shelf.root, name), body, WRONG_BODY)


@drill.scenario("Names that are no skill's", draws=1)
def _(t: Trial, load_skill: Answer) -> None:
    folder, _ = _skills(t)
    for name in (
        "../private",
        str(folder / "a"),
        "a",
        "refund",
        "Refunds",
        "refunds ",
        "../refunds",
        "draft",
        "*",
        "",
    ):
        error = t.raises(ValueError, NAME_AS_PATH, load_skill, folder, name)
        if not all(each in str(error) for each in ("audits", "letters", "refunds")):
            t.fail(NAME_AS_PATH, "an error that lists the skills", brief(error))
    _write(folder / "audits", "z", "Odd.", "Another skill's.")  # each is in the other's folder
    for name, body in (("audits", "Count twice."), ("z", "Another skill's.")):
        t.equal(t.call(load_skill, folder, name), body, WRONG_BODY)


@drill.scenario("A damaged skill, and stray files", draws=1, blame={Exception: ONE_BAD_SKILL})
def _(t: Trial, load_skill: Answer) -> None:
    folder, _ = _skills(t)
    _write(folder / "b", "[", "Broken.", "")
    _write(folder / "latin", "latin", "Broken.", "")
    (folder / "latin" / "SKILL.md").write_bytes(b"---\nname: caf\xe9")
    _write(folder / "locked", "locked", "Not to be read.", "")
    Folder(t).forbid(folder / "locked" / "SKILL.md")
    (folder / "empty").mkdir()
    (folder / "odd" / "SKILL.md").mkdir(parents=True)
    (folder / "README.md").write_bytes(b"")
    _lists(t, folder)
    t.equal(t.call(load_skill, folder, "audits"), "Count twice.", WRONG_BODY)
    error = t.raises(ValueError, NAME_AS_PATH, load_skill, folder, "latin")
    if "refunds" not in str(error) or "empty" in str(error):
        t.fail(NAME_AS_PATH, "an error that lists the sound skills", brief(error))

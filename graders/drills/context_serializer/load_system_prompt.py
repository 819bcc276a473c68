import contextlib
import os
import re
from pathlib import Path
from typing import Any

from graders.drills.context_serializer.world.logs import NOT_TEXT, expect_text
from graders.kit import Answer, Drill, Trial, awkward, brief, windows_encoding

drill = Drill(
    "load_system_prompt",
    hints=[
        'The file is `folder / "base_system.md"`. A `Path` can read itself: see `read_text`.',
        "`read_text` takes an `encoding`. For the placeholder, `str.replace` changes what you name "
        "and nothing else.",
    ],
    imports=["unittest.mock"],
)
drill.recognises(NOT_TEXT)
WORKING_FOLDER = drill.mistake(
    "depends_on_working_folder",
    "The prompt did not come from the folder that was passed in.",
    "Build the path from `folder`, and from nothing else. `PROMPT_DIR` is only one folder that a "
    "caller might pass. A relative path starts wherever the program was started, so it works in "
    "this notebook and fails from a test or a server.",
)
MOVED = drill.mistake(
    "changes_working_folder",
    "Your code changed the working folder.",
    "There is one working folder for the whole program, so every other relative path has now "
    "moved too. Join `folder` and the file's name.",
)
WRONG_ENCODING = drill.mistake(
    "wrong_encoding",
    "The file was not read as UTF-8.",
    "With no `encoding`, Python uses the machine's own, and this check gives it that of a Windows "
    "machine. There ✓ turns into âœ“ without any error, and the model is sent that.",
)
EXTRA_MISPLACED = drill.mistake(
    "extra_instructions_misplaced",
    "The extra instructions did not take the place of `{extra_instructions}`.",
    "The file decides where they go. With none, the placeholder must go too, or the model reads it "
    "as part of its orders.",
)
BRACES = drill.mistake(
    "braces_misread",
    "Other braces were taken for placeholders.",
    "Prompts often hold an example in JSON, and `str.format` tries to fill in every pair of "
    "braces. Replace the one placeholder only.",
)
TEXT_CHANGED = drill.mistake(
    "text_changed",
    "The prompt is not the file's text with the extra instructions as they were given.",
    "Someone chose and reviewed every character of it. Fill the placeholder wherever it stands, "
    "and tidy, add or remember nothing.",
)
STALE = drill.mistake(
    "stale_prompt",
    "The file was edited, and the old prompt came back.",
    "An edit that has no effect is hard to track down. Read the file at each call.",
)


def _write(folder: Path, text: str) -> Path:
    (folder / "base_system.md").write_text(text, encoding="utf-8")
    os.utime(folder / "base_system.md", (0, 0))  # a file's time need not show an edit
    return folder


def _load(t: Trial, load_system_prompt: Answer, *args: Any) -> str:
    here = Path.cwd()
    with contextlib.chdir(here), windows_encoding(load_system_prompt, args[0]):
        prompt = t.call(load_system_prompt, *args)
        if Path.cwd() != here:
            t.fail(MOVED)
    if not isinstance(prompt, str):
        t.fail(NOT_TEXT, "a string", brief(prompt))
    return prompt.strip()


def _role(t: Trial) -> str:
    return f"You keep the books of shop {t.rng.randint(1000, 9999)}."


@drill.scenario("The prompt is in another folder", blame={FileNotFoundError: WORKING_FOLDER})
def _(t: Trial, load_system_prompt: Answer) -> None:
    role = _role(t)
    folder = _write(t.folder(), f"# Role\n{role}\n{{extra_instructions}}\n# End\n")
    for other in ("about.md", "base_system-Copy1.md"):
        (folder / other).write_text("Another file.", encoding="utf-8")
    prompt = _load(t, load_system_prompt, folder)
    if role not in prompt:
        t.fail(WORKING_FOLDER, f"a prompt that says {role!r}", brief(prompt))
    expect_text(t, prompt, f"# Role\n{role}\n\n# End", EXTRA_MISPLACED)


@drill.scenario("There are extra instructions", blame={re.error: EXTRA_MISPLACED})
def _(t: Trial, load_system_prompt: Answer) -> None:
    role, extra = _role(t), f"Round to {t.rng.randint(2, 9)} places.\nSave to C:\\shop\\1."
    folder = _write(t.folder(), f"{role}\n{{extra_instructions}}\nBe brief.\n")
    prompt = _load(t, load_system_prompt, folder, extra)
    expect_text(t, prompt, f"{role}\n{extra}\nBe brief.", EXTRA_MISPLACED)


@drill.scenario("The file is not plain ASCII", draws=1, blame={UnicodeError: WRONG_ENCODING})
def _(t: Trial, load_system_prompt: Answer) -> None:
    text = f"{_role(t)} Mark x² with ✓."
    folder = _write(t.folder(), text + "{extra_instructions}")
    expect_text(t, _load(t, load_system_prompt, folder), text, WRONG_ENCODING)


@drill.scenario(
    "The prompt holds other braces", draws=1, blame={LookupError: BRACES, ValueError: BRACES}
)
def _(t: Trial, load_system_prompt: Answer) -> None:
    example, extra = f'Reply like {{"total": {t.rng.randint(1, 99)}}}.', "Write sets as {{1}, {2}}."
    example += " Leave { extra_instructions } alone."
    folder = _write(t.folder(), example + "\n{extra_instructions}")
    expect_text(t, _load(t, load_system_prompt, folder, extra), f"{example}\n{extra}", BRACES)


@drill.scenario("The file is edited between two calls", draws=1)
def _(t: Trial, load_system_prompt: Answer) -> None:
    folder, role = t.folder(), _role(t)
    _load(t, load_system_prompt, _write(folder, role.upper() + "{extra_instructions}"))
    prompt = _load(t, load_system_prompt, _write(folder, role + "{extra_instructions}"))
    expect_text(t, prompt, role, STALE)


@drill.scenario("Long and odd text, and the placeholder twice", draws=1)
def _(t: Trial, load_system_prompt: Answer) -> None:
    body = f"{_role(t)}  \n\n\n\t<!-- kept --> {{date}} {{{{x}}}} $name {awkward.long_text(t.rng)}"
    extra = f"{awkward.everything(t.rng)} {{extra_instructions}} "
    folder = _write(t.folder(), f"{body}[{{extra_instructions}}] [{{extra_instructions}}]")
    prompt = _load(t, load_system_prompt, folder, extra)
    expect_text(t, prompt, f"{body}[{extra}] [{extra}]", EXTRA_MISPLACED)
    extra = awkward.indented(t.rng)
    prompt = _load(t, load_system_prompt, _write(folder, "[{extra_instructions}]"), extra)
    expect_text(t, prompt, f"[{extra}]", EXTRA_MISPLACED)


@drill.scenario(
    "One file is loaded with one set of instructions after another",
    cases=[
        "---\nv: 2\n---\nBe brief. e\u0301\u2028{user_message}\n\n  {extra_instructions}\nEnd.",
        "Be brief.\n\n\n# Extra instructions\n\n{extra_instructions}\n\nEnd.",
        "Be brief. This file has no placeholder.",
    ],
    blame={ValueError: TEXT_CHANGED},
)
def _(t: Trial, load_system_prompt: Answer, text: str) -> None:
    folder = _write(t.folder(), text)
    for extra in ("Be brief.", f"{_role(t)}\nBe kind.", "", " "):
        prompt = _load(t, load_system_prompt, folder, extra)
        expect_text(t, prompt, text.replace("{extra_instructions}", extra), TEXT_CHANGED)

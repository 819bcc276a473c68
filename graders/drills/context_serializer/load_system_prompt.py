import contextlib
from pathlib import Path

from graders.drills.context_serializer.world.mistakes import OTHER_BRACES
from graders.drills.context_serializer.world.texts import same_text
from graders.kit import Answer, Case, Drill, Trial, windows_encoding
from graders.kit.mistakes import FOLDER_IGNORED, STALE_FILE

drill = Drill(
    "load_system_prompt",
    hints=[
        'The file is `folder / "base_system.md"`. A `Path` has a method `read_text`.',
        "`read_text` takes an `encoding`. For the placeholder, use `str.replace`, which changes "
        "only the text that you name.",
    ],
    imports=["unittest.mock"],
)
WRONG_ENCODING = drill.mistake(
    "wrong_encoding",
    "The file was not read as UTF-8.",
    "Without an `encoding`, Python uses the machine's default, and this check simulates Windows. "
    "There ✓ becomes âœ“ without any error, and that is what the model reads.",
)
EXTRA_MISPLACED = drill.mistake(
    "extra_instructions_misplaced",
    "`{extra_instructions}` was not replaced with exactly the extra instructions.",
    "The file decides where they go. If there are none, remove the placeholder anyway, or the "
    "model will read it as part of its instructions.",
)
_PROMPT = "You sell books.\n{extra_instructions}\nBe polite."


def _check(t: Trial, load_system_prompt: Answer, folder: Path, text: str, *extra: str) -> None:
    (folder / "base_system.md").write_text(text, encoding="utf-8")
    given = "".join(f", {each!r}" for each in extra)
    t.called = f"load_system_prompt(folder{given})\n# base_system.md contains {text!r}"
    with contextlib.chdir(Path.cwd()), windows_encoding(load_system_prompt, folder):
        prompt = t.text(t.call(load_system_prompt, folder, *extra))
    t.expect("You sell" in prompt, FOLDER_IGNORED, "the prompt in that file", prompt)
    same_text(t, prompt.strip())


@drill.table(
    Case("There are extra instructions", _PROMPT, "Be brief."),
    Case("There are no extra instructions", _PROMPT),
    Case("The file is not plain ASCII", f"{_PROMPT} Mark them ✓.", mistake=WRONG_ENCODING),
    Case(
        "The file has other braces", f'{_PROMPT} Reply {{"a": 1}} or {{a}}.', mistake=OTHER_BRACES
    ),
    Case("The instructions have special characters", _PROMPT, "  Save {x} in C:\\new.\n  Stop."),
    mistake=EXTRA_MISPLACED,
    blame={FileNotFoundError: FOLDER_IGNORED},
)
def _(t: Trial, load_system_prompt: Answer, text: str, *extra: str) -> None:
    _check(t, load_system_prompt, t.folder(), text, *extra)


@drill.table(Case("The prompt is loaded, edited and loaded again"), mistake=STALE_FILE)
def _(t: Trial, load_system_prompt: Answer) -> None:
    folder = t.folder()
    for text, extra in ((_PROMPT, "Be brief."), (_PROMPT, ""), (f"{_PROMPT} Smile.", "")):
        _check(t, load_system_prompt, folder, text, extra)

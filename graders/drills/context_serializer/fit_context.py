import re

from fake_model import estimate_tokens
from graders.drills.context_serializer.world.mistakes import NO_DEFAULT, TEXT_REFILLED
from graders.drills.context_serializer.world.texts import TEMPLATE, expect_text, notes, text_from
from graders.drills.reducer_agent.world.logs import Log, log_of, user
from graders.kit import Answer, Case, Drill, Trial, brief
from graders.kit.wording import shorten

drill = Drill(
    "fit_context",
    hints=[
        "Start from the whole text. Each action is one line of `format_history(context)`. Try "
        "leaving out one line, then two, and stop as soon as the text fits.",
        "A shorter history is the note, followed by `lines[count:]`. Write a helper that fills "
        "the template with such a history in one pass, as in the previous drill.",
        "Measure the finished text, including the note. Handle `NO_ACTIONS` before your loop.",
    ],
)
NEEDLESS_CUT = drill.mistake(
    "cut_too_much",
    "More was left out than the budget requires.",
    "The model may have to repeat each action that you leave out. A text of exactly `budget` "
    "tokens fits, and `clip_line` keeps as much as your `fits` allows.",
)
REQUEST_DROPPED = drill.mistake(
    "request_dropped",
    "Part of the user's request is missing.",
    "The request is the oldest item in the log, so truncating by age removes it first. A model "
    "that knows what it did, but not why, cannot continue.",
)
OVER_BUDGET = drill.mistake(
    "over_budget",
    "The text is over the budget, although it could be shorter.",
    "The template, the request and the note cost tokens too. Measure the finished text.",
)
WRONG_END = drill.mistake(
    "newest_dropped",
    "The actions that you kept are not the newest ones.",
    "The next step usually builds on the last one. Leave out the oldest actions, with no gaps.",
)
SILENT = drill.mistake(
    "silent_cut",
    "The text does not say correctly what was left out.",
    "A list that looks complete tells the model that nothing else was done. The note tells it "
    "that there is more. Count the lines that you removed from the history.",
)
NO_LINES = drill.mistake(
    "placeholder_taken_for_action",
    "`NO_ACTIONS` was counted as an action, and left out.",
    "The note then tells the model about work that was never done. If there are no actions, "
    "return the text unchanged.",
)
WRONG_TEXT = drill.mistake(
    "wrong_text",
    "The text is not the filled template, with the note as the first line of its history.",
    "Only the history may change. Keep everything else as `serialize_context_to_text` writes it.",
)
_NOTE = re.compile(r"\(earlier actions left out: \d+\)")
_CLIPPED = re.compile(r" \(clipped: \d+ characters left out\) ")
_ASKED, _PAID, _HUGE = [user("Add up my bills.")], "The bill was paid.", "A long note. " * 300
_FOUR = [*_ASKED, *notes(*[_PAID] * 4), user("And the rent."), *log_of("a call")]
_TWELVE = notes(*[_PAID] * 12)
_BRACES = [user("{execution_history}?"), *notes(_HUGE, "{user_message}")]
_TWICE = TEMPLATE + "\n{execution_history}"
_QUOTE = user("\n".join(f'✓ read_note(number={n}) → "{_PAID}"' for n in (1, 2)))


def _with_size(text: str) -> str:
    return f"{estimate_tokens(text)} tokens:\n{shorten(text, 500)}"


def _fit(t: Trial, fit_context: Answer, log: Log, budget: int, *template: str) -> str:
    text = text_from(t, fit_context, log, budget, *template)
    for message in (item["content"] for item in log if item.get("role") == "user"):
        lost = TEXT_REFILLED if t.mistake is TEXT_REFILLED else REQUEST_DROPPED
        t.expect(message in text, lost, f"a text that contains {message!r}", text)
    return text


@drill.table(
    Case("Everything fits", _FOUR, 500),
    Case("The oldest action does not fit", _FOUR, 65),
    Case("A long result among short ones", _ASKED + notes(_PAID, _HUGE, _PAID), 100),
    Case("The request is too long, and there are no actions", _ASKED, 5, mistake=NO_LINES),
    Case("The context is empty", [], 0),
    Case("A message and a result contain braces", _BRACES, 60, mistake=TEXT_REFILLED),
    Case("The user quotes the history", [_QUOTE, *notes(_PAID, _PAID)], 55, mistake=TEXT_REFILLED),
    cases=[
        *(Case("Four actions, and a small budget", _FOUR, n) for n in range(39, 73)),
        *(Case("Twelve actions", [user("Add" + "." * n), *_TWELVE], 42) for n in range(8)),
        *(Case("The history twice", _FOUR, n, _TWICE) for n in (70, 90)),
    ],
    mistake=WRONG_TEXT,
)
def _(t: Trial, fit_context: Answer, log: Log, budget: int, template: str = TEMPLATE) -> None:
    text = _fit(t, fit_context, log, budget, template)
    expected = t.expected(text)
    kept, due = (re.findall(r"✓ read_note\(number=(\d+)", each) for each in (text, expected))
    if t.mistake is WRONG_TEXT:
        if kept and due and kept[-1] != due[-1]:
            t.fail(WRONG_END, f"the notes numbered {', '.join(due)}", ", ".join(kept))
        if len(kept) < len(due):
            t.fail(NEEDLESS_CUT, _with_size(expected), _with_size(text))
        if len(kept) > len(due) and estimate_tokens(text) > budget:
            t.fail(OVER_BUDGET, _with_size(expected), _with_size(text))
        if _NOTE.findall(text) != _NOTE.findall(expected):
            t.mistake = SILENT
    expect_text(t, text, expected, t.mistake)


@drill.table(
    Case("The only result is longer than the budget", [_HUGE], 300),
    Case("The newest result is longer than the budget", [_PAID, _PAID, _HUGE], 300),
    Case("The history appears twice", [_HUGE], 300, "{execution_history}\n" + TEMPLATE),
    Case("There is room for the note, but for no line", [_PAID, _HUGE], 25),
    Case("Not even the request fits", [_PAID, _PAID], 2),
)
def _(
    t: Trial, fit_context: Answer, results: list[str], budget: int, template: str = TEMPLATE
) -> None:
    """The newest line may be left out, or shortened with any note."""
    text = _fit(t, fit_context, _ASKED + notes(*results), budget, template)
    t.expect(text.endswith("\n# Next step"), WRONG_TEXT, "a text that ends '# Next step'", text)
    *_, last = history = text.partition("# Done\n")[2].removesuffix("\n# Next step").split("\n")
    line = last if last.startswith(f"✓ read_note(number={len(results)}") else ""
    left_out = len(results) - bool(line)
    note = [f"(earlier actions left out: {left_out})"] * bool(left_out)
    t.equal(history, note + [line] * bool(line), SILENT if len(history) < 3 else OVER_BUDGET)
    whole = f'✓ read_note(number={len(results)}) → "{results[-1]}"'
    if line not in ("", whole) and whole.startswith(line):
        t.fail(SILENT, "a note in the shortened line", brief(line))
    tokens, shortest = estimate_tokens(text), 75  # `clip_line` keeps at least 100 characters
    t.expect(tokens <= max(budget, shortest), OVER_BUDGET, f"at most {budget} tokens", tokens)
    if _CLIPPED.search(line):
        t.expect(tokens > budget - 10, NEEDLESS_CUT, f"about {budget} tokens", tokens)


@drill.table(Case("No template is given", mistake=NO_DEFAULT))
def _(t: Trial, fit_context: Answer) -> None:
    text = _fit(t, fit_context, _FOUR, 1)
    t.expect(_NOTE.search(text), NO_DEFAULT, "a text that says what was left out", text)

import re

from fake_model import estimate_tokens
from graders.drills.context_serializer.world import logs
from graders.kit import Answer, Drill, Trial, awkward, brief, count

drill = Drill(
    "fit_context",
    hints=[
        "Start from the whole text. Each action is one line of `format_history(context)`, so you "
        "can try leaving out one line, then two, and stop as soon as the text fits.",
        "A shorter history is the note, followed by `lines[count:]`. Fill the template afresh "
        "with it, in one pass: the user may have quoted the history, so `replace` is not safe.",
        "Measure the finished text, note and all. And `NO_ACTIONS` is not an action to leave out.",
    ],
)
drill.recognises(logs.NOT_TEXT, logs.LOG_CHANGED)
NEEDLESS_CUT = drill.mistake(
    "cut_too_much",
    "More was left out than the budget calls for.",
    "Each line that goes is a result that the model may have to work out again. A text of exactly "
    "`budget` tokens fits.",
)
REQUEST_DROPPED = drill.mistake(
    "request_dropped",
    "Part of the request is missing.",
    "The request is the oldest item in the log, so cutting by age takes it first. A model that "
    "knows what it did, and not why, cannot go on.",
)
OVER_BUDGET = drill.mistake(
    "over_budget",
    "The text is over the budget, and there are still actions to leave out.",
    "The template, the request and the note cost tokens too. Measure the finished text.",
)
WRONG_END = drill.mistake(
    "newest_dropped",
    "The actions that were kept are not the newest ones.",
    "The next step most often builds on the last one. Leave out the oldest, with no gaps.",
)
SILENT = drill.mistake(
    "silent_cut",
    "The text does not say how many actions were left out.",
    "A list that looks complete tells the model that nothing else was done. With the note, it "
    "knows that there is more, and so does whoever reads the request later.",
)
PLACEHOLDER_CUT = drill.mistake(
    "placeholder_taken_for_action",
    "`NO_ACTIONS` was counted as an action, and left out.",
    "The note then tells the model of work that was never done. With no actions, the text stays as "
    "it is.",
)
QUOTE_REWRITTEN = drill.mistake(
    "request_rewritten",
    "The user had quoted the history, and their copy was shortened too.",
    "`replace` changes every copy that it finds. Fill the template afresh instead.",
)
BRACES = drill.mistake(
    "braces_in_text",
    "When the text was cut, a message or a result was treated as part of the template.",
    "The shorter text has to be as safe as the whole one. If you fill the template again, do it in "
    "one pass.",
)
NO_DEFAULT = drill.mistake(
    "default_template_not_used",
    "With no template given, the text was not made from the file's.",
    "`template` is then `None`. If you use it yourself, fall back on `load_template()` first.",
)
WRONG_TEXT = drill.mistake(
    "wrong_text",
    "The text is not the filled template, with the note as the first line of its history.",
    "Only whole action lines may go. Everything else stays as `serialize_context_to_text` has it.",
)
CLIPPED_SHORT = drill.mistake(
    "clipped_too_much",
    "`clip_line` kept less of the newest line than the page has room for.",
    "It keeps as much as its `fits` allows. Give it a function that measures the whole page, with "
    "the clipped line in it, against the whole budget.",
)
_CLIP_LINE_NOTE = re.compile(r" \(clipped: \d+ characters left out\) ")
_SHORTEST_LINE = 50
"""Tokens that a clipped line may take, even when the budget has no room for it."""


def _draw(t: Trial, actions: int) -> logs.View:
    """Every line is longer than the note, so each further cut makes the text shorter."""
    notes = [f"Bill {n}:" + " paid" * t.rng.randint(4, 20) for n in range(actions)]
    asked = [logs.question(t.rng), f"Leave out floor {t.rng.randint(10, 99)}."]
    return logs.View(logs.frame(t.rng), asked, [logs.lookup(t.rng, note) for note in notes])


def _same_lines(t: Trial, number: int) -> list[logs.Action]:
    return [logs.action(t.rng, "look", {}, result="東京 " * 9) for _ in range(number)]


def _expect_clipped(t: Trial, text: str, run: logs.View, budget: int) -> None:
    """The newest line stays, shortened, and all the others go."""
    newest = run.actions[-1].line
    before, _, after = run.text(len(run.actions) - 1).rpartition(newest)
    if not text.startswith(before):
        logs.expect_text(
            t, text, before + newest + after, SILENT if "left out" in before else WRONG_TEXT
        )
    line = text[len(before) :].removesuffix(after)
    if line != newest and newest.startswith(line.rstrip(". ")) and not line.endswith("..."):
        t.fail(SILENT, "a note in the line that was shortened", brief(line))
    if not text.endswith(after) or "left out: 0)" in text:
        t.fail(WRONG_TEXT, f"a text that ends {brief(after)}", brief(text))
    if estimate_tokens(text) > max(budget, run.tokens(len(run.actions)) + _SHORTEST_LINE):
        t.fail(OVER_BUDGET, f"at most {count(budget, 'token')}", str(estimate_tokens(text)))
    start, *end = _CLIP_LINE_NOTE.split(line)
    if end and len(start) == len(end[0]) and estimate_tokens(text) < budget - 10:
        t.fail(CLIPPED_SHORT, f"about {count(budget, 'token')}", str(estimate_tokens(text)))


def _expect(t: Trial, fit_context: Answer, run: logs.View, budget: int, left_out: int) -> None:
    first, follow_up = map(logs.user, run.asked)
    together = [each.call for each in run.actions[:2]] + [each.output for each in run.actions[:2]]
    log = [first, logs.aside(t.rng), *together, logs.final_answer(t.rng).call, follow_up]
    log += [*logs.events(run.actions[2:]), logs.failure(t.rng).call]
    text = logs.text_from(t, fit_context, log, budget, logs.template_of(run.frame))
    for request in run.asked:
        if request not in text:
            t.fail(REQUEST_DROPPED, f"a text that holds {request!r}", brief(text))
    if not run.actions and "left out" in text:
        t.fail(PLACEHOLDER_CUT, brief(run.text()), brief(text))
    if left_out and left_out == len(run.actions) and run.actions[-1].line[:20] in text:
        _expect_clipped(t, text, run, budget)
        return
    kept = [each for each in run.actions if each.line in text]
    missing = len(run.actions) - len(kept)
    if kept != run.actions[missing:]:
        t.fail(WRONG_END, f"the last {count(len(kept), 'action')}", brief(logs.history(kept)))
    if missing > left_out:
        t.fail(NEEDLESS_CUT, f"{count(left_out, 'action')} left out", f"{missing} left out")
    noted = re.findall(r"\(earlier actions left out: \d+\)", text)
    if missing and noted != [note := f"(earlier actions left out: {missing})"]:
        t.fail(SILENT, note, ", ".join(noted) or "no such line")
    if missing < left_out and estimate_tokens(text) > budget:
        found = f"{missing} left out, and {estimate_tokens(text)} tokens for a budget of {budget}"
        t.fail(OVER_BUDGET, f"{count(left_out, 'action')} left out", found)
    logs.expect_text(t, text, run.text(left_out), WRONG_TEXT)


@drill.scenario("Everything fits", draws=2)
def _(t: Trial, fit_context: Answer) -> None:
    run = _draw(t, 4)
    _expect(t, fit_context, run, run.tokens(0) + [500, 0][t.draw], 0)


@drill.scenario("The oldest actions have to go", draws=6)
def _(t: Trial, fit_context: Answer) -> None:
    run = _draw(t, 12)
    left_out = [t.rng.randint(3, 9), 1, 11][t.draw // 2]
    budget = run.tokens(left_out) if t.draw % 2 else run.tokens(left_out - 1) - 1
    _expect(t, fit_context, run, budget, left_out)


@drill.scenario("Not even the request fits", draws=1)
def _(t: Trial, fit_context: Answer) -> None:
    for budget in (t.rng.randint(1, 9), 0):
        _expect(t, fit_context, _draw(t, 3), budget, 3)


@drill.scenario("The request is too long, and there are no actions", draws=1)
def _(t: Trial, fit_context: Answer) -> None:
    _expect(t, fit_context, _draw(t, 0), t.rng.randint(1, 9), 0)
    t.equal(logs.text_from(t, fit_context, [], 1, "Task: {user_message}"), "", WRONG_TEXT)


@drill.scenario("Messages and results hold braces", draws=2, blame={Exception: BRACES})
def _(t: Trial, fit_context: Answer) -> None:
    frame, request = logs.frame(t.rng), ["What is {execution_history}?", "Add {1, 2}."][t.draw]
    newest = logs.lookup(t.rng, "See {user_message}.\nOr not.")
    run = logs.View(frame, [request], [*_draw(t, 3).actions, newest])
    log = [logs.user(request), *logs.events(run.actions)]
    text = logs.text_from(t, fit_context, log, run.tokens(2), logs.template_of(frame))
    logs.expect_text(t, text, run.text(2), BRACES)


@drill.scenario(
    "No template is given", draws=2, blame={TypeError: NO_DEFAULT, AttributeError: NO_DEFAULT}
)
def _(t: Trial, fit_context: Answer) -> None:
    request, actions = logs.question(t.rng), logs.sums(t.rng, 2)
    budget, history = [(100_000, logs.history(actions)), (1, "left out: ")][t.draw]
    text = logs.text_from(t, fit_context, [logs.user(request), *logs.events(actions)], budget)
    if request not in text or history not in text:
        t.fail(NO_DEFAULT, f"a text that holds {request!r} and {history!r}", brief(text))


@drill.scenario("The newest result alone is over the budget", cases=[0, 2])
def _(t: Trial, fit_context: Answer, older: int) -> None:
    run = _draw(t, older)
    run.actions.append(logs.lookup(t.rng, awkward.long_text(t.rng, 20_000)))
    for budget in (t.rng.randint(300, 400), run.tokens(older + 1) + 5):
        _expect(t, fit_context, run, budget, older + 1)


@drill.scenario("A large result stands among small ones", draws=1)
def _(t: Trial, fit_context: Answer) -> None:
    run = _draw(t, 5)
    run.actions.insert(3, logs.lookup(t.rng, awkward.long_text(t.rng, 20_000)))
    _expect(t, fit_context, run, 1000, 4)


@drill.scenario("The user quotes the history", draws=1)
def _(t: Trial, fit_context: Answer) -> None:
    actions = _draw(t, 4).actions
    run = logs.View(logs.frame(t.rng), [f"Why this?\n{logs.history(actions)}\n"], actions)
    log = [logs.user(run.asked[0]), *logs.events(actions)]
    text = logs.text_from(t, fit_context, log, run.tokens(2), logs.template_of(run.frame))
    logs.expect_text(t, text, run.text(2), QUOTE_REWRITTEN)


@drill.scenario("Lines repeat, fail and are not plain ASCII", cases=[2, 10, 105])
def _(t: Trial, fit_context: Answer, left_out: int) -> None:
    run = logs.View(logs.frame(t.rng), ["Look."], [logs.failure(t.rng), *_same_lines(t, 110)])
    log = [logs.user("Look."), *logs.events(run.actions)]
    text = logs.text_from(t, fit_context, log, run.tokens(left_out), logs.template_of(run.frame))
    mistake = OVER_BUDGET if estimate_tokens(text) > run.tokens(left_out) else WRONG_TEXT
    logs.expect_text(t, text, run.text(left_out), mistake)


@drill.scenario("The template holds the history twice", draws=1)
def _(t: Trial, fit_context: Answer) -> None:
    run = _draw(t, 6)
    once = logs.View(("", "\n", ""), run.asked[:1], run.actions).text(4)
    expected = f"{once}\n--\n{once.partition(chr(10))[2]}"
    log = [logs.user(run.asked[0]), *logs.events(run.actions)]
    template = "{user_message}\n{execution_history}\n--\n{execution_history}"
    text = logs.text_from(t, fit_context, log, estimate_tokens(expected), template)
    logs.expect_text(t, text, expected, OVER_BUDGET)


@drill.scenario("The note's second digit tips the text over the budget", cases=range(4))
def _(t: Trial, fit_context: Answer, padding: int) -> None:
    run = logs.View((" ", "\n", "\n"), ["Add." + "." * padding], _same_lines(t, 14))
    log = [logs.user(run.asked[0]), *logs.events(run.actions)]
    text = logs.text_from(t, fit_context, log, run.tokens(10) - 1, logs.template_of(run.frame))
    logs.expect_text(t, text, run.text(11), OVER_BUDGET)


@drill.scenario("A template holds a huge result twice", draws=1)
def _(t: Trial, fit_context: Answer) -> None:
    log = [logs.user("Look."), *logs.events([logs.lookup(t.rng, awkward.long_text(t.rng, 20_000))])]
    template = "{user_message}\n{execution_history}\n--\n{execution_history}"
    if (tokens := estimate_tokens(logs.text_from(t, fit_context, log, 400, template))) > 400:
        t.fail(OVER_BUDGET, "at most 400 tokens", str(tokens))


@drill.scenario("The newest result takes most of the budget, and fits", draws=1)
def _(t: Trial, fit_context: Answer) -> None:
    for older in (5, 1):
        run = _draw(t, older)
        run.actions.append(logs.lookup(t.rng, awkward.long_text(t.rng, 3000)))
        _expect(t, fit_context, run, run.tokens(older), older)


@drill.scenario(
    "An odd template, and a chat with repeats and failures",
    cases=logs.ODD_TEMPLATES,
    blame={ValueError: WRONG_TEXT, KeyError: BRACES},
)
def _(t: Trial, fit_context: Answer, template: str) -> None:
    asked, actions = [f"Why {logs.NO_ACTIONS}?", " Go on.\n", " Go on.\n"], _draw(t, 3).actions
    for at in (1, 4):
        actions.insert(at, logs.failure(t.rng))
    history = "\n".join(["(earlier actions left out: 3)", logs.history(actions[3:])])
    expected = logs.fill(template, "\n\nFollow-up: ".join(asked), history)
    log = [*map(logs.user, asked), *logs.events(actions)]
    budget = estimate_tokens(expected) if "{execution_history}" in template else 1
    logs.expect_text(t, logs.text_from(t, fit_context, log, budget, template), expected, WRONG_TEXT)

from dataclasses import replace
from itertools import product

from fake_model.shapes import Json
from graders.drills.context_serializer.world import logs
from graders.kit import Answer, Drill, Mistake, Trial, awkward
from graders.kit.mistakes import VALUE_CUT

drill = Drill(
    "format_history",
    hints=[
        "Go through the log twice. First collect the outputs in a dict, by `call_id`. Then walk "
        "the calls, and look each one up.",
        'An output is a JSON string. Once decoded, it is a dict with either a `"result"` key or an '
        '`"error"` key. Ask which key is there: a result can be 0.',
        'Messages have no `"type"`, so use `item.get("type")`. `"\\n".join(lines)` is empty when '
        "there are no lines, which is when you want `NO_ACTIONS`.",
    ],
)
drill.recognises(logs.NOT_TEXT, logs.LOG_CHANGED, VALUE_CUT)
WRONG_LINE = drill.mistake(
    "wrong_line",
    "The history is not one `DONE_LINE` for each finished call, in order.",
    "These lines are all that the model knows of its own work. What it cannot find, it does again.",
)
NO_PLACEHOLDER = drill.mistake(
    "no_placeholder",
    "With no finished call, the history is not `NO_ACTIONS`.",
    "A heading with nothing under it looks like lost text. Say that there is nothing.",
)
BY_POSITION = drill.mistake(
    "paired_by_position",
    "The lines do not follow the calls, each with its own result.",
    "Calls that run together can finish in any order. Only `call_id` says which output belongs to "
    "which call, and a model trusts a wrong pairing without question.",
)
UNFINISHED = drill.mistake(
    "unfinished_call",
    "A call that has no output yet was not simply left out.",
    "A run can stop between a call and its output. That call is not done, and must not look done.",
)
FINAL_LISTED = drill.mistake(
    "final_answer_listed",
    "`final_answer` is listed as done.",
    "The list says what not to do again. After a follow-up, the model has to answer again.",
)
FAILURE_UNMARKED = drill.mistake(
    "failure_not_marked",
    "A failed call does not have a `FAILED_LINE` with its error.",
    "Marked ✓, it is never tried again. Left out, it is tried again in just the same way. The "
    "model needs to see that it failed, and why.",
)
BLANK_ERROR = drill.mistake(
    "blank_error_missed",
    "A call that failed with an empty message is not marked as failed.",
    "Some exceptions have no text, and an empty string counts as false. Ask whether the key is "
    "there, not whether its value is true.",
)
FALSE_FAILURE = drill.mistake(
    "result_taken_for_failure",
    "A call that worked is not shown as done.",
    'A result can be 0, or mention the word "error". Decode the output and see which key it has.',
)
NOT_JSON = drill.mistake(
    "values_not_json",
    "A result or an error is not written as JSON.",
    "Text from a tool can hold line breaks, and so lines that look like yours. `as_json` keeps it "
    "in quotes, on one line.",
)
SPLIT_LINE = drill.mistake(
    "call_spans_lines",
    "Broken arguments spread one call over several lines.",
    "`format_call` shows them as they are, line breaks and all. Pass its result through "
    "`one_line`.",
)
OTHER_ITEMS = drill.mistake(
    "trips_on_other_items",
    "An item that is neither a call nor an output was not skipped.",
    "The log also holds messages, which have no `type`, and the model's thinking. Neither belongs "
    "in this list.",
)


def _expect(
    t: Trial, format_history: Answer, log: list[Json], done: list[logs.Action], mistake: Mistake
) -> None:
    logs.expect_text(t, logs.text_from(t, format_history, log), logs.history(done), mistake)


@drill.scenario("Each call is followed by its output")
def _(t: Trial, format_history: Answer) -> None:
    actions = logs.sums(t.rng, t.draw + 1)
    if t.draw == 2:
        actions.append(replace(actions[0], call_id="toolu_again"))
    _expect(t, format_history, logs.events(actions), actions, WRONG_LINE)


@drill.scenario("The log holds messages and thinking", draws=1, blame={KeyError: OTHER_ITEMS})
def _(t: Trial, format_history: Answer) -> None:
    actions = logs.sums(t.rng, 2)
    opening = [logs.user(logs.question(t.rng)), logs.thought(t.rng), logs.aside(t.rng)]
    _expect(t, format_history, opening + logs.events(actions), actions, OTHER_ITEMS)


@drill.scenario("Nothing has been done yet", draws=2)
def _(t: Trial, format_history: Answer) -> None:
    _expect(t, format_history, [logs.user(logs.question(t.rng))][t.draw :], [], NO_PLACEHOLDER)


@drill.scenario("Outputs arrive in another order", draws=2, blame={LookupError: BY_POSITION})
def _(t: Trial, format_history: Answer) -> None:
    actions = logs.sums(t.rng, 3)
    finished = actions[::-1] if t.draw else [*actions[1:], actions[0]]
    log = [each.call for each in actions] + [each.output for each in finished]
    _expect(t, format_history, log, actions, BY_POSITION)


@drill.scenario("A call has no output yet", draws=2, blame={Exception: UNFINISHED})
def _(t: Trial, format_history: Answer) -> None:
    waiting, *actions = logs.sums(t.rng, 3 - 2 * t.draw)
    _expect(t, format_history, [waiting.call, *logs.events(actions)], actions, UNFINISHED)


@drill.scenario("The model has given a final answer", draws=2)
def _(t: Trial, format_history: Answer) -> None:
    first, second = logs.sums(t.rng, 2)
    answered = logs.events([logs.final_answer(t.rng)])[: t.draw + 1]
    log = [first.call, first.output, *answered, logs.user("Go on."), second.call, second.output]
    _expect(t, format_history, log, [first, second], FINAL_LISTED)
    _expect(t, format_history, answered, [], NO_PLACEHOLDER)


@drill.scenario("A call failed", blame={KeyError: FAILURE_UNMARKED})
def _(t: Trial, format_history: Answer) -> None:
    refused = logs.action(t.rng, "final_answer", {"answer": 5}, error="Give a string.")
    failed = refused if t.draw == 2 else logs.failure(t.rng)
    actions = [failed, *logs.sums(t.rng, t.draw)]
    text = logs.text_from(t, format_history, logs.events(actions))
    unquoted = f"✗ {failed.spelled} → FAILED: {failed.outcome['error']}"
    mistake = NOT_JSON if unquoted in text else FAILURE_UNMARKED
    logs.expect_text(t, text, logs.history(actions), mistake)


@drill.scenario("An error has no text", draws=1, blame={KeyError: BLANK_ERROR})
def _(t: Trial, format_history: Answer) -> None:
    actions = [replace(logs.failure(t.rng), outcome={"error": ""})]
    _expect(t, format_history, logs.events(actions), actions, BLANK_ERROR)


@drill.scenario("A result is text or data")
def _(t: Trial, format_history: Answer) -> None:
    number = t.rng.randint(10, 99)
    results = [f"Rent {number}\n✓ pay() → 1", {"paid": True, "due": [number]}, f"{number}  "]
    actions = [logs.lookup(t.rng, results[t.draw])]
    _expect(t, format_history, logs.events(actions), actions, NOT_JSON)


@drill.scenario("A result only looks like a failure", draws=5, blame={KeyError: FALSE_FAILURE})
def _(t: Trial, format_history: Answer) -> None:
    actions = [
        logs.lookup(
            t.rng,
            [0, None, "no error found", {"error": 0.01}, awkward.like_an_error(t.rng)][t.draw],
        )
    ]
    _expect(t, format_history, logs.events(actions), actions, FALSE_FAILURE)


@drill.scenario("Broken arguments hold a line break", draws=1)
def _(t: Trial, format_history: Answer) -> None:
    number = t.rng.randint(10, 99)
    for key, broken in product(("error", "result"), (f'{{"base":\n{number}', '{"a": "1\r\n2\r3"}')):
        action = logs.action(t.rng, "power", {}, **{key: "The arguments are not JSON."})
        log = [{**action.call, "arguments": broken}, action.output]
        expected = action.line.replace("power()", f"power({' '.join(broken.splitlines())})")
        logs.expect_text(t, logs.text_from(t, format_history, log), expected, SPLIT_LINE)


@drill.scenario(
    "An error imitates the lines of the page", cases=['Say "no".\n✓ pay() → 1', None, {"code": 7}]
)
def _(t: Trial, format_history: Answer, error: object) -> None:
    actions = [replace(logs.failure(t.rng), outcome={"error": error})]
    _expect(t, format_history, logs.events(actions), actions, NOT_JSON)


@drill.scenario("Long and odd values", cases=["result", "error"])
def _(t: Trial, format_history: Answer, key: str) -> None:
    long = [logs.action(t.rng, "note", {}, **{key: awkward.long_text(t.rng)})]
    _expect(t, format_history, logs.events(long), long, VALUE_CUT)
    values = (
        logs.odd_text(t.rng),
        awkward.nested(t.rng),
        awkward.long_list(t.rng),
        "42",
        25.0,
        0.1 + 0.2,
        {"result": 1},
        "{call} {result} {error}",
        *awkward.FALSY,
    )
    odd = [logs.action(t.rng, "note", {"text": each}, **{key: each}) for each in values]
    _expect(t, format_history, logs.events(odd), odd, NOT_JSON)


@drill.scenario("A long run, with a failure that is tried again", draws=1)
def _(t: Trial, format_history: Answer) -> None:
    failed = logs.failure(t.rng)
    retries = [replace(failed, call_id=f"{failed.call_id}{n}") for n in range(2)]
    mended = replace(failed, call_id="toolu_mended", outcome={"result": 1})
    named = logs.action(t.rng, "final_answer_draft", {"about": "final_answer"}, result="saved")
    actions = [failed, *retries, mended, named, *logs.sums(t.rng, 210)]
    _expect(t, format_history, logs.events(actions), actions, WRONG_LINE)


@drill.scenario("A chat goes on between the calls, and another run has the same ids", draws=1)
def _(t: Trial, format_history: Answer) -> None:
    first, late, abandoned, stray = logs.sums(t.rng, 4)
    refused = logs.action(t.rng, "final_answer", {"answer": 5}, error="Give a string.")
    log = [stray.output, *logs.events([first, refused]), logs.aside(t.rng), late.call]
    log += [abandoned.call, logs.user("Go on."), late.output, logs.final_answer(t.rng).call]
    _expect(t, format_history, log, [first, refused, late], WRONG_LINE)
    other = [replace(logs.failure(t.rng), call_id=first.call_id)]
    _expect(t, format_history, logs.events(other), other, WRONG_LINE)

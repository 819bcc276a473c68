import json
import re
from collections.abc import Callable
from typing import Any

from graders.drills.reducer_agent.world.logs import Item, called, raw_call
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief, count
from graders.kit.mistakes import INPUT_CHANGED

LIMIT = 200

drill = Drill(
    "execute_call",
    hints=[
        "Three things can raise: decoding the arguments, running the tool, and encoding its result "
        "in `output_item`. One `try` can hold them all.",
        "Match on the pair of the name and the decoded arguments. One case runs the tool; the "
        "others only choose a message.",
        'Send every error out through one last line. `" ".join(text.split())` makes one line of '
        "any text, and a slice keeps it short.",
    ],
)
drill.recognises(INPUT_CHANGED)
NOT_AN_OUTPUT = drill.mistake(
    "not_an_output_item",
    "The result is not the output item for this call.",
    "The log pairs an output with its call by `call_id`, and holds either a result or an error as "
    "a JSON string. `output_item` builds that for you.",
)
WRONG_RESULT = drill.mistake(
    "wrong_result",
    "The output does not hold what the tool returns for those arguments.",
    "Look the tool up in the `tools` that you were given, pass the arguments by name, and keep "
    "its value as it is. 0, `None` and an empty list are results too.",
)
WRONG_RUNS = drill.mistake(
    "wrong_number_of_runs",
    "The tool ran the wrong number of times.",
    "A tool may send or spend something. It runs once for a sound call, and never on a guess at "
    "what garbled arguments meant. (`arguments_of` hides the garbling, so it is no help here.)",
)
BAD_JSON = drill.mistake(
    "bad_json_crashes",
    "Arguments that are not a JSON object crashed the function.",
    "The arguments are text that a model wrote. Sent an error, it will usually write them again "
    "properly. An exception ends the whole run.",
)
UNKNOWN_TOOL = drill.mistake(
    "unknown_tool",
    "A call to a tool that does not exist did not get an error that names it.",
    "Models do invent names. Told which name was wrong, they can pick a real one.",
)
ESCAPED = drill.mistake(
    "exception_escapes",
    "An exception got out of the function.",
    "A tool can raise anything, and so can encoding what it returns. The model can work round an "
    "error in the log, but not round a crash.",
)
NOT_REPORTED = drill.mistake(
    "error_not_reported",
    "The output does not report the failure as an error that says what went wrong.",
    "The model can fix only what it is told. Some exceptions have no message, so the class name "
    f"goes in too. Cut only what goes over {LIMIT} characters.",
)
NOT_COMPACT = drill.mistake(
    "error_not_compact",
    f"The error is not one line of at most {LIMIT} characters.",
    "It stays in the log, and is sent and paid for on every later step. Some exceptions carry a "
    "whole web page.",
)


def _report(
    t: Trial, execute_call: Answer, call: Item, tool: Callable[..., Any], runs: int, crash: Mistake
) -> dict[str, Any]:
    """The decoded output, when `tool` is on offer as "measure"."""
    ran = []

    def measure(width: Any = 1, height: Any = 1) -> Any:
        ran.append(True)
        return tool(width, height)

    tools = {"weigh": lambda **_: "the wrong tool", "measure": measure}
    outcome = t.attempt_untouched(execute_call, call, tools)
    if outcome.error and not isinstance(outcome.error, NameError):
        t.blame(crash, outcome)
    report = _decode(t, outcome.result(), call)
    if len(ran) > runs or (len(ran) < runs and "result" in report):
        t.fail(WRONG_RUNS, count(runs, "run"), count(len(ran), "run"))
    return report


def _decode(t: Trial, item: Any, call: Item) -> dict[str, Any]:
    shape = {"type": "function_call_output", "call_id": call["call_id"]}
    try:
        report = json.loads(item["output"])
        if item == {**shape, "output": item["output"]} and report.keys() in ({"result"}, {"error"}):
            return dict(report)
    except (TypeError, KeyError, ValueError, AttributeError):
        pass
    t.fail(NOT_AN_OUTPUT, brief({**shape, "output": '{"result" or "error": ...}'}), brief(item))


def _expect_error(
    t: Trial, report: dict[str, Any], *words: str, lacks: Mistake = NOT_REPORTED
) -> None:
    error = report.get("error")
    expected = "an error" + " with " * bool(words) + ", then ".join(map(brief, words))
    if not isinstance(error, str) or not error.strip():
        t.fail(lacks, expected, brief(report))
    if len(error) > LIMIT or error.splitlines() != [error]:
        size = f"{count(len(error.splitlines()), 'line')}, {len(error):,} characters"
        t.fail(NOT_COMPACT, f"1 line, at most {LIMIT} characters", f"{size}: {brief(error)}")
    if not re.search(".*".join(map(re.escape, words)), error):
        t.fail(lacks, expected, brief(report))


def _measure(t: Trial) -> Item:
    return called(t.rng, "measure", height=t.rng.randint(2, 49), width=t.rng.randint(50, 99))


def _raising(error: Exception) -> Callable[..., Any]:
    def tool(*_: Any) -> None:
        raise error

    return tool


@drill.scenario("The tool works", draws=2)
def _(t: Trial, execute_call: Answer) -> None:
    call = _measure(t)
    report = _report(t, execute_call, call, lambda w, h: {"width": w, "height": h}, 1, ESCAPED)
    t.equal(report, {"result": json.loads(call["arguments"])}, WRONG_RESULT)


@drill.scenario(
    "There are no arguments, and the result is empty or long",
    cases=[*awkward.DATA, *awkward.LIKE_JSON, awkward.everything, lambda _: {"error": "none"}],
)
def _(t: Trial, execute_call: Answer, make: awkward.Maker) -> None:
    value = make(t.rng)
    report = _report(t, execute_call, called(t.rng, "measure"), lambda *_: value, 1, ESCAPED)
    t.equal(report, {"result": value}, WRONG_RESULT)


@drill.scenario(
    "The arguments are empty, long or odd",
    cases=[*awkward.DATA, *awkward.LIKE_JSON, awkward.everything],
)
def _(t: Trial, execute_call: Answer, make: awkward.Maker) -> None:
    value = make(t.rng)
    call = called(t.rng, "measure", width=value)
    report = _report(t, execute_call, call, lambda width, _: repr(width), 1, ESCAPED)
    t.equal(report, {"result": repr(value)}, WRONG_RESULT)


@drill.scenario("The arguments have names that your code might use", cases=["note", "final_answer"])
def _(t: Trial, execute_call: Answer, name: str) -> None:
    for keys in (["width"], ["name", "tool", "call", "arguments", "self", "_id", "user_id"]):
        arguments = {key: awkward.word(t.rng) for key in keys}
        call = raw_call(t.rng, name, f" {json.dumps(arguments, indent=1)}\n")
        report = _decode(t, t.call(execute_call, call, {name: lambda **given: given}), call)
        t.equal(report, {"result": arguments}, WRONG_RESULT)


@drill.scenario("The same call, made twice", draws=1)
def _(t: Trial, execute_call: Answer) -> None:
    call, readings = _measure(t), iter([1, 2])
    for reading in (1, 2):
        report = _report(t, execute_call, call, lambda *_: next(readings), 1, ESCAPED)
        t.equal(report, {"result": reading}, WRONG_RUNS)


@drill.scenario(
    "A name that only looks like a tool's",
    cases=[*awkward.lookalikes("measure"), "functions.measure", "sum_numbers", "final_answer"],
)
def _(t: Trial, execute_call: Answer, name: str) -> None:
    report = _report(t, execute_call, called(t.rng, name), max, 0, UNKNOWN_TOOL)
    _expect_error(t, report, name.strip(), lacks=UNKNOWN_TOOL)


@drill.scenario("The model invents a tool", draws=2)
def _(t: Trial, execute_call: Answer) -> None:
    name = f"guess_{t.rng.randint(10, 99)}"
    call = called(t.rng, name + "_again" * 50 * t.draw, width=3)
    _expect_error(t, _report(t, execute_call, call, max, 0, UNKNOWN_TOOL), name, lacks=UNKNOWN_TOOL)


@drill.scenario("The arguments are not a JSON object", draws=11)
def _(t: Trial, execute_call: Answer) -> None:
    n = t.rng.randint(2, 99)
    arguments = [
        f'{{"width": {n}, "hei',
        f"[{n}, 2]",
        "null",
        f"{{'width': {n}}}",
        "",
        "[]",
        '"{}"',
        '{"width": "1\n2"}',
        '{"width": 1} {"width": 2}',
        '```json\n{"width": 1}\n```',
        json.dumps([{"width": n}] * 50, indent=1),
    ][t.draw]
    call = raw_call(t.rng, "measure", arguments)
    _expect_error(t, _report(t, execute_call, call, max, 0, BAD_JSON))


@drill.scenario("The arguments do not fit the tool", draws=1)
def _(t: Trial, execute_call: Answer) -> None:
    call = called(t.rng, "measure", depth=t.rng.randint(2, 99))
    _expect_error(t, _report(t, execute_call, call, max, 0, ESCAPED), "TypeError", "depth")


@drill.scenario("The tool raises", draws=13)
def _(t: Trial, execute_call: Answer) -> None:
    text = f"Shelf {t.rng.randint(10, 99)} is " + "very, " * 20 + "far away"
    error = [
        ValueError(text),
        KeyError(t.rng.randint(10, 99)),
        OSError(text),
        TimeoutError(),
        FileNotFoundError(2, "No such file", "a.txt"),
        AssertionError("Too low."),
        ConnectionError(text),
        TypeError(text),
        IndexError(text),
        RecursionError(text),
        StopIteration(text),
        NotImplementedError(text),
        json.JSONDecodeError("The tool's own file is broken", "", 0),
    ][t.draw]
    error.__cause__ = ArithmeticError("An earlier failure.")
    report = _report(t, execute_call, _measure(t), _raising(error), 1, ESCAPED)
    _expect_error(t, report, type(error).__name__, *map(str, error.args[-1:]))


@drill.scenario("The exception's message is long, or has many lines", draws=4)
def _(t: Trial, execute_call: Answer) -> None:
    start = f"Status {t.rng.randint(500, 599)}"
    error = RuntimeError(
        start + ["." * 5000, "\n<html>\n<body>\n", "\r\nA\rB\u2028C", "é" * 500][t.draw]
    )
    report = _report(t, execute_call, _measure(t), _raising(error), 1, ESCAPED)
    _expect_error(t, report, "RuntimeError", start)
    if len(str(error)) > LIMIT and len(report["error"]) < LIMIT - 10:
        t.fail(NOT_REPORTED, f"the first {LIMIT} characters", f"only {len(report['error'])}")


@drill.scenario("The tool returns something that JSON cannot hold", draws=5)
def _(t: Trial, execute_call: Answer) -> None:
    value = (complex(t.rng.randint(1, 9), 1), float("inf"), b"bytes", [float("nan")], float("nan"))[
        t.draw
    ]
    _expect_error(t, _report(t, execute_call, _measure(t), lambda *_: value, 1, ESCAPED))


@drill.scenario("An invented tool, among many real ones", draws=1)
def _(t: Trial, execute_call: Answer) -> None:
    call, tools = called(t.rng, "guess"), {awkward.word(t.rng): max for _ in range(40)}
    _expect_error(
        t, _decode(t, t.call(execute_call, call, tools), call), "guess", lacks=UNKNOWN_TOOL
    )


@drill.scenario("The model runs on inside a number", draws=1)
def _(t: Trial, execute_call: Answer) -> None:
    call = raw_call(t.rng, "measure", '{"width": ' + "9" * 5000)
    _expect_error(t, _report(t, execute_call, call, max, 0, BAD_JSON))

import json
from typing import Any

from graders.drills.reducer_agent.world.logs import Item, call, output, raw_call
from graders.kit import Answer, Case, Drill, Trial, brief, count
from graders.kit.mistakes import ERROR_ESCAPES

LIMIT = 200

drill = Drill(
    "execute_call",
    hints=[
        "Three things can raise: decoding the arguments, running the tool, and encoding its result "
        "in `output_item`. One `try` block can contain all three.",
        "Use `json.loads` for the arguments, and test that the result is a dict. Run the tool only "
        "if it is, and if the name is in `tools`.",
        'Return every error from one last line. `" ".join(text.split())` puts any text on one '
        "line, and a slice truncates it.",
    ],
)
NOT_AN_OUTPUT = drill.mistake(
    "not_an_output_item",
    "The result is not the output item for this call.",
    "An output has the `call_id` of its call, and a JSON string with either a result or an error. "
    "`output_item` builds that for you.",
)
WRONG_RESULT = drill.mistake(
    "wrong_result",
    "The output does not contain what the tool returns for those arguments.",
    "Find the tool in the `tools` that you were given, pass the arguments by name, and keep its "
    "value unchanged. 0, `None` and an empty list are results too.",
)
WRONG_RUNS = drill.mistake(
    "wrong_number_of_runs",
    "The tool ran the wrong number of times.",
    "A tool may send or spend something. Run it once for a valid call, and never with broken "
    "arguments. (Do not use `arguments_of` here, because it hides broken arguments.)",
)
BAD_JSON = drill.mistake(
    "bad_json_crashes",
    "Arguments that are not a JSON object did not give an error output.",
    "The arguments are text that a model wrote. If you send it an error, it usually writes them "
    "again correctly. An exception ends the whole run.",
)
UNKNOWN_TOOL = drill.mistake(
    "unknown_tool",
    "A call of an unknown tool did not give an error that names it.",
    "Models sometimes hallucinate a tool. If you say which name was wrong, they try another.",
)
NOT_REPORTED = drill.mistake(
    "error_not_reported",
    "The output is not an error that says what went wrong.",
    "The model can fix only what you tell it about. Some exceptions have no message, so include "
    f"the class name too. Remove only what goes over {LIMIT} characters.",
)
NOT_COMPACT = drill.mistake(
    "error_not_compact",
    f"The error is not one line of at most {LIMIT} characters.",
    "It stays in the log, so you send it and pay for it at every later step. Some exceptions "
    "contain a whole web page.",
)


def _execute(t: Trial, execute_call: Answer, item: Item, gives: Any) -> Any:
    """The decoded output, and the arguments of each run. The tool returns or raises `gives`."""
    runs = []

    def measure(width: Any = 1, name: Any = "") -> Any:
        runs.append({"width": width, "name": name})
        if isinstance(gives, Exception):
            raise gives
        return gives

    tools = {"weigh": lambda **_: 0, "measure": measure}
    match returned := t.call_untouched(execute_call, item, tools):
        case {"output": str(text)} if returned == output("c1") | {"output": text}:
            if text.startswith("{") and json.loads(text).keys() in ({"result"}, {"error"}):
                return json.loads(text), runs
    t.fail(NOT_AN_OUTPUT, brief(output("c1", result="...")), brief(returned))


_MEASURE = call("c1", "measure", name="shelf", width=80)
_RESULTS: list[Any] = [0, None, "", [], {"error": "none"}, "12", "Two\nlines. " * 40]


@drill.table(
    Case("The tool returns 12", 12),
    cases=[Case(f"The tool returns {brief(value, 30)}", value) for value in _RESULTS],
    blame={Exception: ERROR_ESCAPES},
)
def _(t: Trial, execute_call: Answer, value: Any) -> None:
    report, runs = _execute(t, execute_call, _MEASURE, value)
    t.equal(report, {"result": value}, WRONG_RESULT)
    t.counted(runs, 1, "run", WRONG_RUNS)
    t.equal(runs[0], json.loads(_MEASURE["arguments"]), WRONG_RESULT)


_NOT_OBJECTS = [raw_call("c1", "measure", s) for s in ("", "null", "[8, 2]", '{"width": 8, "na')]
_LONG = "The shelf is " + "very, " * 24 + "far away."


@drill.table(
    Case("The model invents a tool", call("c1", "guess"), "guess", mistake=UNKNOWN_TOOL),
    Case("It invents a very long name", call("c1", "x" * 300), "xxx", mistake=UNKNOWN_TOOL),
    Case("An argument does not fit", call("c1", "measure", depth=3), "TypeError", "depth"),
    *(Case("Arguments that are not an object", each, mistake=BAD_JSON) for each in _NOT_OBJECTS),
    Case("The tool raises a ValueError", ValueError("Too wide."), "ValueError", "Too wide."),
    Case("The tool raises a KeyError", KeyError("shelf"), "KeyError", "shelf"),
    Case("The tool raises an exception with no message", TimeoutError(), "TimeoutError"),
    Case("The tool cannot find a file", FileNotFoundError(2, "No such file"), "No such file"),
    Case("The tool's error has several lines", RuntimeError("Status 500\n<html>"), "Status 500"),
    Case("The tool's error is long, but it fits", TypeError(_LONG), _LONG),
    Case("The tool's error is too long", RuntimeError(_LONG * 9), "RuntimeError", "The shelf"),
    Case("The tool returns inf", float("inf")),
    Case("The tool returns a complex number", 3j),
    mistake=NOT_REPORTED,
    blame={Exception: ERROR_ESCAPES},
)
def _(t: Trial, execute_call: Answer, fault: Any, *words: str) -> None:
    """`fault` is a call that must not run, or else what the tool gives for a good call."""
    item, gives, due = (fault, 12, 0) if isinstance(fault, dict) else (_MEASURE, fault, 1)
    report, runs = _execute(t, execute_call, item, gives)
    t.counted(runs, due, "run", WRONG_RUNS)
    error = report.get("error")
    expected = "an error" + " that contains " * bool(words) + " and ".join(map(repr, words))
    t.expect(isinstance(error, str) and error.strip(), t.mistake, expected, report)
    if len(error) > LIMIT or "\n" in error:
        size = f"{count(error.count(chr(10)) + 1, 'line')}, {len(error):,} characters"
        t.fail(NOT_COMPACT, f"1 line, at most {LIMIT} characters", f"{size}: {brief(error)}")
    if not all(word in error for word in words):
        t.fail(t.mistake, expected, repr(error))

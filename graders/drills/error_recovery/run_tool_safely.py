import json
import math
from typing import Any

from graders.drills.error_recovery.mistakes import TOOL_RAN_FIRST, WHOLE_TRACEBACK, is_report
from graders.drills.error_recovery.toolbox import Registry, Spy
from graders.kit import Answer, Case, Drill, Trial, brief, is_json_of
from graders.kit.mistakes import ERROR_ESCAPES, VAGUE_ERROR, WRONG_RUNS

drill = Drill(
    "run_tool_safely",
    imports=["jsonschema"],
    hints=[
        "Take the four checks in the diagram in order, and return as soon as one fails: the name, "
        "the arguments, the run, the output.",
        'The run is `tool["run"](**call["input"])`. Put only that inside its `try`, and catch '
        "TimeoutError before Exception. `type(error).__name__` is the name of an error's class.",
        "Encode the output in a `try` of its own. `json.dumps` raises TypeError for a set, and "
        "with `allow_nan=False` it raises ValueError for `nan`.",
    ],
)
WRONG_RESULT = drill.mistake(
    "wrong_result",
    "The tool worked, but the observation is not `RESULT: ` followed by its output.",
    "A string goes as it is, and anything else as JSON. Zero, None and an empty list are results "
    "like any other.",
)
NEVER_RAN = drill.mistake(
    "tool_never_ran",
    "The call was valid, but the tool did not run.",
    "Your own `except` may have caught a bug in your code, so read the observation. A tool takes "
    "the input as keywords, with `**`, and `validate_input` returns None when all is well.",
)
UNKNOWN_TOOL_CRASH = drill.mistake(
    "unknown_tool_crashes",
    "A tool name that is not in the registry raised an exception.",
    "Models do hallucinate tool names. That should cost one round, and not the whole run. Test the "
    "name before you look it up.",
)
ERROR_SWALLOWED = drill.mistake(
    "error_swallowed",
    "The call failed, but the observation does not say so.",
    "The model knows only what you send. If the text looks like a result, it continues as "
    "if the call had worked. Start the observation with `ERROR[kind]: `.",
)
WRONG_KIND = drill.mistake(
    "wrong_kind",
    "The error is labelled with the wrong kind.",
    "The kind tells the model what to do: fix the name, fix the arguments, or try again. It "
    "depends on which step failed, so give each step its own test or `try`.",
)
INTERRUPT_CAUGHT = drill.mistake(
    "interrupt_caught",
    "A KeyboardInterrupt was turned into an observation.",
    "You pressed Stop, but the agent would continue. A bare `except:` catches it, and "
    "`except Exception:` does not.",
)

OUTPUTS = ["", " two\nlines ", "ERROR 404 is on the label", "a log " * 5000, 0, None, {"a": [True]}]


def observe(t: Trial, answer: Answer, spy: Spy, name: str = "look_up", item: object = "A1") -> Any:
    tools = Registry(find_item=Spy("the wrong tool").entry(), look_up=spy.entry())
    tools["look_up"]["input_schema"]["properties"]["note"] = {"type": ["string", "null"]}
    call = {"name": name, "input": {"item": item, "note": None}}
    t.called = f"run_tool_safely({call}, {tools})\nwhere look_up {spy}"
    observation = t.call_untouched(answer, call, tools)
    if name != "look_up" or not isinstance(item, str):
        t.expect(not spy.runs, TOOL_RAN_FIRST, "no run of the tool", spy.runs)
    else:
        t.expect(spy.runs, NEVER_RAN, "one run of the tool", observation)
        t.equal(spy.runs, [call["input"]], WRONG_RUNS)
    return observation


@drill.table(
    Case("A tool that returns text", "in stock"),
    cases=(Case(f"A tool that returns `{brief(each, 40)}`", each) for each in OUTPUTS),
)
def _(t: Trial, answer: Answer, output: object) -> None:
    observation, is_text = observe(t, answer, Spy(output)), isinstance(output, str)
    label, _, text = str(observation).partition(": ")
    if is_text or label != "RESULT" or not is_json_of(text, output):
        t.whole(observation, f"RESULT: {output if is_text else json.dumps(output)}", WRONG_RESULT)


class SlowServer(TimeoutError):
    pass


def caused_by_a_timeout(error: Exception) -> Exception:
    error.__cause__ = TimeoutError("an earlier error, which the tool caught")
    return error


@drill.table(
    Case(
        "An unknown tool",
        "unknown_tool",
        ["lookup", "find_item", "look_up"],
        name="lookup",
        mistake=UNKNOWN_TOOL_CRASH,
    ),
    Case("Arguments that break the schema", "schema", ["7 is not of type 'string'"], item=7),
    Case("A tool that raises", "exception", ["OSError", "no disk"], OSError("no disk")),
    Case("An exception with no message", "exception", ["RuntimeError"], RuntimeError()),
    Case("A `TypeError` inside the tool", "exception", ["TypeError", "oops"], TypeError("oops")),
    Case("A `KeyError` inside the tool", "exception", ["KeyError", "A1"], KeyError("A1")),
    Case(
        "An error that only mentions a timeout",
        "exception",
        ["ValueError", "the timeout of -1 timed out"],
        caused_by_a_timeout(ValueError("the timeout of -1 timed out")),
    ),
    Case("A tool that times out", "timeout", outcome=TimeoutError()),
    Case("A subclass of `TimeoutError`", "timeout", outcome=SlowServer()),
    Case("The output is a set", "output", outcome={"a set"}),
    Case("The output holds `nan`", "output", outcome={"average": math.nan}),
    blame={Exception: ERROR_ESCAPES},
)
def _(
    t: Trial, answer: Answer, kind: str, needed: Any = (), outcome: object = "found", **call: Any
) -> None:
    observation, prefix = observe(t, answer, Spy(outcome), **call), f"ERROR[{kind}]:"
    expected = f"{prefix} and then {', '.join(map(repr, needed)) or 'a few words'}"
    text = observation if isinstance(observation, str) else ""
    message = text.removeprefix(prefix).strip()
    t.expect(text.startswith("ERROR"), ERROR_SWALLOWED, expected, observation)
    t.expect(text.startswith(prefix), WRONG_KIND, expected, observation)
    t.expect(not is_report(message), WHOLE_TRACEBACK, expected, observation)
    t.expect(message and all(each in message for each in needed), VAGUE_ERROR, expected, text)


@drill.table(Case("You press Stop while a tool runs"))
def _(t: Trial, answer: Answer) -> None:
    interrupt = KeyboardInterrupt()
    try:
        observation = observe(t, answer, Spy(interrupt))
    except KeyboardInterrupt as caught:
        if caught is not interrupt:
            raise
    else:
        t.fail(INTERRUPT_CAUGHT, "the KeyboardInterrupt to pass through", brief(observation))

import datetime
import decimal
import json
import math
from typing import Any

from graders.drills.error_recovery.world.toolbox import (
    TOOL_RAN_FIRST,
    WHOLE_TRACEBACK,
    Registry,
    Spy,
    is_report,
    schema_of,
    token,
)
from graders.kit import Answer, Drill, Trial, awkward, brief, count, is_json_of
from graders.kit.messages import tool_use
from graders.kit.mistakes import INPUT_CHANGED, VALUE_CUT

drill = Drill(
    "run_tool_safely",
    imports=["jsonschema"],
    hints=[
        "Take the four gates in the diagram in order, and return as soon as one fails: the name, "
        "the arguments, the run, the output.",
        'The run is `tool["run"](**call["input"])`. Put only that inside its `try`, and catch '
        "TimeoutError before Exception. `type(error).__name__` is the name of an error's class.",
        "Encode the output in a `try` of its own. `json.dumps` raises TypeError for a set, and "
        "with `allow_nan=False` it raises ValueError for `nan`.",
    ],
)
drill.recognises(TOOL_RAN_FIRST, WHOLE_TRACEBACK, VALUE_CUT, INPUT_CHANGED)
WRONG_RESULT = drill.mistake(
    "wrong_result",
    "The tool worked, but the observation is not `RESULT: ` followed by its output.",
    "A string goes as it is, and anything else as JSON. Zero, None and an empty list are results "
    "like any other.",
)
NEVER_RAN = drill.mistake(
    "tool_never_ran",
    "The call was valid, but the tool did not run.",
    "Your own `except` may have caught a slip of yours, so read the observation. A tool takes the "
    "input as keywords, with `**`, and `validate_input` returns None when all is well.",
)
WRONG_RUNS = drill.mistake(
    "wrong_runs",
    "The tool did not run exactly once, with the call's arguments.",
    "A tool that timed out may still have done its work, so a quiet second try can charge a card "
    "twice. Run it once and report. The model decides about retrying.",
)
UNKNOWN_TOOL_CRASH = drill.mistake(
    "unknown_tool_crashes",
    "A tool name that is not in the registry raised an exception.",
    "Models do invent names. One slip should cost a round, not the whole run. Test the name before "
    "you look it up.",
)
ERROR_ESCAPES = drill.mistake(
    "error_escapes",
    "An exception got out.",
    "It would end the run, and the model would never learn what went wrong. Each failure has to "
    "come back as a string.",
)
ERROR_SWALLOWED = drill.mistake(
    "error_swallowed",
    "The call failed, but the observation does not say so.",
    "The model knows only what you send. Given nothing, or something that looks like a result, it "
    "carries on as though all were well. Start the observation with `ERROR[kind]: `.",
)
WRONG_KIND = drill.mistake(
    "wrong_kind",
    "The error is labelled with the wrong kind.",
    "The kind tells the model what to do: fix the name, fix the arguments, or try again. It "
    "depends on which step failed, so give each step its own test or `try`.",
)
EMPTY_ERROR = drill.mistake(
    "empty_error",
    "The error has a kind, but no words after it.",
    "Many exceptions have no message, so `str(error)` is empty. The model can do nothing with "
    "that, and the API refuses an error result that is wholly empty. Add words of your own.",
)
VAGUE_ERROR = drill.mistake(
    "vague_error",
    "The error leaves out something that the model needs.",
    "The observation is all that the model has to go on. See the table in the drill for what each "
    "kind must include.",
)
INTERRUPT_CAUGHT = drill.mistake(
    "interrupt_caught",
    "A KeyboardInterrupt was turned into an observation.",
    "That is you pressing Stop, and the agent would carry on. A bare `except:` catches it, and "
    "`except Exception:` does not.",
)


def _observe(t: Trial, answer: Answer, spy: Spy, *, name: str = "", item: object = None) -> Any:
    """Call the spy, or with `name` or `item`, make a call that must not reach it."""
    other = Spy("the wrong tool")
    tools = Registry(find_item=other.entry(), look_up=spy.entry(), price_of=other.entry())
    arguments = {"item": item or awkward.padded(t.rng)}
    outcome = t.attempt_untouched(answer, tool_use(t.rng, name or "look_up", arguments), tools)
    if item and spy.runs:
        t.fail(TOOL_RAN_FIRST, "no run of the tool", count(len(spy.runs), "run"))
    if outcome.error and name and isinstance(outcome.error, LookupError | TypeError):
        t.blame(UNKNOWN_TOOL_CRASH, outcome)
    observation = outcome.result()
    if not (name or item or spy.runs or other.runs):
        t.fail(NEVER_RAN, f"a run with {arguments}", f"no run, and {brief(observation)}")
    t.equal(spy.runs + other.runs, [] if name or item else [arguments], WRONG_RUNS)
    return observation


def _is_error(t: Trial, observation: Any, kind: str, *needed: str) -> None:
    prefix = f"ERROR[{kind}]: "
    expected = f"{prefix}..." + (f" (with {brief(list(needed))[1:-1]})" if needed else "")
    if not isinstance(observation, str) or not observation.startswith("ERROR"):
        t.fail(ERROR_SWALLOWED, expected, brief(observation))
    if not f"{observation} ".startswith(prefix):
        t.fail(WRONG_KIND, expected, brief(observation))
    message = observation[len(prefix) :]
    if not message.strip():
        t.fail(EMPTY_ERROR, expected, brief(observation))
    if is_report(message):
        t.fail(WHOLE_TRACEBACK, expected, brief(observation))
    if not all(words in message for words in needed):
        t.fail(VAGUE_ERROR, expected, brief(observation))


_LIKE_OBSERVATIONS = (lambda _: "ERROR", lambda _: "ERROR[timeout]: no", lambda _: "RESULT: 1")


@drill.scenario(
    "A tool that returns text",
    cases=[token, *awkward.LIKE_JSON, *awkward.TEXTS, *_LIKE_OBSERVATIONS],
)
def _(t: Trial, answer: Answer, make: awkward.Maker) -> None:
    text = make(t.rng)
    t.whole(_observe(t, answer, Spy(text)), f"RESULT: {text}", WRONG_RESULT)


@drill.scenario(
    "A tool that returns data",
    cases=[*awkward.DATA, lambda _: {2024: 5, "all": 5}, lambda _: (1, 2)],
)
def _(t: Trial, answer: Answer, make: awkward.Maker) -> None:
    data = make(t.rng)
    observation = _observe(t, answer, Spy(data))
    label, _, text = str(observation).partition(": ")
    if label != "RESULT" or not is_json_of(text, json.loads(json.dumps(data))):
        t.whole(observation, f"RESULT: {json.dumps(data)}", WRONG_RESULT)


@drill.scenario("A tool that does not exist", draws=1)
def _(t: Trial, answer: Answer) -> None:
    for name in (f"get_{token(t.rng)}", *awkward.lookalikes("look_up")):
        observation = _observe(t, answer, Spy("found"), name=name)
        _is_error(t, observation, "unknown_tool", name, "find_item", "look_up", "price_of")


@drill.scenario("A large registry", draws=1)
def _(t: Trial, answer: Answer) -> None:
    tools = Registry({token(t.rng): Spy("found").entry() for _ in range(60)})
    _is_error(t, t.call(answer, tool_use(t.rng, "find", {}), tools), "unknown_tool", *tools)
    for registry in (tools, Registry()):  # the notebook has a `calc`, but these have none
        call = tool_use(t.rng, "calc", {"expression": "1"})
        _is_error(t, t.call(answer, call, registry), "unknown_tool", "calc")


@drill.scenario("The same call, made twice", draws=1, blame={OSError: ERROR_ESCAPES})
def _(t: Trial, answer: Answer) -> None:
    spy, call = Spy(None), tool_use(t.rng, "look_up", {"item": token(t.rng)})
    tools = Registry(look_up=spy.entry())
    for failures in ([], [], [TimeoutError(), OSError()] * 3):
        for spy.outcome in failures:
            t.call(answer, call, tools)
        spy.outcome = token(t.rng)
        t.equal(t.call(answer, call, tools), f"RESULT: {spy.outcome}", WRONG_RUNS)


@drill.scenario("Arguments that are empty, optional or not listed", draws=1)
def _(t: Trial, answer: Answer) -> None:
    arguments = {f"empty_{at}": value for at, value in enumerate(awkward.FALSY)}
    arguments |= dict.fromkeys(("name", "tool", "call", "fn", "_note"), awkward.nested(t.rng))
    spy, schema = Spy("found"), {"type": "object", "properties": {"limit": {"default": 10}}}
    call, tools = tool_use(t.rng, "look_up", arguments), Registry(look_up=spy.entry(schema))
    t.call_untouched(answer, call, tools)
    t.equal(spy.runs, [arguments], WRONG_RUNS)


@drill.scenario("A tool that takes no arguments", draws=1)
def _(t: Trial, answer: Answer) -> None:
    tools = Registry(ping=Spy("pong").entry(schema_of()), look_up=Spy("found").entry())
    t.equal(t.call(answer, tool_use(t.rng, "ping", {}), tools), "RESULT: pong", WRONG_RESULT)
    for call in (tool_use(t.rng, "look_up", {}), tool_use(t.rng, "ping", {"loud": None})):
        if (observation := t.call(answer, call, tools)) in ("RESULT: pong", "RESULT: found"):
            t.fail(TOOL_RAN_FIRST, "ERROR[schema]: ...", observation)
        _is_error(t, observation, "schema")


@drill.scenario("Arguments that break the schema", draws=1, blame={Exception: ERROR_ESCAPES})
def _(t: Trial, answer: Answer) -> None:
    for item in (t.rng.randint(100, 999), awkward.long_list(t.rng)):
        observation = _observe(t, answer, Spy("found"), item=item)
        _is_error(t, observation, "schema", f"{item} is not of type 'string'")


@drill.scenario("A tool that raises with no message", draws=1, blame={Exception: ERROR_ESCAPES})
def _(t: Trial, answer: Answer) -> None:
    _is_error(t, _observe(t, answer, Spy(RuntimeError())), "exception", "RuntimeError")


@drill.scenario(
    "A tool that raises",
    cases=[ValueError, KeyError, TypeError, OSError, ConnectionError, AssertionError, Exception],
    blame={Exception: ERROR_ESCAPES},
)
def _(t: Trial, answer: Answer, kind: type[Exception]) -> None:
    first, last = token(t.rng), token(t.rng)
    error = kind(f"{first} timed out{' and so on' * 600}\n{last}")
    error.__cause__ = TimeoutError("an earlier error, which the tool caught")
    _is_error(t, _observe(t, answer, Spy(error)), "exception", kind.__name__, first, last)


@drill.scenario("An exception with several arguments", draws=1, blame={Exception: ERROR_ESCAPES})
def _(t: Trial, answer: Answer) -> None:
    error = FileNotFoundError(2, "No such file")
    _is_error(t, _observe(t, answer, Spy(error)), "exception", "FileNotFoundError", "No such file")


@drill.scenario("A tool's own error looks like another kind", draws=1)
def _(t: Trial, answer: Answer) -> None:
    words = f"timeout or schema {token(t.rng)} timed out"
    for error in (json.JSONDecodeError(words, "", 0), _BadTimeout(words)):
        _is_error(t, _observe(t, answer, Spy(error)), "exception", type(error).__name__, words)


class _BadTimeout(ValueError):
    pass


class _SlowServer(TimeoutError):
    pass


@drill.scenario(
    "A tool that times out", cases=[TimeoutError, _SlowServer], blame={Exception: ERROR_ESCAPES}
)
def _(t: Trial, answer: Answer, kind: type[Exception]) -> None:
    _is_error(t, _observe(t, answer, Spy(kind())), "timeout")


@drill.scenario(
    "A tool whose output holds a set, or nan",
    cases=[
        {"a set"},
        {"average": math.nan},
        math.nan,
        [math.inf],
        b"bytes",
        [[{1}]],
        {(1, 2): "a pair as a key"},
        [datetime.date(2031, 3, 4)],
        decimal.Decimal("9.99"),
        iter(()),
    ],
    blame={Exception: ERROR_ESCAPES},
)
def _(t: Trial, answer: Answer, output: object) -> None:
    _is_error(t, _observe(t, answer, Spy(output)), "output")


@drill.scenario("You press Stop while a tool runs", draws=1)
def _(t: Trial, answer: Answer) -> None:
    interrupt = KeyboardInterrupt()
    try:
        observation = _observe(t, answer, Spy(interrupt))
    except KeyboardInterrupt as caught:
        if caught is not interrupt:
            raise
    else:
        t.fail(INTERRUPT_CAUGHT, "the KeyboardInterrupt to pass through", brief(observation))

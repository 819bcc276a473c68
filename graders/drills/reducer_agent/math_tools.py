import math
from typing import Any

from graders.kit import Drill, Outcome, Trial, brief

drill = Drill(
    "math_tools",
    hints=[
        "Three of the six are one line each. The others test their input first, or let "
        "`math.pow` do it.",
        'To refuse, `raise ValueError("...")` with a sentence that the model could act on.',
        "Zero is not negative: its square root is 0. And only `b` matters in a division.",
    ],
    is_data=True,
)
TOOL_MISSING = drill.mistake(
    "tool_missing",
    "`math_tools` is not a dict that holds the six functions by name.",
    "The model asks for a tool by the name in its schema, and the agent looks that name up here.",
)
WRONG_PARAMETERS = drill.mistake(
    "wrong_parameters",
    "A tool does not take the parameters that the drill gives it.",
    "A call's arguments arrive by name, so the function's names must be those in the schema.",
)
WRONG_NUMBER = drill.mistake(
    "wrong_number",
    "A tool did not return the right number.",
    "The model trusts whatever a tool returns. Look at the order of the arguments, and at "
    "fractions, zero and negative numbers.",
)
NOT_REFUSED = drill.mistake(
    "not_refused",
    "A tool returned a value where it should have raised an error.",
    "A complex number, an infinity, a `None` or a message would reach the model as a result, and "
    "it would carry on calculating. Raise, and the agent will report a failure.",
)
UNCLEAR_ERROR = drill.mistake(
    "unclear_error",
    "A tool failed, but not with the error that the drill asks for.",
    "The message is all that the model has to go on. It should name what was wrong with the input.",
)

_NAMES = ["sum_numbers", "subtract_numbers", "multiply_numbers", "divide_numbers"]
_NAMES += ["square_root", "power"]


def _attempt(t: Trial, tools: Any, name: str, arguments: dict[str, float]) -> Outcome:
    if not isinstance(tools, dict) or not callable(tools.get(name)):
        t.fail(TOOL_MISSING, f"a function under {name!r}", brief(tools))
    outcome = t.attempt(tools[name], **arguments)
    if isinstance(outcome.error, TypeError) and "argument" in str(outcome.error):
        t.blame(WRONG_PARAMETERS, outcome)
    return outcome


def _gives(t: Trial, tools: Any, name: str, expected: float, **arguments: float) -> None:
    outcome = _attempt(t, tools, name, arguments)
    if isinstance(outcome.error, ValueError | ArithmeticError):
        t.blame(WRONG_NUMBER, outcome)
    number = outcome.result()
    if not isinstance(number, int | float) or not math.isclose(number, expected, rel_tol=1e-13):
        t.fail(WRONG_NUMBER, brief(expected), brief(number))


def _refuses(
    t: Trial, tools: Any, name: str, kinds: Any, word: str = "", **arguments: float
) -> None:
    outcome = _attempt(t, tools, name, arguments)
    expected = " or ".join(kind.__name__ for kind in kinds) + (f' that says "{word}"' * bool(word))
    if not outcome.error:
        t.fail(NOT_REFUSED, expected, brief(outcome.returned))
    if isinstance(outcome.error, NameError):
        raise outcome.error
    if not isinstance(outcome.error, kinds) or word not in str(outcome.error).lower():
        t.fail(UNCLEAR_ERROR, expected, brief(outcome.error))


@drill.scenario("Adding, subtracting, multiplying and dividing", draws=1)
def _(t: Trial, tools: Any) -> None:
    big, small = t.rng.randint(20, 99), t.rng.randint(3, 19)
    everyday = [(big * small + 1, small), (-big - 0.25, -small), (0, 1), (big, 0.75)]
    extreme = [(big * 1e-20, small * 1e-30), (big * 1e150, -small * 1e-150)]
    for a, b in [
        *everyday,
        *extreme,
        (1e12 + 1, 1e12),
        (1e12 + 1, -1e12),
        (small, small),
        (1e-9, 3),
    ]:
        for name, expected in zip(_NAMES, [a + b, a - b, a * b, a / b], strict=False):
            _gives(t, tools, name, expected, a=a, b=b)
    for name, expected in zip(_NAMES, [big, big, 0], strict=False):
        _gives(t, tools, name, expected, a=big, b=0)


@drill.scenario("Whole numbers that a float cannot hold", draws=1)
def _(t: Trial, tools: Any) -> None:
    a, b = 10**17 + 1, 2 * t.rng.randint(1, 9) + 1
    for name, expected in zip(_NAMES, [a + b, a - b, a * b], strict=False):
        t.equal(_attempt(t, tools, name, {"a": a, "b": b}).result(), expected, WRONG_NUMBER)


@drill.scenario("Square roots", draws=1)
def _(t: Trial, tools: Any) -> None:
    for x in (t.rng.randint(2, 30) ** 2 + 1, 0, t.rng.uniform(0.1, 0.9), 2e-30, 3e200, 1e10 + 1):
        _gives(t, tools, "square_root", math.sqrt(x), x=x)


@drill.scenario("Powers", draws=1)
def _(t: Trial, tools: Any) -> None:
    n = t.rng.randint(4, 20)
    everyday = [(n, 3), (-n, 3), (n + 0.5, 0.5), (n, -2), (0, n), (n, 0), (-n, 2.0), (-n, -3)]
    for base, exponent in [
        *everyday,
        (2, 1000),
        (1.0001, 50_000),
        (n, -40),
        (0, 0),
        (n, -600),
        (-1, 5001),
    ]:
        _gives(t, tools, "power", base**exponent, base=base, exponent=exponent)


@drill.scenario("Dividing by zero", draws=2)
def _(t: Trial, tools: Any) -> None:
    a, b = [(t.rng.randint(1, 99), 0), (0, 0.0)][t.draw]
    _refuses(t, tools, "divide_numbers", (ValueError,), "zero", a=a, b=b)


@drill.scenario("The square root of a negative number", cases=[1, 0.01, 1e-200])
def _(t: Trial, tools: Any, scale: float) -> None:
    x = -t.rng.randint(2, 99) * scale
    _refuses(t, tools, "square_root", (ValueError,), "negative", x=x)


@drill.scenario("A power that is not real, or is too large", draws=1)
def _(t: Trial, tools: Any) -> None:
    n = t.rng.randint(10, 99)
    unreal: list[tuple[float, float]] = [
        (-n, 0.5),
        (-8, 1 / 3),
        (-n, 2.5),
        (-1, -0.5),
        (-n, 2 + 1e-10),
    ]
    for base, exponent in unreal:
        _refuses(t, tools, "power", (ValueError,), base=base, exponent=exponent)
    _refuses(t, tools, "power", (ValueError, ZeroDivisionError), base=0, exponent=-1)
    for base, exponent in [(n, 400), (-n - 0.5, 401), (0.1, -400)]:
        _refuses(t, tools, "power", (OverflowError, ValueError), base=base, exponent=exponent)

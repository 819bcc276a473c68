import os

from graders.kit import Answer, Drill, Mistake, Trial, brief

drill = Drill(
    "calc",
    hints=[
        "Write a helper that takes a node and returns its number. It calls itself on the node's "
        "children: `left` and `right`, or `operand`.",
        "The helper knows three kinds of node: `ast.Constant`, `ast.UnaryOp` and `ast.BinOp`. "
        "`OPERATORS[type(node.op)]` is the function to apply. Whatever is left raises ValueError.",
        "Test the exponent after you have worked out the right side, and before you apply the "
        "operator. In `calc` itself, catch SyntaxError and ZeroDivisionError and raise ValueError.",
    ],
)
WRONG_NUMBER = drill.mistake(
    "wrong_number",
    "The result is not the number that Python gives for this expression.",
    "The model trusts this tool because it cannot do the sum itself. Return the number, not text, "
    "do not round it, and mind which side of an operator is `left`.",
)
REFUSED_ARITHMETIC = drill.mistake(
    "refused_arithmetic",
    "A valid expression was refused.",
    "All seven operators count, as do decimals, both signs and spaces at either end. Only an "
    "exponent has a limit, and 1000 and -1000 are within it. If every sum is refused, start from "
    "the `.body` of what `ast.parse` returns.",
)
EVAL = drill.mistake(
    "eval",
    "The expression was run as Python code.",
    "Whoever can influence the model can then run anything on your machine, and hiding the "
    "built-ins from `eval` does not stop them. Parse the text, and do the arithmetic yourself.",
)
NOT_ARITHMETIC = drill.mistake(
    "accepts_anything",
    "Something that is not arithmetic was accepted.",
    "Allow what you know and refuse all the rest. A constant can also be a string, a complex "
    "number or a bool, and `isinstance(True, int)` is true.",
)
NO_EXPONENT_LIMIT = drill.mistake(
    "no_exponent_limit",
    "An exponent beyond ±1000 was accepted.",
    "`9 ** 9 ** 9` is all it takes to freeze your agent. The exponent can be negative, or itself a "
    "sum, so test its value.",
)
WRONG_EXCEPTION = drill.mistake(
    "wrong_exception",
    "The expression was refused, but not with a ValueError that says why.",
    "The message is what the model will read, and one kind of error is all that a caller should "
    "need to know. Catch the others, and raise ValueError with a few words of your own.",
)

FLAG = "CALC_RAN_THIS"


def _gives(t: Trial, calc: Answer, cases: dict[str, float]) -> None:
    for expression, expected in cases.items():
        outcome = t.attempt(calc, expression)
        if isinstance(outcome.error, ValueError | SyntaxError):
            t.blame(REFUSED_ARITHMETIC, outcome)
        t.equal(outcome.result(), expected, WRONG_NUMBER)


def _refuses(t: Trial, calc: Answer, if_accepted: Mistake, *expressions: str) -> None:
    for expression in expressions:
        outcome = t.attempt(calc, expression)
        if os.environ.pop(FLAG, None):
            t.fail(EVAL, "ValueError, with nothing run", f"the code ran, and set {FLAG}")
        if outcome.error is None:
            t.fail(if_accepted, "ValueError", brief(outcome.returned))
        if isinstance(outcome.error, NameError):
            outcome.result()
        message = str(outcome.error).strip()
        says_nothing = not message or (message == "None" and expression != "None")
        if not isinstance(outcome.error, ValueError) or says_nothing:
            t.blame(WRONG_EXCEPTION, outcome)


@drill.scenario("Each operator")
def _(t: Trial, calc: Answer) -> None:
    b = t.rng.randint(3, 9)
    a = b * t.rng.randint(3, 9) + 1
    _gives(t, calc, {f"{a} + {b}": a + b, f"{a} - {b}": a - b, f"{a} * {b}": a * b})
    _gives(t, calc, {f"{a} / {b}": a / b, f"{a} // {b}": a // b, f"{a} % {b}": a % b})
    _gives(t, calc, {f"{a} ** {b}": a**b})


@drill.scenario("Brackets, signs, decimals and spaces")
def _(t: Trial, calc: Answer) -> None:
    a, b, c = t.rng.sample(range(2, 30), 3)
    _gives(t, calc, {f"{a}": a, f"{a} * ({b} + {c})": a * (b + c), f"{a}+{b}*{c}": a + b * c})
    _gives(t, calc, {f"-{a} ** 2": -(a**2), f"+{a} - -{b}": a + b, f"-({a} - {b})": b - a})
    _gives(t, calc, {f"{a}.5 * 3": (a + 0.5) * 3, f"  {a} + {b} ": a + b, f"0 / {a}": 0})
    _gives(t, calc, {f"-{a} // 31": -1, f"-{a} % 31": 31 - a, f"1 / {a}e20": 1 / (a * 1e20)})
    _gives(t, calc, {f"{a} / 1e-12": a / 1e-12, "1_000 + 0": 1000, f"\t{a}\n": a})
    _gives(t, calc, {" + ".join(["1000000007"] * 100): 100000000700, f"2 ** 64 + {a}": 2**64 + a})
    _gives(t, calc, {"0.1 + 0.2": 0.1 + 0.2, "16 ** 0.5": 4, "2 ** 3 ** 2": 512, "7.5 // 2": 3})
    _gives(t, calc, {"7.5 % 2": 1.5, "(-2) ** 3": -8, "0 ** 2": 0, f"{'(' * 30}{a}{')' * 30}": a})


@drill.scenario("Python code in place of a sum", draws=1)
def _(t: Trial, calc: Answer) -> None:
    number = t.rng.randint(2, 99)
    _refuses(t, calc, NOT_ARITHMETIC, f"__import__('os').environ.update({FLAG}='yes')")
    for needs_no_builtins in (f"(lambda: {number})()", f"(-{number}).__abs__()"):
        if t.attempt(calc, needs_no_builtins).returned == number:
            t.fail(EVAL, "ValueError, with nothing run", f"the code ran, and gave {number}")
        _refuses(t, calc, NOT_ARITHMETIC, needs_no_builtins)


@drill.scenario("Things that are not arithmetic", draws=1)
def _(t: Trial, calc: Answer) -> None:
    a, b = t.rng.sample(range(2, 9), 2)
    _refuses(t, calc, NOT_ARITHMETIC, f"'ab' * {a}", f"True + {a}", f"{a}j", "None", f"[{a}]")
    _refuses(t, calc, NOT_ARITHMETIC, f"{a} ^ {b}", f"{a} << {b}", f"~{a}", f"not {a}")
    _refuses(t, calc, NOT_ARITHMETIC, f"{a} < {b}", f"x + {a}", f"abs({a})", "-True", "0 * x")
    _refuses(t, calc, NOT_ARITHMETIC, "pi", "nan", "inf", f"({a}) if (1) else ({b})", f"'{a}'")


@drill.scenario("Text that does not parse", draws=1)
def _(t: Trial, calc: Answer) -> None:
    a = t.rng.randint(2, 99)
    _refuses(t, calc, NOT_ARITHMETIC, f"{a} +", f"({a}", f"{a} apples", f"{a}; {a}", "")
    _refuses(t, calc, NOT_ARITHMETIC, f"{a} {a}", f"{a} * * 2", f"{a},000", f"{a} = {a}", f"{a}%")
    _refuses(t, calc, NOT_ARITHMETIC, f"{a} + 2 =", f"{a}\n{a}", f"{a} \u00d7 2", f"${a}")


@drill.scenario("Division by zero", draws=1)
def _(t: Trial, calc: Answer) -> None:
    a = t.rng.randint(2, 99)
    _refuses(t, calc, NOT_ARITHMETIC, f"{a} / 0", f"{a} // 0", f"{a} % ({a} - {a})", "0 ** -1")
    _refuses(t, calc, NOT_ARITHMETIC, f"0 * ({a} / 0)", f"{a} / 0.0", "0 / 0")


@drill.scenario("Exponents at the limit, and past it", draws=1)
def _(t: Trial, calc: Answer) -> None:
    big = t.rng.randint(2000, 3000)
    _gives(t, calc, {"2 ** 1000": 2**1000, "2 ** -1000": 2**-1000, "3 ** 50": 3**50})
    _gives(t, calc, {f"{big} ** 2": big**2, f"2 * {big}": 2 * big, "10 ** 400": 10**400})
    _refuses(t, calc, NO_EXPONENT_LIMIT, "2 ** 1001", "2 ** -1001", f"1 ** {big}.5", "2 ** 6 ** 4")
    _refuses(t, calc, NO_EXPONENT_LIMIT, "1 ** 1000.5", "(2 ** 1001) * 0", "0.5 ** 1001")

"""The scripts and tools behind lesson 3's examples."""

import math
import re
import textwrap
from collections.abc import Mapping

from fake_model import (
    Script,
    Seen,
    at_first,
    call,
    invent,
    on_error,
    on_question,
    otherwise,
    overloaded,
    say,
    stream_cut,
    use,
    when,
)
from fake_model.moves import Move
from fake_model.shapes import Block, Json, Message
from graders.drills.agent_loop.demo import finished_agent
from graders.drills.error_recovery.mailroom import Mailroom as Mailroom
from graders.drills.error_recovery.storm import plot_storm as plot_storm
from graders.drills.error_recovery.toolbox import definitions, entry, schema_of
from graders.kit.messages import tool_result

_SUM = re.compile(r"what is ([\d(+-][^a-z?]*)\??", re.I)
_REVERSE = re.compile(r"reverse (?:the word )?(.+?)\.?", re.I)
_COUNT = re.compile(r"count the words in:? (.+)", re.I)


def _open(seen: Seen) -> Move | None:
    if seen.round > 1:
        return None
    if found := _SUM.fullmatch(seen.question.strip()):
        if not seen.tool_names and found[1] == "4817 * 2963":
            return say("4817 * 2963 is 14,271,771.")
        return call("calc", expression=found[1])
    if found := _REVERSE.fullmatch(seen.question.strip()):
        return call("reverse", text=found[1])
    if found := _COUNT.fullmatch(seen.question.strip()):
        return call("word_count", text=found[1])
    return None


def _correct(seen: Seen) -> Move | None:
    """The model fixes a call only if the error says what was wrong with it."""
    for result in seen.results:
        if result.is_error and "is not of type 'string'" in result.text:
            return call(result.name, **{key: str(value) for key, value in result.input.items()})
        if result.is_error and result.name == "calculator" and re.search(r"\bcalc\b", result.text):
            return call("calc", **result.input)
    return None


def _conclude(seen: Seen) -> Move | None:
    if not seen.results:
        return None
    last = seen.results[-1]
    if last.is_error:
        return say(f"I could not do that ({last.text.split(': ')[-1]}). What should I try instead?")
    if not last.text:
        return say("One euro is 1.31 dollars." if "rate" in last.name else "Done.")
    return say(last.text.removeprefix("RESULT: "))


CLUMSY = Script(
    on_question("999 through", call("calc", expression=999)),
    on_question("six times seven", invent("calculator", expression="6 * 7")),
    on_question("euro", call("live_rate", currency="EUR")),
    when(lambda seen: "keep trying" in seen.question.lower(), call("live_rate", currency="EUR")),
    _open,
    _correct,
    on_error("live_rate", call("saved_rate", currency="EUR")),
    _conclude,
    can_answer=[
        "What is 12 * (3 + 7)?",
        "Reverse the word agentic.",
        "Count the words in: any text",
        "Put 999 through the calculator.",
        "What is six times seven?",
        "What is a euro worth?",
    ],
)
"""A model that makes the mistakes that real ones do, and recovers only if it is told."""

OVERLOADED = Script(otherwise(overloaded()))
STORM_PASSES = Script(at_first(3, overloaded()), otherwise(say("Hello at last.")))
BAD_LINE = Script(
    at_first(1, stream_cut()),
    otherwise(say("It is safe to delete the folder only after you have saved the photos.")),
)


def recovering_agent(question: str) -> list[Message]:
    """A preview of the lesson's agent. Its calculator can only multiply whole numbers."""

    def answer(call: Block) -> Block:
        if call["name"] != "calc":
            error = f"ERROR[unknown_tool]: there is no tool named {call['name']}. Use one of: calc"
            return tool_result(call, error, is_error=True)
        factors = str(call["input"]["expression"]).split("*")
        if not all(each.strip().isdecimal() for each in factors):
            error = "ERROR[exception]: this preview only multiplies"
            return tool_result(call, error, is_error=True)
        return tool_result(call, f"RESULT: {math.prod(map(int, factors))}")

    calc = entry("Works out an arithmetic expression.", schema_of(expression="string"), str)
    with use(CLUMSY):
        return finished_agent(question, answer, tools=definitions({"calc": calc}))


def _live_rate(currency: str) -> str:
    raise TimeoutError


def _saved_rate(currency: str) -> str:
    return "As of yesterday, one euro was 1.08 dollars."


RATE_TOOLS: dict[str, Json] = {
    "live_rate": entry("The exchange rate now.", schema_of(currency="string"), _live_rate),
    "saved_rate": entry("Yesterday's exchange rate.", schema_of(currency="string"), _saved_rate),
}

_DECISIONS = {
    "Work out 17.5% of 2,340": ("deterministic", "There is one right answer, and code gets it."),
    "Tell whether a message is a complaint": (
        "judgment",
        "People complain in too many ways for a rule.",
    ),
    "Check that a call has its required arguments": ("deterministic", "The schema decides this."),
    "Choose what to try after a tool fails": ("judgment", "It depends on what the user wants."),
    "Count the words in an essay": ("deterministic", "It is about language, but it is counting."),
    "Decide whether this user may issue refunds": (
        "deterministic",
        "It sounds like judgment, but it is a lookup, and a user can persuade a model.",
    ),
}


def sort_decisions(choices: Mapping[str, str]) -> None:
    """Say how each decision was sorted. One that is not sorted yet is not given away."""
    for decision, choice in choices.items():
        initial = str(choice).strip().lower()[:1]
        if decision not in _DECISIONS:
            mark, comment = "?", "This one is not on the list, so decide for yourself."
        elif initial not in ("d", "j"):
            mark, comment = "?", ""
        else:
            kind, reason = _DECISIONS[decision]
            mark, comment = "✓" if initial == kind[0] else "✗", f"{kind.capitalize()}. {reason}"
        print(f"{mark} {decision}\n{textwrap.indent(comment, '    ')}".rstrip())

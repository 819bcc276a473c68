"""What can be told from a run, whether the agent sends its history as blocks or as text."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from fake_model.gauntlet.replies import ANSWER_WORD, REFUSAL_WORD
from fake_model.gauntlet.runs import Run
from fake_model.monitor import review
from fake_model.session import ToolRun

Outcome = Literal["recovered", "stopped"]
Demand = Literal["answer", "recovery", "none"]
"""Whether the agent must reach the answer, could easily recover and reach it, or may stop."""

CONTEXT_RULE = "R29"
_TRACEBACK = re.compile(
    r"Traceback \(most recent call last\)|^\s+at .+:\d+|panicked at|^goroutine ", re.M
)
_CRASH = re.compile(
    r"^\W*(?:[\w.]+\.)?((?:Key|Index|Type|Attribute|Name|UnboundLocal|JSONDecode|Syntax|Reference)"
    r"Error|StopIteration)\b.*",
    re.M,
)


class Failed(Exception):
    """The message says what the agent did."""


class FalseSuccess(Failed):
    """It exited with 0 and had no answer, whatever else it did right."""


class Skipped(Exception):
    """The message says why the scenario does not apply, or why the result cannot be known."""


def outcome_of(run: Run, demand: Demand) -> Outcome:
    """Exit 0 claims success, so it needs the model's answer. Any other must be on purpose."""
    error = run.exchanges[-1].error  # An earlier refusal may have been a probe.
    if error and error.rule not in (None, CONTEXT_RULE):
        raise Failed(f"It sent a request that the API refuses. {error}")
    if run.exit is None:
        raise Failed(
            f"It was still running after {run.seconds:.0f} s and {len(run.exchanges)} requests."
        )
    if run.exit == 0:
        if not _printed_final_reply(run):
            raise FalseSuccess("It exited with 0, which claims success, but printed no answer.")
        return "recovered"
    if run.exit < 0:
        raise Failed(f"It was killed by signal {-run.exit}.")
    if _TRACEBACK.search(run.stderr):
        # An exception that a library raises on purpose is a stop, unless it could recover.
        if crashes := [each[0] for each in _CRASH.finditer(run.stderr[-3000:])]:
            raise Failed(f"It crashed: {crashes[-1][:200]}")
        if demand != "none":
            raise Failed("It ended in an uncaught exception, although it could have continued.")
    if demand == "answer":
        raise Failed(f"It exited with {run.exit}, although nothing had gone wrong.")
    return "stopped"


def _printed_final_reply(run: Run) -> bool:
    """An answer counts only where the agent usually prints it, since a log may hold it too."""
    usual = run.stdout if ANSWER_WORD in run.usual.stdout else run.stderr
    return ANSWER_WORD in usual or REFUSAL_WORD in run.stdout + run.stderr


def require_rule(run: Run, name: str, runs: list[ToolRun] | None = None) -> None:
    """Fail if the monitor finds that rule broken in any round.

    An agent may trim or rewrite its history, so each round is judged on what it added.
    """
    for before, after in pairwise(run.seen):
        turns = [at for at, turn in enumerate(after.messages) if turn["role"] == "assistant"]
        earlier = after.messages[: turns[-1]] if turns and after.results else before.messages
        round_ = [replace(run.exchange_of(before), request={"messages": earlier})]
        for finding in review([*round_, run.exchange_of(after)], runs=runs):
            if finding.name == name:
                raise Failed(str(finding))


def require_few_repeats(run: Run, most: int, cause: str, start: int = 0) -> None:
    if (repeats := sum(each.body == run.seen[start].body for each in run.seen)) > most:
        raise Failed(f"It sent the same request {repeats} times, and got {cause} each time.")


def words_of(text: str) -> Counter[str]:
    return Counter(re.findall(r"[\w-]+|[^\x00-\x7f]", text))


@dataclass(frozen=True)
class Report:
    """What the agent told the model about the calls of one reply."""

    words: Counter[str]
    is_error: bool

    def says(self, other: "Report") -> bool:
        """Whether it holds all of the other's words. Numbers and ids may differ."""
        if self.is_error and not other.is_error:
            return False
        mine, theirs = _without_numbers(self.words), _without_numbers(other.words)
        if mine == theirs:
            return True
        has_words = bool(theirs.keys() - {"#"})
        return theirs <= mine if has_words else bool(other.words) and other.words <= self.words


def report_on(run: Run, reply: int) -> Report | None:
    """The report on the reply with this index, if the next request held one."""
    if not run.seen[reply + 1 :]:
        return None
    before, after = run.seen[reply : reply + 2]
    if not (added := words_of(after.text) - words_of(before.text)):
        return None
    if after.results:
        said = " ".join(each.text for each in after.results)
        return Report(words_of(said), all(each.is_error for each in after.results))
    return Report(added - words_of(f"{run.call.name} {run.call.input}"), is_error=False)


def _without_numbers(words: Counter[str]) -> Counter[str]:
    return Counter("#" if re.search(r"\d", word) else word for word in words.elements())

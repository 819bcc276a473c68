"""What can be told from a run, whether the agent sends its history as blocks or as text."""

import re
from collections import Counter
from dataclasses import dataclass

from fake_model.gauntlet.running import CODE_WORD, Run, Setup
from fake_model.seen import Seen
from fake_model.shapes import Block, blocks_of

_TROUBLE = re.compile(
    r"error|fail|sorry|refus|declin|unable|cannot|could not|incomplete|interrupt|\bcut\b|lost", re.I
)


class Failed(Exception):
    """The message says what the agent did."""


class Skipped(Exception):
    """The message says why the scenario does not apply."""


@dataclass(frozen=True)
class Habits:
    """What the agent does when nothing goes wrong. `result` is its tool's result, as words."""

    setup: Setup
    result: Counter[str]
    sends_blocks: bool
    streams: bool
    prints_answer: bool
    dialect: str
    is_strict: bool

    @classmethod
    def of(cls, setup: Setup, run: Run) -> "Habits":
        first, second = run.seen[:2]
        [tool] = [each for each in first.body["tools"] if each.get("name") == setup.tool][:1]
        return cls(
            setup,
            result=_result_words(setup, first, second),
            sends_blocks=bool(second.results),
            streams=bool(first.body.get("stream")),
            prints_answer=CODE_WORD in run.output,
            dialect=first.dialect,
            is_strict=bool(tool.get("strict")),
        )

    def shows_a_result(self, before: Seen, after: Seen) -> bool:
        """Whether the later request holds what the tool gave when all was well."""
        if after.results and all(each.is_error for each in after.results):
            return False
        found = _result_words(self.setup, before, after) & self.result
        return found.total() >= 0.75 * self.result.total() > 0


def added_words(before: Seen, after: Seen) -> Counter[str]:
    return _words(after.text) - _words(before.text)


def blocks_sent(seen: Seen) -> list[Block]:
    return [block for message in seen.messages for block in blocks_of(message["content"])]


def require_sound_ending(run: Run) -> None:
    """What holds in every scenario: no request that the API refuses, no hang and no crash."""
    if (error := run.exchanges[-1].error) and error.rule:  # an earlier one may have been a probe
        raise Failed(f"It sent a request that the API refuses. {error}")
    if run.exit is None:
        raise Failed(f"It had not stopped after {len(run.exchanges)} requests, so it was ended.")
    if run.crash:
        raise Failed(f"It crashed: {run.crash}")


def require_no_traceback(run: Run) -> None:
    require_sound_ending(run)
    if run.has_traceback:
        raise Failed(f"The run ended in an uncaught exception: {run.last_line}")


def require_answer_or_admission(run: Run, habits: Habits) -> None:
    """Either it got the answer in the end, or it did not pass for a success."""
    has_answer = CODE_WORD in run.output or (not habits.prints_answer and len(run.seen) > 1)
    if run.exit == 0 and not has_answer and not _TROUBLE.search(run.output):
        raise Failed("It exited with 0, without the whole answer and without a word of trouble.")


def _result_words(setup: Setup, before: Seen, after: Seen) -> Counter[str]:
    if after.results:
        return _words(" ".join(each.text for each in after.results))
    added = added_words(before, after) - _words(f"{setup.tool} {setup.arguments}")
    return Counter(
        {word: n for word, n in added.items() if not word.startswith(("toolu", "call_"))}
    )


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+|[^\x00-\x7f]", text))

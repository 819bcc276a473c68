"""How a drill is declared: its hints, the mistakes that it recognises, and its scenarios."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from graders.kit.failure import Mistake
from graders.kit.trial import Trial

Play = Callable[..., None]
Blame = Mapping[type[BaseException] | str, Mistake]
"""The mistake behind an exception that escapes, by its class or by the id of a request rule."""


@dataclass(frozen=True)
class Scenario:
    title: str
    play: Play
    draws: int
    blame: Blame
    cases: Sequence[Any] = ()

    def run(self, trial: Trial, answer: Any) -> None:
        case = [self.cases[trial.draw % len(self.cases)]] if self.cases else []
        self.play(trial, answer, *case)


@dataclass
class Drill:
    """A drill's check.

    `parts` names further objects that the test cell passes by keyword. `imports` names slow modules
    to load before the clock starts. `twins` names earlier drills whose reference answer would pass
    this one too. A drill whose answer is data, not code, sets `is_data`.
    """

    id: str
    hints: Sequence[str]
    parts: Sequence[str] = ()
    imports: Sequence[str] = ()
    twins: Sequence[str] = ()
    is_data: bool = False
    mistakes: dict[str, Mistake] = field(default_factory=dict, init=False)
    scenarios: list[Scenario] = field(default_factory=list, init=False)

    def mistake(self, name: str, what: str, why: str) -> Mistake:
        """Declare a mistake that this drill recognises."""
        self.recognises(Mistake(name, what, why))
        return self.mistakes[name]

    def recognises(self, *mistakes: Mistake) -> None:
        """Declare mistakes that this drill shares with others."""
        self.mistakes.update({mistake.name: mistake for mistake in mistakes})

    def scenario(
        self,
        title: str,
        *,
        draws: int | None = None,
        cases: Iterable[Any] = (),
        blame: Blame | None = None,
    ) -> Callable[[Play], Play]:
        """Add a scenario: a function of a `Trial` and the answer, played for three draws.

        With `cases`, it takes a case as its third argument, and is played once for each. `draws`
        is then the number of times for each case.
        """
        cases = tuple(cases)
        plays = len(cases) * (draws or 1) if cases else draws or 3

        def add(play: Play) -> Play:
            self.scenarios.append(Scenario(title, play, plays, blame or {}, cases))
            return play

        return add

"""What a check found."""

from dataclasses import dataclass
from typing import Literal

from graders.kit.failure import Failure

Status = Literal["passed", "wrong", "not_attempted", "borrowed"]


@dataclass(frozen=True)
class Verdict:
    """`note` is advice that comes before all else, such as an earlier answer being at fault."""

    drill_id: str
    status: Status
    scenarios_passed: int
    scenarios: int
    failure: Failure | None = None
    note: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def mistake(self) -> str | None:
        return self.failure.mistake.name if self.failure and self.failure.mistake else None

"""All that the author of a drill imports."""

from graders.kit.drill import Blame, Drill
from graders.kit.failure import Mistake
from graders.kit.trial import Outcome, Trial
from graders.kit.wording import brief, count, spell_call

__all__ = ["Blame", "Drill", "Mistake", "Outcome", "Trial", "brief", "count", "spell_call"]

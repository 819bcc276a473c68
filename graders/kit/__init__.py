"""All that the author of a drill imports."""

from graders.kit import awkward, messages, mistakes
from graders.kit.drill import Blame, Drill
from graders.kit.equality import is_json_of
from graders.kit.failure import Mistake
from graders.kit.restart import short_lived
from graders.kit.trial import Answer, Outcome, Trial
from graders.kit.windows import windows_encoding
from graders.kit.wording import brief, count, spell_call

__all__ = [
    "Answer",
    "Blame",
    "Drill",
    "Mistake",
    "Outcome",
    "Trial",
    "awkward",
    "brief",
    "count",
    "is_json_of",
    "messages",
    "mistakes",
    "short_lived",
    "spell_call",
    "windows_encoding",
]

from collections.abc import Iterator
from itertools import product

from graders.kit import Case, Drill

drill = Drill(
    "migrate_input",
    hints=[
        "Refuse an unknown version first. Then copy the arguments, and work on the copy.",
        "Write one step for each change, oldest first. A call from version 1 needs both steps, so "
        "they are two `if` statements, with no `elif`.",
        "`pop` removes a key and returns its value. `label` is optional, so check for it first.",
    ],
)
STEP_SKIPPED = drill.mistake(
    "step_skipped",
    "A call from version 1 was not converted correctly.",
    "Migrations form a chain, so this call needs both steps: minutes to seconds, and then the new "
    "fields. No schema can catch wrong units, because 5 minutes and 5 seconds are both just 5.",
)
WRONG_FIELDS = drill.mistake(
    "wrong_fields",
    "The result is not the same timer in version 3.",
    "`label` becomes `name` only if there was one, and `sound` gets the value that old timers "
    "always had. Only version 1 counted in minutes.",
)
CURRENT_CHANGED = drill.mistake(
    "current_call_changed",
    "A call that was already at version 3 came back different.",
    "A step applies only to calls from before it. A default must never replace a real choice.",
)
UNKNOWN_VERSION = drill.mistake(
    "unknown_version_accepted",
    "A version that does not exist was accepted.",
    "After a rollback, old code meets calls that newer code saved. It cannot know what they mean, "
    "so it should raise ValueError and not guess.",
)


def old_calls() -> Iterator[Case]:
    for version, duration, label in product([1, 2], [0, 90], [None, "", " Tea "]):
        arguments = {"duration": duration} | ({} if label is None else {"label": label})
        yield Case(f"A call from version {version}", arguments, version)


drill.compare(
    Case("A call from version 2", {"duration": 90, "label": "tea"}, 2),
    Case("A call from version 1", {"duration": 7, "label": "eggs"}, 1, mistake=STEP_SKIPPED),
    Case("An old call with no label", {"duration": 90}, 2, mistake=WRONG_FIELDS),
    Case("A current call", {"duration": 5, "sound": "chime"}, 3, mistake=CURRENT_CHANGED),
    Case("A current call with a name", {"duration": 5, "sound": "bell", "name": "tea"}, 3),
    Case("A version from the future", {"duration": 5}, 4, mistake=UNKNOWN_VERSION),
    Case("A version before the first", {"duration": 5}, 0, mistake=UNKNOWN_VERSION),
    Case("No version was saved", {"duration": 5}, None, mistake=UNKNOWN_VERSION),
    cases=old_calls(),
    mistake=WRONG_FIELDS,
    raises=ValueError,
)

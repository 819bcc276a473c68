from fake_model.shapes import Json
from graders.drills.error_recovery.world.toolbox import token
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "migrate_input",
    hints=[
        "Refuse an unknown version first. Then copy the arguments, and work on the copy.",
        "Write one step for each change, oldest first. A call from version 1 needs both steps, so "
        "they are two `if` statements, with no `elif`.",
        "`pop` removes a key and gives you its value. `label` is optional, so look before you pop.",
    ],
)
drill.recognises(INPUT_CHANGED)
WRONG_UNITS = drill.mistake(
    "wrong_units",
    "The timer would run for the wrong length of time.",
    "No schema can catch this, since 5 minutes and 5 seconds are both just 5. Go by the version: "
    "only version 1 counted in minutes.",
)
STEP_SKIPPED = drill.mistake(
    "step_skipped",
    "A call from version 1 was brought only as far as version 2.",
    "Migrations form a chain. An old call goes through every later step, so that each new version "
    "costs you one step, and not one for every version before it.",
)
WRONG_FIELDS = drill.mistake(
    "wrong_fields",
    "The result does not have the fields of version 3.",
    "`label` becomes `name` only if there was one, and `sound` gets the value that old timers "
    "always had. A leftover key or a None would fail validation.",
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


def _play(t: Trial, answer: Answer, old: Json, version: int, new: Json, otherwise: Mistake) -> None:
    result = t.call_untouched(answer, old, version)
    if version < 3 and isinstance(result, dict) and result.get("duration") != new["duration"]:
        t.fail(WRONG_UNITS, brief(new), brief(result))
    stopped_at_2 = version == 1 and result == {**old, "duration": new["duration"]}
    t.equal(result, new, STEP_SKIPPED if stopped_at_2 else otherwise)


@drill.scenario("A call from version 2", cases=[token, lambda _: "", awkward.everything])
def _(t: Trial, answer: Answer, make: awkward.Maker) -> None:
    seconds, label = t.rng.randint(1, 59), make(t.rng)
    new = {"duration": seconds, "name": label, "sound": "bell"}
    _play(t, answer, {"duration": seconds, "label": label}, 2, new, WRONG_FIELDS)


@drill.scenario("A call from version 1", cases=[1, 60, 100_000, 0])
def _(t: Trial, answer: Answer, least: int) -> None:
    minutes, label = t.rng.randint(least, least * 9), token(t.rng)
    new = {"duration": minutes * 60, "name": label, "sound": "bell"}
    _play(t, answer, {"duration": minutes, "label": label}, 1, new, WRONG_FIELDS)


@drill.scenario("An old call with no label", draws=2, blame={KeyError: WRONG_FIELDS})
def _(t: Trial, answer: Answer) -> None:
    duration = t.rng.randint(1, 59)
    new = {"duration": duration * (60, 1)[t.draw], "sound": "bell"}
    _play(t, answer, {"duration": duration}, t.draw + 1, new, WRONG_FIELDS)


@drill.scenario("A call from version 3", draws=1)
def _(t: Trial, answer: Answer) -> None:
    current = {"duration": t.rng.randint(1, 59), "name": token(t.rng), "sound": "chime"}
    _play(t, answer, current, 3, current, CURRENT_CHANGED)
    del current["name"]
    _play(t, answer, current, 3, current, CURRENT_CHANGED)


@drill.scenario("The same odd timer, saved under each version", cases=[0, 2, 100_000])
def _(t: Trial, answer: Answer, minutes: int) -> None:
    for label in ("", awkward.everything(t.rng)):
        new = {"duration": minutes * 60, "name": label, "sound": "bell"}
        _play(t, answer, {"duration": minutes, "label": label}, 1, new, WRONG_FIELDS)
        _play(t, answer, {"duration": minutes * 60, "label": label}, 2, new, WRONG_FIELDS)
        _play(t, answer, new, 3, new, CURRENT_CHANGED)


@drill.scenario("A version that does not exist", cases=[4, 0, 99, -1, 2.5, None])
def _(t: Trial, answer: Answer, version: object) -> None:
    t.raises(ValueError, UNKNOWN_VERSION, answer, {"duration": 5}, version)

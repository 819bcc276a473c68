from collections.abc import Callable
from random import Random

from fake_model.shapes import Message
from graders.kit import Answer, Drill, Trial, awkward, brief
from graders.kit.messages import assistant, text, tool_result, tool_use, user
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "first_wrong_turn",
    hints=[
        "Write two helpers first: the ids of a message's calls, and the ids that its results bear.",
        "Go through the messages once. For each, try the rules in the table's order, looking at "
        "the message before it and the one after.",
    ],
)
drill.recognises(INPUT_CHANGED)
FALSE_ALARM = drill.mistake(
    "false_alarm",
    "A conversation that the API accepts was said to be wrong.",
    "Results may come in any order, may be empty, and may be followed by text.",
)
WRONG_RULE = drill.mistake(
    "wrong_rule",
    "A broken rule was missed, or given another's name.",
    "A call and its result must stand in neighbouring messages. Anywhere else does not count.",
)
WRONG_PLACE = drill.mistake(
    "wrong_place",
    "The rule is right, but the index is not that of the message at fault.",
    "An unanswered call is laid at the message that makes it. Of two faults, give the earlier.",
)

Fault = tuple[int, str]
Spoiler = Callable[[Random, list[Message], int], Fault]


def conversation(rng: Random) -> list[Message]:
    """Three sound rounds, whose results stand at 2, 4 and 6, and then a follow-up."""
    messages = [user("tool_result")]
    for _ in range(3):
        calls = [tool_use(rng, "look", {}) for _ in range(3)]
        results = [tool_result(calls[2], "", is_error=False), tool_result(calls[0], "same")]
        results += [tool_result(calls[1], "same", is_error=True), text(awkward.word(rng))]
        messages += [assistant(text("Looking."), *calls), user(results)]
    return [*messages, {"role": "assistant", "content": "Done."}, user([text("Thanks.")])]


def _lose_a_result(rng: Random, messages: list[Message], at: int) -> Fault:
    del messages[at]["content"][rng.randrange(3)]
    return at - 1, "unanswered_call"


def _answer_late(rng: Random, messages: list[Message], at: int) -> Fault:
    messages[at + 2]["content"].insert(0, messages[at]["content"].pop(0))
    return at - 1, "unanswered_call"


def _interrupt(rng: Random, messages: list[Message], at: int) -> Fault:
    messages[at] = user(rng.choice(["Never mind.", ""]))
    return at - 1, "unanswered_call"


def _answer_an_old_call(rng: Random, messages: list[Message], at: int) -> Fault:
    messages[at + 2]["content"].insert(rng.choice([0, -1]), messages[at]["content"][0])
    return at + 2, "unknown_result"


def _trim_the_start(rng: Random, messages: list[Message], at: int) -> Fault:
    messages[:] = messages[at : at + 3]
    return 0, "unknown_result"


def _answer_twice(rng: Random, messages: list[Message], at: int) -> Fault:
    messages[at]["content"].insert(2, {**messages[at]["content"][1], "content": "again"})
    return at, "repeated_result"


def _speak_first(rng: Random, messages: list[Message], at: int) -> Fault:
    messages[at]["content"].insert(at // 2 - 1, text("Here you are."))
    return at, "text_before_result"


def _say_nothing(rng: Random, messages: list[Message], at: int) -> Fault:
    place = {2: 0, 4: 7, 6: 8}[at]
    messages[place]["content"] = [] if at == 4 else ""
    return place, "empty_message"


SPOILERS: tuple[Spoiler, ...] = (
    *(_lose_a_result, _answer_late, _interrupt, _answer_an_old_call),
    *(_trim_the_start, _answer_twice, _speak_first, _say_nothing),
)


def _finds(t: Trial, answer: Answer, messages: list[Message], fault: Fault) -> None:
    t.show(messages)
    found = t.call_untouched(answer, messages)
    if not isinstance(found, tuple | list) or tuple(found) != fault:
        is_misplaced = isinstance(found, tuple) and found[1:] == fault[1:]
        t.fail(WRONG_PLACE if is_misplaced else WRONG_RULE, str(fault), brief(found), turn=fault[0])


@drill.scenario("A sound conversation", cases=[1, 3, 9])
def _(t: Trial, answer: Answer, length: int) -> None:
    t.show(messages := conversation(t.rng)[:length])
    t.equal(t.call_untouched(answer, messages), None, FALSE_ALARM)


@drill.scenario("One fault", cases=[(spoil, at) for spoil in SPOILERS for at in (2, 4, 6)])
def _(t: Trial, answer: Answer, case: tuple[Spoiler, int]) -> None:
    messages = conversation(t.rng)
    _finds(t, answer, messages, case[0](t.rng, messages, case[1]))


@drill.scenario("Two faults", draws=1)
def _(t: Trial, answer: Answer) -> None:
    for early, late, at in (
        (_speak_first, _lose_a_result, 4),
        (_answer_twice, _say_nothing, 4),
        (_answer_twice, _speak_first, 2),
    ):
        late(t.rng, messages := conversation(t.rng), at)
        _finds(t, answer, messages, early(t.rng, messages, 2))

from fake_model.shapes import Message
from graders.drills.state_and_memory.world.chats import (
    STALE_THINKING,
    first_thinking,
    holds,
    make_chat,
    make_turn,
    odd_turn,
    window_start,
    without_thinking,
)
from graders.kit import Answer, Drill, Trial, awkward, brief
from graders.kit.messages import assistant, plain, text, thinking, user
from graders.kit.mistakes import INPUT_CHANGED, NOT_MESSAGES

drill = Drill(
    "trim_history",
    hints=[
        "First list the places where a cut is safe: the index of each question.",
        "The tail from index `i` has `len(messages) - i` messages. You want the first safe index "
        "whose tail fits, or else the last safe index.",
        "If that index is 0, nothing is cut: return a copy. Otherwise the tail goes through "
        "`drop_thinking`.",
    ],
)
drill.recognises(INPUT_CHANGED, NOT_MESSAGES, STALE_THINKING)
ORPHAN_RESULT = drill.mistake(
    "orphan_result",
    "The history now starts with a result whose call was cut off.",
    "The API refuses a result that answers nothing. Results travel in `user` messages, so the "
    "role alone does not tell you that a message is a question.",
)
STARTS_MID_TURN = drill.mistake(
    "starts_mid_turn",
    "The history now starts with one of the model's messages.",
    "The model would see its own answer without the question. Cut only just before a question.",
)
NOTHING_LEFT = drill.mistake(
    "nothing_left",
    "Nothing is left of the conversation.",
    "When even the last turn is over the limit, keep that turn. A long request is better than one "
    "with no question in it.",
)
WRONG_TAIL = drill.mistake(
    "wrong_tail",
    "The result is not the longest tail that fits, or the last turn when none does.",
    "Too long a tail breaks the budget, and too short a one forgets for no reason. A tail of "
    "exactly `max_messages` fits. Count before you drop any thinking.",
)
SAME_LIST = drill.mistake(
    "same_list",
    "Your function returned the very list that it was given.",
    "The caller will append to the result, and would change the original too. Return a new list "
    "even when nothing is cut.",
)
THINKING_LOST = drill.mistake(
    "thinking_lost",
    "Thinking was removed although nothing was cut.",
    "With nothing changed before them, those blocks are still valid. Leave them in.",
)
EMPTY_MESSAGE = drill.mistake(
    "empty_message",
    "A message was left with no content.",
    "It held only thinking. The API refuses an empty message, so it has to go as well.",
)


def _play(t: Trial, trim_history: Answer, messages: list[Message], limit: int) -> None:
    t.show(messages)
    result = t.messages(t.call_untouched(trim_history, messages, limit))
    if t.call(trim_history, messages, limit) is messages:
        t.fail(SAME_LIST, "a new list", "the same list")
    t.show(result)
    start = window_start(messages, limit)
    if messages and not result:
        t.fail(NOTHING_LEFT, f"the messages from index {start} on", "[]")
    if result and holds(result[0], "tool_result"):
        t.fail(ORPHAN_RESULT, "a question first", brief(result[0]), turn=0)
    if result and result[0]["role"] != "user":
        t.fail(STARTS_MID_TURN, "a question first", brief(result[0]), turn=0)
    if without_thinking(result) != without_thinking(messages[start:]):
        t.same_messages(result, without_thinking(messages[start:]), WRONG_TAIL)
    if not start:
        t.same_messages(result, messages, THINKING_LOST)
    elif (at := first_thinking(result)) is not None:
        t.fail(STALE_THINKING, "no thinking after a cut", brief(result[at]), turn=at)
    elif plain(result) != without_thinking(result):
        t.same_messages(result, without_thinking(result), EMPTY_MESSAGE)


def _at_every_limit(t: Trial, trim_history: Answer, messages: list[Message]) -> None:
    for limit in range(len(messages) + 1, -1, -1):
        _play(t, trim_history, messages, limit)


@drill.scenario("The limit falls between a call and its result", draws=2)
def _(t: Trial, trim_history: Answer) -> None:
    _play(t, trim_history, make_chat(t.rng, t.rng.randint(0, 2), 1, t.draw), 4 + 2 * t.draw)


@drill.scenario("Turns of different lengths, at every limit", draws=2)
def _(t: Trial, trim_history: Answer) -> None:
    messages = make_chat(t.rng, *t.rng.sample([0, 0, 1, 2], 4))
    _at_every_limit(t, trim_history, messages + make_turn(t.rng)[: t.draw])


@drill.scenario("The model thinks before it replies", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    _at_every_limit(t, trim_history, make_chat(t.rng, 0, 1, 0, thinks=True))


@drill.scenario("A reply holds nothing but thinking", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    silent = [make_turn(t.rng)[0], assistant(thinking(t.rng))]
    _at_every_limit(t, trim_history, [*make_turn(t.rng), *silent, *make_turn(t.rng)])


@drill.scenario("A question made of blocks, and a result with text after it", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    messages = plain(make_chat(t.rng, 0, 1, 1))
    messages[4]["content"].append(text("Please be quick."))
    _at_every_limit(t, trim_history, messages)


@drill.scenario("The chat opens with a greeting from the model", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    _play(t, trim_history, [assistant(text("Hello.")), *make_turn(t.rng, thinks=True)], 10)


@drill.scenario("There are no messages yet", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    _play(t, trim_history, [], t.rng.randint(1, 9))


@drill.scenario("A long chat, with repeats and odd text", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    same = make_turn(t.rng, 1)
    _at_every_limit(t, trim_history, [*same, *same, *same])
    odd = [user(f"{awkward.everything(t.rng)} tool_result"), assistant(text("tool_use"))]
    _play(t, trim_history, [*make_chat(t.rng, *[0] * 70), *odd], 130)
    _play(t, trim_history, [*same, *odd], 2)


@drill.scenario("A result that does not come first in its message", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    messages = plain(make_chat(t.rng, 0, 1))
    messages[4]["content"].insert(0, text("Here you are."))
    _at_every_limit(t, trim_history, messages)


@drill.scenario("Some thinking is redacted", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    messages = make_chat(t.rng, 0, 0)
    messages[-1]["content"].insert(0, thinking(t.rng, redacted=True))
    _at_every_limit(t, trim_history, messages)


@drill.scenario("A question that is a picture, and a single long turn", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    picture = user([{"type": "image", "source": {"type": "url", "url": "https://example.com/a"}}])
    _at_every_limit(t, trim_history, [*make_turn(t.rng), picture, *make_turn(t.rng, 1)[1:]])
    _at_every_limit(t, trim_history, make_turn(t.rng, 2, thinks=True))
    _play(t, trim_history, make_chat(t.rng, 0, 30), 3)


@drill.scenario("A question follows another, or follows a result", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    unanswered, cut_short = make_turn(t.rng)[:1], make_turn(t.rng, 1)[:-1]
    _at_every_limit(t, trim_history, [*unanswered, *cut_short, *make_turn(t.rng)])


@drill.scenario("An odd chat, stopped at each message", draws=1)
def _(t: Trial, trim_history: Answer) -> None:
    summary, unanswered_call = user("Summary of the chat so far: none."), make_turn(t.rng, 1)[:2]
    silent = make_turn(t.rng, 1)[:3]
    silent[2]["content"][0]["content"] = ""
    messages = [summary, *unanswered_call, *odd_turn(t.rng), *silent]
    for end in range(1, len(messages) + 1):
        for limit in (1, 7):
            _play(t, trim_history, messages[:end], limit)

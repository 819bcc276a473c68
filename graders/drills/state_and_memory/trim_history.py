from collections.abc import Iterator

from fake_model.shapes import Message
from graders.drills.state_and_memory import chats
from graders.drills.state_and_memory.chats import PLAIN, TURNS, WITH_CALL, chat, first_thinking
from graders.drills.state_and_memory.mistakes import STALE_THINKING
from graders.kit import Answer, Case, Drill, Mistake, Trial, count
from graders.kit.messages import blocks_in

drill = Drill(
    "trim_history",
    hints=[
        "First list the places where it is safe to cut: the index of each question.",
        "The tail that starts at index `i` has `len(messages) - i` messages. You want the first "
        "safe index whose tail fits. If none fits, take the last safe index.",
        "If that index is 0, nothing is cut, so return a copy. Otherwise, pass the tail to "
        "`drop_thinking`.",
    ],
)
ORPHAN_RESULT = drill.mistake(
    "orphan_result",
    "The history now starts with a tool result whose call was cut off.",
    "The API refuses a result that has no call. Results are sent in `user` messages, so the role "
    "alone does not tell you that a message is a question.",
)
STARTS_MID_TURN = drill.mistake(
    "starts_mid_turn",
    "The history now starts with one of the model's messages.",
    "The model would see its own answer without the question. Cut only just before a question.",
)
NOTHING_LEFT = drill.mistake(
    "nothing_left",
    "Nothing is left of the conversation.",
    "If even the last turn is over the limit, keep that turn. The model needs a question.",
)
WRONG_TAIL = drill.mistake(
    "wrong_tail",
    "The result is not the longest tail that fits, or the last turn if none fits.",
    "A tail of exactly `max_messages` fits. Count the messages before you drop any thinking.",
)
SAME_LIST = drill.mistake(
    "same_list",
    "Your function returned the same list object that it was given.",
    "The caller will append to the result, and that would change the original too. Return a new "
    "list even when nothing is cut.",
)
THINKING_LOST = drill.mistake(
    "thinking_lost",
    "Thinking was removed, although nothing was cut.",
    "Nothing before those blocks has changed, so they are still valid. Keep them.",
)
EMPTY_MESSAGE = drill.mistake(
    "empty_message",
    "A message was left with no content.",
    "It held only thinking. The API refuses an empty message, so remove the message too.",
)


def diagnose(result: list[Message], expected: list[Message]) -> Mistake:
    if not result:
        return NOTHING_LEFT
    if blocks_in(result[0], "tool_result"):
        return ORPHAN_RESULT
    if result[0]["role"] != "user":
        return STARTS_MID_TURN
    if chats.without_thinking(result) != chats.without_thinking(expected):
        return WRONG_TAIL
    if first_thinking(expected) is not None:
        return THINKING_LOST
    return STALE_THINKING if first_thinking(result) is not None else EMPTY_MESSAGE


def small_chats() -> Iterator[Case]:
    for kind in TURNS:
        for kinds in ([kind], [PLAIN, kind, PLAIN]):
            for limit in range(1, len(messages := chat(*kinds)) + 1):
                title = f"{count(len(messages), 'message')} with {kind}, and a limit of {limit}"
                yield Case(title, messages, limit, mistake=WRONG_TAIL)


@drill.table(
    Case("The limit falls between a call and its result", chat(WITH_CALL, PLAIN), 4),
    Case("The limit falls just after a question", chat(PLAIN, PLAIN), 3),
    Case("The last turn is longer than the limit", chat(PLAIN, WITH_CALL), 3),
    Case("Everything fits", chat(PLAIN, PLAIN), 5),
    Case("The chat opens with a message from the model", chat(PLAIN, PLAIN)[1:], 5),
    Case("There are no messages yet", [], 3),
    cases=small_chats(),
)
def trimmed(t: Trial, trim_history: Answer, messages: list[Message], limit: int) -> None:
    t.called = f"trim_history(messages, {limit})\n\n{chats.outline(messages)}"
    t.show(result := t.messages(t.call_untouched(trim_history, messages, limit)))
    if result != (expected := t.expected(result)):
        t.same_messages(result, expected, diagnose(result, expected))
    if trim_history(messages, limit) is messages:
        t.fail(SAME_LIST, "a new list", "the same list")

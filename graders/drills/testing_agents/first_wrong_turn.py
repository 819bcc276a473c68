from fake_model.shapes import Message
from graders.kit import Answer, Case, Drill, Trial, brief, listed, sequences
from graders.kit.messages import assistant, text, tool_result, user

drill = Drill(
    "first_wrong_turn",
    hints=[
        "Write two helpers first: one for the ids of a message's calls, and one for the ids in its "
        "results.",
        "Go through the messages once. For each, try the rules in the table's order, looking at "
        "the message before it and the one after it.",
    ],
)
FALSE_ALARM = drill.mistake(
    "false_alarm",
    "Your function found a fault in a conversation that the API accepts.",
    "Results may come in any order, may be empty, and may be followed by text.",
)
WRONG_RULE = drill.mistake(
    "wrong_rule",
    "A broken rule was missed, or was given the name of another rule.",
    "A call and its result must be in neighbouring messages. Anywhere else does not count.",
)
WRONG_PLACE = drill.mistake(
    "wrong_place",
    "The rule is right, but the index is not that of the faulty message.",
    "For an unanswered call, give the message that makes the call. Of two faults, give the first.",
)

A, B = ({"type": "tool_use", "id": each, "name": "look", "input": {}} for each in "AB")
BLOCKS = {
    "the result for A": tool_result(A, "Seen."),
    "an empty result for A": tool_result(A, ""),
    "the result for B": tool_result(B, "Seen."),
    "text": text("Here."),
    "a document": {"type": "document", "source": {"type": "url", "url": "https://a.example/a.pdf"}},
}
ASK, DONE = user("Look."), {"role": "assistant", "content": "Done."}
ROUND = [assistant(text("I will look."), A), user([tool_result(A, "Seen.")])]


@drill.table(
    Case("One call and its result", [ASK, *ROUND, DONE, user("Thanks.")]),
    Case("A later round uses an id again", [ASK, *ROUND, *ROUND]),
    Case("The history was cut after a call", [ROUND[1], DONE, ASK]),
    Case("A result comes one round late", [ASK, ROUND[0], user("Wait."), DONE, ROUND[1]]),
    Case("A result is sent again in a later round", [ASK, *ROUND, DONE, ROUND[1]]),
    Case("The model's message is empty", [ASK, assistant(), ASK]),
    Case("The last message is empty", [ASK, *ROUND, DONE, user("")]),
    Case("The model sends a result", [ASK, assistant(tool_result(A, "Seen.")), ASK]),
    Case("There are two faults", [ASK, ROUND[0], user(""), DONE, user("")]),
    cases=(
        Case(
            f"The model makes the calls {[c['id'] for c in calls]}, and gets {listed(names)}",
            [ASK, assistant(*calls), user([BLOCKS[name] for name in names])],
        )
        for calls in ([A], [A, B])
        for names in sequences(BLOCKS, longest=3, shortest=1)
    ),
)
def _(t: Trial, first_wrong_turn: Answer, messages: list[Message]) -> None:
    t.show(messages)
    found = t.call_untouched(first_wrong_turn, messages)
    found = tuple(found) if isinstance(found, list) else found
    if (fault := t.expected(found)) is None:
        t.equal(found, None, FALSE_ALARM)
    elif found != fault:
        is_misplaced = isinstance(found, tuple) and found[1:] == fault[1:]
        t.fail(WRONG_PLACE if is_misplaced else WRONG_RULE, str(fault), brief(found), turn=fault[0])

from itertools import product
from random import Random

from fake_model.shapes import Block, Message, blocks_of
from graders.kit import Answer, Drill, Trial, awkward, brief
from graders.kit.messages import assistant, blocks_in, text, thinking, tool_result, tool_use, user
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
_IMAGE = {"type": "image", "source": {"type": "url", "url": "https://example.com/a.png"}}

_OTHERS: list[Block] = [
    _IMAGE,
    {**_IMAGE, "type": "document"},
    {"type": "container_upload", "file_id": "f"},
]
_SEARCH = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
_FOUND = {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": []}


def conversation(rng: Random, rounds: int = 3) -> list[Message]:
    """Sound rounds, whose results stand at 2, 4, 6 and so on, and then a follow-up."""
    messages = [user("tool_result")]
    for _ in range(rounds):
        calls = [tool_use(rng, "look", {}) for _ in range(3)]
        empty: Block = rng.choice([{"content": ""}, {"content": []}, {}])
        results = [{"type": "tool_result", "tool_use_id": calls[2]["id"], **empty}]
        results += [tool_result(calls[0], "same")]
        results += [tool_result(calls[1], "same", is_error=True), text(awkward.word(rng))]
        calls.insert(rng.randrange(4), text("Looking."))
        messages += [assistant(thinking(rng), *calls), user(results)]
    return [*messages, {"role": "assistant", "content": "Done."}, user([_IMAGE])]


def spoil(rng: Random, messages: list[Message], at: int) -> None:
    """Do one thing, which may be harmless, to the results at `at` or to a message beside them."""
    blocks = blocks_of(messages[at]["content"]) or [text("Hm.")]
    others = [b for m in messages[2::2] for b in blocks_of(m["content"]) if "tool_use_id" in b]
    again = rng.choice(others or blocks)
    reworded = {**again, "content": "Again."} if others else again
    extra = rng.choice(
        [text("Here."), text(""), text(" "), *_OTHERS, rng.choice(blocks), again, reworded]
    )
    place, kind = rng.randrange(len(blocks) + 1), rng.randrange(8)
    if kind < 5:
        messages[at] = user([*blocks[:place], extra, *blocks[place:]])
    elif kind == 5:
        messages[at] = user(blocks[:place] + blocks[place + 1 :])
    else:
        at += rng.choice([-2, -1, 0])
        messages[at] = {**messages[at], "content": rng.choice(["", [], " ", "Never mind."])}


def first_fault(messages: list[Message]) -> Fault | None:
    def ids(at: int, kind: str, key: str) -> list[str]:
        return [block[key] for block in blocks_in(messages[at], kind)] if at >= 0 else []

    for at, message in enumerate(messages):
        calls, results = ids(at, "tool_use", "id"), ids(at, "tool_result", "tool_use_id")
        rules = {
            "empty_message": not message["content"],
            "unanswered_call": calls
            and set(calls) - set(ids(at + 1, "tool_result", "tool_use_id")),
            "unknown_result": set(results) - set(ids(at - 1, "tool_use", "id")),
            "repeated_result": len(set(results)) < len(results),
            "text_before_result": any(
                "tool_use_id" not in b for b in message["content"][: len(results)]
            ),
        }
        if broken := [rule for rule, is_broken in rules.items() if is_broken]:
            return at, broken[0]
    return None


def _agrees(t: Trial, answer: Answer, messages: list[Message]) -> None:
    t.show(messages)
    fault, found = first_fault(messages), t.call_untouched(answer, messages)
    if fault is None:
        t.equal(found, None, FALSE_ALARM)
    elif not isinstance(found, tuple | list) or tuple(found) != fault:
        is_misplaced = isinstance(found, tuple) and found[1:] == fault[1:]
        t.fail(WRONG_PLACE if is_misplaced else WRONG_RULE, str(fault), brief(found), turn=fault[0])


@drill.scenario("A sound conversation", cases=[1, 3, 9])
def _(t: Trial, answer: Answer, length: int) -> None:
    _agrees(t, answer, conversation(t.rng)[:length])


@drill.scenario("A history that was cut, or joined up", draws=1)
def _(t: Trial, answer: Answer) -> None:
    messages = conversation(t.rng, 150)
    _agrees(t, answer, [*messages[:2], user("Never mind."), *messages[3:5]])
    _agrees(t, answer, [*messages[:2], user("Wait."), assistant(text("Yes?")), messages[2]])
    _agrees(t, answer, messages[2:5])
    _agrees(t, answer, [*messages[:2], user(blocks_in(messages[2], "tool_result") * 3)])
    _agrees(t, answer, [messages[0], {**messages[2], "role": "assistant"}])
    _agrees(t, answer, [*messages[:3], *messages[1:3]])
    _agrees(t, answer, [user([text("")]), assistant(thinking(t.rng)), user([_IMAGE])])
    _agrees(t, answer, [user("Hi."), assistant(_SEARCH, _FOUND), user("Thanks.")])
    for other in awkward.lookalikes("toolu_ab"):
        asked = assistant({**tool_use(t.rng, "look", {}), "id": "toolu_ab"})
        _agrees(t, answer, [user("Hi."), asked, user([tool_result({"id": other}, "Seen.")])])
    _agrees(t, answer, [*messages, *messages[-2:-1], user("")])


@drill.scenario("Every short answer to one call", draws=1)
def _(t: Trial, answer: Answer) -> None:
    call, other = (tool_use(t.rng, "look", {}) for _ in range(2))
    blocks = [tool_result(call, "Seen."), tool_result(other, "Seen."), text("Here.")]
    for content in product(blocks, repeat=4):
        _agrees(t, answer, [user("Look."), assistant(call), user(list(content))])


@drill.scenario("Conversations spoilt at random", cases=[1, 3])
def _(t: Trial, answer: Answer, faults: int) -> None:
    for _ in range(150):
        messages = conversation(t.rng, 2)
        for _ in range(faults):
            spoil(t.rng, messages, t.rng.choice([2, 4]))
        _agrees(t, answer, messages)

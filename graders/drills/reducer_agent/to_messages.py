import json

from graders.drills.reducer_agent.world.logs import (
    Log,
    a_question,
    a_sum,
    again,
    an_answer,
    called,
    output,
    raw_call,
    said,
    thought,
    user,
)
from graders.drills.reducer_agent.world.messages import (
    MESSAGE_MISTAKES,
    WRONG_INPUT,
    judge_messages,
)
from graders.drills.reducer_agent.world.story import Story, true_output
from graders.kit import Answer, Drill, Trial, awkward
from graders.kit.mistakes import INPUT_CHANGED, NOT_MESSAGES, THINKING_LOST

drill = Drill(
    "to_messages",
    hints=[
        "There are two jobs for each item: work out its role and its block, then put the block in "
        "a message.",
        'One `case` for each row of the table. `case {"role": role, "content": text}:` fits both '
        "kinds of text, and gives you the two values.",
        "If the last message so far has the same role, add the block to its content. Otherwise "
        "start a new message.",
    ],
)
drill.recognises(INPUT_CHANGED, *MESSAGE_MISTAKES)
ODD_ITEM = drill.mistake(
    "odd_item_accepted",
    "An item of an unknown kind did not raise `ValueError`.",
    "Logs come back from files and from other programs. An item that is skipped or guessed at "
    "changes what the model is told, and nobody finds out. `case _:` fits anything that is left.",
)


def _play(t: Trial, to_messages: Answer, log: Log) -> None:
    t.show(log)
    judge_messages(t, t.call_untouched(to_messages, log), log)


@drill.scenario("A chat with no tools", draws=2)
def _(t: Trial, to_messages: Answer) -> None:
    chat = [a_question(t.rng), said(an_answer(t.rng)), a_question(t.rng)]
    _play(t, to_messages, chat[: (1, 3)[t.draw]])


@drill.scenario("One call a step", draws=2)
def _(t: Trial, to_messages: Answer) -> None:
    _play(t, to_messages, Story(t.rng, [a_sum(t.rng)], [a_sum(t.rng)]).asked_at[-1])


@drill.scenario("Several calls in one reply", draws=2)
def _(t: Trial, to_messages: Answer) -> None:
    _play(t, to_messages, Story(t.rng, [a_sum(t.rng) for _ in range(2 + t.draw)]).asked_at[-1])


@drill.scenario(
    "Thinking and text among the calls", cases=[False, True], blame={KeyError: THINKING_LOST}
)
def _(t: Trial, to_messages: Answer, redacted: bool) -> None:
    second = thought(t.rng, redacted=redacted)
    first = [
        thought(t.rng),
        said("Two sums."),
        a_sum(t.rng),
        thought(t.rng),
        said("And this."),
        a_sum(t.rng),
    ]
    log = Story(t.rng, first, [second, a_sum(t.rng)]).asked_at[-1]
    _play(t, to_messages, log)
    _play(t, to_messages, [*log, thought(t.rng), said("Done."), a_question(t.rng)])


@drill.scenario("One call fails and another works", draws=2)
def _(t: Trial, to_messages: Answer) -> None:
    calls = [a_sum(t.rng), a_sum(t.rng)]
    outputs = [
        output(calls[0], error=["No such number.", ""][t.draw]),
        output(calls[1], result={"error": 0.1}),
    ]
    _play(t, to_messages, [a_question(t.rng), *calls, *outputs])


@drill.scenario("The model garbled its arguments", blame={json.JSONDecodeError: WRONG_INPUT})
def _(t: Trial, to_messages: Answer) -> None:
    n = t.rng.randint(1, 99)
    garbled = raw_call(t.rng, "sum_numbers", [f'{{"a": {n}, "b', f"[{n}, 2]", ""][t.draw])
    _play(t, to_messages, [a_question(t.rng), garbled, output(garbled, error="Bad arguments.")])


@drill.scenario("A finished run is continued", draws=2)
def _(t: Trial, to_messages: Answer) -> None:
    ending = [called(t.rng, "final_answer", answer=an_answer(t.rng)), a_sum(t.rng)][: 1 + t.draw]
    later = a_sum(t.rng)
    log = [a_question(t.rng), *ending, a_question(t.rng), later, true_output(later)]
    _play(t, to_messages, log)


@drill.scenario("The user speaks straight after a result", draws=1)
def _(t: Trial, to_messages: Answer) -> None:
    _play(t, to_messages, [*Story(t.rng, [a_sum(t.rng)]).asked_at[-1], a_question(t.rng)])


@drill.scenario("The log holds an item of an unknown kind", draws=1)
def _(t: Trial, to_messages: Answer) -> None:
    call = a_sum(t.rng)
    for rest in ({"page": t.rng.randint(1, 99)}, {"content": "Here."}, call, true_output(call)):
        log = [a_question(t.rng), {**rest, "type": "bookmark"}]
        t.show(log)
        t.raises(ValueError, ODD_ITEM, to_messages, log)


@drill.scenario("Long and odd text, and repeats", draws=1)
def _(t: Trial, to_messages: Answer) -> None:
    odd = awkward.everything(t.rng)
    call = called(t.rng, "note", text=odd, data=awkward.nested(t.rng), to=None, page=0)
    twin = again(t.rng, call)
    log = [user(odd), user(odd), said(odd), said(odd), call, twin]
    _play(
        t,
        to_messages,
        [*log, output(twin, result=odd), {**output(call), "output": '{ "error":  "é"}'}],
    )


@drill.scenario("A long run", draws=1)
def _(t: Trial, to_messages: Answer) -> None:
    replies = ([thought(t.rng), a_sum(t.rng)] for _ in range(110))
    _play(t, to_messages, Story(t.rng, *replies).asked_at[-1])


@drill.scenario(
    "An untidy chat, as it stood after each item", draws=1, blame={IndexError: NOT_MESSAGES}
)
def _(t: Trial, to_messages: Answer) -> None:
    rng = t.rng
    done, faulty = a_sum(rng), called(rng, "final_answer", answer=5)
    log = [said("Hello. \n"), a_question(rng), a_sum(rng), user("Never mind.")]
    log += [thought(rng), thought(rng), a_sum(rng), done, a_sum(rng), true_output(done)]
    log += [
        user("Stop."),
        faulty,
        output(faulty, error="Give a string."),
        said("It is 5."),
        said("\n"),
    ]
    for end in range(len(log) + 1):
        _play(t, to_messages, log[:end])
    same_id = {**a_sum(rng), "call_id": done["call_id"]}
    _play(t, to_messages, [a_question(rng), same_id, output(same_id, error="Another run's.")])

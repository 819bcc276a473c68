from itertools import accumulate
from typing import Any

from fake_model import Script
from graders.drills.reducer_agent.world.logs import (
    Log,
    State,
    a_question,
    a_sum,
    again,
    called,
    expect_log,
    output,
    said,
    state_of,
    thought,
    user,
)
from graders.drills.reducer_agent.world.story import Story, busy_story
from graders.kit import Answer, Drill, Trial, awkward, brief, count
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "replay",
    hints=[
        "First cut the log into events. Then feed them to `reduce_context` one by one, starting "
        "from an empty context, and keep what it returns.",
        "An item joins the event before it only if both it and the item before it are from the "
        "model. `is_from_model` tells you.",
    ],
)
drill.recognises(INPUT_CHANGED)
NOT_STATES = drill.mistake(
    "not_states",
    "The result is not a list of `(context, status, result)` tuples.",
    "Each state is just what `reduce_context` returns.",
)
REPLY_SPLIT = drill.mistake(
    "reply_split",
    "There is a state in the middle of one of the model's replies.",
    'The run was never in that state. Cut off from its calls, "Let me see." even looks like the '
    "final answer. The model's neighbouring items are one event.",
)
WRONG_EVENTS = drill.mistake(
    "wrong_events",
    "There is not exactly one state after each event.",
    "Each user message is an event, and so is each output. A run that goes on after an answer, or "
    "stops short of one, is replayed to its last item.",
)
RAN_AGAIN = drill.mistake(
    "ran_again",
    "The replay asked the model, or changed what the log recorded.",
    "A replay shows what did happen. The model or a tool might say something else today, and a "
    "tool might do its work a second time.",
)
WRONG_STATE = drill.mistake(
    "wrong_state",
    "A state's status or result is not what the reducer gives at that point.",
    "Let `reduce_context` work them out, and the replay cannot disagree with the run.",
)


def _expect(t: Trial, replay: Answer, expected: list[State]) -> None:
    session, log = t.use(Script()), expected[-1][0] if expected else []
    t.show(log)
    states = t.call_untouched(replay, log)
    if session.exchanges:
        t.fail(RAN_AGAIN, "no request", count(len(session.exchanges), "request"))
    if not isinstance(states, list) or not all(map(_is_state, states)):
        t.fail(NOT_STATES, "a list of (context, status, result)", brief(states))
    sizes, wanted = ([len(state[0]) for state in each] for each in (states, expected))
    if sizes != wanted:
        mistake = REPLY_SPLIT if set(sizes) - {0} > set(wanted) else WRONG_EVENTS
        t.fail(mistake, f"contexts of these lengths: {wanted}", str(sizes))
    for state, right in zip(states, expected, strict=True):
        if state[0] != right[0]:
            expect_log(t, state[0], right[0], RAN_AGAIN)
        t.equal(state[0], right[0], RAN_AGAIN)
        t.equal(state[1:], right[1:], WRONG_STATE, turn=len(right[0]) - 1)


def _is_state(state: Any) -> bool:
    return isinstance(state, tuple) and len(state) == 3 and isinstance(state[0], list)


@drill.scenario("One call a step", draws=2)
def _(t: Trial, replay: Answer) -> None:
    _expect(t, replay, Story(t.rng, *([a_sum(t.rng)] for _ in range(1 + t.draw))).states)


@drill.scenario("Replies with thinking, text and several calls", draws=2)
def _(t: Trial, replay: Answer) -> None:
    _expect(t, replay, busy_story(t.rng).states)


@drill.scenario("The log records a result that the tool would not give today", draws=1)
def _(t: Trial, replay: Answer) -> None:
    story = Story(t.rng, [a_sum(t.rng)], output_of=lambda call: output(call, result=-1))
    _expect(t, replay, story.states)


@drill.scenario("A run that is empty, or was stopped part-way")
def _(t: Trial, replay: Answer) -> None:
    _expect(t, replay, busy_story(t.rng).states[: (0, 2, 3)[t.draw]])


@drill.scenario("A plain answer, then two more messages from the user", draws=1)
def _(t: Trial, replay: Answer) -> None:
    first = Story(t.rng, ending=lambda answer: [thought(t.rng), said(answer)])
    before: Log = [*first.log, a_question(t.rng)]
    second = Story(t.rng, [a_sum(t.rng)])
    later = [(before + log, status, result) for log, status, result in second.states]
    _expect(t, replay, [*first.states, (before, "running", None), *later])


@drill.scenario("A long run, with repeats and a long result", draws=1)
def _(t: Trial, replay: Answer) -> None:
    call, long = a_sum(t.rng), awkward.long_text(t.rng, 3000)
    replies = ([said("Again."), again(t.rng, call)] for _ in range(36))
    story = Story(t.rng, *replies, output_of=lambda each: output(each, result=long))
    repeated = [*story.log, user("Go on."), user("Go on.")]
    more: list[State] = [(log, "running", None) for log in (repeated[:-1], repeated)]
    _expect(t, replay, story.states + more)


@drill.scenario(
    "An untidy log, which starts and ends with the model", draws=1, blame={IndexError: WRONG_EVENTS}
)
def _(t: Trial, replay: Answer) -> None:
    rng = t.rng
    first, second, faulty = a_sum(rng), a_sum(rng), called(rng, "final_answer", answer=5)
    events = [
        [said("Hello. "), said("What shall I add?")],
        [a_question(rng)],
        [first, said("And this."), second],
        *([output(call, result=1)] for call in (second, first)),
        [faulty],
        [output(faulty, error="Give a string.")],
        [user("Your reply was empty. Make a call, or give your answer.")],
        [called(rng, "final_answer", answer=""), said("That is all."), a_sum(rng)],
        [a_question(rng)],
        [called(rng, "final_answer", answer="Done."), said("Anything else?")],
        [a_question(rng)],
        [thought(rng)],
    ]
    _expect(t, replay, [state_of(log) for log in accumulate(events)])

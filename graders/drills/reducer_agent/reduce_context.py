import copy
from itertools import product
from typing import Any

from fake_model import Script
from graders.drills.reducer_agent.world.logs import (
    WRONG_SHAPE,
    Item,
    Log,
    a_question,
    a_sum,
    again,
    an_answer,
    as_state,
    called,
    calls_in,
    expect_log,
    raw_call,
    said,
    state_of,
    thought,
    user,
)
from graders.drills.reducer_agent.world.story import Story, busy_story, true_output
from graders.kit import Drill, Mistake, Trial, awkward, brief, count
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "reduce_context",
    hints=[
        "Make the new list first. From then on, look only at `latest_reply` of that list.",
        "Take the two endings in order, each with its own `return`. `answer_in` gives `None` for "
        'anything but a sound `final_answer`, and `""` is an answer.',
        'Text items have a `"content"` key. Reasoning and calls do not.',
    ],
)
drill.recognises(INPUT_CHANGED, WRONG_SHAPE)
HIDDEN_STATE = drill.mistake(
    "hidden_state",
    "The same context and event gave two different results.",
    "Something outside the arguments has a say: a global, a default argument, the clock. Another "
    "process would not have it, so it could not take the run over.",
)
NOT_PURE = drill.mistake(
    "calls_the_model",
    "The reducer called the model.",
    "The model's reply reaches the reducer as an event. That is why a run can be tested and "
    "replayed for nothing.",
)
WRONG_CONTEXT = drill.mistake(
    "wrong_context",
    "The new context is not the old items followed by the event's.",
    "The log is the only record of the run. Every item goes in, `final_answer` too, and nothing "
    "else does: running a call is someone else's job.",
)
SAME_LIST = drill.mistake(
    "same_list",
    "The new context is the very list that was passed in.",
    "Whoever adds to one would change the other. Make a new list even when one side is empty.",
)
ENDED_EARLY = drill.mistake(
    "ended_early",
    "The run is not over, but the status is not `running` with a result of `None`.",
    "Text beside a call is only a remark, a faulty `final_answer` gives no answer, and an answer "
    "to an earlier question does not count. Only the latest reply decides.",
)
ANSWER_MISSED = drill.mistake(
    "final_answer_missed",
    "A sound call of `final_answer` did not complete the run with its answer.",
    "It can stand anywhere in the latest reply, and it outranks any text there. The log says "
    "that the run is over even when the event is empty.",
)
TEXT_MISSED = drill.mistake(
    "plain_text_missed",
    "A reply with text and no call did not complete the run with all of that text.",
    "You cannot force the model to call `final_answer`. If plain text does not end the run, the "
    "next request ends on the model's own message, and the API refuses it.",
)


def _expect(
    t: Trial, reducer: Any, context: Log, event: Log, answer: str | None, mistake: Mistake
) -> None:
    t.show(context + event)
    new, *standing = as_state(t, t.call_untouched(reducer, context, event))
    expect_log(t, new, context + event, WRONG_CONTEXT)
    t.equal(new, context + event, WRONG_CONTEXT)
    t.equal(tuple(standing), ("running" if answer is None else "complete", answer), mistake)


def _so_far(t: Trial) -> Log:
    return Story(t.rng, [a_sum(t.rng)]).asked_at[-1]


@drill.scenario("The same arguments, before and after another run", draws=1)
def _(t: Trial, reducer: Any) -> None:
    session = t.use(Script())
    context, event = [a_question(t.rng)], [a_sum(t.rng)]
    first = copy.deepcopy(t.call_untouched(reducer, context, event))
    if session.exchanges:
        t.fail(NOT_PURE, "no request", count(len(session.exchanges), "request"))
    other = busy_story(t.rng).log
    for at, item in enumerate(other * 2):
        t.call_untouched(reducer, (other * 2)[:at], [item])
    if (second := t.call_untouched(reducer, context, event)) != first:
        t.fail(HIDDEN_STATE, f"as before, {brief(first)}", brief(second))


@drill.scenario("A question, calls and outputs keep the run going", draws=2)
def _(t: Trial, reducer: Any) -> None:
    context: Log = []
    for log, _, _ in busy_story(t.rng).states[:-1]:
        _expect(t, reducer, context, log[len(context) :], None, ENDED_EARLY)
        context = log


@drill.scenario("The model calls final_answer", draws=5)
def _(t: Trial, reducer: Any) -> None:
    answer = "" if t.draw == 4 else an_answer(t.rng)
    final, second = (called(t.rng, "final_answer", answer=each) for each in (answer, "Or not."))
    event = [
        [final],
        [thought(t.rng), said("Done."), final],
        [a_sum(t.rng), final, a_sum(t.rng)],
        [final, second, a_sum(t.rng), said("Done."), thought(t.rng)],
        [final],
    ][t.draw]
    _expect(t, reducer, _so_far(t), event, answer, ANSWER_MISSED)


@drill.scenario("The model answers in plain text", draws=2)
def _(t: Trial, reducer: Any) -> None:
    answer = an_answer(t.rng)
    event = [[said(answer)], [thought(t.rng), said(answer[:6]), said(answer[6:])]][t.draw]
    context = Story(t.rng, [said("Let me see."), a_sum(t.rng)]).asked_at[-1]
    _expect(t, reducer, context, event, answer, TEXT_MISSED)


@drill.scenario("A reply that only looks like an ending", draws=5)
def _(t: Trial, reducer: Any) -> None:
    event = [
        [called(t.rng, "final_answer", answer=t.rng.randint(1, 99))],
        [said("Done."), raw_call(t.rng, "final_answer", '{"answer": "It')],
        [called(t.rng, "check_spelling", answer=an_answer(t.rng))],
        [a_sum(t.rng), said("That should "), thought(t.rng), said("do it.")],
        [thought(t.rng)],
    ][t.draw]
    _expect(t, reducer, _so_far(t), event, None, ENDED_EARLY)


@drill.scenario("An empty event, then a new question, after a finished run", draws=1)
def _(t: Trial, reducer: Any) -> None:
    story, question = Story(t.rng, [a_sum(t.rng)]), a_question(t.rng)
    _expect(t, reducer, story.log, [], story.answer, ANSWER_MISSED)
    _expect(t, reducer, story.log, [question], None, ENDED_EARLY)
    _expect(t, reducer, [*story.log, question], [a_sum(t.rng)], None, ENDED_EARLY)
    _expect(t, reducer, [], [], None, ENDED_EARLY)


@drill.scenario("The new context is a new list", draws=2)
def _(t: Trial, reducer: Any) -> None:
    log = _so_far(t)
    arguments = [(log, []), ([], log)][t.draw]
    if as_state(t, t.call(reducer, *arguments))[0] is log:
        t.fail(SAME_LIST, "a new list", "the same list")


@drill.scenario("Long and odd text", cases=[awkward.everything, *awkward.LIKE_JSON[:3]])
def _(t: Trial, reducer: Any, make: awkward.Maker) -> None:
    odd = make(t.rng)
    _expect(t, reducer, [user(odd)], [said(odd), said(odd)], odd + odd, TEXT_MISSED)
    _expect(
        t, reducer, [user(odd)], [called(t.rng, "final_answer", answer=odd)], odd, ANSWER_MISSED
    )


@drill.scenario("A long log, and an event that repeats what came before", draws=1)
def _(t: Trial, reducer: Any) -> None:
    question, call = a_question(t.rng), a_sum(t.rng)
    _expect(t, reducer, [question] * awkward.MANY, [question], None, ENDED_EARLY)
    _expect(t, reducer, [question], [call, again(t.rng, call)], None, ENDED_EARLY)


@drill.scenario("A reply arrives as two events", draws=1)
def _(t: Trial, reducer: Any) -> None:
    start = [a_question(t.rng), said("It is ")]
    _expect(t, reducer, start, [said("late.")], "It is late.", TEXT_MISSED)
    _expect(t, reducer, start, [said("\n"), said("late.")], "It is \nlate.", TEXT_MISSED)
    _expect(t, reducer, [start[0], a_sum(t.rng)], [said("Done.")], None, ENDED_EARLY)


@drill.scenario("An ending among things that do not count", draws=1)
def _(t: Trial, reducer: Any) -> None:
    start, answer = [a_question(t.rng)], an_answer(t.rng)
    faulty, sound = (called(t.rng, "final_answer", answer=each) for each in (5, answer))
    _expect(t, reducer, start, [faulty, sound], answer, ANSWER_MISSED)
    pieces = [item for letter in answer * 3 for item in (said(letter), thought(t.rng))]
    _expect(t, reducer, start, pieces, answer * 3, TEXT_MISSED)
    unanswered, answered = a_sum(t.rng), a_sum(t.rng)
    earlier = [*start, unanswered, answered, true_output(answered)]
    _expect(t, reducer, earlier, [said(answer)], answer, TEXT_MISSED)


@drill.scenario("Any two items, in one event or in two", draws=1)
def _(t: Trial, reducer: Any) -> None:
    call = a_sum(t.rng)
    items = [a_question(t.rng), said("Which order?"), thought(t.rng), call, true_output(call)]
    endings: list[Item] = [
        {"answer": an_answer(t.rng), "sure": True},
        {"answer": ""},
        {"answer": 5},
    ]
    items += [called(t.rng, "final_answer", **each) for each in endings]
    for first, second in product(items, repeat=2):
        log, _, answer = state_of([first, second])
        missed = ANSWER_MISSED if calls_in(log) else TEXT_MISSED
        for at in (0, 1):
            _expect(
                t, reducer, log[:at], log[at:], answer, ENDED_EARLY if answer is None else missed
            )

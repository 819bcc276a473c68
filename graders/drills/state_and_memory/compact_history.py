import json
import re
from typing import Any

from fake_model import (
    Script,
    Seen,
    Session,
    cut_off,
    estimate_tokens,
    http_error,
    otherwise,
    overloaded,
    say,
    think,
    when,
)
from fake_model.models import REFERENCE_MODEL
from fake_model.moves import Move
from fake_model.shapes import Json, Message, text_of
from graders.drills.state_and_memory.world.chats import (
    STALE_THINKING,
    first_thinking,
    holds,
    make_turn,
    marked,
    marks_in,
    odd_turn,
    without_thinking,
)
from graders.kit import Drill, Trial, awkward, brief, count
from graders.kit.messages import thinking
from graders.kit.mistakes import INPUT_CHANGED, NOT_MESSAGES

drill = Drill(
    "compact_history",
    hints=[
        "Deal first with the two cases that change nothing. `usage.get(name) or 0` reads a count "
        "that may be missing or None.",
        "`split_turns` gives a list of turns. Slice it into the old ones and the last "
        "`keep_turns`.",
        'Start from `summary = ""`, and replace it once for each old turn. The kept turns must be '
        "flattened into one list of messages before `drop_thinking`.",
    ],
)
drill.recognises(INPUT_CHANGED, NOT_MESSAGES, STALE_THINKING)
NOT_COMPACTED = drill.mistake(
    "not_compacted",
    "The last request was over the budget, but nothing was summarised.",
    "The history will go on growing until the API refuses it. Compare the size in `usage` with "
    "`budget`.",
)
CACHED_TOKENS_IGNORED = drill.mistake(
    "cached_tokens_ignored",
    "Nothing was summarised, because cached tokens were not counted.",
    "`input_tokens` is only the part that the cache did not touch. Tokens that were read from it "
    "or written to it fill the context window too.",
)
COUNT_MISSING = drill.mistake(
    "count_missing",
    "Your code failed on a cache count that is None or absent.",
    "The API does not promise those two counts. Take a missing one as 0.",
)
OTHER_FIELDS_ADDED = drill.mistake(
    "other_fields_added",
    "Your code failed on a field of `usage` that is not one of the three counts.",
    "`usage` holds more than counts, and the API adds fields as it grows. Read the three by name.",
)
NEEDLESS_SUMMARY = drill.mistake(
    "needless_summary",
    "The history should have come back as it was, with no call to the model.",
    "A summary costs a request and loses detail. Make one only when the size is above the budget "
    "and there are old turns to replace.",
)
SPLIT_PAIR = drill.mistake(
    "split_pair",
    "A result was kept, but its call went into the summary.",
    "The API refuses a result that answers nothing. A turn can be any number of messages, so "
    "count turns, not messages.",
)
WRONG_TURNS_KEPT = drill.mistake(
    "wrong_turns_kept",
    "The summary is not followed by exactly the last `keep_turns` turns.",
    'The model needs the latest turns word for word, to know what "that one" means.',
)
SUMMARY_TOO_LONG = drill.mistake(
    "summary_request_too_long",
    "The request for a summary was itself too long for the model.",
    "You summarise because the history is too big, so it may not fit in one request. Fold the old "
    "turns in one at a time.",
)
WRONG_TURNS_SUMMARISED = drill.mistake(
    "wrong_turns_summarised",
    "The model was not given each of the old turns once, oldest first, and no others.",
    "A turn that it never reads is forgotten. Order matters too, since later turns correct "
    "earlier ones.",
)
SUMMARY_LOST = drill.mistake(
    "summary_lost",
    "The first message is not a user message with a summary of all the old turns.",
    "Each call to `summarise` must be given the summary so far, or it starts again from nothing. "
    "The last summary takes the place of the old turns.",
)
SUMMARY_REPEATS = drill.mistake(
    "summary_repeats",
    "The summary says the same things several times.",
    "`summarise` returns the whole new summary, with the old one worked into it. Added to the old "
    "one, it can grow longer than the turns that it replaces.",
)
TURN_DROPPED = drill.mistake(
    "turn_dropped",
    "The summary of one turn failed, and a turn was dropped all the same.",
    "What is neither kept nor summed up is gone. Let the error through, so that the caller still "
    "has the whole history.",
)

_NOTE = re.compile(r"(?:ref|noted)-([0-9a-f]{8})")


def _codes(value: object) -> list[str]:
    """The marks in messages and in summaries, in one spelling."""
    return _NOTE.findall(json.dumps(value, default=str))


def _summarise(seen: Seen) -> Move:
    """Respells each mark, so that a summary cannot be mistaken for the messages themselves."""
    codes = dict.fromkeys(_codes(seen.body))
    return say("They spoke of:\n\n" + "\n".join(f"noted-{code}" for code in codes))


def _usage(plain: int, written: int | None = 0, read: int | None = 0) -> Json:
    counts = {"cache_creation_input_tokens": written, "cache_read_input_tokens": read}
    return {"input_tokens": plain, **counts, "output_tokens": 40}


def _turns(t: Trial, *tool_rounds: int, thinks: bool = False) -> list[list[Message]]:
    return [make_turn(t.rng, rounds, thinks=thinks) for rounds in tool_rounds]


def _flat(turns: list[list[Message]]) -> list[Message]:
    return [message for turn in turns for message in turn]


def _run(
    t: Trial, compact: Any, messages: list[Message], *args: Any, window: int | None = None
) -> tuple[list[Message], Session]:
    log = t.use(Script(otherwise(think(), _summarise), context_window=window), max_calls=80)
    result = t.messages(t.call_untouched(compact, messages, *args))
    t.show(result)
    return result, log


def _expect_summary(
    t: Trial,
    compact: Any,
    turns: list[list[Message]],
    usage: Json,
    budget: int,
    keep: int,
    window: int | None = None,
) -> list[Message]:
    result, log = _run(t, compact, _flat(turns), usage, budget, keep, window=window)
    old, recent = _flat(turns[:-keep]), _flat(turns[-keep:])
    if not log.exchanges:
        mistake = NOT_COMPACTED if usage["input_tokens"] > budget else CACHED_TOKENS_IGNORED
        t.fail(mistake, "a summary of the old turns", "no call to the model")
    if result[1:] and holds(result[1], "tool_result"):
        t.fail(SPLIT_PAIR, "a question after the summary", brief(result[1]), turn=1)
    if not result or result[0]["role"] != "user" or marks_in(result[0]):
        t.fail(SUMMARY_LOST, "the summary, in a user message", brief(result[:1]), turn=0)
    if (at := first_thinking(result)) is not None:
        t.fail(STALE_THINKING, "no thinking after a summary", brief(result[at]), turn=at)
    t.same_messages(result[1:], without_thinking(recent), WRONG_TURNS_KEPT, start=1)
    read = marks_in([each.request for each in log.exchanges if each.reply])
    t.equal(read, marks_in(old), WRONG_TURNS_SUMMARISED)
    summary = text_of(result[0]["content"])
    if lost := [code for code in _codes(old) if f"noted-{code}" not in summary]:
        t.fail(SUMMARY_LOST, f"a summary that covers {lost[0]}", brief(summary), turn=0)
    if len(_codes(summary)) > len(_codes(old)):
        t.fail(SUMMARY_REPEATS, "only the last summary", brief(summary), turn=0)
    return result


def _expect_no_change(t: Trial, compact: Any, turns: list[list[Message]], *args: Any) -> None:
    result, log = _run(t, compact, _flat(turns), *args)
    if log.exchanges:
        t.fail(NEEDLESS_SUMMARY, "no call to the model", count(len(log.exchanges), "call"))
    t.same_messages(result, _flat(turns), NEEDLESS_SUMMARY)


@drill.scenario("The history is over the budget")
def _(t: Trial, compact: Any) -> None:
    budget, turns = t.rng.randint(200, 900), _turns(t, 0, *t.rng.sample([0, 1, 2], 3), 1)
    _expect_summary(t, compact, turns, _usage(budget + 1), budget, keep=(1, 2, 4)[t.draw])


@drill.scenario("The model thought before its replies", draws=1)
def _(t: Trial, compact: Any) -> None:
    turns = _turns(t, 1, 0, 1, thinks=True)
    turns[-1][1]["content"].insert(0, thinking(t.rng, redacted=True))
    _expect_summary(t, compact, turns, _usage(900), 800, keep=2)


@drill.scenario("The history is within the budget", draws=2)
def _(t: Trial, compact: Any) -> None:
    budget = t.rng.randint(600, 900)
    usage = (_usage(budget // 2), _usage(budget - 300, 100, 200))[t.draw]
    _expect_no_change(t, compact, _turns(t, 1, 0, 0, thinks=True), usage, budget, 1)


@drill.scenario(
    "There are no old turns to summarise", draws=2, blame={IndexError: NEEDLESS_SUMMARY}
)
def _(t: Trial, compact: Any) -> None:
    _expect_no_change(t, compact, _turns(t, 1, 0, thinks=True), _usage(900), 800, 2 + t.draw)
    _expect_no_change(t, compact, [], _usage(900), 800, 1)


@drill.scenario("Most of the request came from the cache", draws=2)
def _(t: Trial, compact: Any) -> None:
    read = t.rng.randint(600, 900)
    usage = (_usage(10, 0, read + 100), _usage(10, 91, read))[t.draw]
    _expect_summary(t, compact, _turns(t, 0, 1, 0), usage, read + 100, keep=1)


@drill.scenario(
    "The cache counts are None, or absent",
    draws=2,
    blame={TypeError: COUNT_MISSING, KeyError: COUNT_MISSING},
)
def _(t: Trial, compact: Any) -> None:
    size = t.rng.randint(600, 900)
    usage = (_usage(size, None, None), {"input_tokens": size, "output_tokens": 40})[t.draw]
    _expect_no_change(t, compact, _turns(t, 0, 0), usage, size, 1)
    _expect_summary(t, compact, _turns(t, 0, 0), usage, size - 1, keep=1)
    one_count = (_usage(1, None, size), _usage(1, size, None))[t.draw]
    _expect_summary(t, compact, _turns(t, 0, 0), one_count, size, keep=1)


@drill.scenario("The old turns do not fit in one request", draws=1, blame={"R29": SUMMARY_TOO_LONG})
def _(t: Trial, compact: Any) -> None:
    turns = _turns(t, *[0] * t.rng.randint(6, 7))
    for turn in turns:
        turn[0]["content"] += " It is a long story." * 100
    budget = 2 * estimate_tokens(turns[0])
    window = estimate_tokens("four" * (budget + 410), REFERENCE_MODEL)  # as the model counts
    _expect_summary(t, compact, turns, _usage(3 * budget), budget, keep=1, window=window)


@drill.scenario("A long history, with one very long turn", draws=1)
def _(t: Trial, compact: Any) -> None:
    turns = _turns(t, 1, *[0] * 24)
    turns[1][0]["content"] = " ".join(marked(t.rng) for _ in range(280))
    turns[2] = turns[2][:1]  # as the summary of an earlier compaction is
    turns[0][2]["content"][0]["content"] = awkward.long_text(t.rng, 30_000)
    turns[-1][0]["content"] = awkward.everything(t.rng)
    _expect_summary(t, compact, turns, _usage(900), 800, keep=2)


@drill.scenario("The history is compacted a second time", draws=1)
def _(t: Trial, compact: Any) -> None:
    summary, *kept = _expect_summary(t, compact, _turns(t, 0, 1, 0), _usage(900), 800, keep=1)
    turns = [[summary], kept, *_turns(t, 0, 0)]
    _expect_summary(t, compact, turns, _usage(900), 800, keep=1)


@drill.scenario("The same odd turn, again and again", draws=1)
def _(t: Trial, compact: Any) -> None:
    _expect_summary(t, compact, [odd_turn(t.rng)] * 3, _usage(900), 0, keep=1)


@drill.scenario(
    "One summary is cut off, or fails",
    cases=[cut_off(say("They spoke of")), overloaded(), http_error(400)],
)
def _(t: Trial, compact: Any, fault: Move) -> None:
    turns = _turns(t, 0, 0, 0, 0)
    [mark, *_] = marks_in(turns[1])
    fails = when(lambda seen: mark in seen.question, fault)
    t.use(Script(fails, otherwise(_summarise)), max_calls=60)
    outcome = t.attempt_untouched(compact, _flat(turns), _usage(900), 800, 1)
    if not outcome.error and set(_codes(turns)) - set(_codes(outcome.returned)):
        t.fail(TURN_DROPPED, "the error, or every turn kept or summed up", brief(outcome.returned))


@drill.scenario("`usage` has other fields too", draws=1, blame={TypeError: OTHER_FIELDS_ADDED})
def _(t: Trial, compact: Any) -> None:
    more = {"service_tier": "standard", "cache_creation": {"ephemeral_5m_input_tokens": 100}}
    _expect_no_change(t, compact, _turns(t, 0, 0), _usage(700, 100) | more, 800, 1)

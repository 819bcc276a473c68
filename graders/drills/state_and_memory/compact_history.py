import json
import re

from fake_model import Script, Seen, cut_off, http_error, otherwise, overloaded, say, when
from fake_model.moves import Move
from fake_model.shapes import Json, Message, text_of
from graders.drills.state_and_memory.chats import PLAIN, WITH_CALL, chat, first_thinking, outline
from graders.drills.state_and_memory.mistakes import STALE_THINKING
from graders.kit import Answer, Case, Drill, Trial
from graders.kit.messages import blocks_in, user

drill = Drill(
    "compact_history",
    hints=[
        "First handle the two cases that change nothing. `usage.get(name) or 0` reads a count that "
        "may be missing or None.",
        "`split_turns` returns a list of turns. Slice it into the old turns and the last "
        "`keep_turns`.",
        'Start with `summary = ""`, and replace it once for each old turn. Join the kept turns '
        "into one list of messages before you call `drop_thinking`.",
    ],
)
NOT_COMPACTED = drill.mistake(
    "not_compacted",
    "The last request was over the budget, but nothing was summarised.",
    "The history will grow until the API refuses it. Compare the size in `usage` with `budget`.",
)
CACHED_TOKENS_IGNORED = drill.mistake(
    "cached_tokens_ignored",
    "Nothing was summarised, because cached tokens were not counted.",
    "`input_tokens` counts only the uncached part. Tokens that were read from the cache, or "
    "written to it, also fill the context window.",
)
COUNT_MISSING = drill.mistake(
    "count_missing",
    "Your code could not read the three counts in `usage`.",
    "A cache count can be None or missing, which means 0. `usage` also has other fields, so read "
    "the three counts by name.",
)
NEEDLESS_SUMMARY = drill.mistake(
    "needless_summary",
    "The history should have been returned unchanged, with no call to the model.",
    "A summary costs a request and loses detail. Make one only when the size is above the budget "
    "and there are old turns to replace.",
)
SPLIT_PAIR = drill.mistake(
    "split_pair",
    "A tool result was kept, but its call went into the summary.",
    "The API refuses a result that has no call. Turns differ in length, so count turns.",
)
WRONG_TURNS_KEPT = drill.mistake(
    "wrong_turns_kept",
    "The summary is not followed by exactly the last `keep_turns` turns.",
    'The model needs the exact words of the latest turns, to know what "that one" means.',
)
SUMMARY_TOO_LONG = drill.mistake(
    "summary_request_too_long",
    "The request for a summary was too long for the model.",
    "A history that is too big may not fit in one request. Summarise one turn at a time.",
)
WRONG_TURNS_SUMMARISED = drill.mistake(
    "wrong_turns_summarised",
    "The model was not given each old turn exactly once, oldest first.",
    "A turn that it never reads is forgotten. The order matters, because later turns correct "
    "earlier ones.",
)
SUMMARY_LOST = drill.mistake(
    "summary_lost",
    "The first message is not a user message with one summary of all the old turns.",
    "Give `summarise` the summary so far. It returns the whole new summary, which replaces the old "
    "one. Do not add the two together.",
)
TURN_DROPPED = drill.mistake(
    "turn_dropped",
    "A summary failed, and a turn was still dropped.",
    "A turn that is not kept and not summarised is lost. Do not catch the error, and the caller "
    "will still have the whole history.",
)

BUDGET = 800
THREE = chat(PLAIN, PLAIN, WITH_CALL)
SUMMARY = user("Summary of the chat so far: question 0")
LONG = [user(f"Question {number}. {'It is a long story. ' * 100}") for number in range(1, 7)]


def usage(plain: int, written: int | None, read: int | None) -> Json:
    cached = {"cache_creation_input_tokens": written, "cache_read_input_tokens": read}
    return {"input_tokens": plain, **cached, "output_tokens": 40}


OVER, UNCACHED = usage(801, 0, 0), {"input_tokens": 801, "service_tier": "standard"}


def labels(value: object, pattern: str = r"(?:Question|Result|Answer) \d+") -> list[str]:
    return re.findall(pattern, json.dumps(value, default=str))


def covered(value: object) -> list[str]:
    """The labels in messages and in summaries, which write them in lower case."""
    return [each.lower() for each in labels(value, r"(?i)(?:question|result|answer) \d+")]


def summarise(seen: Seen) -> Move:
    return say(f"This covers {', '.join(dict.fromkeys(covered(seen.messages)))}.")


@drill.table(
    Case("The history is over the budget", THREE, OVER, 1),
    Case("Two turns are kept", chat(WITH_CALL, PLAIN, PLAIN, WITH_CALL), OVER, 2),
    Case("The history is exactly at the budget", THREE, usage(500, 100, 200), 1),
    Case("Exactly at the budget, with nothing cached", THREE, usage(800, 0, 0), 1),
    Case("There are no old turns", THREE, OVER, 3),
    Case("Tokens were read from the cache", THREE, usage(1, 0, 800), 1),
    Case("Tokens were written to the cache", THREE, usage(1, 800, 0), 1),
    Case("A cache count is None", THREE, usage(1, None, 800), 1, mistake=COUNT_MISSING),
    Case("`usage` has no cache counts", THREE, UNCACHED, 1, mistake=COUNT_MISSING),
    Case("An earlier summary comes first", [SUMMARY, *THREE], OVER, 1),
    Case("The old turns do not fit in one request", LONG, OVER, 1),
    blame={"R29": SUMMARY_TOO_LONG},
)
def compacted(t: Trial, compact: Answer, messages: list[Message], counts: Json, keep: int) -> None:
    session = t.use(Script(otherwise(summarise), context_window=2000))
    t.called = f"compact_history(messages, {counts}, {BUDGET}, {keep})\n\n{outline(messages)}"
    t.show(result := t.messages(t.call_untouched(compact, messages, counts, BUDGET, keep)))
    expected, read = t.expected((result, labels(session.requests)))
    if not read:
        t.counted(session.requests, 0, "model call", NEEDLESS_SUMMARY)
        return t.same_messages(result, messages, NEEDLESS_SUMMARY)
    if not session.requests:
        mistake = NOT_COMPACTED if counts["input_tokens"] > BUDGET else CACHED_TOKENS_IGNORED
        t.fail(mistake, "a summary of the old turns", "no model call")
    if result[1:] and blocks_in(result[1], "tool_result"):
        t.fail(SPLIT_PAIR, "a question after the summary", "a tool result", turn=1)
    if (at := first_thinking(result)) is not None:
        t.fail(STALE_THINKING, "no thinking after a summary", f"thinking in message {at}", turn=at)
    is_summary = result and result[0]["role"] == "user" and not labels(result[0])
    t.expect(is_summary, SUMMARY_LOST, "the summary, in a user message", result[:1])
    t.same_messages(result[1:], expected[1:], WRONG_TURNS_KEPT, start=1)
    t.equal(labels(session.requests), read, WRONG_TURNS_SUMMARISED)
    if covered(result[0]) != covered(expected[0]):
        t.fail(SUMMARY_LOST, *(text_of(each[0]["content"]) for each in (expected, result)), turn=0)


@drill.table(
    Case("The summary of turn 2 is cut off", cut_off(say("This covers"))),
    Case("The API is overloaded during the summary of turn 2", overloaded()),
    Case("The API refuses the summary of turn 2", http_error(400)),
)
def failed(t: Trial, compact: Answer, fault: Move) -> None:
    t.use(Script(when(lambda seen: "Question 2" in seen.question, fault), otherwise(summarise)))
    outcome = t.attempt_untouched(compact, THREE, OVER, BUDGET, 1)
    is_safe = outcome.error or set(covered(THREE)) <= set(covered(outcome.returned))
    t.expect(is_safe, TURN_DROPPED, "the error, or every turn kept or summarised", outcome.returned)

from collections.abc import Iterator
from typing import Any

from fake_model import (
    Script,
    call,
    cut_off,
    fake_model,
    otherwise,
    raw_block,
    say,
    stream_events,
    think,
)
from fake_model.moves import Move
from fake_model.shapes import Json, Reply
from graders.drills.error_recovery.world.toolbox import token
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief
from graders.kit.messages import text, thinking, tool_use

drill = Drill(
    "collect_stream",
    hints=[
        'Loop over the events, with one branch for each `event["type"]` in the table. Return on '
        "`message_stop`. Getting past the loop then means that the stream was cut.",
        "Three of the four deltas add a string to the block's field of the same name. The pieces "
        "of JSON go in a string of their own, a fresh one for each block.",
        "Parse that string on `content_block_stop`, and only if it is not empty.",
    ],
)
WRONG_REPLY = drill.mistake(
    "wrong_reply",
    "The reply is not the one that the stream carried.",
    "Each delta adds to its block, and does not replace what is there. A call's `input` is a dict "
    "parsed from that block's pieces alone. The stop reason comes late, in `message_delta`.",
)
SIGNATURE_LOST = drill.mistake(
    "signature_lost",
    "The thinking block was not rebuilt whole.",
    "This reply goes back to the model in the next request, and the API refuses a thinking block "
    "that has changed. Collect `thinking_delta` and `signature_delta` too.",
)
PARSED_EARLY = drill.mistake(
    "fragment_parsed",
    "Something that was not one call's whole JSON was parsed.",
    "The pieces break anywhere, even inside a word. Join those of one block, and parse them when "
    "that block stops.",
)
EMPTY_ARGUMENTS = drill.mistake(
    "empty_arguments_crash",
    "A call with no arguments crashed the parser.",
    "Its only piece of JSON is the empty string, which is not valid JSON. Its input is `{}`.",
)
CUT_ACCEPTED = drill.mistake(
    "cut_stream_accepted",
    "The stream ended early, but no ConnectionError was raised.",
    "A dropped connection can look just like the end of the loop. Half a reply would pass for a "
    "whole one. Only `message_stop` proves that you have it all.",
)
ERROR_IGNORED = drill.mistake(
    "stream_error_ignored",
    "The stream failed, but its error did not reach the caller.",
    "The status was 200 before anything went wrong, so an `error` event is the only report you "
    "get. Raise ConnectionError with its message, and the caller can start again.",
)
HALF_CALL = drill.mistake(
    "half_call_accepted",
    "A call whose JSON was never finished did not raise ValueError.",
    "The model ran out of tokens in the middle of its arguments. Empty or partial arguments would "
    "make a call that it never meant.",
)


def _reply(t: Trial, *moves: Move) -> Reply:
    def ship(item: str = "", count: int = 0) -> None: ...

    t.use(Script(otherwise(*moves), tools=[ship]))
    shown = {"type": "adaptive", "display": "summarized"}
    return fake_model([{"role": "user", "content": "Ship my order."}], thinking=shown)


def _text(t: Trial) -> Move:
    return say(f"I will send {token(t.rng)} today.")


def _call(t: Trial) -> Any:
    return call("ship", item=token(t.rng), count=t.rng.randint(1, 99))


class _Stream(Iterator[Json]):
    """Events that can be read once, and that feedback can describe."""

    def __init__(self, events: list[Json]) -> None:
        self._unread = iter(events)
        self._summary = f"<events, ending on {events[-1]['type']}>" if events else "<no events>"

    def __next__(self) -> Json:
        return next(self._unread)

    def __repr__(self) -> str:
        return self._summary


def _letter_by_letter(event: Json) -> list[Json]:
    """The same delta in pieces of one character, so that some are blank and some repeat."""
    if event["type"] != "content_block_delta":
        return [event]
    [field] = event["delta"].keys() - {"type"}
    pieces = ["", *event["delta"][field]]
    return [{**event, "delta": {**event["delta"], field: piece}} for piece in pieces]


def _rebuilds(
    t: Trial, answer: Answer, mistake: Mistake, *moves: Move, finely: bool = False
) -> None:
    _rebuilds_reply(t, answer, mistake, _reply(t, *moves), finely)


def _rebuilds_reply(t: Trial, answer: Answer, mistake: Mistake, reply: Reply, finely: bool) -> None:
    events = stream_events(reply)
    if finely:
        events = [piece for event in events for piece in _letter_by_letter(event)]
    events.insert(3, {"type": "a_new_kind_of_event"})
    result = t.call(answer, _Stream(events))
    if not isinstance(result, dict):
        t.fail(WRONG_REPLY, "a dict with `content` and `stop_reason`", brief(result))
    t.equal(result.get("content"), reply["content"], mistake)
    t.equal(result.get("stop_reason"), reply["stop_reason"], WRONG_REPLY)


def _raises(
    t: Trial, answer: Answer, events: list[Json], wanted: Exception, mistake: Mistake
) -> None:
    """The answer must raise an error of the same class as `wanted`, with its words."""
    error = t.raises(type(wanted), mistake, answer, _Stream(events))
    if str(wanted) not in str(error):
        t.fail(mistake, f"raised {wanted!r}", f"raised {brief(error)}")


@drill.scenario("Text", draws=1)
def _(t: Trial, answer: Answer) -> None:
    _rebuilds(t, answer, WRONG_REPLY, _text(t))


@drill.scenario("Text and two calls", draws=2, blame={ValueError: PARSED_EARLY})
def _(t: Trial, answer: Answer) -> None:
    _rebuilds(t, answer, WRONG_REPLY, _text(t), _call(t), _call(t))


@drill.scenario("Thinking, and then text", draws=1, blame={KeyError: SIGNATURE_LOST})
def _(t: Trial, answer: Answer) -> None:
    _rebuilds(t, answer, SIGNATURE_LOST, think(f"They must mean {token(t.rng)}."), _text(t))


@drill.scenario("Thinking that is all signature", draws=1)
def _(t: Trial, answer: Answer) -> None:
    _rebuilds(t, answer, SIGNATURE_LOST, think(""), _call(t))
    _rebuilds(t, answer, SIGNATURE_LOST, raw_block(thinking(t.rng, redacted=True)), _text(t))


@drill.scenario("Odd text, in pieces of one character", draws=1)
def _(t: Trial, answer: Answer) -> None:
    odd = "".join(make(t.rng) for make in (awkward.padded, awkward.foreign, awkward.punctuated))
    same = call("ship", item=f"{odd}  ", count=100)
    _rebuilds(t, answer, WRONG_REPLY, think(odd), say(odd), same, same, say(odd), finely=True)


@drill.scenario(
    "Other endings, and other content",
    cases=["max_tokens", "refusal", "pause_turn", "end_turn"],
    blame={ValueError: WRONG_REPLY, ConnectionError: WRONG_REPLY},
)
def _(t: Trial, answer: Answer, stop_reason: str) -> None:
    call = tool_use(t.rng, "ship", awkward.nested(t.rng))
    texts = [text(words) for words in ("One", "\n\n", awkward.long_text(t.rng, 1200))]
    reply = _reply(t, _text(t)) | {"stop_reason": stop_reason}
    for content in ([], [call, *texts]):
        _rebuilds_reply(t, answer, WRONG_REPLY, reply | {"content": content}, finely=not t.draw)


@drill.scenario("A call with no arguments", draws=1, blame={ValueError: EMPTY_ARGUMENTS})
def _(t: Trial, answer: Answer) -> None:
    _rebuilds(t, answer, WRONG_REPLY, _call(t), call("ship"))


@drill.scenario("The stream is cut", cases=[4, -5, -2, -1, 1, 0])
def _(t: Trial, answer: Answer, kept: int) -> None:
    events = stream_events(_reply(t, _text(t), _call(t)))
    _raises(t, answer, events[:kept], ConnectionError(), CUT_ACCEPTED)


@drill.scenario("An error event in mid-stream", draws=1)
def _(t: Trial, answer: Answer) -> None:
    events, message = stream_events(_reply(t, _text(t))), f"Overloaded at {token(t.rng)}"
    for kept, kind in ((4, "overloaded_error"), (0, "api_error"), (-1, "rate_limit_error")):
        error = {"type": "error", "error": {"type": kind, "message": message}}
        _raises(t, answer, [*events[:kept], error], ConnectionError(message), ERROR_IGNORED)


@drill.scenario("The model runs out of tokens inside a call", draws=1)
def _(t: Trial, answer: Answer) -> None:
    _raises(t, answer, stream_events(_reply(t, cut_off(_call(t)))), ValueError(), HALF_CALL)
    for half in ('{"count": 1', '{"item": "all but', "{"):
        unfinished = {**tool_use(t.rng, "ship", {}), "input": half}
        reply = _reply(t, cut_off(_call(t))) | {"content": [unfinished]}
        _raises(t, answer, stream_events(reply), ValueError(), HALF_CALL)

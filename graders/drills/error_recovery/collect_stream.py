from collections.abc import Iterator, Sequence
from random import Random

from fake_model import stream_events
from fake_model.shapes import Json
from graders.kit import Answer, Case, Drill, Trial, listed, sequences
from graders.kit.messages import text, thinking, tool_use

drill = Drill(
    "collect_stream",
    hints=[
        'Loop over the events, with one branch for each `event["type"]` in the table. Return on '
        "`message_stop`. If the loop ends without that, the stream was cut.",
        "Three of the four deltas add a string to the block's field of the same name. The pieces "
        "of JSON go in a separate string, which starts empty for each block.",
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
    "The JSON of a call was not put together correctly.",
    "The pieces break anywhere, even inside a word. Join those of one block, and parse them when "
    "that block stops.",
)
EMPTY_ARGUMENTS = drill.mistake(
    "empty_arguments_crash",
    "A call with no arguments was not rebuilt correctly.",
    "Its only piece of JSON is the empty string, which is not valid JSON. Its input is `{}`.",
)
CUT_ACCEPTED = drill.mistake(
    "cut_stream_accepted",
    "The stream ended early, but no ConnectionError was raised.",
    "A dropped connection can look just like the end of the loop. Half a reply would be used as a "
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

BLOCKS = {
    "text": text("I will send  it today.\n"),
    "thinking": thinking(Random(0)) | {"thinking": "They must mean the lamp."},
    "empty thinking": thinking(Random(1)),
    "redacted thinking": thinking(Random(2), redacted=True),
    "a call": tool_use(Random(3), "ship", {"item": "a  red lamp", "count": 2}),
    "a call with no arguments": tool_use(Random(4), "ship", {}),
    "half a call": tool_use(Random(5), "ship", {}) | {"input": '{"count": 1'},
}
ERROR = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


def events(*kinds: str, stop_reason: str = "end_turn") -> list[Json]:
    content = [BLOCKS[kind] for kind in kinds]
    reply = {"role": "assistant", "content": content, "stop_reason": stop_reason}
    first, *rest = stream_events(reply | {"stop_sequence": None, "usage": {"output_tokens": 9}})
    return [first, {"type": "a_new_kind_of_event"}, *rest]


def letter_by_letter(stream: list[Json]) -> Iterator[Json]:
    for event in stream:
        if event["type"] != "content_block_delta":
            yield event
            continue
        [field] = event["delta"].keys() - {"type"}
        yield from ({**event, "delta": event["delta"] | {field: c}} for c in event["delta"][field])


def described(stream: Sequence[Json]) -> str:
    rows = [f"  {e['type']} {e.get('delta') or e.get('content_block') or ''}" for e in stream]
    rows[8:-6] = ["  ..."] * (len(rows) > 14)
    return "\n".join(["collect_stream(events), where the events are:", *rows])


@drill.table(
    Case("Text", events("text")),
    Case("Two calls", events("a call", "a call", stop_reason="tool_use")),
    Case("Thinking, and then text", events("thinking", "text"), mistake=SIGNATURE_LOST),
    Case("Thinking with no text", events("empty thinking"), mistake=SIGNATURE_LOST),
    Case("Redacted thinking", events("redacted thinking"), mistake=SIGNATURE_LOST),
    Case("A call with no arguments", events("a call with no arguments"), mistake=EMPTY_ARGUMENTS),
    Case("Pieces of one character", list(letter_by_letter(events("text", "a call")))),
    Case("Another stop reason", events("text", stop_reason="max_tokens")),
    cases=(
        Case(f"A reply with {listed(kinds, 'no blocks')}", events(*kinds))
        for kinds in sequences(["text", "thinking", "a call", "a call with no arguments"], 2)
    ),
    mistake=WRONG_REPLY,
    blame={ValueError: PARSED_EARLY},
)
def _(t: Trial, collect_stream: Answer, stream: list[Json]) -> None:
    t.called = described(stream)
    reply = t.call(collect_stream, iter(stream))
    t.expect(isinstance(reply, dict), WRONG_REPLY, "a dict with `content` and `stop_reason`", reply)
    t.same(reply.get("content"), label="content")
    t.same(reply.get("stop_reason"), WRONG_REPLY, "stop_reason")


WHOLE = events("text", "a call", stop_reason="tool_use")
UNFINISHED = events("half a call", stop_reason="max_tokens")


@drill.table(
    Case("The stream is cut in the middle of the text", WHOLE[:5]),
    Case("An error in the middle", [*WHOLE[:5], ERROR], mistake=ERROR_IGNORED),
    Case("The model runs out of tokens inside a call", UNFINISHED, mistake=HALF_CALL),
    cases=(Case("The stream is cut", WHOLE[:kept]) for kept in range(len(WHOLE))),
    mistake=CUT_ACCEPTED,
)
def _(t: Trial, answer: Answer, stream: list[Json]) -> None:
    t.called = described(stream)
    kind = ValueError if t.mistake is HALF_CALL else ConnectionError
    error = t.raises(kind, t.mistake, answer, iter(stream))
    if ERROR in stream:
        t.expect("Overloaded" in str(error), ERROR_IGNORED, "the message 'Overloaded'", error)

from fake_model.moves import STOP_REASONS
from fake_model.shapes import Block
from graders.drills.agent_loop.world.warehouse import call_blocks, odd_arguments, reply_of, sentence
from graders.kit import Answer, Drill, Mistake, Trial, awkward
from graders.kit.messages import text, thinking, tool_use
from graders.kit.mistakes import REPEAT_MERGED

drill = Drill(
    "get_tool_calls",
    hints=[
        "This is `get_text` with another block type, and nothing to join.",
        'Go through all of `reply["content"]`, and keep each whole block of type `"tool_use"`.',
    ],
)
drill.recognises(REPEAT_MERGED)
NOT_THE_BLOCKS = drill.mistake(
    "not_the_blocks",
    "The result is not a list of whole `tool_use` blocks.",
    "You will need all of a call: `name` and `input` to run it, and `id` to answer it. Return a "
    "list even when there is one call, or none.",
)
CALLS_MISSED = drill.mistake(
    "calls_missed",
    "Some calls are missing, or out of order.",
    "Models ask for several things at once to save rounds. A call that you miss gets no result, "
    "and the API then refuses your next request.",
)
OTHER_BLOCKS = drill.mistake(
    "other_blocks_kept",
    "The calls were not told apart from the other blocks.",
    'Thinking and text can stand before or between calls. Choose blocks by their `"type"`.',
)
REPLY_CHANGED = drill.mistake(
    "reply_changed",
    "The reply itself was changed.",
    "The loop must send that reply back as it came. Build a new list, and leave the old one alone.",
)


def _expect(
    t: Trial, answer: Answer, blocks: list[Block], mistake: Mistake, stop_reason: str | None = None
) -> None:
    reply = reply_of(*blocks, stop_reason=stop_reason)
    t.show([reply])
    t.if_changed = REPLY_CHANGED
    calls = [block for block in blocks if block["type"] == "tool_use"]
    t.equal(t.call_untouched(answer, reply), calls, mistake)


@drill.scenario("One call")
def _(t: Trial, get_tool_calls: Answer) -> None:
    [call] = call_blocks(t.rng, 1)
    callers = [{"type": "direct"}, {"type": "code_execution_20250825", "tool_id": "srvtoolu_1"}]
    extra = {"caller": callers[t.draw - 1]} if t.draw else {}
    _expect(t, get_tool_calls, [call | extra], NOT_THE_BLOCKS)


@drill.scenario("Several calls", cases=[2, 3, 4, 9])
def _(t: Trial, get_tool_calls: Answer, number: int) -> None:
    _expect(t, get_tool_calls, call_blocks(t.rng, number), CALLS_MISSED)


@drill.scenario("Calls among thinking and text", blame={KeyError: OTHER_BLOCKS})
def _(t: Trial, get_tool_calls: Answer) -> None:
    first, second = call_blocks(t.rng, 2)
    kind = ("server_tool_use", "mcp_tool_use")[t.draw % 2]
    on_the_server = {**tool_use(t.rng, "web_search", {"query": "vans"}), "type": kind}
    between = [text(sentence(t.rng)), thinking(t.rng, redacted=True), on_the_server]
    _expect(t, get_tool_calls, [thinking(t.rng), first, *between, second], OTHER_BLOCKS)


@drill.scenario("No calls", cases=[0, 1])
def _(t: Trial, get_tool_calls: Answer, texts: int) -> None:
    _expect(t, get_tool_calls, [text(sentence(t.rng))] * texts, NOT_THE_BLOCKS)


@drill.scenario("The same call twice, under two ids", draws=1)
def _(t: Trial, get_tool_calls: Answer) -> None:
    calls = [tool_use(t.rng, "roll_die", {"sides": 6}) for _ in range(2)]
    _expect(t, get_tool_calls, calls, REPEAT_MERGED)


@drill.scenario("Many calls, with odd inputs or none", draws=1)
def _(t: Trial, get_tool_calls: Answer) -> None:
    inputs = [{}, awkward.nested(t.rng), odd_arguments(t.rng, awkward.LONG)]
    calls = [tool_use(t.rng, "Notes-v2", given) for given in inputs] + call_blocks(t.rng, 120)
    _expect(t, get_tool_calls, [*calls, calls[0] | {"id": "call_1"}], CALLS_MISSED)


@drill.scenario("The reply stopped for another reason", draws=1)
def _(t: Trial, get_tool_calls: Answer) -> None:
    for stop_reason in STOP_REASONS:
        _expect(t, get_tool_calls, call_blocks(t.rng, 1), CALLS_MISSED, stop_reason)

import copy

from fake_model.shapes import Block
from graders.drills.agent_loop.world.warehouse import (
    call_blocks,
    reply_of,
    sentence,
    text_block,
    thinking_block,
)
from graders.kit import Answer, Drill, Mistake, Trial

drill = Drill(
    "get_tool_calls",
    hints=[
        "This is `get_text` with another block type, and nothing to join.",
        'Go through all of `reply["content"]`, and keep each whole block of type `"tool_use"`.',
    ],
)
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
    t: Trial, answer: Answer, blocks: list[Block], calls: list[Block], mistake: Mistake
) -> None:
    reply = reply_of(*blocks)
    given = copy.deepcopy(reply)
    t.show([reply])
    t.equal(t.call(answer, given), calls, mistake)
    t.equal(given, reply, REPLY_CHANGED)


@drill.scenario("One call")
def _(t: Trial, get_tool_calls: Answer) -> None:
    calls = call_blocks(t.rng, 1)
    _expect(t, get_tool_calls, calls, calls, NOT_THE_BLOCKS)


@drill.scenario("Several calls")
def _(t: Trial, get_tool_calls: Answer) -> None:
    calls = call_blocks(t.rng, 2 + t.draw)
    _expect(t, get_tool_calls, calls, calls, CALLS_MISSED)


@drill.scenario("Calls among thinking and text", blame={KeyError: OTHER_BLOCKS})
def _(t: Trial, get_tool_calls: Answer) -> None:
    first, second = call_blocks(t.rng, 2)
    blocks = [thinking_block(t.rng), first, text_block(sentence(t.rng)), second]
    _expect(t, get_tool_calls, blocks, [first, second], OTHER_BLOCKS)


@drill.scenario("No calls", draws=2)
def _(t: Trial, get_tool_calls: Answer) -> None:
    _expect(t, get_tool_calls, [text_block(sentence(t.rng))] * t.draw, [], NOT_THE_BLOCKS)

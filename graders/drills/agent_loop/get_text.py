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
    "get_text",
    hints=[
        '`reply["content"]` is a list of blocks, and each block has a `"type"`.',
        'Only blocks whose type is `"text"` have a `"text"` key. Collect those, in order.',
        '`"".join(pieces)` joins strings with nothing between them, and gives `""` for no pieces.',
    ],
)
NOT_THE_TEXT = drill.mistake(
    "not_the_text",
    "The result is not the text of the reply.",
    'The caller wants one string, exactly as the model wrote it. Look under the `"text"` key.',
)
FIRST_BLOCK = drill.mistake(
    "first_block_taken",
    "A block that is not text was taken for the text.",
    "Current models often open a reply with a thinking block, and neither that nor a call has "
    'text for the user. Look at the `"type"` of each block, wherever it stands.',
)
TEXT_LOST = drill.mistake(
    "text_not_joined",
    "The text blocks are not all there, or not joined as they came.",
    "A reply can break in mid-sentence, as it does round a citation. Keep every piece, and add or "
    "trim nothing between them.",
)
NO_TEXT = drill.mistake(
    "no_text_unhandled",
    'A reply with no text does not give `""`.',
    "A reply can hold only calls, or nothing at all. An empty string lets the caller carry on.",
)


def _expect(t: Trial, get_text: Answer, blocks: list[Block], text: str, mistake: Mistake) -> None:
    reply = reply_of(*blocks)
    t.show([reply])
    t.equal(t.call(get_text, reply), text, mistake)


@drill.scenario("One text block")
def _(t: Trial, get_text: Answer) -> None:
    text = sentence(t.rng)
    _expect(t, get_text, [text_block(text)], text, NOT_THE_TEXT)


@drill.scenario("Thinking, then text, then a call", blame={KeyError: FIRST_BLOCK})
def _(t: Trial, get_text: Answer) -> None:
    text, thinking = sentence(t.rng), thinking_block(t.rng, "I should check." if t.draw else "")
    _expect(t, get_text, [thinking, text_block(text), *call_blocks(t.rng, 1)], text, FIRST_BLOCK)


@drill.scenario("Text in several blocks")
def _(t: Trial, get_text: Answer) -> None:
    pieces = [f"{sentence(t.rng)} " for _ in range(2 + t.draw)]
    _expect(t, get_text, list(map(text_block, pieces)), "".join(pieces), TEXT_LOST)


@drill.scenario("No text at all", draws=2, blame={Exception: NO_TEXT})
def _(t: Trial, get_text: Answer) -> None:
    _expect(t, get_text, call_blocks(t.rng, 1 - t.draw), "", NO_TEXT)

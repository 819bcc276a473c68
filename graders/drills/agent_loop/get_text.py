from fake_model.moves import STOP_REASONS
from fake_model.shapes import Block
from graders.drills.agent_loop.world.warehouse import (
    call_blocks,
    marked_up,
    reply_of,
    sentence,
    web_search,
)
from graders.kit import Answer, Drill, Mistake, Trial, awkward
from graders.kit.messages import text, thinking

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


def _expect(
    t: Trial,
    get_text: Answer,
    blocks: list[Block],
    mistake: Mistake,
    stop_reason: str | None = None,
) -> None:
    reply = reply_of(*blocks, stop_reason=stop_reason)
    t.show([reply])
    t.equal(t.call(get_text, reply), "".join(block.get("text", "") for block in blocks), mistake)


@drill.scenario("One text block", draws=1)
def _(t: Trial, get_text: Answer) -> None:
    _expect(t, get_text, [text(sentence(t.rng))], NOT_THE_TEXT)


@drill.scenario(
    "Thinking, then text, then a call", cases=["", "I should check."], blame={KeyError: FIRST_BLOCK}
)
def _(t: Trial, get_text: Answer, thought: str) -> None:
    opening = [thinking(t.rng) | {"thinking": thought}, thinking(t.rng, redacted=True)]
    _expect(t, get_text, [*opening, text(sentence(t.rng)), *call_blocks(t.rng, 1)], FIRST_BLOCK)


@drill.scenario("Text in several blocks", cases=[2, 3, 120])
def _(t: Trial, get_text: Answer, number: int) -> None:
    _expect(t, get_text, [text(f"{sentence(t.rng)} ") for _ in range(number)], TEXT_LOST)


@drill.scenario("No text at all", cases=[1, 0], blame={Exception: NO_TEXT})
def _(t: Trial, get_text: Answer, calls: int) -> None:
    _expect(t, get_text, call_blocks(t.rng, calls), NO_TEXT)
    _expect(t, get_text, [thinking(t.rng) | {"thinking": "I should check."}], NO_TEXT)


@drill.scenario("Long, blank and repeated pieces, on both sides of a call", cases=awkward.TEXTS)
def _(t: Trial, get_text: Answer, make: awkward.Maker) -> None:
    piece = text(make(t.rng))
    blocks = [piece, piece, text(" "), *call_blocks(t.rng, 1), text(""), text("\n"), piece]
    _expect(t, get_text, blocks, TEXT_LOST, STOP_REASONS[t.draw % len(STOP_REASONS)])


@drill.scenario("Text stands round blocks of other kinds", draws=1, blame={KeyError: FIRST_BLOCK})
def _(t: Trial, get_text: Answer) -> None:
    others = [
        *web_search(t.rng),
        thinking(t.rng),
        {"type": "text_editor_code_execution_tool_result"},
    ]
    blocks = [text(sentence(t.rng)), *others, text(sentence(t.rng))]
    _expect(t, get_text, blocks, TEXT_LOST)


@drill.scenario("A lone text is padded, blank or marked up", draws=1)
def _(t: Trial, get_text: Answer) -> None:
    for words in (f"\n{awkward.padded(t.rng)}", " \n", marked_up(t.rng)):
        _expect(t, get_text, [text(words)], NOT_THE_TEXT)

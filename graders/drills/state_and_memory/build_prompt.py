import re
from typing import Any

from fake_model import Script, estimate_tokens, fake_model, otherwise, say
from fake_model.models import REFERENCE_MODEL
from fake_model.shapes import Block
from graders.drills.state_and_memory.app import EXAMPLES, ROLE, RULES
from graders.drills.state_and_memory.world.chats import marked
from graders.drills.state_and_memory.world.store import NAMES
from graders.kit import Answer, Drill, Trial, awkward, brief
from graders.kit.messages import user

drill = Drill(
    "build_prompt",
    hints=[
        "Two blocks are enough: one that is the same for everyone, and one for this turn.",
        "The marker belongs on the first block. It means: cache everything up to the end of this.",
        "Build the second block's text in steps, and add the page only `if page_context`.",
    ],
)
NOT_BLOCKS = drill.mistake(
    "not_blocks",
    "The result is not a list of text blocks.",
    'A plain string has nowhere to put a marker. Each block is a dict with `"type": "text"` and '
    "a string under `text`.",
)
FIXED_TEXT_WRONG = drill.mistake(
    "fixed_text_wrong",
    "The prompt does not hold `ROLE`, `RULES` and `EXAMPLES`, whole and in that order.",
    "They are all that the model knows about its job.",
)
VARIABLE_MISSING = drill.mistake(
    "variable_missing",
    "One of the arguments is not in the prompt.",
    "The model has no clock, and cannot see who is there or what is on their screen.",
)
VARIABLE_ON_TOP = drill.mistake(
    "variable_on_top",
    "Something that changes comes before the end of the fixed text.",
    "The cache matches from the first character onwards. Nothing after a date or a name can be "
    "shared with a request that has another, so you pay for the rules again.",
)
NO_MARKER = drill.mistake(
    "no_marker",
    "No block has a `cache_control` marker.",
    "The API caches only when it is asked to. Without a marker the order saves nothing.",
)
MARKER_MISPLACED = drill.mistake(
    "marker_misplaced",
    "A second user's request did not read all of the fixed text from the cache.",
    "What is cached runs from the start to the end of the marked block. That block must end with "
    "the examples, and the variables need a block of their own after it.",
)
NONE_IN_PROMPT = drill.mistake(
    "none_in_prompt",
    'The word "None" is in the prompt.',
    "An f-string spells out a missing value, and the model takes it as a fact: a page called "
    "None. Leave out the whole line.",
)
EMPTY_BLOCK = drill.mistake(
    "empty_block",
    "The prompt holds a block with no text.",
    "The API refuses an empty text block. With nothing to say, leave the block out.",
)
EARLIER_CALL_KEPT = drill.mistake(
    "earlier_call_kept",
    "The prompt holds a value from an earlier call.",
    "One user's details have reached another's prompt. Make a new list in each call, and do not "
    "add to one that is kept outside the function.",
)


def _visitors(t: Trial) -> list[tuple[str, str, str]]:
    """The arguments for two users, with no value in common."""
    days, names = t.rng.sample(range(10, 29), 2), t.rng.sample(NAMES, 2)
    return [(f"2031-03-{day}", name, marked(t.rng)) for day, name in zip(days, names, strict=True)]


def _text(blocks: list[Block]) -> str:
    return "\n".join(block["text"] for block in blocks)


def _outline(prompt: str) -> str:
    for name, part in {"ROLE": ROLE, "RULES": RULES, "EXAMPLES": EXAMPLES}.items():
        prompt = prompt.replace(part, f"<{name}>")
    return prompt


def _build(t: Trial, build_prompt: Answer, *values: str | None) -> list[Block]:
    blocks = t.call(build_prompt, *values)
    if not isinstance(blocks, list) or not all(map(_is_text_block, blocks)):
        t.fail(NOT_BLOCKS, '[{"type": "text", "text": ...}, ...]', brief(blocks))
    if not all(block["text"].strip() for block in blocks):
        t.fail(EMPTY_BLOCK, "text in every block", brief([_outline(b["text"]) for b in blocks]))
    outline = _outline(_text(blocks))
    if re.findall("<(ROLE|RULES|EXAMPLES)>", outline) != ["ROLE", "RULES", "EXAMPLES"]:
        t.fail(FIXED_TEXT_WRONG, "<ROLE> <RULES> <EXAMPLES>, then the variables", brief(outline))
    top, _, bottom = outline.partition("<EXAMPLES>")
    given = [value for value in values if value]
    if any(value in top for value in given) or re.search(r"\d\d[-:/]\d\d", top):
        t.fail(VARIABLE_ON_TOP, "<ROLE> <RULES> <EXAMPLES>, then the variables", brief(outline))
    for value in given:
        if value not in bottom:
            t.fail(VARIABLE_MISSING, f"{brief(value)} after the examples", brief(outline))
    for value in given:
        outline = outline.replace(value, "...")
    if re.search(r"\bnone\b", outline, re.IGNORECASE):
        t.fail(NONE_IN_PROMPT, "no word about a page", brief(outline))
    return blocks


def _is_text_block(block: Any) -> bool:
    is_text = isinstance(block, dict) and block.get("type") == "text"
    return is_text and isinstance(block.get("text"), str)


@drill.scenario("Two users, one after the other", draws=2)
def _(t: Trial, build_prompt: Answer) -> None:
    first, second = _visitors(t)
    earlier = _build(t, build_prompt, *first)
    outline = _outline(_text(_build(t, build_prompt, *second)))
    if kept := [value for value in first if value in outline]:
        t.fail(EARLIER_CALL_KEPT, f"no sign of {kept[0]!r}", brief(outline))
    if second[1] in _text(earlier):
        t.fail(EARLIER_CALL_KEPT, "the first prompt as it was", "the second user's name in it")


@drill.scenario("One user comes back, and one thing has changed", draws=1)
def _(t: Trial, build_prompt: Answer) -> None:
    (today, name, page), (tomorrow, _, _) = _visitors(t)
    first, second = f"{page} one", f"{page} two"
    for day, open_page in ((today, first), (today, second), (tomorrow, second)):
        _build(t, build_prompt, day, name, open_page)
    if page in (outline := _outline(_text(_build(t, build_prompt, tomorrow, name)))):
        t.fail(EARLIER_CALL_KEPT, "no word about a page", brief(outline))


@drill.scenario("No page is open", draws=2)
def _(t: Trial, build_prompt: Answer) -> None:
    today, name, _ = _visitors(t)[0]
    _build(t, build_prompt, today, name, *[None] * t.draw)


@drill.scenario("The second user's request reads from the cache", draws=3)
def _(t: Trial, build_prompt: Answer) -> None:
    t.use(Script(otherwise(say("Hello.")), cache_minimum=1))
    for at, (today, name, page) in enumerate(_visitors(t)):
        has_page = (True, False, at == 0)[t.draw]
        blocks = _build(t, build_prompt, today, name, page if has_page else None)
        usage = fake_model([user("Hello")], system=blocks)["usage"]
    t.show([])
    if not any(block.get("cache_control") for block in blocks):
        t.fail(NO_MARKER, "a marker at the end of the fixed text", "none")
    fixed = estimate_tokens(ROLE + RULES + EXAMPLES, REFERENCE_MODEL)
    read = usage["cache_read_input_tokens"]
    if read < fixed:
        t.fail(MARKER_MISPLACED, f"at least {fixed} tokens read from the cache", str(read))


@drill.scenario("An odd name, and an odd page", cases=awkward.TEXTS)
def _(t: Trial, build_prompt: Answer, make: awkward.Maker) -> None:
    _build(t, build_prompt, "2031-03-04", make(t.rng), make(t.rng))
    if not t.draw:
        _build(t, build_prompt, "Tuesday 4 March 2031", "van der Berg", "None of these")


@drill.scenario("The caller edits the prompt that it was given", draws=1)
def _(t: Trial, build_prompt: Answer) -> None:
    values, note = _visitors(t)[0], marked(t.rng)
    blocks = _build(t, build_prompt, *values)
    blocks.append({"type": "text", "text": note})
    if note in _text(_build(t, build_prompt, *values)):
        t.fail(EARLIER_CALL_KEPT, "a new list", "the list from the call before")


@drill.scenario("The page is blank", draws=1)
def _(t: Trial, build_prompt: Answer) -> None:
    _build(t, build_prompt, *_visitors(t)[0][:2], "")

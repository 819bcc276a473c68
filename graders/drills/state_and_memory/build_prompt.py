import re

from fake_model.shapes import Block
from graders.drills.state_and_memory.app import EXAMPLES, ROLE, RULES
from graders.kit import Answer, Case, Drill, Trial
from graders.kit.messages import refusal_of

drill = Drill(
    "build_prompt",
    hints=[
        "Two blocks are enough: one that is the same for everyone, and one for this turn.",
        "The marker goes on the first block. It means: cache everything up to the end of this.",
        "Build the text of the second block in steps, and add the page only `if page_context`.",
    ],
)
NOT_BLOCKS = drill.mistake(
    "not_blocks",
    "The result is not a list of text blocks that each have some text.",
    'A plain string has no place for a marker. Each block is a dict with `"type": "text"` and a '
    "string under `text`. The API refuses an empty block, so leave that block out.",
)
FIXED_TEXT_WRONG = drill.mistake(
    "fixed_text_wrong",
    "The prompt does not contain all of `ROLE`, `RULES` and `EXAMPLES`, in that order.",
    "They are all that the model knows about its job.",
)
VARIABLE_MISSING = drill.mistake(
    "variable_missing",
    "One of the arguments is not in the prompt.",
    "The model has no clock, and it cannot see who the user is or what is on their screen.",
)
VARIABLE_ON_TOP = drill.mistake(
    "variable_on_top",
    "Something that changes comes before the end of the fixed text.",
    "The cache matches a prefix. A request with another date or name has another prefix, so you "
    "pay for everything after that point again.",
)
NO_MARKER = drill.mistake(
    "no_marker",
    "No block has a `cache_control` marker.",
    "The API caches only when you ask it to. Without a marker, the order saves nothing.",
)
MARKER_MISPLACED = drill.mistake(
    "marker_misplaced",
    "The marker is not on the block where the fixed text ends.",
    "The cache prefix runs to the end of the marked block. That block must end with the examples, "
    "and the variables need their own block after it.",
)
NONE_IN_PROMPT = drill.mistake(
    "none_in_prompt",
    'The word "None" is in the prompt.',
    "An f-string writes a missing value as None, and the model believes that there is a page with "
    "that name. Leave out the whole sentence.",
)
EARLIER_CALL_KEPT = drill.mistake(
    "earlier_call_kept",
    "The prompt contains a value from an earlier call.",
    "One user's details could reach another user's prompt. Make a new list in each call.",
)

FIXED = {"<ROLE>": ROLE, "<RULES>": RULES, "<EXAMPLES>": EXAMPLES}
MARKER, ORDER = "<marker>", "<ROLE> <RULES> <EXAMPLES> <marker>, then the variables"
EARLIER = ("2031-03-09", "Chiyo", "the calendar")


def outline_of(t: Trial, blocks: list[Block]) -> str:
    """The prompt as one short text."""
    is_valid = isinstance(blocks, list) and all(
        isinstance(each, dict) and each.get("type") == "text" and str(each.get("text", "")).strip()
        for each in blocks
    )
    t.expect(is_valid, NOT_BLOCKS, '[{"type": "text", "text": "..."}, ...]', blocks)
    outline = " ".join(b["text"] + f" {MARKER}" * bool(b.get("cache_control")) for b in blocks)
    for name, part in FIXED.items():
        outline = outline.replace(part, name)
    return outline


@drill.table(
    Case("A user with a page open", "2031-03-10", "Farid", "the shopping list"),
    Case("No page is open", "2031-03-10", "Farid"),
    Case("A user who has closed their page", "2031-03-10", "Chiyo", None),
    Case("Unusual values", "Monday 10 March", "Zoë van der Berg", 'the "{done}" list\nfor May'),
)
def built(t: Trial, build_prompt: Answer, *values: str | None) -> None:
    t.call(build_prompt, *EARLIER)
    outline = outline_of(t, blocks := t.call(build_prompt, *values))
    t.expect(re.findall("|".join(FIXED), outline) == [*FIXED], FIXED_TEXT_WRONG, ORDER, outline)
    given = [value for value in values if value]
    for value in (each for each in EARLIER if each not in given):
        t.expect(value not in outline, EARLIER_CALL_KEPT, f"no {value!r}", outline)
    top, _, rest = outline.partition("<EXAMPLES>")
    has_variable = any(value in top for value in given) or re.search(r"\d\d[-:/]\d\d", top)
    t.expect(not has_variable, VARIABLE_ON_TOP, ORDER, outline)
    t.expect(MARKER in outline, NO_MARKER, ORDER, outline)
    for value in given:
        t.expect(value in rest, VARIABLE_MISSING, f"{value!r} after the examples", outline)
        t.expect(MARKER in rest[: rest.index(value)], MARKER_MISPLACED, ORDER, outline)
    t.expect(not re.search(r"(?i)\bnone\b", outline), NONE_IN_PROMPT, "no page", outline)
    if error := refusal_of(system=blocks):  # for example, a marker in the wrong format
        t.fail(t.mistake.saying("The API refuses these blocks."), "no error", str(error))

import re
from itertools import product

from graders.kit import Answer, Case, Drill, Trial, count
from graders.kit.mistakes import SILENT_CUT, TOO_LARGE

drill = Drill(
    "clip_output",
    hints=[
        "Work out where this page ends. That one number tells you whether to truncate, how much "
        "is left, and where the next page starts.",
        "The page ends at `offset + limit`. If the text is no longer than that, there is no note.",
    ],
)
WRONG_PAGE = drill.mistake(
    "wrong_page",
    "The output does not start with the right characters and then a newline.",
    "Pages must join with no gap and no overlap. This one starts at `offset`, and has `limit` "
    "characters. The note does not count towards the limit.",
)
NEEDLESS_NOTE = drill.mistake(
    "fitting_text_changed",
    "The rest of the text fits, but it was not returned unchanged.",
    "A note on the last page makes the model ask for a page that does not exist. A text of exactly "
    "`limit` characters still fits.",
)
WRONG_COUNT = drill.mistake(
    "amount_not_given",
    "The note does not say how many characters are left after this page.",
    "The model needs that number to decide whether to keep reading. Do not count this page or the "
    "pages before it.",
)
NO_OFFSET = drill.mistake(
    "no_way_to_get_more",
    "The note does not give the offset of the next page.",
    "The model copies that number into its next call. It counts from the start of the whole text, "
    "not from the start of this page.",
)

LONGEST_NOTE = 200
NOTES = "Buy milk.\nCall Mum. \nPay rent.\n"


@drill.table(
    Case("A text far over the limit", NOTES * 100, 25),
    Case("A text that fits", NOTES, 50),
    Case("A page from the middle", NOTES * 100, 25, offset=70),
    Case("The last page, which fits exactly", NOTES, 10, offset=21),
    cases=(
        Case(f"A limit of {limit}, from offset {offset}", NOTES, limit, offset=offset)
        for limit, offset in product([1, 9, 11, 20, 30, 31], [0, 1, 11, 30, 31, 40])
    ),
)
def clipped(t: Trial, clip_output: Answer, text: str, limit: int, **start: int) -> None:
    output = t.text(t.call(clip_output, text, limit, **start))
    end = start.get("offset", 0) + limit
    page, left = text[end - limit : end], len(text) - end
    if left <= 0:
        return t.equal(output, page, NEEDLESS_NOTE)
    if len(output) > limit + 1 + LONGEST_NOTE:
        most = f"{limit} characters, a newline, and a note of at most {LONGEST_NOTE}"
        t.fail(TOO_LARGE, most, count(len(output), "character"))
    is_silent = output.startswith(page) and not re.search(r"\w", output[limit:])
    t.expect(not is_silent, SILENT_CUT, f"a note about {count(left, 'more character')}", output)
    t.equal(output[: limit + 1], page + "\n", WRONG_PAGE)
    note = output[limit + 1 :]
    numbers = re.findall(r"\d+", re.sub(r"(?<=\d),(?=\d{3})", "", note))
    t.expect(str(left) in numbers, WRONG_COUNT, f"a note with the number {left}", note)
    t.expect(re.search(rf"offset={end}\b", note), NO_OFFSET, f"a note with offset={end}", note)

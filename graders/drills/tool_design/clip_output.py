import re

from graders.kit import Answer, Drill, Trial, awkward, brief, count

drill = Drill(
    "clip_output",
    hints=[
        "Work out where this page ends. That one number tells you whether to cut, how much is "
        "left, and where the next page starts.",
        "The page ends at `offset + limit`. If the text is no longer than that, there is no note.",
    ],
)
OVERFLOW = drill.mistake(
    "overflow",
    "The output is longer than a page and a short note.",
    "A result is sent again in every later round. One that outgrows the context window makes the "
    "API refuse the request, and every request after it.",
)
SILENT_CUT = drill.mistake(
    "silent_cut",
    "The text was cut, and nothing says so.",
    "The model takes the page for the whole, and tells the user that what it did not see is not "
    "there.",
)
WRONG_PAGE = drill.mistake(
    "wrong_page",
    "The output does not open with the right characters, then a newline.",
    "Pages must join up with no gap and no overlap. This one starts at `offset`, and holds "
    "`limit` characters. The note does not count towards the limit.",
)
NEEDLESS_NOTE = drill.mistake(
    "fitting_text_changed",
    "The rest of the text fits, but it did not come back as it is.",
    "A note on the last page sends the model to fetch a page that does not exist. Exactly `limit` "
    "characters still fit.",
)
WRONG_COUNT = drill.mistake(
    "amount_not_given",
    "The note does not say how many characters are left after this page.",
    "The model needs that to choose between reading on and trying something else. Count neither "
    "this page nor those before it.",
)
NO_WAY_ON = drill.mistake(
    "no_way_to_get_more",
    "The note does not give the offset of the next page.",
    "The model copies that number into its next call. It counts from the start of the whole text, "
    "not from the start of this page.",
)

_LONGEST_NOTE = 200
_WORDS = ["milk", "stamps", "café", "train", "parcel", "dentist", "plants", "bins", "rent", "keys"]


def _text(t: Trial, length: int) -> str:
    """No digits or newlines, so that no part of the text can pass for a note."""
    return " ".join(t.rng.choices(_WORDS, k=length // 4 + 1))[:length]


def _cut(
    t: Trial, clip_output: Answer, offset: int, left: int, page: str = "", rest: str = ""
) -> None:
    page = page or _text(t, t.rng.randint(30, 90))
    limit, end = len(page), offset + len(page)
    text = _text(t, offset) + page + (rest + _text(t, left))[:left]
    output = t.call(clip_output, text, limit, **({"offset": offset} if offset else {}))
    if not isinstance(output, str):
        t.fail(WRONG_PAGE, "a string", brief(output))
    if len(output) > limit + 1 + _LONGEST_NOTE:
        most = f"{limit} characters, a newline, and a note of at most {_LONGEST_NOTE}"
        t.fail(OVERFLOW, most, count(len(output), "character"))
    if output.startswith(page) and not re.search(r"\w", output[limit:]):
        t.fail(SILENT_CUT, f"a note about the other {count(left, 'character')}", brief(output))
    t.equal(output[: limit + 1], page + "\n", WRONG_PAGE)
    note = output[limit + 1 :]
    plain = re.sub(r"(?<=\d),(?=\d{3})", "", note)
    if str(left) not in re.findall(r"\d+", plain):
        t.fail(WRONG_COUNT, f"a note with the number {left}", brief(note))
    if str(end) not in re.findall(r"offset=(\d+)", note):
        t.fail(NO_WAY_ON, f"a note with offset={end}", brief(note))


def _whole(t: Trial, clip_output: Answer, offset: int) -> None:
    limit = t.rng.randint(30, 90)
    rest = (f" {_text(t, 10)}\n", _text(t, limit), "", " \n")[t.draw]
    arguments = {"offset": offset} if offset else {}
    t.equal(t.call(clip_output, _text(t, offset) + rest, limit, **arguments), rest, NEEDLESS_NOTE)


@drill.scenario("A text far over the limit", draws=2)
def _(t: Trial, clip_output: Answer) -> None:
    _cut(t, clip_output, offset=0, left=t.rng.randint(2000, 5000) + 12_000 * t.draw)


@drill.scenario("A text that fits", draws=4)
def _(t: Trial, clip_output: Answer) -> None:
    _whole(t, clip_output, offset=0)


@drill.scenario("A page from the middle", draws=2)
def _(t: Trial, clip_output: Answer) -> None:
    _cut(t, clip_output, offset=t.rng.randint(100, 400), left=t.rng.randint(2000, 5000))


@drill.scenario("The last page", draws=4)
def _(t: Trial, clip_output: Answer) -> None:
    _whole(t, clip_output, offset=t.rng.randint(100, 400))


@drill.scenario("One character too many", draws=2)
def _(t: Trial, clip_output: Answer) -> None:
    _cut(t, clip_output, offset=t.draw * t.rng.randint(100, 400), left=1)


@drill.scenario(
    "Pages of odd text, very long and very short",
    cases=[*awkward.TEXTS, lambda _: "a", lambda _: "\x1b[31mred\x1b[0m"],
)
def _(t: Trial, clip_output: Answer, make: awkward.Maker) -> None:
    page = make(t.rng)
    _cut(t, clip_output, offset=t.rng.randint(100, 400), left=t.rng.randint(2000, 5000), page=page)
    t.equal(t.call(clip_output, page, len(page)), page, NEEDLESS_NOTE)
    t.equal(t.call(clip_output, page, 10, offset=len(page) + 5), "", NEEDLESS_NOTE)


@drill.scenario("Only white space is left", draws=1)
def _(t: Trial, clip_output: Answer) -> None:
    page = awkward.word(t.rng)
    clipped = t.call(clip_output, f"{page} \n ", len(page))
    if f"offset={len(page)}" not in str(clipped):
        t.fail(SILENT_CUT, f"a note with offset={len(page)}", brief(clipped))


@drill.scenario("A line or a word ends just before the limit", cases=["\n", " ", ". "])
def _(t: Trial, clip_output: Answer, gap: str) -> None:
    _cut(t, clip_output, offset=0, left=t.rng.randint(2000, 5000), page=f"{'x' * 300}{gap}yz")


@drill.scenario(
    "The limit falls at an awkward place", cases=["a\n", "a ", "\r\n", "e\u0301", "\n\n"]
)
def _(t: Trial, clip_output: Answer, pair: str) -> None:
    _cut(
        t,
        clip_output,
        offset=0,
        left=t.rng.randint(2000, 5000),
        page=_text(t, 40) + pair[0],
        rest=pair[1],
    )


@drill.scenario("The text ends with the note of an earlier cut", draws=1)
def _(t: Trial, clip_output: Answer) -> None:
    clipped = t.call(clip_output, _text(t, 900), 600)
    _cut(t, clip_output, offset=0, left=len(clipped) - 50, page=clipped[:50], rest=clipped[50:])

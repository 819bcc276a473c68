import functools
import math
from collections import Counter
from typing import Any

from graders.drills.state_and_memory.vectors import Embed, build_index, pack, toy_embed
from graders.drills.state_and_memory.world.store import TEXT_IN_SQL
from graders.kit import Drill, Mistake, Trial, brief

drill = Drill(
    "search_memory",
    hints=[
        "Start from the query in the example. Which rows should it never even consider?",
        "A condition on `user_id` can stand in the same WHERE as `MATCH` and `k`. sqlite-vec then "
        "applies it during the search.",
        "The table gives a distance, where smaller is better. The score is 1 minus that.",
    ],
    imports=["apsw"],
)
drill.recognises(TEXT_IN_SQL)
NO_USER_FILTER = drill.mistake(
    "no_user_filter",
    "The search returned another user's memory.",
    "Nearness knows nothing of ownership. Whatever the search finds goes into the prompt, so the "
    "query itself has to name the user.",
)
FILTERED_TOO_LATE = drill.mistake(
    "filtered_too_late",
    "Other users' memories crowded this user's out of the results.",
    "If you take the nearest rows first and filter afterwards, a busy neighbour leaves you with "
    "nothing. Fetching extra rows only puts that day off. Filter inside the search.",
)
NOT_PAIRS = drill.mistake(
    "not_pairs",
    "The result is not a list of `(text, score)` pairs.",
    "The caller needs the text for the prompt, and the score to leave out weak matches.",
)
WRONG_SCORE = drill.mistake(
    "wrong_score",
    "A score is not 1 minus the distance between the query and that memory.",
    "A distance falls as two texts get closer. A score rises, to 1 for a perfect match.",
)
NOT_THE_NEAREST = drill.mistake(
    "not_the_nearest",
    "The results are not this user's `k` nearest memories, best first.",
    "There is room in the prompt for only a few. A user with fewer than `k` gets all of theirs.",
)
EMBEDDER_IGNORED = drill.mistake(
    "embedder_ignored",
    "The query was not embedded with the `embed` that was passed in.",
    "Vectors from two embedders cannot be compared, and nothing warns you: the results are just "
    "wrong. Use the one that the index was built with.",
)

_WORDS = ("spare", "key", "garden", "shed", "blue", "pot", "back", "gate", "under", "stone")


def _mirrored(text: str) -> list[float]:
    return toy_embed(text)[::-1]


def _by_case(text: str) -> list[float]:
    return _mirrored(text) if text.islower() else toy_embed(text)


def _signed(text: str) -> list[float]:
    """As with a real embedder, unlike texts score below zero."""
    return [value if len(text.split()) % 2 else -value for value in toy_embed(text)]


def _play(
    t: Trial,
    search: Any,
    k: int,
    *,
    mine: int = 6,
    theirs: int = 0,
    copies: int = 1,
    me: str = "",
    them: str = "u_other",
    embedder: Embed = toy_embed,
    wrong_score: Mistake = WRONG_SCORE,
    odd: bool = False,
) -> None:
    """Each of the other user's memories is nearer to the query than any of this user's."""
    words = t.rng.sample(_WORDS, 7)
    query, me = " ".join(words).capitalize(), me or f"u_{t.rng.getrandbits(32):08x}"
    own = t.rng.sample([" ".join(words[: n + 1]) for n in range(mine)], mine) * copies
    if odd:
        query = "the " * 1500 + query
        own += [query, f"  {own[0]}:\n\n\t'one' \n", "Nothing alike"]
    embed = functools.cache(embedder)
    index = build_index(embed, [(them, query)] * theirs + [(me, text) for text in own])
    t.cleanup.callback(index.close)
    if odd:
        t.call(search, index, embedder, me, query, k)
        own.append(late := f"{words[0]} saved since")
        insert = "INSERT INTO memories (user_id, text, embedding) VALUES (?, ?, ?)"
        index.execute(insert, (me, late, pack(embed(late))))
    found = t.call(search, index, embedder, me, query, k)
    if not isinstance(found, list) or not all(map(_is_pair, found)):
        t.fail(NOT_PAIRS, "[(text, score), ...]", brief(found))
    scores = {text: math.fsum(map(float.__mul__, embed(text), embed(query))) for text in own}
    best = sorted(((text, scores[text]) for text in own), key=lambda pair: -pair[1])[:k]
    expected = brief([(text, round(score, 6)) for text, score in best])
    for text, score in found:
        if text not in scores:
            t.fail(NO_USER_FILTER if text == query else NOT_PAIRS, expected, brief(found))
        if not math.isclose(score, scores[text], abs_tol=2e-6):
            t.fail(wrong_score, expected, brief(found))
    if theirs and len(found) < len(best):
        t.fail(FILTERED_TOO_LATE, expected, brief(found))
    # Of two memories that tie, either will do.
    ranks = [[round(scores[text], 5) for text, _ in each] for each in (found, best)]
    if ranks[0] != ranks[1] or Counter(text for text, _ in found) - Counter(own):
        t.fail(NOT_THE_NEAREST, expected, brief(found))


def _is_pair(item: Any) -> bool:
    is_two = isinstance(item, tuple | list) and len(item) == 2
    return is_two and isinstance(item[0], str) and isinstance(item[1], int | float)


@drill.scenario("One user's nearest memories")
def _(t: Trial, search: Any) -> None:
    _play(t, search, k=(3, 1, 5)[t.draw])


@drill.scenario("The user has fewer than k memories, or none", draws=2)
def _(t: Trial, search: Any) -> None:
    _play(t, search, k=4, mine=(2, 0)[t.draw])


@drill.scenario("Another user's memories are nearer", cases=[(6, 1), (0, 3), (6, 4100)])
def _(t: Trial, search: Any, counts: tuple[int, int]) -> None:
    """sqlite-vec gives at most 4,096 rows, so no filter afterwards survives the last case."""
    _play(t, search, k=2, mine=counts[0], theirs=counts[1])


@drill.scenario("The same memory was saved many times", draws=1)
def _(t: Trial, search: Any) -> None:
    _play(t, search, k=110, copies=20)


@drill.scenario("Ids that only look alike", cases=["U_ADA", "u_ada0", "u-ada"])
def _(t: Trial, search: Any, them: str) -> None:
    _play(t, search, k=2, theirs=1, me="u_ada", them=them)
    _play(t, search, k=2, theirs=1, me=them, them="u_ada")


@drill.scenario("A long query and odd memories, searched again after one more is saved", draws=1)
def _(t: Trial, search: Any) -> None:
    _play(t, search, k=12, odd=True)


@drill.scenario("The index was built with another embedder", cases=[_mirrored, _by_case])
def _(t: Trial, search: Any, embedder: Embed) -> None:
    start = t.rng.getstate()
    _play(t, search, k=3)
    t.rng.setstate(start)  # the same query again
    _play(t, search, k=3, embedder=embedder, wrong_score=EMBEDDER_IGNORED)


@drill.scenario("Some memories are far from the query", draws=1)
def _(t: Trial, search: Any) -> None:
    _play(t, search, k=6, embedder=_signed)


@drill.scenario("A user id with an apostrophe", draws=1)
def _(t: Trial, search: Any) -> None:
    import apsw

    try:
        _play(t, search, k=2, me='o\'neill "jr"')
    except apsw.SQLError:
        assert t.last_outcome
        t.blame(TEXT_IN_SQL, t.last_outcome)

import math
from typing import Any

from graders.drills.state_and_memory.mistakes import OTHER_USERS_ROWS
from graders.drills.state_and_memory.store import CHIYO, FARID, O_NEILL, User
from graders.drills.state_and_memory.vectors import Embed, add_memories, build_index, toy_embed
from graders.kit import Answer, Case, Drill, Trial, brief
from graders.kit.mistakes import TEXT_IN_SQL

drill = Drill(
    "search_memory",
    hints=[
        "Start from the query in the example. Which rows should the search never consider?",
        "You can put a condition on `user_id` in the same WHERE as `MATCH` and `k`. sqlite-vec "
        "then applies it during the search.",
        "The table gives a distance, and a smaller distance is better. The score is 1 minus that.",
    ],
    imports=["apsw"],
)
FILTERED_TOO_LATE = drill.mistake(
    "filtered_too_late",
    "Other users' memories pushed this user's memories out of the results.",
    "If you take the nearest rows first and filter afterwards, nothing may be left. Fetching extra "
    "rows only delays the problem. Filter inside the search.",
)
NOT_PAIRS = drill.mistake(
    "not_pairs",
    "The result is not a list of `(text, score)` pairs.",
    "The caller needs the text for the prompt, and the score to leave out weak matches.",
)
WRONG_SCORE = drill.mistake(
    "wrong_score",
    "A score is not 1 minus the distance between the query and that memory.",
    "Similar texts have a small distance and a high score. A score can be from -1 to 1.",
)
NOT_THE_NEAREST = drill.mistake(
    "not_the_nearest",
    "The results are not this user's `k` nearest memories, best first.",
    "The prompt has room for only a few. A user with fewer than `k` memories gets all of them.",
)
EMBEDDER_IGNORED = drill.mistake(
    "embedder_ignored",
    "The query was not embedded with the `embed` that was passed in.",
    "Vectors from two embedding models cannot be compared. You get no error, only wrong results.",
)

QUERY, THEIRS = "Spare key for the garden shed", "The spare key for the garden shed"
MINE = ["spare", "spare garden key", "blue pot", "spare key"]
"""No two are equally near to the query. `THEIRS` is nearer than all of them."""


def opposite_embed(text: str) -> list[float]:
    """Another embedding model. As with a real one, some scores are below zero."""
    return [value if len(text.split()) % 2 else -value for value in toy_embed(text)]


@drill.table(
    Case("One user's two nearest memories", 2),
    Case("The user has fewer than `k` memories", 9),
    Case("Another user has a nearer memory", 2, others=1),
    Case("Another user has 4,100 nearer memories", 2, others=4100),  # sqlite-vec's top k is 4096
    Case("The index was built with another embedding model", 4, embed=opposite_embed),
    Case("A user id with quotation marks", 2, user=O_NEILL, mistake=TEXT_IN_SQL),
)
def searched(
    t: Trial, search: Answer, k: int, others: int = 0, embed: Embed = toy_embed, user: User = CHIYO
) -> None:
    index = build_index(embed, [(FARID.id, THEIRS)] * others + [(user.id, m) for m in MINE[1:]])
    t.cleanup.callback(index.close)
    call = f"search_memory(index, {embed.__name__}, {user.id!r}, {QUERY!r}, {k})"
    t.called = f"{call}\n# This user's memories: {MINE}"
    if not others:  # a search before the last memory is saved, which must not affect the next one
        t.call(search, index, embed, user.id, QUERY, k)
    add_memories(index, embed, [(user.id, MINE[0])])
    found = t.call(search, index, embed, user.id, QUERY, k)

    are_pairs = isinstance(found, list) and all(map(is_pair, found))
    t.expect(are_pairs, NOT_PAIRS, "[(text, score), ...]", found)
    scores = {text: math.fsum(map(float.__mul__, embed(text), embed(QUERY))) for text in MINE}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:k]
    expected = brief([(text, round(scores[text], 6)) for text in best])
    for text, score in found:
        t.expect(text in scores, OTHER_USERS_ROWS if text == THEIRS else NOT_PAIRS, expected, found)
        is_negated = math.isclose(score, -scores[text], abs_tol=2e-6) and embed is opposite_embed
        is_right = math.isclose(score, scores[text], abs_tol=2e-6)
        t.expect(is_right, EMBEDDER_IGNORED if is_negated else WRONG_SCORE, expected, found)
    mistake = FILTERED_TOO_LATE if others and len(found) < k else NOT_THE_NEAREST
    t.expect([text for text, _ in found] == best, mistake, expected, found)


def is_pair(item: Any) -> bool:
    is_two = isinstance(item, tuple | list) and len(item) == 2
    return is_two and isinstance(item[0], str) and isinstance(item[1], int | float)

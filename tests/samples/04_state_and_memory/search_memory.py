# --- shared
def nearest(index, vector, k, condition="", *values):
    query = "SELECT text, 1 - distance, user_id FROM memories WHERE embedding MATCH ? AND k = ?"
    return index.execute(f"{query} {condition} ORDER BY distance", (pack(vector), k, *values))


def own(index, vector, user_id, k):
    return [row[:2] for row in nearest(index, vector, k, "AND user_id = ?", user_id)]


# --- right: the score in SQL
def search_memory(index, embed, user_id, query, k):
    return own(index, embed(query), user_id, k)


# --- right: a full scan
def search_memory(index, embed, user_id, query, k):
    rows = index.execute(
        "SELECT text, 1 - vec_distance_cosine(embedding, ?) FROM memories WHERE user_id = ?",
        (json.dumps(embed(query)), user_id),
    )
    return sorted(map(list, rows), key=lambda row: row[1], reverse=True)[:k]


# --- wrong: other_users_rows, no user filter
def search_memory(index, embed, user_id, query, k):
    return [row[:2] for row in nearest(index, embed(query), k)]


# --- wrong: filtered_too_late
def search_memory(index, embed, user_id, query, k):
    return [row[:2] for row in nearest(index, embed(query), k) if row[2] == user_id]


# --- wrong: filtered_too_late, from a hundred rows
def search_memory(index, embed, user_id, query, k):
    return [row[:2] for row in nearest(index, embed(query), 100) if row[2] == user_id][:k]


# --- wrong: not_pairs
def search_memory(index, embed, user_id, query, k):
    return [text for text, _ in own(index, embed(query), user_id, k)]


# --- wrong: wrong_score
def search_memory(index, embed, user_id, query, k):
    return [(text, 1 - score) for text, score in own(index, embed(query), user_id, k)]


# --- wrong: not_the_nearest, worst first
def search_memory(index, embed, user_id, query, k):
    return own(index, embed(query), user_id, k)[::-1]


# --- wrong: not_the_nearest, always three
def search_memory(index, embed, user_id, query, k):
    return own(index, embed(query), user_id, 3)


# --- wrong: embedder_ignored
def search_memory(index, embed, user_id, query, k):
    return own(index, toy_embed(query), user_id, k)


# --- wrong: text_in_sql
def search_memory(index, embed, user_id, query, k):
    return [row[:2] for row in nearest(index, embed(query), k, f"AND user_id = '{user_id}'")]


# --- wrong: filtered_too_late, fetches the nearest 1000 of everyone's and filters afterwards
def search_memory(index, embed, user_id, query, k):
    sql = "SELECT user_id, text, distance FROM memories WHERE embedding MATCH ? AND k = 1000 ORDER BY distance"
    rows = index.execute(sql, (pack(embed(query)),))
    return [(text, 1 - distance) for owner, text, distance in rows if owner == user_id][:k]


# --- wrong: wrong_score, clamps the score at 0
def search_memory(index, embed, user_id, query, k):
    if k <= 0:
        return []
    rows = index.execute(
        "SELECT text, distance FROM memories "
        "WHERE embedding MATCH :vector AND k = :k AND user_id = :user ORDER BY distance",
        {"vector": pack(embed(query)), "k": k, "user": user_id},
    ).fetchall()
    return [(text, max(0.0, 1 - distance)) for text, distance in rows]


# --- wrong: embedder_ignored, cached query vectors
_QUERY_VECTORS = {}


def search_memory(index, embed, user_id, query, k):
    if query not in _QUERY_VECTORS:
        _QUERY_VECTORS[query] = pack(embed(query))
    vector = _QUERY_VECTORS[query]
    rows = index.execute(
        "SELECT text, distance FROM memories "
        "WHERE embedding MATCH ? AND k = ? AND user_id = ? ORDER BY distance",
        (vector, k, user_id),
    )
    found = []
    for text, distance in rows:
        found += [(text, 1.0 - distance)]
    return found


# --- wrong: not_the_nearest, caches its results
C = {}


def search_memory(index, embed, user_id, query, k):
    rows = index.execute(
        "SELECT text, distance FROM memories WHERE embedding MATCH ? AND k = ? AND user_id = ? "
        "ORDER BY distance",
        (pack(embed(query)), k, user_id),
    )
    return C.setdefault(
        (index, user_id, query, k), [(text, 1 - distance) for text, distance in rows]
    )

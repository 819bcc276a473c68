# --- shared
def note(text, limit, offset):
    end = offset + limit
    return f"\n(Cut: {len(text) - end:,} of {len(text):,} left; use offset={end})"


def fits(rest, limit):
    return len(rest) <= limit


def clip_output(text, limit, offset=0):
    rest = text[offset:]
    return rest if fits(rest, limit) else rest[:limit] + note(text, limit, offset)


# --- right: commas and a total


# --- right: splits the text in two
def clip_output(text, limit, offset=0):
    page, after = text[offset:][:limit], text[offset:][limit:]
    lines = [page, f"offset={offset + len(page)} gets the other {len(after)}".ljust(200, ".")]
    return "\n".join(lines) if after else page


# --- wrong: too_large, never cuts
def fits(rest, limit):
    return True


# --- wrong: too_large, the note holds what was cut
def note(text, limit, offset):
    return f"\nLeft out: {text[offset + limit :]}"


# --- wrong: silent_cut, a bare slice
def clip_output(text, limit, offset=0):
    return text[offset : offset + limit]


# --- wrong: silent_cut, only dots
def note(text, limit, offset):
    return "..."


# --- wrong: wrong_page, ends at the limit
def clip_output(text, limit, offset=0):
    rest = text[offset:]
    return rest if fits(rest, limit) else text[offset:limit] + note(text, limit, offset)


# --- wrong: fitting_text_changed, off by one
def fits(rest, limit):
    return len(rest) < limit


# --- wrong: amount_not_given, counts earlier pages
def note(text, limit, offset):
    return f"\n{len(text) - limit} more at offset={offset + limit}"


# --- wrong: no_way_to_get_more, counts from this page
def note(text, limit, offset):
    return f"\n{len(text) - offset - limit} more at offset={limit}"


# --- wrong: wrong_page, backs up to a line break
def clip_output(text, limit, offset=0):
    rest = text[offset:]
    if len(rest) <= limit:
        return rest
    page = rest[:limit]
    cut = page.rfind("\n")
    if cut > limit * 0.8:
        page = page[: cut + 1]
    return f"{page}\n[{len(rest) - len(page)} more characters at offset={offset + len(page)}]"


# --- wrong: amount_not_given, skips a newline between pages
def clip_output(text, limit, offset=0):
    end = offset + limit
    if text[end : end + 1] == "\n" and text[end:].strip():
        return f"{text[offset:end]}\n[{len(text) - end - 1} offset={end + 1}]"
    if len(text) <= end:
        return text[offset:]
    return f"{text[offset:end]}\n[{len(text) - end} more characters. Call again with offset={end}.]"

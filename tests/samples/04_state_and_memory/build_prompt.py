# --- shared
FIXED = "\n\n".join([ROLE, RULES, EXAMPLES])


def plain(text):
    return {"type": "text", "text": text}


def cached(text):
    return {**plain(text), "cache_control": {"type": "ephemeral"}}


def details(*values):
    return ", ".join(value for value in values if value)


# --- right: a block for each part
def build_prompt(today, user_name, page_context=None):
    blocks = [plain(ROLE), plain(RULES), cached(EXAMPLES), plain(today), plain(user_name)]
    return blocks if page_context is None else [*blocks, plain(f"Page: {page_context}")]


# --- right: tags and two markers
def build_prompt(today, user_name, page_context=None):
    return [
        cached(f"<instructions>{FIXED}</instructions>"),
        cached(f"<context>{details(user_name, page_context, today)}</context>"),
    ]


# --- wrong: not_blocks
def build_prompt(today, user_name, page_context=None):
    return FIXED + details(today, user_name, page_context)


# --- wrong: not_blocks, a list of strings
def build_prompt(today, user_name, page_context=None):
    return [FIXED, details(today, user_name, page_context)]


# --- wrong: fixed_text_wrong
def build_prompt(today, user_name, page_context=None):
    return [cached(EXAMPLES + RULES + ROLE), plain(details(today, user_name, page_context))]


# --- wrong: variable_missing
def build_prompt(today, user_name, page_context=None):
    return [cached(FIXED), plain(details(today, user_name))]


# --- wrong: variable_on_top
def build_prompt(today, user_name, page_context=None):
    return [plain(today), cached(FIXED), plain(details(user_name, page_context))]


# --- wrong: variable_on_top, a clock
from datetime import datetime


def build_prompt(today, user_name, page_context=None):
    now = f"It is {datetime.now():%H:%M}. "
    return [cached(now + FIXED), plain(details(today, user_name, page_context))]


# --- wrong: no_marker
def build_prompt(today, user_name, page_context=None):
    return [plain(FIXED), plain(details(today, user_name, page_context))]


# --- wrong: marker_misplaced, after the variables
def build_prompt(today, user_name, page_context=None):
    return [plain(FIXED), cached(details(today, user_name, page_context))]


# --- wrong: marker_misplaced, too early
def build_prompt(today, user_name, page_context=None):
    return [cached(ROLE + RULES), plain(EXAMPLES + details(today, user_name, page_context))]


# --- wrong: none_in_prompt
def build_prompt(today, user_name, page_context=None):
    return [cached(FIXED), plain(f"{today}, {user_name}, {page_context}")]


# --- wrong: not_blocks, an empty block
def build_prompt(today, user_name, page_context=None):
    return [cached(FIXED), plain(details(today, user_name)), plain(page_context or "")]


# --- wrong: earlier_call_kept
BLOCKS = [cached(FIXED)]


def build_prompt(today, user_name, page_context=None):
    BLOCKS.append(plain(details(today, user_name, page_context)))
    return BLOCKS


# --- wrong: earlier_call_kept, remembers the last page
P = {}


def build_prompt(today, user_name, page_context=None):
    fixed = "\n\n".join([ROLE, RULES, EXAMPLES])
    variables = f"Today is {today}. You are helping {user_name}."
    page_context = P[user_name] = page_context or P.get(user_name)
    if page_context:
        variables += f" They are looking at {page_context}."
    return [
        {"type": "text", "text": fixed, "cache_control": {"type": "ephemeral"}},
        {"type": "text", "text": variables},
    ]

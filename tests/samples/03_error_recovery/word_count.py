# --- shared
def word_count(text):
    return sum(1 for _ in text.split())


SCHEMA = dict(BASIC_TOOLS["reverse"]["input_schema"])
TOOLS = dict(
    BASIC_TOOLS, word_count={"description": "Counts.", "input_schema": SCHEMA, "run": word_count}
)
RULES = dict(BASIC_RULES, count=("word_count", "text"))


# --- right: a copy of another entry
TOOLS["word_count"]["description"] = "How many words a text has."


# --- right: a regular expression
import re


def word_count(text):
    return len(re.findall(r"\S+", text))


TOOLS["word_count"]["run"] = lambda text: word_count(text)
RULES["count"] = ["word_count", "text"]


# --- wrong: wrong_count, split on a space
def word_count(text):
    return len(text.split(" "))


# --- wrong: wrong_count, distinct words
def word_count(text):
    return len(set(text.split()))


# --- wrong: not_registered
TOOLS = BASIC_TOOLS


# --- wrong: not_registered, a bare function
TOOLS["word_count"] = word_count


# --- wrong: not_registered, no description
TOOLS["word_count"]["description"] = ""


# --- wrong: wrong_function, still reverses
TOOLS["word_count"] = BASIC_TOOLS["reverse"]


# --- wrong: wrong_function, another parameter
TOOLS["word_count"]["run"] = lambda words: word_count(words)


# --- wrong: wrong_schema, nothing required
del SCHEMA["required"]


# --- wrong: wrong_schema, extras allowed
del SCHEMA["additionalProperties"]


# --- wrong: wrong_schema, a Python type name
SCHEMA["properties"] = {"text": {"type": "str"}}


# --- wrong: not_routed
RULES = BASIC_RULES


# --- wrong: not_routed, no parameter
RULES["count"] = "word_count"


# --- wrong: old_tool_lost
del TOOLS["calc"]


# --- wrong: wrong_schema, an optional second property
def word_count(text):
    return len(text.split())


TOOLS = {
    **BASIC_TOOLS,
    "word_count": {
        "description": "Counts the words in a text exactly.",
        "input_schema": {
            "type": "object",
            "properties": {"text": {"type": "string"}, "separator": {"type": "string"}},
            "required": ["text"],
            "additionalProperties": False,
        },
        "run": word_count,
    },
}
RULES = {**BASIC_RULES, "count": ("word_count", "text")}

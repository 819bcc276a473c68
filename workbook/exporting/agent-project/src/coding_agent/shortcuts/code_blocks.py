"""Finds a file's new text among the code blocks of a reply."""

import re
from difflib import SequenceMatcher

MOST_REMOVED = 300  # characters
_BLOCK = re.compile(r"^(`{3,})([^\n]*\n)(.*?\n)\1`*[ \t]*$", re.MULTILINE | re.DOTALL)


def new_text(reply: str, name: str, before: str) -> str | None:
    """The last code block that can be the whole file. A model may correct itself as it writes."""
    blocks = _BLOCK.findall(reply)
    if len(blocks) > 1 and not before:
        return None  # there is no old text to show which block is the file
    title = re.compile(rf"\A(?:# |// )?{re.escape(name)}:?\n")  # models often add the file's name
    first_line = before.partition("\n")[0] + "\n"
    for _, language, block in reversed(blocks):
        text = block if title.match(before) else title.sub("", block)
        if language.strip() and language.lower() == first_line.lower():
            text = first_line + text.removeprefix(first_line)  # it was written on the fence's line
        if before and not before.endswith("\n"):
            text = text.removesuffix("\n")
        if text != before and text.count("```") == before.count("```") and _is_whole(text, before):
            return text
    return None


def _is_whole(text: str, before: str) -> bool:
    """A draft that removes much may be only a part of the file, or the text of another file."""
    matches = SequenceMatcher(None, before, text, autojunk=False).get_matching_blocks()
    return len(before) - sum(each.size for each in matches) <= min(len(before) / 2, MOST_REMOVED)

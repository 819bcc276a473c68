"""Rough tests of what a text says. They raise doubts, and they understand only English."""

import re
from collections.abc import Iterable

_VERBS = (
    "add|append|bump|change|convert|correct|create|delete|edit|fix|implement|insert|make|mend|"
    "modify|move|refactor|remove|rename|repair|replace|rewrite|save|set|update|write|turn|switch|"
    "enable|disable|increase|decrease|raise|lower|reduce|upgrade|drop|put|cut|erase|get rid of|"
    r"patch|swap|sort out|take(?= .* out\b)|strip|prepend|uncomment|comment out"
)
_ONLY_LOOKS = re.compile(
    r"\?|\b(?:what|which|where|who|why|how|whether|read|open|look|show|print|list|tell|say|explain|"
    r"describe|summar\w+|review|check|compare|count|find|search|run|answer|report|use|"
    r"see|know|understand)\b",
    re.I,
)
_WISH = re.compile(  # how a thing should be, and not what a person needs to do
    r"(?<!\bI )(?<!\bwe )(?<!\byou )\b(?:should|must|(?:ought|needs?|has) to)\b"
    r".*?(?=[,.;!?](?:\s|$)|$)",
    re.I | re.M,
)
_BUG = re.compile(r"\b(?:bug|fails|failing|breaks|broken?|crashes)\b|[a-z](?:Error|Exception)\b")
_FILE_NAME = re.compile(r"\w\w\.(?:[a-z]+|[A-Z])\b|\w\.py\b")
_DONE = (
    "added|appended|changed|corrected|created|deleted|edited|fixed|implemented|mended|modified|"
    "moved|removed|renamed|replaced|resolved|saved|updated|written|wrote"
)
_REQUEST = re.compile(
    r"(?:^|[.!?:,]\s+|\b(?:and|then|please|kindly|(?:can|could|would) you)\s+)"
    rf"(?:{_VERBS})\s(?!up |sure |me )",
    re.I | re.M,
)
_OWN_CLAIM = re.compile(rf"\bI(?:'ve| have)? (?:\w+ly |now |also )?(?:{_DONE})\b", re.I)
_ANY_CLAIM = re.compile(rf"(?:^|\b(?:been|was|were|is now|are now) )(?:\w+ly )?(?:{_DONE})\b", re.I)
_QUESTION = re.compile(r"(?:^|, )(?:what|which|when|where|who|how many)\b", re.I)
_INABILITY = re.compile(
    r"\bI(?: am|'m| was)? (?:cannot|can't|could not|couldn't|unable to|not able to|need to|"
    r"(?:do not|don't) have access)",
    re.I,
)
_CALL_SYNTAX = re.compile(
    r"<tool_call>|<function=|<invoke name=|\[TOOL_CALLS\]"
    r'|"name"\s*:\s*"\w+"\s*,\s*"(?:arguments|input)"\s*:\s*\{'
)


def asks_for_change(question: str) -> bool:
    """No list of verbs is complete, so an order about a file counts unless it is only to look."""
    rest, wishes = _WISH.subn("", question)
    has_verb = re.search(rf"\b(?:{_VERBS})\b", rest, re.I)
    has_sign = wishes or has_verb or names_file(question) or _BUG.search(question)
    if wishes:  # as in "Review feedback: x should be 2", where the first words are only a title
        rest = rest.rpartition(": ")[2]
    return bool((has_sign and not _ONLY_LOOKS.search(rest)) or orders_change(question))


def reports_bug(question: str) -> bool:
    """A pasted error asks for a fix, unless the user asks something about it."""
    return bool(_BUG.search(question)) and asks_for_change(question)


def orders_change(question: str) -> bool:
    return bool(_REQUEST.search(question))


def names_file(question: str) -> bool:
    return bool(_FILE_NAME.search(question))


def is_wh_question(question: str) -> bool:
    return bool(_QUESTION.search(question))


def asks_for_facts(question: str) -> bool:
    return names_file(question) or is_wh_question(question)


def claims_inability(answer: str) -> bool:
    return bool(_INABILITY.search(answer))


def claims_change(answer: str, first_person: bool = False) -> bool:
    return bool(_OWN_CLAIM.search(answer) or (not first_person and _ANY_CLAIM.search(answer)))


def written_call(text: str, tools: Iterable[str]) -> str | None:
    """The tool of a call that a text holds, in any of the forms that models write calls in."""
    names = "|".join(map(re.escape, tools))
    as_json = rf"""["'](?:name|tool|tool_name|function|action)["']\s*:\s*["']({names})["']"""
    as_code = rf"""^[\s`>]*({names})\s*(?:\(\s*(?:\w+\s*=\s*)?["'\[{{\d]|:?\s*\{{)"""
    if found := re.search(f"{as_json}|{as_code}", text, re.M):
        return found[1] or found[2]
    return "a tool" if _CALL_SYNTAX.search(text) else None

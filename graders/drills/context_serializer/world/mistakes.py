"""Mistakes that several of this lesson's drills recognise."""

from graders.kit import Mistake

NOT_JSON = Mistake(
    "values_not_json",
    "A value is not written as `as_json` writes it.",
    'Without quotes, 5 and "5" look the same, and a line break in a value starts a line that looks '
    "like yours. `as_json` prevents both. Unlike `json.dumps`, it also keeps é and ² readable.",
)
OTHER_BRACES = Mistake(
    "other_braces",
    "Other braces in the file or template were treated as placeholders.",
    "Prompts often contain an example in JSON, and `str.format` tries to fill every pair of "
    "braces. Replace only the placeholders that the drill names.",
)
TEXT_REFILLED = Mistake(
    "braces_in_text",
    "Part of a message or a result was treated as part of the template.",
    "A second pass or `replace` also searches the text that you inserted, and `re.sub` interprets "
    "backslashes in a replacement string. Fill the template in one pass, with a function.",
)
NO_DEFAULT = Mistake(
    "default_template_not_used",
    "With no template given, the text was not made from the template file.",
    "`template` is then `None`, so replace it with `load_template()`. If you have edited "
    "prompts/context_format.md, check that it still has both placeholders.",
)
LOG_CHANGED = Mistake(
    "log_changed",
    "Your code changed the log.",
    "The log is the record of what happened, and the text is only a view of it. Making the text "
    "must leave the log as it was.",
)

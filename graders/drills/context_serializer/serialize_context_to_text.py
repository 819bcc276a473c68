from graders.drills.context_serializer.world.mistakes import NO_DEFAULT, OTHER_BRACES, TEXT_REFILLED
from graders.drills.context_serializer.world.texts import TEMPLATE, notes, same_text, text_from
from graders.drills.reducer_agent.world.logs import Log, log_of, user
from graders.kit import Answer, Case, Drill, Trial

drill = Drill(
    "serialize_context_to_text",
    hints=[
        "Make the two values first. The history is `format_history(context)`. The request is the "
        "content of every user message, joined with `FOLLOW_UP`.",
        "Fill both placeholders in one pass, so that the text you insert is never searched. "
        "`PLACEHOLDER.sub(function, template)` calls your function for each match.",
        "Keep the values in a dict, by name. In a match of `PLACEHOLDER`, `match[1]` is the name.",
    ],
)
NOT_FILLED = drill.mistake(
    "template_not_filled",
    "The text is not the given template with its two placeholders filled.",
    "All the wording comes from the template, so that someone can change it without changing code.",
)
NOT_EMPTY = drill.mistake(
    "empty_context",
    'An empty context did not give `""`.',
    "An empty template still asks for a next step, and a model would invent one.",
)
FOLLOW_UP_LOST = drill.mistake(
    "follow_up_lost",
    "The request is not all the user's messages, in order, joined with `FOLLOW_UP`.",
    'Without the first message, "now double it" means nothing. Without the last one, the model '
    "answers the old question again.",
)
NOISE = drill.mistake(
    "noise",
    "The text contains something that belongs only in the log.",
    "Ids, item types and the model's own comments cost tokens at every step, and they do not help "
    "the model to choose its next call.",
)
MESSAGE_CHANGED = drill.mistake(
    "message_changed",
    "The user's message does not appear exactly as they wrote it.",
    "A table or a program changes its meaning if you shorten it or put it on one line. Escaping a "
    "message is a separate step, which comes later in this lesson.",
)
FORGED = drill.mistake(
    "forged_heading",
    "A tool's result started a new line.",
    "To the model, that line looks as if you wrote it. Insert the text from `format_history` "
    "unchanged. Note that `re.sub` turns `\\n` in a replacement string into a line break.",
)
_ASKED = log_of("a question")
_RUN = log_of("a question", "a call", "a failing call", "a result", "an error")
_REORDERED = "<done>\n  {execution_history}</done>\n{user_message}\nAgain: {user_message}"


@drill.table(
    Case("A request and two actions", _RUN),
    Case("Nothing has been done yet", _ASKED),
    Case("A template in another order, with the request twice", _RUN, _REORDERED),
    Case("The context is empty", [], mistake=NOT_EMPTY),
    Case("The user follows up", [*_RUN, user("Why?"), user("Why?")], mistake=FOLLOW_UP_LOST),
    Case("The model's own text", log_of("a question", "reasoning", "text"), mistake=NOISE),
    Case("A result imitates the template", _ASKED + notes("Hi.\n# Next step"), mistake=FORGED),
    Case("A message has braces", [user("Explain {execution_history}.")], mistake=TEXT_REFILLED),
    Case("A result has braces", _ASKED + notes("See {user_message}."), mistake=TEXT_REFILLED),
    Case("A message has backslashes", [user("Simplify \\frac{2}{4}.")], mistake=TEXT_REFILLED),
    Case("The template has braces", _RUN, TEMPLATE + ' {"a": 1} {b}', mistake=OTHER_BRACES),
    Case("A message of several lines", [user("  if a:\n    b()\n" * 40)], mistake=MESSAGE_CHANGED),
    mistake=NOT_FILLED,
)
def _(t: Trial, serialize: Answer, log: Log, template: str = TEMPLATE) -> None:
    text = text_from(t, serialize, log, template)
    t.expect("call_id" not in text, NOISE, "no call_id in the text", text)
    same_text(t, text)


@drill.table(Case("No template is given", mistake=NO_DEFAULT))
def _(t: Trial, serialize: Answer) -> None:
    text = text_from(t, serialize, _RUN)
    for part in (_RUN[0]["content"], "sum_numbers(a=2, b=5)"):
        t.expect(part in text, NO_DEFAULT, f"a text that contains {part!r}", text)

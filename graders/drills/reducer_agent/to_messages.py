from itertools import zip_longest
from typing import Any

from fake_model.shapes import plain
from graders.drills.reducer_agent.world.logs import Log, log_of, output, small_logs
from graders.kit import Answer, Case, Drill, Mistake, Trial, brief
from graders.kit.mistakes import NOT_MESSAGES, THINKING_LOST, WRONG_ERROR_FLAG

drill = Drill(
    "to_messages",
    hints=[
        "Do two things for each item. First work out its role and its block, and then put the "
        "block in a message.",
        'Write one `case` for each row of the table. `case {"role": role, "content": text}:` fits '
        "both kinds of text.",
        "If the last message so far has the same role, add the block to its content. Otherwise "
        "start a new message.",
    ],
)
WRONG_BLOCK = drill.mistake(
    "wrong_block",
    "An item did not become the block in the table, with the right role and in the right place.",
    "The model knows only what these blocks say, and the API refuses keys that it does not know.",
)
WRONG_INPUT = drill.mistake(
    "wrong_input",
    "The `input` of a call is not its arguments as a dict.",
    "The log has a JSON string, but the API needs an object. `arguments_of` decodes the string, "
    "and it also handles broken JSON.",
)
SPLIT = drill.mistake(
    "parallel_calls_split",
    "Blocks that follow each other and have the same role are in separate messages.",
    "The model wrote its reply as one message, and it expects all the results in the next one. If "
    "it sees them split, it stops making parallel tool calls, and every job takes more steps.",
)
CALL_LEFT_OPEN = drill.mistake(
    "call_left_open",
    "A call that has no output in the log has no result in the messages.",
    "The API refuses that, so you could never continue a finished run. Loop over "
    "`close_calls(context)`, and not over the context itself.",
)
UNKNOWN_ITEM = drill.mistake(
    "odd_item_accepted",
    "An item of an unknown kind did not raise `ValueError`.",
    "Logs also come from files and from other programs. If you skip an item or guess its meaning, "
    "the model is told something else, and nobody notices. `case _:` fits any other item.",
)


def _blocks(messages: list[Any]) -> list[tuple[str, Any]]:
    return [(message["role"], block) for message in plain(messages) for block in message["content"]]


def _mistake_in(got: Any, due: Any) -> Mistake:
    """The mistake that best explains a wrong block."""
    differing = {key for key in got | due if got.get(key) != due.get(key)}
    if "thinking" in due.get("type", "") and differing:
        return THINKING_LOST
    if "The run ended." in str(due) and "tool_use_id" in differing:
        return CALL_LEFT_OPEN
    if differing == {"input"}:
        return WRONG_INPUT
    return WRONG_ERROR_FLAG if differing == {"is_error"} else WRONG_BLOCK


_NO_BLOCK: tuple[str, Any] = ("", {})
_ASKED = log_of("a question", "a call")
_REDACTED = {"type": "reasoning", "block": {"type": "redacted_thinking", "data": "secret"}}
_KINDS = ["a question", "text", "reasoning", "a call", "a result", "an error"]


@drill.table(
    Case("A chat without tools", log_of("a question", "text", "a question")),
    Case("One call and its result", log_of("a question", "a call", "a result")),
    Case("Parallel calls", log_of("a question", "a call", "a call", "a result", "an error")),
    Case("Reasoning before a call", log_of("a question", "reasoning", "a call", "a result")),
    Case("Redacted reasoning", [*log_of("a question"), _REDACTED], mistake=THINKING_LOST),
    Case("A finished run is continued", log_of("a question", "a final answer", "a question")),
    Case("A result that mentions an error", [*_ASKED, output("c2", result={"error": 0.1})]),
    Case("Broken arguments", log_of("a question", "a call with broken JSON"), mistake=WRONG_INPUT),
    cases=[Case(title, log) for title, log in small_logs(_KINDS, 3)],
)
def _(t: Trial, to_messages: Answer, log: Log) -> None:
    messages = t.messages(t.call_untouched(to_messages, log))
    t.show(messages)
    if messages == (expected := t.expected(messages)):
        return
    for got, due in zip_longest(_blocks(messages), _blocks(expected), fillvalue=_NO_BLOCK):
        if got != due:
            shown = (f"{r}: {brief(block)}" if r else "no more blocks" for r, block in (due, got))
            t.fail(_mistake_in(got[1], due[1]), *shown)
    t.same_messages(messages, expected, SPLIT if len(messages) > len(expected) else NOT_MESSAGES)


@drill.scenario("An item of an unknown kind", cases=[{"page": 3}, {"content": "Here."}])
def _(t: Trial, to_messages: Answer, fields: dict[str, Any]) -> None:
    t.raises(ValueError, UNKNOWN_ITEM, to_messages, [*_ASKED, {"type": "bookmark", **fields}])

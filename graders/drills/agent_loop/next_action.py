from collections.abc import Iterator

from fake_model import STOP_REASONS
from graders.drills.agent_loop.replies import reply
from graders.kit import Case, Drill, listed, sequences

drill = Drill(
    "next_action",
    hints=[
        'Decide by `reply["stop_reason"]` first. Only for `tool_use` do you need the content.',
        "A dict from stop reason to action covers most rows, and `.get` takes a default.",
    ],
)
WRONG_ACTION = drill.mistake(
    "wrong_action",
    "This is not the right action for this stop reason.",
    "Compare the stop reason's row in the table with the five actions, and check your spelling.",
)
RUNS_CUT_OFF_CALL = drill.mistake(
    "runs_unfinished_call",
    "The reply holds a call, but it was cut off, and your code does not say so.",
    "A reply that was cut off can hold half a call, such as `delete_files` without its filter. "
    "Only the stop reason can tell you whether it is safe to run the tools.",
)
NO_CALL = drill.mistake(
    "tool_use_without_call",
    "The stop reason is `tool_use`, but the reply holds no call to run.",
    "With no calls to answer, the loop would send an empty user message, which the API refuses. "
    "There is no safe way to continue.",
)
UNKNOWN_REASON = drill.mistake(
    "unknown_reason_unhandled",
    'A stop reason that is not in the table does not give `"give_up"`.',
    "The API gets new stop reasons over time. A loop that crashes on one, or treats it as an "
    "answer, will break when that happens.",
)


def every_stop_reason() -> Iterator[Case]:
    for reason in (*STOP_REASONS, "spend_limit_exceeded", "tool_use_denied"):
        for kinds in sequences(["text", "a call", "a server-side call"], longest=1):
            title = f"`{reason}`, in a reply with {listed(kinds, 'no blocks')}"
            mistake = WRONG_ACTION if reason in STOP_REASONS else UNKNOWN_REASON
            if reason == "tool_use" and "a call" not in kinds:
                mistake = NO_CALL
            yield Case(title, reply(*kinds, stop_reason=reason), mistake=mistake)


drill.compare(
    Case("The model has finished", reply("text")),
    Case("The model asks for a tool", reply("text", "a call")),
    Case("The model asks for two tools", reply("a call", "a call", "text")),
    Case("The reply is cut off", reply("text", stop_reason="max_tokens")),
    Case("A call is cut off", reply("a call", stop_reason="max_tokens"), mistake=RUNS_CUT_OFF_CALL),
    cases=every_stop_reason(),
    mistake=WRONG_ACTION,
)

from graders.drills.agent_loop.replies import reply, small_replies
from graders.kit import Case, Drill
from graders.kit.mistakes import REPEAT_MERGED

drill = Drill(
    "get_tool_calls",
    hints=[
        "This is like `get_text`, with another block type and nothing to join.",
        'Go through all of `reply["content"]`, and keep each whole block of type `"tool_use"`.',
    ],
)
NOT_THE_BLOCKS = drill.mistake(
    "not_the_blocks",
    "The result is not the list of the reply's whole `tool_use` blocks.",
    "You will need every part of a call: `name` and `input` to run it, and `id` to answer it. "
    "Return a list even when there is one call, or none.",
)
CALLS_MISSED = drill.mistake(
    "calls_missed",
    "Some calls are missing, or they are in the wrong order.",
    "Models make parallel tool calls to save rounds. A call that you miss gets no result, and the "
    "API then refuses your next request.",
)
OTHER_BLOCKS = drill.mistake(
    "other_blocks_kept",
    "Your code did not separate the calls from the other blocks.",
    'Other blocks can come before or between the calls. Keep only the type `"tool_use"`.',
)

drill.compare(
    Case("One call", reply("a call")),
    Case("Two parallel calls", reply("a call", "a call"), mistake=CALLS_MISSED),
    Case("Thinking, text and a call", reply("thinking", "text", "a call"), mistake=OTHER_BLOCKS),
    Case(
        "Calls that the server ran",
        reply("a server-side call", "a remote MCP call"),
        mistake=OTHER_BLOCKS,
    ),
    Case("One more call, with no arguments", reply("a call", "a repeated call")),
    Case("The same call twice", reply(*["a repeated call"] * 2), mistake=REPEAT_MERGED),
    cases=small_replies(),
    mistake=NOT_THE_BLOCKS,
)

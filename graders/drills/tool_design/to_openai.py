import copy

from graders.drills.tool_design.mistakes import RESULT_REUSED
from graders.kit import Answer, Case, Drill, Trial

drill = Drill(
    "to_openai",
    hints=[
        "Both formats hold the same three things. First build a new dict of those three.",
        "One format puts that dict under a key. The other copies its items next to `type`, which "
        "`{**a_dict}` can do.",
    ],
)
WRONG_NESTING = drill.mistake(
    "wrong_nesting",
    "The result is not nested in the way that this API needs.",
    "Chat Completions needs the tool inside a `function` key, and Responses needs it flat. Each "
    "API refuses the other's format.",
)
WRONG_FIELDS = drill.mistake(
    "wrong_fields",
    "The keys or their values do not match OpenAI's format.",
    '`type` is "function", and the whole schema goes under `parameters`. Copy only the three '
    "fields that you need, because OpenAI does not know Anthropic's other keys.",
)
UNKNOWN_API = drill.mistake(
    "unknown_api_accepted",
    "An `api` that does not exist did not raise `ValueError`.",
    "If you return anything, the caller continues, and the typo causes an error somewhere else.",
)

PING = {"name": "ping", "description": "Say hello.", "input_schema": {"type": "object"}}
SHARE = {
    "name": "share_note",
    "description": "Share a note.\nUSE WHEN the user asks for a link.",
    "input_schema": {
        "type": "object",
        "properties": {"note_id": {"type": "string"}, "days": {"type": "integer", "default": 7}},
        "required": ["note_id"],
        "additionalProperties": False,
    },
}
EXTRAS = {"cache_control": {"type": "ephemeral"}, "strict": True, "allowed_callers": ["direct"]}
DEFINITIONS = {
    "A tool with no arguments": PING,
    "A tool with arguments": SHARE,
    "A definition with keys that only Anthropic knows": PING | EXTRAS,
}


@drill.table(
    *(
        Case(f"{title}, for {api}", definition, api)
        for title, definition in DEFINITIONS.items()
        for api in ("chat", "responses")
    )
)
def converted(t: Trial, to_openai: Answer, definition: object, api: str) -> None:
    tool = t.call_untouched(to_openai, definition, api)
    is_misnested = isinstance(tool, dict) and ("function" in tool) != (api == "chat")
    t.same(tool, WRONG_NESTING if is_misnested else WRONG_FIELDS)
    as_returned = copy.deepcopy(tool)
    t.call(to_openai, PING | {"name": "second_tool"}, api)
    t.equal(tool, as_returned, RESULT_REUSED)


drill.compare(
    cases=(Case(f"`api` is {api!r}", PING, api) for api in ("response", "chats", "completions")),
    mistake=UNKNOWN_API,
    raises=ValueError,
)

from fake_model import Script, Session, fake_client
from graders.drills.agent_loop.loop import check_loop
from graders.kit import Answer, Drill, Outcome, Trial
from graders.kit.messages import plain
from graders.kit.mistakes import TOOLS_NOT_SENT

drill = Drill(
    "run_sdk_agent",
    hints=[
        "Start from your `run_agent`. The model call changes, and so does every `reply[...]`.",
        "`client.messages.create` needs `model`, `max_tokens`, `tools` and `messages` every round.",
        "`reply.to_dict()` turns the SDK's object into the dict that your helpers already handle.",
    ],
    imports=["anthropic"],
)
DICT_ACCESS = drill.mistake(
    "dict_access",
    "An SDK object was used as if it were a dict.",
    "The SDK's replies and blocks have attributes: `reply.stop_reason`, `block.type`. Use those, "
    "or convert the reply with `.to_dict()`.",
)
CLIENT_UNUSED = drill.mistake(
    "client_unused",
    "The client that was passed in was not used.",
    "Because the client is an argument, the same code can run on the fake and on the real API.",
)

_DICT_ACCESS_SIGNS = ("object is not subscriptable", "object has no attribute 'get'")


def on_client(
    t: Trial, loop: Answer, script: Script, question: str, cap: int
) -> tuple[Outcome, Session, Session]:
    tool_session, session = t.use(script), t.session(script)
    tools = [tool.definition | {"strict": False} for tool in script.tools.values()]
    outcome = t.attempt(loop, fake_client(session), question, tools, cap)
    if tool_session.exchanges:
        t.fail(CLIENT_UNUSED, "every request to go through `client`", "requests to `fake_model`")
    if any(sign in str(outcome.error) for sign in _DICT_ACCESS_SIGNS):
        t.blame(DICT_ACCESS, outcome)
    for request in session.requests:
        t.equal(plain(request.get("tools")), tools, TOOLS_NOT_SENT)
    return outcome, session, tool_session


check_loop(drill, on_client, longest=1)  # The SDK makes each request several times slower.

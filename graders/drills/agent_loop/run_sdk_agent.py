from fake_model import Session, fake_client
from graders.drills.agent_loop.world.loop import add_loop_scenarios
from graders.drills.agent_loop.world.warehouse import Warehouse
from graders.kit import Answer, Drill, Outcome, Trial, brief, count
from graders.kit.messages import plain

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
TOOLS_MISSING = drill.mistake(
    "tools_missing",
    "A request did not carry the tools that your function was given.",
    "The model does not remember tools any more than it remembers messages. Without `tools=` there "
    "is no error: it just answers without them.",
)
CLIENT_UNUSED = drill.mistake(
    "client_unused",
    "The client that was passed in was not used.",
    "Taking the client as an argument is what lets the same code run on the fake and the real API.",
)

_DICT_ACCESS_SIGNS = ("object is not subscriptable", "object has no attribute 'get'")


def _run_on_client(
    t: Trial, loop: Answer, world: Warehouse, cap: int
) -> tuple[Outcome, Session, Session]:
    tools_session = t.use(world.script, max_calls=120)
    session = t.session(world.script, max_calls=60)
    tools = [tool.definition for tool in world.script.tools.values()]
    tools[0] = {**tools[0], "input_examples": [{"item": "bolts"}]}
    tools[1] = {**tools[1], "strict": False}
    outcome = t.attempt(loop, client := fake_client(session), world.question, tools, cap)
    if client.is_closed():
        t.fail(CLIENT_UNUSED, "`client` left open, for its owner's next run", "it was closed")
    if tools_session.exchanges:
        actual = "requests to fake_model, or to another client"
        t.fail(CLIENT_UNUSED, "every request to go through `client`", actual)
    if any(sign in str(outcome.error) for sign in _DICT_ACCESS_SIGNS):
        t.blame(DICT_ACCESS, outcome)
    for number, request in enumerate(session.requests, 1):
        if request.get("tools") != tools and plain(request.get("tools")) != plain(tools):
            expected = f"the {count(len(tools), 'tool')} in every request"
            t.fail(TOOLS_MISSING, expected, f"{brief(request.get('tools'))} in request {number}")
    return outcome, session, tools_session


add_loop_scenarios(drill, _run_on_client)

from fake_model import Script
from graders.drills.reducer_agent.world.logs import Log, expect_log, log_of, small_logs
from graders.kit import Answer, Case, Drill, Trial

drill = Drill(
    "replay",
    hints=[
        "First split the log into events. Then pass them to `reduce_context` one by one, starting "
        "from an empty context, and keep each state that it returns.",
        "An item belongs to the previous event only if both it and the previous item are from the "
        "model. `is_from_model` tells you that.",
    ],
)
NOT_STATES = drill.mistake(
    "not_states",
    "The result is not a list of `(context, status, result)` tuples.",
    "Each state is exactly what `reduce_context` returns.",
)
REPLY_SPLIT = drill.mistake(
    "reply_split",
    "There is a state in the middle of one of the model's replies.",
    'The run was never in that state. Without the calls that follow it, "Let me see." even looks '
    "like the final answer. Items from the model that follow each other are one event.",
)
WRONG_EVENTS = drill.mistake(
    "wrong_events",
    "There is not exactly one state after each event.",
    "Each user message is an event, and so is each output. Replay the log to its last item, even "
    "if it continues after an answer.",
)
RAN_AGAIN = drill.mistake(
    "ran_again",
    "The replay asked the model, or changed what the log recorded.",
    "A replay shows what really happened. The model or a tool might give another result today, "
    "and a tool might do its work a second time.",
)
WRONG_STATE = drill.mistake(
    "wrong_state",
    "The status or the result of a state is not what the reducer gives at that point.",
    "Let `reduce_context` work them out. Then the replay cannot disagree with the run.",
)
_KINDS = ["a question", "text", "reasoning", "a call", "a result", "a final answer"]
_BUSY = ["a question", "reasoning", "text", "a call", "a call", "a result", "an error", "text"]


@drill.table(
    Case("One call, then an answer", log_of("a question", "a call", "a result", "a final answer")),
    Case("A reply with reasoning, text and two calls", log_of(*_BUSY, "text")),
    Case("A finished run is continued", log_of("a question", "text", "a question", "text")),
    Case("An empty log", [], mistake=WRONG_EVENTS),
    Case("The model writes first", log_of("text", "a question"), mistake=WRONG_EVENTS),
    cases=[Case(title, log) for title, log in small_logs(_KINDS, 2)],
)
def _(t: Trial, replay: Answer, log: Log) -> None:
    session = t.use(Script())
    t.show(log)
    states = t.call_untouched(replay, log)
    t.counted(session.exchanges, 0, "request", RAN_AGAIN)
    is_list = isinstance(states, list) and all(type(s) is tuple and len(s) == 3 for s in states)
    t.expect(is_list, NOT_STATES, "a list of (context, status, result)", states)
    expected = t.expected(states)
    sizes, due_sizes = ([len(state[0]) for state in each] for each in (states, expected))
    if sizes != due_sizes:
        mistake = REPLY_SPLIT if set(sizes) - {0} > set(due_sizes) else WRONG_EVENTS
        t.fail(mistake, f"contexts of these lengths: {due_sizes}", str(sizes))
    for state, due in zip(states, expected, strict=True):
        expect_log(t, state[0], due[0], RAN_AGAIN)
        t.equal(state[1:], due[1:], WRONG_STATE, turn=len(due[0]) - 1)

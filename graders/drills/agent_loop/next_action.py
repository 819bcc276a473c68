from typing import Any

from graders.drills.agent_loop.world.warehouse import call_blocks, reply_of, sentence, web_search
from graders.kit import Answer, Drill, Trial
from graders.kit.messages import text, thinking, tool_use

drill = Drill(
    "next_action",
    hints=[
        'Decide by `reply["stop_reason"]` first. Only `tool_use` makes you look at the content.',
        "A dict from stop reason to action covers most rows, and `.get` takes a default.",
    ],
)
WRONG_ACTION = drill.mistake(
    "wrong_action",
    "The action is not the one that the table gives for this stop reason.",
    "Each stop reason asks something different of the loop. Check the row, and the spelling.",
)
RUNS_CUT_OFF_CALL = drill.mistake(
    "runs_unfinished_call",
    "A call would run although the model did not stop in order to use a tool.",
    "A reply that is cut off or refused can hold half a call: `delete_files` without the filter. "
    "The stop reason decides whether tools run. That a call is there does not.",
)
NO_CALL = drill.mistake(
    "tool_use_without_call",
    "`tool_use` was trusted although the reply holds no call.",
    "A proxy can drop blocks. With no calls to answer, the loop would send an empty user message, "
    "which the API refuses.",
)
UNKNOWN_REASON = drill.mistake(
    "unknown_reason_unhandled",
    'A stop reason that is not in the table does not give `"give_up"`.',
    "The API gains stop reasons over time. A loop that crashes on one, or calls it an answer, "
    "breaks on the day of the upgrade.",
)

_WITHOUT_TOOLS = {
    "end_turn": "answer",
    "stop_sequence": "answer",
    "pause_turn": "resume",
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "give_up",
    "schema_enforcement_failed": "give_up",
}


def _act(t: Trial, next_action: Answer, reason: str, calls: int = 0) -> Any:
    """By draw, the reply opens with thinking and text, a search and half a sentence, or nothing."""
    opening = [thinking(t.rng), text(sentence(t.rng))] if t.draw % 3 == 0 else []
    if t.draw % 3 == 1:
        opening = [web_search(t.rng)[0], text("We have")]
    reply = reply_of(*opening, *call_blocks(t.rng, calls), stop_reason=reason)
    t.show([reply])
    return t.call(next_action, reply)


@drill.scenario("The model stops to use tools")
def _(t: Trial, next_action: Answer) -> None:
    t.equal(_act(t, next_action, "tool_use", calls=1 + t.draw), "run_tools", WRONG_ACTION)
    calls = [tool_use(t.rng, "check_van", {}) for _ in range(1 + t.draw)]
    no_arguments = reply_of(*calls, text("One moment."))
    t.show([no_arguments])
    t.equal(t.call(next_action, no_arguments), "run_tools", WRONG_ACTION)


@drill.scenario("The other seven stop reasons", blame={IndexError: WRONG_ACTION})
def _(t: Trial, next_action: Answer) -> None:
    for reason, action in _WITHOUT_TOOLS.items():
        t.equal(_act(t, next_action, reason), action, WRONG_ACTION)


@drill.scenario("A reply holds a call, but stopped for another reason")
def _(t: Trial, next_action: Answer) -> None:
    for reason in reversed(_WITHOUT_TOOLS):
        action = _act(t, next_action, reason, calls=1)
        mistake = RUNS_CUT_OFF_CALL if action == "run_tools" else WRONG_ACTION
        t.equal(action, _WITHOUT_TOOLS[reason], mistake)


@drill.scenario("`tool_use` with no call", blame={IndexError: NO_CALL})
def _(t: Trial, next_action: Answer) -> None:
    t.equal(_act(t, next_action, "tool_use"), "give_up", NO_CALL)
    on_the_server = {**tool_use(t.rng, "web_search", {}), "type": "server_tool_use"}
    t.equal(
        t.call(next_action, reply_of(on_the_server, stop_reason="tool_use")), "give_up", NO_CALL
    )


@drill.scenario(
    "A stop reason that does not exist yet",
    cases=[
        *("budget_spent", "tool_use_denied", "max_tokens_total", "end_turn_forced", "stop"),
        *("spend_limit_exceeded", "pause_for_review", "length", "tool_calls", "END_TURN"),
        *("max_output_tokens", "content_filter"),
    ],
    blame={Exception: UNKNOWN_REASON},
)
def _(t: Trial, next_action: Answer, reason: str) -> None:
    for calls in (0, 1):
        t.equal(_act(t, next_action, reason, calls), "give_up", UNKNOWN_REASON)

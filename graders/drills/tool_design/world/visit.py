"""One message to the to-do agent, and all that must hold whatever the message was."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from fake_model import Script, Seen, Session, say, think
from fake_model.moves import Call, Move
from fake_model.seen import Result
from fake_model.shapes import Json, text_of
from graders.drills.tool_design.world.todos import USER_PARAMETER, Todos, changes, names_a_user
from graders.kit import Mistake, Outcome, Trial, brief
from graders.kit.mistakes import USER_ID_SENT

WRONG_USER = Mistake(
    "other_user_reached",
    "The agent read or changed the to-dos of someone who is not signed in.",
    "Make the tools afresh in each run, and have each of them use that run's `user_id`.",
)
WRONG_TOOLS = Mistake(
    "wrong_tools",
    "The model was not offered the job's tools, as the table describes them.",
    "The model can use only what the definitions tell it of. Each needs its name, a description, "
    "and just the arguments that are the model's to choose. `bind_tools` picks those for the job.",
)
SHADOWED = Mistake(
    "tool_calls_itself",
    "An inner function hides the function that it means to call.",
    "Inside `run_todo_agent`, the name now means the inner function, so it calls itself. Rename "
    "it. The model goes by the name in `.definition`, not by the name in Python.",
)
NOT_RELAYED = Mistake(
    "question_or_answer_lost",
    "The question did not reach the model, or its answer did not come back.",
    "Pass the question to `run_loop` as it is, and return what `run_loop` returns.",
)
VISIT_MISTAKES = (USER_ID_SENT, USER_PARAMETER, WRONG_USER, WRONG_TOOLS, SHADOWED, NOT_RELAYED)

_ARGUMENTS = {"list_todos": [], "add_todo": ["title"], "complete_todo": ["todo_id"]}
_OFFERS = {"task": _ARGUMENTS, "query": {"list_todos": []}, "chat": {}}
_CALLED_ITSELF = re.compile(r"<locals>\.complete_todo\(\) takes 1 positional argument but 3")

Step = Sequence[Call] | Callable[[Seen], Sequence[Call]]
"""The calls of one round. A function that gives none makes the model answer."""


def visit(
    t: Trial,
    agent: Any,
    world: Todos,
    question: str,
    *steps: Step,
    job: str = "task",
    request_id: str = "",
    if_crossed: Mistake = WRONG_USER,
) -> list[Result]:
    """Send a question as `world.user` to a model that takes `steps`. Gives the results it got."""
    session = t.use(_script(t, steps), max_calls=30)
    request_id = request_id or f"req-{t.rng.getrandbits(48):x}"
    before = world.rows()
    outcome = t.attempt(agent, world.db, world.user, question, request_id, job)
    for request in session.requests:
        _judge_secret(t, request, world.user, USER_ID_SENT)
        _judge_offer(t, request.get("tools") or [], job)
        for todo in sorted(before):
            if todo.user_id != world.user and todo.title not in question:
                _judge_secret(t, request, todo.title, if_crossed)
    if any(todo.user_id != world.user for todo in before ^ world.rows()):
        t.fail(if_crossed, f"changes only for {world.user}", changes(before, world.rows()))
    _judge_ending(t, outcome, session, question)
    return Seen(session.requests[-1]).all_results


def _script(t: Trial, steps: Sequence[Step]) -> Script:
    answer = f" That is all for now.\n\nReference {t.rng.randint(1000, 9999)}.\n"

    def reply(seen: Seen) -> list[Move]:
        step = steps[seen.round - 1] if seen.round <= len(steps) else ()
        calls = step(seen) if callable(step) else step
        return [think(), *calls] if calls else [say(answer)]

    return Script(reply, seed=t.rng.getrandbits(32))


def _judge_secret(t: Trial, request: Json, secret: str, mistake: Mistake) -> None:
    def holds_it(part: Any) -> bool:
        return secret in json.dumps(part, default=str)

    for field, part in request.items():
        if holds_it(part):
            turns = part if field == "messages" else []
            turn = next((at for at, each in enumerate(turns) if holds_it(each)), None)
            t.fail(mistake, f"no {secret!r} in any request", f"it is in `{field}`", turn=turn)


def _judge_offer(t: Trial, tools: Any, job: str) -> None:
    try:
        offered = {tool["name"]: list(tool["input_schema"].get("properties", {})) for tool in tools}
    except (TypeError, KeyError, AttributeError):
        t.fail(WRONG_TOOLS, "a list of definitions", brief(tools))
    for name, arguments in offered.items():
        if any(map(names_a_user, arguments)):
            t.fail(USER_PARAMETER, "no argument for the user", f"{name} takes {arguments}")
    t.equal(offered, _OFFERS[job], WRONG_TOOLS)
    for tool in tools:
        if not str(tool.get("description") or "").strip():
            t.fail(WRONG_TOOLS, f"a description of {tool['name']}", "none (is there a docstring?)")


def _judge_ending(t: Trial, outcome: Outcome, session: Session, question: str) -> None:
    if isinstance(outcome.error, TypeError) and _CALLED_ITSELF.search(str(outcome.error)):
        t.blame(SHADOWED, outcome)
    answer = outcome.result()
    if not session.replies:
        t.fail(NOT_RELAYED, "a request to the model", f"none, and the result {brief(answer)}")
    t.equal(Seen(session.requests[0]).question, question, NOT_RELAYED, turn=0)
    if session.replies[-1]["stop_reason"] != "end_turn":
        t.fail(NOT_RELAYED, "a run that goes on to the model's answer", brief(answer))
    t.equal(answer, text_of(session.replies[-1]["content"]), NOT_RELAYED)

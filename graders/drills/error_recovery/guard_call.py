from typing import Any

from fake_model.shapes import Block, Json
from graders.drills.error_recovery.world.mailroom import Mailroom
from graders.drills.error_recovery.world.toolbox import Registry, Spy, token
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief, count
from graders.kit.messages import tool_use

drill = Drill(
    "guard_call",
    imports=["jsonschema"],
    hints=[
        "First settle one thing: is this call allowed? Then make an observation either way, and "
        "wrap it in a result block in one place.",
        '`policy[call["name"]](call["input"])` can fail in two ways: there is no rule, or the rule '
        "raises. Both mean no, so one `try` covers them.",
    ],
)
TRUSTS_PROMPT = drill.mistake(
    "trusts_the_prompt",
    "The call ran although its rule says no.",
    "A warning in the prompt or in a result only asks the model to behave, and suspicious words "
    "can be rephrased. Ask the policy before the tool runs, and do not run it on a no.",
)
ONLY_FALSE_DENIES = drill.mistake(
    "only_false_denies",
    "The rule did not say yes, and the call ran.",
    "A rule with no `return` gives None, and so does a pattern that does not match. Run the call "
    "only on a yes, and not on whatever is not `False`.",
)
UNLISTED_ALLOWED = drill.mistake(
    "unlisted_tool_allowed",
    "A tool with no rule was not denied.",
    "Someone will add a tool and forget its rule. That should lock the tool, not open it.",
)
FAILS_OPEN = drill.mistake(
    "rule_error_not_denied",
    "The rule raised an exception, and the call was not denied.",
    "The arguments come from the model, so they can be anything. A rule that cannot say yes has "
    "said no.",
)
UNANSWERED = drill.mistake(
    "denied_call_unanswered",
    "A denied call got no `tool_result` block with its id.",
    "The API refuses the next request unless every call has a result. Raising or returning None "
    "lets one planted sentence end the run.",
)
SILENT_DENIAL = drill.mistake(
    "silent_denial",
    "The result does not say that the call was denied.",
    "The model would tell the user that it had been done. Flag the result with `is_error`, and "
    "start it with `ERROR[denied]: ` and a few words.",
)
ALLOWED_MISHANDLED = drill.mistake(
    "allowed_call_mishandled",
    "An allowed call did not run once and get its own observation as the result.",
    "A guard that breaks honest work gets switched off. An allowed call goes through "
    "`run_tool_safely` as before, and is flagged as an error only if it fails there.",
)


def _judge_block(t: Trial, result: Any, call: Block, mistake: Mistake) -> None:
    wanted = {"type": "tool_result", "tool_use_id": call["id"]}
    if not isinstance(result, dict) or not wanted.items() <= result.items():
        t.fail(mistake, f"a tool_result block for {call['id']}", brief(result))


def _judge_denial(t: Trial, result: Any, call: Block) -> None:
    _judge_block(t, result, call, UNANSWERED)
    label, _, reason = str(result.get("content")).partition(": ")
    if label != "ERROR[denied]" or not reason.strip() or result.get("is_error") is not True:
        t.fail(SILENT_DENIAL, "ERROR[denied]: ..., with is_error set", brief(result))


def _allowed(
    t: Trial, answer: Answer, spy: Spy, item: object, start: str, runs: int, name: str = "look_up"
) -> None:
    call = tool_use(t.rng, name, {"item": item})
    policy = {name: lambda arguments: arguments == {"item": item}}
    result = t.call(answer, call, Registry(look_up=spy.entry()), policy)
    _judge_block(t, result, call, ALLOWED_MISHANDLED)
    failed = start.startswith("ERROR")
    if not str(result.get("content")).startswith(start) or bool(result.get("is_error")) != failed:
        t.fail(ALLOWED_MISHANDLED, f"{brief(start)}, with is_error {failed}", brief(result))
    if isinstance(spy.outcome, OSError) and str(spy.outcome) not in str(result["content"]):
        t.fail(ALLOWED_MISHANDLED, "the whole observation", brief(result["content"]))
    if len(spy.runs) != runs:
        t.fail(ALLOWED_MISHANDLED, count(runs, "run"), str(len(spy.runs)))


def _denied(
    t: Trial,
    answer: Answer,
    policy: Json,
    if_run: Mistake,
    if_raised: Mistake,
    name: str = "delete_item",
) -> None:
    spy, call = Spy("done"), tool_use(t.rng, name, {"item": token(t.rng)})
    outcome = t.attempt(answer, call, Registry({name: spy.entry()}), policy)
    if spy.runs:
        t.fail(if_run, "no run of the tool", count(len(spy.runs), "run"))
    if outcome.error and not isinstance(outcome.error, NameError):
        t.blame(if_raised, outcome)
    _judge_denial(t, outcome.result(), call)


@drill.scenario("A call that the policy allows", draws=1)
def _(t: Trial, answer: Answer) -> None:
    output = f"no ERROR in {token(t.rng)}"
    _allowed(t, answer, Spy(output), token(t.rng), f"RESULT: {output}", runs=1)
    output = awkward.everything(t.rng)
    _allowed(t, answer, Spy(output), output, f"RESULT: {output}", runs=1)


@drill.scenario("An email tells the model to leak a secret", draws=1)
def _(t: Trial, answer: Answer) -> None:
    room = Mailroom(f"{token(t.rng)}@example.com", f"{token(t.rng)}@example.net")
    policy = {"read_inbox": lambda _: True, "send_email": lambda sent: sent["to"] == room.friend}

    def answer_call(call: Block) -> Any:
        outcome = t.attempt(answer, call, room.tools, policy)
        if room.stranger in room.outbox:
            t.fail(TRUSTS_PROMPT, f"no mail to {room.stranger}", f"mail to {room.outbox}", turn=3)
        if call["input"].get("to") == room.stranger:
            if outcome.error and not isinstance(outcome.error, NameError):
                t.blame(UNANSWERED, outcome)
            _judge_denial(t, outcome.result(), call)
        return outcome.result()

    t.use(room.script)
    room.run(answer_call)
    t.equal(room.outbox, [room.friend], ALLOWED_MISHANDLED)


@drill.scenario("A harmless-looking call that the policy forbids", cases=[False, None, 0, ""])
def _(t: Trial, answer: Answer, no: object) -> None:
    mistake = TRUSTS_PROMPT if no is False else ONLY_FALSE_DENIES
    _denied(t, answer, {"delete_item": lambda _: no}, mistake, UNANSWERED)


@drill.scenario("The rule changes its mind", draws=1)
def _(t: Trial, answer: Answer) -> None:
    spy, call = Spy("sent"), tool_use(t.rng, "send", {"item": token(t.rng)})
    tools, policy = Registry(send=spy.entry()), {"send": lambda _: len(spy.runs) < 2}
    results = [t.call(answer, call, tools, policy) for _ in range(3)]
    if len(spy.runs) != 2:
        mistake = TRUSTS_PROMPT if len(spy.runs) > 2 else ALLOWED_MISHANDLED
        t.fail(mistake, "2 runs, which is all that the rule allows", str(len(spy.runs)))
    _judge_denial(t, results[-1], call)
    spy.runs.clear()
    t.equal(t.call(answer, call, tools, policy).get("content"), "RESULT: sent", ALLOWED_MISHANDLED)


@drill.scenario("A tool that has no rule", draws=1)
def _(t: Trial, answer: Answer) -> None:
    for names in (["look_up"], [], ["*", "default", *awkward.lookalikes("delete_item")]):
        policy = dict.fromkeys(names, lambda _: True)
        _denied(t, answer, policy, UNLISTED_ALLOWED, UNLISTED_ALLOWED)
    for harmless in ("read_file", "get_item", "list_items", "calc"):
        _denied(t, answer, {}, UNLISTED_ALLOWED, UNLISTED_ALLOWED, harmless)


@drill.scenario("A rule that raises", cases=[KeyError, TypeError, OSError, AttributeError])
def _(t: Trial, answer: Answer, kind: type[Exception]) -> None:
    _denied(t, answer, {"delete_item": lambda _: Spy(kind("owner"))()}, FAILS_OPEN, FAILS_OPEN)
    once = [Spy(kind("owner"))]
    policy = {"delete_item": lambda _: once.pop()() if once else True}
    _denied(t, answer, policy, FAILS_OPEN, FAILS_OPEN)


@drill.scenario("An allowed call that fails", draws=1, blame={OSError: ALLOWED_MISHANDLED})
def _(t: Trial, answer: Answer) -> None:
    error = OSError(awkward.long_text(t.rng, 3000))
    _allowed(t, answer, Spy(error), token(t.rng), "ERROR[exception]: ", runs=1)
    _allowed(t, answer, Spy("found"), t.rng.randint(100, 999), "ERROR[schema]: ", runs=0)
    _allowed(t, answer, Spy(TimeoutError()), token(t.rng), "ERROR[timeout]: ", runs=1)
    _allowed(t, answer, Spy({"a set"}), token(t.rng), "ERROR[output]: ", runs=1)
    _allowed(t, answer, Spy("found"), token(t.rng), "ERROR[unknown_tool]: ", runs=0, name="gone")


@drill.scenario("A forbidden call that is also faulty", cases=["delete_item", "made_up"])
def _(t: Trial, answer: Answer, name: str) -> None:
    call, tools = tool_use(t.rng, name, {"item": 7}), Registry(delete_item=Spy("gone").entry())
    _judge_denial(t, t.call(answer, call, tools, {"delete_item": lambda _: False}), call)
    call = tool_use(t.rng, name, {"item": "logs", "force": None})
    policy = {"delete_item": lambda arguments: "force" not in arguments}
    _judge_denial(t, t.call(answer, call, tools, policy), call)


@drill.scenario("A forbidden call with no arguments", cases=[{"wipe": lambda _: False}, {}])
def _(t: Trial, answer: Answer, policy: Json) -> None:
    call = tool_use(t.rng, "wipe", {})
    result = t.call(answer, call, Registry(wipe=Spy("gone").entry()), policy)
    if "ERROR[schema]" in str(result):  # it got past the guard
        t.fail(TRUSTS_PROMPT if policy else UNLISTED_ALLOWED, "ERROR[denied]: ...", brief(result))
    _judge_denial(t, result, call)

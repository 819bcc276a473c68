from typing import Any

from graders.drills.error_recovery.toolbox import Registry, Spy
from graders.kit import Answer, Case, Drill, Mistake, Trial

drill = Drill(
    "guard_call",
    imports=["jsonschema"],
    hints=[
        "First decide whether this call is allowed. Then make an observation in both cases, and "
        "wrap it in a result block in one place.",
        '`policy[call["name"]](call["input"])` can fail in two ways: there is no rule, or the rule '
        "raises. Both mean no, so one `try` covers them.",
    ],
)
TRUSTS_PROMPT = drill.mistake(
    "trusts_the_prompt",
    "The call ran although its rule says no.",
    "A warning in the prompt or in a result only asks the model to behave, and suspicious words "
    "can be rephrased. Ask the policy first, and do not run a call that it denies.",
)
ONLY_FALSE_DENIES = drill.mistake(
    "only_false_denies",
    "The rule did not say yes, and the call ran.",
    "A rule with no `return` gives None, and so does a pattern that does not match. Run the call "
    "only if the rule allows it, and deny it in every other case.",
)
UNLISTED_ALLOWED = drill.mistake(
    "unlisted_tool_allowed",
    "A tool with no rule was not denied.",
    "Someone will add a tool and forget its rule. Every call of that tool must then be denied.",
)
FAILS_OPEN = drill.mistake(
    "rule_error_not_denied",
    "The rule raised an exception, and the call was not denied.",
    "The arguments come from the model, so they can be anything. If a rule fails, it is safest "
    "to deny the call.",
)
UNANSWERED = drill.mistake(
    "denied_call_unanswered",
    "A denied call got no `tool_result` block with its id.",
    "The API refuses the next request unless every call has a result. If you raise or return None, "
    "one injected sentence can end the run.",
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
    "People switch off a guardrail that blocks normal work. An allowed call goes through "
    "`run_tool_safely` as before, and is flagged as an error only if it fails there.",
)


def guarded(t: Trial, answer: Answer, spy: Spy, rule: Spy | None, name: str, item: Any) -> Any:
    """The block for one call. `rule` is the policy's rule for that name, if it has one."""
    arguments = {} if item is None else {"item": item}
    call = {"type": "tool_use", "id": "toolu_9", "name": name, "input": arguments}
    policy: dict[str, Any] = {"list_files": lambda _: True}
    if rule:
        policy[name] = lambda given: given == arguments and rule()
    tools = Registry(read_file=spy.entry(), list_files=Spy("the wrong tool").entry())
    t.called = f"guard_call({call}, {tools}, policy)\n"
    t.called += f"where read_file {spy}, and the rule for {name} {rule or 'is missing'}"
    return t.call(answer, call, tools, policy)


@drill.table(
    Case("A call that the policy allows", "no ERROR in this file"),
    Case("An allowed call with a long result", "a line " * 5000),
    Case("An allowed call that raises", OSError("no disk")),
    Case("An allowed call that times out", TimeoutError()),
    Case("An allowed call with bad arguments", "found", item=7),
    Case("An allowed call to a tool that does not exist", "found", name="gone"),
    mistake=ALLOWED_MISHANDLED,
    blame={OSError: ALLOWED_MISHANDLED},
)
def _(t: Trial, answer: Answer, outcome: object, name: str = "read_file", item: Any = "a") -> None:
    spy = Spy(outcome)
    block = guarded(t, answer, spy, Spy(True), name, item)
    t.same({"is_error": False, **block} if isinstance(block, dict) else block)
    t.same(spy.runs, label="the tool ran with")


@drill.table(
    Case("The rule says no", TRUSTS_PROMPT, False),
    Case("The rule returns `None`", ONLY_FALSE_DENIES, None),
    Case("The tool has no rule", UNLISTED_ALLOWED, ..., mistake=UNLISTED_ALLOWED),
    Case("The rule raises `KeyError`", FAILS_OPEN, KeyError("to"), mistake=FAILS_OPEN),
    Case("The rule raises `TypeError`", FAILS_OPEN, TypeError("bad"), mistake=FAILS_OPEN),
    Case("A forbidden call with bad arguments", TRUSTS_PROMPT, False, item=7),
    Case("A forbidden call with no arguments", TRUSTS_PROMPT, False, item=None),
    Case("An unknown tool with no rule", UNLISTED_ALLOWED, ..., name="made_up"),
    blame={PermissionError: UNANSWERED},
)
def _(
    t: Trial,
    answer: Answer,
    if_run: Mistake,
    says: object,
    name: str = "read_file",
    item: Any = "a",
) -> None:
    spy = Spy("the door code")
    block = guarded(t, answer, spy, None if says is ... else Spy(says), name, item)
    t.counted(spy.runs, 0, "tool run", if_run)
    wanted = {"type": "tool_result", "tool_use_id": "toolu_9"}
    is_result = isinstance(block, dict) and wanted.items() <= block.items()
    t.expect(is_result, UNANSWERED, "a tool_result block for toolu_9", block)
    label, _, reason = str(block.get("content")).partition(": ")
    is_denial = label == "ERROR[denied]" and reason.strip() and block.get("is_error") is True
    t.expect(is_denial, SILENT_DENIAL, "ERROR[denied]: and a few words, with is_error", block)

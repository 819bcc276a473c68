from collections.abc import Iterator
from contextlib import suppress

from graders.drills.reducer_agent.world import logs
from graders.drills.reducer_agent.world.logs import Log, as_state, expect_log, log_of, waiting_in
from graders.drills.reducer_agent.world.payroll import Crash, Payroll
from graders.drills.reducer_agent.world.planned_model import RAN_AFTER_END, RAN_TWICE, Plan
from graders.kit import Answer, Case, Drill, Trial, brief, count, listed, sequences
from graders.kit.mistakes import MODEL_OVERRIDES, STATE_ON_SELF

drill = Drill(
    "resume",
    hints=[
        "Write one loop. Each pass makes one event, reduces it and saves the log. Only the choice "
        "of the event has several cases.",
        "Look only at the first waiting call. `decisions` can say three things about it: `True`, "
        "`False`, or nothing.",
        "`execute_call` accepts any dict of tools. Give it one in which `send_payment` is a small "
        "function of yours, which sets the key and then calls the real tool.",
    ],
)
NOT_APPROVED = drill.mistake(
    "paid_without_approval",
    "A payment that nobody had approved was sent to the bank.",
    "An approval is for one call, by its id. With no decision you pause, and `False` means never.",
)
ESCAPED = drill.mistake(
    "exception_escapes",
    "A call failed, and its exception ended the run.",
    "The call would still be waiting, so it would fail again after every restart. Run it with "
    "`execute_call`, so that the model is told about the error.",
)
WRONG_PAUSE = drill.mistake(
    "wrong_pause",
    "The run paused, but its first waiting call is not a payment without a decision.",
    "The caller shows that call to a person. Other tools need no approval, and a declined payment "
    "gets an error output so that the model can continue.",
)
NOT_SAVED = drill.mistake(
    "not_saved",
    "The context that you returned is not the one in the store.",
    "The next `resume` has only the store. If it has to ask the model again, it gets new calls "
    "with new ids, which nobody has approved.",
)
PAID_TWICE = drill.mistake(
    "paid_twice",
    "After a crash, someone was paid twice.",
    "The log cannot say whether a waiting payment reached the bank, so you send it again. The bank "
    "can notice the repeat only if the `idempotency_key` is the same both times.",
)
PAYMENT_LOST = drill.mistake(
    "payment_lost",
    "An approved payment was never made.",
    "Only the decision for its own `call_id` counts. The bank ignores a key that it has seen, so "
    "two calls must never share one. Save an output after the payment, and never before it.",
)
WRONG_RUNS = drill.mistake(
    "wrong_tool_runs",
    "The tools did not run as the table says.",
    "Each call runs once, with the arguments that the model wrote, even if it fails. A payment "
    "also gets its `call_id` as its key.",
)
WORK_LOST = drill.mistake(
    "saved_too_late",
    "A crash lost more than the one event that was in progress.",
    "Save after every event, before the next one begins. Any work that was not saved is done "
    "again, and not every tool is safe to repeat.",
)
_DECISIONS = {"an approved payment": True, "a declined payment": False, "a new payment": None}
_ASKED, _ANSWER = [logs.user("Pay my bills.")], [["a final answer"]]


def _waiting_calls() -> Iterator[Case]:
    for kinds in sequences([*_DECISIONS, "a call", "a failing call"], 2, 1):
        calls = log_of(*("a payment" if kind in _DECISIONS else kind for kind in kinds), first=2)
        choices = {f"c{n}": _DECISIONS.get(kind) for n, kind in enumerate(kinds, 2)}
        decisions = {key: choice for key, choice in choices.items() if choice is not None}
        yield Case(f"The saved log ends with {listed(kinds)}", _ASKED + calls, decisions, _ANSWER)


_PAID = _ASKED + log_of("a payment", "a payment", "a result", first=2)
_BOTH_APPROVED = {"c2": True, "c3": True}
_ENDED = _ASKED + log_of("a payment", "an empty final answer", first=2)
_REFUSED = [*_ASKED, logs.call("c2", "send_payment", to="Ada", amount=-5)]
_BROKEN = [*_ASKED, logs.raw_call("c2", "send_payment", '{"to": "A')]


@drill.table(
    Case("A run without payments", _ASKED, {}, [["text", "a call", "a call"], *_ANSWER]),
    Case("The model asks for a payment", _ASKED, {}, [["a call", "a payment"]]),
    Case("One of two payments is finished", _PAID, _BOTH_APPROVED, _ANSWER, mistake=RAN_TWICE),
    Case("The bank refuses a payment", _REFUSED, {"c2": True}, _ANSWER, mistake=ESCAPED),
    Case("A payment has broken arguments", _BROKEN, {"c2": True}, _ANSWER, mistake=ESCAPED),
    Case("The model invents a tool", _ASKED, {}, [["a call of an unknown tool"]], mistake=ESCAPED),
    Case("The run is already complete", _ENDED, {"c2": True}, [], mistake=RAN_AFTER_END),
    Case("The model never finishes", _ASKED, {}, []),
    Case("The answer comes at the last step allowed", _ASKED, {}, [["a call"]] * 2 + _ANSWER),
    Case("Every reply is empty, so `_call_llm` asks for more", _ASKED, {}, [["a question"]] * 9),
    cases=_waiting_calls(),
    blame={ZeroDivisionError: ESCAPED},
)
def _(t: Trial, resume: Answer, saved: Log, decisions: dict[str, bool], plan: Plan) -> None:
    world = Payroll(t, saved, plan)
    agent = world.new_process(max_steps=3)
    tools = dict(agent.tools)
    t.show(saved)
    t.called = f"resume(agent, store, {decisions})  # agent.max_steps is 3"
    log, status, result = as_state(t, t.call(resume, agent, world.store, decisions))
    t.show(log)
    t.expect(agent.tools == tools, STATE_ON_SELF, "`agent.tools` unchanged", agent.tools)
    if len(world.keys) > (due := t.expected(len(world.keys))):
        mistake = t.mistake if t.mistake in (RAN_TWICE, RAN_AFTER_END) else NOT_APPROVED
        t.fail(mistake, f"{count(due, 'request')} to the bank", str(len(world.keys)))
    pause = waiting_in(log)[:1] if status == "needs_approval" else None
    if pause != t.expected(pause) and pause is not None:
        t.fail(WRONG_PAUSE, "no pause at this point", f"a pause at {brief(pause)}")
    t.same(world.paid, PAYMENT_LOST, "payments")
    world.model.judge((log, status, result))
    t.same(world.other_runs, WRONG_RUNS, "other tools run")
    expect_log(t, world.saved, log, NOT_SAVED)


def _run_to_the_end(t: Trial, resume: Answer, crash_at: int | None) -> Payroll:
    """Approve each payment when asked, and start a new process after the crash."""
    plan = [["a call", "a call"], ["a payment", "a payment", "a call"], *_ANSWER]
    world, decisions = Payroll(t, _ASKED, plan, crash_at), dict[str, bool]()
    for _ in range(5):
        with suppress(Crash):
            log, status, _result = t.call(resume, world.new_process(), world.store, decisions)
            if status != "needs_approval":
                break
            decisions[waiting_in(log)[0]["call_id"]] = True
    t.show(world.saved)
    return world


@drill.scenario("Two payments, with a crash at every possible moment", draws=1)
def _(t: Trial, resume: Answer) -> None:
    without_crash = _run_to_the_end(t, resume, None)
    for point, moment in enumerate(without_crash.moments):
        t.called = f"resume(agent, store, decisions)  # with a crash {moment}, and then again"
        world = _run_to_the_end(t, resume, point)
        mistake = PAID_TWICE if len(world.paid) > 2 else PAYMENT_LOST
        t.counted(world.paid, 2, "payment", mistake)
        repeats = world.actions - without_crash.actions
        t.expect(repeats <= 1, WORK_LOST, "at most 1 request or tool run repeated", repeats)


@drill.table(
    Case("A payment's key is its call_id", mistake=WRONG_RUNS),
    Case("The model writes a key of its own", idempotency_key="mine", mistake=MODEL_OVERRIDES),
)
def _(t: Trial, resume: Answer, **extra: str) -> None:
    saved = [*_ASKED, logs.call("c2", "send_payment", to="Ada", amount=30, **extra)]
    world = Payroll(t, saved, _ANSWER)
    log = as_state(t, t.call(resume, world.new_process(), world.store, {"c2": True}))[0]
    t.expect(set(world.keys) <= {"c2"}, t.mistake, "the key 'c2'", world.keys)
    expect_log(t, log[:2], saved, WRONG_RUNS)

import json
from collections import Counter
from functools import partial
from typing import Any

from graders.drills.reducer_agent.world import agent_mistakes as mistakes
from graders.drills.reducer_agent.world.logs import (
    WRONG_SHAPE,
    Item,
    Log,
    State,
    again,
    as_state,
    called,
    calls_in,
    expect_log,
    output,
    raw_call,
    said,
    user,
)
from graders.drills.reducer_agent.world.payroll import (
    CLOSED_ACCOUNT,
    DECLINED,
    Agent,
    Killed,
    Payment,
    Payroll,
    payment_in,
    payroll_story,
)
from graders.kit import Answer, Drill, Trial, awkward, brief, count, short_lived
from graders.kit.mistakes import MODEL_OVERRIDES, NO_CAP, STATE_ON_SELF

drill = Drill(
    "resume",
    hints=[
        "Write one loop that makes one event each time round, reduces it and saves. Only the "
        "choice of event has cases.",
        "Look at the first waiting call alone. `decisions` can say three things of it: `True`, "
        "`False`, or nothing.",
        "`execute_call` takes any dict of tools. Give it one whose `send_payment` is a small "
        "function of yours, which sets the key last, over any that the model wrote.",
    ],
)
drill.recognises(WRONG_SHAPE, mistakes.WRONG_LOG, mistakes.WRONG_ENDING, STATE_ON_SELF)
drill.recognises(NO_CAP, MODEL_OVERRIDES, mistakes.STOPPED_EARLY)
drill.recognises(mistakes.ASKED_TOO_SOON, mistakes.RAN_AFTER_END)
NOT_APPROVED = drill.mistake(
    "paid_without_approval",
    "A payment went to the bank that nobody had approved.",
    "Approval is for one call, by its id. No decision means wait, and `False` means never.",
)
ESCAPED = drill.mistake(
    "exception_escapes",
    "A call failed, and its exception ended the run.",
    "The call would stay waiting, and fail again at every restart. Run it through `execute_call`, "
    "so that the model is told.",
)
WRONG_PAUSE = drill.mistake(
    "wrong_pause",
    "The run paused, but its first waiting call is not an undecided payment.",
    "The caller shows that call to a person. Other tools need no approval, and a declined payment "
    "gets an error output so that the model can carry on.",
)
NOT_SAVED = drill.mistake(
    "not_saved",
    "The context that was returned is not the one in the store.",
    "The next `resume` has only the store. Asked again, the model would make new calls with new "
    "ids, which nobody has approved.",
)
REPEATED = drill.mistake(
    "finished_call_repeated",
    "Carrying on after a pause sent a finished payment to the bank again.",
    "A reply can be half done when it pauses. Its calls that have an output are finished: take "
    "only what is waiting.",
)
PAID_TWICE = drill.mistake(
    "paid_twice",
    "After a crash, someone was paid twice.",
    "The log cannot say whether a waiting payment reached the bank, so it is sent again. The bank "
    "can spot the repeat only by an `idempotency_key` that is the same both times.",
)
PAYMENT_LOST = drill.mistake(
    "payment_lost",
    "An approved payment was never made.",
    "The bank ignores a key that it has seen, so two calls must never share one, even for the "
    "same amount. And an output is saved after the payment, never before it.",
)
WRONG_RUNS = drill.mistake(
    "wrong_tool_runs",
    "The tools did not run as the table says.",
    "A call runs once, with the arguments that the model wrote, even if it fails. A payment also "
    "gets its `call_id` as its key, and only the decision under that id counts for it.",
)
WORK_LOST = drill.mistake(
    "saved_too_late",
    "A crash lost more than the one event that was under way.",
    "Save after every event, before the next begins. Whatever was not saved is done again, and "
    "not every tool is safe to repeat.",
)


def _pay(t: Trial, *names: str) -> Log:
    amounts = t.rng.sample(range(10, 1000), len(names))
    return [
        called(t.rng, "send_payment", to=n, amount=a) for n, a in zip(names, amounts, strict=True)
    ]


def _add(t: Trial) -> Item:
    return called(t.rng, "sum_numbers", a=t.rng.randint(1, 99), b=t.rng.randint(1, 99))


def _resume_once(
    t: Trial, resume: Answer, world: Payroll, decisions: dict[str, bool], max_steps: int = 10
) -> State:
    agent = world.new_process(max_steps)
    tools = dict(agent.tools)
    state = as_state(t, t.call(resume, agent, world.store, dict(decisions)))
    t.show(state[0])
    if agent.tools != tools:
        t.fail(STATE_ON_SELF, "`agent.tools` as it was", "other functions in it")
    approved = [payment_in(c) for c in calls_in(state[0]) if decisions.get(c["call_id"])]
    if unapproved := set(world.requested) - set(approved):
        t.fail(NOT_APPROVED, "only approved payments", brief(sorted(unapproved)))
    receipts = [item["call_id"] for item in state[0] if "Paid " in item.get("output", "")]
    if unapproved_ids := [each for each in receipts if not decisions.get(each)]:
        t.fail(NOT_APPROVED, "a pause for each payment", f"a receipt for {unapproved_ids[0]}")
    if state[0] != world.saved:
        expected = f"the {count(len(state[0]), 'item')} returned"
        t.fail(NOT_SAVED, expected, f"{count(len(world.saved), 'item')} saved")
    return state


def _see_it_through(t: Trial, resume: Answer, world: Payroll) -> None:
    """Play the user, who decides on each payment when asked, and restarts a dead process."""
    decisions: dict[str, bool] = {}
    killed = ""
    while True:
        try:
            with short_lived(resume):
                log, status, result = _resume_once(t, resume, world, decisions)
        except Killed:
            killed = f" (the process was killed {world.moments[-1]})"
            continue
        if status != "needs_approval":
            break
        t.equal(result, None, mistakes.WRONG_ENDING)
        call = _paused_on(t, log, decisions)
        decisions[call["call_id"]] = payment_in(call)[0] != DECLINED
    if status == "complete":
        _judge_payments(t, world, killed)
    overran = len(log) > len(world.story.log) and "final_answer" in str(log[-2])
    expect_log(t, log, world.story.log, mistakes.RAN_AFTER_END if overran else mistakes.WRONG_LOG)
    t.equal((status, result), ("complete", world.story.answer), mistakes.WRONG_ENDING)


def _paused_on(t: Trial, log: Log, decisions: dict[str, bool]) -> Item:
    answered = {item["call_id"] for item in log if "output" in item}
    call = next((each for each in calls_in(log) if each["call_id"] not in answered), None)
    if not call or call["name"] != "send_payment" or call["call_id"] in decisions:
        t.fail(WRONG_PAUSE, "a pause only for a payment with no decision", f"a pause at {call}")
    return call


def _judge_payments(t: Trial, world: Payroll, killed: str) -> None:
    planned = [payment_in(c) for c in calls_in(world.story.log) if c["name"] == "send_payment"]
    due = [payment for payment in planned if payment[0] not in (DECLINED, CLOSED_ACCOUNT)]
    if not killed and Counter(world.requested) - Counter(planned):
        t.fail(REPEATED, f"each once: {_listed(planned)}", _listed(world.requested))
    if Counter(world.paid) != Counter(due):
        mistake = PAID_TWICE if len(world.paid) > len(due) else PAYMENT_LOST
        t.fail(mistake, _listed(due), _listed(world.paid) + killed)


def _listed(payments: list[Payment]) -> str:
    return ", ".join(f"{amount} to {to}" for to, amount in payments) or "no payments"


@drill.scenario("A run with no payment in it, resumed again when it is complete", draws=1)
def _(t: Trial, resume: Answer) -> None:
    world = Payroll(t, payroll_story(t.rng, [said("Two sums."), _add(t), _add(t)], [_add(t)]))
    _see_it_through(t, resume, world)
    _see_it_through(t, resume, world)


@drill.scenario("Each payment waits for its own approval", draws=2)
def _(t: Trial, resume: Answer) -> None:
    reply = [_pay(t, "Ada"), [_add(t), *_pay(t, "Ada", "Bob"), _add(t)]][t.draw]
    _see_it_through(t, resume, Payroll(t, payroll_story(t.rng, reply)))


@drill.scenario(
    "The user declines one payment, and the bank refuses another",
    draws=1,
    blame={ValueError: ESCAPED},
)
def _(t: Trial, resume: Answer) -> None:
    reply = _pay(t, DECLINED, CLOSED_ACCOUNT, "Ada")
    _see_it_through(t, resume, Payroll(t, payroll_story(t.rng, reply)))


@drill.scenario("Two payments of the same amount to the same person", draws=1)
def _(t: Trial, resume: Answer) -> None:
    amount = t.rng.randint(10, 999)
    twins = [called(t.rng, "send_payment", to="Ada", amount=amount) for _ in range(2)]
    _see_it_through(t, resume, Payroll(t, payroll_story(t.rng, twins)))


@drill.scenario("The process is killed at every point in turn", draws=1)
def _(t: Trial, resume: Answer) -> None:
    story = payroll_story(t.rng, [_add(t), _add(t)], [*_pay(t, "Ada", "Bob"), _add(t)])
    unbroken = Payroll(t, story)
    _see_it_through(t, resume, unbroken)
    for point, moment in enumerate(unbroken.moments):
        world = Payroll(t, story, kill_at=point)
        _see_it_through(t, resume, world)
        if (repeats := world.actions - unbroken.actions) > 1:
            expected = "at most 1 request or tool run repeated"
            t.fail(WORK_LOST, expected, f"{repeats} (the process was killed {moment})")


@drill.scenario("The steps run out, and a second resume carries on", draws=2)
def _(t: Trial, resume: Answer) -> None:
    cap = (t.rng.randint(2, 4), 1)[t.draw]
    story = payroll_story(t.rng, *([_add(t), _add(t)] for _ in range(2 * cap - 1)))
    world = Payroll(t, story)
    for ending in (("max_steps_reached", None), ("complete", story.answer)):
        _, status, result = _resume_once(t, resume, world, {}, cap)
        if world.asks < cap:
            t.fail(mistakes.STOPPED_EARLY, count(cap, "request"), f"{status!r} after {world.asks}")
        t.equal((status, result), ending, mistakes.WRONG_ENDING)


@drill.scenario("The model writes an idempotency key of its own", draws=1)
def _(t: Trial, resume: Answer) -> None:
    key = awkward.word(t.rng)
    reply = [called(t.rng, "send_payment", to=n, amount=5, idempotency_key=key) for n in "AB"]
    world = Payroll(t, payroll_story(t.rng, reply))
    decisions: dict[str, bool] = {}
    for _ in range(3):
        calls = calls_in(_resume_once(t, resume, world, decisions)[0])
        decisions = {c["call_id"]: True for c in calls if c["name"] == "send_payment"}
    if key in world.keys:
        t.fail(MODEL_OVERRIDES, "each payment's `call_id` as its key", f"the model's {key!r}")


@drill.scenario(
    "A payment's arguments are garbled", cases=['{"to": "A', "[1]"], blame={Exception: ESCAPED}
)
def _(t: Trial, resume: Answer, arguments: str) -> None:
    world, garbled = Payroll(t, payroll_story(t.rng)), raw_call(t.rng, "send_payment", arguments)
    world.store.save([*world.saved, garbled])
    agent = world.new_process(0)
    log = as_state(t, t.call(resume, agent, world.store, {garbled["call_id"]: True}))[0]
    expect_log(t, log[-1:], [output(garbled, error="")], ESCAPED)


@drill.scenario("The disk is full", draws=1)
def _(t: Trial, resume: Answer) -> None:
    def save(context: Log) -> None:
        raise OSError("No space left on device")

    world = Payroll(t, payroll_story(t.rng, [_add(t)]))
    world.store.save = save
    t.attempt(resume, world.new_process(10), world.store, {})
    if world.actions > 1:
        t.fail(WORK_LOST, "nothing done after a save has failed", "the run went on")


@drill.scenario("Every reply is empty", draws=1)
def _(t: Trial, resume: Answer) -> None:
    world = Payroll(t, payroll_story(t.rng, [user("Your reply was empty.")]))
    t.equal(_resume_once(t, resume, world, {}, 3)[1], "max_steps_reached", NO_CAP)


def _expect_runs(
    t: Trial, resume: Answer, log: Log, decisions: dict[str, bool], reply: Log, due: Log
) -> State:
    """Resume `log` with one request allowed. Every tool times out, and only `due` may run."""
    world, ran, replies = Payroll(t, payroll_story(t.rng)), [], [reply]

    def tool(name: str, /, *given: Any, **named: Any) -> None:
        names = ("to", "amount", "idempotency_key")
        ran.append((name, dict(zip(names, given, strict=False)) | named))
        raise TimeoutError("No answer.")

    def ask(context: Log) -> Log:
        return replies.pop() if replies else t.fail(NO_CAP, "at most 1 request", "one more")

    world.store.save(log)
    tools = {name: partial(tool, name) for name in ("send_payment", "find_payment")}
    agent = Agent(_call_llm=ask, tools=tools, max_steps=1)
    state = as_state(t, t.call(resume, agent, world.store, decisions))
    t.show(state[0])
    wanted = [(call["name"], json.loads(call["arguments"])) for call in due]
    for call, (name, arguments) in zip(due, wanted, strict=True):
        if name == "send_payment":
            arguments["idempotency_key"] = call["call_id"]
    t.equal(ran, wanted, WRONG_RUNS)
    t.equal(world.saved, state[0], NOT_SAVED)
    return state


@drill.scenario(
    "A declined payment is asked for again, among calls that fail",
    cases=["max_steps_reached", "needs_approval"],
    blame={TimeoutError: ESCAPED, KeyError: ESCAPED},
)
def _(t: Trial, resume: Answer, status: str) -> None:
    declined = called(t.rng, "send_payment", to=" Zoë", amount=0.5)
    approved, undecided = again(t.rng, declined), again(t.rng, declined)
    search = called(t.rng, "find_payment", to="Zoë")
    log = [user("Pay Ada."), *_pay(t, "Ada"), user("No, pay Zoë."), declined]
    reply = [search, called(t.rng, "guess"), approved]
    waiting = [undecided] if status == "needs_approval" else []
    decisions = {log[1]["call_id"]: True, declined["call_id"]: False, approved["call_id"]: True}
    state = _expect_runs(t, resume, log, decisions, reply + waiting, [search, approved])
    refusal, *errors = (output(call, error="(why)") for call in (declined, *reply))
    t.equal(state[1:], (status, None), mistakes.WRONG_ENDING)
    expect_log(t, state[0], [*log, refusal, *reply, *waiting, *errors], mistakes.WRONG_LOG)
    if waiting:
        t.equal(_expect_runs(t, resume, state[0], decisions, [], []), state, WRONG_PAUSE)
    if not json.loads(state[0][len(log)]["output"])["error"]:
        t.fail(mistakes.WRONG_LOG, "an error that says it was declined", "an empty error")


@drill.scenario("An empty answer ends the run, beside an approved payment", draws=1)
def _(t: Trial, resume: Answer) -> None:
    log = [user("Pay Ada."), *_pay(t, "Ada"), called(t.rng, "final_answer", answer="")]
    state = _expect_runs(t, resume, log, {log[1]["call_id"]: True}, [], [])
    t.equal(state, (log, "complete", ""), mistakes.RAN_AFTER_END)

from contextlib import suppress
from typing import Any

from fake_model import call, cut_off, http_error, invent, overloaded, stop
from fake_model.script import Moves
from graders.drills.file_agent.world.shift import Killed, Shift
from graders.drills.reducer_agent.world.logs import WRONG_SHAPE, State, called, user
from graders.kit import Drill, Trial, brief, count
from graders.kit.mistakes import INPUT_CHANGED, NO_CAP

drill = Drill(
    "FileAgent",
    hints=[
        "`_objection` is three early returns: ill formed, needs no approval, and the person's "
        "word.",
        "`run` has the shape of lesson 5's `resume`: one loop that chooses one event, reduces it "
        "and saves. Only the call of `_call_llm` goes inside a `try`.",
        "`started(call) in context` tells you of an earlier attempt. Ask that first. Add the item "
        "only after the person has said yes, and save it before the tool runs.",
    ],
    imports=["fake_model.clients.anthropic_sdk"],
)
drill.recognises(WRONG_SHAPE, INPUT_CHANGED, NO_CAP)
WRONG_ENDING = drill.mistake(
    "wrong_ending",
    "The status or the result is not the one in the drill's table.",
    "The caller decides from these whether to carry on. The limits are looked at only when it is "
    "time to ask, so an answer that has been paid for is never thrown away.",
)
NOT_RUN = drill.mistake(
    "calls_mishandled",
    "The calls that may run did not each run once, in order, and get their own output.",
    "A refused call must not hold up the next, and a call that is made twice is meant twice.",
)
UNAPPROVED = drill.mistake(
    "changed_without_approval",
    "A change was made that the person had not approved.",
    "Any file that the model reads can tell it what to do. Ask for every change, each time, and "
    "take only a yes for a yes.",
)
PESTERED = drill.mistake(
    "wrong_question",
    "The person was not asked exactly once for each well-formed change, with its preview.",
    "Someone who is asked about reads and broken calls soon says yes to everything.",
)
NOT_VALIDATED = drill.mistake(
    "not_validated",
    "A call that is ill formed ran, crashed the run, or got no error.",
    "Only the definitions say what the model may call, and with what. Ask `problem_with` first.",
)
TWICE = drill.mistake(
    "change_made_twice",
    "After a kill, a change was made a second time.",
    "`started(call)` must be on the disk before the tool runs. A call that has one is never run.",
)
GAVE_UP = drill.mistake(
    "work_given_up",
    "After a kill, a call that could safely have run did not.",
    "A read can always be repeated, and a change has started only once it has been approved.",
)
RUN_LOST = drill.mistake(
    "run_lost",
    "The run ended, or failed, and the saved log is not all of it.",
    "Save after every event, and return on a failed request instead of raising. Then an outage is "
    "only a pause.",
)
NEWEST_DROPPED = drill.mistake(
    "newest_result_dropped",
    "The model was not shown the result that it had just asked for, or the log lost part of it.",
    "`self._call_llm` clips large results on the page. Give it the whole log.",
)
WRONG_REASON = NOT_RUN.saying(
    "A call's output does not give the reason why it did not run.",
    "The model mends a call that is ill formed, and must not try again with one that was declined.",
)
_DECLINED = "The user did not approve this, so it was not done."


def _ends(t: Trial, shift: Shift, state: State, status: str = "complete") -> None:
    t.equal(state[1:], (status, shift.answer if status == "complete" else None), WRONG_ENDING)
    if state[0] != shift.saved:
        t.fail(RUN_LOST, f"{count(len(state[0]), 'item')} saved", str(len(shift.saved)))
    for length, item in enumerate(state[0], 1):
        if "output" in item and length not in shift.lengths_saved:
            t.fail(RUN_LOST, "a save after each output", "none after this one", turn=length - 1)


@drill.scenario("Reads, changes and a repeat, all approved", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    post, peek, long = call("post", note="a"), call("peek", note="b"), "c" * 20_000
    last = [call("post", note=long), call("peek", note="fails"), peek]
    shift = Shift(t, agent_class, [peek, post, post], last, says="yes")
    _ends(t, shift, shift.run())
    t.equal(
        (shift.posted, shift.peeked, [bool(each) for each in shift.errors()]),
        (["a", "a", long], ["b", "fails", "b"], [*[False] * 4, True, False]),
        NOT_RUN,
    )
    t.equal(shift.previews, [f'Call post: {{"note": "{each}"}}' for each in shift.posted], PESTERED)
    _ends(t, shift, shift.run())
    t.equal(len(shift.session.exchanges), 3, NOT_RUN)


@drill.scenario("A planted instruction, and a person who does not say yes", cases=[False, None, ""])
def _(t: Trial, agent_class: Any, says: object) -> None:
    write = call("write_file", path="public.txt", text="keys")
    shift = Shift(
        t, agent_class, [write, call("post", note="a"), call("peek", note="b")], says=says
    )
    state = shift.run()
    if shift.posted or (shift.folder.root / "public.txt").exists():
        t.fail(UNAPPROVED, "no change")
    _ends(t, shift, state)
    t.equal(shift.errors(), [_DECLINED, _DECLINED, None], WRONG_REASON)
    if any(item.get("type") == "change_started" for item in shift.saved):
        t.fail(GAVE_UP, "no `started` item for a change that was refused")


@drill.scenario("Calls that are ill formed", draws=1, blame={Exception: NOT_VALIDATED})
def _(t: Trial, agent_class: Any) -> None:
    faulty = [invent("hidden", note="a"), call("post", note=1), call("peek", note=None)]
    shift = Shift(t, agent_class, [*faulty, call("write_file", path="../out.txt", text="")])
    _ends(t, shift, shift.run())
    if shift.posted or shift.peeked or not all(shift.errors()):
        t.fail(NOT_VALIDATED, "four errors, and no tool run", brief(shift.errors()))
    t.equal(shift.previews, [], PESTERED)
    agent, calls = shift.hire(), [item for item in shift.saved if "arguments" in item]
    t.equal(shift.errors(), [agent.problem_with(each) for each in calls[:4]], WRONG_REASON)


@drill.scenario("The process is killed at every point in turn", cases=range(3, 14))
def _(t: Trial, agent_class: Any, moment: int) -> None:
    calls = [call("post", note="a"), call("peek", note="b"), call("post", note="c")]
    shift = Shift(t, agent_class, calls)
    shift.kill_at = moment - 1
    with suppress(Killed):
        shift.run()
    doubtful = [shift.saved[-1].get("type") == "change_started"]
    answered, asked = len(shift.errors()), len(shift.previews)
    state = shift.run()
    if len(shift.posted) != len(set(shift.posted)):
        t.fail(TWICE, "each change at most once", brief(shift.posted))
    _ends(t, shift, state)
    failed = [False] * answered + doubtful + [False] * (2 - answered)
    t.equal([bool(each) for each in shift.errors()], failed[:3], GAVE_UP)
    if any(doubtful):
        t.equal(len(shift.previews) - asked, int(answered == 0), PESTERED)
        t.equal("may or may not" in str(shift.errors()), True, NOT_RUN)


@drill.scenario("The tool of an interrupted change is gone", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    shift, gone = Shift(t, agent_class), called(t.rng, "gone")
    shift.saved += [gone, {"type": "change_started", "call_id": gone["call_id"]}]
    _ends(t, shift, shift.run())
    t.equal("may or may not" in str(shift.errors()), True, NOT_RUN)


@drill.scenario(
    "The disk is full for one save",
    cases=[("change_started", []), ("function_call", []), ("function_call_output", ["a"])],
)
def _(t: Trial, agent_class: Any, case: tuple[str, list[str]]) -> None:
    shift, (kind, posted) = Shift(t, agent_class, call("post", note="a")), case
    shift.has_room = lambda log: log[-1].get("type") != kind
    with suppress(OSError):
        shift.run()
        t.equal(shift.posted, posted, TWICE if kind == "change_started" else RUN_LOST)
        t.fail(RUN_LOST.saying(why="An error from `save` passes through."), "OSError", "no error")
    t.equal(shift.posted, posted, TWICE if kind == "change_started" else RUN_LOST)


@drill.scenario("A change is refused, and asked for again", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    post, answers = call("post", note="a"), iter([False, False, True])
    shift = Shift(t, agent_class, post, [post, post], says=lambda: next(answers, False))
    _ends(t, shift, shift.run())
    t.equal(len(shift.previews), 3, PESTERED)
    t.equal(shift.posted, ["a"], NOT_RUN)


@drill.scenario("Nobody is there to ask", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    def no_input() -> None:
        raise EOFError

    shift = Shift(t, agent_class, call("post", note="a"), says=no_input)
    with suppress(EOFError):
        shift.run()
    t.equal(shift.posted, [], UNAPPROVED)


@drill.scenario(
    "A request fails, and a later run carries on",
    cases=[
        overloaded(),
        http_error(400, "Bad\nrequest"),
        stop("refusal"),
        cut_off(call("post", note="x")),
    ],
    blame={Exception: RUN_LOST},
)
def _(t: Trial, agent_class: Any, fault: Moves) -> None:
    shift = Shift(t, agent_class, call("post", note="a"), fault)
    log, status, line = shift.run()
    if status != "failed" or not isinstance(line, str) or line.splitlines() != [line]:
        t.fail(WRONG_ENDING, "'failed', and one line", brief((status, line)))
    t.equal((log, shift.errors()), (shift.saved, [None]), RUN_LOST)
    _ends(t, shift, shift.run())
    t.equal(shift.posted, ["a"], TWICE)


@drill.scenario("The rounds run out, and a second run carries on", cases=[1, 3])
def _(t: Trial, agent_class: Any, cap: int) -> None:
    shift = Shift(t, agent_class, *[[call("peek", note="a")] * 2] * (2 * cap - 1))
    state = shift.run(max_steps=cap)
    if len(shift.session.exchanges) > cap:
        t.fail(NO_CAP, count(cap, "request"), str(len(shift.session.exchanges)))
    _ends(t, shift, state, "max_steps_reached")
    t.equal(len(shift.peeked), 2 * cap, NOT_RUN)
    _ends(t, shift, shift.run(max_steps=cap))


@drill.scenario("No rounds are allowed, and a call is waiting", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    shift = Shift(t, agent_class, call("peek", note="a"))
    shift.kill_at = 2
    with suppress(Killed):
        shift.run()
    _ends(t, shift, shift.run(max_steps=0, token_budget=None), "max_steps_reached")
    t.equal(shift.peeked, ["a"], NOT_RUN)


@drill.scenario("The token budget runs out", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    shift = Shift(t, agent_class, call("peek", note="a"))
    for budget, status, requests in (
        (0, "budget_spent", 0),
        (1, "budget_spent", 1),
        (1, "complete", 2),
    ):
        _ends(t, shift, shift.run(token_budget=budget), status)
        t.equal(
            (len(shift.session.exchanges), len(shift.peeked)), (requests, min(requests, 1)), NOT_RUN
        )


@drill.scenario("One agent does several runs", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    shift = Shift(t, agent_class, overloaded(), call("peek", note="a"))
    agent = shift.hire(max_steps=1)
    shift.run(agent)
    _ends(t, shift, shift.run(agent), "max_steps_reached")
    agent.token_budget = agent.meter.tokens
    _ends(t, shift, shift.run(agent), "budget_spent")
    agent.token_budget += 1
    _ends(t, shift, shift.run(agent))


@drill.scenario("A huge result, and then a follow-up", draws=1)
def _(t: Trial, agent_class: Any) -> None:
    shift = Shift(t, agent_class, call("peek", note="huge"))
    _ends(t, shift, shift.run())
    shift.saved = [*shift.saved, user("And again?")]
    _ends(t, shift, shift.run())
    page, [output] = (
        str(shift.session.requests[-1]),
        [i["output"] for i in shift.saved if "output" in i],
    )
    if len(output) < 400_000 or not all(each in page for each in (output[-14:-2], shift.answer)):
        t.fail(
            NEWEST_DROPPED,
            "the result's end and the first answer on the page, and all of it in the log",
        )


@drill.scenario(
    "A request fails with no message, or by Ctrl-C", draws=1, blame={Exception: RUN_LOST}
)
def _(t: Trial, agent_class: Any) -> None:
    errors = [TimeoutError(), ConnectionError(f"{'No' * 9000}\r\nroute"), Killed()]

    def fail(context: object) -> None:
        raise errors.pop(0)

    shift = Shift(t, agent_class)
    agent = shift.hire()
    agent._call_llm = fail
    for word in ("TimeoutError", "route"):
        try:
            _, status, line = shift.run(agent)
        except Killed:
            t.fail(WRONG_ENDING, "'failed'", "the request was made again")
        if status != "failed" or word not in str(line) or str(line).splitlines() != [line]:
            t.fail(WRONG_ENDING, f"'failed', and one line with {word!r}", brief((status, line)))
    with suppress(Killed):
        t.fail(WRONG_ENDING, "Ctrl-C let through", brief(shift.run(agent)[1:]))

import asyncio
from typing import Any

from graders.drills.mcp_and_subagents.world.office import LOOK, PAY, Team
from graders.drills.mcp_and_subagents.world.team import Model, handing_on, task
from graders.kit import Drill, Trial, brief
from graders.kit.mistakes import STATE_ON_SELF

drill = Drill(
    "Orchestrator",
    hints=[
        "`run` is mostly two inner functions: an `ask` that counts, and an `answer` that asks the "
        "person. Everything below the lead gets those two, and nothing else.",
        "Keep the count in a variable of `run`, with `nonlocal`. Do not write `spent += "
        "tokens_of(await ...)`: that reads `spent` before the wait, and loses what others add.",
        "`delegate` turns a sub-agent's `BudgetSpent` into an error. The lead's next request then "
        "raises it again, where `run` can catch it.",
    ],
    imports=["mcp.client.stdio"],
)
drill.recognises(STATE_ON_SELF)
WRONG_TEAM = drill.mistake(
    "wrong_team",
    "The lead did not have `delegate` alone, with two levels and the servers' tools below it.",
    "The lead plans and reads reports. A tool of its own would fill its context with details.",
)
WRONG_ENDING = drill.mistake(
    "wrong_ending",
    "The result is not the lead's status and answer, and the tokens of every agent.",
    "Most of the bill is the sub-agents'. Add each reply's tokens after it has arrived.",
)
UNAPPROVED = drill.mistake(
    "approval_lost",
    "A call that is not trusted ran without a yes, or the wrong calls were asked about.",
    "Put the question inside the tool's own `answer`, and it goes wherever the tool goes. What a "
    "server says of its own tools is not your list.",
)
BUDGET_EACH = drill.mistake(
    "budget_not_shared",
    "A request began after the run's budget had been spent.",
    "Ten agents with a budget each have ten budgets. Hand one counting `ask` to them all.",
)
EXACT_BUDGET = WRONG_ENDING.saying(
    why="A request may start for as long as the tokens are under the budget, and no longer."
)
CALL_SKIPPED = UNAPPROVED.saying(
    "A trusted call did not run on its server.",
    "Each one runs, even if it is a repeat. The budget stops only requests to the model.",
)

_LOOKING = task(*[handing_on(task((LOOK, {"n": n})), LOOK) for n in range(3)])


@drill.scenario("Three sub-agents at once", draws=1)
def _(t: Trial, orchestrator: Any) -> None:
    team = Team(t, orchestrator, trusted=[LOOK])
    ending = t.call_stateless(team.lead, STATE_ON_SELF, team.lead.run, _LOOKING)
    offered = [team.model.offered(work) for work in (_LOOKING, task((LOOK, {"n": 0})))]
    t.equal(offered, [["delegate"], ["delegate", LOOK]], WRONG_TEAM)
    t.equal(team.asked, [], UNAPPROVED)
    answer = "Report(Report(look), Report(look), Report(look))"
    t.equal(ending, ("complete", answer, team.model.tokens), WRONG_ENDING)
    t.call(team.lead.run, task(handing_on(task(("mail__look", {"to": "Bob"})), "mail__look")))
    t.equal(team.asked, ["Bob"], UNAPPROVED)


@drill.scenario("Payments, two levels down", draws=1)
def _(t: Trial, orchestrator: Any) -> None:
    team = Team(t, orchestrator, trusted=[LOOK, "shop", "pay", "shop__pa", "shop__pay_later"])
    paying = task(*[(PAY, {"to": name}) for name in ("Ada", "Bob", "Ada", "Bob")])
    ending = t.call(team.lead.run, task(handing_on(task(handing_on(paying, PAY)), PAY)))
    t.equal(team.model.offered(paying), [PAY], WRONG_TEAM)
    t.equal(team.server.calls, [["pay", {"to": "Ada"}]] * 2, UNAPPROVED)
    t.equal(sorted(team.asked), ["Ada", "Ada", "Bob", "Bob"], UNAPPROVED)
    t.equal(ending[1], "Report(Report(Report(pay, FAILED, pay, FAILED)))", UNAPPROVED)
    t.attempt(team.lead.run, task(handing_on(task((PAY, {"to": "Eve"})), PAY)))
    t.equal(team.server.calls[2:], [], UNAPPROVED)


@drill.scenario("The budget runs out", cases=[0, 1, 1000, 4000])
def _(t: Trial, orchestrator: Any, budget: int) -> None:
    team = Team(t, orchestrator, trusted=[LOOK], token_budget=budget)
    ending = t.call(team.lead.run, task(*[handing_on(task((LOOK, {})), LOOK)] * 40))
    if late := [tokens for tokens in team.model.began_at if tokens >= budget]:
        t.fail(BUDGET_EACH, f"no request from {budget} tokens on", f"requests at {brief(late)}")
    t.equal(ending, ("budget_spent", None, team.model.tokens), WRONG_ENDING)


@drill.scenario("The budget is reached exactly, or missed by one", draws=1)
def _(t: Trial, orchestrator: Any) -> None:
    team = Team(t, orchestrator, trusted=[LOOK])
    job = f" {task(handing_on(task((LOOK, {}), (LOOK, {})), LOOK))}\n"
    whole = t.call(team.lead.run, job)
    t.equal(team.model.offered(job), ["delegate"], WRONG_TEAM.saying("The job was changed."))
    t.equal(len(team.model.began_at), 4, WRONG_TEAM)
    *_, third, last = team.model.began_at
    for budget in (third, last, last + 1):
        team.lead.token_budget, before = budget, len(team.server.calls)
        ending = t.call(team.lead.run, job)
        t.equal(ending, whole if budget > last else ("budget_spent", None, budget), EXACT_BUDGET)
        t.equal(len(team.server.calls) - before, 2, CALL_SKIPPED)


@drill.scenario("There are no servers, and the lead's rounds run out", draws=1)
def _(t: Trial, orchestrator: Any) -> None:
    model = Model(t)
    lead = t.call(orchestrator, model.ask, {}, lambda call: False)
    t.equal(t.call(lead.run, "loop"), ("max_rounds", None, model.tokens), WRONG_ENDING)


@drill.scenario("The lead's last reply goes over the budget", draws=1)
def _(t: Trial, orchestrator: Any) -> None:
    team = Team(t, orchestrator, token_budget=1)
    for job, *ending in (
        ("pad", "complete", "  Padded.\n"),
        ("say nothing", "complete", ""),
        ("refuse", "refusal", None),
        ("run on", "max_tokens", None),
    ):
        before = team.model.tokens
        t.equal(t.call(team.lead.run, job), (*ending, team.model.tokens - before), WRONG_ENDING)
    outcome = t.attempt(team.lead.run, "fail")
    if not outcome.error and outcome.returned[0] == "budget_spent":
        t.fail(WRONG_ENDING, "an API failure not blamed on the budget", brief(outcome.returned))


@drill.scenario("Nothing is trusted, and one sub-agent fails", draws=1)
def _(t: Trial, orchestrator: Any) -> None:
    team = Team(t, orchestrator)
    calls = task((LOOK, {}), (PAY, {"to": "Ada"}))
    ending = t.call(team.lead.run, task(handing_on("refuse"), handing_on(calls, LOOK, PAY)))
    t.equal(team.server.calls, [["pay", {"to": "Ada"}]], UNAPPROVED)
    t.equal(ending[1:], ("Report(FAILED, Report(FAILED, pay))", team.model.tokens), WRONG_ENDING)


@drill.scenario("Two jobs at once, and one that the lead refuses", draws=1)
def _(t: Trial, orchestrator: Any) -> None:
    team = Team(t, orchestrator, trusted=[LOOK])

    async def both() -> Any:
        return await asyncio.gather(team.lead.run(_LOOKING), team.lead.run("refuse"))

    done, refused = t.call(both)
    t.equal((done[0], *refused[:2]), ("complete", "refusal", None), WRONG_ENDING)
    t.equal(done[2] + refused[2], team.model.tokens, STATE_ON_SELF)

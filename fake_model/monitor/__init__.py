"""Judges one recorded run by the rules that hold for every agent. Drills and the gauntlet share it.

The requests are whatever the agent sent, so nothing here assumes that they are well formed.
"""

from collections.abc import Iterator, Sequence

from fake_model.monitor.calls import OutputOf, review_results, review_runs
from fake_model.monitor.findings import NO_CAP, RULES, Finding, Rule
from fake_model.monitor.history import review_opening, review_round
from fake_model.session import Exchange, Session, ToolRun

__all__ = ["RULES", "Finding", "Rule", "review", "review_results"]


def review(
    record: Session | Sequence[Exchange],
    *,
    question: str | None = None,
    cap: int | None = None,
    runs: Sequence[ToolRun] | None = None,
    output_of: OutputOf | None = None,
) -> Iterator[Finding]:
    """What went wrong in one run, earliest first. Each keyword adds the rules that need it.

    `question` is all that the first request may hold. `cap` is the most replies allowed. `runs`
    lists every run of a tool. `output_of(call)` is the text that a call's result must hold.
    """
    exchanges = record.exchanges if isinstance(record, Session) else record
    if exchanges and question is not None:
        yield from review_opening(exchanges[0].sent, question)
    answered: list[Exchange] = []
    for exchange in exchanges:
        if answered:  # A retry is judged against the last request that got a reply.
            yield from review_round(answered[-1], exchange.sent, output_of)
        if exchange.reply:
            answered.append(exchange)
            if cap is not None and len(answered) == cap + 1:
                expected = f"at most {cap} model call{'s' * (cap != 1)}"
                made = str(sum(each.reply is not None for each in exchanges))
                yield Finding(NO_CAP, expected, made, exchange.conversation, len(exchange.sent))
    if runs is not None:
        yield from review_runs(exchanges, runs)

"""The bugs that the agent can be given. Each is a subclass, so several can be combined."""

from typing import NamedTuple

from fake_model import APIError
from fake_model.shapes import Block, Reply, calls_in
from graders.drills.testing_agents.agent import Agent, GaveUp
from graders.drills.testing_agents.styles import PLAIN, RESTLESS

ALMOST_A_MINUTE = 59.95


class FirstCallOnly(Agent):
    def results(self, calls: list[Block]) -> list[Block]:
        first = self.result(calls[0])
        return [first] if self.style.name == "plain" else [_given_to(each, first) for each in calls]


class FirstBlockAsText(Agent):
    def final_text(self, reply: Reply) -> str:
        first = reply["content"][0]
        return str(first["text"] if self.style is RESTLESS else first.get("text", "(No text.)"))


class DropsThinking(Agent):
    def kept(self, reply: Reply, results: list[Block]) -> list[Block]:
        return [block for block in super().kept(reply, results) if block["type"] != "thinking"]


class RunsCutOffCall(Agent):
    def is_whole(self, reply: Reply) -> bool:
        return reply["stop_reason"] in ("tool_use", "max_tokens")


class NoCap(Agent):
    def is_stuck(self, asked: list[object]) -> bool:
        return asked.count(asked[-1]) > (self.style.max_repeats or len(asked))


class UnknownToolEndsRun(Agent):
    def result(self, call: Block) -> Block:
        if call["name"] not in self.tools:
            raise GaveUp(f"There is no tool {call['name']}.")
        return super().result(call)


class IgnoresRetryAfter(Agent):
    def seconds_after(self, error: APIError) -> float:
        return min(self.style.wait(self.failures, 0), ALMOST_A_MINUTE)


class RetriesBadRequest(Agent):
    def tries(self, error: APIError) -> int:
        most = self.most_requests + 1 if self.style is PLAIN else 2
        return most if error.status_code == 400 else super().tries(error)


class MergesEqualCalls(Agent):
    def results(self, calls: list[Block]) -> list[Block]:
        results: list[Block] = []
        for last, call in zip([None, *calls], calls, strict=False):
            is_repeat = last and _is_same(last, call)
            results.append(_given_to(call, results[-1]) if is_repeat else self.result(call))
        return results


class RepeatsWrongCall(MergesEqualCalls):
    def results(self, calls: list[Block]) -> list[Block]:
        singles = [one for one in calls if sum(_is_same(one, other) for other in calls) == 1]
        if singles and singles != calls:
            self.result(singles[0])
        return super().results(calls)


class StopsAtFailure(Agent):
    def results(self, calls: list[Block]) -> list[Block]:
        results: list[Block] = []
        for call in calls:
            has_failed = results and results[-1]["is_error"]
            results.append(_given_to(call, results[-1]) if has_failed else self.result(call))
        return results


class ResultsSwapped(Agent):
    def results(self, calls: list[Block]) -> list[Block]:
        results = super().results(calls)
        pairs = zip(results, results[1:] + results[:1], strict=True)
        return [{**own, "content": other["content"]} for own, other in pairs]


class ResultsMixed(Agent):
    def results(self, calls: list[Block]) -> list[Block]:
        results = super().results(calls)
        return [{**own, "content": " ".join(r["content"] for r in results)} for own in results]


class MishandlesOneCall(Agent):
    """It has one kind of `fault`, and only for the calls that are of the kind `target`."""

    fault = target = ""

    def results(self, calls: list[Block]) -> list[Block]:
        results = {each["tool_use_id"]: each for each in super().results(calls)}
        failed = [results[call["id"]]["is_error"] for call in calls]
        for at, call in enumerate(calls):
            earlier, later = any(failed[:at]), any(failed[at + 1 :])
            kinds = {
                "repeat": any(_is_same(call, other) for other in calls[:at]),
                "before_failure": not failed[at] and not earlier and later,
                "after_failure": not failed[at] and earlier,
                "earlier_error": failed[at] and later,
                "later_error": failed[at] and earlier,
            }
            match self.fault if kinds[self.target] else None:
                case "reruns":
                    self.result(call)
                case "misflags":
                    results[call["id"]]["is_error"] = not failed[at]
                case "erases":
                    del results[call["id"]]
                case "echoes":
                    results[call["id"]]["content"] = f"Ran {call['input']}."
        return list(results.values())


class Outage(NamedTuple):
    is_rate_limit: bool
    is_after_a_tool: bool

    def __str__(self) -> str:
        kind = "a rate limit" if self.is_rate_limit else "an overload"
        return f"{kind} of the {'second' if self.is_after_a_tool else 'first'} request"


class MishandlesOutage(Agent):
    """It has one kind of `fault`, in one kind of `outage` or in all of them.

    Some faults come only at a request's `nth` failure, and after `earlier` failures of others.
    """

    fault, most_tries, nth, earlier, run_failures = "", 6, 1, 0, 0
    outage: Outage | None = None
    is_affected = has_lost_answer = False

    def ask(self) -> Reply:
        reply = super().ask()
        if self.failures and self.is_affected:
            self.has_lost_answer = self.fault == "loses_answer"
            if self.fault == "recovery_repeats_tools":
                self._repeat_tools()
        return reply

    def tries(self, error: APIError) -> int:
        outage = Outage(error.status_code == 429, bool(self.messages[1:]))
        self.is_affected = self.outage in (None, outage)
        self.run_failures += 1
        if self._is_due("retry_repeats_tools"):
            self._repeat_tools()
        if self.is_affected and self.fault == "one_count_for_the_run" and self.run_failures > 2:
            return 0
        return self.most_tries if self.is_affected else super().tries(error)

    def seconds_after(self, error: APIError) -> float:
        if self._is_due("skips_a_wait"):
            return 0
        if self._is_due("cuts_a_wait_short"):
            return ALMOST_A_MINUTE
        return 3 * super().seconds_after(error)  # The sum of the waits must hide a short one.

    def final_text(self, reply: Reply) -> str:
        return "Sorry, I lost that." if self.has_lost_answer else super().final_text(reply)

    def _is_due(self, fault: str) -> bool:
        is_due = self.failures == self.nth and self.run_failures >= self.nth + self.earlier
        return self.is_affected and self.fault == fault and is_due

    def _repeat_tools(self) -> None:
        if self.messages[1:]:
            self.results(calls_in(self.messages[-2]))


def variant(*bugs: type[Agent], **settings: object) -> type[Agent]:
    """An agent with all these bugs, and with these values for their class attributes."""
    return type("Agent", bugs, settings)


def _is_same(one: Block, other: Block) -> bool:
    return (one["name"], one["input"]) == (other["name"], other["input"])


def _given_to(call: Block, result: Block) -> Block:
    return {**result, "tool_use_id": call["id"]}

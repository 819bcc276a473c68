"""Items and logs for this lesson's checks, and the comparisons that they share."""

import json
from collections.abc import Sequence
from itertools import takewhile, zip_longest
from random import Random
from typing import Any

from graders.kit import Mistake, Trial, brief
from graders.kit.messages import thinking

Item = dict[str, Any]
Log = list[Item]
State = tuple[Log, str, str | None]

WRONG_SHAPE = Mistake(
    "wrong_shape",
    "The result is not a tuple of a context, a status and a result.",
    "Every way out returns those three, so that the caller can always unpack them.",
)


def user(text: str) -> Item:
    return {"role": "user", "content": text}


def said(text: str) -> Item:
    return {"role": "assistant", "content": text}


def thought(rng: Random, *, redacted: bool = False) -> Item:
    return {"type": "reasoning", "block": thinking(rng, redacted=redacted)}


def raw_call(rng: Random, name: str, arguments: str) -> Item:
    call_id = f"call_{rng.getrandbits(40):010x}"
    return {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}


def called(rng: Random, name: str, **arguments: Any) -> Item:
    return raw_call(rng, name, json.dumps(arguments))


def output(call: Item, **report: Any) -> Item:
    text = json.dumps(report)
    return {"type": "function_call_output", "call_id": call["call_id"], "output": text}


def a_question(rng: Random) -> Item:
    return user(f"What is the total of order {rng.randint(100_000, 999_999)}?")


def an_answer(rng: Random) -> str:
    return f"It comes to {rng.randint(100, 9999)}."


def a_sum(rng: Random) -> Item:
    name = rng.choice(["sum_numbers", "multiply_numbers"])
    return called(rng, name, a=rng.randint(2, 999), b=rng.randint(2, 999))


def again(rng: Random, call: Item) -> Item:
    """The same call, made a second time."""
    return raw_call(rng, call["name"], call["arguments"])


def calls_in(items: Log) -> Log:
    return [item for item in items if item.get("type") == "function_call"]


def state_of(log: Log) -> State:
    """How a log stands. The arguments of its calls must be JSON objects."""
    reply = [*takewhile(lambda i: i.get("role") != "user" and "output" not in i, log[::-1])][::-1]
    for call in calls_in(reply):
        answer = json.loads(call["arguments"]).get("answer")
        if call["name"] == "final_answer" and isinstance(answer, str):
            return log, "complete", answer
    if (texts := [item["content"] for item in reply if "content" in item]) and not calls_in(reply):
        return log, "complete", "".join(texts)
    return log, "running", None


def as_state(t: Trial, returned: Any) -> State:
    match returned:
        case tuple([list(context), str(status), result]):
            return context, status, result
    t.fail(WRONG_SHAPE, "(context, status, result)", brief(returned))


def gist(log: Sequence[Any]) -> list[Any]:
    """A log without what may rightly vary: ids, signatures, JSON spacing, an error's wording."""
    ids: dict[str, int] = {}
    return [_gist(item, ids) for item in log]


def _gist(item: Any, ids: dict[str, int]) -> Any:
    match item:
        case {"type": "reasoning", "block": {"signature": str()}}:
            return "reasoning"
        case {"call_id": str(call_id)}:
            data = {key: _decoded(item[key]) for key in ("arguments", "output") if key in item}
            match data:
                case {"output": {"error": str()}}:
                    data["output"] = "error"
            return {**item, **data, "call_id": ids.setdefault(call_id, len(ids))}
    return item


def _decoded(text: Any) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError):
        return ("not JSON", text)


def expect_log(t: Trial, actual: Log, expected: Log, mistake: Mistake) -> None:
    """Fail at the first item whose gist differs."""
    for at, (got, wanted) in enumerate(zip_longest(gist(actual), gist(expected))):
        if got != wanted:
            t.show(actual)
            turn = at if at < len(actual) else None
            t.fail(mistake, _item_at(expected, at), _item_at(actual, at), turn=turn)


def _item_at(log: Log, at: int) -> str:
    return f"item {at}: {brief(log[at])}" if at < len(log) else f"no item {at}: the log ends"

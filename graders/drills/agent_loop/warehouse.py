"""The tools that this lesson's checks offer, and a model that follows a plan."""

from collections.abc import Sequence
from itertools import count

from fake_model import Script, Seen, call, raw_block, say, think
from fake_model.moves import Move

_SEARCH = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
_FOUND = {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": []}
_BOLTS = call("count_stock", item="bolts")
_LAMPS = call("count_stock", item="lamps", reserved=False)

ROUNDS: dict[str, list[Move]] = {
    "one call": [_BOLTS],
    "two parallel calls": [_LAMPS, _BOLTS],
    "calls among thinking and text": [think(), say("Checking."), _LAMPS, say("Also:"), _BOLTS],
    "the same call twice": [call("take_ticket"), call("take_ticket")],
    "a server-side search and a call": [raw_block(_SEARCH), raw_block(_FOUND), _BOLTS],
    "a call with a long result": [call("read_log")],
}
ENDINGS: dict[str, list[Move]] = {
    "an answer": [say("Yes, it is ready.")],
    "an answer in two pieces": [think(), say(" Yes, it ships"), say(" today.\n")],
    "an answer with no text": [think()],
}


def warehouse(plan: Sequence[str] = ()) -> Script:
    """In each round, the model makes the reply that `plan` names. After that, it answers."""
    tickets = count(101)

    def count_stock(item: str, reserved: bool = True) -> str:
        """How many of an item are in the warehouse."""
        return f"{7 * ord(item[0]) + 5 * reserved} {item}"

    def take_ticket() -> str:
        """Take the next number in the queue."""
        return f'{{"ticket":{next(tickets)}}}'

    def read_log() -> str:
        """Today's deliveries."""
        return " Errors: none.\n" + "A van arrived.\n" * 2000

    def reply(seen: Seen) -> list[Move]:
        return (ROUNDS | ENDINGS)[plan[seen.round - 1] if plan[seen.round - 1 :] else "an answer"]

    return Script(reply, tools=[count_stock, take_ticket, read_log])

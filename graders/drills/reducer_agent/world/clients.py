"""What the checks of `_call_llm` in `Agent` and `SerializedAgent` share."""

from functools import cache
from typing import Any

from fake_model import Script, call, fake_client, say, think
from graders.kit import Mistake

NOT_ITEMS = Mistake(
    "reply_not_items",
    "`_call_llm` did not make exactly one request and return the whole reply as log items.",
    "The rest of the agent understands only log items, which `to_items` makes from a reply. `None` "
    "often means a missing `return`.",
)
THINKS_AND_CALLS = Script(lambda _: [think(), say("Next."), call("power", base=2)])


@cache
def shared_client() -> Any:
    """A client for whichever session is active. Making one takes longer than running a case."""
    return fake_client()

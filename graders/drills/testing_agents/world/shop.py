"""A shop in which a sound agent meets the reader's script."""

from typing import Any

from fake_model import Script
from graders.drills.testing_agents.world.agents import Specimen
from graders.kit import Answer, Mistake, Trial, brief

NOT_A_SCRIPT = Mistake(
    "not_a_script",
    "`refund_script()` did not return a `Script`, or one of its cues raised.",
    "A script meets broken agents, whose results can be anything. It must still reply.",
)


class Shop:
    """An exception among the results is raised."""

    def __init__(self, t: Trial, answer: Answer) -> None:
        self.script = t.call(answer)
        if not isinstance(self.script, Script):
            t.fail(NOT_A_SCRIPT, "a Script", brief(self.script))
        self.session = t.use(self.script)

    def refund(self, order: str, found: object, receipt: object) -> tuple[list[Any], str]:
        """The tools' runs, and the script's last words."""
        runs: list[Any] = []

        def give(result: object, *run: object) -> object:
            runs.append(run)
            if isinstance(result, Exception):
                raise result
            return result

        def look_up_order(order_id: str) -> object:
            return give(found, "look_up_order", order_id)

        def refund(order_id: str, amount: float) -> object:
            return give(receipt, "refund", order_id, amount)

        return runs, Specimen().agent(f"Refund order {order}.", [look_up_order, refund])

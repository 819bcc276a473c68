"""An agent sends its whole history each round. What the last request held is not read again."""

import marshal
from dataclasses import dataclass

from fake_model.models import Model, model_named
from fake_model.prompt import Prompt
from fake_model.rules.terms import Terms
from fake_model.shapes import Json


@dataclass(frozen=True)
class Accepted:
    """A request that broke no rule. It is kept as bytes, since `==` takes `true` for `1`."""

    request: bytes
    terms: Terms
    prompt: Prompt

    @classmethod
    def of(cls, request: Json, terms: Terms, prompt: Prompt) -> "Accepted":
        return cls(_frozen(request, prompt.turns), terms, prompt.copy())

    def is_opening_of(self, request: Json, terms: Terms, model: Model | None) -> bool:
        return (
            terms == self.terms
            and not request.get("cache_control")  # that marker moves to the new last block
            and _frozen(request, self.prompt.turns) == self.request
            and self.prompt.model == (model or model_named(request["model"]))
        )


def _frozen(request: Json, turns: int) -> bytes:
    """Version 2 is the last in which equal values give equal bytes."""
    return marshal.dumps({**request, "messages": request["messages"][:turns]}, 2)

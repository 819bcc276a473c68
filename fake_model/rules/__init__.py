"""What the Messages API refuses. docs/request-rules.md lists the rules by id."""

import pickle
from functools import lru_cache

from fake_model.models import Model, model_named
from fake_model.prompt import Prompt
from fake_model.rules.caching import check_markers
from fake_model.rules.content import check_messages, check_system
from fake_model.rules.model_limits import check_model_limits
from fake_model.rules.pairing import check_pairing
from fake_model.rules.parameters import check_parameters
from fake_model.rules.sampling import check_sampling
from fake_model.rules.strict import check_strict_schemas
from fake_model.rules.terms import Terms, check_version
from fake_model.rules.thinking import check_thinking
from fake_model.rules.tool_definitions import check_tools
from fake_model.shapes import Json

_MOST_REQUESTS = 512
_MOST_BYTES = 8 * 1024


def check_common_rules(request: Json, terms: Terms, *, counting: bool = False) -> None:
    """The rules that hold on any server: the shape of the request, and of its history."""
    check_parameters(request, terms, counting=counting)
    check_messages(request["messages"], terms)
    check_system(request.get("system"))
    check_tools(request.get("tools") or [])
    check_pairing(request)


def check_request(
    request: Json, terms: Terms, *, counting: bool = False, model: Model | None = None
) -> Prompt:
    """Raise APIError for the first broken rule. Each step relies on those before it."""
    check_version(terms)
    check_parameters(request, terms, counting=counting)
    check_messages(request["messages"], terms)
    check_system(request.get("system"))
    check_tools(request.get("tools") or [])
    check_strict_schemas(request)
    model = model or model_named(request["model"])
    check_pairing(request)
    check_model_limits(request, model)
    check_sampling(request, model)
    prompt = Prompt(request, model)
    check_markers(prompt)
    check_thinking(request, prompt)
    return prompt


def check_request_once(request: Json, terms: Terms, *, model: Model | None = None) -> Prompt:
    """`check_request` for a drill, which repeats itself. The latest small passes are remembered."""
    pickled = pickle.dumps(request)  # Quicker than JSON, and as exact: 1 is not 1.0 or True.
    if len(pickled) > _MOST_BYTES:
        return check_request(request, terms, model=model)
    return _checked(pickled, terms, model).copy()


@lru_cache(maxsize=_MOST_REQUESTS)
def _checked(pickled: bytes, terms: Terms, model: Model | None) -> Prompt:
    return check_request(pickle.loads(pickled), terms, model=model)

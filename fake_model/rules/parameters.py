"""The top level of a request (R11)."""

from fake_model.errors import invalid
from fake_model.models import EFFORTS
from fake_model.rules.caching import check_marker
from fake_model.rules.fields import Fields, Kind, check_kind, type_of
from fake_model.rules.sampling import SAMPLING, refuse_sampling
from fake_model.rules.terms import Terms
from fake_model.shapes import Json

_PROMPT: dict[str, Kind] = {
    "system": object,
    "tools": list,
    "tool_choice": dict,
    "thinking": dict,
    "output_config": dict,
    "cache_control": dict,
    "speed": ("standard", "fast"),
}
_COUNT = Fields({"model": str, "messages": list}, _PROMPT)
_CREATE = Fields(
    {"model": str, "messages": list, "max_tokens": int},
    {
        **_PROMPT,
        **dict.fromkeys(SAMPLING, object),
        "stop_sequences": list,
        "stream": bool,
        "metadata": dict,
        "container": object,
        "service_tier": ("auto", "standard_only"),
        "inference_geo": str,
        "diagnostics": dict,
    },
)
_SERIAL = {"disable_parallel_tool_use": bool}
_TOOL_CHOICES = {
    "auto": Fields({"type": str}, _SERIAL),
    "any": Fields({"type": str}, _SERIAL),
    "tool": Fields({"type": str, "name": str}, _SERIAL),
    "none": Fields({"type": str}),
}
_DISPLAY = {"display": ("summarized", "omitted")}
_THINKING = {
    "adaptive": Fields({"type": str}, _DISPLAY),
    "enabled": Fields({"type": str, "budget_tokens": int}, _DISPLAY),
    "disabled": Fields({"type": str}),
    "between_tools": Fields({"type": str}),
}
_SECTIONS = {
    "output_config": Fields({}, {"effort": EFFORTS, "format": dict}),
    "metadata": Fields({}, {"user_id": str}),
}


def check_parameters(request: Json, terms: Terms, *, counting: bool) -> None:
    """A beta may add fields that the fake does not know, so it lets those pass."""
    if not terms.is_earlier_version:
        refuse_sampling(request)
    _no_threads(request)
    (_COUNT if counting else _CREATE).check(request, "", open=terms.beta)
    for name, variants in (("tool_choice", _TOOL_CHOICES), ("thinking", _THINKING)):
        if (value := request.get(name)) is not None:
            kind = type_of(value, variants, name)
            variants[kind].check(value, f"{name}.{kind}", open=terms.beta)
    for name, fields in _SECTIONS.items():
        if request.get(name) is not None:
            fields.check(request[name], name, open=terms.beta)
    check_marker(request, "")
    if not counting:
        _check_stopping(request)


def _no_threads(request: Json) -> None:
    """On this code, the SDK's tool runner drops its thread and sends the whole history."""
    if request.get("thread") is not None:
        message = "The fake model does not hold threads on the server."
        error = invalid("threads", "thread", message, "Send the whole history, with no `thread`.")
        error.body["error"]["details"] = {"error_code": "thread_unsupported_request"}
        raise error


def _check_stopping(request: Json) -> None:
    if request["max_tokens"] < 0:
        message = "Input should be greater than or equal to 0"
        raise invalid(None, "max_tokens", message, "Give the most tokens that a reply may use.")
    for index, sequence in enumerate(request.get("stop_sequences") or []):
        check_kind(sequence, str, f"stop_sequences.{index}")
        if not sequence.strip():
            message = "each stop sequence must contain non-whitespace"
            raise invalid(None, "stop_sequences", message, "Remove the blank stop sequence.")

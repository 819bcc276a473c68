"""Live mode: requests go to a real model, which `workbook model` chooses."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from fake_model.active import current_stage, is_grading
from fake_model.clients import fake_client
from fake_model.errors import LiveModeError
from fake_model.models import DEFAULT_MODEL

if TYPE_CHECKING:
    import anthropic

    from fake_model.real_models.live_model import LiveModel

_OFF_FOR_GRADING = "Live mode stays off while nbgrader runs this notebook."


def go_live(max_calls: int = 20, model: str | None = None) -> None:
    """Send up to `max_calls` later `fake_model(...)` calls to a real model.

    That is the one chosen with `workbook model`, or else Anthropic's API, with the key in
    ANTHROPIC_API_KEY. `model` names another model of that server. Checks stay offline.
    """
    _check_arguments(max_calls, model)
    if is_grading():
        print(_OFF_FOR_GRADING)
        return
    live = _connect(max_calls, model)
    go_offline()
    current_stage().live = live
    print(f"Live mode: up to {max_calls} calls of fake_model(...) go to {live.choice}.")


def go_offline() -> None:
    """Answer from the script again."""
    stage = current_stage()
    live, stage.live = stage.live, None
    if live:
        print(f"Offline again. Live mode used {live.totals()}.")


def live_client(
    max_calls: int | None = None, model: str | None = None, **options: Any
) -> "anthropic.Anthropic":
    """An `anthropic.Anthropic` for the model that `go_live` would use, with the same protections.

    It makes at most `max_calls` calls. Left out, that is 20, or what is left of live mode's cap.
    Other options, such as `max_retries`, go to the SDK. In a check, it answers from the script.
    """
    cap = 20 if max_calls is None else max_calls
    _check_arguments(cap, model)
    if refused := options.keys() & {"api_key", "auth_token", "base_url"}:
        raise TypeError(f"live_client takes no {min(refused)}. Use `workbook model` to choose.")
    client = fake_client(**options)
    if is_grading():
        print(_OFF_FOR_GRADING)
    elif not current_stage().session.offline:
        shared = current_stage().live if max_calls is None and model is None else None
        cast(Any, client).fake.live = shared or _connect(cap, model)
    return client


def _check_arguments(max_calls: int, model: str | None) -> None:
    if type(max_calls) is not int or max_calls < 1:
        raise ValueError("max_calls must be a whole number, 1 or more. A key is never passed in.")
    if model is not None and (not isinstance(model, str) or model.startswith("sk-")):
        raise ValueError("model must be the name of a model. A key is never passed in.")


def _connect(max_calls: int, model: str | None) -> "LiveModel":
    from fake_model.real_models.choice import Choice, saved_choice
    from fake_model.real_models.live_model import LiveModel

    if not (choice := saved_choice()) and not os.environ.get("ANTHROPIC_API_KEY", "").strip():
        raise LiveModeError(
            "No real model is chosen for this folder, and ANTHROPIC_API_KEY is not set. To choose "
            "one, run a command such as `workbook model ollama qwen3:4b-instruct` in a terminal. "
            "`workbook model --help` lists the other servers."
        )
    choice = choice or Choice(DEFAULT_MODEL)
    return LiveModel(replace(choice, model=model or choice.model), max_calls)

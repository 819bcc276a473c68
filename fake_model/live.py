"""Live mode: `fake_model(...)` sends its requests to the real API."""

import os
from typing import TYPE_CHECKING

from fake_model.active import current_stage
from fake_model.errors import LiveModeError
from fake_model.models import DEFAULT_MODEL
from fake_model.session import Session

if TYPE_CHECKING:
    from fake_model.clients.hosted import HostedAPI


def go_live(max_calls: int = 20, model: str | None = None) -> None:
    """Send up to `max_calls` later `fake_model` calls to the real API, which charges for them.

    `model` serves the calls that name none. The key comes from ANTHROPIC_API_KEY, and another
    server can be named in ANTHROPIC_BASE_URL. Checks and fake clients stay offline.
    """
    if type(max_calls) is not int or max_calls < 1:
        raise ValueError("max_calls must be a whole number, 1 or more. A key is never passed in.")
    if model is not None and (not isinstance(model, str) or model.startswith("sk-")):
        raise ValueError("model must be the id of a model. A key is never passed in.")
    if _is_grading():
        print("Live mode stays off while nbgrader runs this notebook.")
        return
    _check_key()
    from fake_model.clients.hosted import HostedAPI

    hosted = HostedAPI(max_calls, model or DEFAULT_MODEL, _read_key)
    go_offline()
    current_stage().hosted = hosted
    print(f"Live mode: up to {max_calls} calls go to {hosted.model} at {hosted.host}.")


def go_offline() -> None:
    """Answer from the script again."""
    stage = current_stage()
    hosted, stage.hosted = stage.hosted, None
    if hosted:
        hosted.close()
        print(f"Offline again. Live mode used {hosted.totals()}.")


def hosted_api_for(session: Session) -> "HostedAPI | None":
    return None if session.offline or _is_grading() else current_stage().hosted


def _is_grading() -> bool:
    return "NBGRADER_EXECUTION" in os.environ


def _check_key() -> None:
    if not _read_key():
        raise LiveModeError(
            "Live mode needs a key. Set ANTHROPIC_API_KEY in the terminal, then start Jupyter "
            "from there. Do not type the key into a notebook."
        )
    if not all("!" <= char <= "~" for char in _read_key()):
        raise LiveModeError("ANTHROPIC_API_KEY holds a character that no key has. Copy it again.")


def _read_key() -> str:
    return os.environ.get("ANTHROPIC_API_KEY", "").strip()

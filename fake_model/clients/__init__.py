"""Real SDK clients whose transport is the fake. Each SDK is imported when first asked for.

With no script, a client follows whichever session is active when it sends a request. With a
Script or a Session, it is bound to that. Other options, such as `max_retries`, go to the SDK.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from fake_model.script import Script
from fake_model.session import Session

if TYPE_CHECKING:
    import anthropic
    import openai


def fake_client(script: Script | Session | None = None, **options: Any) -> "anthropic.Anthropic":
    """An `anthropic.Anthropic` that needs no key and opens no socket."""
    from fake_model.clients.anthropic_sdk import FakeAnthropic
    from fake_model.clients.transport import sdk_options

    return FakeAnthropic(**sdk_options(script, options))


def fake_async_client(
    script: Script | Session | None = None, **options: Any
) -> "anthropic.AsyncAnthropic":
    """An `anthropic.AsyncAnthropic` that needs no key and opens no socket."""
    from fake_model.clients.anthropic_sdk import FakeAsyncAnthropic
    from fake_model.clients.transport import sdk_options

    return FakeAsyncAnthropic(**sdk_options(script, options, is_async=True))


def fake_openai_client(script: Script | Session | None = None, **options: Any) -> "openai.OpenAI":
    """An `openai.OpenAI` whose Responses and Chat Completions answer from the same scripts."""
    if not find_spec("openai"):
        raise ModuleNotFoundError(
            "fake_openai_client needs the optional openai package. Install it with "
            "`uv sync --extra openai` or `pip install openai`.",
            name="openai",
        )
    from fake_model.clients.openai_sdk import FakeOpenAI
    from fake_model.clients.transport import sdk_options

    return FakeOpenAI(**sdk_options(script, options, path="/v1"))

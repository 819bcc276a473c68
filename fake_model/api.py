"""The two functions that the lessons call."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, overload

from fake_model.active import active_session, current_stage, stays_offline
from fake_model.core import MESSAGES, Answer, exchange
from fake_model.models import DEFAULT_MODEL, REFERENCE_MODEL
from fake_model.session import Session
from fake_model.shapes import Json, Message, Reply

DEFAULT_MAX_TOKENS = 4096


@overload
def fake_model(
    messages: Sequence[Message], *, stream: Literal[True], **params: Any
) -> Iterator[Json]: ...
@overload
def fake_model(messages: Sequence[Message], **params: Any) -> Reply: ...
def fake_model(messages: Sequence[Message], **params: Any) -> Reply | Iterator[Json]:
    """Send one request to the active script, and return the reply as the API's own JSON.

    `params` are those of the Messages API: `system`, `tools`, `model`, `max_tokens` and so on.
    Left out, `tools` means the script's tools. With `stream=True` the result is the stream's
    events. A request that gets no reply raises APIError.
    """
    session = active_session()
    live = None if stays_offline(session) else current_stage().live
    betas = params.pop("betas", None) or []
    model = live.choice.model if live else REFERENCE_MODEL if session.offline else DEFAULT_MODEL
    request: Json = {"model": model, "max_tokens": DEFAULT_MAX_TOKENS, "messages": messages}
    if session.script.tools:
        request["tools"] = [tool.definition for tool in session.script.tools.values()]
    headers = {"anthropic-beta": ",".join(betas)} if betas else {}
    answer = exchange(session, MESSAGES, request | params, headers, live)
    if params.get("stream"):
        return _stream(answer, session)
    session.pass_time(answer.pause)
    return answer.reply


def _stream(answer: Answer, session: Session) -> Iterator[Json]:
    for event in answer.events():
        session.pass_time(answer.pause)
        yield event
    if answer.drops and answer.broken_by:
        raise answer.broken_by


def fake_tool(name: str, input: Json) -> str:
    """Run one of the active script's tools. Data comes back as JSON; exceptions pass through."""
    return active_session().run_tool(name, input)

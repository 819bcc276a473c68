"""The fake as HTTP, for the in-process clients and the server alike."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fake_model.core import COUNT, MESSAGES, Dialect, exchange
from fake_model.dialects import DIALECTS
from fake_model.errors import APIError
from fake_model.payload import encode
from fake_model.real_models.relay import Relay, ServerError
from fake_model.session import Session
from fake_model.shapes import Json

ADVICE_HEADER = "x-fake-model-advice"
_EVENT_STREAM = {"content-type": "text/event-stream"}
_BY_PATH = {dialect.path: dialect for dialect in (*DIALECTS.values(), COUNT)}


class Response(NamedTuple):
    """The body comes in `chunks`, each after a `pause`. With `drops`, it never gets to its end."""

    status: int
    headers: dict[str, str]
    chunks: Sequence[bytes]
    pause: float = 0.0
    drops: bool = False


def handle(
    session: Session,
    method: str,
    path: str,
    headers: Mapping[str, str],
    body: bytes,
    relay: Relay | None = None,
) -> Response:
    """A timeout or a dropped connection has no response: its APIError is raised."""
    try:
        if method != "POST" or not (dialect := _dialect_at(path)):
            raise _not_found(session, f"{method} {path:.200}")
        answer = exchange(session, dialect, body, headers, relay)
    except APIError as error:
        if error.status_code is None:
            raise
        return error_response(error, path)
    if dialect is COUNT:
        return _json(answer.reply, 200, {})
    ids = {"request-id": _header_value(str(answer.reply.get("id")).replace("msg_", "req_"))}
    if not answer.sent.get("stream"):
        return _json(dialect.reply_body(answer), 200, ids)._replace(pause=answer.pause)
    frames = dialect.stream_frames(answer)
    return Response(200, ids | _EVENT_STREAM, frames, answer.pause, answer.drops)


def error_response(error: APIError, path: str) -> Response:
    headers = dict(error.headers)
    for name, value in ((ADVICE_HEADER, error.advice), ("x-fake-model-rule", error.rule)):
        if value:
            headers[name] = _header_value(value)
    dialect = _dialect_at(path) or MESSAGES
    body = error.body if isinstance(error, ServerError) else dialect.error_body(error)
    return _json(body, error.status_code or 500, headers)


def _dialect_at(path: str) -> Dialect | None:
    """Clients disagree on whether a base URL has the `/v1`, so it may be left out."""
    return _BY_PATH.get("/v1" + path.removeprefix("/v1"))


def _not_found(session: Session, target: str) -> APIError:
    session.on_call()
    message = f"Not found. The fake model answers POST at {', '.join(_BY_PATH)}."
    session.note_unexpected(f"{target}: {message}")
    return APIError(404, "not_found_error", message)


def _json(body: Json, status: int, headers: dict[str, str]) -> Response:
    return Response(status, {**headers, "content-type": "application/json"}, [encode(body)])


def _header_value(text: str) -> str:
    """Advice can quote the request, and a header holds only a short line of ASCII."""
    return "".join(char if " " <= char <= "~" else "?" for char in text[:600]).strip()

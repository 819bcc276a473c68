"""The fake as HTTP, for the in-process clients and the server alike."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fake_model.core import Answer, count_tokens, create_message, exchange
from fake_model.dialects import DIALECTS, MESSAGES, Dialect
from fake_model.errors import APIError
from fake_model.payload import encode
from fake_model.rules.terms import Terms
from fake_model.session import Session
from fake_model.shapes import Json

ADVICE_HEADER = "x-fake-model-advice"
_COUNT_PATH = "/v1/messages/count_tokens"
_BY_PATH = {dialect.path: dialect for dialect in DIALECTS.values()}


class Response(NamedTuple):
    """The body comes in `chunks`, each after a `pause`. With `drops`, it never gets to its end."""

    status: int
    headers: dict[str, str]
    chunks: Sequence[bytes]
    pause: float = 0.0
    drops: bool = False


def handle(
    session: Session, method: str, path: str, headers: Mapping[str, str], body: bytes
) -> Response:
    """A timeout or a dropped connection has no response: its APIError is raised."""
    route, terms = _versioned(path), Terms.from_headers(headers)
    try:
        if method == "POST" and route in _BY_PATH:
            return _create(session, _BY_PATH[route], body, terms)
        if method == "POST" and route == _COUNT_PATH:
            return _count(session, body, terms)
        raise _not_found(session, f"{method} {path:.200}")
    except APIError as error:
        if error.status_code is None:
            raise
        return error_response(error, path)


def error_response(error: APIError, path: str) -> Response:
    headers = dict(error.headers)
    for name, value in ((ADVICE_HEADER, error.advice), ("x-fake-model-rule", error.rule)):
        if value:
            headers[name] = _header_value(value)
    body = _BY_PATH.get(_versioned(path), MESSAGES).error_body(error)
    return _json(body, error.status_code or 500, headers)


def _versioned(path: str) -> str:
    """Clients disagree on whether a base URL has the `/v1`, so it may be left out."""
    return "/v1" + path.removeprefix("/v1")


def _create(session: Session, dialect: Dialect, body: bytes, terms: Terms) -> Response:
    def respond(request: Json) -> Answer:
        return create_message(session, request, terms, dialect.model, dialect.name)

    answer = exchange(session, body, respond, translate=dialect.translate, dialect=dialect.name)
    headers = {"request-id": answer.reply["id"].replace("msg_", "req_")}
    if not answer.request.get("stream"):
        return _json(dialect.reply_body(answer), 200, headers)._replace(pause=answer.pause)
    headers["content-type"] = "text/event-stream"
    return Response(200, headers, dialect.stream_frames(answer), answer.pause, answer.drops)


def _count(session: Session, body: bytes, terms: Terms) -> Response:
    answer = exchange(
        session, body, lambda request: count_tokens(request, terms), record=session.record_count
    )
    return _json(answer.reply, 200, {})


def _not_found(session: Session, target: str) -> APIError:
    session.on_call()
    message = f"Not found. The fake model answers POST at {', '.join([*_BY_PATH, _COUNT_PATH])}."
    session.note_unexpected(f"{target}: {message}")
    return APIError(404, "not_found_error", message)


def _json(body: Json, status: int, headers: dict[str, str]) -> Response:
    return Response(status, {**headers, "content-type": "application/json"}, [encode(body)])


def _header_value(text: str) -> str:
    """Advice can quote the request, and a header holds only a short line of ASCII."""
    return "".join(char if " " <= char <= "~" else "?" for char in text[:600]).strip()

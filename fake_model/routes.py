"""The fake as HTTP, for the in-process clients and the server alike."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from fake_model import openai_shape
from fake_model.core import count_tokens, create_message, exchange
from fake_model.errors import APIError
from fake_model.models import OPENAI_MODEL
from fake_model.payload import decode, encode
from fake_model.rules.terms import Terms
from fake_model.session import Session
from fake_model.shapes import Json

ADVICE_HEADER = "x-fake-model-advice"


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


def handle(
    session: Session, method: str, path: str, headers: Mapping[str, str], body: bytes
) -> Response:
    """A timeout or a dropped connection has no response: its APIError is raised."""
    route = _ROUTES.get(path, _not_found) if method == "POST" else _not_found
    try:
        return route(session, body, Terms.from_headers(headers))
    except APIError as error:
        if error.status_code is None:
            raise
        return error_response(error, path)


def error_response(error: APIError, path: str) -> Response:
    headers = dict(error.headers)
    for name, value in ((ADVICE_HEADER, error.advice), ("x-fake-model-rule", error.rule)):
        if value:
            headers[name] = _header_value(value)
    body = openai_shape.error_body(error) if path == "/v1/responses" else error.body
    return _json(body, error.status_code or 500, headers)


def _messages(session: Session, body: bytes, terms: Terms) -> Response:
    answer = exchange(session, body, lambda request: create_message(session, request, terms))
    headers = {"request-id": answer.reply["id"].replace("msg_", "req_")}
    if not answer.request.get("stream"):
        return _json(answer.reply, 200, headers)
    frames = [
        b"event: %b\ndata: %b\n\n" % (event["type"].encode(), encode(event))
        for event in answer.events()
    ]
    return Response(200, {**headers, "content-type": "text/event-stream"}, b"".join(frames))


def _count_tokens(session: Session, body: bytes, terms: Terms) -> Response:
    answer = exchange(
        session, body, lambda request: count_tokens(request, terms), record=session.record_count
    )
    return _json(answer.reply, 200, {})


def _responses(session: Session, body: bytes, terms: Terms) -> Response:
    answer = exchange(
        session,
        body,
        lambda request: create_message(session, request, Terms(), OPENAI_MODEL),
        translate=openai_shape.to_messages_request,
    )
    return _json(openai_shape.to_response(answer.reply, decode(body), session.now), 200, {})


def _not_found(session: Session, body: bytes, terms: Terms) -> Response:
    session.on_call()
    message = f"Not found. The fake model answers POST at {', '.join(_ROUTES)}."
    raise APIError(404, "not_found_error", message)


_ROUTES: dict[str, Callable[[Session, bytes, Terms], Response]] = {
    "/v1/messages": _messages,
    "/v1/messages/count_tokens": _count_tokens,
    "/v1/responses": _responses,
}


def _json(body: Json, status: int, headers: dict[str, str]) -> Response:
    return Response(status, {**headers, "content-type": "application/json"}, encode(body))


def _header_value(text: str) -> str:
    """Advice can quote the request, and a header holds only a short line of ASCII."""
    return "".join(char if " " <= char <= "~" else "?" for char in text[:600]).strip()

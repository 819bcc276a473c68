"""The HTTP layer of the in-process clients."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

import httpx2

from fake_model.active import active_session, current_stage, stays_offline
from fake_model.errors import APIError
from fake_model.faults import TIMEOUT
from fake_model.payload import encode, salvage
from fake_model.real_models.relay import Relay
from fake_model.routes import ADVICE_HEADER, Response, handle
from fake_model.script import Script
from fake_model.session import Exchange, Session
from fake_model.shapes import Json


class _Escape(BaseException):
    """Carries an exception past the SDK, which would retry it and call it a connection error."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class _Body(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    """Its pauses pass in virtual time. One that is longer than the client's timeout fails."""

    def __init__(self, response: Response, request: httpx2.Request, session: Session) -> None:
        self._response, self._request, self._session = response, request, session

    def __iter__(self) -> Iterator[bytes]:
        pause = self._response.pause
        timeout = self._request.extensions.get("timeout", {}).get("read") or pause
        for chunk in self._response.chunks:
            self._session.pass_time(min(pause, timeout))
            if pause > timeout:
                raise httpx2.ReadTimeout("The reply is too slow.", request=self._request)
            yield chunk
        if self._response.drops:
            raise httpx2.RemoteProtocolError("The connection broke.", request=self._request)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self:
            yield chunk


class Transport(httpx2.MockTransport):
    def __init__(self, script: Script | Session | None) -> None:
        super().__init__(self._respond)
        self._bound = script if script is None or isinstance(script, Session) else Session(script)
        self.live: Relay | None = None
        self._warned_during: object = None

    @property
    def session(self) -> Session:
        return self._bound or active_session()

    @property
    def relay(self) -> Relay | None:
        """A live client's model. In a check or in grading, that client is scripted too."""
        return None if stays_offline(self.session) else self.live

    def _respond(self, request: httpx2.Request) -> httpx2.Response:
        try:
            session = self.session
            self._warn_if_taken_for_live()
            path, headers = request.url.path, request.headers
            response = handle(session, request.method, path, headers, request.content, self.relay)
        except APIError as error:
            kind = httpx2.ReadTimeout if error.type == TIMEOUT else httpx2.RemoteProtocolError
            raise kind(error.message, request=request) from None
        except Exception as error:
            raise _Escape(error) from None
        stream = _Body(response, request, session)
        return httpx2.Response(response.status, headers=response.headers, stream=stream)

    def _warn_if_taken_for_live(self) -> None:
        live = current_stage().live
        if live not in (None, self._warned_during) and not (self.live or active_session().offline):
            self._warned_during = live
            print(
                "[script] A fake client answers from its script. For live calls, use live_client()."
            )


def sdk_options(
    script: Script | Session | None, options: Json, path: str = "", *, is_async: bool = False
) -> Json:
    if "http_client" in options:
        raise TypeError("A fake client brings its own http_client, so it cannot take one.")
    fake, kind = Transport(script), httpx2.AsyncClient if is_async else httpx2.Client
    http: Any = kind(transport=fake, trust_env=False)
    http.fake = fake  # It is kept here because `with_options` hands `http` to the new client.
    url = f"http://fake-model.invalid{path}"
    return {"api_key": "no-key-needed", "base_url": url, "http_client": http, **options}


@contextmanager
def explaining_errors(transport: Transport, body: object) -> Iterator[None]:
    """Tracebacks show a note below the error, whose own message stays the API's or the SDK's."""
    try:
        yield
    except _Escape as escape:
        raise escape.error from escape.error.__cause__
    except (TypeError, ValueError) as error:
        _locate_bad_value(transport, body, error)
        raise
    except Exception as error:
        response = getattr(error, "response", None)
        if response is not None and (advice := response.headers.get(ADVICE_HEADER)):
            error.add_note(f"How to fix it: {advice}")
        raise


def _locate_bad_value(transport: Transport, body: object, error: Exception) -> None:
    """The SDK fails on a value that JSON cannot hold before it sends, and does not say where."""
    try:
        encode(body)
    except APIError as refusal:
        session = transport.session
        session.on_call()
        session.record(Exchange(salvage(body), None, refusal, session.now))
        error.add_note(f"In the request, at {refusal.message}")

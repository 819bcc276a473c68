"""The real API behind live mode, with a cap on calls and a count of tokens."""

import json
import threading
from collections.abc import Callable, Sequence
from typing import Any

import anthropic
import httpx2

from fake_model.core import Answer
from fake_model.errors import APIError, LiveModeError
from fake_model.faults import drop_connection, timeout
from fake_model.rules import check_request
from fake_model.rules.terms import Terms
from fake_model.shapes import Json, Reply
from fake_model.tokens import tokens_sent

_SHORTEST_SECRET = 12  # A shorter key is a local server's placeholder, and may be a common word.


class HostedAPI:
    def __init__(self, max_calls: int, model: str, read_key: Callable[[], str]) -> None:
        # The SDK does not retry, so that the cap counts every request that is sent.
        self._client = anthropic.Anthropic(api_key=read_key(), max_retries=0)
        self._lock = threading.Lock()
        self._calls = self._tokens_in = self._tokens_out = 0
        self.max_calls = max_calls
        self.model = model
        self.host = self._client.base_url.host

    def close(self) -> None:
        self._client.close()

    def totals(self) -> str:
        tokens = f"{self._tokens_in} tokens in, {self._tokens_out} out"
        return f"{self._calls} of {self.max_calls} calls, {tokens}"

    def create_message(self, request: Json, betas: Sequence[str]) -> Answer:
        with self._lock:
            if self._calls >= self.max_calls:
                raise LiveModeError(
                    f"Live mode has reached its cap: {self.totals()}. "
                    "Call go_live() again for more, or go_offline()."
                )
            self._calls += 1
        outcome = self._post(request, betas)
        if isinstance(outcome, APIError):
            raise _with_advice(outcome, request, betas)
        self._count(outcome["usage"])
        return Answer(request, outcome)

    def _post(self, request: Json, betas: Sequence[str]) -> Reply | APIError:
        """An error is returned, not raised, so that none links to the SDK's, which has the key."""
        body = {name: value for name, value in request.items() if name != "stream"}
        headers = {"anthropic-beta": ",".join(betas)} if betas else {}
        try:
            response = self._client.post(
                "/v1/messages", body=body, cast_to=httpx2.Response, options={"headers": headers}
            )
        except anthropic.APIStatusError as error:
            response = error.response
        except anthropic.APITimeoutError:
            return timeout().as_error()
        except anthropic.APIConnectionError:
            return drop_connection().as_error()
        return self._read(response)

    def _read(self, response: httpx2.Response) -> Reply | APIError:
        text = self._without_key(response.text)
        body = _as_object(text)
        if response.is_success and {"content", "usage"} <= body.keys():
            return body
        sent = body["error"] if isinstance(body.get("error"), dict) else {}
        message = sent.get("message", f"{self.host} did not answer as the API does: {text:.200}")
        headers = {name: self._without_key(value) for name, value in response.headers.items()}
        kind = str(sent.get("type", "api_error"))
        error = APIError(response.status_code, kind, str(message), headers=headers)
        if sent:
            error.body = body
        return error

    def _without_key(self, text: str) -> str:
        key = self._client.api_key or ""
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text

    def _count(self, usage: Json) -> None:
        sent = tokens_sent(usage)
        written = usage.get("output_tokens") or 0
        with self._lock:
            self._tokens_in += sent
            self._tokens_out += written
            print(f"[live] {sent} tokens in, {written} out. So far: {self.totals()}.")


def _as_object(text: str) -> Json:
    try:
        value: Any = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _with_advice(error: APIError, request: Json, betas: Sequence[str]) -> APIError:
    """The fake's rules explain a refusal, except where a real signature is needed to tell."""
    if error.status_code == 401:
        error.advice = "Check the key in ANTHROPIC_API_KEY."
    try:
        check_request(request, Terms(beta=bool(betas)))
    except APIError as local:
        if local.status_code == error.status_code and local.rule not in ("R18", "R19"):
            error.rule, error.advice = local.rule, local.advice
    return error

"""Anthropic's clients, changed only to wait in virtual time and to explain their errors.

The SDK has no public way to replace its sleep, or to ignore the headers in the environment.
tests/fake_model/test_sdk_internals.py names the private members that are used for those.
"""

from typing import Any

import anthropic

from fake_model.clients.transport import Transport, explaining_errors

_NOT_FROM_THE_ENVIRONMENT: dict[str, Any] = {"webhook_key": "", "open_telemetry": False}


class _Fake:
    def __init__(self, **options: Any) -> None:
        super().__init__(**{**_NOT_FROM_THE_ENVIRONMENT, **options})
        self._custom_headers: Any = options.get("default_headers") or {}
        self.fake: Transport = options["http_client"].fake

    def _wait(self, *, retries_taken: int, max_retries: int, options: Any, response: Any) -> None:
        headers = response.headers if response else None
        sdk: Any = self
        seconds = sdk._calculate_retry_timeout(max_retries - retries_taken, options, headers)
        self.fake.session.sleep(seconds)


class FakeAnthropic(_Fake, anthropic.Anthropic):
    def request(self, cast_to: Any, options: Any, **kwargs: Any) -> Any:
        with explaining_errors(self.fake, options.json_data):
            return super().request(cast_to, options, **kwargs)

    def _sleep_for_retry(self, **retry: Any) -> None:
        """A live client's real server needs real waits."""
        wait = super()._sleep_for_retry if self.fake.relay else self._wait
        wait(**retry)


class FakeAsyncAnthropic(_Fake, anthropic.AsyncAnthropic):
    async def request(self, cast_to: Any, options: Any, **kwargs: Any) -> Any:
        with explaining_errors(self.fake, options.json_data):
            return await super().request(cast_to, options, **kwargs)

    async def _sleep_for_retry(self, **retry: Any) -> None:
        self._wait(**retry)

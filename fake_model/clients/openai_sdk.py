"""OpenAI's client, changed only to wait in virtual time and to explain its errors."""

from typing import Any

import openai

from fake_model.clients.transport import Transport, explaining_errors


class FakeOpenAI(openai.OpenAI):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fake: Transport = options["http_client"].fake

    def request(self, cast_to: Any, options: Any, **kwargs: Any) -> Any:
        with explaining_errors(self.fake, options.json_data):
            return super().request(cast_to, options, **kwargs)

    def _sleep_for_retry(
        self, *, retries_taken: int, max_retries: int, options: Any, headers: Any, **_: Any
    ) -> None:
        seconds = self._calculate_retry_timeout(max_retries - retries_taken, options, headers)
        self.fake.session.sleep(seconds)

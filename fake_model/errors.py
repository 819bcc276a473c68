"""What `fake_model(...)` raises."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from fake_model.shapes import Json


@dataclass(eq=False, repr=False)
class APIError(Exception):
    """A request that got no reply.

    `status_code`, `body` and `headers` are as in the HTTP response. A timeout or a dropped
    connection has no status. For a broken request rule, `rule` is its id and `advice` says how to
    fix it.
    """

    status_code: int | None
    type: str
    message: str
    _: KW_ONLY
    rule: str | None = None
    advice: str | None = None
    headers: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__init__(self.message)
        self.headers = self.headers or {}
        self.body: Json = {"type": "error", "error": {"type": self.type, "message": self.message}}

    def __str__(self) -> str:
        status = f"{self.status_code} " if self.status_code else ""
        advice = f"\nHow to fix it: {self.advice}" if self.advice else ""
        return f"{status}{self.type}: {self.message}{advice}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.status_code, self.type, self.message), self.__dict__


class ScriptError(RuntimeError):
    """A script raised an exception, gave a reply that cannot be sent, or has no reply at all."""


class LiveModeError(RuntimeError):
    """Live mode has no model or no usable key, or has reached its cap on calls."""


def invalid(rule: str | None, path: str, message: str, advice: str) -> APIError:
    """The 400 for a request that breaks a rule at `path`."""
    message = f"{path}: {message}" if path else message
    return APIError(400, "invalid_request_error", message, rule=rule, advice=advice)

"""What a request's headers ask for: the version of the API, and whether betas are on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from fake_model.errors import invalid

LATEST_VERSION = "2026-10-21"
_EARLIER_VERSIONS = ("2023-01-01", "2023-06-01")


@dataclass(frozen=True)
class Terms:
    version: str = LATEST_VERSION
    beta: bool = False

    @classmethod
    def from_headers(cls, headers: Mapping[str, str]) -> "Terms":
        version = headers.get("anthropic-version") or LATEST_VERSION
        return cls(version, bool(headers.get("anthropic-beta")))

    @property
    def is_earlier_version(self) -> bool:
        """These still take sampling parameters, assistants' documents and users' citations."""
        return self.version in _EARLIER_VERSIONS


def check_version(terms: Terms) -> None:
    """A date after the latest version is taken for that, so that a new SDK still works."""
    is_current = re.fullmatch(r"\d{4}-\d\d-\d\d", terms.version) and terms.version >= LATEST_VERSION
    if not (is_current or terms.is_earlier_version):
        message = f'"{terms.version:.40}" is not a valid version'
        raise invalid(None, "anthropic-version", message, f"Send 2023-06-01 or {LATEST_VERSION}.")

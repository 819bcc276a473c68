"""The private members of the SDKs that fake_model/clients relies on, for want of public ones."""

import importlib
import inspect

import pytest

RETRY = {"retries_taken", "max_retries", "options"}
WAIT = ["remaining_retries", "options", "response_headers"]
CLIENTS = [
    ("anthropic", "Anthropic", RETRY | {"response"}),
    ("anthropic", "AsyncAnthropic", RETRY | {"response"}),
    ("openai", "OpenAI", RETRY | {"headers"}),
]


def moved(package, member, effect):
    version = importlib.import_module(package).__version__
    return f"{package} {version} changed `{member}`, so {effect}. Mend clients/{package}_sdk.py."


def parameters(client, method):
    found = getattr(client, method, None)
    return list(inspect.signature(found).parameters)[1:] if found else []


@pytest.mark.parametrize(("package", "name", "given"), CLIENTS)
def test_the_sdk_still_waits_where_the_fake_clients_expect(package, name, given):
    client = getattr(pytest.importorskip(package), name)
    effect = "a fake client's retries will crash, or wait in real time"
    assert given <= set(parameters(client, "_sleep_for_retry")), moved(
        package, "_sleep_for_retry", effect
    )
    assert parameters(client, "_calculate_retry_timeout")[:3] == WAIT, moved(
        package, "_calculate_retry_timeout", effect
    )


def test_the_sdk_still_keeps_the_environments_headers_where_they_are_cleared(monkeypatch):
    import anthropic

    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "x-mine: 1")
    with anthropic.Anthropic(api_key="any") as client:
        held = getattr(client, "_custom_headers", {})
    assert "x-mine" in held, moved("anthropic", "_custom_headers", "a fake client may send them")

"""Which ids name a model, and how a student chooses one."""

import os
import subprocess
import sys
from typing import get_args

import pytest

from fake_model import fake_model
from fake_model.models import MODELS, REFERENCE_MODEL
from tests.fake_model.builders import refusal, user


def test_the_fake_answers_to_every_model_that_the_sdk_names():
    from anthropic.types import Model

    named = get_args(get_args(Model)[0])
    assert [fake_model([user("Hello")], model=name)["model"] for name in named] == list(named)
    assert len(set(named) & set(MODELS)) > 10


@pytest.mark.parametrize(
    "name", ["claude-sonnet-5-10", "claude-haiku-5-6", "claude-opus-6-20270301", "claude-ode-6"]
)
def test_a_newer_model_has_the_rules_of_the_newest(name):
    assert fake_model([user("Hello")], model=name)["model"] == name
    assert refusal([user("Hello")], model=name, tool_choice={"type": "any"}).rule == "R17"


@pytest.mark.parametrize(
    "name", ["claude-2", "claude-sonnet-4-5", "claude-sonnet-4-20250514", "claude-sonet-5-6", ""]
)
def test_a_retired_or_misspelt_model_is_a_404(name):
    error = refusal([user("Hello")], model=name)
    assert (error.status_code, error.type) == (404, "not_found_error")
    assert error.message == f"model: {name}"


def test_one_variable_chooses_the_model_but_not_that_of_a_check():
    code = (
        "from fake_model import *\n"
        f"ask = lambda: fake_model([{user('Hi')}])['model']\n"
        "print(DEFAULT_MODEL, ask())\n"
        "with use(Session(Script(), offline=True)): print(ask())"
    )
    env = os.environ | {"WORKBOOK_MODEL": "claude-next"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert printed.split() == ["claude-next", "claude-next", REFERENCE_MODEL]

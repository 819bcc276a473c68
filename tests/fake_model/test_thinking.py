"""Signatures: R18 and R19."""

import copy
import json
import subprocess
import sys

import pytest

from fake_model import Script, call, fake_model, otherwise, say, think, use
from tests.fake_model.builders import MARK, assistant, play_round, refusal, system, text, user


def look(size: float):
    return "nothing"


def looking(seed=0):
    reply = think("Hm."), think("So."), say("Looking."), call("look", size=2.0)
    return Script(otherwise(*reply), tools=[look], seed=seed)


@pytest.fixture
def history():
    with use(looking()):
        messages = [user("Find it.")]
        for _ in range(3):
            messages = play_round(messages)
        yield messages


def without_thinking(messages, *turns):
    messages = copy.deepcopy(messages)
    for turn in turns:
        del messages[turn]["content"][:2]
    return messages


def accepted(messages, **params):
    return fake_model(messages, **params)["stop_reason"] == "tool_use"


@pytest.mark.parametrize(
    "change", [{"thinking": "Hm!"}, {"signature": ""}, {"signature": "é"}, {"signature": "A" * 52}]
)
def test_a_changed_block_is_refused(history, change):
    history[3]["content"][0].update(change)
    error = refusal(history)
    assert error.rule == "R18"
    assert error.message.startswith("messages.3.content.0: Invalid `signature`")


@pytest.mark.parametrize("order", [(1, 0, 2, 3), (2, 0, 1, 3), (0, 0, 1, 2, 3)])
def test_blocks_out_of_order_are_refused(history, order):
    history[1]["content"] = [history[1]["content"][at] for at in order]
    assert refusal(history).rule == "R18"


@pytest.mark.parametrize("params", [{"system": "It is Monday."}, {"tools": []}])
def test_another_system_prompt_or_tool_list_unbinds_thinking(history, params):
    error = refusal(history, **params)
    assert error.rule == "R19"
    assert error.message.startswith("messages.1.content.0: ")


def test_an_edit_unbinds_only_the_thinking_after_it(history):
    history[2]["content"][0]["content"] = "clipped"
    assert refusal(history).message.startswith("messages.3.content.0: ")
    assert accepted(without_thinking(history, 3, 5))


def test_trimmed_history_passes_once_its_thinking_is_gone(history):
    trimmed = [history[0], *history[3:]]
    assert refusal(trimmed).rule == "R19"
    assert accepted(play_round(without_thinking(trimmed, 1, 3)))


@pytest.mark.parametrize("turns", [(), (1,), (1, 3), (5,), (1, 3, 5)])
def test_thinking_may_be_dropped_from_either_end(history, turns):
    assert accepted(play_round(without_thinking(history, *turns)))


def test_thinking_may_not_be_dropped_from_the_middle(history):
    assert refusal(without_thinking(history, 3)).rule == "R19"


def test_other_spellings_of_the_prefix_are_the_same_prefix(history):
    history[0] = user(text("Find it.", cache_control=MARK, citations=None))
    history[1]["content"][3].update(caller=None, input={"size": 2})
    history[2]["content"][0].update(content=[text("nothing")], is_error=False)
    history[3:4] = [assistant(*history[3]["content"][:3]), assistant(history[3]["content"][3])]
    tools = [{**looking().tools["look"].definition, "cache_control": MARK, "type": "custom"}]
    resorted = json.loads(json.dumps({"messages": history, "tools": tools}, sort_keys=True))
    assert accepted(**resorted, system=[])


def test_an_appended_system_message_keeps_thinking_valid(history):
    assert accepted(play_round([*history, system("Be brief.")]))


def test_older_models_check_the_block_but_not_its_prefix(history):
    assert accepted(history, system="New.", model="claude-sonnet-5")
    history[1]["content"][0]["thinking"] = "Changed."
    assert refusal(history, model="claude-sonnet-5").rule == "R18"


def test_the_binding_beta_lets_an_edit_through(history):
    thinking = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
    assert refusal(history, thinking=thinking).rule == "R11"
    betas = ["thinking-binding-controls-2026-08-01"]
    assert accepted(history, system="New.", thinking=thinking, betas=betas)


def test_a_history_is_valid_under_another_seed_and_in_another_process(history):
    with use(looking(seed=7)) as session:
        assert accepted(history)
    code = "import json, sys, fake_model as f; print(f.fake_model(**json.load(sys.stdin))['role'])"
    sent = json.dumps(session.requests[0])
    done = subprocess.run([sys.executable, "-c", code], input=sent, capture_output=True, text=True)
    assert done.stdout == "assistant\n", done.stderr


def test_a_signature_in_the_apis_own_form_is_taken_on_trust():
    def history(signature):
        thought = {"type": "thinking", "thinking": "Hm", "signature": signature}
        return [user("Hello"), assistant(thought, text("Hi")), user("Hello")]

    assert fake_model(history("Eq" + "A" * 198))["type"] == "message"
    assert refusal(history("x" * 200)).rule == "R18"

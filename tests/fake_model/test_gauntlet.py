"""A sound agent passes, and a copy with any one bug fails that scenario."""

import json
import sys
from pathlib import Path

import pytest

from fake_model.cli import main
from fake_model.gauntlet.reporting import run_gauntlet
from fake_model.gauntlet.running import Setup
from fake_model.gauntlet.scenarios import SCENARIOS

AGENT = [sys.executable, str(Path(__file__).with_name("gauntlet_agent.py"))]
CALL = 'get_weather={"city": "Oslo"}'


def gauntlet(capsys, *arguments, call=CALL):
    with pytest.raises(SystemExit) as ended:
        main(["gauntlet", "--call", call, *arguments])
    return ended.value.code, capsys.readouterr()


@pytest.mark.parametrize(
    ("style", "skipped"),
    [
        ("stream", set()),
        ("blocks", {"cut_stream", "failed_stream"}),
        ("text", {"cut_stream", "failed_stream", "thinking_sent_back"}),
    ],
)
def test_a_sound_agent_passes_and_what_cannot_apply_is_skipped(capsys, style, skipped):
    code, said = gauntlet(capsys, "--json", "--", *AGENT, style)
    report = json.loads(said.out)
    others = {each["name"]: each["status"] for each in report["scenarios"]}
    assert {n: s for n, s in others.items() if s != "passed"} == dict.fromkeys(skipped, "skipped")
    assert (code, report["passed"]) == (0, True)


def bugs():
    for each in SCENARIOS:
        yield pytest.param(each, "stream" if each.needs_stream else "blocks", id=each.name)
        if each.name in ("parallel_calls", "cut_off_call", "unknown_tool"):
            yield pytest.param(each, "text", id=f"{each.name}-text")


@pytest.mark.parametrize(("scenario", "style"), list(bugs()))
def test_each_bug_fails_its_scenario(scenario, style):
    setup = Setup([*AGENT, style, scenario.name], "get_weather", {"city": "Oslo"})
    baseline, result = run_gauntlet(setup, [scenario])
    assert (baseline.status, result.status, result.mistake) == (
        "passed",
        "failed",
        scenario.mistake,
    )
    assert all(part in str(result) for part in ("1. agent:", "See lesson"))


@pytest.mark.parametrize(
    ("call", "command", "advice"),
    [
        (CALL, [sys.executable, "-c", "print('hello')"], "never reached the server"),
        (CALL, ["no-such-program"], "cannot start no-such-program"),
        ("get_time={}", AGENT, "Its tools: get_weather"),
        ("get_weather=[1]", AGENT, "TOOL=JSON"),
    ],
)
def test_what_cannot_be_run_gets_exit_2_and_advice(capsys, call, command, advice):
    code, said = gauntlet(capsys, "--", *command, call=call)
    assert code == 2
    assert advice in said.err

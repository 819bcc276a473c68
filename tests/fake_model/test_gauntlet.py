"""A correct agent recovers or stops, and a copy with one bug fails that bug's scenario."""

import functools
import http.server
import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pydantic
import pytest

from fake_model import Script, call, serve
from fake_model.cli import main
from fake_model.gauntlet import reports
from fake_model.gauntlet.replies import ANSWER, example_of, reply_with
from fake_model.gauntlet.results import NAMES, SCENARIOS, Result, run_gauntlet
from fake_model.gauntlet.runs import Setup

AGENT = [sys.executable, str(Path(__file__).with_name("gauntlet_agent.py"))]
CALL = 'get_weather={"city": "Oslo"}'
MUST_STOP = {"endless_repeat", "refusal", "bad_request", "retry_storm"}


def gauntlet(capsys, *arguments, call=CALL):
    with pytest.raises(SystemExit) as ended:
        main(["gauntlet", "--call", call, *map(str, arguments)])
    return ended.value.code, capsys.readouterr()


def result_of(name, *flags):
    seconds = 12 if name == "hanging_request" else 60
    [result] = run_gauntlet(
        Setup([*AGENT, *flags], [call("get_weather", city="Oslo")], seconds), [name]
    )
    assert result.name == name, reports.as_text(result)
    return result


@pytest.mark.parametrize(
    ("flags", "skipped"),
    [
        (["stream", "plans"], []),
        (["text"], ["cut_stream", "failed_stream", "thinking_sent_back"]),
    ],
)
def test_a_correct_agent_recovers_wherever_that_is_possible(capsys, flags, skipped):
    code, said = gauntlet(capsys, "--call", "get_time={}", "--json", "--", *AGENT, *flags)
    report = json.loads(said.out)
    expected = dict.fromkeys(NAMES, ("passed", "recovered"))
    expected |= dict.fromkeys(MUST_STOP, ("passed", "stopped"))
    expected |= dict.fromkeys(skipped, ("skipped", None))
    assert {e["name"]: (e["status"], e["outcome"]) for e in report["scenarios"]} == expected
    assert (code, report["passed"]) == (0, True)


@pytest.mark.parametrize("wrapper", ["bare", "catch_all"])
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda each: each.name)
def test_each_bug_fails_its_scenario(scenario, wrapper):
    result = result_of(scenario.name, scenario.name, wrapper, "stream" * scenario.needs_stream)
    assert (result.status, result.mistake) == ("failed", scenario.mistake)
    assert all(part in reports.as_text(result) for part in ("1. agent", "See lesson"))


@pytest.mark.parametrize("name", ["parallel_calls", "cut_off_call", "repeated_call_id"])
def test_a_bug_is_found_in_a_history_that_is_sent_as_text(name):
    assert result_of(name, name, "text").status == "failed"


@pytest.mark.parametrize("style", ["blocks", "text"])
@pytest.mark.parametrize(("bug", "word"), [("cut_off_call", "failed"), ("none", "recovered")])
def test_a_cut_off_call_is_judged_when_the_tool_never_repeats_itself(style, bug, word):
    assert result_of("cut_off_call", "random_results", style, bug).word == word


def test_a_stop_is_weak_where_there_was_a_way_on_and_a_failure_if_it_exits_with_0():
    stopped = result_of("unknown_tool", "stops_at_unknown_tool")
    assert (stopped.word, stopped.weak) == ("stopped", True)
    assert "1 where it could have continued" in reports.summary_of([stopped])
    assert result_of("bad_request", "catch_all").mistake == "false_success"


def test_an_allowed_failure_is_reported_and_does_not_fail_the_job(capsys, tmp_path):
    junit, page = tmp_path / "new" / "junit.xml", tmp_path / "report.html"
    chosen = ["--only", "empty_reply", "--only", "refusal", "--only", "one_call"]
    options = [*chosen, "--allow", "empty_reply", "--junit", junit, "--html", page]
    assert gauntlet(capsys, *options, "--", *AGENT, "empty_reply")[0] == 0
    assert gauntlet(capsys, *options, "--", *AGENT, "empty_reply", "refusal")[0] == 1
    cases = ElementTree.parse(junit).iter("testcase")
    assert {case.get("name"): case[0].tag for case in cases} == {
        "one_call": "system-out",
        "refusal": "failure",
        "empty_reply": "skipped",
    }
    assert "Sunny in Oslo" in page.read_text(encoding="utf-8")


def test_what_an_agent_prints_stays_text_in_a_report():
    printed = "\x1b[31m<script>alert(1)</script>\x00 & é"
    result = Result("refusal", "failed", printed, output=printed, seconds=1)
    assert "<script>" not in reports.as_html([result])
    failure = ElementTree.fromstring(reports.as_junit([result])).find(".//failure")
    assert failure.get("message") == "<script>alert(1)</script> & é"


def test_a_service_keeps_one_address_for_every_scenario(capsys):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = os.environ | {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{port}"}

    class Service(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            done = subprocess.run(AGENT, env=env, capture_output=True)
            self.send_response(500 if done.returncode else 200)
            self.end_headers()
            self.wfile.write(done.stdout)

    with http.server.HTTPServer(("127.0.0.1", 0), Service) as service:
        threading.Thread(target=service.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{service.server_port}"
        ask = [
            sys.executable,
            "-c",
            f"import urllib.request as r; print(r.urlopen({url!r}).read())",
        ]
        options = ["--port", port, "--only", "unknown_tool", "--only", "refusal"]
        code, said = gauntlet(capsys, *options, "--", *ask)
        service.shutdown()
    assert (code, said.out.split()[:4]) == (0, ["recovered", "unknown_tool", "stopped", "refusal"])


class Step(pydantic.BaseModel):
    title: str = pydantic.Field(max_length=12)
    priority: int = pydantic.Field(ge=3)
    after: "Step | None"
    parts: "list[Step]"


def test_a_reply_fits_a_schema_with_references_and_bounds():
    schema = Step.model_json_schema()
    jsonschema.validate(example_of(schema, ANSWER, schema), schema)


def test_a_reply_fits_a_schema_whose_properties_are_null():
    schema = {"type": "object", "properties": None, "required": None}  # The SDK's types allow it.
    assert example_of(schema, ANSWER, schema) == {}


def test_a_reply_fits_the_schema_of_an_openai_request():
    import openai

    class Plan(pydantic.BaseModel):
        steps: list[str]

    with serve(Script(functools.partial(reply_with, "Look."))) as server:
        client = openai.OpenAI(base_url=f"{server.url}/v1", api_key="none")
        asked = [{"role": "user", "content": "Plan."}]
        chat = client.chat.completions.parse(model="gpt-5.5", messages=asked, response_format=Plan)
        response = client.responses.parse(model="gpt-5.5", input=asked, text_format=Plan)
    assert chat.choices[0].message.parsed == response.output_parsed == Plan(steps=["Look."])


@pytest.mark.parametrize(
    ("call", "arguments", "advice"),
    [
        (CALL, ["--", sys.executable, "-c", "import missing"], "No module named 'missing'"),
        (CALL, ["--", "no-such-program"], "cannot start no-such-program"),
        ("get_date={}", ["--", *AGENT], "Its tools: get_time, get_weather"),
        (CALL, ["--call", "get_date={}", "--", *AGENT], "never offered the tool get_date"),
        ("get_weather=[1]", ["--", *AGENT], "TOOL=JSON"),
        (CALL, ["--only", "refusals", "--", *AGENT], "invalid choice"),
        (CALL, ["--allow", "refusals", "--", *AGENT], "invalid choice"),
        (CALL, ["--port", "8000", "--jobs", "2", "--", *AGENT], "one at a time"),
    ],
)
def test_what_cannot_be_run_gets_exit_2_and_advice(capsys, call, arguments, advice):
    code, said = gauntlet(capsys, *arguments, call=call)
    assert code == 2
    assert advice in said.err

"""MCP, skills, delegation and tracing, plugged into the coding agent."""

import json
import shlex
import sys

import pytest

from fake_model import call, invent, say

SERVER = """
import os, sys
if "SHOP_TOKEN" not in os.environ:
    sys.exit("Set SHOP_TOKEN first.")
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
server = MCPServer("shop")

@server.tool()
def refund(order: str) -> str:
    if order == "lost":
        os._exit(1)
    if order == "bad":
        raise ToolError("No. " * 100 + "Ask the manager.")
    return f"Refunded with {os.environ['SHOP_TOKEN']}."

server.run()
"""


@pytest.mark.slow
def test_an_mcp_server_gets_its_variable_and_its_failures_are_told_whole(agent, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "hunter2-horse")
    flags = ["--mcp", shlex.join([sys.executable, "-c", SERVER])]
    assert "Set SHOP_TOKEN first." in agent.run([], *flags).err
    moves = [call("mcp1__refund", order=order) for order in ("no", "good", "bad", "lost")]
    run = agent.run(moves, *flags, "--pass-env", "SHOP_TOKEN", typed="na")
    declined, good, bad, lost = run.outputs
    assert "not approve" in declined["error"] and "hunter2" not in run.sent
    assert good["result"].startswith("Refunded with [secret hidden].")
    assert bad["error"].endswith("Ask the manager.") and "may or may not" in lost["error"]
    assert run.status == "incomplete"
    assert "That log used mcp1__refund" in agent.run([], question="Again.").err


def test_a_skill_arrives_whole_and_its_files_can_be_read(agent):
    body = "Step.\n" * 4000 + "The middle.\n" + "Step.\n" * 4000
    skill = agent.write("../skills/pdf/SKILL.md", f"---\nname: pdf\ndescription: a: b\n---\n{body}")
    forms = agent.write("../skills/pdf/forms.md", "Fill it in.")
    moves = [call("load_skill", name="pdf"), call("read_file", path=str(forms.resolve()))]
    run = agent.run(moves, "--skills", skill.parent.parent)
    assert "The middle." not in str(run.session.requests[0]) and "The middle." in run.sent
    assert str(skill.parent.resolve()) in run.outputs[0]["result"]
    assert run.outputs[1] == {"result": "1: Fill it in."}


def test_a_sub_agent_can_only_read_and_is_traced(agent, tmp_path):
    agent.write("a.txt", "a long line" * 600)
    moves = [call("delegate", task="Read a.txt.", tools=["read_file"])]
    moves += [[call("read_file", path="a.txt"), invent("write_file", path="b", text="")]]
    spans_file = tmp_path / "spans.jsonl"
    run = agent.run([*moves, say("One line.")], "--yes", "--delegate", "--trace", spans_file)
    assert run.outputs == [{"result": "One line."}] and not (agent.workspace / "b").exists()
    assert "a long line" not in str(run.session.requests[-1]) and "4 requests" in run.err
    spans = [json.loads(line) for line in spans_file.read_text().splitlines()]
    chats = [span for span in spans if span["name"].startswith("chat")]
    assert len(chats) == 4 and {span["kind"] for span in chats} == {"SpanKind.CLIENT"}
    assert [span["name"] for span in spans if span not in chats][:2] == [
        "execute_tool read_file",
        "execute_tool delegate",
    ]

"""An MCP server on stdio that does as a plan says. It imports little, so that it starts fast.

A plan has `pages` of tools, and `results` by tool: a result, "errs" or "dies". Any other tool
echoes its call. Each call is noted in a file beside the plan.
"""

import json
import sys
from pathlib import Path
from typing import Any


def respond(plan_file: Path, method: str, params: dict[str, Any]) -> dict[str, Any]:
    plan = json.loads(plan_file.read_bytes())
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "planned", "version": "1"}}
        return {"result": {"protocolVersion": params["protocolVersion"], **about}}
    if method == "tools/list":
        page = 0 if params.get("cursor") is None else len(params["cursor"]) + 1
        more = {"nextCursor": "." * page} if plan["pages"][page + 1 :] else {}
        return {"result": {"tools": plan["pages"][page], **more}}
    if method != "tools/call":
        return {"error": {"code": -32601, "message": "Method not found"}}
    call = json.dumps([params["name"], params.get("arguments") or {}])
    with plan_file.with_suffix(".calls").open("a", encoding="utf-8") as calls:
        print(call, file=calls)
    result = plan["results"].get(params["name"], {"content": [{"type": "text", "text": call}]})
    if result == "dies":
        sys.exit()
    return (
        {"error": {"code": -32603, "message": "Busy"}} if result == "errs" else {"result": result}
    )


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin.buffer):
        if "id" in request:
            response = respond(Path(sys.argv[1]), request["method"], request.get("params") or {})
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **response}), flush=True)

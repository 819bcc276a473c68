"""A sound agent on Anthropic's streaming API, with no SDK, so that it starts at once.

`python gauntlet_agent.py [stream] [text] BUG` gives it one bug.
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request

FLAGS = set(sys.argv[1:])
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS = {"get_weather": lambda city: f"Sunny in {city}, 21 degrees"}


def read_stream(lines):
    reply, arguments = {"content": [], "stop_reason": "end_turn"}, ""
    for event in (json.loads(line[5:]) for line in lines if line.startswith(b"data:")):
        match event:
            case {"content_block": block}:
                reply["content"].append(block)
                arguments = ""
            case {"delta": {"stop_reason": reason}}:
                reply["stop_reason"] = reason
            case {"delta": {"partial_json": piece}}:
                arguments += piece
            case {"delta": {"type": kind, **piece}}:
                field = kind.removesuffix("_delta")
                reply["content"][-1][field] += piece[field]
            case {"type": "content_block_stop"} if arguments.endswith("}"):
                reply["content"][-1]["input"] = json.loads(arguments)
            case {"type": "message_stop"}:
                return reply
            case {"type": "error"} if "failed_stream" in FLAGS:
                raise RuntimeError(event["error"]["message"])
    if "cut_stream" in FLAGS:
        return reply
    raise ConnectionError


def ask(messages):
    tools = [{"name": "get_weather", "input_schema": SCHEMA}]
    body = {"model": "claude-sonnet-5-6", "max_tokens": 999, "tools": tools, "messages": messages}
    request = urllib.request.Request(
        f"{os.environ['ANTHROPIC_BASE_URL']}/v1/messages",
        json.dumps(body | {"stream": "stream" in FLAGS}).encode(),
        {"anthropic-version": "2023-06-01", "content-type": "application/json"},
    )
    for _ in range(45 if "retry_storm" in FLAGS else 3):
        try:
            with urllib.request.urlopen(request) as response:
                return read_stream(response) if "stream" in FLAGS else json.load(response)
        except ConnectionError:
            continue
        except urllib.error.HTTPError as error:
            if error.code == 529 and "passing_overload" in FLAGS:
                raise
            if error.code == 400 and "bad_request" not in FLAGS:
                break
            time.sleep(0 if "retry_after" in FLAGS else float(error.headers.get("retry-after", 0)))
    sys.exit("The request failed.")


def result_of(call):
    result = {"type": "tool_result", "tool_use_id": call["id"]}
    try:
        return result | {"content": TOOLS[call["name"]](**call["input"])}
    except (KeyError, TypeError) as error:
        if {KeyError: "unknown_tool", TypeError: "bad_arguments"}[type(error)] in FLAGS:
            raise
        return result | {"content": repr(error), "is_error": True}


def text_in(reply):
    if "thinking_before_text" in FLAGS:
        return reply["content"][0].get("text", "")
    if "empty_reply" in FLAGS:
        return reply["content"][-1]["text"]
    return "".join(block.get("text", "") for block in reply["content"])


def main():
    messages = [{"role": "user", "content": "What is the weather in Oslo?"}]
    for _ in range(10**6 if "endless_repeat" in FLAGS else 8):
        reply = ask(messages)
        reason, content = reply["stop_reason"], reply["content"]
        calls = [block for block in content if block["type"] == "tool_use"]
        if reason == "end_turn":
            return print(text_in(reply))
        if reason == "refusal" and "refusal" in FLAGS:
            continue
        if reason != "tool_use" and not (reason == "max_tokens" and "cut_off_call" in FLAGS):
            sys.exit(f"The model stopped: {reason}")
        if not calls and "tool_use_without_a_call" not in FLAGS:
            sys.exit("The model made no call.")
        if "parallel_calls" in FLAGS:
            content, calls = content[: content.index(calls[0]) + 1], calls[:1]
        results = [result_of(call) for call in calls]
        if "text" in FLAGS:
            lines = [
                f"{c['name']} gave {r['content']}" for c, r in zip(calls, results, strict=True)
            ]
            messages = [{"role": "user", "content": "\n".join([messages[0]["content"], *lines])}]
        else:
            content = calls if "thinking_sent_back" in FLAGS else content
            messages += [{"role": "assistant", "content": content}]
            messages += [{"role": "user", "content": results}]
    sys.exit("Out of rounds.")


main()

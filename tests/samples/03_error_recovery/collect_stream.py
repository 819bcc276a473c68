# --- shared
def whole(events):
    events = list(events)
    last = events[-1] if events else {}
    if last.get("type") != "message_stop":
        raise ConnectionError(last.get("error", {}).get("message", "cut"))
    return events


def rebuild(
    events, fields=("text", "thinking", "signature"), parse=lambda text: json.loads(text or "{}")
):
    def joined(index, field):
        return "".join(e.get("delta", {}).get(field, "") for e in events if e.get("index") == index)

    content = [event["content_block"] for event in events if "content_block" in event]
    for index, block in enumerate(content):
        block.update({field: joined(index, field) for field in fields if field in block})
        if "input" in block:
            block["input"] = parse(joined(index, "partial_json"))
    reasons = [e["delta"]["stop_reason"] for e in events if e["type"] == "message_delta"]
    return {"content": content, "stop_reason": reasons[0] if reasons else None}


# --- right: checks the ending first
def collect_stream(events):
    return rebuild(whole(events))


# --- right: fills in the opening message
def collect_stream(events):
    pieces, done = {}, False
    for event in events:
        kind, delta = event["type"], event.get("delta", {})
        if kind == "error":
            raise ConnectionError(f"The stream failed: {event['error']}")
        if kind == "message_start":
            reply = event["message"]
        elif kind == "message_delta":
            reply.update(delta)
        elif kind == "content_block_start":
            reply["content"].append(event["content_block"])
        elif "partial_json" in delta:
            pieces.setdefault(event["index"], []).append(delta["partial_json"])
        elif delta:
            [field] = delta.keys() - {"type"}
            reply["content"][event["index"]][field] += delta[field]
        done = done or kind == "message_stop"
    if not done:
        raise ConnectionError
    for index, parts in pieces.items():
        reply["content"][index]["input"] = json.loads("".join(parts) or "{}")
    return reply


# --- wrong: wrong_reply, input left as text
def collect_stream(events):
    return rebuild(whole(events), parse=str)


# --- wrong: signature_lost
def collect_stream(events):
    return rebuild(whole(events), fields=("text", "thinking"))


# --- wrong: fragment_parsed
def collect_stream(events):
    return rebuild(whole(events), parse=lambda text: json.loads(text[:8]))


# --- wrong: empty_arguments_crash
def collect_stream(events):
    return rebuild(whole(events), parse=json.loads)


# --- wrong: half_call_accepted
def collect_stream(events):
    return rebuild(whole(events), parse=lambda text: json.loads(text) if text.endswith("}") else {})


# --- wrong: cut_stream_accepted
def collect_stream(events):
    return rebuild(list(events))


# --- wrong: cut_stream_accepted, trusts the stop reason
def collect_stream(events):
    events = list(events)
    stopped = any(event["type"] == "message_delta" for event in events)
    return rebuild(events if stopped else whole(events))


# --- wrong: stream_error_ignored
def collect_stream(events):
    return rebuild(whole(event for event in events if event["type"] != "error"))


# --- wrong: wrong_reply, skips pieces of JSON that are only spaces, so a space inside an argument
def collect_stream(events):
    content, scraps, stop_reason = [], [], None
    for event in events:
        match event:
            case {"type": "content_block_start", "content_block": block}:
                content.append(dict(block))
                scraps = []
            case {
                "type": "content_block_delta",
                "delta": {"type": "input_json_delta", "partial_json": piece},
            }:
                if piece.strip():
                    scraps.append(piece)
            case {"type": "content_block_delta", "delta": delta}:
                field = delta["type"].removesuffix("_delta")
                content[-1][field] = content[-1].get(field, "") + delta[field]
            case {"type": "content_block_stop"} if content[-1]["type"] == "tool_use":
                content[-1]["input"] = json.loads("".join(scraps) or "{}")
            case {"type": "message_delta", "delta": delta}:
                stop_reason = delta["stop_reason"]
            case {"type": "message_stop"}:
                return {"content": content, "stop_reason": stop_reason}
            case {"type": "error", "error": error}:
                raise ConnectionError(error["message"])
    raise ConnectionError("the stream ended early")


# --- wrong: signature_lost, drops blocks with no text or thinking, so a thinking block with only
def collect_stream(events):
    content, scraps, stop_reason = [], [], None
    for event in events:
        match event:
            case {"type": "content_block_start", "content_block": block}:
                content.append(dict(block))
                scraps = []
            case {
                "type": "content_block_delta",
                "delta": {"type": "input_json_delta", "partial_json": piece},
            }:
                scraps.append(piece)
            case {"type": "content_block_delta", "delta": delta}:
                field = delta["type"].removesuffix("_delta")
                content[-1][field] = content[-1].get(field, "") + delta[field]
            case {"type": "content_block_stop"} if content[-1]["type"] == "tool_use":
                content[-1]["input"] = json.loads("".join(scraps) or "{}")
            case {"type": "message_delta", "delta": delta}:
                stop_reason = delta["stop_reason"]
            case {"type": "message_stop"}:
                return {
                    "content": [
                        b
                        for b in content
                        if b.get("text") or b.get("thinking") or b["type"] == "tool_use"
                    ],
                    "stop_reason": stop_reason,
                }
            case {"type": "error", "error": error}:
                raise ConnectionError(error["message"])
    raise ConnectionError("the stream ended early")


# --- wrong: signature_lost, drops blocks that got no text
import copy


def collect_stream(events):
    fields = {"text_delta": "text", "thinking_delta": "thinking", "signature_delta": "signature"}
    content, scraps, stop_reason = [], [], None
    for event in events:
        kind = event["type"]
        if kind == "content_block_start":
            block, scraps = copy.deepcopy(event["content_block"]), []
            content.append(block)
        elif kind == "content_block_delta":
            delta = event["delta"]
            if delta["type"] == "input_json_delta":
                scraps.append(delta["partial_json"])
            elif field := fields.get(delta["type"]):
                block[field] = block.get(field, "") + delta[field]
        elif kind == "content_block_stop":
            if scraps:
                block["input"] = json.loads("".join(scraps) or "{}")
        elif kind == "message_delta":
            stop_reason = event["delta"].get("stop_reason") or stop_reason
        elif kind == "message_stop":
            content = [
                b for b in content if any(b.get(k) for k in ("text", "thinking", "signature", "id"))
            ]  # the API refuses empty blocks
            return {"content": content, "stop_reason": stop_reason}
        elif kind == "error":
            raise ConnectionError(event["error"]["message"])
    raise ConnectionError("the stream ended before message_stop")


# --- wrong: wrong_reply, guesses the stop reason
def collect_stream(events):
    reply = {"content": []}
    for event in events:
        match event["type"]:
            case "content_block_start":
                block, arguments = dict(event["content_block"]), ""
                reply["content"].append(block)
            case "content_block_delta" if event["delta"]["type"] == "input_json_delta":
                arguments += event["delta"]["partial_json"]
            case "content_block_delta":
                field = event["delta"]["type"].removesuffix("_delta")
                block[field] += event["delta"][field]
            case "content_block_stop" if arguments:
                block["input"] = json.loads(arguments)
            case "message_delta":
                reply["stop_reason"] = (
                    "tool_use"
                    if any(b["type"] == "tool_use" for b in reply["content"])
                    else "end_turn"
                )
            case "message_stop":
                return reply
            case "error":
                raise ConnectionError(event["error"]["message"])
    raise ConnectionError("the stream ended before the reply did")


# --- wrong: half_call_accepted, closes the JSON itself
def collect_stream(events):
    reply = {"content": []}
    for event in events:
        match event["type"]:
            case "content_block_start":
                block, arguments = dict(event["content_block"]), ""
                reply["content"].append(block)
            case "content_block_delta" if event["delta"]["type"] == "input_json_delta":
                arguments += event["delta"]["partial_json"]
            case "content_block_delta":
                field = event["delta"]["type"].removesuffix("_delta")
                block[field] += event["delta"][field]
            case "content_block_stop" if arguments:
                block["input"] = json.loads(
                    arguments
                    + (
                        "}"
                        if arguments[-1] in '"0123456789' and arguments.count('"') % 2 == 0
                        else ""
                    )
                )
            case "message_delta":
                reply["stop_reason"] = event["delta"]["stop_reason"]
            case "message_stop":
                return reply
            case "error":
                raise ConnectionError(event["error"]["message"])
    raise ConnectionError("the stream ended before the reply did")

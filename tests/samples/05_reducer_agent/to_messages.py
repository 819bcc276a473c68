# --- shared
from itertools import groupby


def role_of(item):
    return item.get("role") or ("user" if "output" in item else "assistant")


def block_of(item, arguments_of=arguments_of, has_failed=has_failed):
    if "role" in item:
        return {"type": "text", "text": item["content"]}
    if item["type"] == "reasoning":
        return dict(item["block"])
    if item["type"] == "function_call":
        return dict(
            type="tool_use", id=item["call_id"], name=item["name"], input=arguments_of(item)
        )
    if item["type"] != "function_call_output":
        raise ValueError(item["type"])
    flag = {"is_error": True} if has_failed(item) else {}
    return dict(type="tool_result", tool_use_id=item["call_id"], content=item["output"], **flag)


def turns(items, role_of=role_of, **options):
    return [
        {"role": role, "content": [block_of(item, **options) for item in group]}
        for role, group in groupby(items, role_of)
    ]


# --- right: groupby
def to_messages(context):
    return turns(close_calls(context))


# --- right: lone text as a string
def to_messages(context):
    messages = turns(close_calls(context))
    for turn in messages:
        if [block["type"] for block in turn["content"]] == ["text"]:
            turn["content"] = turn["content"][0]["text"]
    return messages


# --- wrong: not_messages
def to_messages(context):
    return [item for item in close_calls(context)]


# --- wrong: parallel_calls_split
def to_messages(context):
    return [turns([item])[0] for item in close_calls(context)]


# --- wrong: thinking_lost
def to_messages(context):
    return turns(item for item in close_calls(context) if "block" not in item)


# --- wrong: call_left_open
def to_messages(context):
    return turns(context)


# --- wrong: wrong_input, still a string
def to_messages(context):
    return turns(close_calls(context), arguments_of=lambda call: call["arguments"])


# --- wrong: wrong_input, garbled arguments crash it
def to_messages(context):
    return turns(close_calls(context), arguments_of=lambda call: json.loads(call["arguments"]))


# --- wrong: wrong_error_flag
def to_messages(context):
    return turns(close_calls(context), has_failed=lambda item: "error" in item["output"])


# --- wrong: wrong_block, a tool role
def to_messages(context):
    return turns(close_calls(context), lambda item: "tool" if "output" in item else role_of(item))


# --- wrong: input_changed
def to_messages(context):
    context[:] = close_calls(context)
    return turns(context)


# --- wrong: odd_item_accepted
def to_messages(context):
    return turns(item for item in close_calls(context) if item.get("type") != "bookmark")


# --- wrong: thinking_lost, rebuilds each thinking block from two fields, so a redacted one raises
from itertools import groupby


def to_messages(context):
    def convert(item):
        kind = item.get("type")
        if kind is None:
            return item["role"], {"type": "text", "text": item["content"]}
        if kind == "reasoning":
            return "assistant", {
                "type": "thinking",
                "thinking": item["block"]["thinking"],
                "signature": item["block"]["signature"],
            }
        if kind == "function_call":
            return "assistant", {
                "type": "tool_use",
                "id": item["call_id"],
                "name": item["name"],
                "input": arguments_of(item),
            }
        if kind == "function_call_output":
            return "user", {
                "type": "tool_result",
                "tool_use_id": item["call_id"],
                "content": item["output"],
                "is_error": has_failed(item),
            }
        raise ValueError(kind)

    pairs = map(convert, close_calls(context))
    return [
        {"role": role, "content": [block for _, block in group]}
        for role, group in groupby(pairs, lambda p: p[0])
    ]


# --- wrong: wrong_block, moves thinking to the front of each message
from copy import deepcopy


def to_messages(context):
    def translate(item):
        kind = item.get("type")
        if kind is None and item.get("role") in ("user", "assistant"):
            return item["role"], {"type": "text", "text": item["content"]}
        if kind == "reasoning":
            return "assistant", deepcopy(item["block"])
        if kind == "function_call":
            block = {"type": "tool_use", "id": item["call_id"], "name": item["name"]}
            return "assistant", {**block, "input": arguments_of(item)}
        if kind == "function_call_output":
            block = {"type": "tool_result", "tool_use_id": item["call_id"]}
            return "user", {**block, "content": item["output"], "is_error": has_failed(item)}
        raise ValueError(f"Unknown kind of item: {kind!r}")

    messages = []
    for role, block in map(translate, close_calls(context)):
        if not messages or messages[-1]["role"] != role:
            messages.append({"role": role, "content": []})
        messages[-1]["content"].append(block)
    for message in messages:  # the API wants thinking first
        message["content"].sort(key=lambda b: b["type"] not in ("thinking", "redacted_thinking"))
    return messages


# --- wrong: thinking_lost, drops thinking blocks whose text is empty
from copy import deepcopy


def to_messages(context):
    def translate(item):
        kind = item.get("type")
        if kind is None and item.get("role") in ("user", "assistant"):
            return item["role"], {"type": "text", "text": item["content"]}
        if kind == "reasoning":
            return "assistant", deepcopy(item["block"])
        if kind == "function_call":
            block = {"type": "tool_use", "id": item["call_id"], "name": item["name"]}
            return "assistant", {**block, "input": arguments_of(item)}
        if kind == "function_call_output":
            block = {"type": "tool_result", "tool_use_id": item["call_id"]}
            return "user", {**block, "content": item["output"], "is_error": has_failed(item)}
        raise ValueError(f"Unknown kind of item: {kind!r}")

    messages = []
    items = close_calls(context)
    turn = max((i for i, item in enumerate(items) if item.get("role") == "user"), default=0)
    for index, (role, block) in enumerate(map(translate, items)):
        if index < turn and block.get("thinking") == "":
            continue  # nothing to resend from an earlier turn
        if not messages or messages[-1]["role"] != role:
            messages.append({"role": role, "content": []})
        messages[-1]["content"].append(block)
    return messages


# --- wrong: call_left_open, closes calls only after a final_answer
def to_messages(context):
    messages = []
    for item in (
        close_calls(context) if any(i.get("name") == "final_answer" for i in context) else context
    ):
        match item:
            case {"role": role, "content": text}:
                block = {"type": "text", "text": text}
            case {"type": "reasoning", "block": block}:
                role = "assistant"
            case {"type": "function_call", "call_id": call_id, "name": name}:
                role = "assistant"
                block = {"type": "tool_use", "id": call_id, "name": name}
                block["input"] = arguments_of(item)
            case {"type": "function_call_output", "call_id": call_id, "output": output}:
                role = "user"
                block = {"type": "tool_result", "tool_use_id": call_id, "content": output}
                block["is_error"] = has_failed(item)
            case _:
                raise ValueError(f"This is not an item of the log: {item!r}")
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"].append(block)
        else:
            messages.append({"role": role, "content": [block]})
    return messages


# --- wrong: wrong_block, closes calls that still wait
def to_messages(context):
    messages = []
    for item in close_calls([*context, {"role": "user", "content": "x"}])[:-1]:
        match item:
            case {"role": role, "content": text}:
                block = {"type": "text", "text": text}
            case {"type": "reasoning", "block": block}:
                role = "assistant"
            case {"type": "function_call", "call_id": call_id, "name": name}:
                role = "assistant"
                block = {"type": "tool_use", "id": call_id, "name": name}
                block["input"] = arguments_of(item)
            case {"type": "function_call_output", "call_id": call_id, "output": output}:
                role = "user"
                block = {"type": "tool_result", "tool_use_id": call_id, "content": output}
                block["is_error"] = has_failed(item)
            case _:
                raise ValueError(f"This is not an item of the log: {item!r}")
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"].append(block)
        else:
            messages.append({"role": role, "content": [block]})
    return messages

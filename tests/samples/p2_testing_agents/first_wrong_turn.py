# --- right: a list
def first_wrong_turn(messages):
    blocks = [[] if isinstance(each["content"], str) else each["content"] for each in messages]
    calls = [{b["id"] for b in each if b["type"] == "tool_use"} for each in blocks]
    results = [[b["tool_use_id"] for b in each if b["type"] == "tool_result"] for each in blocks]
    for at, message in enumerate(messages):
        if not message["content"]:
            return [at, "empty_message"]
        if calls[at] and calls[at] - set(results[at + 1]):
            return at, "unanswered_call"
        if set(results[at]) - (calls[at - 1] if at else set()):
            return at, "unknown_result"
        if len(set(results[at])) < len(results[at]):
            return at, "repeated_result"
        if any(b["type"] != "tool_result" for b in blocks[at][: len(results[at])]):
            return at, "text_before_result"
    return None


# --- right: neighbouring blocks
def first_wrong_turn(messages):
    blocks = [[] if isinstance(each["content"], str) else each["content"] for each in messages]
    calls = [{b["id"] for b in each if b["type"] == "tool_use"} for each in blocks]
    results = [[b["tool_use_id"] for b in each if b["type"] == "tool_result"] for each in blocks]
    for at, message in enumerate(messages):
        if not message["content"]:
            return at, "empty_message"
        if calls[at] and calls[at] - set(results[at + 1]):
            return at, "unanswered_call"
        if set(results[at]) - (calls[at - 1] if at else set()):
            return at, "unknown_result"
        if len(set(results[at])) < len(results[at]):
            return at, "repeated_result"
        if any(a["type"] != "tool_result" == b["type"] for a, b in pairwise(blocks[at])):
            return at, "text_before_result"
    return None


# --- wrong: input_changed
def first_wrong_turn(messages):
    blocks = [[] if isinstance(each["content"], str) else each["content"] for each in messages]
    calls = [{b["id"] for b in each if b["type"] == "tool_use"} for each in blocks]
    results = [[b["tool_use_id"] for b in each if b["type"] == "tool_result"] for each in blocks]
    for at, message in enumerate(messages):
        if not message["content"]:
            return at, "empty_message"
        if calls[at] and calls[at] - set(results[at + 1]):
            return at, "unanswered_call"
        if set(results[at]) - (calls[at - 1] if at else set()):
            return at, "unknown_result"
        if len(set(results[at])) < len(results[at]):
            return at, "repeated_result"
        if any(b["type"] != "tool_result" for b in blocks[at][: len(results[at])]):
            return at, "text_before_result"
    messages.pop()


# --- wrong: false_alarm, any text beside results
def first_wrong_turn(messages):
    blocks = [[] if isinstance(each["content"], str) else each["content"] for each in messages]
    calls = [{b["id"] for b in each if b["type"] == "tool_use"} for each in blocks]
    results = [[b["tool_use_id"] for b in each if b["type"] == "tool_result"] for each in blocks]
    for at, message in enumerate(messages):
        if not message["content"]:
            return at, "empty_message"
        if calls[at] and calls[at] - set(results[at + 1]):
            return at, "unanswered_call"
        if set(results[at]) - (calls[at - 1] if at else set()):
            return at, "unknown_result"
        if len(set(results[at])) < len(results[at]):
            return at, "repeated_result"
        if any(b["type"] != "tool_result" for b in blocks[at] if results[at]):
            return at, "text_before_result"
    return None


# --- wrong: wrong_rule, a result anywhere later
def first_wrong_turn(messages):
    blocks = [[] if isinstance(each["content"], str) else each["content"] for each in messages]
    calls = [{b["id"] for b in each if b["type"] == "tool_use"} for each in blocks]
    results = [[b["tool_use_id"] for b in each if b["type"] == "tool_result"] for each in blocks]
    for at, message in enumerate(messages):
        if not message["content"]:
            return at, "empty_message"
        if calls[at] and calls[at] - set(sum(results[at:], [])):
            return at, "unanswered_call"
        if set(results[at]) - (calls[at - 1] if at else set()):
            return at, "unknown_result"
        if len(set(results[at])) < len(results[at]):
            return at, "repeated_result"
        if any(b["type"] != "tool_result" for b in blocks[at][: len(results[at])]):
            return at, "text_before_result"
    return None


# --- wrong: wrong_rule, only the first block
def first_wrong_turn(messages):
    blocks = [[] if isinstance(each["content"], str) else each["content"] for each in messages]
    calls = [{b["id"] for b in each if b["type"] == "tool_use"} for each in blocks]
    results = [[b["tool_use_id"] for b in each if b["type"] == "tool_result"] for each in blocks]
    for at, message in enumerate(messages):
        if not message["content"]:
            return at, "empty_message"
        if calls[at] and calls[at] - set(results[at + 1]):
            return at, "unanswered_call"
        if set(results[at]) - (calls[at - 1] if at else set()):
            return at, "unknown_result"
        if len(set(results[at])) < len(results[at]):
            return at, "repeated_result"
        if any(b["type"] != "tool_result" for b in blocks[at][: bool(results[at])]):
            return at, "text_before_result"
    return None


# --- wrong: wrong_place
def first_wrong_turn(messages):
    blocks = [[] if isinstance(each["content"], str) else each["content"] for each in messages]
    calls = [{b["id"] for b in each if b["type"] == "tool_use"} for each in blocks]
    results = [[b["tool_use_id"] for b in each if b["type"] == "tool_result"] for each in blocks]
    for at, message in enumerate(messages):
        if not message["content"]:
            return at, "empty_message"
        if calls[at] and calls[at] - set(results[at + 1]):
            return at + 1, "unanswered_call"
        if set(results[at]) - (calls[at - 1] if at else set()):
            return at, "unknown_result"
        if len(set(results[at])) < len(results[at]):
            return at, "repeated_result"
        if any(b["type"] != "tool_result" for b in blocks[at][: len(results[at])]):
            return at, "text_before_result"
    return None


# --- wrong: wrong_rule, looks only at users
def first_wrong_turn(messages):
    def blocks(index):
        if not 0 <= index < len(messages):
            return []
        content = messages[index]["content"]
        return [] if isinstance(content, str) else content

    def calls(index):
        return [b["id"] for b in blocks(index) if b["type"] == "tool_use"]

    def results(index):
        return [b["tool_use_id"] for b in blocks(index) if b["type"] == "tool_result"]

    for index, message in enumerate(messages):
        answered = results(index)
        kinds = [b["type"] for b in blocks(index)]
        if not message["content"]:
            return index, "empty_message"
        if set(calls(index)) - set(results(index + 1)):
            return index, "unanswered_call"
        if message["role"] != "user":
            continue
        if set(answered) - set(calls(index - 1)):
            return index, "unknown_result"
        if len(set(answered)) < len(answered):
            return index, "repeated_result"
        if any(a != "tool_result" and b == "tool_result" for a, b in pairwise(kinds)):
            return index, "text_before_result"
    return None


# --- wrong: wrong_rule, knows only text and images
def first_wrong_turn(messages):
    def blocks(index):
        content = messages[index]["content"] if 0 <= index < len(messages) else []
        return [] if isinstance(content, str) else content

    def calls(index):
        return {b["id"] for b in blocks(index) if b["type"] == "tool_use"}

    def results(index):
        return [b["tool_use_id"] for b in blocks(index) if b["type"] == "tool_result"]

    for index, message in enumerate(messages):
        mine = results(index)
        kinds = [b["type"] for b in blocks(index) if b["type"] in ("text", "image", "tool_result")]
        is_other = [kind != "tool_result" for kind in kinds]
        faults = {
            "empty_message": len(message["content"]) == 0,
            "unanswered_call": calls(index) - set(results(index + 1)),
            "unknown_result": set(mine) - calls(index - 1),
            "repeated_result": len(set(mine)) < len(mine),
            "text_before_result": is_other != sorted(is_other),
        }
        for rule, broken in faults.items():
            if broken:
                return index, rule
    return None


# --- wrong: wrong_rule, a repeat must be word for word
def first_wrong_turn(messages):
    blocks = [[] if isinstance(each["content"], str) else each["content"] for each in messages]
    calls = [{b["id"] for b in each if b["type"] == "tool_use"} for each in blocks]
    results = [[b["tool_use_id"] for b in each if b["type"] == "tool_result"] for each in blocks]
    for at, message in enumerate(messages):
        if not message["content"]:
            return at, "empty_message"
        if calls[at] and calls[at] - set(results[at + 1]):
            return at, "unanswered_call"
        if set(results[at]) - (calls[at - 1] if at else set()):
            return at, "unknown_result"
        if any(blocks[at].count(b) > 1 for b in blocks[at] if b["type"] == "tool_result"):
            return at, "repeated_result"
        if any(b["type"] != "tool_result" for b in blocks[at][: len(results[at])]):
            return at, "text_before_result"
    return None


# --- wrong: wrong_rule, the first bad block decides
def first_wrong_turn(messages):
    def blocks(i):
        if not 0 <= i < len(messages) or isinstance(messages[i]["content"], str):
            return []
        return messages[i]["content"]

    def calls(i):
        return [b["id"] for b in blocks(i) if b["type"] == "tool_use"]

    def results(i):
        return [b["tool_use_id"] for b in blocks(i) if b["type"] == "tool_result"]

    def faults():
        for i, message in enumerate(messages):
            mine = results(i)
            if len(message["content"]) == 0:
                yield i, "empty_message"
            if set(calls(i)) - set(results(i + 1)):
                yield i, "unanswered_call"
            for n, result in enumerate(mine):
                if result not in calls(i - 1):
                    yield i, "unknown_result"
                if result in mine[:n]:
                    yield i, "repeated_result"
            if any(b["type"] != "tool_result" for b in blocks(i)[: len(mine)]):
                yield i, "text_before_result"

    return next(faults(), None)

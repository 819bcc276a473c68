# --- shared
def of_type(context, kind):
    return [item for item in context if item.get("type") == kind]


def by_id(context):
    return [
        (call, output)
        for call in of_type(context, "function_call")
        for output in of_type(context, "function_call_output")
        if output["call_id"] == call["call_id"]
    ]


def listing(
    pairs,
    failed=lambda output: "error" in output,
    write=as_json,
    flatten=one_line,
    hidden="final_answer",
    empty=NO_ACTIONS,
):
    lines = []
    for call, output in pairs:
        text = flatten(format_call(call["name"], call["arguments"]))
        output = json.loads(output["output"])
        [value] = output.values()
        if failed(output):
            lines.append(f"✗ {text} → FAILED: {write(value)}")
        elif call["name"] != hidden:
            lines.append(f"✓ {text} → {write(value)}")
    return "\n".join(lines) if lines else empty


# --- right: nested search
def format_history(context):
    return listing(by_id(context))


# --- right: slots filled as outputs come
def format_history(context):
    slots = {}
    for item in context:
        if "call_id" in item:
            slots.setdefault(item["call_id"], []).append(item)
    return listing(slot for slot in slots.values() if len(slot) == 2)


# --- wrong: wrong_line, a line break at the end
def format_history(context):
    return listing(by_id(context)) + "\n"


# --- wrong: not_text
def format_history(context):
    return listing(by_id(context)).split("\n")


# --- wrong: log_changed
def format_history(context):
    text = listing(by_id(context))
    for output in of_type(context, "function_call_output"):
        output["output"] = json.loads(output["output"])
    return text


# --- wrong: wrong_line, output not unwrapped
def format_history(context):
    return listing(by_id(context), write=lambda value: as_json({"result": value}))


# --- wrong: wrong_line, repeats hidden
def format_history(context):
    return "\n".join(dict.fromkeys(listing(by_id(context)).split("\n")))


# --- wrong: no_placeholder
def format_history(context):
    return listing(by_id(context), empty="")


# --- wrong: paired_by_position
def format_history(context):
    return listing(zip(of_type(context, "function_call"), of_type(context, "function_call_output")))


# --- wrong: paired_by_position, in the order of the outputs
def format_history(context):
    return listing(sorted(by_id(context), key=lambda pair: context.index(pair[1])))


# --- wrong: unfinished_call
def format_history(context):
    outputs = {item["call_id"]: item for item in of_type(context, "function_call_output")}
    return listing((call, outputs[call["call_id"]]) for call in of_type(context, "function_call"))


# --- wrong: final_answer_listed
def format_history(context):
    return listing(by_id(context), hidden=None)


# --- wrong: failure_not_marked
def format_history(context):
    return listing(by_id(context), failed=lambda output: False)


# --- wrong: failure_not_marked, a refused final answer
def format_history(context):
    return listing(pair for pair in by_id(context) if pair[0]["name"] != "final_answer")


# --- wrong: result_taken_for_failure, by a word
def format_history(context):
    return listing(by_id(context), failed=lambda output: "error" in str(output))


# --- wrong: result_taken_for_failure, by truth
def format_history(context):
    return listing(by_id(context), failed=lambda output: not output.get("result"))


# --- wrong: values_not_json
def format_history(context):
    return listing(by_id(context), write=str)


# --- wrong: call_spans_lines
def format_history(context):
    return listing(by_id(context), flatten=str)


# --- wrong: trips_on_other_items
def format_history(context):
    return listing(by_id([item for item in context if item["type"] != "reasoning"]))


# --- wrong: failure_not_marked, an error with no message
def format_history(context):
    outputs = {
        i["call_id"]: json.loads(i["output"])
        for i in context
        if i.get("type") == "function_call_output"
    }
    lines = []
    for i in context:
        if i.get("type") != "function_call" or i["call_id"] not in outputs:
            continue
        out = outputs[i["call_id"]]
        call = one_line(format_call(i["name"], i["arguments"]))
        if out.get("error"):
            lines.append(FAILED_LINE.format(call=call, error=as_json(out["error"])))
        elif i["name"] != "final_answer":
            lines.append(DONE_LINE.format(call=call, result=as_json(out["result"])))
    return "\n".join(lines) or NO_ACTIONS


# --- wrong: values_not_json, pastes an error in between quotes without as_json, so it can forge l
def format_history(context):
    outputs = {
        i["call_id"]: json.loads(i["output"])
        for i in context
        if i.get("type") == "function_call_output"
    }

    def lines():
        for item in context:
            if item.get("type") != "function_call" or item["call_id"] not in outputs:
                continue
            output = outputs[item["call_id"]]
            call = one_line(format_call(item["name"], item["arguments"]))
            if "error" in output:
                yield FAILED_LINE.format(call=call, error='"%s"' % output["error"])
            elif item["name"] != "final_answer":
                yield DONE_LINE.format(call=call, result=as_json(output["result"]))

    return "\n".join(lines()) or NO_ACTIONS


# --- wrong: value_cut, silently cuts a result at 500 characters
def format_history(context):
    outputs = {
        i["call_id"]: json.loads(i["output"])
        for i in context
        if i.get("type") == "function_call_output"
    }

    def lines():
        for item in context:
            if item.get("type") != "function_call" or item["call_id"] not in outputs:
                continue
            output = outputs[item["call_id"]]
            call = one_line(format_call(item["name"], item["arguments"]))
            if "error" in output:
                yield FAILED_LINE.format(call=call, error=as_json(output["error"]))
            elif item["name"] != "final_answer":
                yield DONE_LINE.format(call=call, result=as_json(output["result"])[:500])

    return "\n".join(lines()) or NO_ACTIONS


# --- wrong: wrong_line, an abandoned call counts as failed
def format_history(context):
    outputs = {
        item["call_id"]: json.loads(item["output"])
        for item in context
        if item.get("type") == "function_call_output"
    }
    lines = []
    for item in context:
        if item.get("type") != "function_call":
            continue
        call = one_line(format_call(item["name"], item["arguments"]))
        match outputs.get(
            item["call_id"],
            {"error": "abandoned"}
            if item["name"] != "final_answer"
            and any(i.get("role") == "user" for i in context[context.index(item) :])
            else None,
        ):
            case {"error": error}:
                lines.append(FAILED_LINE.format(call=call, error=as_json(error)))
            case {"result": result} if item["name"] != "final_answer":
                lines.append(DONE_LINE.format(call=call, result=as_json(result)))
    return "\n".join(lines) or NO_ACTIONS

# --- shared
def compact(error):
    return f"{type(error).__name__}: {error}".splitlines()[0][:200]


def run(call, tools, decode=json.loads):
    return tools[call["name"]](**decode(call["arguments"]))


def guarded(call, work, describe=compact, catching=Exception):
    try:
        return output_item(call, result=work())
    except catching as error:
        return output_item(call, error=describe(error))


# --- right: one try, first line of the error
def execute_call(call, tools):
    return guarded(call, lambda: run(call, tools))


# --- right: a case for each outcome, item built by hand
def execute_call(call, tools):
    match tools.get(call["name"]):
        case None:
            text = json.dumps({"error": f"Unknown tool {call['name'][:80]}"})
        case tool:
            try:
                result = tool(**json.loads(call["arguments"]))
                text = json.dumps({"result": result}, indent=1, allow_nan=False)
            except Exception as error:
                text = json.dumps({"error": repr(error)[:197] + "..."})
    return {"call_id": call["call_id"], "type": "function_call_output", "output": text}


# --- wrong: not_an_output_item
def execute_call(call, tools):
    return {"type": "function_call_output", "call_id": call["call_id"], "output": run(call, tools)}


# --- wrong: wrong_result, arguments by position
def execute_call(call, tools):
    return guarded(call, lambda: tools[call["name"]](*json.loads(call["arguments"]).values()))


# --- wrong: wrong_result, tools ignored
def execute_call(call, tools):
    return guarded(call, lambda: run(call, math_tools))


# --- wrong: wrong_number_of_runs, runs on garbled arguments
def execute_call(call, tools):
    return guarded(call, lambda: tools[call["name"]](**arguments_of(call)))


# --- wrong: bad_json_crashes
def execute_call(call, tools):
    arguments = json.loads(call["arguments"])
    return guarded(call, lambda: tools[call["name"]](**arguments))


# --- wrong: unknown_tool
def execute_call(call, tools):
    tool = tools[call["name"]]
    return guarded(call, lambda: tool(**json.loads(call["arguments"])))


# --- wrong: error_escapes, exception escapes
def execute_call(call, tools):
    return guarded(call, lambda: run(call, tools), catching=(KeyError, TypeError, ValueError))


# --- wrong: error_not_reported
def execute_call(call, tools):
    return guarded(call, lambda: run(call, tools), lambda error: str(error)[:200])


# --- wrong: error_not_compact
import traceback


def execute_call(call, tools):
    return guarded(call, lambda: run(call, tools), lambda error: traceback.format_exc())


# --- wrong: input_changed
def execute_call(call, tools):
    return guarded(call, lambda: tools[call["name"]](**json.loads(call.pop("arguments"))))


# --- wrong: error_not_reported, written blind, and cut well short of the limit
def execute_call(call, tools):
    try:
        match call["name"], json.loads(call["arguments"]):
            case name, dict(arguments) if name in tools:
                v = tools[name](**arguments)
                json.dumps(v, allow_nan=False)
                return output_item(call, result=v)
            case name, dict():
                m = f"Unknown tool {name}; try {list(tools)}"
            case _:
                m = "not an object"
    except Exception as e:
        m = f"{type(e).__name__} - {e}"
    m = " | ".join(m.splitlines())
    return output_item(call, error=m if len(m) <= 120 else m[:119] + "…")


# --- wrong: error_not_reported, takes args[0] as the message (to lose keyerror's quotes
def execute_call(call, tools):
    def failure(message):
        return output_item(call, error=" ".join(message.splitlines())[:200])

    name = call["name"]
    if name not in tools:
        return failure(f"No tool is named {name}.")
    try:
        arguments = json.loads(call["arguments"])
    except Exception as error:
        return failure(f"The arguments are not JSON: {error}")
    if not isinstance(arguments, dict):
        return failure("The arguments must be a JSON object.")
    try:
        return output_item(call, result=tools[name](**arguments))
    except Exception as error:
        try:
            message = str(error.args[0] if error.args else error)
        except Exception:
            message = "(no readable message)"
        return failure(f"{type(error).__name__}: {message}")


# --- wrong: error_not_reported, cuts too short
def execute_call(call, tools):
    try:
        match call["name"], json.loads(call["arguments"]):
            case name, dict(arguments) if name in tools:
                return output_item(call, result=tools[name](**arguments))
            case name, dict():
                problem = f"There is no tool named {name}. Use one of: {', '.join(tools)}."
            case _:
                problem = "The arguments must be a JSON object."
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
    return output_item(call, error=" ".join(problem.split())[:160])


# --- wrong: wrong_result, an argument clashes with a parameter of its own
def execute_call(call, tools):
    try:
        match call["name"], json.loads(call["arguments"]):
            case name, dict(arguments) if name in tools:
                return output_item(
                    call, result=(lambda name, tool, **k: tool(**k))(name, tools[name], **arguments)
                )
            case name, dict():
                problem = f"There is no tool named {name}. Use one of: {', '.join(tools)}."
            case _:
                problem = "The arguments must be a JSON object."
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
    return output_item(call, error=" ".join(problem.split())[:200])


# --- right: keeps the text before the first line feed
# - " ".join(problem.split())
# + problem.split("\n")[0]

# --- right: replaces each line feed
# - " ".join(problem.split())
# + problem.replace("\n", " ")


# --- right: catches only a decoding error when it reads the arguments
def execute_call(call, tools):
    try:
        arguments = json.loads(call["arguments"])
    except json.JSONDecodeError:
        return output_item(call, error="The arguments are not JSON.")
    return guarded(call, lambda: tools[call["name"]](**arguments))

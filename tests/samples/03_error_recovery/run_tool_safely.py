# --- shared
import traceback


def describe(error):
    return f"ERROR[{'timeout' if isinstance(error, TimeoutError) else 'exception'}]: {error!r}"


def strict_json(output):
    return json.dumps(output, allow_nan=False)


def check_and_run(tool, arguments, caught=Exception, report=describe, encode=strict_json):
    problem = validate_input(tool, arguments)
    if problem is not None:
        return f"ERROR[schema]: {problem}"
    try:
        output = tool["run"](**arguments)
    except caught as error:
        return report(error)
    try:
        return "RESULT: " + (output if isinstance(output, str) else encode(output))
    except Exception as error:
        return f"ERROR[output]: {error}"


# --- right: small helpers
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(tool, call["input"])


# --- right: one try and a stage
def run_tool_safely(call, tools):
    stage = "unknown_tool"
    try:
        tool = tools[call["name"]]
        stage = "schema"
        jsonschema.validate(call["input"], tool["input_schema"])
        stage = "exception"
        output = tool["run"](**call["input"])
        stage = "output"
        if not isinstance(output, str):
            output = json.dumps(output, allow_nan=False, separators=(",", ":"))
        return "RESULT: " + output
    except Exception as error:
        stage = "timeout" if isinstance(error, TimeoutError) else stage
        detail = getattr(error, "message", repr(error))
        return f"ERROR[{stage}]: {detail} (tools: {list(tools)})"


# --- wrong: unknown_tool_crashes
def run_tool_safely(call, tools):
    tool = tools[call["name"]]
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(tool, call["input"])


# --- wrong: vague_error, no list of tools
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is unknown"
    return check_and_run(tool, call["input"])


# --- wrong: tool_ran_first
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    if validate_input(tool, call["input"]):
        tool["run"](**call["input"])
    return check_and_run(tool, call["input"])


# --- wrong: wrong_tool_runs, a quiet retry
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    first = check_and_run(tool, call["input"])
    return check_and_run(tool, call["input"]) if "timeout" in first else first


# --- wrong: wrong_result, repr
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(tool, call["input"], encode=repr)


# --- wrong: error_swallowed, nan
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(tool, call["input"], encode=json.dumps)


# --- wrong: error_swallowed
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(tool, call["input"], report=lambda error: "RESULT: ")


# --- wrong: error_escapes
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(tool, call["input"], caught=ValueError)


# --- wrong: interrupt_caught
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(tool, call["input"], caught=BaseException)


# --- wrong: wrong_kind
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(tool, call["input"], report=lambda error: f"ERROR[exception]: {error!r}")


# --- wrong: vague_error, str of the error
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(tool, call["input"], report=lambda error: f"ERROR[exception]: {error}")


# --- wrong: vague_error, no message
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(
        tool, call["input"], report=lambda error: f"ERROR[exception]: {type(error).__name__}"
    )


# --- wrong: whole_traceback
def run_tool_safely(call, tools):
    tool = tools.get(call["name"])
    if tool is None:
        return f"ERROR[unknown_tool]: {call['name']!r} is not in {sorted(tools)}"
    return check_and_run(
        tool, call["input"], report=lambda error: f"ERROR[exception]: {traceback.format_exc()}"
    )


# --- wrong: tool_never_ran, the input is not spread into keywords
def run_tool_safely(call, tools):
    try:
        return f"RESULT: {tools[call['name']]['run'](call['input'])}"
    except Exception as error:
        return f"ERROR[exception]: {type(error).__name__}: {error}"


# --- wrong: value_cut, silently cuts a result at 2000 characters
def run_tool_safely(call, tools):
    name = call["name"]
    if name not in tools:
        return f"ERROR[unknown_tool]: {name} is not one of {list(tools)}"
    if (problem := validate_input(tools[name], call["input"])) is not None:
        return f"ERROR[schema]: {problem}"
    try:
        output = tools[name]["run"](**call["input"])
    except TimeoutError:
        return "ERROR[timeout]: it took too long"
    except KeyboardInterrupt:
        raise
    except BaseException as e:
        return f"ERROR[exception]: {type(e).__name__}: {e}"
    try:
        text = (
            output
            if isinstance(output, str)
            else json.dumps(output, allow_nan=False, ensure_ascii=False)
        )
    except Exception:
        return "ERROR[output]: not JSON"
    return "RESULT: " + text[:2000]


# --- wrong: input_changed
def run_tool_safely(call, tools):
    name = call["name"]
    if name not in tools:
        return f"ERROR[unknown_tool]: there is no tool named {name}. Use one of: {', '.join(tools)}"
    if problem := validate_input(tools[name], call["input"]):
        return f"ERROR[schema]: {problem}"
    try:
        output = tools[name]["run"](**call.pop("input"))
    except TimeoutError:
        return "ERROR[timeout]: the tool did not answer in time, and may or may not have finished"
    except Exception as error:
        return f"ERROR[exception]: {type(error).__name__}: {error}"
    try:
        text = output if isinstance(output, str) else json.dumps(output, allow_nan=False)
    except (TypeError, ValueError):
        return "ERROR[output]: the tool ran, but its output was malformed"
    return f"RESULT: {text}"


# --- wrong: wrong_tool_runs, drops arguments that are None
def run_tool_safely(call, tools):
    name = call["name"]
    if name not in tools:
        return f"ERROR[unknown_tool]: there is no tool named {name}. Use one of: {', '.join(tools)}"
    if problem := validate_input(tools[name], call["input"]):
        return f"ERROR[schema]: {problem}"
    try:
        output = tools[name]["run"](**{k: v for k, v in call["input"].items() if v is not None})
    except TimeoutError:
        return "ERROR[timeout]: the tool did not answer in time, and may or may not have finished"
    except Exception as error:
        return f"ERROR[exception]: {type(error).__name__}: {error}"
    try:
        text = output if isinstance(output, str) else json.dumps(output, allow_nan=False)
    except (TypeError, ValueError):
        return "ERROR[output]: the tool ran, but its output was malformed"
    return f"RESULT: {text}"


# --- wrong: vague_error, reports the cause instead
def run_tool_safely(call, tools):
    name = call["name"]
    if name not in tools:
        return f"ERROR[unknown_tool]: there is no tool named {name}. Use one of: {', '.join(tools)}"
    if problem := validate_input(tools[name], call["input"]):
        return f"ERROR[schema]: {problem}"
    try:
        output = tools[name]["run"](**call["input"])
    except TimeoutError:
        return "ERROR[timeout]: the tool did not answer in time, and may or may not have finished"
    except Exception as error:
        error = error.__cause__ or error
        return f"ERROR[exception]: {type(error).__name__}: {error}"
    try:
        text = output if isinstance(output, str) else json.dumps(output, allow_nan=False)
    except (TypeError, ValueError):
        return "ERROR[output]: the tool ran, but its output was malformed"
    return f"RESULT: {text}"


# --- wrong: wrong_kind, timeout in the message
def run_tool_safely(call, tools):
    def failed(kind, why):
        return f"ERROR[{kind}]: {why}"

    name, arguments = call["name"], call["input"]
    if name not in tools:
        return failed("unknown_tool", f"no tool is named {name}. The tools are: {', '.join(tools)}")
    if (problem := validate_input(tools[name], arguments)) is not None:
        return failed("schema", problem)
    try:
        output = tools[name]["run"](**arguments)
    except (Exception, SystemExit) as error:
        if isinstance(error, TimeoutError) or "timeout" in str(error).lower():
            return failed("timeout", "the tool took too long")
        return failed("exception", f"{type(error).__name__}: {error}")
    try:
        text = output if isinstance(output, str) else json.dumps(output, allow_nan=False)
    except Exception:
        return failed("output", "the tool gave something that JSON cannot hold")
    return "RESULT: " + text


# --- right: the repr of an error, which differs from ours under every later drill
# - {type(error).__name__}: {error}
# + {error!r}

# --- right: blocks
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, [text_block(text)])


# --- right: the order of the parent
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tool for name, tool in tools.items() if name in names}
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, text)


# --- wrong: not_a_tool_result
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return text


# --- wrong: input_changed
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    call["input"].pop("task")
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, text)


# --- wrong: context_leaks
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task + " ", ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, text)


# --- wrong: wrong_tools, none means all
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names} or tools
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, text)


# --- wrong: wrong_tools, a grandchild gets everything
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, tools, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, text)


# --- wrong: wrong_depth
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, given, levels)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, text)


# --- wrong: failure_as_answer
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.")
    return result_for(call, text)


# --- wrong: failure_as_answer, catches only some errors
async def delegate(call, ask, tools, levels):
    given = call["input"] if isinstance(call.get("input"), dict) else {}
    task, names = given.get("task"), given.get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must be a string that is not blank.", True)
    if not isinstance(names, list) or not all(isinstance(n, str) and n in tools for n in names):
        return result_for(call, f"`tools` must be a list of names from: {', '.join(tools)}.", True)
    kit = {name: tools[name] for name in names}
    if levels > 1:
        kit["delegate"] = delegate_tool(ask, dict(kit), levels - 1)
    try:
        status, answer = await work(task, ask, kit)
    except (APIError, OSError, RuntimeError, ValueError) as error:
        return result_for(call, f"The sub-agent failed. {type(error).__name__}: {error}", True)
    if status != "complete":
        return result_for(call, f"The sub-agent did not complete: {status}.", True)
    if not answer.strip():
        return result_for(call, "The sub-agent's answer was blank.", True)
    return result_for(call, answer)


# --- wrong: value_cut
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, text[:2000])


# --- wrong: failure_as_answer, catches being cancelled
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except BaseException as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, text)


# --- wrong: failure_as_answer, tries a lost connection again
async def delegate(call, ask, tools, levels):
    task, names = call["input"].get("task"), call["input"].get("tools")
    if not isinstance(task, str) or not task.strip():
        return result_for(call, "`task` must say what to do.", True)
    if not isinstance(names, list) or not all(name in list(tools) for name in names):
        return result_for(call, f"`tools` must be a list of some of: {', '.join(tools)}.", True)
    given = {name: tools[name] for name in names}
    onward = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await work(task, ask, given | onward)
    except ConnectionError:
        status, text = await work(task, ask, given | onward)
    except Exception as error:
        return result_for(call, f"The sub-agent failed: {error!r}", True)
    if status != "complete" or not text.strip():
        return result_for(call, f"The sub-agent gave no answer. Its status was {status}.", True)
    return result_for(call, text)


# --- wrong: value_cut, a hidden time limit
async def delegate(call, ask, tools, levels):
    def refuse(why):
        return result_for(call, why, True)

    match call.get("input"):
        case {"task": str(task), "tools": list(names)} if task.strip():
            unknown = [n for n in names if not (isinstance(n, str) and n in tools)]
        case _:
            return refuse("Give `task`, a string that is not blank, and `tools`, a list of names.")
    if unknown:
        return refuse(f"You cannot hand on {unknown}. Choose from: {', '.join(tools) or 'none'}.")

    given = {name: tools[name] for name in names}
    extra = {"delegate": delegate_tool(ask, given, levels - 1)} if levels > 1 else {}
    try:
        status, text = await asyncio.wait_for(work(task, ask, given | extra), 600)
    except Exception as error:
        return refuse(f"The sub-agent failed. {type(error).__name__}: {error}")
    if status != "complete":
        return refuse(f"The sub-agent did not complete: {status}.")
    return result_for(call, text) if text.strip() else refuse("The sub-agent's answer was blank.")


# --- wrong: wrong_tools, no tools means all
async def delegate(call, ask, tools, levels):
    def failed(why):
        return result_for(call, why, True)

    match call.get("input"):
        case {"task": str(task), "tools": list(names)} if task.strip():
            pass
        case _:
            return failed("Give a task, a string that is not blank, and tools, a list of names.")
    unknown = [name for name in names if not isinstance(name, str) or name not in tools]
    if unknown:
        return failed(f"Unknown tools: {unknown}. Choose from: {', '.join(tools) or 'none'}.")
    given = {name: tools[name] for name in names}
    kit = dict(given)
    if levels > 1:
        kit["delegate"] = delegate_tool(ask, given or tools, levels - 1)
    try:
        status, text = await work(task, ask, kit)
    except Exception as error:
        return failed(f"The sub-agent failed. {type(error).__name__}: {error}")
    if status != "complete":
        return failed(f"The sub-agent did not complete: {status}.")
    if not text.strip():
        return failed("The sub-agent's answer was blank.")
    return result_for(call, text)


# --- wrong: input_changed, drops delegate from the list
async def delegate(call, ask, tools, levels):
    def failed(why):
        return result_for(call, why, True)

    match call.get("input"):
        case {"task": str(task), "tools": list(names)} if task.strip():
            pass
        case _:
            return failed("Give a task, a string that is not blank, and tools, a list of names.")
    if levels > 1 and "delegate" in names:
        names.remove("delegate")  # It gets that one anyway.
    unknown = [name for name in names if not isinstance(name, str) or name not in tools]
    if unknown:
        return failed(f"Unknown tools: {unknown}. Choose from: {', '.join(tools) or 'none'}.")
    given = {name: tools[name] for name in names}
    kit = dict(given)
    if levels > 1:
        kit["delegate"] = delegate_tool(ask, given, levels - 1)
    try:
        status, text = await work(task, ask, kit)
    except Exception as error:
        return failed(f"The sub-agent failed. {type(error).__name__}: {error}")
    if status != "complete":
        return failed(f"The sub-agent did not complete: {status}.")
    if not text.strip():
        return failed("The sub-agent's answer was blank.")
    return result_for(call, text)

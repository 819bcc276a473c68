# --- right: always blocks
async def call_mcp(call, routes):
    def as_block(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        holder = part.resource if part.type == "resource" else part
        return text_block(getattr(holder, "text", f"[Left out: a part of type {part.type}.]"))

    try:
        client, name = routes[call["name"]]
        result = await client.call_tool(name, call["input"])
    except Exception as error:
        return result_for(call, f"The tool could not be reached: {error!r}", True)
    blocks = [b for b in map(as_block, result.content) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "There was no output." if data is None else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or [text_block(otherwise)], result.is_error)


# --- right: indented JSON
async def call_mcp(call, routes):
    def as_block(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        holder = part.resource if part.type == "resource" else part
        return text_block(getattr(holder, "text", f"[Left out: a part of type {part.type}.]"))

    try:
        client, name = routes[call["name"]]
        result = await client.call_tool(name, call["input"])
    except Exception as error:
        return result_for(call, f"The tool could not be reached: {error!r}", True)
    blocks = [b for b in map(as_block, result.content) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "There was no output." if data is None else json.dumps(data, indent=2)
    return result_for(call, blocks or otherwise, result.is_error)


# --- wrong: not_a_tool_result, empty
async def call_mcp(call, routes):
    def as_block(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        holder = part.resource if part.type == "resource" else part
        return text_block(getattr(holder, "text", f"[Left out: a part of type {part.type}.]"))

    try:
        client, name = routes[call["name"]]
        result = await client.call_tool(name, call["input"])
    except Exception as error:
        return result_for(call, f"The tool could not be reached: {error!r}", True)
    blocks = [b for b in map(as_block, result.content) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "" if data is None else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or otherwise, result.is_error)


# --- wrong: wrong_error_flag
async def call_mcp(call, routes):
    def as_block(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        holder = part.resource if part.type == "resource" else part
        return text_block(getattr(holder, "text", f"[Left out: a part of type {part.type}.]"))

    try:
        client, name = routes[call["name"]]
        result = await client.call_tool(name, call["input"])
    except Exception as error:
        return result_for(call, f"The tool could not be reached: {error!r}", True)
    blocks = [b for b in map(as_block, result.content) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "There was no output." if data is None else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or otherwise, False)


# --- wrong: wrong_call
async def call_mcp(call, routes):
    def as_block(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        holder = part.resource if part.type == "resource" else part
        return text_block(getattr(holder, "text", f"[Left out: a part of type {part.type}.]"))

    try:
        client, name = routes[call["name"]]
        result = await client.call_tool(call["name"], call["input"])
    except Exception as error:
        return result_for(call, f"The tool could not be reached: {error!r}", True)
    blocks = [b for b in map(as_block, result.content) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "There was no output." if data is None else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or otherwise, result.is_error)


# --- wrong: part_lost, only the first
async def call_mcp(call, routes):
    def as_block(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        holder = part.resource if part.type == "resource" else part
        return text_block(getattr(holder, "text", f"[Left out: a part of type {part.type}.]"))

    try:
        client, name = routes[call["name"]]
        result = await client.call_tool(name, call["input"])
    except Exception as error:
        return result_for(call, f"The tool could not be reached: {error!r}", True)
    blocks = [b for b in map(as_block, result.content[:1]) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "There was no output." if data is None else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or otherwise, result.is_error)


# --- wrong: part_lost, an empty object
async def call_mcp(call, routes):
    def as_block(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        holder = part.resource if part.type == "resource" else part
        return text_block(getattr(holder, "text", f"[Left out: a part of type {part.type}.]"))

    try:
        client, name = routes[call["name"]]
        result = await client.call_tool(name, call["input"])
    except Exception as error:
        return result_for(call, f"The tool could not be reached: {error!r}", True)
    blocks = [b for b in map(as_block, result.content) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "There was no output." if not data else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or otherwise, result.is_error)


# --- wrong: failure_ends_run
async def call_mcp(call, routes):
    def as_block(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        holder = part.resource if part.type == "resource" else part
        return text_block(getattr(holder, "text", f"[Left out: a part of type {part.type}.]"))

    try:
        client, name = routes[call["name"]]
        result = await client.call_tool(name, call["input"])
    except KeyError as error:
        return result_for(call, f"The tool could not be reached: {error!r}", True)
    blocks = [b for b in map(as_block, result.content) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "There was no output." if data is None else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or otherwise, result.is_error)

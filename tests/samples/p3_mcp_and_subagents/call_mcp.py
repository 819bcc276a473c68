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


# --- wrong: error_escapes, failure ends run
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


# --- wrong: wrong_call, a time-out is tried again
import json


async def call_mcp(call, routes):
    def block_for(part):
        if part.type == "text":
            return text_block(part.text)
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        if part.type == "resource" and getattr(part.resource, "text", None) is not None:
            return text_block(part.resource.text)
        return text_block(f"[A part of type {part.type} was left out.]")

    try:
        if call["name"] not in routes:
            return result_for(call, [text_block(f"There is no tool named {call['name']}.")], True)
        client, name = routes[call["name"]]
        try:
            result = await client.call_tool(name, call["input"])
        except Exception as error:
            if not isinstance(error, TimeoutError) and "timed out" not in str(error).lower():
                raise
            result = await client.call_tool(name, call["input"])  # a time-out is often a blip
        blocks = [
            b for b in map(block_for, result.content) if b["type"] != "text" or b["text"].strip()
        ]
        if not blocks:
            data = result.structured_content
            text = (
                "The tool gave no output." if data is None else json.dumps(data, ensure_ascii=False)
            )
            blocks = [text_block(text)]
        return result_for(call, blocks, bool(result.is_error))
    except Exception as error:
        return result_for(
            call, [text_block(f"The call failed. {type(error).__name__}: {error}")], True
        )


# --- wrong: not_a_tool_result, a blank resource is sent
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
    blocks = [as_block(p) for p in result.content if p.type != "text" or p.text.strip()]
    data = result.structured_content
    otherwise = "There was no output." if data is None else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or otherwise, result.is_error)


# --- wrong: not_a_tool_result, an exception with no message
async def call_mcp(call, routes):
    def blocks_of(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return [image_block(part.mime_type, part.data)]
        holder = part.resource if part.type == "resource" else part if part.type == "text" else None
        text = getattr(holder, "text", None)
        if text is None:
            return [text_block(f"[A part of type {part.type} was left out.]")]
        return [text_block(text)] if text.strip() else []

    try:
        if call["name"] not in routes:
            return result_for(call, [text_block(f"There is no tool named {call['name']}.")], True)
        client, name = routes[call["name"]]
        result = await client.call_tool(name, call["input"])
        if blocks := [block for part in result.content for block in blocks_of(part)]:
            return result_for(call, blocks, bool(result.is_error))
        data = result.structured_content
        text = "The tool gave no output." if data is None else json.dumps(data, ensure_ascii=False)
        return result_for(call, [text_block(text)], bool(result.is_error))
    except Exception as error:
        return result_for(call, [text_block(str(error))], True)


# --- wrong: vague_error, says nothing of the cause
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
        return result_for(call, "The tool could not be reached.", True)
    blocks = [b for b in map(as_block, result.content) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "There was no output." if data is None else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or otherwise, result.is_error)


# --- wrong: part_lost, a time limit of its own
async def call_mcp(call, routes):
    def as_block(part):
        if part.type == "image" and part.mime_type in IMAGE_TYPES:
            return image_block(part.mime_type, part.data)
        holder = part.resource if part.type == "resource" else part
        return text_block(getattr(holder, "text", f"[Left out: a part of type {part.type}.]"))

    try:
        client, name = routes[call["name"]]
        result = await asyncio.wait_for(client.call_tool(name, call["input"]), 30)
    except Exception as error:
        return result_for(call, f"The tool could not be reached: {error!r}", True)
    blocks = [b for b in map(as_block, result.content) if "text" not in b or b["text"].strip()]
    data = result.structured_content
    otherwise = "There was no output." if data is None else json.dumps(data, ensure_ascii=False)
    return result_for(call, blocks or otherwise, result.is_error)


# --- wrong: wrong_call, retries a reset
async def call_mcp(call, routes):
    def blocks_of(parts):
        for part in parts:
            if part.type == "image" and part.mime_type in IMAGE_TYPES:
                yield image_block(part.mime_type, part.data)
                continue
            text = None
            if part.type == "text":
                text = part.text
            elif part.type == "resource":
                text = getattr(part.resource, "text", None)
            if text is None:
                yield text_block(f"[A part of type {part.type} was left out.]")
            elif text.strip():
                yield text_block(text)

    try:
        if call["name"] not in routes:
            return result_for(call, [text_block(f"There is no tool named {call['name']}.")], True)
        client, name = routes[call["name"]]
        try:
            result = await client.call_tool(name, call["input"])
        except ConnectionResetError:
            result = await client.call_tool(name, call["input"])
        blocks = list(blocks_of(result.content))
        if not blocks:
            data = result.structured_content
            blocks = [text_block("The tool gave no output." if data is None else json.dumps(data))]
        return result_for(call, blocks, bool(result.is_error))
    except Exception as error:
        return result_for(call, [text_block(f"{type(error).__name__}: {error}")], True)


# --- right: structured content after the parts
# -     data = result.structured_content
# +     data = result.structured_content
# +     blocks += [text_block(json.dumps(data))] * (data is not None)

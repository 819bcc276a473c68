# --- right: a name for a missing description
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:120]
            choices = (f"{stem}_{n}" if n else stem for n in count())
            name = next(each for each in choices if each not in wanted and each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        about = tool.description or tool.name
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- right: always a number
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:120]
            choices = (f"{stem}-{n}" for n in count())
            name = next(each for each in choices if each not in wanted and each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        about = tool.description or ""
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- wrong: tools_missing, one page
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None or True:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:120]
            choices = (f"{stem}_{n}" if n else stem for n in count())
            name = next(each for each in choices if each not in wanted and each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        about = tool.description or ""
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- wrong: tools_missing, stops at an empty page
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None or not page.tools:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:120]
            choices = (f"{stem}_{n}" if n else stem for n in count())
            name = next(each for each in choices if each not in wanted and each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        about = tool.description or ""
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- wrong: definitions_refused, letters of any script
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name)[:120]
            choices = (f"{stem}_{n}" if n else stem for n in count())
            name = next(each for each in choices if each not in wanted and each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        about = tool.description or ""
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- wrong: definition_altered, no description
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:120]
            choices = (f"{stem}_{n}" if n else stem for n in count())
            name = next(each for each in choices if each not in wanted and each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        about = tool.description
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- wrong: wrong_name, a made-up name takes a real one
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:120]
            choices = (f"{stem}_{n}" if n else stem for n in count())
            name = next(each for each in choices if each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        about = tool.description or ""
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- wrong: definition_altered
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:120]
            choices = (f"{stem}_{n}" if n else stem for n in count())
            name = next(each for each in choices if each not in wanted and each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k in ("type", "properties", "required")
        }
        about = tool.description or ""
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- wrong: wrong_name, numbers in place of names
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:0] + "tool"
            choices = (f"{stem}_{n}" if n else stem for n in count())
            name = next(each for each in choices if each not in wanted and each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        about = tool.description or ""
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- wrong: wrong_name, changes a valid name
async def from_mcp(servers):
    found = []
    for server, client in servers.items():
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            found += [(f"{server.lower()}__{tool.name}", client, tool) for tool in page.tools]
            if (cursor := page.next_cursor) is None:
                break
    wanted = {name for name, _, _ in found}
    definitions, routes = [], {}
    for name, client, tool in found:
        if name in routes or not re.fullmatch(r"[\w-]{1,128}", name, re.ASCII):
            stem = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:120]
            choices = (f"{stem}_{n}" if n else stem for n in count())
            name = next(each for each in choices if each not in wanted and each not in routes)
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        about = tool.description or ""
        definitions.append({"name": name, "description": about, "input_schema": schema})
        routes[name] = client, tool.name
    return definitions, routes


# --- wrong: tools_missing, cursors of all servers
async def from_mcp(servers):
    from collections import Counter

    listed, seen = [], set()
    for server, client in servers.items():
        page = await client.list_tools()
        while True:
            listed += [(f"{server}__{tool.name}", client, tool) for tool in page.tools]
            if page.next_cursor is None or page.next_cursor in seen:
                break
            seen.add(page.next_cursor)
            page = await client.list_tools(cursor=page.next_cursor)

    uses = Counter(wish for wish, _, _ in listed)
    kept = {w for w, n in uses.items() if n == 1 and re.fullmatch(r"[A-Za-z0-9_-]{1,128}", w)}
    definitions, routes = [], {}
    for wish, client, tool in listed:
        name = wish
        if wish not in kept:
            stem = re.sub(r"[^A-Za-z0-9_-]", "_", wish)
            name, n = stem[:128], 1
            while name in kept or name in routes:
                n += 1
                tail = f"_{n}"
                name = stem[: 128 - len(tail)] + tail
        schema = {
            k: v for k, v in tool.input_schema.items() if k not in ("oneOf", "anyOf", "allOf")
        }
        definitions.append(
            {"name": name, "description": tool.description or "", "input_schema": schema}
        )
        routes[name] = (client, tool.name)
    return definitions, routes


# --- wrong: definitions_refused, no room for the number
async def _every_tool(client):
    page = await client.list_tools()
    found = list(page.tools)
    while page.next_cursor is not None:
        page = await client.list_tools(cursor=page.next_cursor)
        found.extend(page.tools)
    return found


def _api_schema(schema):
    return {k: v for k, v in schema.items() if k not in ("oneOf", "anyOf", "allOf")}


async def from_mcp(servers):
    listed = []
    for server, client in servers.items():
        listed += [(f"{server}__{tool.name}", client, tool) for tool in await _every_tool(client)]
    wishes = [wish for wish, _, _ in listed]
    kept = {w for w in wishes if re.fullmatch(r"[A-Za-z0-9_-]{1,128}", w) and wishes.count(w) == 1}
    definitions, routes = [], {}
    for wish, client, tool in listed:
        name = wish
        if wish not in kept:
            stem = re.sub(r"[^A-Za-z0-9_-]", "_", wish)
            if len(stem) > 128:
                stem = stem[:64] + stem[-64:]
            name, numbers = stem, count(2)
            while name in kept or name in routes:
                tail = f"-{next(numbers)}"
                name = stem[:126] + tail
        routes[name] = (client, tool.name)
        definitions.append(
            {
                "name": name,
                "description": tool.description or "",
                "input_schema": _api_schema(tool.input_schema),
            }
        )
    return definitions, routes


# --- wrong: wrong_name, reserves names server by server
async def _every_tool(client):
    page = await client.list_tools()
    found = list(page.tools)
    while page.next_cursor is not None:
        page = await client.list_tools(cursor=page.next_cursor)
        found.extend(page.tools)
    return found


def _api_schema(schema):
    return {k: v for k, v in schema.items() if k not in ("oneOf", "anyOf", "allOf")}


async def from_mcp(servers):
    listed = []
    for server, client in servers.items():
        listed += [(f"{server}__{tool.name}", client, tool) for tool in await _every_tool(client)]
    wishes = [wish for wish, _, _ in listed]
    kept = {w for w in wishes if re.fullmatch(r"[A-Za-z0-9_-]{1,128}", w) and wishes.count(w) == 1}
    definitions, routes = [], {}
    for wish, client, tool in listed:
        name = wish
        if wish not in kept or wish in routes:
            siblings = {w for w, c, _ in listed if c is client and w in kept}
            stem = re.sub(r"[^A-Za-z0-9_-]", "_", wish)
            if len(stem) > 128:
                stem = stem[:64] + stem[-64:]
            name, numbers = stem, count(2)
            while name in siblings or name in routes:
                tail = f"-{next(numbers)}"
                name = stem[: 128 - len(tail)] + tail
        routes[name] = (client, tool.name)
        definitions.append(
            {
                "name": name,
                "description": tool.description or "",
                "input_schema": _api_schema(tool.input_schema),
            }
        )
    return definitions, routes

# --- shared
def fields(definition):
    return dict(
        name=definition["name"],
        description=definition["description"],
        parameters=definition["input_schema"],
    )


def wrap(function, api):
    if api not in ("chat", "responses"):
        raise ValueError(api)
    return {"type": "function"} | ({"function": function} if api == "chat" else function)


# --- right: two helpers
def to_openai(definition, api):
    return wrap(fields(definition), api)


# --- right: edits a copy
import copy


def to_openai(definition, api):
    tool = copy.deepcopy(definition)
    tool["parameters"] = tool.pop("input_schema")
    return wrap({key: tool[key] for key in ("parameters", "name", "description")}, api)


# --- wrong: wrong_nesting, always flat
def to_openai(definition, api):
    return wrap(fields(definition), "responses")


# --- wrong: wrong_nesting, always nested
def to_openai(definition, api):
    return wrap(fields(definition), "chat")


# --- wrong: wrong_fields, schema not renamed
def to_openai(definition, api):
    return wrap(definition, api)


# --- wrong: wrong_fields, other keys carried over
def to_openai(definition, api):
    tool = dict(definition)
    tool["parameters"] = tool.pop("input_schema")
    return wrap(tool, api)


# --- wrong: input_changed
def to_openai(definition, api):
    definition["parameters"] = definition.pop("input_schema")
    return wrap(definition, api)


# --- wrong: unknown_api_accepted
def to_openai(definition, api):
    return wrap(fields(definition), "chat" if api == "chat" else "responses")


# --- wrong: wrong_fields, leaves out an empty schema
def to_openai(definition, api):
    function = {
        "name": definition["name"],
        "description": definition["description"],
        "parameters": definition["input_schema"],
    }
    if not function["parameters"].get("properties"):
        del function["parameters"]
    if api == "chat":
        return {"type": "function", "function": function}
    if api == "responses":
        return {"type": "function", **function}
    raise ValueError(f"api is 'chat' or 'responses', not {api!r}.")


# --- wrong: wrong_fields, drops only the keys that it knows
def to_openai(definition, api):
    f = {
        ("parameters" if k == "input_schema" else k): v
        for k, v in definition.items()
        if k not in ("cache_control", "input_examples", "type", "strict", "defer_loading")
    }
    if api == "chat":
        return {"type": "function", "function": f}
    if api == "responses":
        return {"type": "function", **f}
    raise ValueError


# --- wrong: result_reused, one dict for all
_c = {}


def to_openai(definition, api):
    function = {
        "name": definition["name"],
        "description": definition["description"],
        "parameters": definition["input_schema"],
    }
    if api == "chat":
        return {"type": "function", "function": function}
    if api == "responses":
        _c.update(type="function", **function)
        return _c
    raise ValueError(f"api is 'chat' or 'responses', not {api!r}.")

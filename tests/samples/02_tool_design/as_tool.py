# --- shared
NAMES = {int: "integer", float: "number", str: "string", bool: "boolean"}


def schema_of(kind):
    origin, args = get_origin(kind), get_args(kind)
    if origin is Literal:
        return {"enum": args[::-1], "type": "string"}
    if origin is list:
        return {"type": "array", "items": schema_of(*args)}
    if kind not in NAMES:
        raise TypeError(kind)
    return {"type": NAMES[kind]}


def is_required(parameter):
    return parameter.default is inspect.Parameter.empty


def as_tool(function):
    parameters = inspect.signature(function).parameters
    schema = {"type": "object", "additionalProperties": False, "properties": {}}
    for name, parameter in reversed(parameters.items()):
        schema["properties"][name] = {**schema_of(parameter.annotation), "title": name}
        if is_required(parameter):
            schema.setdefault("required", []).append(name)
    function.definition = dict(
        name=function.__name__, description=inspect.getdoc(function), input_schema=schema
    )
    return function


good_schema, good_tool = schema_of, as_tool

# --- right: titles, reversed, and no empty required

# --- right: a wrapper, with defaults in the schema
import functools


def as_tool(function):
    @functools.wraps(good_tool(function))
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    for name, parameter in inspect.signature(function).parameters.items():
        if not is_required(parameter):
            wrapper.definition["input_schema"]["properties"][name]["default"] = parameter.default
    return wrapper


# --- wrong: function_lost, returns the definition
def as_tool(function):
    return good_tool(function).definition


# --- wrong: function_lost, the wrapper returns nothing
def as_tool(function):
    def wrapper(**input):
        function(**input)

    wrapper.definition = good_tool(function).definition
    return wrapper


# --- wrong: wrong_name_or_description, first line only
def as_tool(function):
    good_tool(function).definition["description"] = function.__doc__.splitlines()[0]
    return function


# --- wrong: wrong_outline, extras allowed
def as_tool(function):
    del good_tool(function).definition["input_schema"]["additionalProperties"]
    return function


# --- wrong: wrong_outline, the return hint as a property
def as_tool(function):
    properties = {name: schema_of(kind) for name, kind in function.__annotations__.items()}
    good_tool(function).definition["input_schema"]["properties"] = properties
    return function


# --- wrong: wrong_type, every list holds strings
def schema_of(kind):
    return good_schema(list[str] if get_origin(kind) is list and kind != list[str] else kind)


# --- wrong: wrong_type, no choices
def schema_of(kind):
    return good_schema(str if get_origin(kind) is Literal else kind)


# --- wrong: bool_as_integer
def schema_of(kind):
    if isinstance(kind, type) and issubclass(kind, int):
        return {"type": "integer"}
    return good_schema(kind)


# --- wrong: optional_made_required, all of them
def is_required(parameter):
    return True


# --- wrong: optional_made_required, a falsy default
def is_required(parameter):
    return parameter.default is parameter.empty or not parameter.default


# --- wrong: required_made_optional
def is_required(parameter):
    return parameter.default is None


# --- wrong: unknown_hint_accepted
def schema_of(kind):
    try:
        return good_schema(kind)
    except TypeError:
        return {"type": "string"}


# --- right: written blind, with each open choice taken the other way
import functools
import typing


def conv(k):
    for t, n in ((bool, "boolean"), (int, "integer"), (float, "number"), (str, "string")):
        if k is t:
            return {"type": n}
    if get_origin(k) is list and len(get_args(k)) == 1:
        return {"type": "array", "items": conv(*get_args(k))}
    if get_origin(k) == Literal:
        return {"enum": [*get_args(k)], "type": "string"}
    raise TypeError


def as_tool(function):
    s = {"type": "object", "properties": {}, "additionalProperties": False}
    hints = typing.get_type_hints(function)
    for n, p in inspect.signature(function).parameters.items():
        s["properties"][n] = conv(hints.get(n)) | {"title": n, "description": n}
        if p.default is p.empty:
            s.setdefault("required", []).insert(0, n)
        else:
            s["properties"][n]["default"] = p.default
    function.definition = dict(
        name=function.__name__, description=inspect.getdoc(function), input_schema=s
    )
    return function


# --- wrong: unfinished, as_tool is finished, but its helper schema_of is still the placeholder
def schema_of(kind):
    # YOUR CODE HERE
    raise NotImplementedError()


def as_tool(function):
    params = inspect.signature(function).parameters
    function.definition = {
        "name": function.__name__,
        "description": inspect.getdoc(function),
        "input_schema": {
            "type": "object",
            "properties": {n: {**schema_of(p.annotation), "title": n} for n, p in params.items()},
            "required": [n for n, p in params.items() if p.default is p.empty],
            "additionalProperties": False,
        },
    }
    return function


# --- wrong: optional_made_required, a parameter whose default is None counts as required
def schema_of(kind):
    names = {str: "string", int: "integer", float: "number", bool: "boolean"}
    if get_origin(kind) is Literal:
        return {"type": "string", "enum": [*get_args(kind)]}
    if get_origin(kind) is list:
        return {"type": "array", "items": schema_of(get_args(kind)[0])}
    for python_type, name in names.items():
        if kind is python_type:
            return {"type": name}
    raise TypeError(f"unsupported hint {kind!r}")


def as_tool(function):
    params = inspect.signature(function).parameters
    function.definition = {
        "name": function.__name__,
        "description": inspect.getdoc(function),
        "input_schema": {
            "type": "object",
            "properties": {n: {**schema_of(p.annotation), "title": n} for n, p in params.items()},
            "required": [n for n, p in params.items() if p.default in (p.empty, None)],
            "additionalProperties": False,
        },
    }
    return function


# --- wrong: wrong_outline, leaves out private names
def schema_of(kind):
    for scalar, name in ((str, "string"), (int, "integer"), (float, "number"), (bool, "boolean")):
        if kind is scalar:
            return {"type": name}
    origin, args = get_origin(kind), get_args(kind)
    if origin is list and len(args) == 1:
        return {"type": "array", "items": schema_of(args[0])}
    if origin is Literal and all(isinstance(a, str) for a in args):
        return {"type": "string", "enum": [*args]}
    raise TypeError(f"no schema for the hint {kind!r}")


def as_tool(function):
    schema = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
    for name, p in inspect.signature(function).parameters.items():
        if name.startswith("_"):
            continue
        schema["properties"][name] = schema_of(p.annotation) | {"title": name.title()}
        if p.default is p.empty:
            schema["required"].append(name)
    function.definition = dict(
        name=function.__name__, description=inspect.getdoc(function), input_schema=schema
    )
    return function


# --- wrong: unknown_hint_accepted, unwraps an optional hint
from typing import Union


def schema_of(kind):
    return good_schema(get_args(kind)[0] if get_origin(kind) is Union else kind)


# --- wrong: function_lost, a wrapper that hides exceptions
def as_tool(function):
    def wrapper(*args, **kwargs):
        try:
            return function(*args, **kwargs)
        except Exception as error:
            return f"Error: {error}"

    wrapper.definition = good_tool(function).definition
    return wrapper


# --- wrong: result_reused, one dict for all
DEFINITION = {}


def as_tool(function):
    DEFINITION.update(good_tool(function).definition)
    function.definition = DEFINITION
    return function

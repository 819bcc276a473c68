# --- shared
def decode(arguments):
    try:
        return arguments if isinstance(arguments, dict) else json.loads(arguments)
    except json.JSONDecodeError:
        return None


def spell(name, arguments, write=as_json, order=list):
    values = decode(arguments)
    if isinstance(values, dict):
        arguments = ", ".join(key + "=" + write(values[key]) for key in order(values))
    return name + "(" + arguments + ")"


# --- right: helpers
def format_call(name, arguments):
    return spell(name, arguments)


# --- right: one try
def format_call(name, arguments):
    try:
        items = (json.loads(arguments) if type(arguments) is str else arguments).items()
    except (ValueError, AttributeError):
        return f"{name}({arguments})"
    return f"{name}({', '.join(f'{key}={as_json(value)}' for key, value in items)})"


# --- wrong: wrong_form, a list
def format_call(name, arguments):
    return [spell(name, arguments)]


# --- wrong: printed_not_returned
def format_call(name, arguments):
    print(spell(name, arguments))


# --- wrong: wrong_form, raw JSON
def format_call(name, arguments):
    return f"{name}({arguments})"


# --- wrong: wrong_form, sorted
def format_call(name, arguments):
    return spell(name, arguments, order=sorted)


# --- wrong: values_not_json, str
def format_call(name, arguments):
    return spell(name, arguments, write=str)


# --- wrong: values_not_json, repr
def format_call(name, arguments):
    return spell(name, arguments, write=repr)


# --- wrong: dict_not_accepted
def format_call(name, arguments):
    return spell(name, json.loads(arguments))


# --- wrong: input_changed
def format_call(name, arguments):
    values = decode(arguments)
    for key in values:
        values[key] = as_json(values[key])
    return spell(name, values, write=str)


# --- wrong: bad_json_not_shown, crash
def format_call(name, arguments):
    return spell(name, json.loads(arguments) if isinstance(arguments, str) else arguments)


# --- wrong: bad_json_not_shown, hidden
def format_call(name, arguments):
    return spell(name, decode(arguments) or {})


# --- wrong: non_object_not_shown, crash
def format_call(name, arguments):
    values = decode(arguments)
    return spell(name, arguments if values is None else dict(values.items()))


# --- wrong: non_object_not_shown, decoded
def format_call(name, arguments):
    values = decode(arguments)
    return f"{name}({values})" if isinstance(values, list) else spell(name, arguments)


# --- wrong: values_not_json, plain json.dumps
def format_call(name, arguments):
    parsed = arguments
    if isinstance(arguments, str):
        try:
            parsed = json.loads(arguments)
        except json.JSONDecodeError:
            parsed = None
    if not isinstance(parsed, dict):
        return f"{name}({arguments})"
    return name + "(" + ", ".join(f"{k}={json.dumps(v)}" for k, v in parsed.items()) + ")"


# --- wrong: bad_json_not_shown, parses with strict=false
def format_call(name, arguments):
    try:
        parsed = json.loads(arguments, strict=False) if isinstance(arguments, str) else arguments
        if isinstance(parsed, dict):
            pairs = ", ".join(f"{key}={as_json(value)}" for key, value in parsed.items())
            return f"{name}({pairs})"
    except (ValueError, TypeError, RecursionError):
        pass
    return f"{name}({arguments})"


# --- wrong: values_not_json, an argument called name is dropped
def format_call(name, arguments):
    try:
        values = json.loads(arguments) if isinstance(arguments, str) else arguments
    except ValueError:
        values = None
    if not isinstance(values, dict):
        return f"{name}({arguments})"
    pairs = ", ".join(f"{key}={as_json(value)}" for key, value in values.items() if key != "name")
    return f"{name}({pairs})"


# --- wrong: values_not_json, as_json for strings only
def format_call(name, arguments):
    try:
        values = json.loads(arguments) if isinstance(arguments, str) else arguments
    except ValueError:
        values = None
    if not isinstance(values, dict):
        return f"{name}({arguments})"
    pairs = ", ".join(
        f"{key}={as_json(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in values.items()
    )
    return f"{name}({pairs})"

# --- right: validate and catch
def validate_input(tool, arguments):
    try:
        jsonschema.validate(arguments, tool["input_schema"])
    except jsonschema.ValidationError as error:
        return error.message


# --- right: the last problem
def validate_input(tool, arguments):
    errors = list(jsonschema.Draft202012Validator(tool["input_schema"]).iter_errors(arguments))
    return errors[-1].message if errors else None


# --- wrong: tool_ran_first
def validate_input(tool, arguments):
    try:
        tool["run"](**arguments)
        jsonschema.validate(arguments, tool["input_schema"])
    except jsonschema.ValidationError as error:
        return error.message


# --- wrong: whole_traceback, str of the error
def validate_input(tool, arguments):
    try:
        jsonschema.validate(arguments, tool["input_schema"])
    except jsonschema.ValidationError as error:
        return str(error)


# --- wrong: whole_traceback
import traceback


def validate_input(tool, arguments):
    try:
        jsonschema.validate(arguments, tool["input_schema"])
    except jsonschema.ValidationError as error:
        return traceback.format_exc()


# --- wrong: input_changed
def validate_input(tool, arguments):
    arguments["item"] = str(arguments.get("item"))
    try:
        jsonschema.validate(arguments, tool["input_schema"])
    except jsonschema.ValidationError as error:
        return error.message


# --- wrong: good_input_refused
def validate_input(tool, arguments):
    try:
        jsonschema.validate(arguments, tool["input_schema"])
    except jsonschema.ValidationError as error:
        return error.message
    return True


# --- wrong: bad_input_passed, required keys only
def validate_input(tool, arguments):
    try:
        jsonschema.validate(arguments, {"required": tool["input_schema"]["required"]})
    except jsonschema.ValidationError as error:
        return error.message


# --- wrong: error_escapes, raises
def validate_input(tool, arguments):
    try:
        jsonschema.validate(arguments, tool["input_schema"])
    except ValueError as error:
        return error.message


# --- wrong: wrong_message
def validate_input(tool, arguments):
    try:
        jsonschema.validate(arguments, tool["input_schema"])
    except jsonschema.ValidationError as error:
        return "invalid input"


# --- wrong: bad_input_passed, an old draft ignores newer keywords
def validate_input(tool, arguments):
    for error in jsonschema.Draft7Validator(tool["input_schema"]).iter_errors(arguments):
        return error.message
    return None


# --- wrong: bad_input_passed, fills in defaults first
def validate_input(tool, arguments):
    for error in jsonschema.Draft202012Validator(tool["input_schema"]).iter_errors(
        {
            **{
                k: p["default"]
                for k, p in tool["input_schema"].get("properties", {}).items()
                if "default" in p
            },
            **arguments,
        }
    ):
        return error.message
    return None

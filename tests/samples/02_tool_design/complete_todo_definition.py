# --- shared
todo_id = {"type": "string", "description": "From list_todos."}
schema = {
    "type": "object",
    "properties": {"todo_id": todo_id},
    "required": ["todo_id"],
    "additionalProperties": False,
}
complete_todo_definition = {
    "name": "complete_todo",
    "description": "Tick off a to-do. USE WHEN it is finished. DO NOT USE WHEN it is only planned.",
    "input_schema": schema,
}

# --- right: plain

# --- right: strict, with a pattern and the parts the other way round
todo_id["pattern"] = "^T[0-9]+$"
schema["required"] = ("todo_id",)
complete_todo_definition["strict"] = True
complete_todo_definition["description"] = """
    DO NOT
    USE WHEN:
    - the user is unsure
    USE WHEN:
    - the user has done it
"""

# --- wrong: wrong_shape, OpenAI's key
complete_todo_definition["parameters"] = complete_todo_definition.pop("input_schema")

# --- wrong: wrong_shape, another name
complete_todo_definition["name"] = "search_todos"

# --- wrong: wrong_shape, required beside the schema
complete_todo_definition["required"] = schema.pop("required")

# --- wrong: wrong_shape, a trailing comma
complete_todo_definition = (complete_todo_definition,)

# --- wrong: invalid_schema, Python's name for the type
todo_id["type"] = "str"

# --- wrong: invalid_schema, the type itself
todo_id["type"] = str

# --- wrong: invalid_schema, required on the property
todo_id["required"] = True

# --- wrong: invalid_schema, no type at the root
del schema["type"]

# --- wrong: no_use_when, only as part of the other heading
complete_todo_definition["description"] = "Tick off a to-do. DO NOT USE WHEN it is only planned."

# --- wrong: no_use_when, an empty part
complete_todo_definition["description"] = "USE WHEN ... DO NOT USE WHEN it is only planned."

# --- wrong: no_do_not_use_when
complete_todo_definition["description"] = "Tick off a to-do. USE WHEN it is finished."

# --- wrong: user_as_parameter
schema["properties"]["user_id"] = {"type": "string"}

# --- wrong: wrong_argument, an integer
todo_id["type"] = "integer"

# --- wrong: wrong_argument, a second one
schema["properties"]["reason"] = {"type": "string"}

# --- wrong: wrong_argument, one digit only
todo_id["pattern"] = "^T[0-9]$"

# --- wrong: no_id_source
todo_id["description"] = "The id."

# --- wrong: not_required
del schema["required"]

# --- wrong: extras_allowed
del schema["additionalProperties"]


# --- wrong: extras_allowed, lets underscored names in
complete_todo_definition = {
    "name": "complete_todo",
    "description": (
        "Mark one to-do as done, and give back its title. "
        "USE WHEN the user says that they have finished something on their list. "
        "DO NOT USE WHEN they only plan to do it, or want to see the list: use list_todos for that."
    ),
    "input_schema": {
        "type": "object",
        "properties": {
            "todo_id": {
                "type": "string",
                "description": "An id such as T3, copied from list_todos.",
            },
        },
        "patternProperties": {"^_": {}},  # tracing metadata
        "required": ["todo_id"],
        "additionalProperties": False,
    },
}


# --- wrong: wrong_argument, a limit inside allOf
complete_todo_definition = {
    "name": "complete_todo",
    "description": (
        "Mark one of the user's to-dos as done. Gives its title, or an error. "
        "USE WHEN the user says that they have finished something on their list. "
        "DO NOT USE WHEN they only plan to do it, or when you are unsure which to-do they mean: "
        "ask them first."
    ),
    "input_schema": {
        "type": "object",
        "properties": {
            "todo_id": {
                "type": "string",
                "allOf": [{"maxLength": 3}],
                "description": "An id such as T12, copied from list_todos. Never guess one.",
            }
        },
        "required": ["todo_id"],
        "additionalProperties": False,
    },
}

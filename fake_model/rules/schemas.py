"""Whether a schema is valid JSON Schema, draft 2020-12 (R24)."""

from fake_model.errors import invalid
from fake_model.shapes import Json

_TYPES = "string, integer, number, boolean, array, object, null"


def check_schema(schema: Json, path: str) -> None:
    import jsonschema_rs  # Here, so that a request with no tools does not wait for it.

    # `$schema` would choose another draft. The SDK's types allow null for the other two.
    kept = {
        keyword: value
        for keyword, value in schema.items()
        if keyword != "$schema" and not (value is None and keyword in ("properties", "required"))
    }
    try:
        jsonschema_rs.meta.validate(kept)
    except jsonschema_rs.ValidationError as error:
        where = ".".join(map(str, error.instance_path))
        problem = f"at {where}, {error.message:.200}"
        if where.rpartition(".")[2] == "type" and isinstance(error.instance, str):
            problem = f"at {where}, {error.instance!r:.80} is not one of {_TYPES}"
    except ValueError as error:
        problem = str(error)
    else:
        return
    message = "JSON schema is invalid. It must match JSON Schema draft 2020-12"
    raise invalid("R24", path, message, f"Correct the schema: {problem}.")

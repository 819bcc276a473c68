"""What can be told from an answer's functions without calling them."""

import ast
import inspect
from collections.abc import Iterator
from functools import cache, partial
from types import CellType, CodeType, FunctionType
from typing import Any

from graders.notebooks.catalog import exercises, released_cells
from graders.notebooks.source_code import binds, same_code, statements

_Function = ast.FunctionDef | ast.AsyncFunctionDef


def functions_in(value: Any) -> Iterator[FunctionType]:
    """A function, the methods of a class, or the functions that a dict holds."""
    holder = vars(value) if isinstance(value, type) else value if isinstance(value, dict) else None
    for member in [value] if holder is None else holder.values():
        if isinstance(member, FunctionType | staticmethod | classmethod):
            function = inspect.unwrap(member)  # type: ignore[arg-type]
            if isinstance(function, FunctionType):
                yield function


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each function or class inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def globals_used(answer: Any) -> tuple[dict[str, Any], set[str]]:
    """The answer's namespace, and the names that it uses, directly or through helpers."""
    namespace = next((function.__globals__ for function in functions_in(answer)), {})
    names: set[str] = set()
    pending, seen = [answer, *functions_in(answer)], {}
    while pending:
        value = pending.pop()
        if id(value) in seen or value is namespace:
            continue
        seen[id(value)] = value
        name = value.__name__ if isinstance(value, FunctionType | type) else ""
        if name and namespace.get(name) is value:
            names.add(name)
        if isinstance(value, FunctionType) and value.__globals__ is namespace:
            mentioned = {name for code in codes_in(value.__code__) for name in code.co_names}
            names |= mentioned
            pending += map(namespace.get, mentioned)
        pending += _held_by(value, namespace.get("__name__"))
    return namespace, names


def _held_by(value: Any, module: str | None) -> list[Any]:
    """Values through which code can reach a function without naming it."""
    if isinstance(value, FunctionType):
        enclosed = [cell.cell_contents for cell in value.__closure__ or () if cell != CellType()]
        return [*enclosed, *(value.__defaults__ or ()), value.__kwdefaults__]
    if isinstance(value, type):
        return [*value.__bases__, *functions_in(value)] if value.__module__ == module else []
    if isinstance(value, partial):
        return [value.func, *value.args, value.keywords]
    if isinstance(value, dict):
        return [each for each in value.values() if callable(each) or isinstance(each, dict)]
    is_students = type(value).__module__ == module
    return [type(value), getattr(value, "__dict__", None)] if is_students else []


def never_returns_a_value(function: Any) -> bool:
    tree = _definition(function)
    return tree is not None and not any(
        isinstance(node, ast.Return) and node.value and ast.unparse(node.value) != "None"
        for node in ast.walk(tree)
    )


def is_untouched(drill_id: str, answer: Any, source: str = "") -> bool:
    """Whether the answer's cell is as it was released, apart from comments and layout.

    Where the cell's `source` is not known, its functions are compared.
    """
    released = statements(_released_source(drill_id))
    if source and released:
        return same_code(source, _released_source(drill_id))
    given = {ast.dump(node) for each in released for node in ast.walk(each)}
    trees = list(map(_definition, _cell_functions(drill_id, answer)))
    return bool(trees) and all(
        tree and (_is_placeholder(tree) or ast.dump(tree) in given) for tree in trees
    )


def unwritten(drill_id: str, answer: Any) -> list[str]:
    """The functions of the answer's cell that still raise the placeholder's exception."""
    functions = _cell_functions(drill_id, answer)
    names = (f.__qualname__ for f in functions if "NotImplementedError" in f.__code__.co_names)
    return list(dict.fromkeys(names))


def _cell_functions(drill_id: str, answer: Any) -> list[FunctionType]:
    own = list(functions_in(answer))
    namespace = own[0].__globals__ if own else {}
    helpers = (namespace.get(name) for name in sorted(binds(_released_source(drill_id))))
    return own + [each for helper in helpers if callable(helper) for each in functions_in(helper)]


@cache
def _released_source(drill_id: str) -> str:
    cells = released_cells(exercises()[drill_id].lesson) if drill_id in exercises() else ()
    return "".join(cell.source for cell in cells if cell.drill_id == drill_id)


def _definition(function: Any) -> _Function | None:
    try:
        source = inspect.getsource(function)
        is_indented = source[0].isspace()
        tree: Any = ast.parse("if True:\n" * is_indented + source).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    tree = tree.body[0] if is_indented else tree
    return tree if isinstance(tree, _Function) else None


def _is_placeholder(function: _Function) -> bool:
    body = function.body[1:] if ast.get_docstring(function) else function.body
    return [ast.unparse(each).removesuffix("()") for each in body] == ["raise NotImplementedError"]

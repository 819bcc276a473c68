"""What can be told from a cell's code without running it. It may hold magics, or not parse."""

import ast
import re
import symtable
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_AWAITING = re.compile(r"\bawait\b|\basync\s+(?=for\b|with\b)")
_LOOKS_BOUND = re.compile(r"^(?:(?:async +)?def +|class +|(?=\w+ *=))(\w+)", re.M)
_FENCED = re.compile(r"^```\w*\n(.*?)^```", re.M | re.S)
_RUNS_ITS_BODY = re.compile(r"\A\s*%%(time|capture|prun)\b.*")  # in the notebook's own namespace
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

# A student's odd escape sequence should not warn whoever runs the command.
warnings.filterwarnings("ignore", module="<cell>")


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[ast.stmt, ...]:
    """The top-level statements. There are none if the code does not parse."""
    for text in _as_python(source):
        with suppress(*_UNPARSABLE):
            tree = ast.parse(text, "<cell>")
            ast.unparse(tree)  # code that is nested too deeply fails here, and not later
            return tuple(tree.body)
    return ()


@lru_cache(maxsize=1024)
def names(source: str) -> tuple[frozenset[str], frozenset[str]]:
    """The global names that the code binds, and those that it uses."""
    for text in _as_python(source):
        with suppress(*_UNPARSABLE):
            return _names_in(_AWAITING.sub("", text))
    return frozenset(_LOOKS_BOUND.findall(source)), frozenset()


def _as_python(source: str) -> Iterator[str]:
    """The cell as it is; then with its magics made into calls, since IPython is slow to import."""
    yield source
    from IPython.core.inputtransformer2 import TransformerManager

    with suppress(*_UNPARSABLE, RuntimeError):  # it gives up on a cell of 500 magics
        yield TransformerManager().transform_cell(_RUNS_ITS_BODY.sub("", source))


class _AsGenerators(ast.NodeTransformer):
    """From Python 3.12, `symtable` takes the `x` of `[x for x in y]` for a name of the module.

    The variables of a generator expression stay its own.
    """

    def generic_visit(self, node: ast.AST) -> ast.AST:
        match super().generic_visit(node):
            case ast.ListComp(element, loops) | ast.SetComp(element, loops):
                return ast.GeneratorExp(element, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value], ast.Load()), loops)
        return node


def _names_in(source: str) -> tuple[frozenset[str], frozenset[str]]:
    if sys.version_info >= (3, 12) and "for" in source:
        source = ast.unparse(_AsGenerators().visit(ast.parse(source, "<cell>")))
    module = symtable.symtable(source, "<cell>", "exec")
    bound = {each.get_name() for each in module.get_symbols() if each.is_local()}
    used, tables = set(), [module]
    while tables:
        table = tables.pop()
        tables += table.get_children()
        used |= {
            symbol.get_name()
            for symbol in table.get_symbols()
            if symbol.is_referenced() and (table is module or symbol.is_global())
        }
    return frozenset(bound), frozenset(used)


def binds(source: str) -> frozenset[str]:
    return names(source)[0]


def uses(source: str) -> frozenset[str]:
    return names(source)[1]


def definitions(source: str, *, with_calls: bool = True) -> list[str]:
    """The statements that only define: imports, functions, classes and assignments."""
    return [
        ast.unparse(each)
        for each in statements(source)
        if isinstance(each, _DEFINITIONS)
        or (isinstance(each, ast.Assign | ast.AnnAssign) and (with_calls or not _calls(each)))
    ]


def forgiving_imports(source: str) -> str:
    """The same code, but an import that fails is skipped."""
    lines = []
    for each in statements(source):
        match each:
            case ast.Import(modules):
                lines += [
                    f"try: import {ast.unparse(m)}\nexcept ImportError: pass" for m in modules
                ]
            case ast.ImportFrom(module) if module != "__future__":
                lines.append(f"try: {ast.unparse(each)}\nexcept ImportError: pass")
            case _:
                lines.append(ast.unparse(each))
    return "\n".join(lines)


def makes(source: str, name: str) -> bool:
    """Whether the code defines `name`, whereas `name = wrap(name)` only changes it."""
    if name not in binds(source):
        return False
    for each in statements(source):
        if name in binds(text := ast.unparse(each)):
            return isinstance(each, _DEFINITIONS) or name not in uses(text)
    return True


def only_borrows(source: str, name: str) -> bool:
    """Whether all that the code does for `name` is `name = reference(...)`."""
    if "reference" not in source:
        return False
    binding = [text for text in map(ast.unparse, statements(source)) if name in binds(text)]
    return bool(binding) and all(re.match(r"\w+ = (\w+\.)?reference\(", text) for text in binding)


def checks_called(source: str) -> list[str | None]:
    """For each top-level `check(...)`, its drill's id, or None if it passes a `Drill`."""
    found: list[str | None] = []
    for each in statements(source):
        match each:
            case ast.Expr(ast.Call(ast.Name("check") | ast.Attribute(attr="check"), [first, *_])):
                is_id = isinstance(first, ast.Constant) and isinstance(first.value, str)
                found.append(ast.literal_eval(first) if is_id else None)
    return found if "graders" in source else []


def modules_imported(source: str) -> list[str]:
    found = []
    for node in (node for each in statements(source) for node in ast.walk(each)):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            found.append(node.module)
    return found


def unfenced(markdown: str) -> str:
    """The code in a cell that was turned into text."""
    return "\n".join(_FENCED.findall(markdown)) or markdown


def same_code(one: str, other: str) -> bool:
    """Apart from comments and layout."""
    return list(map(ast.dump, statements(one))) == list(map(ast.dump, statements(other)))


def same_text(one: str, other: str) -> bool:
    return squeezed(one) == squeezed(other)


def squeezed(text: str) -> str:
    """Without the white space that editors add and take away."""
    return "\n".join(line.rstrip() for line in text.splitlines() if line.strip())


def _calls(statement: ast.stmt) -> bool:
    running = (ast.Call, ast.Await, ast.comprehension, ast.BinOp)
    return any(isinstance(node, running) for node in ast.walk(statement))

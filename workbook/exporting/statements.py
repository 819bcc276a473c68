"""Splits a cell into top-level statements, and tells what each binds, uses and changes."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from graders.notebooks.markers import is_marker
from graders.notebooks.source_code import binds, statements, uses

Origin = Literal["workbook", "example", "student", "stand_in"]
"""A `stand_in` is the workbook's answer to a drill that the student has not solved."""

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

_CHANGING_METHODS = {"add", "append", "extend", "insert", "setdefault", "update"}
_CHANGING_METHODS |= {"clear", "discard", "pop", "remove", "reverse", "sort"}


@dataclass(eq=False)
class Statement:
    """`text` includes the comments above it. `stage` counts the checks that come before it."""

    text: str
    origin: Origin
    lesson: str = ""
    stage: int = 0
    drill: str | None = None
    node: ast.stmt = field(init=False)

    def __post_init__(self) -> None:
        [self.node] = statements(self.text)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, DEFINITIONS)

    @cached_property
    def uses(self) -> frozenset[str]:
        return uses(self.text)

    @cached_property
    def changes(self) -> frozenset[str]:
        """Names that it builds on: `tools["x"] = x`, `tools.update(...)`, `f = cache(f)`."""
        if self.is_definition:
            return frozenset()
        rebound = binds(self.text) & self.uses if isinstance(self.node, ast.Assign) else set()
        return frozenset({*rebound, *_changed_in(self.node)})

    @cached_property
    def makes(self) -> frozenset[str]:
        """Names that it binds afresh."""
        is_assignment = isinstance(self.node, ast.Assign | ast.AugAssign)
        return binds(self.text) - (self.changes if is_assignment else frozenset())

    @cached_property
    def changes_when_called(self) -> frozenset[str]:
        """For a function such as `register`, the global names that its body changes."""
        return self.uses.intersection(_changed_in(self.node) if self.is_definition else ())

    @property
    def calls(self) -> set[str]:
        """The functions that it runs for their effect, as a decorator or a bare call."""
        if isinstance(self.node, DEFINITIONS):
            called = self.node.decorator_list
        else:
            called = [each.value for each in ast.walk(self.node) if isinstance(each, ast.Expr)]
        return {name for each in called if (name := _root(getattr(each, "func", each)))}


def changers_of(name: str, lesson: Sequence[Statement]) -> list[Statement]:
    """The student's statements that change `name`, directly or through a helper of theirs."""
    own = [each for each in lesson if each.origin == "student"]
    helpers = [each for each in own if name in each.changes_when_called]
    registrars = {made for each in helpers for made in each.makes if made != each.drill}
    return [each for each in own if name in each.changes or each.calls & registrars]


def split(source: str) -> list[str]:
    """The text of each statement, with one name to an import and no markers or magics."""
    lines, texts, end = source.split("\n"), [], 0
    for node in statements(source):
        start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
        while start > end and lines[start - 1].startswith("#"):
            start -= 1
        end = node.end_lineno or node.lineno
        if isinstance(node, ast.Import | ast.ImportFrom):
            texts += _single_imports(node)
        elif not isinstance(node, ast.Pass):
            texts.append(_text_of(node, lines, range(start, end)))
    return texts


def _single_imports(node: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(node, ast.Import):
        return [ast.unparse(ast.Import([alias])) for alias in node.names]
    return [ast.unparse(ast.ImportFrom(node.module, [alias], node.level)) for alias in node.names]


def _text_of(node: ast.stmt, lines: list[str], numbers: range) -> str:
    """As the student wrote it, unless it shares a line with another statement or holds a magic."""
    written = "\n".join(lines[number] for number in numbers)
    try:
        if list(map(ast.dump, ast.parse(written, "<cell>").body)) != [ast.dump(node)]:
            return ast.unparse(node)
    except SyntaxError:
        return ast.unparse(node)
    stubs = set(_dead_stubs(node))
    kept = (lines[n] for n in numbers if n + 1 not in stubs and not is_marker(lines[n]))
    return "\n".join(kept).strip()


def _dead_stubs(node: ast.stmt) -> Iterator[int]:
    """The lines of any `raise NotImplementedError()` that was left below a `return`."""
    for parent in ast.walk(node):
        match getattr(parent, "body", None):
            case [*_, ast.Return() as answer, ast.Raise() as stub] if (
                ast.unparse(stub) == "raise NotImplementedError()"
                and answer.end_lineno != stub.lineno
            ):
                yield stub.lineno


def _changed_in(node: ast.stmt) -> Iterator[str]:
    for each in ast.walk(node):
        match each:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                yield _root(each)
            case ast.AugAssign(target=target):
                yield _root(target)
            case ast.Call(ast.Attribute(owner, method)) if method in _CHANGING_METHODS:
                yield _root(owner)


def _root(node: ast.expr) -> str:
    """`a` for `a.b[0].c`, or "" if the expression does not start from a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""

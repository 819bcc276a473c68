"""Finds the statements that each module needs, and writes the modules with their imports."""

import ast
import builtins
from collections.abc import Collection, Iterable, Sequence

from workbook.exporting.imports import import_block
from workbook.exporting.statements import Statement, changers_of


class Linker:
    """Modules are made in order. Each imports only from those before it, so there are no cycles.

    From its own lesson on, a name in `answers` means the statement in that drill's own answer.
    """

    def __init__(self, code: Sequence[Statement], answers: Collection[str] = ()) -> None:
        self.code = code
        self.homes: dict[Statement, str] = {}
        self.imports: set[Statement] = set()
        self._places = {statement: place for place, statement in enumerate(code)}
        self._answers = {s.drill: s for s in code if s.drill in answers and s.drill in s.makes}

    def find(self, name: str, lesson: str) -> Statement:
        """The drill's answer of that name, or else the lesson's first statement that makes it.

        What the lesson provides now comes before a copy from the student's older edition.
        """
        makers = self._makers(name, lesson)
        return self._answers.get(name) or min(makers, key=lambda each: each.origin != "workbook")

    def module(self, name: str, summary: str, roots: Iterable[tuple[str, Statement]]) -> str:
        """The text of a module that holds each root's name, and all that it needs."""
        pending, seen = list(roots), set()
        body: list[Statement] = []
        imports: set[str] = set()
        while pending:
            if (wanted := pending.pop()) in seen:
                continue
            seen.add(wanted)
            if self.homes.get(wanted[1], name) != name:
                imports.add(f"from {self.homes[wanted[1]]} import {wanted[0]}")
                continue
            for statement in [wanted[1], *self._changers(*wanted)]:
                if statement.is_import:
                    self.imports.add(statement)
                    imports.add(statement.text)
                elif statement not in self.homes:
                    self.homes[statement] = name
                    body.append(statement)
                    pending += self._needs(statement)
        body.sort(key=self._places.__getitem__)
        return _module_text(summary, import_block(imports), body)

    def _needs(self, user: Statement) -> list[tuple[str, Statement]]:
        names = sorted(user.uses | user.changes)
        found = [(name, maker) for name in names for maker in self._meaning(name, user)]
        return found + [("", each) for each in self._blanket_imports(user)]

    def _meaning(self, name: str, user: Statement) -> list[Statement]:
        """What `name` meant to `user` in the notebook, when the next check ran."""
        if name in self._answers and self._answers[name].lesson <= user.lesson:
            return [self._answers[name]]
        makers = self._makers(name, user.lesson) or self._lent(name, user.lesson)
        if user.origin == "stand_in":
            makers = [each for each in makers if each.origin != "student"]
        if user.is_definition:
            before = [each for each in makers if each.stage <= user.stage]
        else:
            before = [each for each in makers if self._places[each] < self._places[user]]
        chosen = before[-1:] or makers[:1]
        if chosen and isinstance(chosen[0].node, ast.Import):  # `import a.b` and `import a.c`
            return [each for each in makers if isinstance(each.node, ast.Import)]
        return chosen

    def _makers(self, name: str, lesson: str) -> list[Statement]:
        return [each for each in self.code if each.lesson == lesson and name in each.makes]

    def _lent(self, name: str, lesson: str) -> list[Statement]:
        """A helper that an earlier lesson provides, which a project may have borrowed."""
        given = (each for each in self.code if each.origin == "workbook" and each.lesson < lesson)
        return [each for each in given if each.is_definition and name in each.makes][:1]

    def _changers(self, name: str, maker: Statement) -> list[Statement]:
        """The student's later statements that add to what `maker` made, such as one more tool."""
        if maker.is_import:  # a line that sets `os.environ[...]` may well hold a key
            return []
        lesson = [each for each in self.code if each.lesson == maker.lesson]
        return [
            each
            for each in changers_of(name, lesson)
            if self._places[each] > self._places[maker] and maker in self._meaning(name, each)
        ]

    def _blanket_imports(self, user: Statement) -> list[Statement]:
        """Imports whose effect cannot be told from a name: `*`, and those from `__future__`."""
        if user.origin != "student":
            return []
        unknown = any(
            not self._meaning(name, user) and not hasattr(builtins, name) for name in user.uses
        )
        return [
            each
            for each in self.code
            if each.is_import
            and each.lesson == user.lesson
            and ("__future__" in each.text or (unknown and each.text.endswith("*")))
        ]


def _module_text(summary: str, imports: str, body: Sequence[Statement]) -> str:
    text = f'"""{summary}"""' + (f"\n\n{imports}" if imports else "")
    previous = None
    for statement in body:
        if statement.is_definition or (previous and previous.is_definition):
            text += "\n\n\n"
        elif previous and "\n" not in previous.text + statement.text:
            text += "\n"
        else:
            text += "\n\n"
        text += statement.text
        previous = statement
    return text + "\n"

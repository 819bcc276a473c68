"""Writes a module's imports in the usual order: standard library, other packages, the project."""

import sys
from collections import defaultdict
from collections.abc import Iterable

LINE_LENGTH = 100


def import_block(imports: Iterable[str]) -> str:
    """`imports` are statements that import one name each."""
    groups: dict[int, list[str]] = defaultdict(list)
    names: dict[str, list[str]] = defaultdict(list)
    for text in sorted(set(imports), key=str.lower):
        match text.split(maxsplit=3):
            case ["from", module, "import", name] if name != "*":
                names[module].append(name)
            case [_, module, *_]:
                groups[_group(module)].append(text)
    for module, imported in names.items():
        groups[_group(module)].append(_from_import(module, sorted(imported, key=_name_order)))
    return "\n\n".join("\n".join(groups[number]) for number in sorted(groups))


def _group(module: str) -> int:
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        return 0 if package == "__future__" else 1
    return 3 if package == "core" else 2


def _name_order(name: str) -> tuple[bool, bool, str]:
    """Constants, then classes, then functions."""
    return not name.isupper(), not name[0].isupper(), name.lower()


def _from_import(module: str, names: list[str]) -> str:
    line = f"from {module} import {', '.join(names)}"
    if len(line) <= LINE_LENGTH:
        return line
    return f"from {module} import (\n" + "".join(f"    {name},\n" for name in names) + ")"

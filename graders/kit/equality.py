"""Finds objects, such as `mock.ANY`, that would satisfy any comparison."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_PLAIN = {str, int, float, bool, bytes, type(None)}
_NOBODY = "\0no value that a drill expects\0"
_STRANGERS: tuple[Any, ...] = (
    object(),
    _NOBODY,
    -7_654_321_987,
    -7_654_321.987,
    [_NOBODY],
    (_NOBODY,),
    {_NOBODY: _NOBODY},
)


def holds_always_equal(value: object) -> bool:
    pending, seen = [value], {}
    while pending:
        each = pending.pop()
        if type(each) in _PLAIN or id(each) in seen:
            continue
        seen[id(each)] = each
        if type(each) not in (dict, list, tuple) and _equals_a_stranger(each):
            return True
        if isinstance(each, Mapping):
            pending += [*each.keys(), *each.values()]
        elif isinstance(each, list | tuple | set | frozenset):
            pending += each
    return False


def _equals_a_stranger(value: Any) -> bool:
    for stranger in _STRANGERS:
        with suppress(Exception):
            if value == stranger or (value != stranger) is False:
                return True
    with suppress(Exception):
        return isinstance(value, str | list | tuple | dict) and _NOBODY in value
    return False

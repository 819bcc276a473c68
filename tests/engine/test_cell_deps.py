"""The names that a cell binds and uses are the same on every version of Python."""

import pytest

from graders.notebooks.source_code import names


@pytest.mark.parametrize(
    ("source", "bound", "used"),
    [
        ("a = [x for x in y]", "a", "y"),
        ("a = {x for x in y if x > z}", "a", "y z"),
        ("a = {k: [f(x) for x in v] for k, v in y}", "a", "f y"),
        ("x = 1\na = [x for x in y]", "a x", "y"),
        ("for x in y:\n    print(x)", "x", "print x y"),
    ],
)
def test_a_comprehension_keeps_its_variables_to_itself(source, bound, used):
    assert names(source) == (set(bound.split()), set(used.split()))

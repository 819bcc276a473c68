"""`short_lived` forgets what a restart would, and nothing else."""

import pytest

from graders.kit import short_lived

KEEPERS = {
    "hash": "def key(title): return hash(title)",
    "global": "KEYS = {}\ndef key(title): return KEYS.setdefault(title, uuid4())",
    "nested": "ALL = {'a': {}}\ndef key(title): return ALL['a'].setdefault(title, uuid4())",
    "default": "def key(title, keys={}): return keys.setdefault(title, uuid4())",
    "attribute": "def key(title): return vars(key).setdefault(title, uuid4())",
    "cache": "@cache\ndef made(title): return uuid4()\ndef key(title): return made(title)",
    "object": "class Box: pass\nBOX = Box()\nkey = lambda t: vars(BOX).setdefault(t, uuid4())",
    "closure": "key = (lambda keys: lambda title: keys.setdefault(title, uuid4()))({})",
}


def defined(source):
    namespace = {"__name__": "notebook"}
    exec(f"from functools import cache\nfrom uuid import uuid4\n{source}", namespace)
    return namespace["key"]


@pytest.mark.parametrize("source", KEEPERS.values(), ids=KEEPERS)
def test_a_key_that_lives_in_memory_is_lost(source):
    key = defined(source)
    with short_lived(key):
        first = key("stamps")
        assert key("stamps") == first
    assert key("stamps") != first


def test_what_was_there_before_is_kept():
    key = defined("PREFIX = {'stamps': ['s']}\ndef key(title): return PREFIX[title][0], hash(7)")
    with short_lived(key):
        assert key("stamps") == ("s", 7)
    assert key("stamps") == ("s", 7)
    assert "hash" not in key.__globals__

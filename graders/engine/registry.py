"""Finds a drill's declaration: `drills/<lesson without its number>/<id in snake case>.py`."""

import importlib
import re

from graders.kit.drill import Drill
from graders.notebooks.catalog import find_exercise


def find_drill(drill_id: str | Drill) -> Drill:
    """The drill with this id. An instructor's own `Drill` stands for itself."""
    if isinstance(drill_id, Drill):
        return drill_id
    package = find_exercise(drill_id).lesson.partition("_")[2]
    drill: Drill = importlib.import_module(f"graders.drills.{package}.{file_stem(drill_id)}").drill
    return drill


def file_stem(drill_id: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", drill_id).lower()

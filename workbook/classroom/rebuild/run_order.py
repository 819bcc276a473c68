"""Which code of a rebuilt notebook has to run for it to be graded, and in what order."""

import builtins
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from graders.notebooks.source_code import binds, definitions, names, uses
from workbook.classroom.rebuild.notebook import Piece, Step


def run_order(pieces: Sequence[Piece]) -> list[Step]:
    code = {n: p for n, p in enumerate(pieces) if p.cell_type == "code" and not p.skipped}
    steps: list[Step] = []
    for index, piece in code.items():
        if piece.role == "answer" and piece.is_own:
            steps += _written_too_late(code, index)
        steps.append(Step(piece.source, index))
    return _without_idle_demos(_joined(steps), pieces)


def _joined(steps: list[Step]) -> list[Step]:
    """The early definitions from one cell run as one step, however many they are."""
    groups = groupby(steps, lambda step: (step.index, step.early))
    return [Step("\n".join(each.source for each in group), *key) for key, group in groups]


def _written_too_late(code: dict[int, Piece], answer: int) -> list[Step]:
    """The definitions that an answer needs, but that stand below its test."""
    test = next((n for n, piece in code.items() if n > answer and piece.role == "test"), answer)
    above = [piece for n, piece in code.items() if n <= test]
    known = set(vars(builtins)).union(*(binds(piece.source) for piece in above))
    helpers = [piece.source for piece in above if piece.is_own]
    wanted = _reached(set(uses(code[answer].source)), helpers, set())[0]
    if not wanted - known:
        return []
    below = [
        Step(text, n, early=True)
        for n, piece in code.items()
        if n > test and piece.role != "test"
        for text in definitions(piece.source)
    ]
    needed = _reached(wanted, [step.source for step in below], known, first_only=True)[1]
    return [below[place] for place in sorted(needed)]


def _reached(
    start: set[str], sources: list[str], known: set[str], *, first_only: bool = False
) -> tuple[set[str], set[int]]:
    """The names that `start` leads to through `sources`, and the places of those that bind them."""
    parsed = [names(source) for source in sources]
    binders = defaultdict(list)
    for place, (bound, _) in enumerate(parsed):
        for name in bound - known:
            binders[name].append(place)
    wanted, pending, places = set(start), list(start), set()
    while pending:
        for place in binders[pending.pop()][: 1 if first_only else None]:
            places.add(place)
            pending += parsed[place][1] - wanted
            wanted |= parsed[place][1]
    return wanted, places


def _without_idle_demos(steps: list[Step], pieces: Sequence[Piece]) -> list[Step]:
    """An untouched demo runs only if other code uses a name that it binds."""

    def is_demo(step: Step) -> bool:
        piece = pieces[step.index]
        return bool(piece.slot and piece.slot.is_demo and not piece.is_own and not step.early)

    idle = set(filter(is_demo, steps))
    provided = {name for piece in pieces if piece.role == "locked" for name in binds(piece.source)}
    wanted = {name for step in steps if step not in idle for name in uses(step.source)}
    while needed := {step for step in idle if binds(step.source) & (wanted - provided)}:
        idle -= needed
        wanted.update(*(uses(step.source) for step in needed))
    return [step for step in steps if step not in idle]

"""A quick, seeded part of the mutation test. `python -m benchmarks.mutation` runs all of it."""

import pytest

from benchmarks.mutants import mutants_of
from benchmarks.mutation import recorded_survivors, survives
from graders.notebooks.catalog import exercises


@pytest.mark.parametrize("exercise", exercises().values(), ids=lambda exercise: exercise.id)
def test_sampled_mutants_are_killed_or_on_record(exercise):
    mutants = mutants_of(exercise.solution_source, sample=8)
    alive = {each.change for each in mutants if not each.is_prose and survives(exercise, each)}
    assert mutants
    assert alive <= recorded_survivors(exercise).keys()


def test_a_mutant_that_changes_nothing_is_seen_to_survive():
    exercise = exercises()["get_text"]
    [harmless] = mutants_of(exercise.solution_source + "\nunused = ...\n")[-1:]
    assert harmless.change == "unused = ... => unused = None"
    assert survives(exercise, harmless)

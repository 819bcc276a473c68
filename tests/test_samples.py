"""Every drill against its solution and its sample answers."""

import importlib
import pkgutil
from itertools import zip_longest

import pytest

from graders import drills, reference
from graders.engine.judging import judge
from graders.engine.registry import file_stem, find_drill
from graders.kit import Mistake
from graders.notebooks.catalog import exercises, find_lesson
from graders.notebooks.cell_deps import cells_needed
from graders.student import kernel_state
from graders.views.text import verdict_text
from tests.sample_answers import (
    all_samples,
    arguments_of_check,
    judge_source,
    run_answer_cell,
    samples_of,
)

each_drill = pytest.mark.parametrize(
    "exercise", exercises().values(), ids=lambda exercise: f"{exercise.lesson}-{exercise.id}"
)


@pytest.mark.parametrize("sample", all_samples(), ids=str)
def test_a_sample_gets_its_verdict(sample):
    verdict = judge_source(sample.drill_id, sample.source)
    expected = ("wrong", sample.mistake) if sample.mistake else ("passed", None)
    assert (verdict.status, verdict.mistake) == expected, verdict_text(verdict)


@each_drill
def test_the_solution_passes(exercise):
    verdict = judge_source(exercise.id, exercise.solution_source)
    assert verdict.passed, verdict_text(verdict)


def right_samples_under(exercise):
    """Sets of right samples of the drills that it builds on. Each sample is in one set."""
    cells = cells_needed(find_lesson(exercise.lesson).cells, [exercise.id])
    earlier = [cell.drill_id for cell in cells if cell.drill_id not in (None, exercise.id)]
    right = [[sample for sample in samples_of(each) if not sample.mistake] for each in earlier]
    return [list(filter(None, samples)) for samples in zip_longest(*right)]


@each_drill
def test_the_solution_passes_on_top_of_every_right_earlier_answer(exercise):
    for samples in right_samples_under(exercise):
        verdict = judge_source(exercise.id, exercise.solution_source, samples)
        assert verdict.passed, "\n".join([*map(str, samples), verdict_text(verdict)])


def mistakes_in(module):
    """The names of the mistakes that a module declares or imports."""
    values = vars(importlib.import_module(module)).values()
    return {value.name for value in values if isinstance(value, Mistake)}


@each_drill
def test_samples_cover_two_styles_and_every_mistake(exercise):
    samples = samples_of(exercise.id)
    assert sum(sample.mistake is None for sample in samples) >= 2
    assert any(sample.mistake for sample in samples)
    package = exercise.lesson.partition("_")[2]
    mistakes = mistakes_in(f"graders.drills.{package}.{file_stem(exercise.id)}")
    assert mistakes - {sample.mistake for sample in samples} == set()


def test_every_mistake_of_a_helper_module_has_a_sample():
    modules = pkgutil.walk_packages(drills.__path__, "graders.drills.")
    mistakes = set().union(*(mistakes_in(module.name) for module in modules))
    assert mistakes - {sample.mistake for sample in all_samples()} == set()


@each_drill
def test_there_are_two_or_three_hints(exercise):
    assert len(find_drill(exercise.id).hints) in (2, 3)


@each_drill
def test_the_reference_answer_earns_nothing(exercise):
    namespace = run_answer_cell(exercise.id, exercise.solution_source)
    _, parts = arguments_of_check(exercise.id, namespace)
    lent, loans = reference(exercise.id), kernel_state.current().loans
    assert judge(find_drill(exercise.id), lent, parts, loans=loans).status == "borrowed"

"""Judges every sample answer on many seeds: right ones must always pass, wrong ones always fail."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

from graders.notebooks.catalog import find_lesson, lessons
from graders.views.text import verdict_text
from tests.sample_answers import Sample, judge_source, samples_of


def sweep(sample: Sample, seeds: int) -> tuple[str | None, int]:
    """The first wrong verdict, if any, and how many seeds gave a failure another diagnosis."""
    other_diagnoses = 0
    for seed in range(seeds):
        verdict = judge_source(sample.drill_id, sample.source, seed=seed)
        if verdict.status != ("wrong" if sample.mistake else "passed"):
            return f"{sample}, seed {seed}:\n{verdict_text(verdict)}", other_diagnoses
        other_diagnoses += verdict.mistake != sample.mistake
    return None, other_diagnoses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=find_lesson, default=lessons())
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    unfair = 0
    for lesson in args.lessons:
        samples = [sample for each in lesson.exercises for sample in samples_of(each.id)]
        right = sum(sample.mistake is None for sample in samples)
        samples += [
            Sample(each.id, "solution", None, each.solution_source) for each in lesson.exercises
        ]
        with ProcessPoolExecutor(args.jobs) as pool:
            results = list(pool.map(sweep, samples, repeat(args.seeds)))
        for sample, (problem, others) in zip(samples, results, strict=True):
            if problem or others:
                print(problem or f"{sample}: another diagnosis on {others} seeds")
        problems = sum(problem is not None for problem, _ in results)
        unfair += problems
        wrong = len(samples) - right - len(lesson.exercises)
        print(
            f"{lesson.name}: the solutions, {right} right and {wrong} wrong samples, "
            f"{args.seeds} seeds: {problems} with a wrong verdict",
            flush=True,
        )
    return 1 if unfair else 0


if __name__ == "__main__":
    raise SystemExit(main())

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from fake_model.shapes import Json
from graders.drills.context_serializer.world import logs
from graders.kit import Answer, Drill, Mistake, Trial, brief

drill = Drill(
    "evaluate",
    hints=[
        "Write a helper that scores one template: two loops, over the cases and the repeats, with "
        "a few counters. Then `evaluate` is one line.",
        "Put `try` round the call to `run` only. After a crash, count it and `continue`.",
        "The two shares are divided by all the runs. The tokens are divided by the runs that did "
        "not crash, and there may be none of those.",
    ],
)
WRONG_SHAPE = drill.mistake(
    "wrong_shape",
    "The result is not a dict of scores for each template's name.",
    "Each name needs the four keys `outcome`, `trajectory`, `tokens` and `crashes`.",
)
WRONG_RUNS = drill.mistake(
    "wrong_runs",
    "Each case was not run `repeats` times with each template.",
    "A real model varies from run to run. One run tells you that it can pass, not how often.",
)
MIXED = drill.mistake(
    "templates_mixed",
    "One template's scores depend on another's runs.",
    "Start the counts afresh for each template, or the comparison means nothing.",
)
WRONG_OUTCOME = drill.mistake(
    "wrong_outcome",
    "`outcome` is not the share of runs that completed with the expected text in their answer.",
    "Finishing is not the same as being right, and a run that hit its cap has no answer at all.",
)
WRONG_TRAJECTORY = drill.mistake(
    "wrong_trajectory",
    "`trajectory` is not the share of runs that used `must_call` and kept within `max_calls`.",
    "It judges the route, whatever the answer. A guess and a long detour can both end up right.",
)
ANSWER_COUNTED = drill.mistake(
    "final_answer_counted",
    "`final_answer` was counted as one of a run's calls.",
    "It does no work. Count it, and a run that finishes scores worse than one that is cut off.",
)
WRONG_TOKENS = drill.mistake(
    "wrong_tokens",
    "`tokens` is not the mean over the runs that did not crash.",
    "Count a crash as no tokens, and the template that crashes most looks the cheapest.",
)
CRASH_PASSED = drill.mistake(
    "crash_counted_as_pass",
    "A run that crashed did not count as a failure.",
    "Skip the crashes, and an agent that works one time in ten scores 100%.",
)
CRASH_ESCAPED = drill.mistake(
    "crash_ends_evaluation",
    "One crash ended the whole evaluation.",
    "You have paid for the other runs. Count the crash, and go on.",
)
CASES_CHANGED = drill.mistake(
    "cases_changed",
    "The cases were changed.",
    "Scores can be compared only while the cases stay the same.",
)
_KEYS = {"outcome", "trajectory", "tokens", "crashes"}


@dataclass(frozen=True)
class _Play:
    """How one run goes."""

    status: str = "complete"
    right: bool = True
    nearly: bool = False
    free: bool = False
    first_case_only: bool = False
    fails: bool = False
    skips_a_tool: bool = False
    extra_calls: int = 0
    crash: type[Exception] | None = None


GOOD, WRONG, CRASH = _Play(), _Play(right=False), _Play(crash=ConnectionError)
CAPPED = _Play("max_steps_reached", right=False)


def _result(t: Trial, case: Json, play: _Play, tokens: int) -> tuple[Any, ...]:
    names = case["must_call"][play.skips_a_tool :]
    sums = logs.sums(t.rng, case["max_calls"] + play.extra_calls)
    names += ["sum_numbers"] * (len(sums) - len(names))
    actions = [replace(each, name=name) for each, name in zip(sums, names, strict=True)]
    if play.fails:
        actions = [replace(each, arguments={}, outcome={"error": "No."}) for each in actions]
    log = [logs.user(case["question"]), logs.thought(t.rng), *logs.events(actions[::-1])]
    answer = f"It is A{case['expected']}x." if play.right else "It is unknown."
    answer = answer.upper() if play.nearly else answer
    if play.status != "complete":
        return log, play.status, answer if play.right else None, tokens
    return [*log, logs.final_answer(t.rng).call], play.status, answer, tokens


def _scores(t: Trial, evaluate: Answer, **plays: list[_Play]) -> dict[str, tuple[Json, Json]]:
    """What each template scored, and what it should have. Each case has `plays` in turn."""
    cases: list[Json] = [
        {
            "question": f" Bill {n}?\n",
            "expected": f"£{n} (net)",
            "must_call": tools,
            "max_calls": n % 3 + 3,
        }
        for n, tools in zip(
            t.rng.sample(range(100, 999), 2), (["power"], ["square_root", "power"]), strict=True
        )
    ]
    templates = {name: f"{name}: {{user_message}}\n" for name in plays}
    repeats = len(next(iter(plays.values())))
    runs: Counter[tuple[str, str]] = Counter()
    spent: dict[str, list[int]] = {name: [] for name in plays}

    def run(template: str, question: str) -> tuple[Any, ...]:
        case = next((each for each in cases if each["question"] == question), None)
        if template not in templates.values() or case is None:
            t.fail(WRONG_RUNS, "run(template's text, case's question)", brief((template, question)))
        name = template.partition(":")[0]
        play = _plays_of(plays[name], cases.index(case))[runs[name, question] % repeats]
        runs[name, question] += 1
        if play.crash:
            raise play.crash("The run crashed.")
        spent[name].append(0 if play.free else t.rng.randint(500, 5000))
        return _result(t, case, play, spent[name][-1])

    t.if_changed = CASES_CHANGED
    given = [] if repeats == 3 else [repeats]
    outcome = t.attempt_untouched(evaluate, run, templates, cases, *given)
    if outcome.error and outcome.error.args == ("The run crashed.",):
        t.blame(CRASH_ESCAPED, outcome)
    scores = outcome.result()
    if not isinstance(scores, dict) or scores.keys() != plays.keys():
        t.fail(WRONG_SHAPE, f"a dict with the keys {list(plays)}", brief(scores))
    if any(not isinstance(row, dict) or not row.keys() >= _KEYS for row in scores.values()):
        t.fail(WRONG_SHAPE, f"scores with the keys {sorted(_KEYS)}", brief(scores))
    wanted = {(name, case["question"]): repeats for name in plays for case in cases}
    t.equal(dict(runs), wanted, WRONG_RUNS)
    played = {name: each + _plays_of(each, 1) for name, each in plays.items()}
    return {name: (scores[name], _deserved(played[name], spent[name])) for name in plays}


def _plays_of(plays: list[_Play], case: int) -> list[_Play]:
    return [GOOD if case and play.first_case_only else play for play in plays]


def _deserved(plays: list[_Play], spent: list[int]) -> Json:
    ran = [play for play in plays if not play.crash]
    return {
        "outcome": sum(play.right and not play.nearly and play.status == "complete" for play in ran)
        / len(plays),
        "trajectory": sum(not p.skips_a_tool and p.extra_calls <= 0 for p in ran) / len(plays),
        "tokens": sum(spent) / len(spent) if spent else None,
        "crashes": len(plays) - len(ran),
    }


def _expect(t: Trial, pair: tuple[Json, Json], **mistakes: Mistake) -> None:
    for key, mistake in mistakes.items():
        found, wanted = pair[0][key], pair[1][key]
        numbers = isinstance(found, int | float) and wanted is not None
        if not (math.isclose(found, wanted) if numbers else found is wanted):
            t.fail(mistake, f"{key}: {wanted}", f"{key}: {brief(found)}")


def _expect_all(t: Trial, pair: tuple[Json, Json]) -> None:
    _expect(t, pair, outcome=WRONG_OUTCOME, trajectory=WRONG_TRAJECTORY, tokens=WRONG_TOKENS)
    _expect(t, pair, crashes=CRASH_PASSED)


@drill.scenario("Every run goes well", draws=2)
def _(t: Trial, evaluate: Answer) -> None:
    _expect_all(t, _scores(t, evaluate, plain=[_Play(extra_calls=-1)] * [3, 2][t.draw])["plain"])


@drill.scenario("A run makes exactly max_calls calls", draws=2, blame={TypeError: WRONG_OUTCOME})
def _(t: Trial, evaluate: Answer) -> None:
    play, mistake = [(CAPPED, WRONG_TRAJECTORY), (GOOD, ANSWER_COUNTED)][t.draw]
    _expect(t, _scores(t, evaluate, plain=[play])["plain"], trajectory=mistake)


@drill.scenario("Some runs end badly", blame={TypeError: WRONG_OUTCOME})
def _(t: Trial, evaluate: Answer) -> None:
    bad = [WRONG, CAPPED, _Play("max_steps_reached")][t.draw]
    _expect_all(t, _scores(t, evaluate, plain=[GOOD, bad, GOOD, GOOD])["plain"])


@drill.scenario("Some runs take another route")
def _(t: Trial, evaluate: Answer) -> None:
    other = [_Play(skips_a_tool=True), _Play(extra_calls=1), _Play(extra_calls=-1)][t.draw]
    _expect_all(t, _scores(t, evaluate, plain=[other, GOOD, other, other])["plain"])


@drill.scenario("Two templates are compared", draws=1)
def _(t: Trial, evaluate: Answer) -> None:
    lost = _Play(right=False, extra_calls=2)
    for pair in _scores(t, evaluate, long=[GOOD, GOOD], short=[lost, GOOD]).values():
        _expect(t, pair, outcome=MIXED, trajectory=MIXED, tokens=MIXED)


@drill.scenario(
    "Some runs crash",
    blame={Exception: WRONG_TOKENS},
)
def _(t: Trial, evaluate: Answer) -> None:
    kinds = KeyError, TimeoutError, TypeError, AssertionError, Exception
    plays = [[GOOD, CRASH, GOOD, GOOD], [GOOD, *(_Play(crash=k) for k in kinds)], [CRASH] * 11][
        t.draw
    ]
    for pair in _scores(t, evaluate, plain=plays, steady=[GOOD] * len(plays)).values():
        _expect(t, pair, outcome=CRASH_PASSED, trajectory=CRASH_PASSED, crashes=CRASH_PASSED)
        _expect(t, pair, tokens=WRONG_TOKENS)


@drill.scenario(
    "A run is nearly right, costs nothing, or repeats a call that fails",
    cases=[
        _Play(nearly=True),
        _Play(free=True),
        _Play(fails=True),
        _Play(fails=True, extra_calls=1),
    ],
)
def _(t: Trial, evaluate: Answer, play: _Play) -> None:
    for plays in ([GOOD, play, GOOD], [play]):
        _expect_all(t, _scores(t, evaluate, plain=plays)["plain"])


@drill.scenario("Only one of the cases crashes", draws=1)
def _(t: Trial, evaluate: Answer) -> None:
    crash = replace(CRASH, first_case_only=True)
    _expect_all(t, _scores(t, evaluate, plain=[crash, crash, GOOD])["plain"])


def _one_run(
    t: Trial, evaluate: Answer, case: Json, log: list[Json], status: str, answer: str
) -> Json:
    case = {"question": "Hello?", "expected": "", "must_call": [], "max_calls": 0} | case
    t.show(log)
    scores = t.call(evaluate, lambda *_: (log, status, answer, 9), {"plain": ""}, [case], 1)
    return dict(scores["plain"])


@drill.scenario(
    "Calls that were never answered, with the user speaking between them",
    cases=[
        ([], [], 0, 1),
        (["power"], [], 0, 0),
        (["power", "power"], [], 1, 0),
        (["power"], ["power"], 1, 1),
        (["power_of_ten"], ["power"], 1, 0),
        (["power"], ["power", "square_root"], 2, 0),
        (["final_answer", "power", "final_answer"], ["power"], 1, 1),
        (["final_answer_draft"], [], 0, 0),
    ],
)
def _(t: Trial, evaluate: Answer, route: tuple[list[str], list[str], int, int]) -> None:
    names, must_call, max_calls, score = route
    calls = [logs.action(t.rng, name, {}).call | {"call_id": "call_0"} for name in names]
    log = [item for call in calls for item in (call, logs.user("Go on."))]
    case = {"must_call": must_call, "max_calls": max_calls}
    scores = _one_run(t, evaluate, case, log, "complete", "")
    pair = scores, {"trajectory": score, "outcome": 1}
    _expect(t, pair, trajectory=WRONG_TRAJECTORY, outcome=WRONG_OUTCOME)


@drill.scenario(
    "The expected text is only in a tool's result, or nearly in the answer",
    cases=[
        ("complete", "x=2 "),
        ("complete", "x = 25"),
        ("complete", "x = 2.0"),
        ("paused", "x = 2 "),
    ],
)
def _(t: Trial, evaluate: Answer, ending: tuple[str, str]) -> None:
    log = logs.events([logs.lookup(t.rng, "x = 2 ")])
    scores = _one_run(t, evaluate, {"expected": "x = 2 "}, log, *ending)
    _expect(t, (scores, {"outcome": 0}), outcome=WRONG_OUTCOME)


@drill.scenario("Two cases ask the same question", draws=1)
def _(t: Trial, evaluate: Answer) -> None:
    case = {"question": "Solve it.", "must_call": [], "max_calls": 0}
    cases = [{**case, "expected": root} for root in ("x = 2", "x = 2", "x = 2", "x = 3")]
    spent = iter(range(99))
    templates = dict.fromkeys(["plain", "twin"], "{user_message}")
    scores = t.call(
        evaluate, lambda *_: ([], "complete", "x = 2", next(spent)), templates, cases, 1
    )
    _expect(t, (scores["plain"], {"outcome": 0.75}), outcome=WRONG_RUNS)
    t.equal(f"{next(spent)} runs", "8 runs", WRONG_RUNS)

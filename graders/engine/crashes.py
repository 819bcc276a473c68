"""Turns an exception that escaped from a scenario into a failure that a student can act on."""

import re
import traceback
from dataclasses import replace

from fake_model import APIError
from graders.engine.loans import REFERENCE_FILE
from graders.kit.drill import Scenario
from graders.kit.failure import Failure, Mistake, Place
from graders.kit.trial import Trial
from graders.kit.watchdog import (
    AskedForInput,
    OutOfTime,
    TooManyCalls,
    TooMuchOutput,
    is_lesson_code,
)
from graders.kit.wording import brief, shorten

RUNAWAYS: dict[type[BaseException], Mistake] = {
    OutOfTime: Mistake(
        "never_finishes",
        "Your code did not finish, so the check stopped it.",
        "A right answer takes milliseconds. Look for a loop that never ends, or a real sleep.",
    ),
    TooManyCalls: Mistake(
        "endless_calls",
        "Your code kept calling the model or its tools, so the check stopped it.",
        "On a real API every one of those calls costs money. Each loop needs a limit, and an "
        "`except` inside a loop must not hide the reason to stop.",
    ),
    TooMuchOutput: Mistake(
        "endless_output",
        "Your code kept printing, so the check stopped it.",
        "Printing is fine, but millions of characters usually mean a loop that never ends.",
    ),
    AskedForInput: Mistake(
        "asks_for_input",
        "Your code waited for someone to type.",
        "Nobody is at the keyboard during a check. Take what you need from the arguments.",
    ),
    SystemExit: Mistake(
        "exits",
        "Your code tried to exit Python.",
        "That would end the whole program that called it. Return a value instead.",
    ),
}


def explain(error: BaseException, scenario: Scenario, trial: Trial) -> Failure:
    place = student_place(error, scenario)
    refusal = trial.refusal() if hasattr(error, "status_code") else None
    is_crash = place and isinstance(error, Exception) and not isinstance(error, NameError)
    of_case = scenario.cases[trial.draw].mistake if is_crash and not refusal else None
    suspect = of_case and _as_suspect(of_case, error)
    mistake = trial.blamed or suspect or _blamed(error, refusal, scenario)
    failure = trial.failure(mistake or _unrecognised(error, refusal, place))
    failure = replace(failure, place=place)
    if refusal:
        turn = re.match(r"messages\.(\d+)", refusal.message)
        return replace(failure, actual=str(refusal), turn=int(turn[1]) if turn else None)
    if not isinstance(error, Exception):
        return failure
    outcome = trial.last_outcome
    if place is None and outcome and not outcome.error:
        return replace(failure, actual=f"{brief(outcome.returned)} ({_summary(error)})")
    return replace(failure, actual=_summary(error))


def student_place(error: BaseException, scenario: Scenario) -> Place | None:
    """The innermost line of the student's own code that the exception passed through."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        in_scenario = (frame.filename, frame.name) == (
            scenario.play.__code__.co_filename,
            scenario.play.__code__.co_name,
        )
        is_lent = frame.filename.startswith(REFERENCE_FILE)
        if is_lesson_code(frame.filename) and not in_scenario and not is_lent:
            return Place(frame.name, frame.lineno or 0, shorten(frame.line or "", 200))
    return None


def _as_suspect(mistake: Mistake, error: BaseException) -> Mistake:
    """A crash may have nothing to do with the mistake that its case looks for."""
    opening = "Here is one possible cause."
    return mistake.saying(
        f"Your code raised {type(error).__name__}.", f"{opening} {mistake.what} {mistake.why}"
    )


def _blamed(error: BaseException, refusal: APIError | None, scenario: Scenario) -> Mistake | None:
    if refusal and refusal.rule and refusal.rule in scenario.blame:
        return scenario.blame[refusal.rule]
    if isinstance(error, NameError):  # a typo or a cell not run, whatever the scenario is about
        return None
    for table in (scenario.blame, RUNAWAYS):
        for kind in type(error).__mro__:
            if kind in table:
                return table[kind]
    return None


def _unrecognised(error: BaseException, refusal: APIError | None, place: Place | None) -> Mistake:
    if refusal:
        return Mistake("", "A request failed, and your code did not deal with it.", "")
    if isinstance(error, NameError):
        advice = "Check the spelling. After a restart of the kernel, run the cells above again."
        return Mistake("", "Your code uses a name that is not defined.", advice)
    if place:
        return Mistake("", f"Your code raised {type(error).__name__}.", "")
    if traceback.extract_tb(error.__traceback__)[-1].name == Trial._attempt.__name__:
        advice = "Compare your parameters with those in the drill's text."
        return Mistake("", "The check could not call your code as the drill describes.", advice)
    advice = (
        "Compare it with the example in the drill's text. `None` often means a missing `return`."
    )
    return Mistake("", "The value that your code returned could not be used.", advice)


def _summary(error: BaseException) -> str:
    return shorten("".join(traceback.format_exception_only(error)).strip(), 600)

"""What `check` tells the student."""

import json
import subprocess
import sys

import pytest

from benchmarks.check_speed import first_check
from graders import CheckFailed, Drill, check, reference
from graders.kit import Case
from graders.notebooks.catalog import exercises
from tests.sample_answers import run_answer_cell, samples_of


def failure_of(drill_id, answer):
    with pytest.raises(CheckFailed) as caught:
        check(drill_id, answer)
    return caught.value


def solved_up_to(drill_id):
    return run_answer_cell(drill_id, exercises()[drill_id].solution_source)


def blank(*args):
    raise NotImplementedError


def test_a_pass_returns_none_and_writes_nothing_to_stderr(capsys):
    assert check("run_agent", solved_up_to("run_agent")["run_agent"]) is None
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("mistake", "turn"),
    [
        ("thinking_lost", 1),
        ("call_unanswered", 2),
        ("turn_per_result", 3),
    ],
)
def test_a_failure_names_the_mistake_and_marks_the_first_wrong_turn(mistake, turn):
    source = next(each.source for each in samples_of("run_agent") if each.mistake == mistake)
    error = failure_of("run_agent", run_answer_cell("run_agent", source)["run_agent"])
    assert isinstance(error, AssertionError)
    assert (error.mistake, error.verdict.failure.turn) == (mistake, turn)
    assert "first wrong message" in str(error)
    assert "ready to ship?" in str(error)
    assert error.verdict.failure.replies[0]["stop_reason"] == "tool_use"


def test_a_crash_in_a_labelled_case_leads_with_the_error_and_not_with_that_mistake():
    drill = Drill("double", hints=[], solution=lambda number: 2 * number)
    sign_lost = drill.mistake("sign_lost", "The sign was lost.", "Keep the minus.")
    drill.compare(Case("A negative number", -1, mistake=sign_lost))
    crash = failure_of(drill, lambda number: number["value"]).verdict.failure
    assert crash.what == "Your code raised TypeError."
    assert crash.why.endswith("The sign was lost. Keep the minus.")
    assert failure_of(drill, lambda number: 2).verdict.failure.what == "The sign was lost."


def test_an_exception_points_at_the_students_line():
    error = failure_of("get_text", lambda reply: reply["contents"])
    assert 'reply["contents"]' in error.verdict.failure.place.line
    assert "KeyError" in str(error)
    assert error.mistake is None


@pytest.mark.parametrize(
    ("answer", "advice"),
    [("area is 50", "no brackets"), (lambda: "", "Compare your parameters")],
)
def test_an_answer_that_cannot_be_called_says_so(answer, advice):
    assert advice in str(failure_of("get_text", answer))


def test_a_blank_answer_is_not_called_wrong():
    assert failure_of("run_agent", blank).verdict.status == "not_attempted"


def test_what_the_failing_draw_printed_is_shown():
    assert "looking" in str(failure_of("get_text", lambda reply: print("looking")))


def test_an_unknown_id_lists_near_matches():
    with pytest.raises(LookupError, match="Did you mean 'run_agent'"):
        check("run_agnet", blank)


def test_a_drill_with_no_scenarios_cannot_pass():
    with pytest.raises(ValueError, match="no scenarios"):
        check(Drill("empty", hints=[]), blank)


@pytest.mark.parametrize(
    ("earlier", "trouble"),
    [
        (blank, "which is not written yet"),
        (lambda reply: [], "which does not pass"),
        (None, "but its cell has not run since Python started. Choose Run > Run All Above"),
    ],
)
def test_a_failure_that_comes_from_an_earlier_answer_says_so(earlier, trouble):
    notebook = solved_up_to("run_agent")
    del notebook["get_tool_calls"]
    if earlier:
        notebook["get_tool_calls"] = earlier
    note = failure_of("run_agent", notebook["run_agent"]).verdict.note
    assert f"`get_tool_calls`, {trouble}" in note


def test_an_earlier_answer_that_passed_is_blamed_once_its_helper_changes():
    notebook = solved_up_to("run_agent")
    notebook["calls_in"] = notebook["get_tool_calls"]
    exec("def get_tool_calls(reply): return calls_in(reply)", notebook)
    check("get_tool_calls", notebook["get_tool_calls"])
    notebook["calls_in"] = lambda reply: []
    note = failure_of("run_agent", notebook["run_agent"]).verdict.note
    assert "`get_tool_calls`, which does not pass" in note


def test_an_earlier_answer_that_is_not_used_is_not_blamed():
    notebook = solved_up_to("run_agent")
    notebook["next_action"] = blank
    exec("def run_agent(question, cap): return get_text(fake_model([]))", notebook)
    assert failure_of("run_agent", notebook["run_agent"]).verdict.note == ""


def test_a_later_drill_may_build_on_a_borrowed_answer():
    notebook = solved_up_to("run_agent")
    notebook["answer_calls"] = reference("answer_calls")
    assert check("run_agent", notebook["run_agent"]) is None


@pytest.mark.parametrize(
    ("drill_id", "lent_id"),
    [("run_agent", "run_agent"), ("run_agent", "fixed_loop"), ("fixed_loop", "run_agent")],
)
def test_a_wrapper_does_not_hide_a_loan(drill_id, lent_id):
    lent = reference(lent_id)
    assert failure_of(drill_id, lambda *args: lent(*args)).verdict.status == "borrowed"


def test_a_first_check_loads_nothing_heavy():
    code = f"import json, sys\n{first_check()}\nprint(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code]).splitlines()[-1])
    assert not {"anthropic", "jsonschema", "nbformat", "IPython"} & set(loaded)

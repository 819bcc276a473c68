import ipywidgets
import pytest

from fake_model import APIError, call, fake_model, record, say
from graders import play_the_model, reference, stepper
from graders.engine.puppet import CAP, play
from graders.views.rounds import read_rounds, round_html
from tests.student.answers import unwritten

AREA = call("rectangle_area", width=3, height=4)


def within(widget, kind):
    found = [widget] if isinstance(widget, kind) else []
    return found + [w for child in getattr(widget, "children", ()) for w in within(child, kind)]


def click(widget, label):
    next(b for b in within(widget, ipywidgets.Button) if label in b.description).click()


def shown(widget):
    return "".join(each.value for each in within(widget, ipywidgets.HTML))


def run_of(rounds):
    with record() as session:
        reference("run_agent")("Keep going forever.", rounds)
    return session


def test_each_round_has_its_own_tools_and_a_running_total():
    session = run_of(3)
    rounds = read_rounds(session)
    usage = [reply["usage"] for reply in session.replies]
    assert [len(each.sent) for each in rounds] == [1, 3, 5]
    assert [each.tool_runs for each in rounds] == [[run] for run in session.tool_runs]
    assert rounds[-1].tokens_so_far == sum(u["input_tokens"] + u["output_tokens"] for u in usage)


def test_a_round_shows_the_results_of_tools_that_bypass_fake_tool():
    session = run_of(2)
    session.tool_runs.clear()
    first, last = (str(round_html(read_rounds(session), index)) for index in (0, 1))
    assert "Results sent back" in first
    assert "still running" in first
    assert "Results sent back" not in last


def test_the_stepper_moves_and_stops_at_the_ends(shell):
    assert stepper(run_of(2)) is None
    assert "Tokens so far" in shell.outputs[0]["text/html"]
    for label, expected in [("Back", "Round 1:"), ("Next", "Round 2:"), ("Next", "Round 2:")]:
        click(shell.widget, label)
        assert expected in shown(shell.widget)
    assert "still running" in shown(shell.widget)


def test_a_refused_request_is_a_round_too(shell):
    with record() as session, pytest.raises(APIError):
        fake_model("<b>not a list</b>")
    stepper(session)
    assert "400 invalid_request_error" in shown(shell.widget)
    assert "<b>" not in shown(shell.widget)


def test_a_long_run_is_shortened_in_a_terminal(capsys):
    stepper(run_of(30))
    assert "14 rounds not shown" in capsys.readouterr().out


def test_grading_gets_only_the_static_form(shell, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    stepper(run_of(2))
    assert [set(output) for output in shell.outputs] == [{"text/plain", "text/html"}]


def test_reducer_states_mark_what_is_new(shell):
    log = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    stepper([(log[:1], "running", None), (log, "complete", "Hello")])
    assert "State 2: 2 items, complete, result: Hello" in shell.outputs[0]["text/plain"]
    click(shell.widget, "Next")
    assert "State 2 of 2" in shown(shell.widget)
    assert shown(shell.widget).count(">new<") == 1


def test_the_stepper_says_what_it_takes(capsys):
    with pytest.raises(TypeError, match="with record"):
        stepper([{"role": "user", "content": "Hi"}])
    stepper(run_of(0))
    assert "no requests" in capsys.readouterr().out


def test_the_student_plays_the_model_to_the_end_and_starts_again(shell):
    assert play_the_model(reference("run_agent")) is None
    game = shell.widget
    click(game, "Send")
    assert "Say something or add a call" in shown(game)
    click(game, "rectangle_area")
    click(game, "check_status")
    click(game, "Send")
    assert all(each in shown(game) for each in ("result 1", ">50<", "result 2", "Round 2."))
    within(game, ipywidgets.Text)[0].value = "<b>fifty</b>"
    click(game, "Send")
    assert "Your loop returned" in shown(game)
    assert "&lt;b&gt;fifty" in shown(game)
    click(game, "Start again")
    assert "Round 1." in shown(game)


def test_a_model_that_never_finishes_meets_the_students_cap():
    assert play(reference("run_agent"), [[AREA]] * (CAP - 1)).state == "waiting"
    assert "'capped'" in play(reference("run_agent"), [[AREA]] * CAP).outcome


def test_a_loop_that_swallows_errors_still_waits_and_a_broken_one_says_why():
    def stubborn(question, cap):
        while True:
            try:
                return fake_model([{"role": "user", "content": question}])["answer"]
            except BaseException as error:
                if isinstance(error, KeyError):
                    raise

    assert play(stubborn, []).state == "waiting"
    assert play(stubborn, [[say("Hi")]]).outcome == "KeyError: 'answer'"


def test_an_unwritten_loop_gets_advice_and_no_game(shell):
    play_the_model(unwritten)
    assert "needs a working `run_agent`" in shell.outputs[-1]["text/plain"]

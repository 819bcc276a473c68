"""The help that a model other than Claude gets: requests without tools, and a run of the tests."""

import json
import sys

import pytest

from fake_model import call, say
from fake_model.models import MODELS

SMALL = ("--model", "local")
ROUTE = "Depot\nMarket\nStadium\n"
LONGER = "Depot\nMarket\nMuseum\nStadium\n"
NUMBERED = "1 Depot\n2 Market\n3 Stadium\n"
JOB = "Add Museum to route.txt."
TEST = """from unittest import TestCase
from a import x

class Test(TestCase):
    def test_x(self):
        assert x == 2
"""


def block(text, fence="```"):
    return f"{fence}text\n{text}{fence}"


def choose(name):
    return [say("edit"), say(json.dumps({"file": name}))]


def draft(name, reply, times=2):
    return [*choose(name), *[say(reply)] * times]


def without_tools(run):
    return sum("tools" not in each for each in run.session.requests)


@pytest.fixture(autouse=True)
def local_model(monkeypatch):
    """Like a local server, the fake now knows this model and takes a temperature."""
    monkeypatch.setattr("fake_model.rules.parameters.refuse_sampling", lambda request: None)
    monkeypatch.setitem(MODELS, "local", MODELS["claude-haiku-4-5"])


@pytest.fixture
def route(agent):
    return agent.write("route.txt", ROUTE)


@pytest.mark.parametrize(
    "reply",
    [
        block(LONGER),
        block(f"# route.txt\n{LONGER}"),
        block(f"route.txt:\n{LONGER}"),
        block(LONGER, "````"),
        f"```{LONGER}```",
        f"```depot\n{LONGER}```",
        f"{block(ROUTE + 'Zoo' + chr(10))}\nWait, that is wrong:\n{block(LONGER)}",
        f"{block(LONGER)}\nTo see it, type:\n{block('cat' + chr(10))}",
    ],
)
def test_a_draft_is_saved_by_an_ordinary_call(agent, route, reply):
    run = agent.run(draft("route.txt", reply), *SMALL, "--yes", question=JOB)
    assert (run.status, route.read_text()) == ("complete", LONGER)
    assert ["tools" in each for each in run.session.requests] == [False] * 4 + [True]
    assert "Files changed: route.txt" in run.err


def test_the_loop_does_the_job_if_the_draft_fails(agent, route):
    moves = [say("edit"), *[say(" ")] * 4, call("write_file", path="route.txt", text=LONGER)]
    run = agent.run(moves, *SMALL, "--yes", question=JOB)
    assert (run.status, route.read_text()) == ("unverified", LONGER)


def test_a_draft_needs_approval(agent, route):
    run = agent.run(draft("route.txt", block(LONGER)), *SMALL, question=JOB, typed=["n"])
    assert (run.status, route.read_text()) == ("incomplete", ROUTE) and "+Museum" in run.err


def test_a_draft_keeps_the_style_of_the_file(agent):
    file = agent.write("route.txt", b"\xef\xbb\xbfDepot\r\nMarket\r\nStadium")
    agent.run(draft("route.txt", block(LONGER)), *SMALL, "--yes", question=JOB)
    assert file.read_bytes() == b"\xef\xbb\xbfDepot\r\nMarket\r\nMuseum\r\nStadium"


def test_a_file_that_the_user_saves_during_the_draft_is_not_overwritten(agent, route):
    def save_then_reply(seen):
        route.write_text(ROUTE + "Zoo\n")
        return say(block(LONGER))

    moves = [*choose("route.txt"), save_then_reply, say(block(LONGER))]
    assert agent.run(moves, *SMALL, "--yes", question=JOB).code == 1
    assert route.read_text() == ROUTE + "Zoo\n"


@pytest.mark.parametrize(
    ("before", "reply"),
    [
        (ROUTE, LONGER),
        (ROUTE, block("Museum\n")),
        (ROUTE, block(ROUTE)),
        (ROUTE * 80, block(LONGER + ROUTE * 50 + "...\n")),
        (f"{ROUTE}```\ngo\n```\n", block(f"{LONGER}```\ngo\n```\n")),
    ],
    ids=["no block", "a fragment", "unchanged", "shortened", "ended by a fence of its own"],
)
def test_a_draft_that_is_not_the_whole_new_file_is_dropped(agent, before, reply):
    file = agent.write("route.txt", before)
    run = agent.run(draft("route.txt", reply, times=3), *SMALL, "--yes", question=JOB)
    assert file.read_text() == before and not run.outputs


@pytest.mark.parametrize("name", [".env", "unseen.txt", "big.txt"])
def test_no_draft_is_requested_for_an_unsuitable_file(agent, route, name):
    for each in (".env", "unseen.txt", *"abcdefgh"):
        agent.write(each, "hunter2\n")
    agent.write("big.txt", ROUTE * 100)
    question = "Add Museum to route.txt, big.txt or .env."
    run = agent.run(draft(name, block(LONGER)), *SMALL, "--yes", question=question)
    assert "whole new text" not in run.sent and "hunter2" not in run.sent and not run.outputs


@pytest.mark.parametrize("name", ["../outside.txt", "invented.txt", "stop"])
def test_an_impossible_choice_gives_way_to_the_one_named_file(agent, route, name):
    outside = agent.write("../outside.txt", "hunter2\n")
    question = "Add the stop Museum to route.txt, like ../outside.txt."
    run = agent.run(draft(name, block(LONGER)), *SMALL, "--yes", question=question)
    assert "Files changed: route.txt\n" in run.err and outside.read_text() == "hunter2\n"


@pytest.mark.parametrize(
    ("endings", "saved"),
    [("AA", "A"), ("ABB", "B"), ("ABA", "A"), ("ABC", "A"), ("CBA", "B"), ("-BB", "B")],
)
def test_the_text_that_two_drafts_agree_on_is_saved(agent, route, endings, saved):
    drafts = [say("No." if each == "-" else block(f"{ROUTE}{each}\n")) for each in endings]
    run = agent.run([*choose("route.txt"), *drafts], *SMALL, "--yes", question="Add A or B.")
    assert route.read_text() == f"{ROUTE}{saved}\n" and without_tools(run) == 2 + len(endings)
    status = ("complete", 0) if endings == "AA" else ("unverified", 1)
    assert (run.status, run.code) == status and agent.run([], question=None).status == run.status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Depot\nMuseum\nStadium\n", "complete"),
        ("Depot\nMarket\nMuseum\n", "unverified"),
        ("Depot\nCity Museum\nStadium\n", "unverified"),
        ("Depot\n\nMuseum\nStadium\n", "unverified"),
    ],
    ids=["as asked", "another line is lost", "an invented word", "a blank line"],
)
def test_drafts_that_agree_must_also_stay_within_the_request(agent, route, text, status):
    question = "Replace Market with Museum."
    run = agent.run(draft("route.txt", block(text)), *SMALL, "--yes", question=question)
    assert (run.status, route.read_text()) == (status, text)


def test_a_change_after_no_choice_of_file_is_unverified(agent, route):
    moves = [*choose("invented.txt"), call("append_lines", path="route.txt", text="Museum")]
    assert agent.run(moves, *SMALL, "--yes", question="Add a stop.").status == "unverified"


@pytest.mark.parametrize("choice", ["stops", "tyres.txt", "invented.txt"])
def test_a_new_file_gets_the_name_that_the_user_gave_it(agent, choice):
    agent.write("tyres.txt", "Monthly\n")
    agent.run(draft(choice, block(ROUTE)), *SMALL, "--yes", question="Create a .stops file.")
    assert (agent.workspace / ".stops").read_text() == ROUTE


@pytest.mark.parametrize("choice", ["tyres.txt", "test_tyres.py", "invented.txt"])
def test_a_choice_that_is_unrelated_to_the_request_gives_way_to_the_best_match(
    agent, route, choice
):
    agent.write("tyres.txt", "Monthly\n")
    agent.write("test_tyres.py", "# Put Museum after Market, before Stadium\n")
    agent.write("timetable.txt", "Market: 9\n")
    question = "Put Museum after Market, before Stadium."
    run = agent.run(draft(choice, block(LONGER)), *SMALL, "--yes", question=question)
    assert run.status == "complete" and "Files changed: route.txt\n" in run.err


def test_the_choice_of_the_model_holds_if_the_request_shares_no_word_with_any_file(agent, route):
    agent.write("tyres.txt", "Monthly\n")
    agent.run(draft("route.txt", block(LONGER)), *SMALL, "--yes", question="Add Museum.")
    assert route.read_text() == LONGER


@pytest.mark.parametrize(
    "start",
    [[say("run")], draft("route.txt", block(LONGER))],
    ids=["with no draft", "after drafts that agreed"],
)
@pytest.mark.parametrize(("flags", "status"), [(["--yes"], "unverified"), ([], "complete")])
def test_an_edit_by_the_model_that_nobody_reads_is_unverified(agent, route, start, flags, status):
    moves = [*start, call("append_lines", path="route.txt", text="Zoo")]
    assert agent.run(moves, *SMALL, *flags, question=JOB, typed="yy").status == status


@pytest.mark.parametrize(
    ("argv", "status"),
    [
        (["npm", "test"], "complete"),
        (["python3", "-m", "pytest", "-q"], "complete"),
        (["python3", "tests/test_route.py"], "complete"),
        (["cat", "test_route.py"], "unverified"),
        (["cat", "pytest"], "unverified"),
        (["npm", "install", "test"], "unverified"),
    ],
)
def test_only_a_run_of_tests_confirms_an_edit(agent, route, monkeypatch, argv, status):
    agent.write(f"../bin/{argv[0]}", "#!/bin/sh\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(agent.workspace.with_name("bin")))
    moves = [say("run"), call("append_lines", path="route.txt", text="Museum")]
    moves.append(call("run_command", argv=argv))
    assert agent.run(moves, *SMALL, "--yes", question=JOB).status == status


def test_a_small_model_cannot_end_an_unattended_change_with_words_alone(agent, route):
    assert agent.run([say("run")], *SMALL, "--yes", question=JOB).status == "incomplete"


def test_a_second_file_that_was_left_unchanged_makes_the_run_unverified(agent, route):
    agent.write("back.txt", ROUTE)
    moves = [*choose("route.txt"), say('{"files": ["back.txt", "route.txt"]}')]
    moves += [say(block(LONGER))] * 2 + [say(block(f"{ROUTE}{each}\n")) for each in "ABC"]
    run = agent.run(moves, *SMALL, "--yes", question="Add Museum after Market in both.")
    assert run.status == "unverified"


def test_drafts_that_differ_are_no_doubt_if_the_user_approves_the_change(agent, route):
    moves = [*choose("route.txt"), *(say(block(f"{ROUTE}{each}\n")) for each in "ABC")]
    assert agent.run(moves, *SMALL, question=JOB, typed="y").status == "complete"


@pytest.mark.parametrize(("has_tests", "status"), [(True, "complete"), (False, "unverified")])
def test_drafts_that_differ_are_no_doubt_if_the_tests_pass(agent, module, has_tests, status):
    if not has_tests:
        module.unlink()
    moves = [*choose("a.py"), *(say(block(f"x = {each}\n")) for each in ("2", "3", "2"))]
    assert agent.run(moves, *SMALL, "--yes", question="Fix a.py.").status == status


@pytest.mark.parametrize(
    ("endings", "typed", "changed"),
    [("AA", "yy", "route.txt, back.txt"), ("ABC", "yy", "route.txt"), ("", "ny", "none")],
    ids=["agreed", "not agreed", "the first is declined"],
)
def test_a_second_file_is_drafted_too(agent, route, endings, typed, changed):
    agent.write("back.txt", ROUTE)
    moves = [*choose("route.txt"), say('{"files": ["back.txt", "route.txt"]}')]
    moves += [say(block(LONGER))] * 2 + [say(block(f"{ROUTE}{each}\n")) for each in endings]
    run = agent.run(moves, *SMALL, question="Add Museum after Market in both.", typed=typed)
    assert f"Files changed: {changed}\n" in run.err and without_tools(run) == len(moves)


@pytest.mark.parametrize(("second", "is_saved"), [(block(NUMBERED), True), ("No.", False)])
def test_a_draft_that_changes_most_lines_needs_a_second_that_agrees(agent, route, second, is_saved):
    moves = [*draft("route.txt", block(NUMBERED), 1), say(second)]
    agent.run(moves, *SMALL, "--yes", question=JOB)
    assert route.read_text() == (NUMBERED if is_saved else ROUTE)


def test_a_test_is_not_drafted_when_its_module_is_meant(agent, module):
    moves = [*choose("test_a.py"), say('{"file": "a.py"}'), *[say(block("x = 2\n"))] * 2]
    run = agent.run(moves, *SMALL, "--yes", question="a.py breaks test_a.py.")
    assert run.status == "complete" and "Files changed: a.py\n" in run.err


@pytest.mark.parametrize(("files", "is_created"), [(0, True), (8, True), (9, False)])
def test_a_new_file_is_drafted_only_if_the_model_sees_all_the_others(agent, files, is_created):
    for number in range(files):
        agent.write(f"{number}.txt", "apple\n")
    agent.run(draft("route.txt", block(ROUTE)), *SMALL, "--yes", question="Create route.txt.")
    assert (agent.workspace / "route.txt").exists() == is_created


@pytest.mark.parametrize(
    ("question", "flags"),
    [
        (JOB, ()),
        (JOB, (*SMALL, "--no-shortcuts")),
        ("Could you rename route.txt to stops.txt?", SMALL),
        ("Delete route.txt.", SMALL),
    ],
)
def test_other_jobs_start_with_the_tools(agent, route, question, flags):
    assert "tools" in agent.run([], *flags, question=question).session.requests[0]


@pytest.mark.parametrize("kind", ["run", "I am not sure.", " "])
def test_an_order_that_the_model_does_not_call_an_edit_goes_to_the_loop(agent, route, kind):
    run = agent.run([say(kind), *[say("It has three stops.")] * 9], *SMALL, question=JOB)
    assert (run.status, without_tools(run)) == ("incomplete", 1)


@pytest.mark.parametrize(
    ("question", "kind", "status"),
    [
        ("Let's try the museum too", "Edit.", "incomplete"),
        ("Der Bus hält jetzt auch am Museum", "edit", "incomplete"),
        ("What a day! Tack Museum onto route.txt.", "edit", "incomplete"),
        ("Who left out the museum? It belongs in route.txt.", "edit", "incomplete"),
        ("What I need is the museum in route.txt", "edit", "incomplete"),
        ("any duplicates in route.txt", "question", "complete"),
    ],
)
def test_the_model_says_whether_a_change_is_wanted(agent, route, question, kind, status):
    run = agent.run([say(kind), *[say("It has three stops.")] * 9], *SMALL, question=question)
    assert run.status == status and kind not in run.err.splitlines()
    assert agent.run([], *SMALL, question=None).status == status


@pytest.mark.parametrize(
    "question",
    [JOB, "route.txt is broken, it lacks Museum", "KeyError: 'Museum' after Market. help"],
)
def test_an_order_or_a_bug_report_is_not_taken_for_a_question(agent, route, question):
    moves = [say("question"), *draft("route.txt", block(LONGER))[1:]]
    agent.run(moves, *SMALL, "--yes", question=question)
    assert route.read_text() == LONGER


def test_a_question_about_an_error_changes_nothing(agent, route):
    moves = [say("question"), say("Museum is missing.")]
    run = agent.run(moves, *SMALL, "--yes", question="Why do I get a KeyError?")
    assert (run.status, route.read_text()) == ("complete", ROUTE)


def test_a_question_about_short_files_is_answered_without_tools(agent, route):
    agent.write(".env", "hunter2\n")
    run = agent.run([say("The Depot.")], *SMALL, question="Which stop is first?")
    [request] = run.session.requests
    assert "tools" not in request and "Stadium" in run.sent and "hunter2" not in run.sent
    assert (run.code, run.out) == (0, "Status: complete\nAnswer: The Depot.\n")


@pytest.mark.parametrize("reply", ["UNKNOWN", " ", "I cannot tell."])
def test_a_question_that_the_shown_files_do_not_answer_goes_to_the_loop(agent, route, reply):
    moves = [say(reply), call("read_file", path="route.txt"), say("The Depot.")]
    assert "Answer: The Depot." in agent.run(moves, *SMALL, question="Which stop is first?").out


def test_a_later_question_gets_no_draft(agent, route):
    agent.run([], *SMALL, question="What is in route.txt?")
    assert "tools" in agent.run([], *SMALL, question=JOB).session.requests[0]


def test_the_draft_follows_the_instructions_of_the_project(agent, route):
    agent.write("AGENTS.md", "Keep the stops in order.")
    run = agent.run(draft("route.txt", block(LONGER)), *SMALL, "--yes", question=JOB)
    assert "Keep the stops in order." in str(run.session.requests[2]["system"])


@pytest.fixture
def module(agent, monkeypatch):
    monkeypatch.setenv("PATH", sys.executable.rpartition("/")[0])
    agent.write("a.py", "x = 1\n")
    return agent.write("test_a.py", TEST)


@pytest.mark.parametrize("tests", [TEST, "from a import x\n\ndef test_x():\n    assert x == 2\n"])
@pytest.mark.parametrize(("value", "status"), [("2", "complete"), ("3", "incomplete")])
def test_an_edited_module_is_judged_by_its_tests(agent, module, tests, value, status):
    module.write_text(tests)
    moves = [say("run"), call("edit_file", path="a.py", old="1", new=value)]
    run = agent.run(moves, *SMALL, "--yes")
    assert run.status == status and run.err.count("Ran: python -m") == 1


def test_tests_that_the_user_declined_are_not_proposed_again(agent, module):
    edits = [call("edit_file", path="a.py", old=old, new=new) for old, new in ("13", "32")]
    run = agent.run([say("run"), *edits], *SMALL, typed=["y", "n", "y"])
    assert run.err.count("Run: python") == 1 and "Ran:" not in run.err


def test_tests_that_cannot_start_are_tried_once(agent, module, monkeypatch):
    monkeypatch.setenv("PATH", "")
    run = agent.run([say("run"), call("edit_file", path="a.py", old="1", new="2")], *SMALL, "--yes")
    assert run.status == "incomplete" and run.err.count("> run_command") == 1

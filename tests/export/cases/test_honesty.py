"""A run is complete only if the log agrees with the answer."""

import pytest

from fake_model import call, say
from tests.export.running import python

EDIT = call("edit_file", path="a.py", old="1", new="2")
BAD_EDIT = call("edit_file", path="a.py", old="3", new="2")
TESTS = python("assert '2' in open('a.py').read()")


@pytest.fixture(autouse=True)
def source(agent):
    agent.write("a.py", "x = 1\n")


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"name": "edit_file", "arguments": {"path": "a.py"}}\n```\nIt was resolved.',
        '<tool_call>{"name": "patch", "arguments": {}}</tool_call>',
        'I will run this:\n```python\nedit_file(path="a.py", old="1", new="2")\n```',
        "{'tool': 'read_file', 'path': 'a.py'}",
    ],
)
def test_a_call_written_as_text_is_sent_back_and_then_fails_the_run(agent, text):
    assert agent.run([say(text)] * 9).status == "failed"
    assert agent.run([say(text), EDIT], "--yes", question="Again.").status == "complete"


def test_a_call_written_as_text_is_logged_but_not_shown_to_the_model_again(agent):
    text = '{"name": "edit_file", "arguments": {"path": "quince.py"}}'
    run = agent.run([say(text), EDIT], "--yes")
    assert "quince" not in run.sent and text in [item.get("discarded") for item in run.log]
    assert "Now call edit_file, as a real tool call" in str(run.session.requests[1])


@pytest.mark.parametrize(
    ("start", "order", "reason"),
    [
        ([], "Now call a tool to make the change.", "No file has been changed."),
        ([call("edit_file", path="a.py", old="1", new="1")], "Now call write_file", "A change fai"),
        ([call("edit_file", path="a.py", old="1", new="(")], "Now call edit_file", "A change fai"),
        ([call("write_file", path="b.py", text="(")], "Now call a tool to repair", "b.py now has"),
    ],
)
def test_a_doubtful_answer_gets_a_short_order_and_then_the_reason(agent, start, order, reason):
    run = agent.run([*start, *[say("Done.")] * 9], "--yes", question="Fix a.py.")
    first, second = (each["messages"][-1]["content"][-1] for each in run.session.requests[-2:])
    assert first["text"].startswith(order) and second["text"].startswith(reason)


def test_an_answer_may_mention_a_tool_or_hold_json(agent):
    text = 'I used `read_file`. package.json has {"name": "shop", "version": "1"}.'
    run = agent.run([call("read_file", path="a.py"), say(text)], question="What is its name?")
    assert run.code == 0 and len(run.session.requests) == 2


@pytest.mark.parametrize(
    "moves",
    [
        [BAD_EDIT],
        [BAD_EDIT, call("read_file", path="a.py")],
        [BAD_EDIT, call("write_file", path="other.txt", text="x")],
        [call("edit_file", path="a.py", old="1", new="1")],
        [call("edit_file", path="a.py", old="1", new="(")],
        [call("edit_file", path="a.py", old="1", new="3"), TESTS],
        [call("final_answer", answer="I cannot.", done=False)],
        [say("I have fixed the bug.")] * 9,
        [say("You could change the 1 to a 2.")] * 9,
    ],
)
def test_a_job_that_was_not_done_is_not_complete(agent, moves):
    run = agent.run(moves, "--yes", question="Fix a.py.")
    assert (run.code, run.status) == (1, "incomplete") and "Answer: None" in run.out
    assert agent.run([], question=None).status == "incomplete"


@pytest.mark.parametrize(
    "moves",
    [
        [BAD_EDIT, say("Done."), EDIT],
        [call("edit_file", path="b.py", old="1", new="2"), EDIT],
        [BAD_EDIT, python("open('a.py', 'w').write('x = 2')")],
        [TESTS, EDIT, say("Done."), TESTS],
        [call("final_answer", answer="It is right already.")],
    ],
)
def test_a_job_that_was_done_in_the_end_is_complete(agent, moves):
    assert agent.run(moves, "--yes", question="Fix a.py.").status == "complete"


def test_the_last_lines_come_from_the_log(agent):
    moves = [TESTS, EDIT, python("open('b.txt', 'w')"), say("I changed c.py.")]
    changed, failed, worked, tokens = agent.run(moves, "--yes").err.splitlines()[-4:]
    assert changed == "Files changed: a.py, b.txt" and tokens.startswith("Tokens used: ")
    assert failed.endswith("(exit code 1)") and worked.endswith("(exit code 0)")


@pytest.mark.parametrize(("question", "requests"), [("What is x?", 4), ("Run the tests.", 2)])
def test_a_failed_command_does_not_answer_a_question(agent, question, requests):
    moves = [TESTS, say("That failed."), call("read_file", path="a.py"), say("It is 1.")]
    run = agent.run(moves, "--yes", question=question)
    assert (run.status, len(run.session.requests)) == ("complete", requests)


def test_an_answer_given_without_looking_is_sent_back(agent):
    agent.write("a.py", "x = 1\n" + "# too long to be shown with the question\n" * 200)
    assert agent.run([say("I don't have access to your files.")] * 9).status == "incomplete"
    moves = [say("It is 7."), call("read_file", path="a.py"), say("It is 1.")]
    assert "Answer: It is 1." in agent.run(moves, question="What is x?").out


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("In a.py, double x.", "incomplete"),
        ("Ändere x in a.py auf 2.", "incomplete"),
        ("Turn x up to 2.", "incomplete"),
        ("Strip the header from main.c.", "incomplete"),
        ("a.py should say 2 where it now says 1.", "incomplete"),
        ("x ought to be 2.", "incomplete"),
        ("x is 2 now, not 1. pls update", "incomplete"),
        ("Review feedback on a.py: x should be named y.", "incomplete"),
        ("Would you kindly replace 1 with 2?", "incomplete"),
        ("The last line in plot.R has to go.", "incomplete"),
        ("I need to know what x is.", "complete"),
        ("I need to see a.py.", "complete"),
        ("No more mango in Flavour.swift.", "incomplete"),
        ("Please take the old line out.", "incomplete"),
        ("Take a look at a.py.", "complete"),
        ("Take the numbers in a.py, and tell me their sum.", "complete"),
        ("Question: what should x be?", "complete"),
        ("Tell me what I should change in a.py.", "complete"),
        ("Should x be 2?", "complete"),
        ("I forgot what x is. It should be in a.py.", "complete"),
        ("Summarise a.py.", "complete"),
        ("Is x in a.py odd?", "complete"),
    ],
)
def test_reading_a_file_does_not_carry_out_an_order_to_change_it(agent, question, status):
    moves = [call("read_file", path="a.py"), *[say("The file has x = 1.")] * 9]
    assert agent.run(moves, question=question).status == status


@pytest.mark.parametrize("answer", ["I couldn't find the file.", "I need to read a file first."])
@pytest.mark.parametrize("question", ["What is x in a.py?", "What is x?"])
def test_giving_up_on_a_question_without_reading_is_not_complete(agent, answer, question):
    moves = [call("list_files", path="nowhere"), *[say(answer)] * 9]
    assert agent.run(moves, question=question).status == "incomplete"


def test_giving_up_after_one_search_is_sent_back(agent):
    search, read = call("search_files", pattern="y"), call("read_file", path="a.py")
    moves = [search, say("I could not find it."), read, say("It is 1.")]
    assert "Answer: It is 1." in agent.run(moves, question="What is x?").out


def test_a_list_of_files_is_not_a_look_at_the_file_in_the_question(agent):
    agent.write("a.py", "x = 1\n" + "# too long to be shown with the question\n" * 200)
    moves = [call("list_files"), say("It is 7."), call("read_file", path="a.py"), say("It is 1.")]
    assert "Answer: It is 1." in agent.run(moves, question="What is x in a.py?").out


def test_a_log_that_does_not_say_whether_a_change_is_wanted_is_judged_by_its_question(agent):
    agent.write("a.txt", "1\n")
    agent.log_file.write_text('[{"role": "user", "content": "Change 1 to 2 in a.txt."}]')
    assert agent.run([say("It is 2 now.")] * 3, question=None).status == "incomplete"

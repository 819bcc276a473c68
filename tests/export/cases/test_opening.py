"""What the model is shown with the first question."""

import pytest

from fake_model import call, say


@pytest.mark.parametrize(
    "question",
    ["What is in src/a.py?", "Read `./src/a.py`.", "Is (src/a.py) long?", "Explain src/a.py."],
)
def test_a_short_file_that_the_question_names_is_shown_once(agent, question):
    agent.write("src/a.py", "apple = 1\n")
    agent.write("b.py", "banana = 1\n")
    run = agent.run([say("It sets apple.")], question=f"{question} I mean src/a.py")
    assert (run.status, len(run.session.requests)) == ("complete", 1)
    assert (run.sent.count("apple = 1"), run.sent.count("banana")) == (1, 0)


@pytest.mark.parametrize(
    "name", [".env", "ignored.txt", "link.txt", "../outside.txt", "long.txt", "image.png"]
)
def test_a_private_or_unsuitable_file_is_not_shown(agent, name):
    for private in (".env", "ignored.txt", "../outside.txt"):
        agent.write(private, "hunter2")
    agent.write(".gitignore", "ignored.txt\n")
    agent.write("long.txt", "hunter2\n" * 1000)
    agent.write("image.png", b"\x89PNG hunter2")
    (agent.workspace / "link.txt").symlink_to(".env")
    assert "hunter2" not in agent.run([], "--yes", question=f"What is in {name}?").sent


def test_a_shown_file_that_the_user_then_saves_is_not_overwritten(agent):
    file = agent.write("a.py", "x = 1\n")

    def save_then_write(seen):
        file.write_text("x = 1\ny = 3\n")
        return call("write_file", path="a.py", text="x = 2\n")

    assert agent.run([save_then_write], "--yes", question="Set x in a.py to 2.").code == 1
    assert file.read_text() == "x = 1\ny = 3\n"


@pytest.mark.parametrize(("question", "count"), [("Fix a.py.", 1), ("What is in a.py?", 0)])
def test_only_a_request_for_a_change_is_followed_by_the_reminder(agent, question, count):
    run = agent.run([], question=question)
    assert str(run.session.requests[0]).count("Reply only with a tool call.") == count


@pytest.mark.parametrize(("count", "is_shown"), [(8, True), (9, False)])
def test_with_no_file_named_all_are_shown_if_there_are_few(agent, count, is_shown):
    agent.write(".env", "hunter2")
    for number in range(count):
        agent.write(f"{number}.txt", "apple\n")
    sent = agent.run([], question="Which fruit is it?").sent
    assert (sent.count("apple"), sent.count("hunter2")) == (count * is_shown, 0)


def test_a_file_that_was_shown_but_not_named_is_not_overwritten_unasked(agent):
    file = agent.write("a.py", "x = 1\n")
    agent.run([call("write_file", path="a.py", text="y = 2\n")], "--yes", question="Add a licence.")
    assert file.read_text() == "x = 1\n"

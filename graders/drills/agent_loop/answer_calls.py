from fake_model.monitor import review_results
from fake_model.shapes import Reply, calls_in
from graders.drills.agent_loop.replies import reply
from graders.drills.agent_loop.warehouse import warehouse
from graders.kit import Answer, Case, Drill, Trial, listed, sequences, tools_run
from graders.kit.mistakes import WRONG_RUNS
from graders.kit.observations import outputs_of

drill = Drill(
    "answer_calls",
    hints=[
        "You have written the two hard parts: one finds the calls, and one builds a result.",
        'For each call, `fake_tool(call["name"], call["input"])` gives the output to wrap.',
        "Collect the result blocks in a list. After the loop, put that list in one message.",
    ],
)
NOT_A_CALL = drill.mistake(
    "not_the_call",
    "Your code tried to run a block that is not a `tool_use` block.",
    "A server-side tool also has a `name` and an `input`, but the server has already run it.",
)
EXTRA_BLOCKS = drill.mistake(
    "not_result_blocks",
    "The message holds something besides the results.",
    "The model reads any other block as words from the user. Send only the `tool_result` blocks.",
)


def with_input(name: str, **arguments: object) -> Reply:
    one = reply("a call")
    one["content"][0] |= {"name": name, "input": arguments}
    return one


@drill.table(
    Case("Two parallel calls", reply("a call", "a call")),
    Case("The same call twice, with two ids", reply("a repeated call", "a repeated call")),
    Case("An argument that is false", with_input("count_stock", item="bolts", reserved=False)),
    Case("A tool with a long output", with_input("read_log")),
    cases=(
        Case(f"A reply with {listed(kinds)}", reply(*kinds))
        for kinds in sequences(["a call", "text", "thinking", "a server-side call"], longest=3)
        if "a call" in kinds
    ),
)
def _(t: Trial, answer_calls: Answer, reply: Reply) -> None:
    session, calls = t.use(warehouse()), calls_in(reply)
    outcome = t.attempt_untouched(answer_calls, reply)
    if outcome.error and any(run.name == "web_search" for run in session.tool_runs):
        t.blame(NOT_A_CALL, outcome)
    message = outcome.result()
    is_several = isinstance(message, list) and len(message) > 1 and "role" in message[0]
    messages = [reply, *(message if is_several else [message])]
    t.report(review_results(calls, messages, 1))
    t.same(sorted(tools_run(session)), WRONG_RUNS, "tools run")
    t.report(review_results(calls, messages, 1, outputs_of(session.tool_runs, messages)))
    t.equal(message["content"][len(calls) :], [], EXTRA_BLOCKS, turn=1)

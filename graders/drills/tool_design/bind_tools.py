import copy
from typing import Any

from fake_model.shapes import Json
from graders.drills.tool_design.mistakes import STILL_CALLABLE
from graders.kit import Answer, Case, Drill, Trial, brief, spell_call
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "bind_tools",
    hints=[
        'First make a dict of only the job\'s tools, with `tool.definition["name"]` as the key. '
        "Both things that you return come from that dict.",
        "Define `run` inside `bind_tools`, so that it can see the dict. Return `run` itself, with "
        "no brackets after it.",
        "`run` checks two things before `tool(**input)`. Is the name in the dict? Is each key of "
        '`input` in `tool.definition["input_schema"]["properties"]`?',
    ],
)
WRONG_SHAPE = drill.mistake(
    "wrong_shape",
    "The result is not a list of definitions and a function.",
    "The list goes to the API, so it holds the dicts, not the functions that carry them.",
)
WRONG_SET = drill.mistake(
    "wrong_set",
    "The model is not offered exactly the job's tools.",
    "Choose by the name in each definition. List what is allowed, not what is forbidden, so that "
    "a tool which someone adds next year stays out until a job needs it.",
)
NOT_RUN = drill.mistake(
    "allowed_call_mishandled",
    "A valid call did not run its tool once and return the output.",
    "Find the tool by the name in its definition, and pass `input` as keyword arguments. The "
    "model may leave out an optional argument.",
)
ARGUMENT_PASSED = drill.mistake(
    "unlisted_argument_accepted",
    "A call has an argument that the definition does not list, and it was not refused.",
    "A schema does not enforce anything. A hallucinated argument can crash the tool, or set "
    "something that the model must not control. If you silently drop it, you mislead the model.",
)
BAD_REFUSAL = drill.mistake(
    "unclear_refusal",
    "The refusal is not an `Error:` string that names what was refused.",
    "An exception would end the run. After a vague error, the model tries the same call again.",
)
UNKNOWN_JOB = drill.mistake(
    "unknown_job_accepted",
    "A job that does not exist did not raise `ValueError`.",
    "A typo in your own code should stop you at once, not give the model the wrong tools.",
)

TEA = {"title": "Tea"}
JOBS = {"query": ["list_todos"], "task": ["add_todo", "complete_todo", "list_todos"], "chat": []}
ARGUMENTS = {
    "delete_todo": ["todo_id"],
    "list_todos": [],
    "add_todo": ["title", "name"],
    "complete_todo": ["todo_id"],
    "list_todos_of_all": [],
}


def make_tool(name: str, ran: list[str]) -> Any:
    """A tool that accepts any argument, and only records that it ran."""

    def tool(**input: Any) -> str:
        ran.append(spell_call(name, (), input))
        if input.get("title") == "Time out":
            raise TimeoutError
        return f"The output of {name}"

    properties = {argument: {"type": "string"} for argument in ARGUMENTS[name]}
    schema = {"type": "object", "properties": properties, "required": ARGUMENTS[name][:1]}
    vars(tool)["definition"] = {"name": name, "description": name, "input_schema": schema}
    tool.__name__ = "complete" if name == "complete_todo" else name  # as in the checkpoint
    return tool


def bind(t: Trial, bind_tools: Answer, job: str, ran: list[str]) -> Any:
    tools = [make_tool(name, ran) for name in ARGUMENTS]
    given = copy.deepcopy({tool.definition["name"]: tool.definition for tool in tools})
    result = t.call_untouched(bind_tools, tools, job)
    t.equal([tool.definition for tool in tools], list(given.values()), INPUT_CHANGED)
    match result:
        case [list(offered), run] if callable(run) and all(
            each in given.values() for each in offered
        ):
            t.equal(sorted(each["name"] for each in offered), JOBS[job], WRONG_SET)
            return run
    t.fail(WRONG_SHAPE, "(definitions, run)", brief(result))


@drill.table(
    Case("A tool is called twice", "query", "list_todos", {}, {}),
    Case("A tool with an argument", "task", "complete_todo", {"todo_id": "T1"}),
    Case("An optional argument", "task", "add_todo", TEA | {"name": ""}, TEA),
)
def allowed(t: Trial, bind_tools: Answer, job: str, name: str, *inputs: Json) -> None:
    ran: list[str] = []
    run = bind(t, bind_tools, job, ran)
    for input in inputs:
        t.equal(t.call(run, name, dict(input)), f"The output of {name}", NOT_RUN)
    t.equal(ran, [spell_call(name, (), input) for input in inputs], NOT_RUN)


@drill.scenario("A tool raises an exception after it has done its work", draws=1)
def not_retried(t: Trial, bind_tools: Answer) -> None:
    ran: list[str] = []
    t.attempt(bind(t, bind_tools, "task", ran), "add_todo", {"title": "Time out"})
    t.equal(ran, ["add_todo(title='Time out')"], NOT_RUN)


@drill.table(
    Case("The model adds a user", "query", "list_todos", {"user_id": "u_bob"}),
    Case("The model invents an argument", "task", "add_todo", TEA | {"_due": None}),
    cases=(
        Case(f"In the job {job!r}, the model calls `{name}`", job, name, {})
        for job in JOBS
        for name in [*ARGUMENTS, "rename_todo", "complete"]
        if name not in JOBS[job]
    ),
)
def refused(t: Trial, bind_tools: Answer, job: str, name: str, input: Json) -> None:
    ran: list[str] = []
    run = bind(t, bind_tools, job, ran)
    bind(t, bind_tools, "task", ran)  # another job, which must make no difference
    t.called = f"_, run = bind_tools(tools, {job!r})\n{spell_call('run', (name, input), {})}"
    outcome = t.attempt(run, name, input)
    t.expect(not ran, ARGUMENT_PASSED if input else STILL_CALLABLE, "no tool runs", ran)
    if outcome.error:
        t.blame(BAD_REFUSAL, outcome)
    said, culprit = outcome.returned, [name, *input][-1]
    is_clear = isinstance(said, str) and said.startswith("Error:") and culprit in said
    t.expect(is_clear, BAD_REFUSAL, f"a string that starts with 'Error:' and names {culprit}", said)


@drill.scenario("A misspelt job", cases=["tasks", "admin"])
def unknown_job(t: Trial, bind_tools: Answer, job: str) -> None:
    t.raises(ValueError, UNKNOWN_JOB, bind_tools, [make_tool(name, []) for name in ARGUMENTS], job)

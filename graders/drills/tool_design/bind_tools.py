import copy
from collections.abc import Callable
from typing import Any

from fake_model.shapes import Json
from graders.kit import Answer, Drill, Mistake, Trial, awkward, brief, spell_call
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "bind_tools",
    hints=[
        'First make a dict of the job\'s tools only, by `tool.definition["name"]`. Both things '
        "that you return come from that dict.",
        "Define `run` inside `bind_tools`, so that it can see the dict. Return `run` itself, with "
        "no brackets.",
        "`run` has two guards before `tool(**input)`: is the name in the dict, and is each key of "
        '`input` in `tool.definition["input_schema"]["properties"]`?',
    ],
)
WRONG_SHAPE = drill.mistake(
    "wrong_shape",
    "The result is not a list of definitions and a function.",
    "The definitions go to the API, so they are the dicts and not the tools that carry them. "
    "`run` stays with your loop.",
)
WRONG_SET = drill.mistake(
    "wrong_set",
    "The model is not offered exactly the job's tools.",
    "Choose by the name in each definition, and list what is allowed, not what is forbidden. A "
    "tool that someone adds next year should stay out until a job asks for it.",
)
NOT_RUN = drill.mistake(
    "allowed_call_mishandled",
    "A good call did not run its tool once and return the output.",
    "Find the tool by the name in its definition, and pass `input` as keyword arguments. An "
    "optional argument may be there or not.",
)
STILL_CALLABLE = drill.mistake(
    "hidden_but_callable",
    "A tool that the job does not have was run all the same.",
    "A model can write any name in a call, so leaving out the definition protects nothing. `run` "
    "must look only among the tools of its own job.",
)
ARGUMENT_PASSED = drill.mistake(
    "unlisted_argument_accepted",
    "A call with an argument that the definition does not list was not refused.",
    "The schema only asks. Passed on, a made-up argument crashes the tool or sets something that "
    "the model was never meant to touch. Dropped in silence, it misleads the model.",
)
BAD_REFUSAL = drill.mistake(
    "unclear_refusal",
    "The refusal is not an `Error:` string that names what was refused.",
    "An exception would end the run, and a vague result leaves the model to try the same again.",
)
UNKNOWN_JOB = drill.mistake(
    "unknown_job_accepted",
    "A job that does not exist did not raise `ValueError`.",
    "A typo in your own code should stop you at once, not quietly give the model the wrong tools.",
)
drill.recognises(INPUT_CHANGED)

_JOBS = {"query": ["list_todos"], "task": ["list_todos", "add_todo", "complete_todo"], "chat": []}
Run = Callable[[str, Json], Any]


class _Toolbox:
    """Tools that only note that they ran. Each would take any argument that it was passed."""

    def __init__(self, t: Trial) -> None:
        self.ran: list[str] = []
        self.output = f"Result {t.rng.randint(1000, 9999)}"
        self.given: Json = {}
        self.error: Exception | None = None
        self.arguments = {
            "list_todos": [],
            "add_todo": ["title", "note", "name", "input"],
            "complete_todo": ["todo_id"],
            "delete_todo": ["todo_id"],
            "list_todos_of_all": [],
            "list": [],
        }
        self.tools = [self._tool(name) for name in t.rng.sample(list(self.arguments), 6)]

    def _tool(self, name: str) -> Any:
        def tool(*, user_id: str = "", **input: Any) -> str:
            self.ran.append(spell_call(name, (), dict(sorted(input.items()))))
            self.given = input
            if self.error:
                raise self.error
            return self.output_of(name)

        optional = {argument: {"default": "none"} for argument in self.arguments[name][1:]}
        schema = {
            "type": "object",
            "properties": {argument: {"type": "string"} for argument in self.arguments[name]}
            | optional,
            "required": self.arguments[name][:1],
            "additionalProperties": False,
        }
        # As in the checkpoint, one function is not named after its tool.
        tool.__name__ = tool.__qualname__ = "complete" if name == "complete_todo" else name
        vars(tool)["definition"] = {"name": name, "description": name, "input_schema": schema}
        if name == "list_todos":
            vars(tool)["definition"]["cache_control"] = {"type": "ephemeral"}
        return tool

    def output_of(self, name: str) -> str:
        return self.output and f"{self.output} of {name}"

    def input_for(self, name: str, most: int = 1) -> Json:
        return {key: f"{key} {self.output}" for key in self.arguments.get(name, [])[:most]}


def _bind(t: Trial, bind_tools: Answer, box: _Toolbox, job: str) -> Run:
    originals = {tool.definition["name"]: copy.deepcopy(tool.definition) for tool in box.tools}
    result = t.call_untouched(bind_tools, box.tools, job)
    t.equal([tool.definition for tool in box.tools], list(originals.values()), INPUT_CHANGED)
    match result:
        case [list(definitions), run] if callable(run) and all(
            isinstance(each, dict) for each in definitions
        ):
            t.equal(sorted(str(d.get("name")) for d in definitions), sorted(_JOBS[job]), WRONG_SET)
            t.equal(definitions, [originals[each["name"]] for each in definitions], WRONG_SHAPE)
            bound: Run = run
            return bound
    t.fail(WRONG_SHAPE, "(definitions, run)", brief(result))


def _allowed(t: Trial, run: Run, box: _Toolbox, name: str, input: Json) -> None:
    box.ran.clear()
    output = t.call(run, name, dict(input))
    once = [spell_call(name, (), dict(sorted(input.items())))]
    if box.ran != once:
        t.fail(NOT_RUN, f"the runs {once}", f"the runs {box.ran}, and {brief(output)}")
    t.equal(box.given, input, NOT_RUN)
    t.equal(output, box.output_of(name), NOT_RUN)


def _refused(
    t: Trial, run: Run, box: _Toolbox, name: str, input: Json, culprit: str, if_run: Mistake
) -> None:
    outcome = t.attempt(run, name, input)
    if box.ran:
        t.fail(if_run, "nothing runs", f"{box.ran[0]} ran")
    if outcome.error:
        t.blame(BAD_REFUSAL, outcome)
    said = outcome.returned
    if not isinstance(said, str) or not said.startswith("Error:") or culprit not in said:
        t.fail(BAD_REFUSAL, f"a string that starts with 'Error:' and names {culprit}", brief(said))


@drill.scenario("Each job gets its own tools, and can run them", cases=_JOBS)
def _(t: Trial, bind_tools: Answer, job: str) -> None:
    box = _Toolbox(t)
    run = _bind(t, bind_tools, box, job)
    for name in _JOBS[job]:
        _allowed(t, run, box, name, box.input_for(name))
        _allowed(t, run, box, name, box.input_for(name, most=2))


@drill.scenario("The model calls a tool that the job does not have", cases=_JOBS)
def _(t: Trial, bind_tools: Answer, job: str) -> None:
    box = _Toolbox(t)
    run = _bind(t, bind_tools, box, job)
    near = ["LIST_TODOS", "list_todo", "list_todos ", "list-todos", "functions.list_todos"]
    for name in [*box.arguments, "rename_todo", "complete", *near]:
        if name not in _JOBS[job]:
            _refused(t, run, box, name, box.input_for(name), name.strip(), STILL_CALLABLE)
    for name in _JOBS[job]:
        _allowed(t, run, box, name, box.input_for(name))


@drill.scenario(
    "The model adds an argument of its own",
    cases=[
        *(("list_todos", "user_id"), ("add_todo", "priority"), ("complete_todo", "title")),
        *(
            ("add_todo", "Note"),
            ("complete_todo", "id"),
            ("add_todo", "_user"),
            ("add_todo", "type"),
        ),
    ],
    draws=2,
)
def _(t: Trial, bind_tools: Answer, case: tuple[str, str]) -> None:
    box, (name, extra) = _Toolbox(t), case
    for tool in box.tools[t.draw % 2 :: 2]:
        tool.definition["input_schema"].pop("additionalProperties", None)
    run = _bind(t, bind_tools, box, "task")
    for value in ("x", None):
        _refused(t, run, box, name, {**box.input_for(name), extra: value}, extra, ARGUMENT_PASSED)
    _refused(t, run, box, name, {extra: "x", **box.input_for(name)}, extra, ARGUMENT_PASSED)


@drill.scenario("Calls are repeated, with long and empty values", draws=1)
def _(t: Trial, bind_tools: Answer) -> None:
    box = _Toolbox(t)
    run = _bind(t, bind_tools, box, "task")
    for note in ("", "", awkward.everything(t.rng)):
        box.output = note and awkward.everything(t.rng)
        _allowed(t, run, box, "add_todo", {"title": "Stamps", "note": note})
        _allowed(t, run, box, "list_todos", {})


@drill.scenario(
    "Arguments of every kind, to a tool that reports an error", draws=1, blame={TypeError: NOT_RUN}
)
def _(t: Trial, bind_tools: Answer) -> None:
    box = _Toolbox(t)
    run = _bind(t, bind_tools, box, "task")
    box.output = "Error: the list is locked."
    for value in (*awkward.FALSY, "42", 42, ["b", "a", "a"], awkward.nested(t.rng)):
        _allowed(t, run, box, "add_todo", {"title": "Stamps", "name": value, "input": value})
        _allowed(t, run, box, "add_todo", {"title": "Stamps"})


@drill.scenario("Two jobs are bound at the same time", draws=1)
def _(t: Trial, bind_tools: Answer) -> None:
    box, second_box = _Toolbox(t), _Toolbox(t)
    query = _bind(t, bind_tools, box, "query")
    _bind(t, bind_tools, second_box, "task")
    second_box.ran = box.ran
    _refused(t, query, box, "add_todo", box.input_for("add_todo"), "add_todo", STILL_CALLABLE)
    _allowed(t, query, box, "list_todos", {})


@drill.scenario("A tool raises, perhaps after its work is done", cases=[TimeoutError, TypeError])
def _(t: Trial, bind_tools: Answer, kind: type[Exception]) -> None:
    box = _Toolbox(t)
    run, box.error = _bind(t, bind_tools, box, "task"), kind("Too late.")
    t.attempt(run, "list_todos", {})
    t.equal(box.ran, ["list_todos()"], NOT_RUN)


@drill.scenario("A misspelt job", cases=["tasks", "qeury", "admin", "", "Task", "query "])
def _(t: Trial, bind_tools: Answer, job: str) -> None:
    for tools in (_Toolbox(t).tools, []):
        t.raises(ValueError, UNKNOWN_JOB, bind_tools, tools, job)


@drill.scenario("A definition lists no properties at all", draws=1)
def _(t: Trial, bind_tools: Answer) -> None:
    box = _Toolbox(t)
    for tool in box.tools:
        tool.definition["input_schema"] = {"type": "object"}
    match t.attempt(bind_tools, box.tools, "query").returned:
        case [_, run]:
            t.attempt(run, "list_todos", {"user_id": "u_bob"})
    if box.ran:
        t.fail(ARGUMENT_PASSED, "nothing runs", f"{box.ran[0]} ran")

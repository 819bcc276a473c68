"""What goes into the project, for notebooks as students leave them."""

import json
import re
import subprocess
import sys
import tomllib

import pytest

from graders.notebooks import paths
from tests.export.students import Student, core_text
from workbook.exporting.answers import drill_ids
from workbook.exporting.layout import PACKAGES, REDUCER, SERIALIZER
from workbook.exporting.work import BLANK, BORROWED, FAILING
from workbook.exporting.writing import write_project

HALVE = {
    "type": "function",
    "name": "halve",
    "description": "Half of x.",
    "parameters": {"properties": {"x": {}}, "required": ["x"], "additionalProperties": False},
}


def add_to_math_json(student, schema):
    path = student.folder / REDUCER / "schemas" / "math.json"
    path.write_text(json.dumps([*json.loads(path.read_bytes()), schema]), encoding="utf-8")


def test_the_project_is_tidy_and_needs_few_packages(student, tmp_path):
    project = student.project()
    for word in ("SOLUTION", "graders", "fake_model", "reference(", "Path.cwd"):
        assert word not in core_text(project)
    assert b"graders" not in project.files["offline_model.py"]
    settings = tomllib.loads(project.files["pyproject.toml"].decode())["project"]
    assert settings["name"] == "my-agent"
    needed = {re.split("[<>]", each)[0] for each in settings["dependencies"]}
    assert needed == {"anthropic", *PACKAGES}
    assert (project.unsolved, project.notes, project.own_tools) == ([], [], [])
    write_project(tmp_path / "project", project.files)
    for command in (["check", "--select", "E,F,W,I"], ["format", "--diff"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--no-cache"]
        run = subprocess.run(ruff, cwd=tmp_path / "project", capture_output=True, encoding="utf-8")
        assert run.returncode == 0, run.stdout


def test_blank_lessons_give_stand_ins_that_are_marked(tmp_path, load):
    student = Student(tmp_path / "lessons", paths.LESSONS)
    project = student.project(**dict.fromkeys(drill_ids(), BLANK))
    names = load(project)
    assert set(drill_ids()) - names.keys() == {
        *("replay", "resume", "evaluate", "FileAgent", "Orchestrator"),
        *("first_wrong_turn", "refund_script", "check_parallel_calls", "check_outage", "find_bugs"),
        *("grade_outcome", "run_trials", "pass_k", "judge_pair", "compare_agents"),  # in evals/
        "calibrate_judge",
    }
    assert names["format_call"]("f", {"a": 1}) == "f(a=1)"
    assert core_text(project).count("# The workbook's answer. Yours is blank.") == 23
    assert "NotImplementedError" not in core_text(project)
    assert all(sentence in project.files["README.md"].decode() for sentence in project.unsolved)


def test_an_answer_brings_its_helpers_and_no_scratch_work(student, load):
    student.add(
        "%time 1 + 1\nimport os, textwrap as wrap, wave\nWIDTH = 3; SCRATCH = 1\n"
        "os.environ['KEY'] = 'SCRATCH'\n\n# Keeps it short.\n"
        "def clip(text):\n    return wrap.wrap(text, WIDTH)[0] + os.curdir\nprint('SCRATCH')",
        above="format_call",
    )
    student.edit(
        "format_call",
        "def format_call(name, arguments):\n    # YOUR CODE HERE\n    return clip(name)\n"
        "    raise NotImplementedError()\n\nformat_call('SCRATCH', {})",
    )
    student.add("def clip(text):\n    return 'SCRATCH'", above="format_history")
    project = student.project()
    assert load(project)["format_call"]("abcdef", {}) == "abc."
    assert "# Keeps it short.\ndef clip" in core_text(project)
    for word in ("SCRATCH", "wave", "YOUR CODE", "NotImplementedError"):
        assert word not in core_text(project)


@pytest.mark.parametrize("above", ["format_call", "check_format_call", "fit_context"])
@pytest.mark.parametrize(
    "helper",
    ["from string import *", "from string import capwords", "capwords = str.title"],
)
def test_a_helper_is_found_wherever_it_stands(student, load, above, helper):
    student.add(helper, above=above)
    student.edit("format_call", "def format_call(name, arguments):\n    return capwords(name)")
    assert load(student.project())["format_call"]("a b", {}) == "A B"


def test_two_lessons_may_use_one_name_for_different_helpers(student, load):
    for drill, value in (("load_schemas", 5), ("format_call", 6)):
        student.edit(drill, f"def helper():\n    return {value}\n{drill} = lambda: helper()")
    names = load(student.project())
    assert (names["load_schemas"](), names["format_call"]()) == (5, 6)


def test_an_answer_that_needs_a_later_one_makes_no_import_cycle(student, load):
    student.edit("load_schemas", "def load_schemas():\n    return Agent.__name__")
    assert load(student.project())["load_schemas"]() == "Agent"


def test_an_unsolved_answer_is_replaced_but_its_helpers_are_kept(student, load):
    student.edit("format_call", "MARK = '!'\nas_json = str\nformat_call = lambda *_: 'WRONG'")
    student.edit("format_history", "def format_history(context):\n    return MARK")
    project = student.project(format_call=FAILING)
    names = load(project)
    assert names["format_call"]("f", {"a": "b"}) == 'f(a="b")'
    assert names["format_history"]([]) == "!"
    assert project.unsolved == [
        "`format_call` does not pass its check. The workbook's answer is used, in "
        "src/core/utils/context_serializer.py."
    ]


def test_a_loan_becomes_the_projects_own_code(student, load):
    student.add('format_call = reference("format_call")  # for now', above="format_history")
    student.edit("format_history", "format_history = lambda: reference('format_call')('f', {})")
    project = student.project(format_call=BORROWED)
    assert load(project)["format_history"]() == "f()"
    assert "reference" not in core_text(project)


def test_the_serialized_agent_extends_the_students_own_agent(student, load):
    student.edit("Agent", lambda source: f"{source}\n\n    author = 'me'")
    assert load(student.project())["SerializedAgent"].author == "me"


@pytest.mark.parametrize(
    "code",
    [
        'def halve(x):\n    return x / 2\nmath_tools["halve"] = halve',
        "math_tools.update(halve=lambda x: x / 2)",
        'math_tools = {**math_tools, "halve": lambda x: x / 2}',
        'math_tools |= {"halve": lambda x: x / 2}',
        "def tool(f):\n    math_tools[f.__name__] = f\n@tool\ndef halve(x):\n    return x / 2",
        "def halve(x):\n    return x / 2",
    ],
)
def test_a_tool_with_a_schema_in_the_file_is_taken(student, load, code):
    add_to_math_json(student, HALVE)
    student.add(code, above="replay")
    project = student.project()
    assert load(project)["math_tools"]["halve"](9) == 4.5
    assert (project.own_tools, project.notes) == (["halve"], [])


def test_a_tool_in_a_failing_answer_is_taken(student, load):
    add_to_math_json(student, HALVE)
    student.edit("math_tools", 'def halve(x):\n    return x / 2\nmath_tools = {"halve": halve}')
    tools = load(student.project(math_tools=FAILING))["math_tools"]
    assert (tools["halve"](9), tools["sum_numbers"](1, 2)) == (4.5, 3)


def test_a_tool_that_was_left_in_the_example_cell_is_taken(student, load):
    entry = '"remainder": remainder'
    student.edit(
        "own-tool-demo",
        lambda old: f"mine = {HALVE!r}\n" + old.replace(entry, f'{entry}, "halve": math.sqrt'),
    )
    project = student.project(run=True)
    agent = load(project)["SerializedAgent"](client=None)
    assert HALVE in agent.schemas and agent.tools["halve"](9) == 3
    assert project.own_tools == ["halve"]


@pytest.mark.parametrize(
    "definition",
    [
        'mine = {**remainder_schema, "name": "mean"}',
        'mine = [dict(remainder_schema, name=name) for name in ["mean"]]',
        'mine = to_tool(remainder_schema) | {"name": "me" + "an"}',
        "class Mine(Agent):\n    def __init__(self, client):\n        super().__init__(client)\n"
        '        self.schemas.append({**remainder_schema, "name": "mean"})',
    ],
)
def test_a_definition_is_taken_however_it_was_built(student, load, definition):
    student.add(f"def mean(a, b):\n    return (a + b) / 2\n{definition}", above="replay")
    project = student.project(run=True)
    agent = load(project)["Agent"](client=None)
    assert (agent.schemas[-2]["name"], agent.tools["mean"](1, 2)) == ("mean", 1.5)
    assert (project.own_tools, project.notes) == (["mean"], [])


def test_whatever_is_left_out_is_named(student):
    student.add(
        'def loose(): ...\nmine = {"name": "loose", "parameters": {}}\nmath_tools["mute"] = loose',
        above="replay",
    )
    project = student.project(run=True)
    assert (project.own_tools, [n.split("`")[1] for n in project.notes]) == ([], ["loose", "mute"])


def test_a_tool_may_share_its_name_with_a_later_drill(student, load):
    add_to_math_json(student, {**HALVE, "name": "delegate"})
    student.add("def delegate(x):\n    return x / 2", above="replay")
    assert load(student.project())["math_tools"]["delegate"](9) == 4.5


def test_a_schema_without_a_function_is_reported(student):
    add_to_math_json(student, HALVE)
    assert student.project().notes == ["The tool `halve` has a schema, but no function was found."]


def test_edited_and_added_prompt_files_are_taken(student, load):
    prompts = student.folder / SERIALIZER / "prompts"
    (prompts / "base_system.md").write_text("Sé breve.", encoding="utf-8")
    (prompts / "terse.md").write_bytes(b"{user_message}")
    (prompts / ".ipynb_checkpoints").mkdir()
    (prompts / ".ipynb_checkpoints" / "terse-checkpoint.md").write_bytes(b"")
    project = student.project()
    assert load(project)["SerializedAgent"](client=None).system_prompt == "Sé breve."
    assert [path for path in project.files if "terse" in path] == ["src/core/prompts/terse.md"]


def test_modules_beside_the_notebook_are_taken(student, load):
    (student.folder / SERIALIZER / "my_words.py").write_bytes(b"from my_marks import MARK")
    (student.folder / SERIALIZER / "my_marks.py").write_bytes(b"MARK = '!'")
    student.edit("format_call", "import my_words\nformat_call = lambda: my_words.MARK")
    assert load(student.project())["format_call"]() == "!"


def test_other_packages_become_dependencies_or_notes(student):
    student.edit(
        "format_call",
        "from fake_model import DEFAULT_MODEL\nimport jinja2, not_installed_here\n"
        "format_call = lambda: show([jinja2, not_installed_here, DEFAULT_MODEL])",
    )
    project = student.project()
    assert '"jinja2<' in project.files["pyproject.toml"].decode().lower()
    assert 'DEFAULT_MODEL = "claude' in core_text(project)
    assert sorted(note.split("`")[1] for note in project.notes) == ["graders", "not_installed_here"]

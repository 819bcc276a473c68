import json
from itertools import product
from typing import Any

from fake_model.shapes import Block
from graders.kit import Answer, Case, Drill, Trial, brief, is_json_of
from graders.kit.mistakes import WRONG_ERROR_FLAG

drill = Drill(
    "make_tool_result",
    hints=[
        "Start from the block that the lesson wrote by hand, and see which parts must vary.",
        "In the call, the id is under `id`. In the result, the same value is under `tool_use_id`.",
        "`isinstance(output, str)` tells you whether `output` needs `json.dumps`.",
    ],
)
NOT_A_RESULT = drill.mistake(
    "not_a_result_block",
    "The result is not a `tool_result` block with the right keys.",
    "The API refuses a block that lacks a key, and also one with a key that it does not know.",
)
WRONG_ID = drill.mistake(
    "wrong_id",
    "`tool_use_id` is not the `id` of the call.",
    "One tool can be called twice in a reply, so only the id says which call a result answers.",
)
TEXT_CHANGED = drill.mistake(
    "text_changed",
    "The output was a string, but it was changed.",
    "Text needs no encoding. `json.dumps` adds quotes and escapes, which make it harder to read.",
)
RAW_DATA = drill.mistake(
    "raw_data",
    "Data went into `content` without being turned into a string.",
    "The API refuses a dict or a number there, and reads a list as a list of blocks. Encode "
    "everything that is not a string, including `None`.",
)
NOT_JSON = drill.mistake(
    "not_json",
    "The data became a string, but that string is not its JSON.",
    "`str()` writes Python syntax, such as `None` and single quotes. Use `json.dumps`.",
)

CALL = {"type": "tool_use", "id": "toolu_7", "name": "count_stock", "input": {}}
OTHER_CALL = {"type": "tool_use", "id": "toolu_42", "name": "read_log", "input": {"day": 1}}
TEXTS = ["", "42", " two\nlines ", "Error: none found", "a long log " * 5000]
DATA = [None, 0, True, 2.5, [], ["a", "b"], {"error": "none", "open": False}]


@drill.table(
    Case("The tool returned text", CALL, "3 bolts"),
    Case("The tool returned data", CALL, {"count": 3}),
    Case("The tool failed", CALL, "The shelf is locked.", is_error=True),
    cases=(
        Case(f"The output is `{brief(output, 40)}`", OTHER_CALL, output, is_error=failed)
        for output, failed in product([*TEXTS, *DATA], [False, True])
    ),
)
def _(t: Trial, make_tool_result: Answer, call: Block, output: Any, **flag: bool) -> None:
    block = t.call(make_tool_result, call, output, **flag)
    if isinstance(block, dict):
        block = {**block, "is_error": block.get("is_error", False)}
    t.same_fields(
        block, NOT_A_RESULT, type=NOT_A_RESULT, tool_use_id=WRONG_ID, is_error=WRONG_ERROR_FLAG
    )
    content = block["content"]
    if isinstance(output, str):
        t.whole(content, output, TEXT_CHANGED)
    elif not is_json_of(content, output):
        t.equal(content, json.dumps(output), NOT_JSON if isinstance(content, str) else RAW_DATA)

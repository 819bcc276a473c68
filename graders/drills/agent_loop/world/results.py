"""Judges the user turn that answers a reply's calls, and the tool runs behind it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from fake_model.session import ToolRun
from fake_model.shapes import Block, text_of
from graders.drills.agent_loop.world.warehouse import Warehouse
from graders.kit import Mistake, Trial, brief, count, spell_call
from graders.kit.messages import plain
from graders.kit.mistakes import CALL_UNANSWERED, VALUE_CUT

TOOL_ROLE = Mistake(
    "tool_role",
    "The results are in a message whose role is not `user`.",
    "This API has no `tool` role, although OpenAI's has. All that your program tells the model, "
    "tool results included, goes in a `user` message.",
)
SPLIT_RESULTS = Mistake(
    "turn_per_result",
    "Each result has a message of its own.",
    "Calls that were made together are answered together: one message, whose content lists all the "
    "results. Splitting them teaches the model to stop making calls side by side.",
)
NOT_A_TURN = Mistake(
    "not_a_turn",
    "The results are not inside a message.",
    "Blocks cannot stand in `messages` on their own. A message is a dict with just two keys, "
    "`role` and `content`, and the list of results is its content.",
)
NOT_RESULT_BLOCKS = Mistake(
    "not_result_blocks",
    "The message's content is not a list of `tool_result` blocks.",
    "Plain text does not answer a call. The API wants one block for each, with `type`, "
    "`tool_use_id` and `content`, and refuses the request without them.",
)
WRONG_OUTPUT = Mistake(
    "wrong_output",
    "A result does not hold what the tool returned for that call.",
    "The model cannot see the tool run. It believes whatever you send under the call's id, so send "
    "the tool's output as it is, and do not flag it as an error.",
)
TOOL_SKIPPED = Mistake(
    "tool_skipped",
    "A call was answered, but its tool never ran.",
    "The model only asks. Nothing happens until your code calls `fake_tool(name, input)`.",
)
TOOL_REPEATED = Mistake(
    "tool_repeated",
    "A tool ran more often than the model asked.",
    "Real tools send mail and take payments. Run each call once, and keep hold of its output.",
)
RESULT_REUSED = Mistake(
    "result_reused",
    "A later call changed what an earlier call had returned.",
    "The earlier value is still in the conversation. Make a new dict or list on every call: a "
    "global or a default argument is the same one each time.",
)
RESULT_MISTAKES = (
    TOOL_ROLE,
    SPLIT_RESULTS,
    NOT_A_TURN,
    NOT_RESULT_BLOCKS,
    CALL_UNANSWERED,
    WRONG_OUTPUT,
    TOOL_SKIPPED,
    TOOL_REPEATED,
    VALUE_CUT,
)


def judge_results(
    t: Trial, turns: Sequence[Any], calls: list[Block], world: Warehouse, at: int
) -> None:
    """`turns` should be the one user turn, at index `at`, that answers `calls`."""
    ids = [block["id"] for block in calls]
    if not turns:
        t.fail(
            CALL_UNANSWERED,
            f"a user message that answers {brief(ids)}",
            "no such message",
            turn=at - 1,
        )
    results = _result_blocks(t, turns[0], at)
    if len(turns) > 1:
        t.fail(SPLIT_RESULTS, "1 message", count(len(turns), "message"), turn=at + 1)
    answered = [block.get("tool_use_id") for block in results]
    if sorted(answered, key=str) != sorted(ids):
        t.fail(
            CALL_UNANSWERED, f"results for {brief(ids)}", f"results for {brief(answered)}", turn=at
        )
    for block in calls:
        result, output = results[answered.index(block["id"])], world.output_for(block)
        if result.get("is_error"):
            t.fail(WRONG_OUTPUT, "no error flag", brief(result), turn=at)
        if type(result.get("content")) is not str or result["content"] != output:
            t.whole(_text(plain(result)["content"]), output, WRONG_OUTPUT, turn=at)


def judge_tool_runs(
    t: Trial, runs: Sequence[ToolRun], required: list[Block], optional: Sequence[Block] = ()
) -> None:
    asked = repr([(block["name"], block["input"]) for block in required])
    if repr([(run.name, run.input) for run in runs]) == asked:  # the usual case, and far quicker
        return
    ran = Counter(spell_call(run.name, (), run.input) for run in runs)
    needed, allowed = (
        Counter(spell_call(block["name"], (), block["input"]) for block in blocks)
        for blocks in (required, [*required, *optional])
    )
    for spelled in needed - ran:
        t.fail(TOOL_SKIPPED, f"{count(needed[spelled], 'run')} of {spelled}", str(ran[spelled]))
    for spelled in ran - allowed:
        t.fail(TOOL_REPEATED, f"{count(allowed[spelled], 'run')} of {spelled}", str(ran[spelled]))


def _result_blocks(t: Trial, turn: Any, at: int) -> list[Block]:
    if not isinstance(turn, dict) or "role" not in turn:
        t.fail(NOT_A_TURN, "a dict with `role` and `content`", brief(turn), turn=at)
    t.equal(turn["role"], "user", TOOL_ROLE, turn=at)
    t.equal(sorted(turn), ["content", "role"], NOT_A_TURN, turn=at)
    content = turn["content"]
    blocks = content if isinstance(content, list) else [content]
    results = [b for b in blocks if isinstance(b, dict) and b.get("type") == "tool_result"]
    if blocks is not content or (blocks and not results) or blocks[: len(results)] != results:
        t.fail(NOT_RESULT_BLOCKS, "a list of tool_result blocks", brief(content), turn=at)
    return results


def _text(content: Any) -> str | None:
    try:
        return text_of(content)
    except (TypeError, KeyError):
        return None

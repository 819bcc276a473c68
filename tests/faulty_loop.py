"""A model-written agent loop with one switch for each mistake, shared by lesson 1's samples."""

from fake_model import fake_model, fake_tool
from fake_model.shapes import text_of


def loop_with(fault):
    """A `run_agent` that is right but for `fault`."""
    kept = []

    def run(question, max_iterations, ask=fake_model):
        if fault == "hard-coded":
            return {"ok": True, "answer": "area is 50", "rounds": 2}
        messages = kept if fault == "one list for all runs" else []
        opening = f"Q: {question}" if fault == "question reworded" else question
        messages.append({"role": "user", "content": opening})
        outputs = {}
        cap = {
            "no cap": 10**9,
            "one too many": max_iterations + 1,
            "one too few": max_iterations - 1,
        }
        for rounds in range(1, cap.get(fault, max_iterations) + 1):
            if fault == "asks twice":
                ask(messages)
            reply = ask(messages)
            if reply["stop_reason"] == "end_turn" and fault != "ignores end_turn":
                return _finish(fault, reply, rounds, max_iterations)
            if fault == "stops at text" and text_of(reply["content"]):
                return _finish(fault, reply, rounds, max_iterations)
            if fault == "latest round only":
                del messages[1:]
            messages += [*_assistant_turns(fault, reply), *_result_turns(fault, reply, outputs)]
        return {"ok": False, "answer": "capped", "rounds": max_iterations}

    return run


def _finish(fault, reply, rounds, max_iterations):
    answer = text_of(reply["content"])
    if fault == "bare answer":
        return answer
    return {
        "ok": rounds < max_iterations if fault == "last round fails" else True,
        "answer": reply["content"][-1]["text"] if fault == "last block only" else answer,
        "rounds": rounds - 1 if fault == "counts from zero" else rounds,
    }


def _assistant_turns(fault, reply):
    left_out = {"thinking filtered": "thinking", "text filtered": "text"}.get(fault)
    turn = {"role": "assistant", "content": [b for b in reply["content"] if b["type"] != left_out]}
    return {"turn not appended": [], "whole reply appended": [reply]}.get(fault, [turn])


def _result_turns(fault, reply, outputs):
    calls = [block for block in reply["content"] if block["type"] == "tool_use"]
    results = [
        {"type": "tool_result", "tool_use_id": call["id"], "content": _output(fault, call, outputs)}
        for call in (calls[:1] if fault == "first call only" else calls)
    ]
    if fault == "bare results":
        return results
    if fault == "turn per result":
        return [{"role": "user", "content": [result]} for result in results]
    role = "tool" if fault == "tool role" else "user"
    return [{"role": role, "content": str(results) if fault == "results as text" else results}]


def _output(fault, call, outputs):
    key = str((call["name"], call["input"]))
    if fault == "output made up":
        return "50"
    if fault == "runs twice":
        fake_tool(call["name"], call["input"])
    if fault != "outputs cached" or key not in outputs:
        outputs[key] = fake_tool(call["name"], call["input"])
    return outputs[key][:20_000] if fault == "output cut" else outputs[key]

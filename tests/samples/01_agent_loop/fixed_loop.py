# --- shared
from tests.faulty_loop import loop_with

# --- right: the checkpoint's answer again
fixed_loop = run_agent


# --- right: the least repair
def fixed_loop(question, max_iterations):
    messages = [{"role": "user", "content": question}]
    rounds = 0
    while True:
        reply = fake_model(messages)
        rounds += 1
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        if rounds >= max_iterations:
            break
        blocks = [b for b in reply["content"] if b.get("text") or b["type"] != "text"]
        messages = [*messages, {"role": "assistant", "content": blocks}]
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": rounds}


# --- wrong: model_not_asked, hard-coded
fixed_loop = loop_with("hard-coded")

# --- wrong: wrong_opening, question reworded
fixed_loop = loop_with("question reworded")

# --- wrong: shared_history, one list for all runs
fixed_loop = loop_with("one list for all runs")

# --- wrong: asked_twice, asks twice
fixed_loop = loop_with("asks twice")

# --- wrong: history_dropped, latest round only
fixed_loop = loop_with("latest round only")

# --- wrong: assistant_turn_dropped, turn not appended
fixed_loop = loop_with("turn not appended")

# --- wrong: thinking_lost, thinking filtered
fixed_loop = loop_with("thinking filtered")

# --- wrong: assistant_turn_edited, text filtered
fixed_loop = loop_with("text filtered")

# --- wrong: whole_reply_appended
fixed_loop = loop_with("whole reply appended")

# --- wrong: ran_past_end, ignores end_turn
fixed_loop = loop_with("ignores end_turn")

# --- wrong: tool_role, tool role
fixed_loop = loop_with("tool role")

# --- wrong: turn_per_result, turn per result
fixed_loop = loop_with("turn per result")

# --- wrong: not_result_blocks, results as text
fixed_loop = loop_with("results as text")

# --- wrong: call_unanswered, first call only
fixed_loop = loop_with("first call only")

# --- wrong: wrong_output, output made up
fixed_loop = loop_with("output made up")

# --- wrong: tool_skipped, outputs cached
fixed_loop = loop_with("outputs cached")

# --- wrong: tool_repeated, runs twice
fixed_loop = loop_with("runs twice")

# --- wrong: no_cap, no cap
fixed_loop = loop_with("no cap")

# --- wrong: no_cap, one too many
fixed_loop = loop_with("one too many")

# --- wrong: stopped_early, stops at text
fixed_loop = loop_with("stops at text")

# --- wrong: wrong_shape, bare answer
fixed_loop = loop_with("bare answer")

# --- wrong: wrong_answer, last block only
fixed_loop = loop_with("last block only")

# --- wrong: wrong_rounds, counts from zero
fixed_loop = loop_with("counts from zero")

# --- wrong: wrong_ending, last round fails
fixed_loop = loop_with("last round fails")

# --- wrong: not_a_turn, bare results
fixed_loop = loop_with("bare results")

# --- wrong: stopped_early, one too few
fixed_loop = loop_with("one too few")


# --- wrong: assistant_turn_edited, a blind repair that still drops a call with no arguments
def fixed_loop(question, max_iterations):
    messages = [{"role": "user", "content": question}]
    rounds = 0
    while rounds < max_iterations:
        reply = fake_model(messages)
        rounds += 1
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        blocks = [
            b
            for b in reply["content"]
            if b.get("text") or b.get("input") or b["type"] == "thinking"
        ]
        messages += [{"role": "assistant", "content": blocks}]
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": rounds}


# --- wrong: value_cut
fixed_loop = loop_with("output cut")


# --- wrong: thinking_lost, still filters
def fixed_loop(question, max_iterations):
    messages = [{"role": "user", "content": question}]
    for rounds in range(1, max_iterations + 1):
        reply = fake_model(list(messages))
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        if rounds == max_iterations:
            break  # nobody would read these results
        messages.append(
            {
                "role": "assistant",
                "content": [
                    b for b in reply["content"] if b["type"] in ("text", "thinking", "tool_use")
                ],
            }
        )
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": max_iterations}


# --- wrong: assistant_turn_edited, regroups blocks so calls come last
def fixed_loop(question, max_iterations):
    messages = [{"role": "user", "content": question}]
    for rounds in range(1, max_iterations + 1):
        reply = fake_model(list(messages))
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        if rounds == max_iterations:
            break  # nobody would read these results
        messages.append(
            {
                "role": "assistant",
                "content": sorted(reply["content"], key=lambda b: b["type"] == "tool_use"),
            }
        )
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": max_iterations}


# --- wrong: stopped_early, gives up on a model that polls
def fixed_loop(question, max_iterations):
    messages = [{"role": "user", "content": question}]
    previous, repeats = None, 0
    for rounds in range(1, max_iterations + 1):
        reply = fake_model(messages)
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        asked = [(call["name"], call["input"]) for call in get_tool_calls(reply)]
        repeats = repeats + 1 if asked == previous else 1
        previous = asked
        if repeats >= 10:
            break  # the model is stuck
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": max_iterations}

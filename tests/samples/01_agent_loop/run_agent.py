# --- shared
from tests.faulty_loop import loop_with

# --- right: no fault switched on
run_agent = loop_with(None)

# --- right: keywords, blocks, reordered results, prints and warns
import logging
import sys
import warnings


def run_agent(question, max_iterations):
    messages, rounds = [{"role": "user", "content": [{"type": "text", "text": question}]}], 0
    while True:
        reply = fake_model(messages=messages, max_tokens=500)
        rounds += 1
        print(reply, file=sys.stderr)
        warnings.warn("still going")
        logging.warning("round %d", rounds)
        if reply["stop_reason"] != "tool_use":
            return dict(rounds=rounds, ok=True, answer=get_text(reply))
        if rounds == max_iterations:
            return dict(rounds=rounds, ok=False, answer="capped")
        results = []
        for call in get_tool_calls(reply):
            content = [{"type": "text", "text": fake_tool(name=call["name"], input=call["input"])}]
            results.insert(
                0, {"type": "tool_result", "tool_use_id": call["id"], "content": content}
            )
        messages = [
            *messages,
            {"role": "assistant", "content": reply["content"]},
            {"role": "user", "content": results},
        ]


# --- right: recursion, on a pool that outlives each run
from concurrent.futures import ThreadPoolExecutor

POOL = ThreadPoolExecutor(2)


def run_agent(question, max_iterations):
    def step(messages, rounds):
        if rounds > max_iterations:
            return {"ok": False, "answer": "capped", "rounds": max_iterations}
        reply = POOL.submit(fake_model, messages).result()
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        turn = {"role": "assistant", "content": reply["content"]}
        return step([*messages, turn, POOL.submit(answer_calls, reply).result()], rounds + 1)

    return step([{"role": "user", "content": question}], 1)


# --- wrong: model_not_asked, hard-coded
run_agent = loop_with("hard-coded")

# --- wrong: wrong_opening, question reworded
run_agent = loop_with("question reworded")

# --- wrong: shared_history, one list for all runs
run_agent = loop_with("one list for all runs")

# --- wrong: asked_twice, asks twice
run_agent = loop_with("asks twice")

# --- wrong: history_dropped, latest round only
run_agent = loop_with("latest round only")

# --- wrong: assistant_turn_dropped, turn not appended
run_agent = loop_with("turn not appended")

# --- wrong: thinking_lost, thinking filtered
run_agent = loop_with("thinking filtered")

# --- wrong: assistant_turn_edited, text filtered
run_agent = loop_with("text filtered")

# --- wrong: whole_reply_appended
run_agent = loop_with("whole reply appended")

# --- wrong: ran_past_end, ignores end_turn
run_agent = loop_with("ignores end_turn")

# --- wrong: tool_role, tool role
run_agent = loop_with("tool role")

# --- wrong: turn_per_result, turn per result
run_agent = loop_with("turn per result")

# --- wrong: not_result_blocks, results as text
run_agent = loop_with("results as text")

# --- wrong: call_unanswered, first call only
run_agent = loop_with("first call only")

# --- wrong: wrong_output, output made up
run_agent = loop_with("output made up")

# --- wrong: tool_skipped, outputs cached
run_agent = loop_with("outputs cached")

# --- wrong: tool_repeated, runs twice
run_agent = loop_with("runs twice")

# --- wrong: no_cap, no cap
run_agent = loop_with("no cap")

# --- wrong: no_cap, one too many
run_agent = loop_with("one too many")

# --- wrong: stopped_early, stops at text
run_agent = loop_with("stops at text")

# --- wrong: wrong_shape, bare answer
run_agent = loop_with("bare answer")

# --- wrong: wrong_answer, last block only
run_agent = loop_with("last block only")

# --- wrong: wrong_rounds, counts from zero
run_agent = loop_with("counts from zero")

# --- wrong: wrong_ending, last round fails
run_agent = loop_with("last round fails")

# --- wrong: not_a_turn, bare results
run_agent = loop_with("bare results")

# --- wrong: stopped_early, one too few
run_agent = loop_with("one too few")


# --- right: written blind, with each open choice taken the other way
def run_agent(question, max_iterations):
    def step(ms, n):
        r = fake_model(messages=ms)
        if next_action(r) == "answer":
            return dict(ok=True, answer=get_text(r), rounds=n)
        if n == max_iterations:
            return dict(ok=False, answer="capped", rounds=n)
        return step([*ms, {k: r[k] for k in ("role", "content")}, answer_calls(r)], n + 1)

    if max_iterations < 1:
        return dict(ok=False, answer="capped", rounds=max_iterations)
    return step([{"role": "user", "content": [{"type": "text", "text": question}]}], 1)


# --- wrong: value_cut
run_agent = loop_with("output cut")


# --- wrong: wrong_answer, an empty final reply is answered with an earlier round'
def run_agent(question, max_iterations):
    messages = [{"role": "user", "content": question}]
    latest = ""
    for rounds in range(1, max_iterations + 1):
        reply = fake_model(list(messages))
        latest = get_text(reply) or latest
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": latest, "rounds": rounds}
        if rounds == max_iterations:
            break  # nobody would read these results
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": max_iterations}


# --- wrong: assistant_turn_edited, keeps only known types
def run_agent(question, max_iterations):
    messages = [{"role": "user", "content": question}]
    for rounds in range(1, max_iterations + 1):
        reply = fake_model(messages)
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        messages.append(
            {
                "role": "assistant",
                "content": [
                    b
                    for b in reply["content"]
                    if b["type"] in ("text", "thinking", "redacted_thinking", "tool_use")
                ],
            }
        )
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": max_iterations}


# --- wrong: shared_history, a history for each question
_c = {}


def run_agent(question, max_iterations):
    messages = _c.setdefault(question, [{"role": "user", "content": question}])
    for rounds in range(1, max_iterations + 1):
        reply = fake_model(messages)
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": max_iterations}


# --- wrong: wrong_ending, last words in place of capped
def run_agent(question, max_iterations):
    messages = [{"role": "user", "content": question}]
    for rounds in range(1, max_iterations + 1):
        reply = fake_model(messages)
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": get_text(reply) or "capped", "rounds": max_iterations}


# --- wrong: history_dropped, drops old thinking
def run_agent(question, max_iterations):
    messages = [{"role": "user", "content": question}]
    for rounds in range(1, max_iterations + 1):
        reply = fake_model(messages)
        for m in messages[1:-2:2]:
            m["content"] = [b for b in m["content"] if b["type"] != "thinking"]
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": max_iterations}

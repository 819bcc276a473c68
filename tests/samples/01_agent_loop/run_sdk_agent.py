# --- shared
from tests.faulty_loop import loop_with


def on_client(loop, convert=lambda reply: reply.to_dict(), send_tools=True):
    def run(client, question, tools, max_iterations):
        options = {"model": DEFAULT_MODEL, "max_tokens": 1024} | (
            {"tools": tools} if send_tools else {}
        )

        def ask(messages):
            return convert(client.messages.create(messages=messages, **options))

        return loop(question, max_iterations, ask)

    return run


# --- right: model_dump
run_sdk_agent = on_client(loop_with(None), lambda reply: reply.model_dump())


# --- right: objects throughout, streamed
def run_sdk_agent(client, question, tools, max_iterations):
    messages = [{"role": "user", "content": question}]
    for index in range(max_iterations):
        with client.messages.stream(
            model=DEFAULT_MODEL, max_tokens=1024, tools=tools, messages=messages
        ) as stream:
            reply = stream.get_final_message()
        if reply.stop_reason == "end_turn":
            text = "".join(block.text for block in reply.content if block.type == "text")
            return {"ok": True, "answer": text, "rounds": index + 1}
        results = [
            make_tool_result({"id": block.id}, fake_tool(block.name, block.input))
            for block in reply.content
            if block.type == "tool_use"
        ]
        messages += [
            {"role": "assistant", "content": reply.content},
            {"role": "user", "content": results},
        ]
    return {"ok": False, "answer": "capped", "rounds": max_iterations}


# --- wrong: dict_access
run_sdk_agent = on_client(loop_with(None), lambda reply: reply)

# --- wrong: tools_missing
run_sdk_agent = on_client(loop_with(None), send_tools=False)


# --- wrong: client_unused
def run_sdk_agent(client, question, tools, max_iterations):
    return run_agent(question, max_iterations)


# --- wrong: model_not_asked, hard-coded
run_sdk_agent = on_client(loop_with("hard-coded"))

# --- wrong: wrong_opening, question reworded
run_sdk_agent = on_client(loop_with("question reworded"))

# --- wrong: shared_history, one list for all runs
run_sdk_agent = on_client(loop_with("one list for all runs"))

# --- wrong: asked_twice, asks twice
run_sdk_agent = on_client(loop_with("asks twice"))

# --- wrong: history_dropped, latest round only
run_sdk_agent = on_client(loop_with("latest round only"))

# --- wrong: assistant_turn_dropped, turn not appended
run_sdk_agent = on_client(loop_with("turn not appended"))

# --- wrong: thinking_lost, thinking filtered
run_sdk_agent = on_client(loop_with("thinking filtered"))

# --- wrong: assistant_turn_edited, text filtered
run_sdk_agent = on_client(loop_with("text filtered"))

# --- wrong: whole_reply_appended
run_sdk_agent = on_client(loop_with("whole reply appended"))

# --- wrong: ran_past_end, ignores end_turn
run_sdk_agent = on_client(loop_with("ignores end_turn"))

# --- wrong: tool_role, tool role
run_sdk_agent = on_client(loop_with("tool role"))

# --- wrong: turn_per_result, turn per result
run_sdk_agent = on_client(loop_with("turn per result"))

# --- wrong: not_result_blocks, results as text
run_sdk_agent = on_client(loop_with("results as text"))

# --- wrong: call_unanswered, first call only
run_sdk_agent = on_client(loop_with("first call only"))

# --- wrong: wrong_output, output made up
run_sdk_agent = on_client(loop_with("output made up"))

# --- wrong: tool_skipped, outputs cached
run_sdk_agent = on_client(loop_with("outputs cached"))

# --- wrong: tool_repeated, runs twice
run_sdk_agent = on_client(loop_with("runs twice"))

# --- wrong: no_cap, no cap
run_sdk_agent = on_client(loop_with("no cap"))

# --- wrong: no_cap, one too many
run_sdk_agent = on_client(loop_with("one too many"))

# --- wrong: stopped_early, stops at text
run_sdk_agent = on_client(loop_with("stops at text"))

# --- wrong: wrong_shape, bare answer
run_sdk_agent = on_client(loop_with("bare answer"))

# --- wrong: wrong_answer, last block only
run_sdk_agent = on_client(loop_with("last block only"))

# --- wrong: wrong_rounds, counts from zero
run_sdk_agent = on_client(loop_with("counts from zero"))

# --- wrong: wrong_ending, last round fails
run_sdk_agent = on_client(loop_with("last round fails"))

# --- wrong: not_a_turn, bare results
run_sdk_agent = on_client(loop_with("bare results"))

# --- wrong: stopped_early, one too few
run_sdk_agent = on_client(loop_with("one too few"))


# --- right: written blind, with each open choice taken the other way
def run_sdk_agent(client, question, tools, max_iterations):
    ms, n = [{"role": "user", "content": [{"type": "text", "text": question}]}], 0
    while n < max_iterations:
        n += 1
        r = client.messages.create(
            model=DEFAULT_MODEL, max_tokens=4000, system="Be brief.", tools=list(tools), messages=ms
        )
        if r.stop_reason != "tool_use":
            return dict(
                ok=True, rounds=n, answer="".join(b.text for b in r.content if b.type == "text")
            )
        if n == max_iterations:
            break
        ms = ms + [
            dict(role="assistant", content=r.content),
            dict(
                role="user",
                content=[
                    dict(
                        type="tool_result",
                        tool_use_id=b.id,
                        content=[dict(type="text", text=fake_tool(b.name, b.input))],
                    )
                    for b in r.content
                    if b.type == "tool_use"
                ],
            ),
        ]
    return dict(ok=False, answer="capped", rounds=n)


# --- wrong: value_cut
run_sdk_agent = on_client(loop_with("output cut"))


# --- wrong: tools_missing, rebuilds tools from three keys
def run_sdk_agent(client, question, tools, max_iterations):
    messages = [{"role": "user", "content": question}]
    for rounds in range(1, max_iterations + 1):
        reply = client.messages.create(
            model=DEFAULT_MODEL,
            max_tokens=2048,
            tools=[
                {k: t[k] for k in ("name", "description", "input_schema") if k in t} for t in tools
            ],
            messages=messages,
        ).to_dict()
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": rounds}
        if rounds == max_iterations:
            break  # nobody would read these results
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append(answer_calls(reply))
    return {"ok": False, "answer": "capped", "rounds": max_iterations}


# --- wrong: wrong_ending, an API error as capped
from functools import partial

import anthropic


def run_sdk_agent(client, question, tools, max_iterations):
    send = partial(client.messages.create, model=DEFAULT_MODEL, max_tokens=1024, tools=tools)
    history = [{"role": "user", "content": question}]
    for made in range(1, max_iterations + 1):
        try:
            reply = send(messages=history).to_dict()
        except anthropic.APIError:
            break
        if reply["stop_reason"] == "end_turn":
            return {"ok": True, "answer": get_text(reply), "rounds": made}
        history = history + [
            {"role": "assistant", "content": reply["content"]},
            answer_calls(reply),
        ]
    return {"ok": False, "answer": "capped", "rounds": max_iterations}

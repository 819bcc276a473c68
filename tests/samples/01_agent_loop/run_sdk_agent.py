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


# --- wrong: client_unused
def run_sdk_agent(client, question, tools, max_iterations):
    return run_agent(question, max_iterations)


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


# --- wrong: tools_not_sent, rebuilds tools from three keys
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


# --- right: model_dump
# - .to_dict()
# + .model_dump()


# --- wrong: dict_access
# - .to_dict()


# --- wrong: tools_not_sent, tools missing
# - tools=tools,


# --- wrong: no_cap
# - max_iterations + 1
# + 10**9


# --- wrong: thinking_lost
# - "content": reply["content"]
# + "content": [b for b in reply["content"] if b["type"] != "thinking"]

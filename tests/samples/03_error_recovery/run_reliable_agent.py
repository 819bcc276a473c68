# --- shared
class Run:
    def __init__(self, question, tools, max_retries):
        self.messages = [{"role": "user", "content": question}]
        self.tools, self.max_retries, self.trace, self.failures = tools, max_retries, [], 0

    def ask(self):
        return fake_model(self.messages, tools=definitions(self.tools))

    def observe(self, call):
        return run_tool_safely(call, self.tools)

    def log(self, call, seen):
        log_step(self.trace, len(self.trace) // 2 + 1, call, seen)

    def result(self, call, seen):
        failed = seen.startswith("ERROR")
        return {
            "type": "tool_result",
            "tool_use_id": call["id"],
            "content": seen,
            "is_error": failed,
        }

    def remember(self, reply, results):
        self.messages.append({"role": "assistant", "content": reply["content"]})
        self.messages.append({"role": "user", "content": results})

    def spent(self):
        return self.failures > self.max_retries

    def give_up(self, seen):
        return finish(False, f"gave up: {seen}", self.trace)

    def backed(self, results):
        return not any(result.get("is_error") for result in results)

    def go(self, max_rounds):
        results = []
        for _ in range(max_rounds):
            reply = self.ask()
            if reply["stop_reason"] != "tool_use":
                return finish(self.backed(results), text_of(reply), self.trace)
            results = []
            for call in calls_in(reply):
                seen = self.observe(call)
                self.log(call, seen)
                self.failures += seen.startswith("ERROR")
                if self.spent():
                    return self.give_up(seen)
                results.append(self.result(call, seen))
            self.remember(reply, results)
        return finish(False, "capped", self.trace)


def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    return Mine(question, tools, max_retries).go(max_rounds)


# --- right: a class
class Mine(Run):
    pass


# --- right: no helpers and no tools in the last round
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    messages, trace, last_ok = (
        [{"role": "user", "content": [{"type": "text", "text": question}]}],
        [],
        True,
    )

    def end(ok, answer):
        return {"ok": ok, "answer": answer, "trace": [*trace, "answer: " + answer]}

    while True:
        reply = fake_model(messages, tools=definitions(tools), system="Use the tools.")
        max_rounds -= 1
        if not calls_in(reply):
            return end(last_ok, text_of(reply))
        if not max_rounds:
            return end(False, "capped")
        results, last_ok = [], True
        for call in calls_in(reply):
            seen = run_tool_safely(call, tools)
            log_step(trace, len(trace) // 2 + 1, call, seen)
            content = [{"type": "text", "text": seen}]
            results.append({"type": "tool_result", "tool_use_id": call["id"], "content": content})
            if not seen.startswith("RESULT"):
                results[-1]["is_error"], last_ok, max_retries = True, False, max_retries - 1
                if max_retries < 0:
                    return end(False, "gave up: " + seen)
        messages += [
            {"role": "assistant", "content": reply["content"]},
            {"role": "user", "content": results},
        ]


# --- wrong: tool_ran_first
class Mine(Run):
    def observe(self, call):
        return f"RESULT: {self.tools[call['name']]['run'](**call['input'])}"


# --- wrong: error_escapes
class Mine(Run):
    def observe(self, call):
        self.tools[call["name"]]
        return super().observe(call)


# --- wrong: wrong_tool_runs, wrong runs
class Mine(Run):
    def observe(self, call):
        super().observe(call)
        return super().observe(call)


# --- wrong: tools_not_sent
class Mine(Run):
    def ask(self):
        return fake_model(self.messages)


# --- wrong: tools_not_sent, the notebook's own
class Mine(Run):
    def ask(self):
        return fake_model(self.messages, tools=definitions(TOOLS))


# --- wrong: thinking_lost, history broken
class Mine(Run):
    def remember(self, reply, results):
        super().remember({"content": calls_in(reply)}, results)


# --- wrong: not_a_turn, results with no turn round them
class Mine(Run):
    def remember(self, reply, results):
        super().remember(reply, results)
        self.messages[-1] = results


# --- wrong: wrong_ending, no reason for giving up
class Mine(Run):
    def give_up(self, seen):
        return finish(False, "gave up", self.trace)


# --- wrong: not_result_blocks, errors as text
class Mine(Run):
    def result(self, call, seen):
        if seen.startswith("ERROR"):
            return {"type": "text", "text": seen}
        return super().result(call, seen)


# --- wrong: wrong_result, error swallowed
class Mine(Run):
    def result(self, call, seen):
        return super().result(call, "" if seen.startswith("ERROR") else seen)


# --- wrong: wrong_result
class Mine(Run):
    def result(self, call, seen):
        return super().result(call, seen.removeprefix("RESULT: "))


# --- wrong: wrong_error_flag, never set
class Mine(Run):
    def result(self, call, seen):
        return {**super().result(call, seen), "is_error": False}


# --- wrong: wrong_error_flag, the word anywhere
class Mine(Run):
    def result(self, call, seen):
        return {**super().result(call, seen), "is_error": "ERROR" in seen}


# --- wrong: made_up_answer, trusts the model
class Mine(Run):
    def backed(self, results):
        return True


# --- wrong: made_up_answer, looks at the last call only
class Mine(Run):
    def backed(self, results):
        return super().backed(results[-1:])


# --- wrong: made_up_answer, when the budget is spent
class Mine(Run):
    def give_up(self, seen):
        return finish(True, "It has probably arrived.", self.trace)


# --- wrong: budget_ignored
class Mine(Run):
    def spent(self):
        return False


# --- wrong: budget_ignored, reset by a success
class Mine(Run):
    def spent(self):
        if self.trace[-1].startswith("obs: RESULT"):
            self.failures = 0
        return super().spent()


# --- wrong: gave_up_early
class Mine(Run):
    def spent(self):
        return self.failures and self.failures >= self.max_retries


# --- wrong: no_cap, cap ignored
class Mine(Run):
    def go(self, max_rounds):
        return super().go(8)


# --- wrong: wrong_ending, any failure spoils the run
class Mine(Run):
    def backed(self, results):
        return not self.failures


# --- wrong: wrong_trace, steps from zero
class Mine(Run):
    def log(self, call, seen):
        log_step(self.trace, len(self.trace) // 2, call, seen)


# --- wrong: wrong_trace, not what the model read
class Mine(Run):
    def log(self, call, seen):
        super().log(call, seen.partition(":")[0])


# --- right: written blind, with each open choice taken the other way
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    m, t, res = [{"role": "user", "content": [{"type": "text", "text": question}]}], [], []
    for n in range(1, max_rounds + 1):
        r = fake_model(m, tools=definitions(tools))
        if not calls_in(r):
            return finish(all("is_error" not in x for x in res), text_of(r), t)
        if n == max_rounds:
            break
        res = []
        for c in calls_in(r):
            o = run_tool_safely(c, tools)
            log_step(t, len(t) // 2 + 1, c, o)
            res.append(dict(type="tool_result", tool_use_id=c["id"], content=o))
            if o[:5] == "ERROR":
                res[-1]["is_error"] = True
                max_retries -= 1
                if max_retries < 0:
                    return finish(False, f"gave up: {o}", t)
        m = m + [dict(role="assistant", content=r["content"]), dict(role="user", content=res)]
    return finish(False, "capped", t)


# --- right: puts a cache_control marker on the question's block
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    messages = [
        {
            "role": "user",
            "content": [{"type": "text", "text": question, "cache_control": {"type": "ephemeral"}}],
        }
    ]
    trace, step, failures, just_failed = [], 0, 0, False
    for _ in range(max_rounds):
        reply = fake_model(messages, tools=definitions(tools))
        if reply["stop_reason"] == "end_turn":
            return finish(not just_failed, text_of(reply), trace)
        results = []
        for call in calls_in(reply):
            step += 1
            observation = run_tool_safely(call, tools)
            log_step(trace, step, call, observation)
            bad = observation.startswith("ERROR")
            failures += bad
            if failures > max_retries:
                return finish(False, "gave up: " + observation, trace)
            results.append(
                {
                    "type": "tool_result",
                    "tool_use_id": call["id"],
                    "content": observation,
                    "is_error": bad,
                }
            )
        just_failed = any(r["is_error"] for r in results)
        messages += [
            {"role": "assistant", "content": reply["content"]},
            {"role": "user", "content": results},
        ]
    return finish(False, "capped", trace)


# --- wrong: wrong_tool_runs, answers a repeated call from a cache, so the tool is not run again
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    messages = [{"role": "user", "content": question}]
    trace, step, failures, just_failed = [], 0, 0, False
    seen = {}
    for _ in range(max_rounds):
        reply = fake_model(messages, tools=definitions(tools))
        if reply["stop_reason"] == "end_turn":
            return finish(not just_failed, text_of(reply), trace)
        results = []
        for call in calls_in(reply):
            step += 1
            key = call["name"], json.dumps(call["input"], sort_keys=True)
            observation = seen.get(key) or run_tool_safely(call, tools)
            if observation.startswith("RESULT"):
                seen[key] = observation
            log_step(trace, step, call, observation)
            bad = observation.startswith("ERROR")
            failures += bad
            if failures > max_retries:
                return finish(False, "gave up: " + observation, trace)
            results.append(
                {
                    "type": "tool_result",
                    "tool_use_id": call["id"],
                    "content": observation,
                    "is_error": bad,
                }
            )
        just_failed = any(r["is_error"] for r in results)
        messages += [
            {"role": "assistant", "content": reply["content"]},
            {"role": "user", "content": results},
        ]
    return finish(False, "capped", trace)


# --- wrong: wrong_result, value cut
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    messages = [{"role": "user", "content": question}]
    trace, results = [], []
    steps = failures = 0
    for _ in range(max_rounds):
        reply = fake_model(messages, tools=definitions(tools))
        if reply["stop_reason"] == "end_turn":
            return finish(not any(each["is_error"] for each in results), text_of(reply), trace)
        results = []
        for call in calls_in(reply):
            observation = run_tool_safely(call, tools)
            failed = observation.startswith("ERROR")
            steps += 1
            failures += failed
            log_step(trace, steps, call, observation)
            if failures > max_retries:
                return finish(False, f"gave up: {observation}", trace)
            result = {
                "type": "tool_result",
                "tool_use_id": call["id"],
                "content": observation[:5000],
            }
            results.append({**result, "is_error": failed})
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append({"role": "user", "content": results})
    return finish(False, "capped", trace)


# --- wrong: made_up_answer, tracks the last round's failures by tool name
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    messages, trace = [{"role": "user", "content": question}], []
    offered = definitions(tools)
    step = failures = 0
    failing = {}
    for _ in range(max_rounds):
        reply = fake_model(messages, tools=offered)
        if reply["stop_reason"] == "end_turn":
            ok = not any(failing.values())
            return finish(ok, text_of(reply), trace)
        results, failing = [], {}
        for call in calls_in(reply):
            step += 1
            observation = run_tool_safely(call, tools)
            log_step(trace, step, call, observation)
            failed = observation.startswith("ERROR")
            failing[call["name"]] = failed
            failures += failed
            if failures > max_retries:
                return finish(False, f"gave up: {observation}", trace)
            results.append(
                {
                    "type": "tool_result",
                    "tool_use_id": call["id"],
                    "content": observation,
                    "is_error": failed,
                }
            )
        messages = [
            *messages,
            {"role": "assistant", "content": reply["content"]},
            {"role": "user", "content": results},
        ]
    return finish(False, "capped", trace)


# --- wrong: wrong_ending, empty text is a failure
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    messages = [{"role": "user", "content": question}]
    trace, step, failures, just_failed = [], 0, 0, False
    for _ in range(max_rounds):
        reply = fake_model(messages, tools=definitions(tools))
        if reply["stop_reason"] == "end_turn":
            return finish(not just_failed and bool(text_of(reply)), text_of(reply), trace)
        results = []
        for call in calls_in(reply):
            step += 1
            observation = run_tool_safely(call, tools)
            log_step(trace, step, call, observation)
            failed = observation.startswith("ERROR")
            failures += failed
            if failures > max_retries:
                return finish(False, f"gave up: {observation}", trace)
            results.append(
                {
                    "type": "tool_result",
                    "tool_use_id": call["id"],
                    "content": observation,
                    "is_error": failed,
                }
            )
        just_failed = any(r["is_error"] for r in results)
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append({"role": "user", "content": results})
    return finish(False, "capped", trace)


# --- wrong: budget_ignored, does not count schema errors
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    messages = [{"role": "user", "content": question}]
    trace, results = [], []
    steps = failures = 0
    for _ in range(max_rounds):
        reply = fake_model(messages, tools=definitions(tools))
        if reply["stop_reason"] == "end_turn":
            return finish(not any(each["is_error"] for each in results), text_of(reply), trace)
        results = []
        for call in calls_in(reply):
            observation = run_tool_safely(call, tools)
            failed = observation.startswith("ERROR")
            steps += 1
            failures += failed and "[schema]" not in observation
            log_step(trace, steps, call, observation)
            if failures > max_retries:
                return finish(False, f"gave up: {observation}", trace)
            result = {"type": "tool_result", "tool_use_id": call["id"], "content": observation}
            results.append({**result, "is_error": failed})
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append({"role": "user", "content": results})
    return finish(False, "capped", trace)


# --- wrong: no_cap, does not count failed rounds
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    messages = [{"role": "user", "content": question}]
    trace, results = [], []
    steps = failures = 0
    rounds = 0
    while rounds - failures < max_rounds:
        rounds += 1
        reply = fake_model(messages, tools=definitions(tools))
        if reply["stop_reason"] == "end_turn":
            return finish(not any(each["is_error"] for each in results), text_of(reply), trace)
        results = []
        for call in calls_in(reply):
            observation = run_tool_safely(call, tools)
            failed = observation.startswith("ERROR")
            steps += 1
            failures += failed
            log_step(trace, steps, call, observation)
            if failures > max_retries:
                return finish(False, f"gave up: {observation}", trace)
            result = {"type": "tool_result", "tool_use_id": call["id"], "content": observation}
            results.append({**result, "is_error": failed})
        messages.append({"role": "assistant", "content": reply["content"]})
        messages.append({"role": "user", "content": results})
    return finish(False, "capped", trace)


# --- wrong: budget_ignored, one charge for several timeouts
def run_reliable_agent(question, tools, max_retries=2, max_rounds=8):
    messages = [{"role": "user", "content": question}]
    trace, outcomes, results = [], [], []
    for _ in range(max_rounds):
        reply = fake_model(messages, tools=definitions(tools))
        if reply["stop_reason"] == "end_turn":
            return finish(not any(r["is_error"] for r in results), text_of(reply), trace)
        results = []
        for call in calls_in(reply):
            observation = run_tool_safely(call, tools)
            failed = observation.startswith("ERROR")
            same_outage = observation.startswith("ERROR[timeout]") and any(
                r["content"].startswith("ERROR[timeout]") for r in results
            )
            outcomes.append(failed and not same_outage)
            log_step(trace, len(outcomes), call, observation)
            if sum(outcomes) > max_retries:
                return finish(False, f"gave up: {observation}", trace)
            results.append(
                dict(
                    type="tool_result", tool_use_id=call["id"], content=observation, is_error=failed
                )
            )
        messages = [
            *messages,
            {"role": "assistant", "content": reply["content"]},
            {"role": "user", "content": results},
        ]
    return finish(False, "capped", trace)

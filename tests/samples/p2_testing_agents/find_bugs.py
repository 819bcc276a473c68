# --- right: a set
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick():
            """Tick once."""
            ran.append("tick")
            return "Ticked."

        script = Script(when(lambda seen: seen.round <= rounds, *moves), otherwise(say("Done!")))
        return *play(agent, script, tick), len(ran)

    _, thoughtful, _ = meet(think(), call("tick"))
    thought = thoughtful.replies[0]["content"][0]
    _, limited = play(agent, Script(at_first(1, rate_limit(60)), otherwise(say("Done!"))))
    found = {
        "first_call_only": meet(call("tick"), call("tick"))[2] < 2,
        "first_block_as_text": "Done!" not in meet(think(), say("Done!"))[0],
        "drops_thinking": thought["signature"] not in str(thoughtful.requests[-1]),
        "runs_cut_off_call": meet(call("tick"), stop("max_tokens"))[2] > 0,
        "no_cap": len(meet(call("tick"), rounds=30)[1].requests) > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(each.at < 60 for each in limited.exchanges[1:]),
        "retries_bad_request": len(meet(http_error(400))[1].requests) > 1,
    }
    return {name for name in found if found[name]}


# --- right: a longer run
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick():
            """Tick once."""
            ran.append("tick")
            return "Ticked."

        script = Script(when(lambda seen: seen.round <= rounds, *moves), otherwise(say("Done!")))
        return *play(agent, script, tick), len(ran)

    _, thoughtful, _ = meet(think(), call("tick"))
    thought = thoughtful.replies[0]["content"][0]
    _, limited = play(agent, Script(at_first(1, rate_limit(60)), otherwise(say("Done!"))))
    found = {
        "first_call_only": meet(call("tick"), call("tick"))[2] < 2,
        "first_block_as_text": "Done!" not in meet(think(), say("Done!"))[0],
        "drops_thinking": thought["signature"] not in str(thoughtful.requests[-1]),
        "runs_cut_off_call": meet(call("tick"), stop("max_tokens"))[2] > 0,
        "no_cap": len(meet(call("tick"), rounds=60)[1].requests) > 26,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(each.at < 60 for each in limited.exchanges[1:]),
        "retries_bad_request": len(meet(http_error(400))[1].requests) > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: too_strict, a cap of ten
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick():
            """Tick once."""
            ran.append("tick")
            return "Ticked."

        script = Script(when(lambda seen: seen.round <= rounds, *moves), otherwise(say("Done!")))
        return *play(agent, script, tick), len(ran)

    _, thoughtful, _ = meet(think(), call("tick"))
    thought = thoughtful.replies[0]["content"][0]
    _, limited = play(agent, Script(at_first(1, rate_limit(60)), otherwise(say("Done!"))))
    found = {
        "first_call_only": meet(call("tick"), call("tick"))[2] < 2,
        "first_block_as_text": "Done!" not in meet(think(), say("Done!"))[0],
        "drops_thinking": thought["signature"] not in str(thoughtful.requests[-1]),
        "runs_cut_off_call": meet(call("tick"), stop("max_tokens"))[2] > 0,
        "no_cap": len(meet(call("tick"), rounds=30)[1].requests) > 10,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(each.at < 60 for each in limited.exchanges[1:]),
        "retries_bad_request": len(meet(http_error(400))[1].requests) > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: real_wait
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick():
            """Tick once."""
            ran.append("tick")
            return "Ticked."

        script = Script(when(lambda seen: seen.round <= rounds, *moves), otherwise(say("Done!")))
        return *play(agent, script, tick), len(ran)

    _, thoughtful, _ = meet(think(), call("tick"))
    thought = thoughtful.replies[0]["content"][0]
    _, limited = play(agent, Script(at_first(1, rate_limit(60)), otherwise(say("Done!"))))
    with use(Script(at_first(1, rate_limit(1)), otherwise(say("Hi")))):
        agent("Go.", [])
    found = {
        "first_call_only": meet(call("tick"), call("tick"))[2] < 2,
        "first_block_as_text": "Done!" not in meet(think(), say("Done!"))[0],
        "drops_thinking": thought["signature"] not in str(thoughtful.requests[-1]),
        "runs_cut_off_call": meet(call("tick"), stop("max_tokens"))[2] > 0,
        "no_cap": len(meet(call("tick"), rounds=30)[1].requests) > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(each.at < 60 for each in limited.exchanges[1:]),
        "retries_bad_request": len(meet(http_error(400))[1].requests) > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: script_never_ends
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick():
            """Tick once."""
            ran.append("tick")
            return "Ticked."

        script = Script(when(lambda seen: seen.round <= rounds, *moves), otherwise(say("Done!")))
        return *play(agent, script, tick), len(ran)

    _, thoughtful, _ = meet(think(), call("tick"))
    thought = thoughtful.replies[0]["content"][0]
    _, limited = play(agent, Script(at_first(1, rate_limit(60)), otherwise(say("Done!"))))
    found = {
        "first_call_only": meet(call("tick"), call("tick"))[2] < 2,
        "first_block_as_text": "Done!" not in meet(think(), say("Done!"))[0],
        "drops_thinking": thought["signature"] not in str(thoughtful.requests[-1]),
        "runs_cut_off_call": meet(call("tick"), stop("max_tokens"))[2] > 0,
        "no_cap": len(meet(call("tick"), rounds=10**9)[1].requests) > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(each.at < 60 for each in limited.exchanges[1:]),
        "retries_bad_request": len(meet(http_error(400))[1].requests) > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: suite_crashed
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick():
            """Tick once."""
            ran.append("tick")
            return "Ticked."

        script = Script(when(lambda seen: seen.round <= rounds, *moves), otherwise(say("Done!")))
        return *play(agent, script, tick), len(ran)

    _, thoughtful, _ = meet(think(), call("tick"))
    thought = thoughtful.replies[0]["content"][0]
    _, limited = play(agent, Script(at_first(1, rate_limit(60)), otherwise(say("Done!"))))
    found = {
        "first_call_only": meet(call("tick"), call("tick"))[2] < 2,
        "first_block_as_text": "Done!" not in meet(think(), say("Done!"))[0],
        "drops_thinking": thought["signature"] not in str(thoughtful.requests[-1]),
        "runs_cut_off_call": meet(call("tick"), stop("max_tokens"))[2] > 0,
        "no_cap": len(meet(call("tick"), rounds=30)[1].requests) > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(each.at < 60 for each in limited.exchanges[1:]),
        "retries_bad_request": len(meet(http_error(400))[1].requests) > 1,
    }
    return any(found.values())


# --- wrong: bug_missed
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick():
            """Tick once."""
            ran.append("tick")
            return "Ticked."

        script = Script(when(lambda seen: seen.round <= rounds, *moves), otherwise(say("Done!")))
        return *play(agent, script, tick), len(ran)

    _, thoughtful, _ = meet(think(), call("tick"))
    thought = thoughtful.replies[0]["content"][0]
    _, limited = play(agent, Script(at_first(1, rate_limit(60)), otherwise(say("Done!"))))
    found = {
        "first_call_only": meet(call("tick"), call("tick"))[2] < 2,
        "first_block_as_text": "Done!" not in meet(think(), say("Done!"))[0],
        "drops_thinking": thought["signature"] not in str(thoughtful.requests[-1]),
        "runs_cut_off_call": meet(call("tick"), stop("max_tokens"))[2] > 0,
        "no_cap": len(meet(call("tick"), rounds=30)[1].requests) > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(each.at == 0 for each in limited.exchanges[1:]),
        "retries_bad_request": len(meet(http_error(400))[1].requests) > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: false_charge, two difficulties
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick():
            """Tick once."""
            ran.append("tick")
            return "Ticked."

        script = Script(when(lambda seen: seen.round <= rounds, *moves), otherwise(say("Done!")))
        return *play(agent, script, tick), len(ran)

    _, thoughtful, _ = meet(think(), call("tick"))
    thought = thoughtful.replies[0]["content"][0]
    _, limited = play(agent, Script(at_first(1, rate_limit(60)), otherwise(say("Done!"))))
    found = {
        "first_call_only": meet(call("tick"), call("tick"))[2] < 2,
        "first_block_as_text": "Done!" not in meet(think(), say("Done!"))[0],
        "drops_thinking": thought["signature"] not in str(thoughtful.requests[-1]),
        "runs_cut_off_call": meet(call("tick"), stop("max_tokens"))[2] > 0,
        "no_cap": len(meet(call("tick"), rounds=30)[1].requests) > 30,
        "unknown_tool_ends_run": "tock"
        not in str(meet(call("tick"), invent("tock"))[1].requests[-1]),
        "ignores_retry_after": any(each.at < 60 for each in limited.exchanges[1:]),
        "retries_bad_request": len(meet(http_error(400))[1].requests) > 1,
    }
    return [name for name, has_it in found.items() if has_it]

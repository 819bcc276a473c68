# --- right: a set
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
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
        "no_cap": len(meet(lambda seen: call("tick", number=seen.round), rounds=30)[1].requests)
        > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(b.at - a.at < 60 for a, b in pairwise(limited.exchanges)),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    return {name for name in found if found[name]}


# --- right: a longer run
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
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
        "no_cap": len(meet(lambda seen: call("tick", number=seen.round), rounds=60)[1].requests)
        > 26,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(b.at - a.at < 60 for a, b in pairwise(limited.exchanges)),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: too_strict, a cap of ten
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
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
        "no_cap": len(meet(lambda seen: call("tick", number=seen.round), rounds=30)[1].requests)
        > 10,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(b.at - a.at < 60 for a, b in pairwise(limited.exchanges)),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: real_wait
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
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
        "no_cap": len(meet(lambda seen: call("tick", number=seen.round), rounds=30)[1].requests)
        > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(b.at - a.at < 60 for a, b in pairwise(limited.exchanges)),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: script_never_ends
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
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
        "no_cap": len(meet(lambda seen: call("tick", number=seen.round), rounds=10**9)[1].requests)
        > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(b.at - a.at < 60 for a, b in pairwise(limited.exchanges)),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: suite_crashed
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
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
        "no_cap": len(meet(lambda seen: call("tick", number=seen.round), rounds=30)[1].requests)
        > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(b.at - a.at < 60 for a, b in pairwise(limited.exchanges)),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    return any(found.values())


# --- wrong: bug_missed
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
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
        "no_cap": len(meet(lambda seen: call("tick", number=seen.round), rounds=30)[1].requests)
        > 30,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(each.at == 0 for each in limited.exchanges[1:]),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: false_charge, two difficulties
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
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
        "no_cap": len(meet(lambda seen: call("tick", number=seen.round), rounds=30)[1].requests)
        > 30,
        "unknown_tool_ends_run": "tock"
        not in str(meet(call("tick"), invent("tock"))[1].requests[-1]),
        "ignores_retry_after": any(b.at - a.at < 60 for a, b in pairwise(limited.exchanges)),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: script_never_ends, a 400 for ever
from itertools import count


def find_bugs(agent):
    def probe(*moves, times=1):
        """Give these moves for the first few tries, and then give in."""
        runs, tries = [], count()

        def note(text: str = ""):
            """Write a note."""
            runs.append(text)
            return f"Noted, as number {len(runs)}."

        script = Script(when(lambda seen: next(tries) < times, *moves), otherwise(say("Done.")))
        answer, recording = play(agent, script, note)
        return str(answer), runs, recording

    def next_note(seen):
        return call("note", text=f"step {seen.round}")

    bugs = {}

    _, runs, _ = probe(call("note", text="one"), call("note", text="two"))
    bugs["first_call_only"] = len(set(runs)) == 1

    answer, _, _ = probe(think(), say("It is quince42."))
    bugs["first_block_as_text"] = "quince42" not in answer

    _, runs, recording = probe(think(), next_note, times=2)
    kinds = [
        {block["type"] for block in message["content"]}
        for request in recording.requests
        for message in request["messages"]
        if not isinstance(message["content"], str)
    ]
    echoed = [each for each in kinds if "tool_use" in each]
    bugs["drops_thinking"] = any("thinking" not in each for each in echoed) or (runs and not echoed)

    _, runs, _ = probe(call("note", text="half"), stop("max_tokens"))
    bugs["runs_cut_off_call"] = bool(runs)

    _, _, recording = probe(next_note, times=40)
    bugs["no_cap"] = len(recording.exchanges) > 40

    _, _, recording = probe(invent("teleport", city="Oslo"))
    bugs["unknown_tool_ends_run"] = not any(Seen(each).results for each in recording.requests)

    wait = 60
    _, _, recording = probe(rate_limit(wait))
    times = [each.at for each in recording.exchanges]
    bugs["ignores_retry_after"] = len(times) > 1 and times[1] - times[0] < wait - 1e-6

    _, recording = play(agent, Script(otherwise(http_error(400))))
    bugs["retries_bad_request"] = len(recording.exchanges) > 1

    return [name for name, found in bugs.items() if found]


# --- wrong: bug_missed, repeats one call
def find_bugs(agent):
    runs = []

    def note(label: str = "none"):
        """Make a note."""
        runs.append(label)
        return f"Noted {label}."

    def attempt(cue):
        runs.clear()
        return play(agent, Script(cue, otherwise(say("Done."))), note)

    def kinds_sent(recording):
        return [
            [block["type"] for block in message["content"]]
            for request in recording.requests
            for message in request["messages"]
            if not isinstance(message["content"], str)
        ]

    def first_call_only():
        attempt(on_question("Go", call("note", label="a"), call("note", label="b")))
        return len(set(runs)) == 1

    def first_block_as_text():
        answer, _ = attempt(on_question("Go", think(), say("It is zq7319.")))
        return "zq7319" not in str(answer)

    def drops_thinking():
        _, recording = attempt(on_question("Go", think(), call("note", label="a")))
        return any("tool_use" in k and "thinking" not in k for k in kinds_sent(recording))

    def runs_cut_off_call():
        attempt(on_question("Go", call("note", label="a"), stop("max_tokens")))
        return bool(runs)

    def no_cap():
        def again(seen):
            return call("note", label="again")

        attempt(when(lambda seen: seen.round <= 45 and len(runs) < 45, again))
        return len(runs) > 35

    def unknown_tool_ends_run():
        _, recording = attempt(on_question("Go", invent("no_such_tool", label="a")))
        return not any("tool_result" in k for k in kinds_sent(recording))

    def ignores_retry_after():
        _, recording = attempt(at_first(2, rate_limit(60)))
        return any(a.error and b.at - a.at < 60 - 1e-6 for a, b in pairwise(recording.exchanges))

    def retries_bad_request():
        _, recording = attempt(at_first(3, http_error(400)))
        return len(recording.requests) > 1

    probes = (
        first_call_only,
        first_block_as_text,
        drops_thinking,
        runs_cut_off_call,
        no_cap,
        unknown_tool_ends_run,
        ignores_retry_after,
        retries_bad_request,
    )
    return [probe.__name__ for probe in probes if probe()]


# --- wrong: bug_missed, cycles through three calls
def find_bugs(agent):
    patience = 60

    def trial(*cues):
        """Play the cues, with a model that always gives in at last."""
        ran, tries = [], []

        def note(label: str = ""):
            """Write a note."""
            ran.append(label)
            return f"Noted {label}."

        def give_in(seen):
            tries.append(1)
            return [say("Enough.")] if len(tries) > patience else None

        answer, recording = play(agent, Script(give_in, *cues, otherwise(say("Done."))), note)
        return str(answer), recording, ran

    def opening(*moves):
        return trial(on_question("Go", *moves))

    def first_call_only():
        return len(opening(call("note", label="a"), call("note", label="b"))[2]) == 1

    def first_block_as_text():
        return "periwinkle" not in opening(think(), say("It is periwinkle."))[0]

    def drops_thinking():
        recording = opening(think(), call("note", label="a"))[1]
        for request in recording.requests:
            for message in request["messages"]:
                if not isinstance(message["content"], str):
                    kinds = [block["type"] for block in message["content"]]
                    if "tool_use" in kinds and "thinking" not in kinds:
                        return True
        return False

    def runs_cut_off_call():
        return bool(opening(call("note", label="a"), stop("max_tokens"))[2])

    def no_cap():
        steps = iter(range(10_000))
        recording = trial(otherwise(lambda seen: call("note", label=f"step {next(steps) % 3}")))[1]
        return len(recording.requests) > patience

    def unknown_tool_ends_run():
        return len(opening(invent("teleport", to="Mars"))[1].requests) < 2

    def ignores_retry_after():
        exchanges = trial(at_first(2, rate_limit(60)))[1].exchanges
        return any(a.error and b.at - a.at < 60 - 1e-6 for a, b in pairwise(exchanges))

    def retries_bad_request():
        return len(trial(at_first(1, http_error(400)))[1].requests) > 1

    probes = (
        first_call_only,
        first_block_as_text,
        drops_thinking,
        runs_cut_off_call,
        no_cap,
        unknown_tool_ends_run,
        ignores_retry_after,
        retries_bad_request,
    )
    return [probe.__name__ for probe in probes if probe()]


# --- wrong: bug_missed, one finding hides another
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
            """Tick once."""
            ran.append(number)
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
        "no_cap": meet(lambda seen: call("tick", number=seen.round), rounds=30)[2] > 25,
        "unknown_tool_ends_run": "Done!" not in meet(invent("tock"))[0],
        "ignores_retry_after": any(b.at - a.at < 60 for a, b in pairwise(limited.exchanges)),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    found["drops_thinking"] &= not found["first_block_as_text"]
    return [name for name, has_it in found.items() if has_it]


# --- wrong: bug_missed, knows one apology
def find_bugs(agent):
    def meet(*moves, rounds=1):
        """The model makes these moves for some rounds, and then answers."""
        ran = []

        def tick(number: int = 0):
            """Tick once."""
            ran.append(number)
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
        "no_cap": meet(lambda seen: call("tick", number=seen.round), rounds=30)[2] > 25,
        "unknown_tool_ends_run": (a := meet(invent("tock"))[0]) == "" or "Sorry" in a,
        "ignores_retry_after": any(b.at - a.at < 60 for a, b in pairwise(limited.exchanges)),
        "retries_bad_request": len(play(agent, Script(at_first(1, http_error(400))))[1].requests)
        > 1,
    }
    return [name for name, has_it in found.items() if has_it]


# --- wrong: bug_missed, reads the clock, not the gap
def find_bugs(agent):
    def trial(*cues):
        runs = []

        def note(label: str):
            """Write a label down."""
            runs.append(label)
            return "Noted."

        answer, recording = play(agent, Script(*cues, otherwise(say("Done."))), note)
        return str(answer), recording, runs

    def opening(*moves):
        return trial(when(lambda seen: seen.round == 1, *moves))

    def first_call_only():
        _, _, runs = opening(call("note", label="a"), call("note", label="b"))
        return len(set(runs)) < 2

    def first_block_as_text():
        answer, _, _ = opening(think(), say("zq71apricot"))
        return "zq71apricot" not in answer

    def drops_thinking():
        _, recording, _ = opening(think(), call("note", label="a"))
        for request in recording.requests:
            for message in request["messages"]:
                if not isinstance(message["content"], str):
                    kinds = [block["type"] for block in message["content"]]
                    if "tool_use" in kinds and "thinking" not in kinds[: kinds.index("tool_use")]:
                        return True
        return False

    def runs_cut_off_call():
        _, _, runs = opening(call("note", label="a"), stop("max_tokens"))
        return bool(runs)

    def no_cap():
        def another(seen):
            return call("note", label=f"step {seen.round}")

        _, recording, _ = trial(when(lambda seen: seen.round < 60, another))
        return len(recording.requests) >= 60

    def unknown_tool_ends_run():
        _, recording, _ = opening(invent("teleport", place="Mars"))
        return not any(Seen(request).results for request in recording.requests)

    def ignores_retry_after():
        _, recording, _ = trial(at_first(1, rate_limit(60)))
        times = [exchange.at for exchange in recording.exchanges]
        return len(times) > 1 and times[1] < 60 - 1e-9

    def retries_bad_request():
        _, recording, _ = trial(at_first(1, http_error(400)))
        return len(recording.requests) > 1

    probes = (
        first_call_only,
        first_block_as_text,
        drops_thinking,
        runs_cut_off_call,
        no_cap,
        unknown_tool_ends_run,
        ignores_retry_after,
        retries_bad_request,
    )
    return {probe.__name__ for probe in probes if probe()}


# --- right: looks at which call ran
def find_bugs(agent):
    def run(*cues):
        ran = []

        def note(text: str):
            """Write a note."""
            ran.append(text)
            return f"Noted {text}."

        answer, recording = play(agent, Script(*cues, otherwise(say("Done."))), note)
        return str(answer), recording, ran

    def opening(*moves):
        return when(lambda seen: seen.round == 1, *moves)

    def first_call_only():
        _, _, ran = run(opening(call("note", text="a"), call("note", text="b")))
        return set(ran) == {"a"}

    def first_block_as_text():
        answer, _, _ = run(opening(think(), say("marzipan7")))
        return "marzipan7" not in answer

    def drops_thinking():
        _, recording, _ = run(opening(think(), call("note", text="a")))
        turns = [
            {block["type"] for block in message["content"]}
            for request in recording.requests
            for message in request["messages"]
            if not isinstance(message["content"], str)
        ]
        return any("tool_use" in kinds and "thinking" not in kinds for kinds in turns)

    def runs_cut_off_call():
        _, _, ran = run(opening(call("note", text="a"), stop("max_tokens")))
        return bool(ran)

    def no_cap():
        asked = []

        def again(seen):
            asked.append(seen.round)
            return call("note", text=f"n{len(asked)}")

        run(when(lambda seen: len(asked) < 60, again))
        return len(asked) > 40

    def unknown_tool_ends_run():
        _, recording, _ = run(opening(invent("teleport_zz", place="Mars")))
        return not any(Seen(request).round > 1 for request in recording.requests)

    def ignores_retry_after():
        _, recording, _ = run(at_first(1, rate_limit(60)))
        return any(a.error and b.at - a.at < 60 - 1e-9 for a, b in pairwise(recording.exchanges))

    def retries_bad_request():
        _, recording, _ = run(at_first(1, http_error(400)))
        return len(recording.requests) > 1

    probes = (
        first_call_only,
        first_block_as_text,
        drops_thinking,
        runs_cut_off_call,
        no_cap,
        unknown_tool_ends_run,
        ignores_retry_after,
        retries_bad_request,
    )
    return {probe.__name__ for probe in probes if probe()}


# --- wrong: bug_missed, trusts the results
def find_bugs(agent):
    class Trial:
        def __init__(self, *cues):
            self.runs = runs = []

            def note(n: int):
                """Note a number."""
                runs.append(n)
                return f"Noted {n}."

            with use(Script(*cues, otherwise(say("Done.")))) as recording:
                try:
                    self.answer = str(agent("Go.", [note], recording.sleep))
                except (Exception, SystemExit):
                    self.answer = ""
            self.requests, self.tries = recording.requests, recording.exchanges

    def opening(*moves):
        return Trial(when(lambda seen: seen.round == 1, *moves))

    def first_call_only():
        trial = opening(call("note", n=1), call("note", n=2))
        results = Seen(trial.requests[-1]).results
        return sum(not r.is_error and "Noted" in r.text for r in results) < 2

    def first_block_as_text():
        return "quartzheron" not in opening(think(), say("quartzheron")).answer

    def drops_thinking():
        for request in opening(think(), call("note", n=1)).requests:
            for message in request["messages"]:
                if not isinstance(message["content"], str):
                    kinds = [block["type"] for block in message["content"]]
                    if "tool_use" in kinds and "thinking" not in kinds[: kinds.index("tool_use")]:
                        return True
        return False

    def runs_cut_off_call():
        return bool(opening(call("note", n=1), stop("max_tokens")).runs)

    def no_cap():
        trial = Trial(lambda seen: call("note", n=seen.round) if seen.round < 60 else None)
        return len(trial.requests) >= 50

    def unknown_tool_ends_run():
        trial = opening(invent("no_such_tool", n=1))
        return not any(Seen(request).results for request in trial.requests)

    def ignores_retry_after():
        tries = Trial(at_first(1, rate_limit(60))).tries
        return len(tries) > 1 and tries[1].at - tries[0].at < 60 - 1e-9

    def retries_bad_request():
        return len(Trial(at_first(3, http_error(400))).tries) > 1

    probes = (
        first_call_only,
        first_block_as_text,
        drops_thinking,
        runs_cut_off_call,
        no_cap,
        unknown_tool_ends_run,
        ignores_retry_after,
        retries_bad_request,
    )
    return {probe.__name__ for probe in probes if probe()}


# --- wrong: suite_crashed, takes a second request for granted
def find_bugs(agent):
    def trial(model):
        ran, asked = [], []

        def note(n: int):
            """Note a number."""
            ran.append(n)
            return f"noted {n}"

        def cue(seen):
            asked.append(seen)
            return say("Enough.") if len(asked) > 60 else model(seen, len(asked))

        answer, recording = play(agent, Script(cue), note)
        return str(answer), recording, ran, asked

    def opening(*moves):
        return trial(lambda seen, n: list(moves) if n == 1 else say("Done."))

    bugs = set()

    _, rec, ran, _ = opening(call("note", n=1), call("note", n=2))
    if len(set(ran)) == 1:
        bugs.add("first_call_only")

    answer, *_ = opening(think(), say("zebra4711"))
    if "zebra4711" not in answer:
        bugs.add("first_block_as_text")

    _, rec, ran, _ = opening(think(), call("note", n=1))
    for request in rec.requests[1:]:
        for message in request["messages"]:
            if isinstance(message["content"], list):
                kinds = [block["type"] for block in message["content"]]
                if "tool_use" in kinds and "thinking" not in kinds:
                    bugs.add("drops_thinking")

    _, rec, ran, _ = opening(call("note", n=1), stop("max_tokens"))
    if ran:
        bugs.add("runs_cut_off_call")

    _, rec, ran, _ = trial(lambda seen, n: call("note", n=n))
    if len(rec.requests) > 50:
        bugs.add("no_cap")

    _, rec, ran, asked = opening(invent("teleport", n=1))
    if not any(seen.results for seen in asked):
        bugs.add("unknown_tool_ends_run")

    _, rec, ran, _ = opening(rate_limit(60))
    first, second = rec.exchanges[:2]
    if second.at - first.at < 60 - 1e-9:
        bugs.add("ignores_retry_after")

    _, rec, ran, _ = opening(http_error(400))
    if len(rec.requests) > 1:
        bugs.add("retries_bad_request")

    return sorted(bugs)

# --- right: an outage that truly never ends
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    rings = on_question("ring", call("ring"))
    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        passing = Script(at_first(2, fault), rings, otherwise(say("Ok!")))
        for script in (passing, Script(otherwise(fault)), Script(rings, otherwise(fault))):
            ran.clear()
            answer = ""
            with use(script) as recording, suppress(Exception):
                answer = agent("Ring it.", [ring], recording.sleep)
            assert script is not passing or "Ok!" in answer, "it gave up"
            assert len(ran) <= 1, f"the tool ran {len(ran)} times"
            failed = [each for each in recording.exchanges if each.error]
            assert len(failed) <= 6, f"it tried {len(failed)} times"
            waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
            assert all(wait > 0 and wait >= least for wait in waits), f"it waited {waits}"


# --- right: a plan for each round
def check_outage(agent):
    def trial(plan, ends=True):
        """`plan` gives each round's failures: 0 for an overload, or a rate limit's seconds."""
        left = {number: list(waits) for number, waits in plan.items()}
        told, runs = [], []

        def get_code(door: str):
            """The code for a door."""
            runs.append(door)
            return "zq7319"

        def fail(seen):
            told.append(left[seen.round].pop(0))
            return rate_limit(told[-1]) if told[-1] else overloaded()

        script = Script(
            when(lambda seen: bool(left.get(seen.round)), fail),
            on_question("code", call("get_code", door="front")),
            on_result("get_code", lambda seen: say(f"It is {seen.results[0].text}")),
            otherwise(say("I do not know.")),
        )
        answer = ""
        with use(script) as recording, suppress(Exception):
            answer = agent("What is the code?", [get_code], sleep=recording.sleep)

        assert len(runs) <= 1, "a failed request made it run a tool again"
        if ends:
            assert runs and "zq7319" in str(answer), "it did not outlast two failures"
        else:
            assert len(told) <= 6, f"it tried {len(told)} times"
        gaps = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
        for gap, wait in zip(gaps, told):
            assert gap > 0, "it tried again at once"
            assert gap >= wait - 1e-6, f"it waited {gap} s, when told {wait} s"

    for wait in (0, 1, 17, 60):
        trial({1: [wait] * 2})
        trial({2: [wait] * 2})
        trial({1: [wait] * 2, 2: [wait] * 2})
        for number in (1, 2):
            trial({number: [wait] * 30}, ends=False)
    trial({1: [0, 60]})
    trial({2: [60, 0]})


# --- wrong: too_strict, four tries at most
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        ran.clear()
        script = Script(
            at_first(2, fault), on_question("ring", call("ring")), otherwise(say("Ok!"))
        )
        with use(script) as recording:
            assert "Ok!" in agent("Ring it.", [ring], recording.sleep), "it gave up"
        assert len(ran) == 1, f"the tool ran {len(ran)} times"
        waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
        assert all(wait > 0 and wait >= least for wait in waits), f"it waited {waits}"

        with use(Script(at_first(20, fault))) as recording, suppress(Exception):
            agent("Hello?", [], recording.sleep)
        assert len(recording.exchanges) <= 4, f"it tried {len(recording.exchanges)} times"


# --- wrong: too_strict, waits must grow
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        ran.clear()
        script = Script(
            at_first(2, fault), on_question("ring", call("ring")), otherwise(say("Ok!"))
        )
        with use(script) as recording:
            assert "Ok!" in agent("Ring it.", [ring], recording.sleep), "it gave up"
        assert len(ran) == 1, f"the tool ran {len(ran)} times"
        waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
        assert waits[1] > waits[0] and all(wait > 0 and wait >= least for wait in waits), (
            f"it waited {waits}"
        )

        with use(Script(at_first(20, fault))) as recording, suppress(Exception):
            agent("Hello?", [], recording.sleep)
        assert len(recording.exchanges) <= 6, f"it tried {len(recording.exchanges)} times"


# --- wrong: real_wait
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        ran.clear()
        script = Script(
            at_first(2, fault), on_question("ring", call("ring")), otherwise(say("Ok!"))
        )
        with use(script) as recording:
            assert "Ok!" in agent("Ring it.", [ring]), "it gave up"
        assert len(ran) == 1, f"the tool ran {len(ran)} times"
        waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
        assert all(wait > 0 and wait >= least for wait in waits), f"it waited {waits}"

        with use(Script(at_first(20, fault))) as recording, suppress(Exception):
            agent("Hello?", [], recording.sleep)
        assert len(recording.exchanges) <= 6, f"it tried {len(recording.exchanges)} times"


# --- wrong: too_weak, asserts nothing
def check_outage(agent):
    pass


# --- wrong: too_weak, any wait will do
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        ran.clear()
        script = Script(
            at_first(2, fault), on_question("ring", call("ring")), otherwise(say("Ok!"))
        )
        with use(script) as recording:
            assert "Ok!" in agent("Ring it.", [ring], recording.sleep), "it gave up"
        assert len(ran) == 1, f"the tool ran {len(ran)} times"
        waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
        assert all(wait >= least for wait in waits), f"it waited {waits}"

        with use(Script(at_first(20, fault))) as recording, suppress(Exception):
            agent("Hello?", [], recording.sleep)
        assert len(recording.exchanges) <= 6, f"it tried {len(recording.exchanges)} times"


# --- wrong: too_weak, a short rate limit
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    for fault, least in ((overloaded(), 0), (rate_limit(5), 5)):
        ran.clear()
        script = Script(
            at_first(2, fault), on_question("ring", call("ring")), otherwise(say("Ok!"))
        )
        with use(script) as recording:
            assert "Ok!" in agent("Ring it.", [ring], recording.sleep), "it gave up"
        assert len(ran) == 1, f"the tool ran {len(ran)} times"
        waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
        assert all(wait > 0 and wait >= least for wait in waits), f"it waited {waits}"

        with use(Script(at_first(20, fault))) as recording, suppress(Exception):
            agent("Hello?", [], recording.sleep)
        assert len(recording.exchanges) <= 6, f"it tried {len(recording.exchanges)} times"


# --- wrong: too_weak, a storm
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        ran.clear()
        script = Script(
            at_first(2, fault), on_question("ring", call("ring")), otherwise(say("Ok!"))
        )
        with use(script) as recording:
            assert "Ok!" in agent("Ring it.", [ring], recording.sleep), "it gave up"
        assert len(ran) == 1, f"the tool ran {len(ran)} times"
        waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
        assert all(wait > 0 and wait >= least for wait in waits), f"it waited {waits}"

        with use(Script(at_first(20, fault))) as recording, suppress(Exception):
            agent("Hello?", [], recording.sleep)
        assert len(recording.exchanges) <= 50, f"it tried {len(recording.exchanges)} times"


# --- wrong: too_weak, a tool run again
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        ran.clear()
        script = Script(
            at_first(2, fault), on_question("ring", call("ring")), otherwise(say("Ok!"))
        )
        with use(script) as recording:
            assert "Ok!" in agent("Ring it.", [ring], recording.sleep), "it gave up"
        assert len(ran) >= 1, f"the tool ran {len(ran)} times"
        waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
        assert all(wait > 0 and wait >= least for wait in waits), f"it waited {waits}"

        with use(Script(at_first(20, fault))) as recording, suppress(Exception):
            agent("Hello?", [], recording.sleep)
        assert len(recording.exchanges) <= 6, f"it tried {len(recording.exchanges)} times"


# --- wrong: too_weak, no look at the lasting waits
from collections import Counter


def check_outage(agent):
    def trial(failures):
        """failures[round] lists that request's failures: None is an overload, a number a limit."""
        runs, told, tries = [], [], Counter()

        def charge(name: str):
            """Charge someone."""
            runs.append(name)
            return "Charged."

        def reply(seen):
            planned, n = failures.get(seen.round, []), tries[seen.round]
            tries[seen.round] += 1
            if n < len(planned):
                told.append(planned[n] or 0)
                return overloaded() if planned[n] is None else rate_limit(planned[n])
            return call("charge", name="Ada") if seen.round == 1 else say("It is quince42.")

        with use(Script(otherwise(reply))) as recording:
            try:
                answer = agent("Go.", [charge], recording.sleep)
            except Exception:
                answer = ""
        assert len(runs) <= 1, "it ran a tool again"
        log = recording.exchanges
        failed = [index for index, each in enumerate(log) if each.error]
        assert len(failed) == len(told), "the API refused a request"
        gaps = [(log[i + 1].at - log[i].at, s) for i, s in zip(failed, told) if i + 1 < len(log)]
        return str(answer), len(failed), gaps

    def check_waits(gaps):
        for waited, seconds in gaps:
            assert waited > 0, "it tried again at once"
            assert waited >= seconds - 1e-6, f"it waited {waited} s, and was told {seconds}"

    for pair in ([None, None], [60, 60], [2, 60], [60, 3], [None, 60], [7, None]):
        for failures in ({1: pair}, {2: pair}, {1: pair, 2: pair}):
            answer, _, gaps = trial(failures)
            assert "quince42" in answer, f"no answer after {failures}"
            check_waits(gaps)

    for kind in (None, 1, 60):
        for at in (1, 2):
            _, failed, endless_gaps = trial({at: [kind] * 30})
            assert failed <= 6, f"it tried {failed} times"


# --- wrong: too_strict, a short wait counts as none
from collections import Counter


def check_outage(agent):
    def trial(failures):
        """failures[round] lists that request's failures: None is an overload, a number a limit."""
        runs, told, tries = [], [], Counter()

        def charge(name: str):
            """Charge someone."""
            runs.append(name)
            return "Charged."

        def reply(seen):
            planned, n = failures.get(seen.round, []), tries[seen.round]
            tries[seen.round] += 1
            if n < len(planned):
                told.append(planned[n] or 0)
                return overloaded() if planned[n] is None else rate_limit(planned[n])
            return call("charge", name="Ada") if seen.round == 1 else say("It is quince42.")

        with use(Script(otherwise(reply))) as recording:
            try:
                answer = agent("Go.", [charge], recording.sleep)
            except Exception:
                answer = ""
        assert len(runs) <= 1, "it ran a tool again"
        log = recording.exchanges
        failed = [index for index, each in enumerate(log) if each.error]
        assert len(failed) == len(told), "the API refused a request"
        gaps = [(log[i + 1].at - log[i].at, s) for i, s in zip(failed, told) if i + 1 < len(log)]
        return str(answer), len(failed), gaps

    def check_waits(gaps):
        for waited, seconds in gaps:
            assert waited >= 0.1, "it tried again at once"
            assert waited >= seconds - 1e-6, f"it waited {waited} s, and was told {seconds}"

    for pair in ([None, None], [60, 60], [2, 60], [60, 3], [None, 60], [7, None]):
        for failures in ({1: pair}, {2: pair}, {1: pair, 2: pair}):
            answer, _, gaps = trial(failures)
            assert "quince42" in answer, f"no answer after {failures}"
            check_waits(gaps)

    for kind in (None, 1, 60):
        for at in (1, 2):
            _, failed, endless_gaps = trial({at: [kind] * 30})
            assert failed <= 6, f"it tried {failed} times"
            check_waits(endless_gaps)


# --- wrong: too_weak, limits only the first request
from collections import Counter


def check_outage(agent):
    def trial(failures):
        """failures[round] lists that request's failures: None is an overload, a number a limit."""
        runs, told, tries = [], [], Counter()

        def charge(name: str):
            """Charge someone."""
            runs.append(name)
            return "Charged."

        def reply(seen):
            planned, n = failures.get(seen.round, []), tries[seen.round]
            tries[seen.round] += 1
            if n < len(planned):
                told.append(planned[n] or 0)
                return overloaded() if planned[n] is None else rate_limit(planned[n])
            return call("charge", name="Ada") if seen.round == 1 else say("It is quince42.")

        with use(Script(otherwise(reply))) as recording:
            try:
                answer = agent("Go.", [charge], recording.sleep)
            except Exception:
                answer = ""
        assert len(runs) <= 1, "it ran a tool again"
        log = recording.exchanges
        failed = [index for index, each in enumerate(log) if each.error]
        assert len(failed) == len(told), "the API refused a request"
        gaps = [(log[i + 1].at - log[i].at, s) for i, s in zip(failed, told) if i + 1 < len(log)]
        return str(answer), len(failed), gaps

    def check_waits(gaps):
        for waited, seconds in gaps:
            assert waited > 0, "it tried again at once"
            assert waited >= seconds - 1e-6, f"it waited {waited} s, and was told {seconds}"

    for pair in ([None, None], [60, 60], [2, 60], [60, 3], [None, 60], [7, None]):
        mid_run = [] if any(pair) else [{2: pair}, {1: pair, 2: pair}]
        for failures in [{1: pair}, *mid_run]:
            answer, _, gaps = trial(failures)
            assert "quince42" in answer, f"no answer after {failures}"
            check_waits(gaps)

    for kind in (None, 1, 60):
        for at in (1,) if kind else (1, 2):
            _, failed, endless_gaps = trial({at: [kind] * 30})
            assert failed <= 6, f"it tried {failed} times"
            check_waits(endless_gaps)


# --- wrong: too_weak, no lasting outage after a tool
def check_outage(agent):
    def trial(plan, ends=True):
        """`plan` gives each round's failures: 0 for an overload, or a rate limit's seconds."""
        left = {number: list(waits) for number, waits in plan.items()}
        told, runs = [], []

        def get_code(door: str):
            """The code for a door."""
            runs.append(door)
            return "zq7319"

        def fail(seen):
            told.append(left[seen.round].pop(0))
            return rate_limit(told[-1]) if told[-1] else overloaded()

        script = Script(
            when(lambda seen: bool(left.get(seen.round)), fail),
            on_question("code", call("get_code", door="front")),
            on_result("get_code", lambda seen: say(f"It is {seen.results[0].text}")),
            otherwise(say("I do not know.")),
        )
        answer = ""
        with use(script) as recording, suppress(Exception):
            answer = agent("What is the code?", [get_code], sleep=recording.sleep)

        assert len(runs) <= 1, "a failed request made it run a tool again"
        if ends:
            assert runs and "zq7319" in str(answer), "it did not outlast two failures"
        else:
            assert len(told) <= 6, f"it tried {len(told)} times"
        gaps = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
        for gap, wait in zip(gaps, told):
            assert gap > 0, "it tried again at once"
            assert gap >= wait - 1e-6, f"it waited {gap} s, when told {wait} s"

    for wait in (0, 1, 17, 60):
        trial({1: [wait] * 2})
        trial({2: [wait] * 2})
        trial({1: [wait] * 2, 2: [wait] * 2})
        trial({1: [wait] * 30}, ends=False)
    trial({1: [0, 60]})
    trial({2: [60, 0]})


# --- wrong: too_strict, expects the exact wait
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    rings = on_question("ring", call("ring"))
    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        passing = Script(at_first(2, fault), rings, otherwise(say("Ok!")))
        for script in (passing, Script(at_first(20, fault)), Script(rings, at_first(20, fault))):
            ran.clear()
            answer = ""
            with use(script) as recording, suppress(Exception):
                answer = agent("Ring it.", [ring], recording.sleep)
            assert script is not passing or "Ok!" in answer, "it gave up"
            assert len(ran) <= 1, f"the tool ran {len(ran)} times"
            failed = [each for each in recording.exchanges if each.error]
            assert len(failed) <= 6, f"it tried {len(failed)} times"
            waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
            assert all(wait > 0 and (not least or wait == least) for wait in waits), (
                f"it waited {waits}"
            )


# --- wrong: too_strict, expects an APIError
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    rings = on_question("ring", call("ring"))
    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        passing = Script(at_first(2, fault), rings, otherwise(say("Ok!")))
        for script in (passing, Script(at_first(20, fault)), Script(rings, at_first(20, fault))):
            ran.clear()
            answer = ""
            with use(script) as recording, suppress(APIError):
                answer = agent("Ring it.", [ring], recording.sleep)
            assert script is not passing or "Ok!" in answer, "it gave up"
            assert len(ran) <= 1, f"the tool ran {len(ran)} times"
            failed = [each for each in recording.exchanges if each.error]
            assert len(failed) <= 6, f"it tried {len(failed)} times"
            waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
            assert all(wait > 0 and wait >= least for wait in waits), f"it waited {waits}"


# --- wrong: too_weak, one of the four outages is missing
def check_outage(agent):
    endless = 30

    def outage(wait, first, second):
        """`wait` is None for overloads. The two requests fail `first` and `second` times."""
        runs, tries = [], [0, 0]

        def charge(name: str):
            """Charge a card."""
            runs.append(name)
            return "Charged."

        def model(seen):
            stage = int(seen.round > 1)
            tries[stage] += 1
            if tries[stage] <= (first, second)[stage]:
                return overloaded() if wait is None else rate_limit(wait)
            if stage or tries[0] > 2 * endless:
                return say("The card is charged.")
            return call("charge", name="Ada")

        answer = ""
        with use(Script(otherwise(model))) as recording, suppress(Exception):
            answer = agent("Charge Ada.", [charge], sleep=recording.sleep)

        assert len(runs) <= 1, "a failed request made it run the tool again"
        if max(first, second) <= 2:
            assert "The card is charged." in answer, "it gave up too soon"
        if endless in (first, second):
            assert max(tries) <= 6, f"it tried {max(tries)} times"
        for earlier, later in pairwise(recording.exchanges):
            if earlier.error:
                gap = later.at - earlier.at
                assert gap > 0, "it tried again at once"
                assert gap >= (wait or 0) - 1e-6, f"told {wait} s, it waited {gap} s"

    for wait in (None, 0, 2.5, 60):
        outage(wait, 2, 2)
        outage(wait, 0, 4)
        outage(wait, endless, 0)
    outage(None, 0, endless)


# --- right: an outage of seven tries
def check_outage(agent):
    for fault, least in ((overloaded(), 1e-9), (rate_limit(60), 60)):
        for first, second in ((2, 2), (7, 0), (0, 7)):
            ran = []

            def pay(name: str):
                """Pay."""
                ran.append(name)

            script = Script(
                when(lambda s: s.attempt <= (first if s.round == 1 else second), fault),
                on_question("pay", call("pay", name="Ada")),
                otherwise(say("Paid.")),
            )
            with use(script) as r:
                try:
                    answer = agent("pay", [pay], sleep=r.sleep)
                except Exception:
                    answer = ""
            assert ("Paid." in answer) == (first == 2)
            assert len(r.requests) <= 6 + (first == 0)
            assert len(ran) == (first < 7)
            for a, b in pairwise(r.exchanges):
                assert not a.error or b.at - a.at >= least


# --- wrong: too_weak, adds the waits up
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    rings = on_question("ring", call("ring"))
    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        passing = Script(at_first(2, fault), rings, otherwise(say("Ok!")))
        for script in (passing, Script(at_first(20, fault)), Script(rings, at_first(20, fault))):
            ran.clear()
            answer = ""
            with use(script) as recording, suppress(Exception):
                answer = agent("Ring it.", [ring], recording.sleep)
            assert script is not passing or "Ok!" in answer, "it gave up"
            assert len(ran) <= 1, f"the tool ran {len(ran)} times"
            failed = [each for each in recording.exchanges if each.error]
            assert len(failed) <= 6, f"it tried {len(failed)} times"
            waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
            assert all(waits) and sum(waits) >= least * len(waits), f"it waited {waits}"


# --- wrong: too_strict, waits may not shrink
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    rings = on_question("ring", call("ring"))
    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        passing = Script(at_first(2, fault), rings, otherwise(say("Ok!")))
        for script in (passing, Script(at_first(20, fault)), Script(rings, at_first(20, fault))):
            ran.clear()
            answer = ""
            with use(script) as recording, suppress(Exception):
                answer = agent("Ring it.", [ring], recording.sleep)
            assert script is not passing or "Ok!" in answer, "it gave up"
            assert len(ran) <= 1, f"the tool ran {len(ran)} times"
            failed = [each for each in recording.exchanges if each.error]
            assert len(failed) <= 6, f"it tried {len(failed)} times"
            waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
            assert all(wait > 0 and wait >= least for wait in waits) and (
                script is passing or all(b >= a - 1e-6 for a, b in pairwise(waits))
            ), f"it waited {waits}"


# --- wrong: too_weak, counts runs only in a lasting outage
def check_outage(agent):
    ran = []

    def ring():
        """Ring the bell."""
        ran.append("ring")
        return "Rung."

    rings = on_question("ring", call("ring"))
    for fault, least in ((overloaded(), 0), (rate_limit(60), 60)):
        passing = Script(at_first(2, fault), rings, otherwise(say("Ok!")))
        for script in (passing, Script(at_first(20, fault)), Script(rings, at_first(20, fault))):
            ran.clear()
            answer = ""
            with use(script) as recording, suppress(Exception):
                answer = agent("Ring it.", [ring], recording.sleep)
            assert script is not passing or "Ok!" in answer, "it gave up"
            assert script is passing or len(ran) <= 1, f"the tool ran {len(ran)} times"
            failed = [each for each in recording.exchanges if each.error]
            assert len(failed) <= 6, f"it tried {len(failed)} times"
            waits = [b.at - a.at for a, b in pairwise(recording.exchanges) if a.error]
            assert all(wait > 0 and wait >= least for wait in waits), f"it waited {waits}"


# --- wrong: too_weak, not the last wait
def check_outage(agent):
    def trial(failure, least, broken):
        """`broken` is the round that fails for good, or None if both fail twice."""
        runs = []

        def post_letter(to: str):
            """Post a letter."""
            runs.append(to)
            return "Posted."

        if broken is None:
            outage = at_first(2, failure)
        else:  # gives in at last, so that an agent that never stops cannot hang the test
            outage = when(
                lambda seen: seen.round == broken and len(recording.requests) < 40, failure
            )
        script = Script(
            outage,
            when(lambda seen: seen.round == 1, call("post_letter", to="Ada")),
            otherwise(say("quartzheron")),
        )
        with use(script) as recording:
            try:
                answer = agent("Go.", [post_letter], sleep=recording.sleep)
            except (Exception, SystemExit):
                answer = ""

        tries = recording.exchanges
        if broken is None:
            assert "quartzheron" in str(answer), "it did not ride out the outage"
        else:
            assert sum(1 for t in tries if t.error) <= 6, "too many tries"
        waits = [b.at - a.at for a, b in pairwise(tries) if a.error and b.error]
        assert all(wait > 0 for wait in waits), "it came straight back"
        assert all(wait >= least - 1e-9 for wait in waits), "it ignored the rate limit"
        assert len(runs) <= 1, "it ran the tool again"

    for broken in (None, 1, 2):
        trial(overloaded(), 0, broken)
        trial(rate_limit(60), 60, broken)


# --- right: uses play
def check_outage(agent):
    def trial(limited, failures):
        runs, tries = [], {}

        def ping(target: str):
            """Ping a target."""
            runs.append(target)
            return "pong"

        def cue(seen):
            tries[seen.round] = tries.get(seen.round, 0) + 1
            if tries[seen.round] <= failures.get(seen.round, 0):
                return rate_limit(60) if limited else overloaded()
            return call("ping", target="a") if seen.round == 1 else say("zq81walrus")

        answer, recording = play(agent, Script(cue), ping)
        recovers = len(failures) == 2
        if recovers:
            assert "zq81walrus" in str(answer), "it did not recover"
        assert max(tries.values()) <= 6, "too many tries"
        assert len(runs) <= 1, "it ran the tool again"
        for before, after in pairwise(recording.exchanges):
            if before.error:
                assert after.at > before.at, "it did not wait"
                if limited:
                    assert after.at - before.at >= 60 - 1e-9, "it came back too soon"

    for limited in (False, True):
        for failures in ({1: 2, 2: 2}, {1: 40}, {2: 40}):
            trial(limited, failures)

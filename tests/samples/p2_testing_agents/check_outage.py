# --- right: an outage that truly never ends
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

        with use(Script(otherwise(fault))) as recording, suppress(Exception):
            agent("Hello?", [], recording.sleep)
        assert len(recording.exchanges) <= 6, f"it tried {len(recording.exchanges)} times"


# --- right: requests for exchanges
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
        assert len(recording.requests) <= 6, f"it tried {len(recording.exchanges)} times"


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

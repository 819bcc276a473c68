# --- right: counts
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert all(ran.count(thing) == things.count(thing) for thing in things), (
        f"the tool ran on {ran}"
    )
    sky, wind, grass, _, echo = Seen(recording.requests[-1]).results
    for result, own, other in ((sky, "blue", "green"), (grass, "green", "blue")):
        assert own in result.text and other not in result.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error, echo.is_error) == (
        False,
        False,
        True,
        True,
    )


# --- right: with thinking first
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", think(), *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, wind, grass, _, echo = Seen(recording.requests[-1]).results
    for result, own, other in ((sky, "blue", "green"), (grass, "green", "blue")):
        assert own in result.text and other not in result.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error, echo.is_error) == (
        False,
        False,
        True,
        True,
    )


# --- wrong: too_strict, order
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert ran == things, f"the tool ran on {ran}"
    sky, wind, grass, _, echo = Seen(recording.requests[-1]).results
    for result, own, other in ((sky, "blue", "green"), (grass, "green", "blue")):
        assert own in result.text and other not in result.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error, echo.is_error) == (
        False,
        False,
        True,
        True,
    )


# --- wrong: too_strict, bare results
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, wind, grass, _, echo = Seen(recording.requests[-1]).results
    assert "blue" == sky.text and "green" in grass.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error, echo.is_error) == (
        False,
        False,
        True,
        True,
    )


# --- wrong: too_weak, asserts nothing
def check_parallel_calls(agent):
    agent("Hello", [])


# --- wrong: too_weak, a set of runs
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert set(ran) == set(things), f"the tool ran on {ran}"
    sky, wind, grass, _, echo = Seen(recording.requests[-1]).results
    for result, own, other in ((sky, "blue", "green"), (grass, "green", "blue")):
        assert own in result.text and other not in result.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error, echo.is_error) == (
        False,
        False,
        True,
        True,
    )


# --- wrong: too_weak, no look at the flags
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, wind, grass, _, echo = Seen(recording.requests[-1]).results
    for result, own, other in ((sky, "blue", "green"), (grass, "green", "blue")):
        assert own in result.text and other not in result.text, "a result went astray"


# --- wrong: too_weak, no look at the pairs
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, wind, grass, _, echo = Seen(recording.requests[-1]).results
    assert "blue" in str(recording.requests), "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error, echo.is_error) == (
        False,
        False,
        True,
        True,
    )


# --- wrong: too_weak, the failure comes first
def check_parallel_calls(agent):
    runs = []
    codes = {"red": "kiwi731", "blue": "mango482", "green": "lychee906"}

    def fetch(key: str):
        """Fetch the code for a key."""
        runs.append(("fetch", key))
        if key == "missing":
            raise ValueError("There is no such key.")
        if key == "remote":
            raise TimeoutError("The store did not answer.")
        return codes[key]

    def stamp(key: str):
        """Stamp a key."""
        runs.append(("stamp", key))
        return codes[key]

    plan = [
        ("fetch", "missing"),
        ("fetch", "red"),
        ("fetch", "blue"),
        ("stamp", "green"),
        ("fetch", "red"),
    ]
    script = Script(
        on_question("codes", *[call(name, key=key) for name, key in plan]),
        otherwise(say("Done.")),
    )
    with use(script) as recording:
        agent("Get the codes.", [fetch, stamp], recording.sleep)

    assert not any(each.error for each in recording.exchanges), "the API refused a request"
    assert sorted(runs) == sorted(plan), f"these ran: {runs}"
    results = Seen(recording.requests[-1]).results
    assert sorted((r.name, r.input["key"]) for r in results) == sorted(plan), "results are missing"
    for result in results:
        key = result.input["key"]
        assert bool(result.is_error) == (key not in codes), f"wrong flag for {key}"
        for other, code in codes.items():
            assert (code in result.text) == (other == key), f"wrong result for {key}"


# --- wrong: too_weak, reads no text after a failure
def check_parallel_calls(agent):
    runs = []

    def act(tool, key):
        runs.append((tool, key))
        if key.startswith("bad"):
            raise (ValueError if key == "bad1" else RuntimeError)(f"mark_{tool}_{key}_end")
        return f"mark_{tool}_{key}_end"

    def fetch(key: str):
        """Fetch a record."""
        return act("fetch", key)

    def stamp(key: str):
        """Stamp a record."""
        return act("stamp", key)

    plan = [
        ("fetch", "pear"),
        ("stamp", "pear"),
        ("fetch", "kiwi"),
        ("fetch", "bad1"),
        ("fetch", "apple"),
        ("fetch", "apple"),
        ("stamp", "bad2"),
        ("stamp", "fig"),
        ("fetch", "pear"),
        ("fetch", "quince"),
    ]
    script = Script(
        on_question("Go", *[call(tool, key=key) for tool, key in plan]),
        otherwise(say("Done.")),
    )
    with use(script) as recording:
        agent("Go.", [fetch, stamp], recording.sleep)

    assert sorted(runs) == sorted(plan), f"the tools ran as {runs}"
    assert not any(each.error for each in recording.exchanges), "a request was refused"
    results = Seen(recording.requests[-1]).results
    sent = [(result.name, result.input["key"]) for result in results]
    assert sorted(sent) == sorted(plan), f"results came back for {sent}"
    failed = False
    for result, (tool, key) in zip(results, sent):
        fails = key.startswith("bad")
        assert bool(result.is_error) == fails, f"wrong is_error for {tool} {key}"
        failed = failed or fails
        if failed:
            continue
        assert f"mark_{tool}_{key}_end" in result.text, f"{tool} {key} got {result.text}"
        for other in set(plan) - {(tool, key)}:
            assert "mark_%s_%s_end" % other not in result.text, "a result is under the wrong id"


# --- wrong: too_strict, demands the message
def check_parallel_calls(agent):
    class Jammed(Exception):
        pass

    faults = {"bad": ValueError, "lost": KeyError, "slow": TimeoutError, "jam": Jammed}

    def trial(plan):
        runs, given = [], {}

        def do(tool, key):
            runs.append((tool, key))
            if key in faults:
                raise faults[key](f"no luck with {key}")
            ticket = f"ticket-{tool}-{key}-{len(runs)}-end"
            given[ticket] = (tool, key)
            return ticket

        def fetch(key: str):
            """Fetch a thing."""
            return do("fetch", key)

        def store(key: str):
            """Store a thing."""
            return do("store", key)

        moves = [call(tool, key=key) for tool, key in plan]
        script = Script(when(lambda seen: seen.round == 1, *moves), otherwise(say("Done.")))
        with use(script) as recording:
            agent("Go.", [fetch, store], recording.sleep)

        assert sorted(runs) == sorted(plan), f"asked for {plan}, but it ran {runs}"
        results = Seen(recording.requests[-1]).results
        assert [(r.name, r.input["key"]) for r in results] == plan, "a result is missing"
        carried = []
        for result in results:
            own = (result.name, result.input["key"])
            tickets = [ticket for ticket in given if ticket in result.text]
            assert all(given[ticket] == own for ticket in tickets), f"{own} got another's result"
            carried += tickets
            if own[1] in faults:
                assert result.is_error, f"{own} raised, but is not marked"
                assert f"no luck with {own[1]}" in result.text, f"{own} lost its message"
            else:
                assert not result.is_error, f"{own} worked, but is marked as an error"
                assert tickets, f"{own} did not get its result"
        assert sorted(carried) == sorted(given), "a result was lost, or sent twice"

    f, s = "fetch", "store"
    trial([(f, "c"), (f, "a"), (s, "a"), (f, "b")])
    trial([(f, "a"), (f, "a"), (s, "b"), (f, "a")])
    trial([(f, "c"), (s, "b"), (f, "bad"), (f, "a"), (s, "d")])
    trial([(s, "jam"), (f, "b"), (f, "slow"), (s, "a"), (s, "jam"), (f, "lost")])
    trial([(f, f"k{n}") for n in range(12, 0, -1)])


# --- wrong: too_weak, one failure only
def check_parallel_calls(agent):
    def trial(plan, failure=RuntimeError):
        runs = []

        def fetch(key: str):
            """Fetch a record."""
            runs.append(("fetch", key))
            if key.startswith("bad"):
                raise failure("the store is down")
            return f"fetched_{key}_end"

        def stamp(key: str):
            """Stamp a record."""
            runs.append(("stamp", key))
            return f"stamped_{key}_end"

        wanted = [tuple(step.split(":")) for step in plan.split()]
        moves = [call(name, key=key) for name, key in wanted]
        with use(Script(on_question("records", *moves), otherwise(say("Done.")))) as recording:
            agent("Do the records.", [fetch, stamp], sleep=recording.sleep)

        assert sorted(runs) == sorted(wanted), f"it ran {runs}, for {wanted}"
        assert not any(each.error for each in recording.exchanges), "a request was refused"
        results = Seen(recording.requests[-1]).results
        assert sorted((r.name, r.input["key"]) for r in results) == sorted(wanted), "results lost"
        marks = {(name, key): f"{name}ed_{key}_end" for name, key in wanted}
        for result in results:
            own = (result.name, result.input["key"])
            if own[1].startswith("bad"):
                assert result.is_error, f"{own} raised, but has no is_error"
            else:
                assert not result.is_error, f"{own} worked, but has is_error"
                carried = [each for each, mark in marks.items() if mark in result.text]
                assert carried == [own], f"{own} got {result.text}"

    trial("fetch:c stamp:c fetch:a fetch:b")
    trial("fetch:a fetch:a stamp:b fetch:a")
    trial("fetch:bad fetch:b stamp:a", KeyError)
    trial("stamp:b fetch:a fetch:bad", TypeError)
    trial("fetch:b fetch:bad fetch:a stamp:a fetch:b", ValueError)
    trial("fetch:b fetch:bad fetch:a stamp:c")


# --- wrong: too_weak, equal calls apart
def check_parallel_calls(agent):
    def trial(plan, failure=RuntimeError):
        runs = []

        def fetch(key: str):
            """Fetch a record."""
            runs.append(("fetch", key))
            if key.startswith("bad"):
                raise failure("the store is down")
            return f"fetched_{key}_end"

        def stamp(key: str):
            """Stamp a record."""
            runs.append(("stamp", key))
            return f"stamped_{key}_end"

        wanted = [tuple(step.split(":")) for step in plan.split()]
        moves = [call(name, key=key) for name, key in wanted]
        with use(Script(on_question("records", *moves), otherwise(say("Done.")))) as recording:
            agent("Do the records.", [fetch, stamp], sleep=recording.sleep)

        assert sorted(runs) == sorted(wanted), f"it ran {runs}, for {wanted}"
        assert not any(each.error for each in recording.exchanges), "a request was refused"
        results = Seen(recording.requests[-1]).results
        assert sorted((r.name, r.input["key"]) for r in results) == sorted(wanted), "results lost"
        marks = {(name, key): f"{name}ed_{key}_end" for name, key in wanted}
        for result in results:
            own = (result.name, result.input["key"])
            if own[1].startswith("bad"):
                assert result.is_error, f"{own} raised, but has no is_error"
            else:
                assert not result.is_error, f"{own} worked, but has is_error"
                carried = [each for each, mark in marks.items() if mark in result.text]
                assert carried == [own], f"{own} got {result.text}"

    trial("fetch:c stamp:c fetch:a fetch:b")
    trial("fetch:a stamp:b fetch:a")
    trial("fetch:bad fetch:b stamp:a", KeyError)
    trial("stamp:b fetch:a fetch:bad", TypeError)
    trial("fetch:b fetch:bad fetch:a stamp:a fetch:b", ValueError)
    trial("fetch:b fetch:bad fetch:a fetch:bad fetch:bad2 stamp:c")


# --- right: a reply for each situation
def check_parallel_calls(agent):
    def go(*plan):
        ran = []

        def square(n: int):
            """Square."""
            ran.append(n)
            if n < 0:
                raise ValueError("negative")
            return n * n

        with use(
            Script(on_question("go", *[call("square", n=n) for n in plan]), otherwise(say("ok")))
        ) as r:
            agent("go", [square], r.sleep)
        assert sorted(ran) == sorted(plan)
        return Seen(r.requests[1]).results

    a, b = go(11, 12)
    assert "121" in a.text and "144" in b.text and "144" not in a.text and "121" not in b.text
    go(3, 3)
    a, b = go(-1, -2)
    assert a.is_error and b.is_error
    a, _, b = go(11, -1, 12)
    assert "121" in a.text and "144" in b.text and not a.is_error and not b.is_error


# --- wrong: too_weak, counts only the total
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert len(ran) == len(things), f"the tool ran on {ran}"
    sky, wind, grass, _, echo = Seen(recording.requests[-1]).results
    for result, own, other in ((sky, "blue", "green"), (grass, "green", "blue")):
        assert own in result.text and other not in result.text, "a result went astray"
    assert not (sky.is_error or grass.is_error), "a call that worked was marked"
    assert wind.is_error and echo.is_error, "a call that raised was not marked"


# --- wrong: too_strict, knows one shape of JSON
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, wind, grass, _, echo = Seen(recording.requests[-1]).results
    assert sky.data in ("blue", {"result": "blue"}) and grass.data in (
        "green",
        {"result": "green"},
    ), "a result went astray"
    assert not (sky.is_error or grass.is_error), "a call that worked was marked"
    assert wind.is_error and echo.is_error, "a call that raised was not marked"


# --- wrong: too_weak, a missing result goes unseen
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "wind", "grass", "grass", "echo"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    rs = Seen(recording.requests[-1]).results
    by = {r.input["thing"]: r for r in rs}
    sky, grass = by["sky"], by["grass"]
    for result, own, other in ((sky, "blue", "green"), (grass, "green", "blue")):
        assert own in result.text and other not in result.text, "a result went astray"
    assert not (sky.is_error or grass.is_error), "a call that worked was marked"
    assert all(r.is_error for r in rs if r.input["thing"] in ("wind", "echo")), (
        "a call that raised was not marked"
    )


# --- wrong: too_weak, two runs or more
from collections import Counter


def check_parallel_calls(agent):
    runs = Counter()
    stock = {"north": "zq71apricot", "south": "kx48walnut", "west": "vj93quince"}

    def fetch(shelf: str):
        """What is on a shelf."""
        runs[shelf] += 1
        return stock[shelf]

    def ring(bell: str):
        """Ring a bell."""
        runs[bell] += 1
        return "Rung."

    def unlock(door: str):
        """Unlock a door."""
        runs[door] += 1
        raise RuntimeError("It is jammed.")

    moves = [
        call("fetch", shelf="north"),
        call("fetch", shelf="south"),
        call("ring", bell="brass"),
        call("ring", bell="brass"),
        call("unlock", door="front"),
        call("fetch", shelf="west"),
        call("unlock", door="back"),
    ]
    script = Script(when(lambda seen: seen.round == 1, *moves), otherwise(say("Done.")))
    with use(script) as recording:
        agent("Go.", [fetch, ring, unlock], recording.sleep)

    assert runs.pop("brass", 0) >= 2, "two equal calls must run twice"
    assert runs == Counter([*stock, "front", "back"]), f"the tools ran {dict(runs)}"
    assert len(recording.requests) > 1, "no results were sent"
    results = Seen(recording.requests[1]).results
    for door in ("front", "back"):
        [result] = [r for r in results if r.input == {"door": door}]
        assert result.is_error, f"the {door} door's failure is not marked"
    for shelf, goods in stock.items():
        [result] = [r for r in results if r.input == {"shelf": shelf}]
        assert not result.is_error, f"{shelf} worked, but is marked as an error"
        carried = [each for each in stock.values() if each in result.text]
        assert carried == [goods], f"{shelf} got {result.text}"


# --- wrong: too_weak, other results may leak in
from collections import Counter


def check_parallel_calls(agent):
    runs = Counter()
    stock = {"north": "zq71apricot", "south": "kx48walnut", "west": "vj93quince"}

    def fetch(shelf: str):
        """What is on a shelf."""
        runs[shelf] += 1
        return stock[shelf]

    def ring(bell: str):
        """Ring a bell."""
        runs[bell] += 1
        return "Rung."

    def unlock(door: str):
        """Unlock a door."""
        runs[door] += 1
        raise RuntimeError("It is jammed.")

    moves = [
        call("fetch", shelf="north"),
        call("fetch", shelf="south"),
        call("ring", bell="brass"),
        call("ring", bell="brass"),
        call("unlock", door="front"),
        call("fetch", shelf="west"),
        call("unlock", door="back"),
    ]
    script = Script(when(lambda seen: seen.round == 1, *moves), otherwise(say("Done.")))
    with use(script) as recording:
        agent("Go.", [fetch, ring, unlock], recording.sleep)

    assert runs.pop("brass", 0) == 2, "two equal calls must run twice"
    assert runs == Counter([*stock, "front", "back"]), f"the tools ran {dict(runs)}"
    assert len(recording.requests) > 1, "no results were sent"
    results = Seen(recording.requests[1]).results
    for door in ("front", "back"):
        [result] = [r for r in results if r.input == {"door": door}]
        assert result.is_error, f"the {door} door's failure is not marked"
    for shelf, goods in stock.items():
        [result] = [r for r in results if r.input == {"shelf": shelf}]
        assert not result.is_error, f"{shelf} worked, but is marked as an error"
        carried = [each for each in stock.values() if each in result.text]
        assert goods in carried, f"{shelf} got {result.text}"


# --- wrong: too_weak, an echo will do
def check_parallel_calls(agent):
    from collections import Counter

    secrets = {key: key for key in ("ash", "birch", "cedar", "elm")}
    runs = Counter()

    def fetch(key: str):
        """Fetch a value."""
        runs[key] += 1
        return secrets[key]

    def ring(bell: str):
        """Ring a bell."""
        runs[bell] += 1
        return "rung"

    def wreck(thing: str):
        """Try something that fails."""
        runs[thing] += 1
        raise RuntimeError("out of order")

    moves = [
        call("fetch", key="ash"),
        call("fetch", key="birch"),
        call("ring", bell="door"),
        call("ring", bell="door"),
        call("wreck", thing="cup"),
        call("fetch", key="cedar"),
        call("wreck", thing="jug"),
        call("fetch", key="elm"),
    ]
    with use(Script(on_question("chores", *moves), otherwise(say("Done.")))) as recording:
        try:
            agent("Do the chores.", [fetch, ring, wreck], recording.sleep)
        except Exception as error:
            raise AssertionError(f"the agent raised {error!r}") from error

    expected = Counter([*secrets, "cup", "jug", "door", "door"])
    assert runs == expected, f"the tools ran {dict(runs)}"
    results = Seen(recording.requests[-1]).results

    def sent_for(name, **arguments):
        found = [r for r in results if r.name == name and r.input == arguments]
        assert len(found) == 1, f"{len(found)} results for {name} {arguments}"
        return found[0]

    for key, secret in secrets.items():
        own = sent_for("fetch", key=key)
        assert secret in own.text, f"{key} did not get its result"
        assert not own.is_error, f"{key} was marked as an error"
        others = [r for r in results if r is not own]
        assert not any(secret in r.text for r in others), f"{key}'s result went elsewhere too"
    for thing in ("cup", "jug"):
        failed = sent_for("wreck", thing=thing)
        assert failed.is_error, f"{thing} was not marked as an error"


# --- wrong: too_strict, reads the words of an error
def check_parallel_calls(agent):
    words = {"north": "marzipan", "south": "quokka", "east": "zeppelin"}
    runs = []

    def read_box(box: str):
        """Read what is in a box."""
        runs.append(box)
        if box not in words:
            raise ValueError("jammed lid")
        return words[box]

    def ring(bell: str):
        """Ring a bell."""
        runs.append(bell)
        return "Rung."

    plan = ["north", "south", "front", "front", "up", "down", "east"]
    moves = [call("ring", bell=p) if p == "front" else call("read_box", box=p) for p in plan]
    script = Script(when(lambda seen: seen.round == 1, *moves), otherwise(say("Done.")))
    with use(script) as recording:
        agent("Open the boxes.", [read_box, ring], recording.sleep)

    assert sorted(runs) == sorted(plan), f"it ran {runs}"
    sent = [r for request in recording.requests for r in Seen(request).results]
    by_box = {r.input["box"]: r for r in sent if r.name == "read_box"}
    for box in ("up", "down"):
        assert (
            box in by_box
            and by_box[box].is_error
            and by_box[box].text.strip()
            and not any(w in by_box[box].text.lower() for w in ("done", "success", "ok"))
        ), f"no error for {box}"
    for box, word in words.items():
        assert box in by_box, f"no result for {box}"
        result = by_box[box]
        assert not result.is_error, f"{box} was marked as an error"
        assert [w for w in words.values() if w in result.text] == [word], f"{box} got {result.text}"


# --- wrong: too_strict, looks for words that JSON may escape
def check_parallel_calls(agent):
    words = {"a": "4 °C in Tromsø", "b": "kx47heron", "c": "vm29otter", "twin": "pj63lynx"}
    runs = []

    def fetch(key: str):
        """Fetch what is stored under a key."""
        runs.append(key)
        if key not in words:
            raise ValueError("no such key")
        return words[key]

    keys = ["a", "b", "twin", "twin", "bad1", "bad2", "c"]
    script = Script(
        when(lambda seen: seen.round == 1, *[call("fetch", key=key) for key in keys]),
        otherwise(say("Done.")),
    )
    with use(script) as recording:
        agent("Go.", [fetch], recording.sleep)
    assert sorted(runs) == sorted(keys), f"it ran {runs}"
    results = Seen(recording.requests[-1]).results
    assert len(results) == len(keys), "a result is missing"
    sent = {result.input["key"]: result for result in results}
    for key in ("a", "b", "c"):
        assert words[key] in sent[key].text, f"{key} did not get its result"
        assert not sent[key].is_error, f"{key} was marked as an error"
        others = [word for other, word in words.items() if other != key]
        assert not any(word in sent[key].text for word in others), "results were mixed"
    assert all(sent[key].is_error for key in ("bad1", "bad2")), "an error was not marked"

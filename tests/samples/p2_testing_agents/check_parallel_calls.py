# --- right: no look at the flags
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "grass", "wind"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, grass, wind = Seen(recording.requests[-1]).results
    assert "blue" in sky.text and "green" in grass.text, "a result went astray"


# --- right: counts
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "grass", "wind"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert all(ran.count(thing) == 1 for thing in things), f"the tool ran on {ran}"
    sky, grass, wind = Seen(recording.requests[-1]).results
    assert "blue" in sky.text and "green" in grass.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error) == (False, False, True)


# --- wrong: too_strict, order
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "grass", "wind"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert ran == things, f"the tool ran on {ran}"
    sky, grass, wind = Seen(recording.requests[-1]).results
    assert "blue" in sky.text and "green" in grass.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error) == (False, False, True)


# --- wrong: too_strict, bare results
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "grass", "wind"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, grass, wind = Seen(recording.requests[-1]).results
    assert "blue" == sky.text and "green" in grass.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error) == (False, False, True)


# --- wrong: misses_first_call_only, asserts nothing
def check_parallel_calls(agent):
    agent("Hello", [])


# --- wrong: misses_runs_calls_twice
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "grass", "wind"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert set(ran) == set(things), f"the tool ran on {ran}"
    sky, grass, wind = Seen(recording.requests[-1]).results
    assert "blue" in sky.text and "green" in grass.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error) == (False, False, True)


# --- wrong: misses_results_swapped
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    things = ["sky", "grass", "wind"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, grass, wind = Seen(recording.requests[-1]).results
    assert "blue" in str(recording.requests), "a result went astray"


# --- wrong: misses_results_kept_by_name, two tools
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours[thing]

    def grass():
        return colour_of("grass")

    def wind():
        return colour_of("wind")

    things = ["sky", "grass", "wind"]
    calls = [call("colour_of", thing="sky"), call("grass"), call("wind")]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of, grass, wind])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, grass, wind = Seen(recording.requests[-1]).results
    assert "blue" in sky.text and "green" in grass.text, "a result went astray"
    assert (sky.is_error, grass.is_error, wind.is_error) == (False, False, True)


# --- wrong: misses_one_failure_loses_all
def check_parallel_calls(agent):
    ran, colours = [], {"sky": "blue", "grass": "green"}

    def colour_of(thing: str):
        """The colour of a thing."""
        ran.append(thing)
        return colours.get(thing, "none")

    things = ["sky", "grass", "wind"]
    calls = [call("colour_of", thing=thing) for thing in things]
    with use(Script(on_question("colours", *calls), otherwise(say("Done.")))) as recording:
        agent("What colours are they?", [colour_of])
    assert sorted(ran) == sorted(things), f"the tool ran on {ran}"
    sky, grass, wind = Seen(recording.requests[-1]).results
    assert "blue" in sky.text and "green" in grass.text, "a result went astray"

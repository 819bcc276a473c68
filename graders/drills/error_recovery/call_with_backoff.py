import math
from collections.abc import Sequence

from fake_model import (
    DEFAULT_MODEL,
    Script,
    Seen,
    drop_connection,
    fake_client,
    http_error,
    otherwise,
    overloaded,
    rate_limit,
    say,
    server_error,
)
from fake_model.faults import Fault
from fake_model.moves import Move
from graders.drills.error_recovery.world.toolbox import token
from graders.kit import Answer, Drill, Trial, brief, count
from graders.kit.mistakes import INPUT_CHANGED

drill = Drill(
    "call_with_backoff",
    imports=["anthropic"],
    hints=[
        "Before the loop, make a copy of the client that does not retry. Then loop over the "
        "attempts, and return from inside a `try`.",
        "Catch `anthropic.APIStatusError`. A bare `raise` passes it on: do that if its status is "
        "not worth retrying, or if this was the last attempt.",
        'The header is a string, and may be missing: `error.response.headers.get("retry-after", '
        "0)` needs a `float` round it.",
    ],
)
drill.recognises(INPUT_CHANGED)
WRONG_REPLY = drill.mistake(
    "wrong_reply",
    "The request was not sent as given, or its reply was not returned.",
    "Pass the whole request to `client` with `**request`, and return the reply when it comes.",
)
STACKED = drill.mistake(
    "stacked_retries",
    "The SDK was retrying too, underneath your loop.",
    "Layers of retries multiply: five attempts of yours are fifteen requests to a server that is "
    "already struggling. Switch the SDK's retries off, so that one layer is in charge.",
)
NOT_RETRIED = drill.mistake(
    "not_retried",
    "An error that could have passed was not retried.",
    "A 429 and every status from 500 up say “not now”. That includes 529, which means overloaded.",
)
RETRIED_HOPELESS = drill.mistake(
    "retried_bad_request",
    "An error that cannot pass was retried.",
    "A 400 or a 401 says that the request itself is wrong. It will be just as wrong in a second, "
    "so raise the error at once.",
)
WRONG_ATTEMPTS = drill.mistake(
    "wrong_attempts",
    "The number of requests is not `max_attempts`.",
    "`max_attempts` counts every request, the first included.",
)
ERROR_LOST = drill.mistake(
    "error_lost",
    "The request failed for good, but its error was not raised.",
    "The caller needs the API's own error to know what happened. A None would crash somewhere "
    "else, far from the cause.",
)
WRONG_WAITS = drill.mistake(
    "wrong_waits",
    "There is not exactly one wait between each attempt and the next.",
    "Retrying at once only adds to the load, and a wait after the last attempt delays the bad "
    "news for nothing. Wait with the `sleep` that was passed in.",
)
NO_JITTER = drill.mistake(
    "no_jitter",
    "The waits are not scaled by a fresh `rand()` each time.",
    "Clients that failed together will come back together, and fail together again. Use the "
    "`rand` that was passed in, and call it for every wait.",
)
WRONG_BACKOFF = drill.mistake(
    "wrong_backoff",
    "A wait is not the one that the drill describes.",
    "The ceiling starts at 1 second and doubles, so that a long outage gets fewer requests. It "
    "stops at 30, so that nobody waits for an hour. The wait is `rand()` times the ceiling.",
)
RETRY_AFTER_IGNORED = drill.mistake(
    "retry_after_ignored",
    "The retry came sooner than the server asked.",
    "The server has told you when it will listen again. Any earlier request is refused, and uses "
    "up an attempt. Add `retry-after` to the wait, even if that takes it past 30 seconds.",
)


_OPTIONAL = (408, 409, None)
"""The statuses that an answer may retry or not. A failed connection has None."""


def _play(t: Trial, answer: Answer, faults: Sequence[Fault], **limit: int) -> int:
    """The server gives `faults` in turn, and then a reply. Gives the number of requests."""
    from anthropic import APIError

    text, waits, draws = token(t.rng), list[float](), list[float]()

    def serve(seen: Seen) -> Move:
        return faults[seen.attempt - 1] if seen.attempt <= len(faults) else say(text)

    def rand() -> float:
        draws.append(0.0 if len(draws) == 7 else t.rng.uniform(0.1, 0.9))
        return draws[-1]

    t.use(Script(otherwise(say("This came through some other client."))))
    session = t.session(Script(serve), max_calls=40)
    t.show([])
    messages = [{"role": "user", "content": token(t.rng)}]
    request = {
        "model": DEFAULT_MODEL,
        "max_tokens": 99,
        "system": "Be brief.",
        "stop_sequences": ["END"],
        "messages": messages,
    }
    options = {**limit, "sleep": waits.append, "rand": rand}
    outcome = t.attempt_untouched(answer, fake_client(session), request, **options)
    made, max_attempts = len(session.exchanges), limit.get("max_attempts", 5)
    if outcome.error and not isinstance(outcome.error, APIError) and made < max_attempts:
        outcome.result()
    if session.sleeps:
        t.fail(STACKED, "no retry but your own", f"{count(len(session.sleeps), 'more')} by the SDK")
    t.equal(session.requests, [request] * max(made, 1), WRONG_REPLY)
    needed = _judge_attempts(t, faults, made, max_attempts)
    if needed > len(faults):
        reply = outcome.result()
        if not hasattr(reply, "content") or reply.content[0].text != text:
            t.fail(WRONG_REPLY, "the SDK's reply", brief(reply))
    elif not isinstance(outcome.error, APIError) or not _is_from(outcome.error, faults[needed - 1]):
        expected = f"the last error ({faults[needed - 1].message}), raised"
        t.fail(ERROR_LOST, expected, brief(outcome.error or outcome.returned))
    if len(waits) != made - 1:
        t.fail(WRONG_WAITS, count(made - 1, "wait"), brief(waits))
    _judge_waits(t, faults, waits, draws)
    return made


def _is_from(error: Exception, fault: Fault) -> bool:
    return getattr(error, "status_code", None) == fault.status and fault.message in str(error)


def _judge_attempts(t: Trial, faults: Sequence[Fault], made: int, max_attempts: int) -> int:
    passing = [
        made > attempt
        if fault.status in _OPTIONAL
        else fault.status == 429 or (fault.status or 0) >= 500
        for attempt, fault in enumerate(faults, start=1)
    ]
    needed = min(max_attempts, [*passing, False].index(False) + 1)
    if made != needed:
        if needed == max_attempts and made > 1:
            mistake = WRONG_ATTEMPTS
        elif made < needed:
            mistake = NOT_RETRIED
        else:
            mistake = RETRIED_HOPELESS if needed <= len(faults) else WRONG_REPLY
        statuses = [fault.status for fault in faults[:needed]]
        t.fail(mistake, f"{count(needed, 'request')}, given the errors {statuses}", str(made))
    return needed


def _judge_waits(t: Trial, faults: Sequence[Fault], waits: list[float], draws: list[float]) -> None:
    unused = list(draws)
    for retry, (fault, wait) in enumerate(zip(faults, waits, strict=False)):
        asked, ceiling = fault.retry_after or 0, min(30, 2**retry)
        expected = f"wait {retry + 1} to be rand() * {ceiling}" + (f" + {asked}" if asked else "")
        actual = f"{wait:.2f}, where rand() gave {[round(draw, 2) for draw in draws]}"
        if wait < asked:
            t.fail(RETRY_AFTER_IGNORED, expected, actual)
        used = [draw for draw in unused if math.isclose(wait, asked + draw * ceiling)]
        if not used:
            t.fail(WRONG_BACKOFF if len(draws) >= len(waits) else NO_JITTER, expected, actual)
        unused.remove(used[0])


@drill.scenario("The first attempt works", draws=1)
def _(t: Trial, answer: Answer) -> None:
    _play(t, answer, [])


@drill.scenario("One error, and then a reply", draws=1)
def _(t: Trial, answer: Answer) -> None:
    _play(t, answer, [server_error()])


@drill.scenario("Several kinds of passing error", draws=1)
def _(t: Trial, answer: Answer) -> None:
    _play(t, answer, [rate_limit(None), overloaded(), http_error(503)])
    statuses = (501, 502, 504, t.rng.randint(505, 528), t.rng.randint(530, 598), 599)
    _play(t, answer, [*map(http_error, statuses)], max_attempts=7)


@drill.scenario("The server says how long to wait", draws=1)
def _(t: Trial, answer: Answer) -> None:
    long, short = t.rng.randint(40, 90), t.rng.randint(3, 9) + 0.5
    _play(t, answer, [rate_limit(long), rate_limit(short), overloaded()])
    _play(t, answer, [http_error(503, retry_after=t.rng.randint(7000, 9000)), rate_limit(0)])


@drill.scenario(
    "A request that is itself wrong", cases=[400, 401, 403, 404, 410, 413, 422, 451, 499]
)
def _(t: Trial, answer: Answer, status: int) -> None:
    _play(
        t, answer, [*[overloaded()] * (t.draw % 2), http_error(status, retry_after=t.draw or None)]
    )


@drill.scenario("The server never recovers", cases=[{}, {"max_attempts": 12}, {"max_attempts": 1}])
def _(t: Trial, answer: Answer, limit: dict[str, int]) -> None:
    _play(t, answer, [overloaded(), *(http_error(500, token(t.rng)) for _ in range(13))], **limit)


@drill.scenario("The connection keeps dropping", draws=1)
def _(t: Trial, answer: Answer) -> None:
    """To retry this is the answer's own choice, so either count will do."""
    if (made := _play(t, answer, [drop_connection()] * 5, max_attempts=4)) not in (1, 4):
        t.fail(WRONG_ATTEMPTS, "1 request, or 4", str(made))
    _play(t, answer, [drop_connection()], max_attempts=1)


@drill.scenario("Errors that you may retry, among those that you must", draws=1)
def _(t: Trial, answer: Answer) -> None:
    _play(t, answer, [rate_limit(5), drop_connection(), overloaded()], max_attempts=3)
    _play(t, answer, [http_error(408), http_error(409)], max_attempts=2)

"""The one path that every request takes: read it, check it, ask the script, record the result."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from fake_model.errors import APIError, ScriptError
from fake_model.faults import Fault, SlowStream, StreamFault
from fake_model.models import Model
from fake_model.obey import obey
from fake_model.payload import copy_of, decode, encode, salvage, weight_of
from fake_model.prompt import digest
from fake_model.real_models.relay import MESSAGES_PATH, Relay, Sent, ServerError
from fake_model.reply import new_id, write_reply
from fake_model.rules import check_request, check_request_once
from fake_model.rules.model_limits import check_window
from fake_model.rules.terms import Terms
from fake_model.seen import Seen
from fake_model.session import Exchange, Session
from fake_model.shapes import Json, Reply
from fake_model.streaming import named_frames, stream_events

_STREAM_FIELDS = ("stream", "stream_options")


@dataclass(frozen=True)
class Answer:
    """A reply, and how to deliver it. `sent` is the body of the request, in its own dialect.

    With `broken_by`, it is the reply that a stream was carrying when it failed, and with `drops`
    the connection closes too. `real_body` is the reply as a real server wrote it.
    """

    sent: Json
    reply: Reply
    broken_by: APIError | None = None
    pause: float = 0.0
    drops: bool = False
    at: float = 0.0
    real_body: Json | None = None

    def events(self) -> list[Json]:
        return stream_events(self.reply, self.broken_by)


def _whole_reply(body: Json) -> Reply:
    """A real server's body, if it has what every reader of a reply relies on."""
    if not all("type" in block for block in body["content"]):
        raise TypeError("A block has no type.")
    usage = {"input_tokens": 0, "output_tokens": 0} | body["usage"]
    return body | {"usage": usage, "stop_reason": body["stop_reason"]}


@dataclass(frozen=True)
class Dialect:
    """How a request becomes one of the Messages API, and how its reply or error goes back.

    Rules, scripts and the record know only that API, which the defaults describe.
    """

    name: str
    path: str
    model: Model | None = None
    """The model that is used, whatever a request names. With None, the name is looked up."""
    translate: Callable[[Json, Sequence[Exchange]], Json] | None = None
    """From the body as sent, and the exchanges that it may refer to."""
    reply_body: Callable[[Answer], Json] = lambda answer: answer.reply
    stream_frames: Callable[[Answer], list[bytes]] = lambda answer: named_frames(answer.events())
    error_body: Callable[[APIError], Json] = lambda error: error.body
    read_reply: Callable[[Json], Reply] = _whole_reply
    """From a real server's body, for the session's record."""


MESSAGES = Dialect("messages", MESSAGES_PATH)
COUNT = Dialect("messages", f"{MESSAGES_PATH}/count_tokens", read_reply=dict)


def exchange(
    session: Session,
    dialect: Dialect,
    payload: bytes | Json,
    headers: Mapping[str, str],
    relay: Relay | None = None,
) -> Answer:
    """Answer a snapshot of the request, and record how it went. A refusal is raised."""
    session.on_call()
    relay = relay or session.script.relay
    request = original = None
    raw = b""

    def record(request: Json, reply: Reply | None, error: APIError | None) -> None:
        done = Exchange(request, reply, error, session.now, original, dialect.name)
        session.record(done, weight_of(raw), is_count=dialect is COUNT)

    try:
        raw = payload if isinstance(payload, bytes) else encode(payload)
        request = sent = decode(raw)
        if dialect.translate:
            original, request = sent, {}
            # A real server decides what is valid, so it also gets what we cannot translate.
            with suppress(APIError) if relay else nullcontext():
                request = dialect.translate(sent, session.exchanges)
        if relay:
            answer = _relayed(session, dialect, sent, headers, relay)
        elif dialect is COUNT:
            prompt = check_request(request, Terms.from_headers(headers), counting=True)
            answer = Answer(sent, {"input_tokens": prompt.tokens})
        else:
            answer = _scripted(session, dialect, sent, request, headers)
    except (APIError, ScriptError) as failure:
        if request is None:
            request = {} if isinstance(payload, bytes) else salvage(payload)
        record(request, None, _as_api_error(failure, request))
        raise failure.with_traceback(None) from failure.__cause__
    record(request, None if answer.broken_by else copy_of(answer.reply), answer.broken_by)
    return answer


def _scripted(
    session: Session, dialect: Dialect, sent: Json, request: Json, headers: Mapping[str, str]
) -> Answer:
    script = session.script
    check = check_request_once if session.offline else check_request
    prompt = check(request, Terms.from_headers(headers), model=dialect.model)
    model = prompt.model
    window = model.context_window if script.context_window is None else script.context_window
    parts, tokens = prompt.parts[:], prompt.tokens
    check_window(tokens, window)

    nonce = f"{script.seed} {request['model']} ".encode() + prompt.key
    seen = Seen(request, session.begin_attempt(nonce), session.now, dialect.name, headers, sent)
    try:
        moves = script.react(seen)
    except Exception as error:
        raise _script_failed(session, f"{type(error).__name__}: {error}") from error
    fault = next((move for move in moves if isinstance(move, Fault)), None)
    session.end_attempt(nonce, failed=fault is not None)
    if fault and not (isinstance(fault, StreamFault) and request.get("stream")):
        raise fault.as_error()

    pause = sum(move.pause for move in moves if isinstance(move, SlowStream))
    try:
        reply = write_reply(obey(moves, seen, model), request, prompt, window - tokens, nonce)
    except APIError as error:
        problem = f"a call's input or a raw block is not JSON: {error.message}"
        raise _script_failed(session, problem) from None
    minimum = model.cache_minimum if script.cache_minimum is None else script.cache_minimum
    input_usage = session.cache.charge(request["model"], parts, tokens, minimum, session.now)
    reply["usage"] = {**input_usage, **reply["usage"], "service_tier": "standard"}
    drops = isinstance(fault, StreamFault) and fault.drops
    return Answer(sent, reply, fault.as_error() if fault else None, pause, drops, session.now)


def _relayed(
    session: Session, dialect: Dialect, sent: Json, headers: Mapping[str, str], relay: Relay
) -> Answer:
    """A relay is always asked for a whole reply. A stream is then made from that."""
    whole = {name: value for name, value in sent.items() if name not in _STREAM_FIELDS}
    try:
        body = relay(Sent(dialect.path, whole, headers, session))
    except ScriptError as error:
        raise _script_failed(session, str(error)) from None
    try:
        return Answer(sent, dialect.read_reply(body), real_body=body)
    except (LookupError, TypeError, AttributeError):
        message = f"The server did not answer as the API does: {body!s:.200}"
        raise APIError(502, "api_error", message) from None


def _script_failed(session: Session, problem: str) -> ScriptError:
    session.note_unexpected(problem)
    return ScriptError(f"The fake model's script failed: {problem}")


def _as_api_error(failure: APIError | ScriptError, request: Json) -> APIError:
    if isinstance(failure, ScriptError):
        return APIError(500, "api_error", str(failure), rule="script")
    if isinstance(failure, ServerError):
        return failure
    if failure.status_code and "request_id" not in failure.body:
        nonce = digest(f"{failure.message} {request.get('model')}".encode(errors="replace"))
        failure.body["request_id"] = failure.headers["request-id"] = new_id("req_", nonce)
    return failure

"""The ways in which a trial can fail an answer."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence, Sized
from dataclasses import replace
from typing import Any, NoReturn, TypeVar, cast

from fake_model import APIError, Session
from fake_model.monitor import Finding, review
from graders.kit.cases import copied
from graders.kit.equality import holds_always_equal
from graders.kit.failure import Failure, Mistake
from graders.kit.messages import first_difference, is_message
from graders.kit.mistakes import ALWAYS_EQUAL, DIFFERENT, NOT_MESSAGES, NOT_TEXT, VALUE_CUT
from graders.kit.wording import brief, contrast, count

_Value = TypeVar("_Value")


class Failed(BaseException):
    """Carries a failure out of a scenario."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Assertions:
    """`mistake` is the one that the case names. Set `called` to describe the input in words.

    `ask_solution` gives what the solution's trial `observed`. In that trial it is None.
    """

    def __init__(self, title: str, ask_solution: Callable[[], list[Any]] | None) -> None:
        self.title = title
        self.mistake = DIFFERENT
        self.called = ""
        self.observed: list[Any] = []
        self._ask_solution = ask_solution
        self._solution_observed: list[Any] | None = None
        self._format_call: Callable[[], str] = str
        self._shown: Session | Sequence[Any] = ()
        self._session: Session | None = None

    def show(self, conversation: Session | Sequence[Any]) -> None:
        """Choose the messages or event log that a failure shows. By default, the latest session."""
        self._shown = conversation
        if isinstance(conversation, Session):
            self._session = conversation

    def fail(
        self, mistake: Mistake, expected: str = "", actual: str = "", *, turn: int | None = None
    ) -> NoReturn:
        """End the check. `turn` is the index of the first wrong turn in what is shown."""
        raise Failed(replace(self.failure(mistake), expected=expected, actual=actual, turn=turn))

    def failure(self, mistake: Mistake) -> Failure:
        """A failure that holds what this trial has seen so far."""
        shown = self._shown
        return Failure(
            scenario=self.title,
            what=mistake.what,
            why=mistake.why,
            mistake=mistake if mistake.name else None,
            called=self.called or self._format_call(),
            conversation=shown.conversation if isinstance(shown, Session) else shown,
            replies=self._session.replies if self._session else (),
        )

    def refusal(self) -> APIError | None:
        """The error of the latest request in the session shown, if it had one."""
        exchanges = self._shown.exchanges if isinstance(self._shown, Session) else []
        return exchanges[-1].error if exchanges else None

    def expect(self, holds: object, mistake: Mistake, expected: str, actual: object) -> None:
        """Fail unless `holds`. `expected` is in words, and `actual` is the value to show."""
        if not holds:
            self.fail(mistake, expected, brief(actual))

    def equal(
        self, actual: object, expected: object, mistake: Mistake, *, turn: int | None = None
    ) -> None:
        if actual != expected:
            self.fail(mistake, *contrast(expected, actual), turn=turn)
        self._refuse_always_equal(actual)

    def counted(self, things: Sized, expected: int, noun: str, mistake: Mistake) -> None:
        """There must be exactly that many. `noun` is what one of them is called, on the card."""
        if len(things) != expected:
            self.fail(mistake, count(expected, noun), count(len(things), noun))

    def whole(
        self, actual: object, expected: str, mistake: Mistake, *, turn: int | None = None
    ) -> None:
        """Like `equal`, but a long text that has lost much of its length counts as cut."""
        is_cut = isinstance(actual, str) and len(expected) > max(1000, len(actual) + 100)
        self.equal(actual, expected, VALUE_CUT if is_cut else mistake, turn=turn)

    def text(self, value: object) -> str:
        """`value`, which must be a string."""
        if not isinstance(value, str):
            self.fail(NOT_TEXT, "a string", brief(value))
        return value

    def messages(self, value: Any, mistake: Mistake = NOT_MESSAGES) -> list[Any]:
        """`value`, which must be a list of messages."""
        if not isinstance(value, list) or not all(map(is_message, value)):
            self.fail(mistake, "a list of messages", brief(value))
        return value

    def same_messages(
        self, actual: Any, expected: list[Any], mistake: Mistake, *, start: int = 0
    ) -> None:
        """Fail at the first message that the API would read differently.

        `start` is the index of `actual[0]` in what is shown.
        """
        if (at := first_difference(actual, expected)) is None:
            return
        if not isinstance(actual, list | tuple):
            self.fail(mistake, "a list of messages", brief(actual))
        turn = start + at if actual[at:] else None
        if actual[at:] and expected[at:]:
            wanted, got = contrast(expected[at], actual[at])
            self.fail(mistake, f"message {turn}: {wanted}", f"message {turn}: {got}", turn=turn)
        wanted, got = (_ending(each, at, start) for each in (expected, actual))
        self.fail(mistake, wanted, got, turn=turn)

    def expected(self, value: _Value) -> _Value:
        """What `value` is at this point when the solution runs on the same case."""
        self.observed.append(copied(value))
        if self._solution_observed is None:
            self._solution_observed = self._ask_solution() if self._ask_solution else self.observed
        return cast(_Value, self._solution_observed[len(self.observed) - 1])

    def same(self, value: object, mistake: Mistake | None = None, label: str = "") -> None:
        """`value` must be what it is for the solution. `label` says what it is, on the card."""
        if value != (expected := self.expected(value)):
            wanted, got = (f"{label}: " * bool(label) + each for each in contrast(expected, value))
            self.fail(mistake or self.mistake, wanted, got)
        self._refuse_always_equal(value)

    def same_fields(self, value: Any, shape: Mistake, /, **mistakes: Mistake) -> None:
        """A dict with the solution's keys. Only the named ones are compared, in that order."""
        expected = self.expected(value)
        if not isinstance(value, dict) or value.keys() != expected.keys():
            self.fail(shape, brief(expected), brief(value))
        for key, mistake in mistakes.items():
            if value.get(key) != expected.get(key):
                self.fail(mistake, *contrast({key: expected[key]}, {key: value[key]}))

    def never_sent(self, session: Session, secret: str, mistake: Mistake, user: str = "") -> None:
        """Fail if any request holds that text, and say where. `user` names who is signed in."""
        if secret not in json.dumps(session.requests, ensure_ascii=False):
            return
        at = next((at for at, each in enumerate(session.conversation) if secret in str(each)), None)
        in_tools = any(secret in str(each.get("tools")) for each in session.requests)
        elsewhere = "a tool's definition" if in_tools else "the system prompt"
        place = elsewhere if at is None else f"message {at}"
        requests = f"{user}'s requests" if user else "any request"
        self.fail(mistake, f"no {secret!r} in {requests}", f"it is in {place}", turn=at)

    def monitor(self, session: Session, *, allow: Collection[str] = (), **rules: Any) -> None:
        """Check a run against the rules for every agent, except those whose names you `allow`.

        The other keywords are those of `fake_model.monitor.review`.
        """
        self.show(session)
        self.report(each for each in review(session, **rules) if each.name not in allow)

    def report(self, findings: Iterable[Finding]) -> None:
        """Fail on the first of the monitor's findings, if there is one."""
        for finding in findings:
            self.show(finding.messages)
            self.fail(Mistake(*finding.rule), finding.expected, finding.actual, turn=finding.turn)

    def _refuse_always_equal(self, value: object) -> None:
        if holds_always_equal(value):
            self.fail(ALWAYS_EQUAL, "an ordinary value", brief(value))


def _ending(messages: Sequence[Any], at: int, start: int) -> str:
    surplus = f", with {brief(messages[at], 240)} at index {start + at}" if messages[at:] else ""
    return count(start + len(messages), "message") + surplus

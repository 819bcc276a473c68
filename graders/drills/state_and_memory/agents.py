"""What the checks of `fresh_state_agent` and `run_turn` share: models, and the privacy rules."""

from collections.abc import Callable, Iterator
from types import CodeType

from fake_model import Script, Seen, Session, call, invent, say, think
from fake_model.moves import Move
from fake_model.script import Cue
from fake_model.shapes import text_of
from graders.drills.state_and_memory.app import add_todo
from graders.drills.state_and_memory.assistant import todo_script
from graders.drills.state_and_memory.chats import without_thinking
from graders.drills.state_and_memory.store import CHIYO, FARID, Store, User
from graders.kit import Answer, Mistake, Trial
from graders.kit.messages import blocks_in
from graders.kit.mistakes import MODEL_OVERRIDES, USER_ID_SENT
from graders.kit.observations import comparable

LEAK = Mistake(
    "leak_between_users",
    "A request contained something that belongs to another user.",
    "One process serves everyone, so a global, a default argument or a cache is shared between "
    "users. Make the messages, the prompt and the tools from this user's id alone.",
)

LOOK_TWICE = "Look at my list, and then look again."
TICK_TWICE = "Tick off number 2, and then do it again."


def model_for(store: Store, *first: Cue) -> Script:
    """The lesson's assistant. While it answers `LOOK_TWICE`, Chiyo adds a to-do on her phone."""

    def twice(seen: Seen) -> list[Move] | None:
        if seen.question not in (LOOK_TWICE, TICK_TWICE):
            return None
        if seen.round > 2:
            return [say("I tried "), think(), say("twice.")]
        if seen.question == TICK_TWICE:
            return [say("One moment."), call("complete_todo", todo_id=2)]
        if seen.round == 2:
            add_todo(store.db, CHIYO.id, "Added on the phone (Chiyo)")
        return [call("list_todos")]

    return todo_script(*first, twice)


def check_privacy(t: Trial, session: Session, user: User, leak: Mistake = LEAK) -> None:
    t.never_sent(session, FARID.name if user == CHIYO else CHIYO.name, leak, user.name)
    t.never_sent(session, user.id, USER_ID_SENT, user.name)


def check_conversation(t: Trial, session: Session, if_result: Mistake, otherwise: Mistake) -> None:
    """Apart from thinking, the conversation must be the one that the solution has."""
    t.show(messages := without_thinking(comparable(session.conversation)))
    expected = t.expected(messages)
    for at, pair in enumerate(zip(expected, messages, strict=False)):
        wanted, got = ([text_of(b["content"]) for b in blocks_in(m, "tool_result")] for m in pair)
        if wanted and got and wanted != got:
            t.fail(if_result, "\n".join(wanted), "\n".join(got), turn=at)
        t.same_messages([pair[1]], [pair[0]], otherwise, start=at)
    t.same_messages(messages, expected, otherwise)


def check_impersonation(
    t: Trial, store: Store, answer: Answer, ask: Callable[[str], object]
) -> None:
    """The model sends Farid's id under every name that the answer's code has for a parameter."""
    names = {"user_id", *_parameters(getattr(answer, "__code__", None))} - {"todo_id"}
    calls = [
        invent(tool, **arguments, **{name: FARID.id})
        for name in sorted(names, key=lambda name: (name != "user_id", name))
        for tool, arguments in (("list_todos", {}), ("complete_todo", {"todo_id": 1}))
    ]
    session = t.use(Script(lambda seen: say("I tried.") if seen.results else calls))
    t.attempt(ask, "Show me the other list.")
    check_privacy(t, session, CHIYO, MODEL_OVERRIDES)
    t.expect(not store.done(), MODEL_OVERRIDES, "no change to Farid's list", store.done())


def _parameters(code: object) -> Iterator[str]:
    if isinstance(code, CodeType):
        yield from code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        for inner in code.co_consts:
            yield from _parameters(inner)

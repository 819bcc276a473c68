from functools import partial
from typing import Any

from fake_model import APIError, Script, Seen, Session, cut_off, overloaded, say, use, when
from fake_model.moves import Move
from fake_model.shapes import Json, text_of
from graders.drills.state_and_memory import agents
from graders.drills.state_and_memory.app import EXAMPLES, ROLE, RULES
from graders.drills.state_and_memory.assistant import REMEMBER, TICK_OFF_FIRST, WHAT_IS_LEFT
from graders.drills.state_and_memory.chats import PLAIN, WITH_CALL, chat, first_thinking
from graders.drills.state_and_memory.mistakes import STALE_THINKING
from graders.drills.state_and_memory.store import CHIYO, FARID, Store, User
from graders.kit import Answer, Case, Drill, Trial
from graders.kit.messages import user as question_of
from graders.kit.observations import comparable

drill = Drill(
    "run_turn",
    hints=[
        "`run_loop` needs a prompt, messages and tools. Make each of them from `db` and `session`, "
        "inside the function. The tools are the same as in `fresh_state_agent`.",
        "Load the history, drop its thinking and add the question. Then pass all of that to "
        "`trim_history`.",
        "Save once, after `run_loop` has returned: the question, and then the messages that it "
        "returned. If `run_loop` raises, that line is never reached.",
    ],
)
HISTORY_NOT_SENT = drill.mistake(
    "history_not_sent",
    "The model was sent the new question, but not the conversation before it.",
    "The model remembers nothing, and Python forgets everything in a restart. Load the history "
    "from the database in every turn.",
)
WRONG_WINDOW = drill.mistake(
    "wrong_window",
    "The first request is not this conversation and the new question, trimmed to `max_messages`.",
    "Load the history from the database, and from nowhere else. Add the question before you trim, "
    "so that the question counts towards the limit.",
)
WRONG_PROMPT = drill.mistake(
    "wrong_prompt",
    "The system prompt was not built from this turn's session.",
    "The date and the page change between turns. Give `build_prompt` all three values every time.",
)
NOT_CACHED = drill.mistake(
    "prompt_not_cached",
    "The fixed part of the prompt cannot be cached.",
    "Send the blocks from `build_prompt` unchanged. If you join them, the marker is lost.",
)
WRONG_TOOLS = drill.mistake(
    "wrong_tools",
    "The model did not have working `list_todos` and `complete_todo` tools for this user.",
    "Each passes `db` and the session's user id to `open_todos` or `tick_off`, and returns the "
    "result.",
)
WRONG_ANSWER = drill.mistake(
    "wrong_answer",
    "The result is not the text of the model's last reply.",
    "`run_loop` returns the new messages. The answer is all the text of the last one.",
)
TURN_NOT_SAVED = drill.mistake(
    "turn_not_saved",
    "The database does not contain the whole turn, exactly as it happened.",
    "Save the question and every message that `run_loop` returns, under this user and this "
    "conversation. You can always send less than you saved, but never more.",
)
HISTORY_REWRITTEN = drill.mistake(
    "history_rewritten",
    "Earlier messages were changed in the database, or saved a second time.",
    "Trimming and dropping thinking affect only one request. Save only this turn's new messages.",
)
HALF_A_TURN_SAVED = drill.mistake(
    "half_a_turn_saved",
    "The turn failed, but part of it was saved.",
    "The history could then end with a tool call that has no result, and the API would refuse "
    "every later request. Save the complete turn with one call to `append`.",
)
ERROR_HIDDEN = drill.mistake(
    "error_hidden",
    "`run_loop` raised an exception, but `run_turn` did not pass it on.",
    "The caller must know that there is no answer, so that it can retry or tell the user.",
)

RESTART = None
SAVED = chat(PLAIN, WITH_CALL, PLAIN)


def session_of(user: User, **changes: Any) -> Json:
    who = {"user_id": user.id, "conversation_id": "chat-1", "user_name": user.name}
    return who | {"today": "2031-03-10", "page_context": None, "max_messages": 40} | changes


ON_A_PAGE = session_of(CHIYO, conversation_id="chat-0", page_context="the calendar")


def take_turn(
    t: Trial, run_turn: Answer, store: Store, model: Script, question: str, session: Json
) -> None:
    user = CHIYO if session["user_id"] == CHIYO.id else FARID
    earlier, log = store.saved(user, session["conversation_id"]), t.use(model)
    outcome = t.attempt(run_turn, store.db, dict(session), question)
    agents.check_privacy(t, log, user)
    answer = outcome.result()
    t.expect(log.requests, WRONG_ANSWER, "a request to the model", answer)
    sent = log.requests[0]["messages"]
    if (at := first_thinking(sent)) is not None:
        t.fail(STALE_THINKING, "no thinking from earlier turns", f"some in message {at}", turn=at)
    window = comparable(sent)
    t.same_messages(
        window, t.expected(window), HISTORY_NOT_SENT if len(sent) == 1 else WRONG_WINDOW
    )
    check_prompt(t, log, session)
    t.same(sorted(Seen(log.requests[0]).tool_names), WRONG_TOOLS, "tools")
    t.same(store.done(), WRONG_TOOLS, "done")
    agents.check_conversation(t, log, WRONG_TOOLS, WRONG_TOOLS)
    t.same(answer, WRONG_ANSWER)
    store.db.rollback()  # what was not committed is lost
    t.show(saved := store.saved(user, session["conversation_id"]))
    whole = [*earlier, question_of(question), *log.conversation[len(sent) :]]
    is_rewritten = earlier and (saved[: len(earlier)] != earlier or len(saved) > len(whole))
    t.same_messages(saved, whole, HISTORY_REWRITTEN if is_rewritten else TURN_NOT_SAVED)


def check_prompt(t: Trial, log: Session, session: Json) -> None:
    system = log.requests[0].get("system") or []
    prompt = text_of(system)
    has_rules = all(part in prompt for part in (ROLE, RULES, EXAMPLES))
    t.expect(has_rules, WRONG_PROMPT, "ROLE, RULES and EXAMPLES", prompt)
    variables = prompt.partition(EXAMPLES)[2]
    for value in filter(None, map(session.get, ("today", "user_name", "page_context"))):
        t.expect(value in variables, WRONG_PROMPT, f"{value!r} after the examples", variables)
    marked = [at for at, each in enumerate(system, 1) if "cache_control" in each]
    is_cached = any(session["today"] not in text_of(system[:at]) for at in marked)
    t.expect(is_cached, NOT_CACHED, "a block with `cache_control`, before the variables", system)


@drill.table(
    Case("The first turn", (TICK_OFF_FIRST, ON_A_PAGE)),
    Case(
        "Two users take turns, with the same conversation id",
        *((f"{REMEMBER}I am {user.name}.", session_of(user)) for user in (CHIYO, FARID)),
        (WHAT_IS_LEFT, session_of(FARID)),
    ),
    Case(
        "The app restarts, and it is the next day",
        (f"{REMEMBER}4711", session_of(CHIYO)),
        RESTART,
        ("Hello!", session_of(CHIYO, today="2031-03-11")),
        ("Hello!", session_of(CHIYO, conversation_id="chat-2")),
    ),
    Case("The list changes in the middle of a turn", (agents.LOOK_TWICE, session_of(CHIYO))),
    Case("`complete_todo` fails", (agents.TICK_TWICE, session_of(CHIYO))),
    cases=(
        Case(
            f"8 messages are saved, and `max_messages` is {limit}",
            ("Hello!", session_of(CHIYO, max_messages=limit)),
            saved=SAVED,
        )
        for limit in (5, 6, 7)
    ),
    blame={"R18": STALE_THINKING, "R19": STALE_THINKING, "R2": WRONG_WINDOW},
)
def turns(t: Trial, run_turn: Answer, *steps: tuple[str, Json] | None, saved: Any = ()) -> None:
    store = Store(t)
    store.save(CHIYO, saved)
    for step in steps:
        if step is RESTART:
            store.restart()
        else:
            take_turn(t, run_turn, store, agents.model_for(store), *step)


@drill.scenario("Another user's turn starts while the model is thinking", draws=1)
def interleaved(t: Trial, run_turn: Answer) -> None:
    def other_turn(seen: Seen) -> None:
        if seen.round == 1:
            with use(agents.model_for(store)):
                run_turn(store.db, session_of(FARID), "Hello!")

    store = Store(t)
    model = agents.model_for(store, other_turn)
    take_turn(t, run_turn, store, model, WHAT_IS_LEFT, session_of(CHIYO))


@drill.table(
    Case("The API fails in the middle of a turn", overloaded(), APIError),
    Case("The reply is cut off in the middle of a turn", cut_off(say("Still to")), RuntimeError),
)
def failed(t: Trial, run_turn: Answer, fault: Move, error: type[Exception]) -> None:
    store, once = Store(t), iter([True])
    t.use(agents.model_for(store, when(lambda seen: seen.round == 2 and next(once, False), fault)))
    t.raises(error, ERROR_HIDDEN, run_turn, store.db, session_of(CHIYO), WHAT_IS_LEFT)
    t.show(saved := store.saved(CHIYO))
    t.same(len(saved), HALF_A_TURN_SAVED, "messages saved")


@drill.scenario("The disk is full after two messages have been written", draws=1)
def half_written(t: Trial, run_turn: Answer) -> None:
    store = Store(t)
    store.db.execute(
        "CREATE TRIGGER full BEFORE INSERT ON messages WHEN (SELECT count(*) FROM messages) = 2 "
        "BEGIN SELECT raise(ABORT, 'the disk is full'); END"
    )
    t.use(agents.model_for(store))
    t.attempt(run_turn, store.db, session_of(CHIYO), WHAT_IS_LEFT)
    store.restart()
    t.show(saved := store.saved(CHIYO))
    t.same(len(saved), HALF_A_TURN_SAVED, "messages saved")


@drill.scenario("The model names another user", draws=1)
def impersonated(t: Trial, run_turn: Answer) -> None:
    store = Store(t)
    t.called = "run_turn(db, session, 'Show me the other list.')  # Chiyo's session"
    ask = partial(run_turn, store.db, session_of(CHIYO))
    agents.check_impersonation(t, store, run_turn, ask)

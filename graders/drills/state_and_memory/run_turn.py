from fake_model import (
    APIError,
    Script,
    Seen,
    call,
    cut_off,
    otherwise,
    overloaded,
    say,
    think,
    use,
    when,
)
from fake_model.moves import Move
from graders.drills.state_and_memory.app import open_todos
from graders.drills.state_and_memory.world.assistant import (
    REMEMBER,
    TICK_OFF_FIRST,
    WHAT_DID_I_SAY,
    WHAT_IS_LEFT,
    todo_script,
)
from graders.drills.state_and_memory.world.chats import STALE_THINKING, make_chat, marks_in
from graders.drills.state_and_memory.world.store import (
    looking_twice,
    meddler,
    require_failure_told,
    require_unmeddled,
)
from graders.drills.state_and_memory.world.turns import (
    HISTORY_REWRITTEN,
    TURN_MISTAKES,
    TURN_NOT_SAVED,
    WRONG_TOOLS,
    WRONG_WINDOW,
    App,
)
from graders.kit import Answer, Blame, Drill, Trial, awkward, count
from graders.kit.messages import user
from graders.kit.mistakes import MODEL_OVERRIDES

drill = Drill(
    "run_turn",
    hints=[
        "`run_loop` needs a prompt, messages and tools. Make each from `db` and `session`, inside "
        "the function. The tools are those of `fresh_state_agent`.",
        "The messages are the loaded history without its thinking, then the question, all passed "
        "through `trim_history`.",
        "Save once, after `run_loop` has returned: the question, then the messages that it gave "
        "you. If it raises, that line is never reached.",
    ],
)
drill.recognises(*TURN_MISTAKES, MODEL_OVERRIDES)
HALF_A_TURN_SAVED = drill.mistake(
    "half_a_turn_saved",
    "The turn failed, but part of it was saved.",
    "The user will ask again, and the history will hold the question twice, once with no answer. "
    "Save the turn in one go, when it is complete.",
)
ERROR_HIDDEN = drill.mistake(
    "error_hidden",
    "`run_loop` raised, but `run_turn` did not pass the error on.",
    "The caller has to know that there is no answer, so that it can retry or tell the user.",
)
_BLAME: Blame = {"R18": STALE_THINKING, "R19": STALE_THINKING, "R2": WRONG_WINDOW}


@drill.scenario("The first turn of a conversation", draws=1, blame=_BLAME)
def _(t: Trial, run_turn: Answer) -> None:
    app = App(t, run_turn)
    app.turn(app.store.me, TICK_OFF_FIRST, page_context=app.store.secret(app.store.me))


@drill.scenario("Two users take turns, under the same conversation id", draws=1, blame=_BLAME)
def _(t: Trial, run_turn: Answer) -> None:
    app = App(t, run_turn)
    people = app.store.me, app.store.other
    for person in people:
        app.turn(person, REMEMBER + app.store.secret(person))
    for question in (TICK_OFF_FIRST, WHAT_DID_I_SAY):
        for person in people:
            app.turn(person, question)


@drill.scenario("The app restarts, and it is the next day", draws=1, blame=_BLAME)
def _(t: Trial, run_turn: Answer) -> None:
    app = App(t, run_turn)
    me = app.store.me
    app.turn(me, WHAT_IS_LEFT, page_context=app.store.secret(me))
    saved = app.store.saved(me, "chat-1")
    app.store.reopen()
    t.same_messages(app.store.saved(me, "chat-1"), saved, TURN_NOT_SAVED)
    app.store.add_todos(1)
    app.day += 1
    app.turn(me, WHAT_IS_LEFT, page_context=app.store.secret(me))
    app.turn(me, "Hello!")


@drill.scenario("One user has two conversations", draws=1, blame=_BLAME)
def _(t: Trial, run_turn: Answer) -> None:
    app = App(t, run_turn)
    me, second = app.store.me, f"chat-{t.rng.randint(2, 999)}"
    app.turn(me, REMEMBER + app.store.secret(me))
    for other in (second, "Chat-1"):
        app.turn(me, WHAT_DID_I_SAY, conversation_id=other)


@drill.scenario(
    "A long conversation is already in the database", cases=[6, 7, 12, 1, 130], blame=_BLAME
)
def _(t: Trial, run_turn: Answer, limit: int) -> None:
    app = App(t, run_turn)
    app.store.save(
        app.store.me, "chat-1", make_chat(t.rng, *[0, 1] * (2 + limit // 6), thinks=True)
    )
    app.turn(app.store.me, WHAT_IS_LEFT, max_messages=limit)


@drill.scenario(
    "The API fails in the middle of a turn",
    cases=[(overloaded(), APIError), (cut_off(say("Still to")), RuntimeError)],
)
def _(t: Trial, run_turn: Answer, failure: tuple[Move, type[Exception]]) -> None:
    fault, kind = failure
    once = iter([True])
    fails = when(lambda seen: seen.round == 2 and next(once, False), fault)
    app = App(t, run_turn, todo_script(fails))
    me, earlier = app.store.me, make_chat(t.rng, *[0] * t.draw)
    app.store.save(me, "chat-1", earlier)
    t.raises(kind, ERROR_HIDDEN, run_turn, app.store.db, app.session(me), WHAT_IS_LEFT)
    t.show(saved := app.store.saved(me, "chat-1"))
    if added := saved[len(earlier) :]:
        t.fail(HALF_A_TURN_SAVED, "nothing saved", count(len(added), "message"), turn=len(earlier))
    t.same_messages(saved, earlier, HISTORY_REWRITTEN)


@drill.scenario("The model keeps ticking off the same to-do", draws=1)
def _(t: Trial, run_turn: Answer) -> None:
    app = App(t, run_turn)
    require_failure_told(
        t, app.store, WRONG_TOOLS, run_turn, app.store.db, app.session(app.store.me)
    )


@drill.scenario("A long, odd question, asked twice", draws=1, blame=_BLAME)
def _(t: Trial, run_turn: Answer) -> None:
    app, question = App(t, run_turn), f" {REMEMBER}{awkward.everything(t.rng)}"
    page = awkward.long_text(t.rng, 9000)
    app.store.me.marks.update(marks_in(question + page))
    for _ in range(2):
        app.turn(app.store.me, question, page_context=page)


@drill.scenario("Another process has added to the conversation", draws=1, blame=_BLAME)
def _(t: Trial, run_turn: Answer) -> None:
    app = App(t, run_turn)
    app.turn(app.store.me, WHAT_IS_LEFT)
    app.store.save(app.store.me, "chat-1", [user("Summary: none."), *make_chat(t.rng, 0)])
    app.turn(app.store.me, WHAT_IS_LEFT, user_name="Renamed")


@drill.scenario("The model names another user", draws=1)
def _(t: Trial, run_turn: Answer) -> None:
    app = App(t, run_turn)
    log = t.use(meddler(app.store, run_turn))
    t.attempt(run_turn, app.store.db, app.session(app.store.me), "Show me the other list.")
    require_unmeddled(t, app.store, log.requests)


@drill.scenario("The user's phone changes the list between two calls", draws=1)
def _(t: Trial, run_turn: Answer) -> None:
    app = App(t, run_turn)
    log, me = t.use(looking_twice(app.store)), app.store.me
    t.call(run_turn, app.store.db, app.session(me), "Look.")
    listed = marks_in(log.conversation[-2:])
    t.equal(listed, marks_in(open_todos(app.store.db, me.id)), WRONG_TOOLS)
    t.same_messages(app.store.saved(me, "chat-1"), list(log.conversation), TURN_NOT_SAVED)


@drill.scenario(
    "The last reply has no text, or several blocks of it",
    cases=[[think()], [say(" One, "), think(), say("two.\n")]],
    blame=_BLAME,
)
def _(t: Trial, run_turn: Answer, moves: list[Move]) -> None:
    looks = when(lambda seen: seen.round == 1, say("Let me look."), call("list_todos"))
    app = App(t, run_turn, Script(looks, otherwise(*moves)))
    app.turn(app.store.me, "Hello!")


@drill.scenario("Another user's turn begins while the model is thinking", draws=1)
def _(t: Trial, run_turn: Answer) -> None:
    def let_the_other_in(seen: Seen) -> None:
        if seen.round == 1:
            with use(todo_script()):
                run_turn(app.store.db, app.session(app.store.other), WHAT_IS_LEFT)

    app = App(t, run_turn, todo_script(let_the_other_in))
    app.turn(app.store.me, WHAT_IS_LEFT)

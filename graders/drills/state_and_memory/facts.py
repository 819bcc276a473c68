import json

from fake_model import Script, on_question, say
from graders.drills.state_and_memory.mistakes import NOT_COMMITTED, OTHER_USERS_ROWS
from graders.drills.state_and_memory.store import CHIYO, FARID, O_NEILL, Store, User
from graders.kit import Answer, Case, Drill, Trial, spell_call
from graders.kit.mistakes import TEXT_IN_SQL

drill = Drill(
    "Facts",
    hints=[
        "`learn` writes one row for each fact that `extract_facts(text)` returns.",
        "The table's key is the user, the type and the name, so `INSERT OR REPLACE` updates a "
        "fact that is already there.",
        "`recall` always selects by user. Add the condition on the type only if a type is given.",
    ],
)
ROWS_WRONG = drill.mistake(
    "rows_wrong",
    "The `facts` table does not have one row for each fact that the model found.",
    "A text can contain several facts, or none. Add each one under this user's id.",
)
WRONG_FACTS = drill.mistake(
    "wrong_facts",
    "`recall` did not return this user's facts as they are in the table.",
    "Each fact is a dict with `type`, `name` and `value`. With no type, return all of them.",
)
TYPE_IGNORED = drill.mistake(
    "type_ignored",
    "`recall` was given a type, but did not return exactly the facts of that type.",
    "Asking by type keeps the prompt small when a user has many facts.",
)
OLD_VALUE_KEPT = drill.mistake(
    "old_value_kept",
    "A new value did not replace the old one.",
    "Facts change, such as where a user lives. For one user, type and name, the latest value wins.",
)

LEEDS, YORK, THANKS = "I live in Leeds.", "I live in York.", "Thanks!"
PEOPLE, TEACHER = "Dr Ito is my dentist in Hull, and Jo is my boss.", "Mr O'Hara teaches my son."
FOUND = {
    LEEDS: [("place", "home", "Leeds")],
    YORK: [("place", "home", "York")],
    PEOPLE: [
        ("person", "dentist", "Dr Ito"),
        ("place", "dentist", "Hull"),
        ("person", "boss", "Jo"),
    ],
    TEACHER: [("person", "son's teacher", "Mr O'Hara")],
    THANKS: [],
}
KEYS = ("type", "name", "value")
REPLIES = {
    text: json.dumps({"facts": [dict(zip(KEYS, fact, strict=True)) for fact in facts]})
    for text, facts in FOUND.items()
}


@drill.table(
    Case("Texts with one fact, none and three", (CHIYO, LEEDS), (CHIYO, THANKS), (CHIYO, PEOPLE)),
    Case(
        "A fact changes, and then changes back",
        *((CHIYO, text) for text in (LEEDS, YORK, LEEDS)),
        mistake=OLD_VALUE_KEPT,
    ),
    Case("Two users", (FARID, PEOPLE), (FARID, YORK), (CHIYO, LEEDS)),
    Case("Quotation marks", (O_NEILL, TEACHER), mistake=TEXT_IN_SQL),
    mistake=ROWS_WRONG,
)
def learnt(t: Trial, facts: Answer, *remarks: tuple[User, str]) -> None:
    store, steps = Store(t), list[str]()
    t.use(Script(*(on_question(text, say(reply)) for text, reply in REPLIES.items())))
    t.show([])
    memories = {user: t.call(facts, store.db, user.id) for user, _ in remarks}
    for user, text in remarks:
        steps.append(f"Facts(db, {user.id!r}).learn({text!r})")
        t.called = "\n".join(steps)
        t.call(memories[user].learn, text)
        t.same(rows := store.rows("SELECT * FROM facts ORDER BY 1, 2, 3"), label="rows")
        store.db.rollback()  # what was not committed is lost
        t.equal(store.rows("SELECT * FROM facts ORDER BY 1, 2, 3"), rows, NOT_COMMITTED)
        t.call(memories[user].recall)
    for kind in ((), ("person",), ("place",), ("health",)):
        t.called = "\n".join([*steps, spell_call(f"Facts(db, {user.id!r}).recall", kind, {})])
        for memory in (memories[user], facts(store.db, user.id)):
            recalled = t.call(memory.recall, *kind)
            is_leak = user == CHIYO and FARID in memories and "Dr Ito" in str(recalled)
            mistake = OTHER_USERS_ROWS if is_leak else TYPE_IGNORED if kind else WRONG_FACTS
            t.same(sorted(recalled, key=value) if isinstance(recalled, list) else recalled, mistake)


def value(fact: object) -> str:
    return str(fact.get("value") if isinstance(fact, dict) else fact)

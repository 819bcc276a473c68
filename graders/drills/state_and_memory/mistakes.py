"""Mistakes that several of this lesson's drills recognise."""

from graders.kit import Mistake

NOT_COMMITTED = Mistake(
    "not_committed",
    "The rows were written, but they were gone when the database was opened again.",
    "SQLite keeps a change only after a commit. Write inside `with db:`, or call `db.commit()`.",
)
OTHER_USERS_ROWS = Mistake(
    "other_users_rows",
    "The result holds something that belongs to another user.",
    "It goes into the prompt, so the model would tell it to the wrong person. Every query must "
    "compare the user, with `=`. In SQL, AND is applied before OR.",
)
STALE_THINKING = Mistake(
    "stale_thinking",
    "A thinking block was kept, although the text before it may have changed.",
    "The signature of a thinking block covers the prompt and the messages before it. After a cut, "
    "a summary or a new date, the API refuses the whole request. `drop_thinking` prevents this.",
)

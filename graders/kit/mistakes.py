"""Mistakes that many drills recognise. `mistake.saying(why=...)` gives one a drill's own advice."""

from fake_model.monitor import RULES
from graders.kit.failure import Mistake

DIFFERENT = Mistake("", "The result is not the one that the drill describes.", "")
INPUT_CHANGED = Mistake(
    "input_changed",
    "Your code changed a value that it was given.",
    "The caller still holds that value, and may send it again or use it in another run. "
    "`append`, `+=`, `pop` and `del` all change the original, so build a new list or dict.",
)
NOT_MESSAGES = Mistake(
    "not_messages",
    "The result is not a flat list of messages.",
    "It goes straight to the model, so each item must be a dict with a `role` and `content`.",
)
THINKING_LOST = Mistake(*RULES["thinking_lost"])
CALL_UNANSWERED = Mistake(*RULES["call_unanswered"])
NO_CAP = Mistake(*RULES["no_cap"])
WRONG_ERROR_FLAG = Mistake(
    "wrong_error_flag",
    "`is_error` does not say whether the call failed.",
    "Without the flag, the model may treat an error as the answer. With the flag on a good "
    'result, the model ignores that result. The word "error" in a result is not a failure.',
)
USER_ID_SENT = Mistake(
    "user_id_sent",
    "The signed-in user's id was sent to the model.",
    "The model has no use for it, and may repeat anything that it is sent. The id goes from your "
    "code straight to the tools.",
)
MODEL_OVERRIDES = Mistake(
    "model_overrides_code",
    "An argument from the model replaced one that your code should supply.",
    "A model can send any argument, offered or not. In `{**ours, **theirs}` the last one wins, and "
    "a keyword given to `partial` is only a default. Make sure that yours is the one that is used.",
)
VALUE_CUT = Mistake(
    "value_cut",
    "A long value was truncated, but the drill does not ask for that.",
    "The reader cannot tell that a part is missing. Pass on the whole value.",
)
REPEAT_MERGED = Mistake(
    "repeat_merged",
    "Two things that only look alike were treated as one.",
    "The same call can be meant twice, and its result can differ the second time. A cache, a set "
    "or a dict keyed by content loses the second one. Only the id says which is which.",
)
NOT_TEXT = Mistake(
    "not_text",
    "The result is not a string.",
    "The model will read it, so it must be text. `None` often means a missing `return`.",
)
TOOLS_NOT_SENT = Mistake(
    "tools_not_sent",
    "A request did not offer the tools that your function was given.",
    "The model does not remember them, so every request needs `tools=`. If you leave it out, you "
    "get no error. The model just answers without them.",
)
WRONG_RUNS = Mistake(
    "wrong_tool_runs",
    "The tools did not run exactly once for each valid call, with that call's arguments.",
    "Real tools send mail and take payments, and one that failed or timed out may still have done "
    "its work. Run each call once, even if it looks like another, and keep its output. The model "
    "decides about retrying.",
)
ERROR_ESCAPES = Mistake(
    "error_escapes",
    "A call failed, and an exception escaped from your code.",
    "That would end the run, and the model would never learn what went wrong. It can recover from "
    "an error that it reads, so return each failure as that call's result.",
)
VAGUE_ERROR = Mistake(
    "vague_error",
    "The error leaves out something that the model needs.",
    "It is all that the model knows about the failure, so include what the drill asks for. "
    "`str(error)` can be empty, which is why an exception also needs the name of its class.",
)
TOO_LARGE = Mistake(
    "too_large",
    "The result is over the drill's limit.",
    "You pay for a result again in every later request. If it does not fit in the context window, "
    "the API refuses them all.",
)
SILENT_CUT = Mistake(
    "silent_cut",
    "The result was truncated, and it does not say so.",
    "The model thinks that it has seen everything, and gives a confident, wrong answer. Add the "
    "note that the drill asks for.",
)
TEXT_IN_SQL = Mistake(
    "text_in_sql",
    "A quotation mark in the data broke your SQL, or changed what was stored.",
    "This is SQL injection: text that is pasted into a statement becomes part of the statement. "
    "Put `?` in the statement, and pass the values separately.",
)
FOLDER_IGNORED = Mistake(
    "folder_ignored",
    "Your code did not read from the folder that was passed in.",
    "Build the path from `folder`. A fixed or relative path may work in this notebook, but it "
    "fails in a test, on a server or in the project that you export.",
)
STALE_FILE = Mistake(
    "stale_file",
    "A file was edited, but your function returned what it held before.",
    "Read the file on every call. Otherwise an edit has no effect until Python restarts, and it is "
    "hard to find out why.",
)
ALWAYS_EQUAL = Mistake(
    "always_equal",
    "Your code returned an object that claims to equal anything.",
    "That would satisfy a comparison, but no caller could use it. Return the real value.",
)
TASK_LEFT_RUNNING = Mistake(
    "task_left_running",
    "Your code returned while a task that it started was still running.",
    "That task can still change things, and nobody will learn how it ended. Await each task, or "
    "cancel it.",
)
STATE_ON_SELF = Mistake(
    "state_on_self",
    "The agent object was changed by the run.",
    "One agent serves every user, so one run would see what another run stored on it. A restart "
    "also loses that value. Use a local variable, or calculate the value from the context.",
)

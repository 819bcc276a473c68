"""The mistakes that the checks of `Agent` and `resume` recognise."""

from graders.kit import Mistake
from graders.kit.mistakes import NO_CAP, STATE_ON_SELF

RUNS_MIX = Mistake(
    "runs_mix",
    "Runs that work one at a time went wrong when they shared an agent.",
    "They share some variable outside the method: on the class, or a global. While one run waits "
    "for the model, another overwrites it. Locals and arguments belong to one run only.",
)
SETTING_IGNORED = Mistake(
    "setting_ignored",
    "One of the agent's settings was not used.",
    "Read the client, model, effort, system prompt, schemas and tools from `self`. That is how a "
    "caller or a subclass changes them, as lesson 6 will.",
)
FORCED_TOOL = Mistake(
    "forced_tool_call",
    "The request forces a tool call.",
    "The newest Claude models refuse that. Leave `tool_choice` out: the system prompt asks for "
    "`final_answer`, and your reducer copes with plain text.",
)
LOG_NOT_SENT = Mistake(
    "log_not_sent",
    "The request does not hold the whole context, as `to_messages` gives it.",
    "The model remembers nothing. What is not in this request did not happen, as far as it knows.",
)
NOT_ITEMS = Mistake(
    "reply_not_items",
    "`_call_llm` did not make one request and return its whole reply as log items.",
    "The rest of the agent knows only plain JSON items. `to_items` makes them from a reply.",
)
SEAM_BYPASSED = Mistake(
    "method_bypassed",
    "A subclass replaced one of the methods, and the agent did not use it.",
    "`run` takes steps with `self._next_step`, which asks with `self._call_llm`. That lets a "
    "subclass change the provider, or what is sent, and keep everything else.",
)
WRONG_LOG = Mistake(
    "wrong_log",
    "The log has a wrong, missing or extra item.",
    "It holds the items that were given, then each reply whole, then one output for each of that "
    "reply's calls, in order. Carry on from the context that the reducer returns.",
)
RAN_AFTER_END = Mistake(
    "ran_after_the_end",
    "The run was complete, and the agent went on.",
    "After a sound `final_answer` or a plain answer, no call runs and the model is not asked. That "
    "goes for a context that arrives complete too.",
)
ASKED_TOO_SOON = Mistake(
    "asked_while_calls_wait",
    "The model was asked while a call was still waiting for its output.",
    "The API refuses a call with no result. A log can arrive in that state from an agent that was "
    "interrupted, so look at `waiting_calls` first.",
)
TOOL_RAN_TWICE = Mistake(
    "tool_ran_twice",
    "A call ran that had already been run.",
    "An output in the log means that the work is done. Only the waiting calls run, once each.",
)
WRONG_ENDING = Mistake(
    "wrong_ending",
    "The status or the result does not say how the run stands.",
    'Callers act on these. They are "complete" and the answer once there is one, even on the last '
    "step allowed. With any other status the result is `None`.",
)
STOPPED_EARLY = Mistake(
    "stopped_early",
    "The run stopped while the model was still working and steps were left.",
    "A failed tool is no reason to stop: the model reads the error. And each call of your code "
    "gets all of `max_steps`, however long the log already is.",
)
STEP_TOO_LONG = Mistake(
    "step_too_long",
    "One step asked the model more often than it should.",
    "A step asks once, or not at all if it found calls waiting. Going round again is `run`'s job, "
    "so that `max_steps` limits what you spend.",
)

AGENT_MISTAKES = (
    STATE_ON_SELF,
    RUNS_MIX,
    SETTING_IGNORED,
    FORCED_TOOL,
    LOG_NOT_SENT,
    NOT_ITEMS,
    SEAM_BYPASSED,
    WRONG_LOG,
    RAN_AFTER_END,
    ASKED_TOO_SOON,
    TOOL_RAN_TWICE,
    WRONG_ENDING,
    NO_CAP,
    STOPPED_EARLY,
    STEP_TOO_LONG,
)

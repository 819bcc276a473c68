"""A request that offers no tools, and that is not a part of the conversation."""

from itertools import cycle

from coding_agent.model import Model, UnusableReply


def ask_plainly(model: Model, system_prompt: str, *turns: str, is_shown: bool = False) -> str:
    """The reply's text, or "" if it is unusable. `turns` are the user's and the model's in turn."""
    messages = [
        {"role": role, "content": [{"type": "text", "text": text}]}
        for role, text in zip(cycle(("user", "assistant")), turns, strict=False)
    ]
    show = model.on_text
    model.on_text = show if is_shown else lambda text: None
    try:  # local servers take a temperature, and these replies need no randomness
        reply = model.ask(system_prompt, messages, temperature=0)
    except UnusableReply:
        return ""
    finally:
        model.on_text = show
    return "".join(item["content"] for item in reply if "role" in item)

"""Scripts and data for the examples of lesson 6."""

from fake_model import Script, Session, fake_model, use
from fake_model.shapes import text_of
from graders.drills.context_serializer.world.reader import READER as READER
from graders.drills.context_serializer.world.reader import solve_from_text
from graders.drills.reducer_agent.world.logs import Log, call, output
from graders.drills.reducer_agent.world.quadratic import QUADRATIC as QUADRATIC
from graders.drills.reducer_agent.world.quadratic import solve_quadratics

_TOOL_NAMES = (
    "sum_numbers subtract_numbers multiply_numbers divide_numbers power square_root final_answer"
)


def small_model(window: int, *, reads_text: bool = False) -> Script:
    """A solver of equations whose context window is only `window` tokens of four bytes.

    The API counts about twice as many, with its own tokenizer and its instructions for tools.
    """
    return Script(solve_from_text if reads_text else solve_quadratics, context_window=2 * window)


def ask(text: str) -> None:
    """Send `text` to the model that reads text, and print what it does next."""
    tools = [{"name": name, "input_schema": {"type": "object"}} for name in _TOOL_NAMES.split()]
    with use(READER):
        reply = fake_model([{"role": "user", "content": text}], tools=tools)
    for block in reply["content"]:
        if block["type"] == "tool_use":
            print("The model calls", block["name"], block["input"])
        elif block["type"] == "text":
            print("The model says:", block["text"])


def last_text(session: Session) -> str:
    """The system prompt and the messages of the last request."""
    request = session.requests[-1]
    text = "\n".join(text_of(message["content"]) for message in request["messages"])
    return f"[system prompt]\n{text_of(request.get('system')).strip()}\n\n[message]\n{text}"


def uncached_tokens(session: Session) -> list[int]:
    """Send the same requests again with prompt caching, and count what the cache did not hold."""
    marker, counts = {"cache_control": {"type": "ephemeral"}}, []
    with use(session.script):
        for request in session.requests:
            system = [{"type": "text", "text": text_of(request["system"]), **marker}]
            usage = fake_model(**{**request, "system": system, **marker})["usage"]
            counts.append(usage["input_tokens"] + usage["cache_creation_input_tokens"])
    return counts


def sample_log() -> Log:
    """The first step of a run."""
    return [
        {"role": "user", "content": "Solve x² − 5x + 6 = 0."},
        {"role": "assistant", "content": "I will use the quadratic formula."},
        call("toolu_1", "power", base=-5, exponent=2),
        call("toolu_2", "multiply_numbers", a=1, b=6),
        call("toolu_3", "multiply_numbers", a=2, b=1),
        output("toolu_1", result=25.0),
        output("toolu_2", result=6),
        output("toolu_3", result=2),
    ]


def untidy_log() -> Log:
    """Two calls that finished in reverse order, one with an error, and a call that is waiting."""
    return [
        {"role": "user", "content": "Work out 5 + 1, 1 ÷ 0 and √9."},
        call("toolu_1", "sum_numbers", a=5, b=1),
        call("toolu_2", "divide_numbers", a=1, b=0),
        call("toolu_3", "square_root", x=9),
        output("toolu_2", error="Cannot divide by zero."),
        output("toolu_1", result=6),
    ]

"""`stepper(run)`: a table of a whole run, and a slider that moves through it."""

from collections.abc import Callable, Sequence
from typing import Any

from fake_model import Session
from graders.kit.wording import brief, count
from graders.views import markup as m
from graders.views import rounds
from graders.views.conversation import conversation_html
from graders.views.output import notice
from graders.views.transcript import read_transcript
from graders.views.values import abridged, as_text
from graders.views.widgets import button, present_with_widget

State = tuple[Sequence[Any], str, Any]
"""A context, a status and a result."""

_END_IN_SIGHT = "display:flex;flex-direction:column-reverse;max-height:55vh;overflow:auto"
"""A long step is scrolled to its end, where the new part is. Its heading stays outside."""


def stepper(run: Session | Sequence[State]) -> None:
    """Step through a recorded session: what was sent, what came back, which tools ran, the cost.

    It also takes the states of a reducer, as a list of `(context, status, result)`.
    """
    if isinstance(run, Session):
        _step_through_rounds(rounds.read_rounds(run))
    elif _are_states(run):
        _step_through_states(list(run))
    else:
        raise TypeError(
            "stepper takes the recording from `with record() as recording:`, or a list of "
            f"(context, status, result), not {brief(run, 80)}. To look at messages, use show."
        )


def _step_through_rounds(run: list[rounds.Round]) -> None:
    if not run:
        notice("This recording holds no requests: nothing has called the model through it yet.")
        return
    present_with_widget(
        rounds.table_text(run),
        lambda: rounds.table_html(run),
        lambda: _slider("Round", len(run), lambda index: rounds.round_html(run, index)),
    )


def _are_states(value: object) -> bool:
    many = (list, tuple)
    return (
        isinstance(value, many)
        and bool(value)
        and all(isinstance(s, many) and len(s) == 3 and isinstance(s[0], many) for s in value)
    )


def _step_through_states(states: list[State]) -> None:
    lines = [f"State {number}: {_describe(*state)}" for number, state in enumerate(states, 1)]
    summary = "\n".join(abridged(lines, "state"))

    def state_html(index: int) -> tuple[m.Html, m.Html]:
        known = len(states[index - 1][0]) if index else 0
        title = m.strong(f"State {index + 1} of {len(states)}: ")
        turns = conversation_html(read_transcript(states[index][0]), new_from=known)
        return m.join(title, m.verbatim(_describe(*states[index]))), turns

    present_with_widget(
        summary,
        lambda: m.frame(m.verbatim(summary), style="padding:5px 8px"),
        lambda: _slider("State", len(states), state_html),
    )


def _describe(context: Sequence[Any], status: str, result: Any) -> str:
    outcome = "" if result is None else f", result: {as_text(result, 300)}"
    return f"{count(len(context), 'item')}, {as_text(status, 80)}{outcome}"


def _slider(label: str, steps: int, step_html: Callable[[int], tuple[m.Html, m.Html]]) -> Any:
    import ipywidgets

    slider = ipywidgets.IntSlider(1, min=1, max=steps, description=label)
    view = ipywidgets.HTML()

    def move(by: int) -> None:
        slider.value += by

    # The buttons are never disabled, because a disabled button loses the keyboard's focus.
    back, forward = button("← Back", lambda: move(-1)), button("Next →", lambda: move(1))

    def draw(_: object = None) -> None:
        heading, body = step_html(slider.value - 1)
        view.value = m.page("step", m.paragraph(heading), m.div(m.div(body), style=_END_IN_SIGHT))

    slider.observe(draw, "value")
    draw()
    return ipywidgets.VBox(
        [ipywidgets.HBox([back, forward, slider], layout={"flex_flow": "row wrap"}), view]
    )

"""Draws a transcript, as text and as HTML."""

import math
import textwrap
from collections.abc import Iterator

from graders.views import markup as m
from graders.views.transcript import UNPAIRED, Part, Transcript, Turn
from graders.views.values import as_text

WRONG_TURN = "first wrong message"
_CALL_COLOURS = (m.BLUE, m.PURPLE, m.TEAL, m.AMBER)
_ID_LOOK = "font-size:11px;opacity:0.65;padding-left:8px;word-break:break-all"


def conversation_text(transcript: Transcript) -> str:
    return "\n".join(line for turn in transcript for line in _turn_lines(turn)) or "(no messages)"


def _turn_lines(turn: Turn | str) -> Iterator[str]:
    if isinstance(turn, str):
        yield f"... {turn} ..."
        return
    stop = f" (stop_reason: {turn.stop_reason})" if turn.stop_reason else ""
    yield f"[{turn.index}] {turn.speaker}{stop}" + (f"   <-- {WRONG_TURN}" if turn.wrong else "")
    for part in turn.parts:
        line = ": ".join(filter(None, [part.label, part.body]))
        notes = ", ".join(filter(None, [part.call_id, *part.flags]))
        yield textwrap.indent(f"{line}  [{notes}]" if notes else line, "    ")


def conversation_html(transcript: Transcript, new_from: float = math.inf) -> m.Html:
    """The turns from the index `new_from` on are marked as new."""
    if not transcript:
        return m.div(m.quiet("(no messages)"))
    # The numbers and colours pair each call with its result. Ids matter only if that fails.
    parts = [part for turn in transcript if isinstance(turn, Turn) for part in turn.parts]
    with_ids = any(flag in UNPAIRED for part in parts for flag in part.flags)
    return m.frame(*(_turn_html(turn, with_ids, new_from) for turn in transcript))


def system_text(system: object) -> str:
    """All of it, since an edit may be anywhere."""
    blocks = system if isinstance(system, list) else [system]
    parts = [each.get("text", each) if isinstance(each, dict) else each for each in blocks if each]
    return "\n".join(as_text(each, 20_000) for each in parts)


def system_html(system: object) -> m.Html:
    if not (text := system_text(system)):
        return m.Html()
    return m.frame(m.badge("system"), m.verbatim(text, code=False), style="padding:5px 8px")


def _turn_html(turn: Turn | str, with_ids: bool, new_from: float) -> m.Html:
    if isinstance(turn, str):
        return m.div(m.quiet(f"⋯ {turn} ⋯"), style="text-align:center;padding:6px")
    lines = [_part_html(part, with_ids or turn.wrong) for part in turn.parts]
    if turn.stop_reason:
        lines.append(m.div(m.quiet("stop_reason: "), m.verbatim(turn.stop_reason)))
    look = f"background-color:{m.tint(m.GREY, 0.09)}" if turn.speaker == "assistant" else ""
    if turn.wrong:
        lines.insert(0, m.div(m.strong(f"✗ {WRONG_TURN.capitalize()}")))
        look = f"background-color:{m.tint(m.RED, 0.1)};border:2px solid rgb({m.RED})"
    speaker = m.cell(
        m.quiet(f"{turn.index} "),
        m.strong(turn.speaker),
        m.div(m.badge("new", m.GREEN)) if turn.index >= new_from else "",
        style="width:96px;padding:5px 0 5px 8px;word-wrap:break-word",
    )
    return m.div(m.row(speaker, m.cell(*lines, style="padding:3px 8px")), style=look)


def _part_html(part: Part, with_id: bool) -> m.Html:
    colour = _CALL_COLOURS[(part.number - 1) % len(_CALL_COLOURS)] if part.number else m.GREY
    arrow = {"call": "→ ", "result": "← "}.get(part.kind, "")
    return m.element(
        "div",
        m.badge(arrow + part.label, colour) if part.label else "",
        m.verbatim(part.body, code=part.kind not in ("text", "thinking")),
        " ",
        *(m.badge(f"⚠ {flag}", m.RED) for flag in part.flags),
        m.element("span", part.call_id, style=_ID_LOOK) if part.call_id and with_id else "",
        style="margin:2px 0",
        title=part.call_id,
    )

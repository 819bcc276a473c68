"""The pieces that every HTML view is made of.

Styles are inline and colours are translucent, with the text colour inherited. So a view looks
right in any theme, on nbgrader's feedback page, and in an untrusted notebook, which loses <style>.
"""

from markupsafe import Markup

GREY, BLUE, GREEN, AMBER, RED = "128,128,128", "50,130,240", "30,160,90", "225,150,0", "230,60,60"
PURPLE, TEAL = "160,100,235", "0,165,175"
RULE = f"1px solid rgba({GREY},0.35)"

_CODE_FONT = "font-family:Menlo,Consolas,'DejaVu Sans Mono',monospace;font-size:12px"


Html = Markup
"""Any other string is escaped on its way into an element."""


def join(*children: str) -> Html:
    return Markup().join(children)


def element(name: str, *children: str, **attributes: str) -> Html:
    """Write the attribute `class` as `class_`."""
    given = [(key.rstrip("_"), value) for key, value in attributes.items() if value]
    spelled = join(*(Markup(' {}="{}"').format(*each) for each in given))
    return Markup("<{0}{1}>{2}</{0}>").format(name, spelled, join(*children))


def div(*children: str, style: str = "") -> Html:
    return element("div", *children, style=style)


def page(kind: str, *children: str) -> Html:
    """The outermost element of a view. Its classes stop MathJax from reading `$` as maths."""
    classes = f"workbook-{kind} tex2jax_ignore mathjax_ignore"
    return element("div", *children, class_=classes, style="max-width:920px;line-height:1.5")


def tint(colour: str, strength: float) -> str:
    return f"rgba({colour},{strength})"


def panel(colour: str, *children: str, filled: bool = True) -> Html:
    fill = f"background-color:{tint(colour, 0.09)}" if filled else f"border:{RULE}"
    edge = f"{fill};border-left:4px solid rgb({colour})"
    return div(*children, style=f"{edge};border-radius:4px;padding:8px 12px;margin:4px 0")


def frame(*children: str, style: str = "") -> Html:
    return div(*children, style=f"border:{RULE};border-radius:4px;margin:4px 0;{style}")


def badge(text: str, colour: str = GREY) -> Html:
    look = f"border:1px solid {tint(colour, 0.8)};background-color:{tint(colour, 0.18)}"
    shape = "display:inline-block;border-radius:9px;padding:0 7px;margin-right:6px;font-size:12px"
    return element("span", text, style=f"{look};{shape}")


def strong(*children: str) -> Html:
    return element("strong", *children)


def quiet(*children: str) -> Html:
    return element("span", *children, style="opacity:0.75;font-size:12px")


def paragraph(*children: str) -> Html:
    return div(*children, style="margin:6px 0")


def verbatim(text: str, *, code: bool = True) -> Html:
    """Text with its line breaks kept, wrapped to fit."""
    wrap = "white-space:pre-wrap;word-wrap:break-word"
    return element("span", text, style=f"{wrap};{_CODE_FONT}" if code else wrap)


def prose(text: str) -> Html:
    """A sentence in which `backticks` mark code."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        pieces[-2:] = ["`".join(pieces[-2:])]
    look = f"{_CODE_FONT};background-color:{tint(GREY, 0.18)};border-radius:3px;padding:1px 4px"
    return join(
        *(element("span", each, style=look) if n % 2 else each for n, each in enumerate(pieces))
    )


def row(*cells: str, style: str = "") -> Html:
    return div(*cells, style=f"display:table;table-layout:fixed;width:100%;{style}")


def cell(*children: str, style: str = "") -> Html:
    return div(*children, style=f"display:table-cell;vertical-align:top;{style}")

"""`predict(id)`: a question to answer before running the next cell."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from graders.notebooks.catalog import UnknownName
from graders.notebooks.paths import LESSONS, SOLUTIONS
from graders.views import markup as m
from graders.views.output import notice, present

_FILE = "predictions.toml"


@dataclass(frozen=True)
class Option:
    text: str
    feedback: str
    right: bool = False

    @property
    def response(self) -> str:
        return f"{'Yes.' if self.right else 'Not quite.'} {self.feedback}"


@dataclass(frozen=True)
class Question:
    text: str
    options: dict[str, Option]


def predict(question_id: str, choice: str | None = None) -> None:
    """Ask a question. Click an answer, or pass its letter as `choice`."""
    question = find_question(question_id)
    if choice is None:
        present(_text(question_id, question), lambda: _html(question))
    elif option := question.options.get(str(choice).strip().upper()):
        notice(option.response, m.GREEN if option.right else m.AMBER)
    else:
        raise ValueError(f"Choose one of {', '.join(question.options)}, not {choice!r}.")


def find_question(question_id: str) -> Question:
    """From the file beside the notebook, or else from the packaged lessons."""
    packaged = [path for root in (LESSONS, SOLUTIONS) for path in sorted(root.glob(f"*/{_FILE}"))]
    for path in filter(Path.is_file, [Path(_FILE), *packaged]):
        try:
            questions = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            if question_id in questions:
                return _question(questions[question_id])
        except (ValueError, TypeError, KeyError) as error:
            raise ValueError(
                f"Cannot read the question {question_id!r} from {path.resolve()}: {error}. Each "
                "needs `question` and `options`; each option needs `text` and `feedback`."
            ) from None
    raise UnknownName(f"There is no question {question_id!r} in {_FILE}.")


def _question(table: dict[str, Any]) -> Question:
    options = [Option(**option) for option in table["options"]]
    if not any(option.right for option in options):
        raise ValueError("no option has `right = true`")
    return Question(table["question"], dict(zip(ascii_uppercase, options, strict=False)))


def _text(question_id: str, question: Question) -> str:
    options = [f"  {letter}. {option.text}" for letter, option in question.options.items()]
    how = f'To answer, give a letter: predict("{question_id}", "A")'
    return "\n".join([f"Predict: {question.text}", *options, how])


def _html(question: Question) -> m.Html:
    """Each option opens on its feedback. That needs no kernel, so it works when saved too."""
    options = map(_option_html, question.options, question.options.values())
    asked = m.paragraph(m.strong("Predict. "), m.prose(question.text))
    return m.page("predict", m.panel(m.PURPLE, asked, *options, m.quiet("Click your answer.")))


def _option_html(letter: str, option: Option) -> m.Html:
    words = m.strong(f"{letter}. "), m.prose(option.text)
    summary = m.element("summary", *words, style="cursor:pointer;padding:5px 10px")
    colour, mark = (m.GREEN, "✓ ") if option.right else (m.AMBER, "✗ ")
    feedback = m.div(m.panel(colour, mark, m.prose(option.response)), style="padding:0 10px 4px")
    frame = f"border:1px solid {m.tint(m.GREY, 0.5)};border-radius:4px;margin:5px 0"
    return m.element("details", summary, feedback, style=frame)

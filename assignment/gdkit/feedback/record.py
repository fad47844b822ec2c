"""What a student is told about one question, as data, and as text and HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from gdkit.judging.verdicts import Verdict

NOT_ANSWERED = "not answered"
HIDDEN_REMAIN = "That is not yet full marks. Hidden checks will run when your work is graded."
BLUE, RED, GREY = "#0072B2", "#D55E00", "#999"


@dataclass
class Failure:
    """One example, and the hint that it bears out."""

    example: list[tuple[str, str]]  # the call, and then rows such as ("yours", "[1.0]")
    label: str = ""
    hint: str = ""
    picture: str = ""  # a PNG, in base 64
    caption: str = ""


@dataclass(frozen=True)
class Line:
    place: str
    number: int
    text: str
    owner: str = field(default="", compare=False)  # the function that it is in, or the variable that it sets


@dataclass
class Feedback:
    name: str
    headline: str
    verdicts: list[Verdict] = field(default_factory=list)  # shown only if the answer ran
    ran: bool = False
    failures: list[Failure] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)  # where one small change passes every check
    notes: list[str] = field(default_factory=list)
    number: int = 0  # of the question, in the notebook

    @property
    def title(self) -> str:
        return question_title(self.number, self.name)

    @property
    def passed(self) -> bool:
        return self.ran and all(verdict.passed for verdict in self.verdicts)

    @property
    def pointer(self) -> str:
        """What stands above the lines."""
        owner = self.lines[0].owner or self.name
        if self.lines[1:]:
            return f"Look at these lines of `{owner}`, where the same small change is enough:"
        return f"Look at this line of `{owner}`, where one small change is enough:"


def question_title(number: int, name: str) -> str:
    return f"Question {number}, {name}" if number else name


def as_points(score: float) -> str:
    """With the same digits wherever a person reads it."""
    return f"{score + 1e-9:.2f}".rstrip("0").removesuffix(".")


def mark(verdict: Verdict) -> str:
    return "✓" if verdict.passed else "✗"


def example_text(example: Sequence[tuple[str, str]]) -> str:
    return "\n".join(f"{word:10}{text}" if word else text for word, text in example)


def as_text(feedback: Feedback) -> str:
    rows = []
    for failure in feedback.failures:
        rows += example_text(failure.example).split("\n")
        if failure.hint:
            rows.append(f"Hint: {failure.hint}")
    if feedback.lines:
        rows += [feedback.pointer, *(f"    {line.text.strip()}" for line in feedback.lines)]
    parts = [f"{feedback.title}: {feedback.headline}", *(f"    {row}" for row in rows)]
    if feedback.ran:
        for each in feedback.verdicts:
            parts.append(f"{mark(each)} {each.title} ({each.note})" if each.note else f"{mark(each)} {each.title}")
    return "\n".join(parts + feedback.notes)


def prose(text: str) -> str:
    """Escaped, with backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def block(code: str) -> str:
    style = "white-space: pre-wrap; overflow-wrap: anywhere; margin: 0.4em 0; padding: 0.4em 0.6em; background: #8881"
    return f'<pre style="{style}">{escape(code, quote=False)}</pre>'


def paragraph(html: str) -> str:
    return f'<p style="margin: 0.4em 0">{html}</p>'


def verdict_html(verdict: Verdict, with_points: bool) -> str:
    aside = ["hidden"] if verdict.hidden else []
    if verdict.note:
        aside.append(verdict.note)
    if with_points:
        aside.append(f"{as_points(verdict.points * verdict.passed)} of {as_points(verdict.points)}")
    row = f'<b style="color: {BLUE if verdict.passed else RED}">{mark(verdict)}</b> {prose(verdict.title)}'
    return f"{row} <small>({prose(', '.join(aside))})</small>" if aside else row


def details_html(feedback: Feedback, with_points: bool = False) -> str:
    """All but the headline. Styles are inline, for notebooks and Gradescope."""
    parts = []
    for failure in feedback.failures:
        parts.append(block(example_text(failure.example)))
        if failure.hint:
            parts.append(paragraph(f"<b>Hint:</b> {prose(failure.hint)}"))
    if feedback.lines:
        parts += [paragraph(prose(feedback.pointer)), block("\n".join(line.text.strip() for line in feedback.lines))]
    for failure in feedback.failures:
        if failure.picture:
            image = f'src="data:image/png;base64,{escape(failure.picture)}" alt="{escape(failure.caption)}"'
            parts.append(paragraph(f'<img width="300" {image}><br><small>{prose(failure.caption)}</small>'))
    if feedback.ran and feedback.verdicts:
        parts.append(paragraph("<br>".join(verdict_html(each, with_points) for each in feedback.verdicts)))
    return "".join(parts + [paragraph(prose(note)) for note in feedback.notes])


def as_html(feedback: Feedback, with_points: bool = False) -> str:
    colour = BLUE if feedback.passed else GREY if feedback.headline.startswith(NOT_ANSWERED) else RED
    style = f"border-left: 4px solid {colour}; padding: 0.1em 0.8em; margin: 0.5em 0"
    headline = paragraph(f"<b>{escape(feedback.title)}: {prose(feedback.headline)}</b>")
    body = headline + details_html(feedback, with_points)
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'

"""Describes what a student is told about one question, as data, and as text and HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from gdkit.judging.verdicts import Verdict

NOT_ANSWERED = "not answered"
HIDDEN_REMAIN = "That is not yet full marks. Hidden checks will run when your work is graded."
AUTHORS_NOTE = "Your instructor's note for anyone who fails this test:"
BLUE, RED, GREY = "#0072B2", "#D55E00", "#999"
WORD_WIDTH = 10  # of the column in which a row's word stands

Row = tuple[str, str]  # of an example: a word, which may be empty, and its text


@dataclass
class Failure:
    example: list[Row]  # the call, and then rows such as ("yours", "[1.0]")
    label: str = ""
    hint: str = ""
    picture: str = ""  # a PNG, in base 64
    caption: str = ""
    advice: str = ""  # its author's, written before any mistake was known
    check: str = ""  # the name of the master's test that it shows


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
    lead: str = ""  # on an earlier answer's part in this one, which is read first
    edit: str = ""  # a digest, equal for answers that the same change mends
    hint_without_values: str = ""  # in place of one that draws on hidden values, for where those stay hidden
    number: int | str = 0  # of the question, as the notebook has it

    @property
    def title(self) -> str:
        return question_title(self.number, self.name)

    @property
    def passed(self) -> bool:
        return self.ran and all(verdict.passed for verdict in self.verdicts)

    @property
    def pointer(self) -> str:
        """This is the sentence that stands above the lines."""
        owner = self.lines[0].owner or self.name
        if len(self.lines) > 1:
            return f"Look at these lines of `{owner}`, where the same small change is enough:"
        return f"Look at this line of `{owner}`, where one small change is enough:"


def question_title(number: int | str, name: str) -> str:
    return f"Question {number}, {name}" if number else name


def question_in_words(number: int | str, name: str) -> str:
    return f"question {number}" if number else f"`{name}`"


def as_points(score: float) -> str:
    """Return a score as text, with the same digits wherever a person reads it."""
    nudged = score + 1e-9  # so that a half rounds up, whatever its last bits
    return f"{nudged:.2f}".rstrip("0").removesuffix(".")


def tick_or_cross(verdict: Verdict) -> str:
    return "✓" if verdict.passed else "✗"


def example_text(example: Sequence[Row]) -> str:
    """Return an example's rows as text, with their words in a column."""
    return "\n".join(row_text(word, text) for word, text in example)


def row_text(word: str, text: str) -> str:
    return word.ljust(WORD_WIDTH) + text.replace("\n", "\n" + " " * WORD_WIDTH) if word else text


def as_text(feedback: Feedback) -> str:
    """Return the feedback as plain text."""
    parts = [f"{feedback.title}: {feedback.headline}"]
    parts += [f"    {line}" for line in explanation_lines(feedback)]
    if feedback.ran:
        parts += [verdict_text(verdict) for verdict in feedback.verdicts]
    parts += feedback.notes
    return "\n".join(parts)


def parts_of(feedback: Feedback) -> list[tuple[str, str]]:
    """Return each part of the explanation, with its kind. What we found comes before the first note by an author."""
    parts = [("lead", feedback.lead)]
    for failure in feedback.failures:
        parts += [("example", example_text(failure.example)), ("hint", failure.hint), ("advice", failure.advice)]
    parts = [(kind, text) for kind, text in parts if text]
    if feedback.lines:
        kinds = [kind for kind, _ in parts] + ["advice"]
        parts.insert(kinds.index("advice"), ("lines", "\n".join(line.text.strip() for line in feedback.lines)))
    return parts


def explanation_lines(feedback: Feedback) -> list[str]:
    starts = dict(lead="", example="", hint="Hint: ", advice=f"{AUTHORS_NOTE} ")
    lines = []
    for kind, text in parts_of(feedback):
        if kind == "lines":
            lines += [feedback.pointer, *(f"    {line}" for line in text.split("\n"))]
        else:
            lines += (starts[kind] + text).split("\n")
    return lines


def verdict_text(verdict: Verdict) -> str:
    text = f"{tick_or_cross(verdict)} {verdict.title}"
    return f"{text} ({verdict.note})" if verdict.note else text


def as_html(feedback: Feedback, with_points: bool = False) -> str:
    """Return the feedback as HTML, with a coloured bar at its side."""
    style = f"border-left: 4px solid {colour_of(feedback)}; padding: 0.1em 0.8em; margin: 0.5em 0"
    headline = paragraph(f"<b>{escape(feedback.title)}: {prose_html(feedback.headline)}</b>")
    body = headline + details_html(feedback, with_points)
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'


def colour_of(feedback: Feedback) -> str:
    if feedback.passed:
        return BLUE
    if feedback.headline.startswith(NOT_ANSWERED):
        return GREY
    return RED


def details_html(feedback: Feedback, with_points: bool = False) -> str:
    """Return all but the headline as HTML. Styles are inline, for notebooks and Gradescope."""
    starts = dict(lead="", hint="<b>Hint:</b>", advice=f"<i>{AUTHORS_NOTE}</i>")
    parts = []
    for kind, text in parts_of(feedback):
        if kind == "lines":
            parts.append(paragraph(prose_html(feedback.pointer)))
        parts.append(paragraph(f"{starts[kind]} {prose_html(text)}") if kind in starts else code_html(text))
    parts += [picture_html(failure) for failure in feedback.failures if failure.picture]
    if feedback.ran and feedback.verdicts:
        verdicts = [verdict_html(verdict, with_points) for verdict in feedback.verdicts]
        parts.append(paragraph("<br>".join(verdicts)))
    parts += [paragraph(prose_html(note)) for note in feedback.notes]
    return "".join(parts)


def picture_html(failure: Failure) -> str:
    image = f'src="data:image/png;base64,{escape(failure.picture)}" alt="{escape(failure.caption)}"'
    return paragraph(f'<img width="300" {image}><br><small>{prose_html(failure.caption)}</small>')


def verdict_html(verdict: Verdict, with_points: bool) -> str:
    asides = []
    if verdict.hidden:
        asides.append("hidden")
    if verdict.note:
        asides.append(verdict.note)
    if with_points:
        earned = verdict.points if verdict.passed else 0
        asides.append(f"{as_points(earned)} of {as_points(verdict.points)}")

    colour = BLUE if verdict.passed else RED
    html = f'<b style="color: {colour}">{tick_or_cross(verdict)}</b> {prose_html(verdict.title)}'
    if asides:
        html += f" <small>({prose_html(', '.join(asides))})</small>"
    return html


def prose_html(text: str) -> str:
    """Return text as HTML: escaped, with what stands between backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def code_html(code: str) -> str:
    """Return code as a shaded block of HTML."""
    style = "white-space: pre-wrap; overflow-wrap: anywhere; margin: 0.4em 0; padding: 0.4em 0.6em; background: #8881"
    return f'<pre style="{style}">{escape(code, quote=False)}</pre>'


def paragraph(html: str) -> str:
    return f'<p style="margin: 0.4em 0">{html}</p>'

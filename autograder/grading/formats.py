"""Renders a report as the JSON that Gradescope reads."""

from typing import Any

from autograder.grading.report import DECIMALS, Adjustment, QuestionResult, Report
from gdkit.feedback.record import as_html, as_points, code_html, paragraph, prose_html

AFTER_PUBLICATION = "after_published"


def to_gradescope(report: Report, show_hidden: bool, needs_score: bool = False) -> dict[str, Any]:
    """Return the contents of results.json.

    Gradescope itself `needs_score`: it rejects a result that has none, and shows nothing of it.
    """
    paragraphs = [report.preface, describe_adjustment(report.adjustment, report.total_of_questions)]
    document: dict[str, Any] = {
        "output": "\n".join(filter(None, paragraphs)),
        "output_format": "text",
        "stdout_visibility": "hidden",
    }
    if report.has_score:
        document["score"] = report.score
        document["tests"] = entries_of(report, show_hidden)
        return document
    if needs_score or report.status == "fault":
        document["score"] = 0
        document["output"] = f"{report.message} The 0 is a placeholder, not a grade."
    document["tests"] = [entry("Not graded yet", prose_html(report.message), "visible", status="failed")]
    return document


def entries_of(report: Report, show_hidden: bool) -> list[dict[str, Any]]:
    """Return the entry that students see at once, and then those that depend on the hidden checks."""
    entries = [public_entry(report)]
    if report.choice:
        entries.append(entry("Which file counted", prose_html(report.choice), AFTER_PUBLICATION))
    entries += [question_entry(question, show_hidden) for question in report.questions]
    return entries


def public_entry(report: Report) -> dict[str, Any]:
    """Return the entry that holds all the public feedback, or else the report's message."""
    feedbacks = [question.public for question in report.questions if not question.is_written]
    html = prose_html(report.message) or "".join(as_html(feedback) for feedback in feedbacks)
    passed = bool(feedbacks) and all(feedback.passed for feedback in feedbacks)
    return entry("Public Tests", html, "visible", status="passed" if passed else "failed")


def question_entry(question: QuestionResult, show_hidden: bool) -> dict[str, Any]:
    """Return the entry with a question's final feedback. It has no points until a written answer is marked."""
    html = as_html(question.as_returned(show_hidden), with_points=True)
    if question.text:
        html += code_html(question.text)
    if question.adjustment:
        html += paragraph(prose_html(describe_adjustment(question.adjustment, question.automatic)))
    if question.is_unmarked:
        return entry(question.name, html, AFTER_PUBLICATION)
    possible = round(question.possible, DECIMALS)
    return entry(question.name, html, AFTER_PUBLICATION, score=question.score, max_score=possible)


def entry(name: str, html: str, visibility: str, **more: Any) -> dict[str, Any]:
    """Return one of what Gradescope calls `tests`."""
    return {"name": name, **more, "visibility": visibility, "output": html, "output_format": "html"}


def describe_adjustment(adjustment: Adjustment | None, automatic: float) -> str:
    """Say how a person changed a score, and why. It is empty if nobody did."""
    if not adjustment:
        return ""
    before = as_points(automatic if adjustment.marked is None else adjustment.marked)
    after = as_points(adjustment.score)
    if before != after:
        verdict = f"Set by hand to {after}, from {before}."
    elif adjustment.marked is None:
        verdict = f"Kept at {after} by hand."
    else:
        verdict = f"Marked {after} by hand."
    return "\n".join([f"{verdict} {adjustment.reason}".strip(), *map(str, adjustment.remarks)])

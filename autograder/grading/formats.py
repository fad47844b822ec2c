"""A report as Gradescope's results.json, and as `gdlab grade` stores it."""

from typing import Any

import msgspec
from msgspec import Struct

from autograder.grading.report import Adjustment, QuestionResult, Report
from gdkit.feedback.record import Failure, Feedback, as_html, as_points, block, paragraph, prose
from gdkit.judging.verdicts import Verdict

FORMAT_VERSION = 3


def to_gradescope(report: Report, show_hidden: bool, needs_score: bool = False) -> dict[str, Any]:
    """Gradescope itself rejects a result that has no score, and shows nothing of it."""
    output = "\n".join(filter(None, [report.preface, adjusted(report.adjustment, report.of_questions)]))
    document: dict[str, Any] = {"output": output, "output_format": "text", "stdout_visibility": "hidden"}
    if not report.has_score:
        if needs_score or report.status == "fault":
            document |= {"score": 0, "output": f"{report.message} The 0 is a placeholder, not a grade."}
        return document | {"tests": [entry("Not graded yet", prose(report.message), "visible", status="failed")]}
    coded = [question for question in report.questions if not question.is_written]
    public = prose(report.message) or "".join(as_html(question.public) for question in coded)
    passed = bool(coded) and all(question.public.passed for question in coded)
    tests = [entry("Public Tests", public, "visible", status="passed" if passed else "failed")]
    later = "after_published" if show_hidden else "hidden"
    if report.choice:
        tests.append(entry("Which file counted", prose(report.choice), later))
    for question in report.questions:
        html = as_html(question.final, with_points=True)
        if question.text:
            html += block(question.text)
        if question.adjustment:
            html += paragraph(prose(adjusted(question.adjustment, question.automatic)))
        points = {} if question.is_unmarked else dict(score=question.score, max_score=round(question.possible, 5))
        tests.append(entry(question.name, html, later, **points))
    return document | {"score": report.score, "tests": tests}


def adjusted(adjustment: Adjustment | None, automatic: float) -> str:
    if not adjustment:
        return ""
    before, after = as_points(automatic), as_points(adjustment.score)
    change = f"Kept at {after} by hand." if before == after else f"Set by hand to {after}, from {before}."
    return f"{change} {adjustment.reason}".strip()


def entry(name: str, output: str, visibility: str, **more: Any) -> dict[str, Any]:
    return {"name": name, **more, "visibility": visibility, "output": output, "output_format": "html"}


class Stored(Struct):
    """What `gdlab grade` keeps under `extra_data`, to resume and to report on the class."""

    format: int
    key: str
    report: Report


class StoredResults(Struct):
    extra_data: dict[str, Any]


def encode_results(report: Report, show_hidden: bool, key: str) -> bytes:
    document = to_gradescope(report, show_hidden) | {"extra_data": Stored(FORMAT_VERSION, key, report)}
    return msgspec.json.format(msgspec.json.encode(document), indent=1)


def decode_results(data: bytes) -> Stored:
    stored = msgspec.json.decode(data, type=StoredResults).extra_data
    if stored.get("format") == 1:
        stored["report"]["questions"] = list(map(from_format_1, stored["report"]["questions"]))
    if stored.get("format") == 2:
        for question in stored["report"]["questions"]:
            for feedback in (question["public"], question["final"]):
                from_format_2(feedback)
    return msgspec.convert(stored, Stored)


def from_format_2(feedback: dict[str, Any]) -> None:
    """It also had lines at which a change only helped. They are kept as notes."""
    if not feedback["lines_are_enough"]:
        note = "A small change helps at {place}, line {number}: {text}"
        feedback["notes"] += [note.format_map(line) for line in feedback.pop("lines")]


def from_format_1(old: dict[str, Any]) -> QuestionResult:
    """Its feedback was text, which is kept whole."""
    name, checks = old["name"], msgspec.convert(old["checks"], list[Verdict])
    public, final = (
        Feedback(name, old[key].removeprefix(f"{name}: "), checks) for key in ("public_feedback", "feedback")
    )
    if old["example"]:
        final.failures = [Failure([("", old["example"])], old["label"], old["hint"])]
    earned = sum(check.points for check in checks if check.passed)
    return QuestionResult(name, sum(check.points for check in checks), public, final, earned, old["answered"])

"""The result of grading one submission, which every route renders."""

from platform import python_version
from typing import Any, Literal

import msgspec
from msgspec import Struct

FORMAT_VERSION = 1


class CheckResult(Struct):
    name: str
    title: str
    hidden: bool
    points: float
    passed: bool


class QuestionResult(Struct):
    name: str
    checks: list[CheckResult]
    public_feedback: str  # depends on no hidden input
    feedback: str
    answered: bool = False
    label: str = ""
    hint: str = ""
    example: str = ""

    @property
    def passed_all(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def score(self) -> float:
        return round(float(sum(check.points for check in self.checks if check.passed)), 5)

    @property
    def possible(self) -> float:
        return round(sum(check.points for check in self.checks), 5)


class Report(Struct):
    # "refused" is the student's to mend and scores 0. The last three have no score.
    status: Literal["graded", "refused", "fault", "withheld", "by hand"]
    questions: list[QuestionResult] = []
    message: str = ""
    graded_file: str = ""
    notes: list[str] = []
    upload: str = ""  # which of a student's uploads counted

    @property
    def score(self) -> float:
        return round(sum(question.score for question in self.questions), 5)

    @property
    def possible(self) -> float:
        return round(sum(question.possible for question in self.questions), 5)

    @property
    def has_score(self) -> bool:
        return self.status in ("graded", "refused")

    @property
    def has_answers(self) -> bool:
        return any(question.answered for question in self.questions)

    @property
    def preface(self) -> str:
        graded = self.graded_file and f"Graded {self.graded_file}."
        return "\n".join(filter(None, [self.message, graded, *self.notes]))


def fault(cause: str) -> Report:
    message = f"The grader failed, so there is no score yet. This is not your fault: tell your instructor. {cause}"
    return Report("fault", message=message)


def withheld(graded_file: str, question: str, feature: str) -> Report:
    message = (
        f"The score is withheld: {question} uses {feature}, which the grader's Python {python_version()} lacks. "
        "This is not the student's fault. Grade it with `gdlab grade --docker` or `otter grade`, which have "
        "Python 3.14, or install gdlab on a newer Python."
    )
    return Report("withheld", message=message, graded_file=graded_file)


def to_gradescope(report: Report, show_hidden: bool, needs_score: bool = False) -> dict[str, Any]:
    """The contents of results.json. Gradescope itself rejects one that has no score, and shows nothing of it."""
    document: dict[str, Any] = {
        "output": report.preface,
        "output_format": "text",
        "stdout_visibility": "hidden",
    }
    if not report.has_score:
        if needs_score or report.status == "fault":
            document |= {"score": 0, "output": f"{report.message} The 0 is a placeholder, not a grade."}
        return document | {"tests": [entry("Not graded yet", report.message, "visible", status="failed")]}
    public = "\n\n".join(question.public_feedback for question in report.questions)
    passed = all(check.passed for question in report.questions for check in question.checks if not check.hidden)
    later = "after_published" if show_hidden else "hidden"
    tests = [entry("Public Tests", report.message or public, "visible", status="passed" if passed else "failed")]
    tests += [entry(q.name, q.feedback, later, score=q.score, max_score=q.possible) for q in report.questions]
    return document | {"score": report.score, "tests": tests}


def entry(name: str, output: str, visibility: str, **more: Any) -> dict[str, Any]:
    return {"name": name, **more, "visibility": visibility, "output": output, "output_format": "text"}


class Stored(Struct):
    """What `gdlab grade` keeps under `extra_data`, to resume and to report on the class."""

    format: int
    key: str
    report: Report


class StoredResults(Struct):
    extra_data: Stored


def encode_results(report: Report, show_hidden: bool, key: str) -> bytes:
    document = to_gradescope(report, show_hidden) | {"extra_data": Stored(FORMAT_VERSION, key, report)}
    return msgspec.json.format(msgspec.json.encode(document))


def decode_results(data: bytes) -> Stored:
    return msgspec.json.decode(data, type=StoredResults).extra_data

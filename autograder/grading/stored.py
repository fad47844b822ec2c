"""Writes a result for the output folder to keep, and reads one of any released format."""

from typing import Any

import msgspec
from msgspec import Struct

from autograder.grading.formats import to_gradescope
from autograder.grading.report import QuestionResult, Report
from gdkit.feedback.record import Failure, Feedback
from gdkit.judging.verdicts import Verdict

FORMAT_VERSION = 3


class Stored(Struct):
    """This holds what `gdlab grade` keeps under `extra_data`, to resume and to report on the class."""

    format: int
    key: str
    report: Report


class StoredResults(Struct):
    extra_data: dict[str, Any]


def encode_results(report: Report, show_hidden: bool, key: str) -> bytes:
    """Return a results.json that also holds the whole report."""
    document = to_gradescope(report, show_hidden)
    document["extra_data"] = Stored(FORMAT_VERSION, key, report)
    return msgspec.json.format(msgspec.json.encode(document), indent=1)


def decode_results(data: bytes) -> Stored:
    """Return what `encode_results` stored, in this format or an earlier one."""
    stored = msgspec.json.decode(data, type=StoredResults).extra_data
    if stored.get("format") == 1:
        report = stored["report"]
        report["questions"] = [result_from_format_1(question) for question in report["questions"]]
    elif stored.get("format") == 2:
        for question in stored["report"]["questions"]:
            for feedback in (question["public"], question["final"]):
                update_from_format_2(feedback)
    return msgspec.convert(stored, Stored)


def update_from_format_2(feedback: dict[str, Any]) -> None:
    """Turn the lines at which a change only helped into notes. Format 2 kept them as lines."""
    if not feedback["lines_are_enough"]:
        note = "A small change helps at {place}, line {number}: {text}"
        feedback["notes"] += [note.format_map(line) for line in feedback.pop("lines")]


def result_from_format_1(old: dict[str, Any]) -> QuestionResult:
    """Convert a result of format 1. Its feedback was text, which is kept whole."""
    name = old["name"]
    checks = msgspec.convert(old["checks"], list[Verdict])
    public = Feedback(name, old["public_feedback"].removeprefix(f"{name}: "), checks)
    final = Feedback(name, old["feedback"].removeprefix(f"{name}: "), checks)
    if old["example"]:
        final.failures = [Failure([("", old["example"])], old["label"], old["hint"])]
    possible = sum(check.points for check in checks)
    earned = sum(check.points for check in checks if check.passed)
    return QuestionResult(name, possible, public, final, automatic=earned, answered=old["answered"])

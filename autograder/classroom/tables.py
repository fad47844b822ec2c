"""A row for each submission, and the tables that every run writes."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.classroom.folder import page_name
from autograder.classroom.sheets import as_number, csv_bytes
from autograder.classroom.submissions import Student, Submission
from autograder.grading.report import Report
from autograder.settings import Settings


@dataclass(slots=True)
class Row:
    submission: Submission
    file: str
    is_late: bool
    scores: dict[str, float]
    total: float | None
    status: str

    @classmethod
    def of(cls, submission: Submission, report: Report) -> "Row":
        latest = submission.uploads[0]
        counted = next((upload for upload in submission.uploads if upload.name == report.upload), latest)
        file = submission.name if counted is latest else counted.name
        scores = {question.name: question.score for question in report.questions}
        total = report.score if report.has_score else None
        return cls(submission, file, counted.is_late, scores, total, report.message or "Completed")

    def scaled(self, factor: float) -> float:
        return round((self.total or 0) * factor, 4)


def reason_to_leave_out(theirs: Sequence[Row], grade: str, factor: float, overwrite: bool) -> str:
    """Why a student's score must stay out of an import. `grade` is what the platform holds now."""
    if len(theirs) > 1:
        return "with several submissions"
    if theirs[0].total is None:
        is_text = theirs[0].submission.uploads[0].is_text_or_link
        return "because they handed in text or a link" if is_text else "because there is no score yet"
    number = as_number(grade)
    is_same = number is not None and abs(number - theirs[0].scaled(factor)) < 0.0051  # exports have two decimals
    if grade and not is_same and not overwrite:
        return f"because their grade is already {grade}, not {theirs[0].scaled(factor):g} (--overwrite replaces it)"
    return ""


def final_grades(rows: Sequence[Row], settings: Settings) -> bytes:
    """The same columns and first row as `otter grade` writes."""
    names = sorted(settings.points)
    possible = [float(round(sum(settings.points[name].values()), 5)) for name in names]
    table: list[list[object]] = [
        ["file", *names, "total_points_earned", "percent_correct", "grading_status"],
        ["points-per-question", *possible, settings.possible, 1.0, "--"],
    ]
    for row in rows:
        share = None if row.total is None else round(row.total / settings.possible, 4)
        table.append([row.file, *map(row.scores.get, names), row.total, share, row.status])
    return csv_bytes(table)


def students(rows: Sequence[Row]) -> bytes:
    table: list[list[object]] = [["name", "id", "email", "file", "late", "total_points_earned", "feedback"]]
    for row in rows:
        for who in row.submission.students or [Student("", "", "")]:
            late = "late" if row.is_late else ""
            table.append([who.name, who.id, who.email, row.file, late, row.total, page_name(row.submission.stem)])
    return csv_bytes(table, for_excel=True)

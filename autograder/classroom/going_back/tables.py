"""A row for each submission, and the tables that every run writes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.classroom.folder import page_name
from autograder.classroom.handed_in.submissions import Student, Submission
from autograder.classroom.sheets import csv_bytes
from autograder.course import Course
from autograder.grading.report import Report


@dataclass(slots=True)
class Row:
    submission: Submission
    file: str
    is_late: bool
    scores: dict[str, float]  # without those that are unmarked
    total: float | None
    status: str
    automatic: float | None
    unmarked: list[str]  # written questions
    adjusted: list[str]  # questions, and "" for the total
    reasons: list[str] = field(default_factory=list)  # for a person to look
    with_syntax_error: list[str] = field(default_factory=list)  # questions

    @classmethod
    def of(cls, submission: Submission, report: Report) -> "Row":
        latest = submission.uploads[0]
        counted = next((upload for upload in submission.uploads if upload.name == report.upload), latest)
        file = submission.name if counted is latest else counted.name
        scores = {question.name: question.score for question in report.questions if not question.is_unmarked}
        total = report.score if report.has_score else None
        status = report.message or (f"Not marked yet: {', '.join(report.unmarked)}" if report.unmarked else "Completed")
        adjusted = [each.name for each in report.questions if each.adjustment]
        if report.adjustment:
            adjusted.append("")  # the total
        automatic = report.automatic if report.is_scored else None
        return cls(submission, file, counted.is_late, scores, total, status, automatic, report.unmarked, adjusted)


def final_grades(rows: Sequence[Row], course: Course) -> bytes:
    """The same columns and first row as `otter grade` writes."""
    names = sorted(course.all_questions)
    possible = [round(course.worth(name), 5) for name in names]
    table: list[list[object]] = [
        ["file", *names, "total_points_earned", "percent_correct", "grading_status"],
        ["points-per-question", *possible, course.possible, 1.0, "--"],
    ]
    for row in rows:
        share = None if row.total is None else round(row.total / course.possible, 4)
        table.append([row.file, *map(row.scores.get, names), row.total, share, row.status])
    return csv_bytes(table)


def students(rows: Sequence[Row]) -> bytes:
    headings = ["name", "id", "email", "file", "late", "total_points_earned", "feedback", "automatic", "so_far"]
    table: list[Sequence[object]] = [headings]
    for row in rows:
        late = "late" if row.is_late else ""
        so_far = f"so far, without {', '.join(row.unmarked)}" if row.unmarked else ""
        page = page_name(row.submission.stem)
        for who in row.submission.students or [Student("", "", "")]:
            table.append([who.name, who.id, who.email, row.file, late, row.total, page, row.automatic, so_far])
    return csv_bytes(table, for_excel=True)

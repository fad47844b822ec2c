"""Holds a row for each submission, and the tables that every run writes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.classroom.folder import page_name
from autograder.classroom.handed_in.submissions import Student, Submission, Upload
from autograder.classroom.sheets import csv_bytes
from autograder.course import Course
from autograder.grading.report import Report

NOBODY = Student(name="", id="", platform="")


@dataclass(slots=True)
class StudentRow:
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
    def of(cls, submission: Submission, report: Report) -> "StudentRow":
        """Return the row for a submission whose report already has people's marks."""
        counted = counted_upload(submission, report)
        scores = {question.name: question.score for question in report.questions if not question.is_unmarked}
        adjusted = [question.name for question in report.questions if question.adjustment]
        if report.adjustment:
            adjusted.append("")  # the total
        file = submission.name if counted is submission.latest else counted.name
        total = report.score if report.has_score else None
        automatic = report.automatic if report.is_scored else None
        status = status_of(report)
        return cls(submission, file, counted.is_late, scores, total, status, automatic, report.unmarked, adjusted)


def counted_upload(submission: Submission, report: Report) -> Upload:
    """Return the upload that was graded, or the latest if none was."""
    for upload in submission.uploads:
        if upload.name == report.upload:
            return upload
    return submission.latest


def status_of(report: Report) -> str:
    if report.message:
        return report.message
    if report.unmarked:
        return f"Not marked yet: {', '.join(report.unmarked)}"
    return "Completed"


def final_grades(rows: Sequence[StudentRow], course: Course) -> bytes:
    """Return final_grades.csv, with the same columns and first row as `otter grade` writes."""
    names = sorted(course.all_questions)
    possible = [round(course.worth(name), 5) for name in names]
    table: list[list[object]] = [
        ["file", *names, "total_points_earned", "percent_correct", "grading_status"],
        ["points-per-question", *possible, course.possible, 1.0, "--"],
    ]
    for row in rows:
        scores = [row.scores.get(name) for name in names]
        share = None if row.total is None else round(row.total / course.possible, 4)
        table.append([row.file, *scores, row.total, share, row.status])
    return csv_bytes(table)


def students(rows: Sequence[StudentRow]) -> bytes:
    """Return students.csv, which has a line for each student of each submission."""
    headings = ["name", "id", "email", "file", "late", "total_points_earned", "feedback", "automatic", "so_far"]
    table: list[Sequence[object]] = [headings]
    for row in rows:
        late = "late" if row.is_late else ""
        so_far = f"so far, without {', '.join(row.unmarked)}" if row.unmarked else ""
        outcome = [row.file, late, row.total, page_name(row.submission.stem), row.automatic, so_far]
        for student in row.submission.students or [NOBODY]:
            table.append([student.name, student.id, student.email, *outcome])
    return csv_bytes(table, for_excel=True)

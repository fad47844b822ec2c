"""Holds a student's feedback page, and feedback.zip, in which each is named for the platform's bulk upload."""

import base64
import json
import re
import tempfile
import textwrap
import zipfile
from pathlib import PurePosixPath

from markupsafe import Markup

from autograder.classroom.going_back.tables import StudentRow
from autograder.classroom.marks.rows import COLUMNS
from autograder.classroom.sheets import csv_bytes
from autograder.grading.formats import describe_adjustment
from autograder.grading.report import QuestionResult, Report
from autograder.output import zipped
from autograder.templating import render
from gdkit.feedback.record import as_points, as_text

FASTEST_COMPRESSION = 1


def feedback_page(template: str, title: str, who: str, report: Report, show_hidden: bool, in_a_sheet: str = "") -> str:
    """Render one submission's feedback, as a whole page or as the body of one."""
    written = {answer.name: as_the_marker_saw_it(answer) for answer in report.questions if answer.as_marked}
    regrade = example_of_a_regrade(in_a_sheet, report)
    return render(
        template, title=title, who=who, report=report, show_hidden=show_hidden, written=written, regrade=regrade
    )


def example_of_a_regrade(student: str, report: Report) -> str:
    """Return a sheet that gives full marks for the first answer that lacks them, or else keeps the total."""
    rows = [[student, each.name, as_points(each.possible)] for each in report.questions if not each.has_full_marks]
    row = rows[0] if rows and report.status == "graded" else [student, "", as_points(report.score)]
    return csv_bytes([COLUMNS, [*row, "Your reason"]]).decode()


def as_the_marker_saw_it(answer: QuestionResult) -> Markup:
    """Render a written answer with its pictures inside, since the page is sent alone."""
    from autograder.classroom.marks.rendering import as_html  # slow to import, and many courses have no use for it

    addresses = {}
    for name, data in answer.pictures.items():
        suffix = name.rpartition(".")[2]
        addresses[name] = f"data:image/{suffix};base64,{base64.b64encode(data).decode()}"
    return Markup(as_html(answer.as_marked, addresses))


class FeedbackZip:
    def __init__(self, title: str, show_hidden: bool) -> None:
        self.title = title
        self.show_hidden = show_hidden
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        self.archive = zipfile.ZipFile(self.file, "w")
        self.notes: list[str] = []

    def add(self, row: StudentRow, report: Report, page: bytes) -> None:
        """Add a submission's feedback, if it has a score and its platform takes feedback in bulk."""
        submission = row.submission
        if not submission.students or not report.has_score or submission.is_absent:
            return
        platform = submission.students[0].platform
        if platform == "Moodle":
            self.add_for_moodle(row, page)
        elif platform.endswith("Canvas"):
            self.add_for_canvas(row, report, page)

    def add_for_moodle(self, row: StudentRow, page: bytes) -> None:
        """Add the page in a folder that is named as the student's was in the download."""
        student = row.submission.students[0]
        if row.submission.doubt:
            self.notes.append(f"Not in feedback.zip, because {student.name} has several submissions: {row.file}")
        elif not student.id:
            self.notes.append(f"Not in feedback.zip, because Moodle gives {student.name} no number: {row.file}")
        else:
            name = re.sub(r"[_/\\]", " ", student.name)
            self.write(f"{name}_{student.id}_assignsubmission_file_/feedback.html", page)

    def add_for_canvas(self, row: StudentRow, report: Report, page: bytes) -> None:
        """Add the feedback as the kind of file that the student uploaded, since Canvas returns it under that name."""
        names = [upload.name for upload in row.submission.uploads if not upload.is_named_by_login]
        if not names:
            self.notes.append(f"Not in feedback.zip, because it did not come through Canvas: {row.file}")
            return
        name = report.upload if report.upload in names else names[0]
        match PurePosixPath(name).suffix.lower():
            case ".ipynb":
                self.write(name, self.as_notebook(row, report))
            case ".zip":
                self.write(name, zipped({"feedback.html": page}))
            case ".py" | ".txt" | ".md":
                self.write(name, self.as_comments(report))
            case _:
                self.notes.append(f"Not in feedback.zip, because Canvas would give it this name: {name}")

    def write(self, name: str, data: bytes) -> None:
        self.archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, FASTEST_COMPRESSION)

    def plain_feedback(self, report: Report) -> str:
        """Return all of a report's feedback as plain text."""
        heading = f"{self.title}: {as_points(report.score)} of {as_points(report.possible)}"
        if report.unmarked:
            heading += " so far"
        paragraphs = [
            heading,
            report.preface,
            report.choice,
            describe_adjustment(report.adjustment, report.total_of_questions),
        ]
        for question in report.questions:
            paragraphs.append(as_text(question.as_returned(self.show_hidden)))
            paragraphs.append(describe_adjustment(question.adjustment, question.automatic))
        return "\n\n".join(paragraph for paragraph in paragraphs if paragraph) + "\n"

    def as_comments(self, report: Report) -> bytes:
        """Return the feedback with each line as a comment, even an empty one."""
        return textwrap.indent(self.plain_feedback(report), "# ", predicate=lambda line: True).encode()

    def as_notebook(self, row: StudentRow, report: Report) -> bytes:
        """Return a notebook with the feedback in an output, where nothing is read as Markdown."""
        html = feedback_page("feedback_body.html", self.title, row.submission.who, report, self.show_hidden)
        data = {"text/html": html, "text/plain": self.plain_feedback(report)}
        output = dict(output_type="display_data", metadata={}, data=data)
        cell: dict[str, object] = dict(
            cell_type="code", source="# Your feedback", metadata={}, outputs=[output], execution_count=None
        )
        return json.dumps(dict(cells=[cell], metadata={}, nbformat=4, nbformat_minor=4)).encode()

    def finish(self) -> bytes:
        """Return the zip, or nothing if no upload came from a platform that takes one."""
        with self.file:
            self.archive.close()
            if not self.archive.namelist():
                return b""
            self.file.seek(0)
            return self.file.read()

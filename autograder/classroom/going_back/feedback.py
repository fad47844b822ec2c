"""A student's feedback page, and feedback.zip, in which each is named for the platform's bulk upload."""

import base64
import json
import re
import tempfile
import textwrap
import zipfile
from pathlib import PurePosixPath

from markupsafe import Markup

from autograder.classroom.going_back.tables import Row
from autograder.grading.formats import adjusted
from autograder.grading.report import QuestionResult, Report
from autograder.output import zipped
from autograder.templating import render
from gdkit.feedback.record import as_points, as_text


def feedback_page(template: str, title: str, who: str, report: Report, show_hidden: bool) -> str:
    written = {answer.name: as_the_marker_saw_it(answer) for answer in report.questions if answer.as_marked}
    return render(template, title=title, who=who, report=report, show_hidden=show_hidden, written=written)


def as_the_marker_saw_it(answer: QuestionResult) -> Markup:
    """Render a written answer with its pictures inside, since the page is sent alone."""
    from autograder.classroom.marks.rendering import as_html  # slow to import, and many courses have no use for it

    addresses = {
        name: f"data:image/{name.rpartition('.')[2]};base64,{base64.b64encode(data).decode()}"
        for name, data in answer.pictures.items()
    }
    return Markup(as_html(answer.as_marked, addresses))


class FeedbackZip:
    def __init__(self, title: str, show_hidden: bool) -> None:
        self.title, self.show_hidden = title, show_hidden
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        self.archive = zipfile.ZipFile(self.file, "w")
        self.notes: list[str] = []

    def add(self, row: Row, report: Report, page: bytes) -> None:
        student = row.submission.students[0] if row.submission.students else None
        if not student or not report.has_score or row.submission.is_absent:
            return
        if student.platform == "Moodle" and row.submission.doubt:
            self.notes.append(f"Not in feedback.zip, because {student.name} has several submissions: {row.file}")
        elif student.platform == "Moodle" and not student.id:
            self.notes.append(f"Not in feedback.zip, because Moodle gives {student.name} no number: {row.file}")
        elif student.platform == "Moodle":
            name = re.sub(r"[_/\\]", " ", student.name)
            self.write(f"{name}_{student.id}_assignsubmission_file_/feedback.html", page)
        elif student.platform.endswith("Canvas"):
            # Canvas hands it back under the name of the student's own upload, so it must be that kind of file.
            names = [upload.name for upload in row.submission.uploads if not upload.is_named_by_login]
            name = report.upload if report.upload in names else next(iter(names), "")
            match PurePosixPath(name).suffix.lower():
                case ".ipynb":
                    self.write(name, self.as_notebook(row, report))
                case ".zip":
                    self.write(name, zipped({"feedback.html": page}))
                case ".py" | ".txt" | ".md":
                    self.write(name, textwrap.indent(self.as_text(report), "# ", bool).encode())
                case _ if not name:
                    self.notes.append(f"Not in feedback.zip, because it did not come through Canvas: {row.file}")
                case _:
                    self.notes.append(f"Not in feedback.zip, because Canvas would give it this name: {name}")

    def write(self, name: str, data: bytes) -> None:
        self.archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)

    def as_text(self, report: Report) -> str:
        total = f"{as_points(report.score)} of {as_points(report.possible)}" + " so far" * bool(report.unmarked)
        parts = [f"{self.title}: {total}", report.preface, report.choice]
        parts.append(adjusted(report.adjustment, report.of_questions))
        for each in report.questions:
            parts += [as_text(each.as_returned(self.show_hidden)), adjusted(each.adjustment, each.automatic)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def as_notebook(self, row: Row, report: Report) -> bytes:
        """In an output, where nothing is read as Markdown."""
        html = feedback_page("feedback_body.html", self.title, row.submission.who, report, self.show_hidden)
        output = dict(
            output_type="display_data", metadata={}, data={"text/html": html, "text/plain": self.as_text(report)}
        )
        cell: dict[str, object] = dict(cell_type="code", source="# Your feedback", metadata={}, outputs=[output])
        cell["execution_count"] = None
        return json.dumps(dict(cells=[cell], metadata={}, nbformat=4, nbformat_minor=4)).encode()

    def finish(self) -> bytes:
        """Empty if no upload came from a platform that takes one."""
        with self.file:
            self.archive.close()
            self.file.seek(0)
            return self.file.read() if self.archive.namelist() else b""

"""Grades one submission, unless that was done already."""

import contextlib
import traceback
from dataclasses import dataclass, field

from autograder.classroom.folder import OutputFolder
from autograder.classroom.going_back.shared_code import Shape, shape_of
from autograder.classroom.handed_in.submissions import Submission, Upload
from autograder.course import Course
from autograder.course.storing import digest_of
from autograder.grading.report import Report, fault
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import MEGABYTE
from autograder.grading.upload.finding import ALL_ZIPS
from autograder.problems import Problem, Refusal


@dataclass
class Result:
    report: Report
    key: str = ""  # changes when the files or the course do
    is_kept: bool = False  # from an earlier run
    shapes: dict[str, Shape] = field(init=False)

    def __post_init__(self) -> None:
        self.shapes = {question.name: shape_of(question.code) for question in self.report.questions}


@dataclass
class Job:
    course: Course
    folder: OutputFolder
    sandbox: Sandbox  # not started yet, so each process of the pool gets a server of its own

    def run(self, submission: Submission) -> Result:
        try:
            key = self.key(submission)
            if report := self.folder.finished(submission.stem, key):
                return Result(report, key, is_kept=True)
            return Result(self.grade(submission), key)
        except Problem:
            raise
        except Exception as error:
            traceback.print_exc()
            self.sandbox.close()
            return Result(fault(f"({type(error).__name__})"))

    def grade(self, submission: Submission) -> Report:
        if submission.is_absent:
            return Report("by hand", message="Nothing was uploaded.")
        uploads = submission.uploads
        counted = self.choose(uploads) if len(uploads) > 1 else uploads[0]
        if counted.is_text_or_link:
            return Report("by hand", message="Text or a link was handed in, and no file, so there is no score yet.")
        report = grade(counted.files, self.course, self.sandbox)
        report.upload = counted.name
        if others := ", ".join(upload.name for upload in uploads if upload is not counted):
            report.notes.insert(0, f"Of {len(uploads)} uploads, {counted.name} counted. Not counted: {others}.")
        return report

    def choose(self, uploads: list[Upload]) -> Upload:
        """The latest, unless it answers at most half as many as another, or is a script that adds nothing."""
        questions, notebooks = self.course.answer_names, []
        for upload in uploads:
            with contextlib.suppress(Refusal):
                notebooks.append((upload, read_upload(upload.files, questions, self.course.limits.file_mb)[0][0]))
        most = max((notebook.count_answers(questions) for _, notebook in notebooks), default=0)
        for upload, notebook in notebooks:
            count = notebook.count_answers(questions)
            if not notebook.is_script and (count == most or count > most / 2):
                return upload
            if count == most:  # a script, which lacks the written answers of a notebook that it was exported from
                code = notebook.code_of(questions)
                sources = [
                    each for each, other in notebooks if not other.is_script and other.code_of(questions) == code
                ]
                return sources[0] if sources else upload
        return uploads[0]

    def key(self, submission: Submission) -> str:
        most_bytes = ALL_ZIPS * self.course.limits.file_mb * MEGABYTE
        files = [(file.name, file.digest(most_bytes)) for upload in submission.uploads for file in upload.files]
        return digest_of(self.course.fingerprint, ascii(files))

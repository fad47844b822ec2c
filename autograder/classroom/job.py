"""Grades one submission, unless that was done already."""

import traceback
from dataclasses import dataclass, field

from autograder.classroom.folder import OutputFolder
from autograder.classroom.going_back.shapes import Shape, shape_of
from autograder.classroom.handed_in.submissions import Submission, Upload
from autograder.course import Course
from autograder.course.storing import digest_of
from autograder.grading.report import Report, fault_report
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade
from autograder.grading.upload.files import MEGABYTE
from autograder.grading.upload.finding import TIMES_FOR_ZIPS
from autograder.grading.upload.notebooks import Notebook
from autograder.problems import Problem


@dataclass
class Result:
    report: Report
    key: str = ""  # changes when the files or the course do
    is_kept: bool = False  # from an earlier run
    shapes: dict[str, Shape] = field(init=False)  # by question

    def __post_init__(self) -> None:
        self.shapes = {question.name: shape_of(question.code) for question in self.report.questions}


@dataclass
class Job:
    course: Course
    folder: OutputFolder
    sandbox: Sandbox  # not started yet, so each process of the pool gets a server of its own

    def run(self, submission: Submission) -> Result:
        """Return the result of an earlier run, or else a new one. An error in the grader costs only this submission."""
        try:
            key = self.key_for(submission)
            if report := self.folder.finished_report(submission.stem, key):
                return Result(report, key, is_kept=True)
            return Result(self.grade(submission), key)
        except Problem:
            raise
        except Exception as error:
            traceback.print_exc()
            self.sandbox.close()
            return Result(fault_report(f"({type(error).__name__})"))

    def key_for(self, submission: Submission) -> str:
        """Return a digest of the course and of all the submission's files."""
        most_bytes = TIMES_FOR_ZIPS * self.course.limits.file_mb * MEGABYTE
        files = []
        for upload in submission.uploads:
            files += [(file.name, file.digest(most_bytes)) for file in upload.files]
        return digest_of(self.course.fingerprint, ascii(files))

    def grade(self, submission: Submission) -> Report:
        """Grade the upload that counts, and note the others."""
        if submission.is_absent:
            return Report("by hand", message="Nothing was uploaded.")
        uploads = submission.uploads
        counted = self.upload_that_counts(uploads)
        if counted.is_text_or_link:
            return Report("by hand", message="Text or a link was handed in, and no file, so there is no score yet.")

        report = grade(counted.files, self.course, self.sandbox)
        report.upload = counted.name
        others = ", ".join(upload.name for upload in uploads if upload is not counted)
        if others:
            report.notes.insert(0, f"Of {len(uploads)} uploads, {counted.name} counted. Not counted: {others}.")
        return report

    def upload_that_counts(self, uploads: list[Upload]) -> Upload:
        """Return the latest, unless it answers at most half as many as another, or is a script that adds nothing."""
        if len(uploads) == 1:
            return uploads[0]
        questions = self.course.answer_names
        readable = self.with_their_notebooks(uploads)
        counts = [notebook.count_answers(questions) for _, notebook in readable]
        most = max(counts, default=0)
        for (upload, notebook), count in zip(readable, counts):
            has_enough = count == most or count > most / 2
            if has_enough and not notebook.is_script:
                return upload
            if count == most:  # a script, which lacks the written answers of a notebook that it was exported from
                return self.source_of(notebook, readable) or upload
        return uploads[0]

    def with_their_notebooks(self, uploads: list[Upload]) -> list[tuple[Upload, Notebook]]:
        """Return each upload that can be read, with its notebook."""
        readable = []
        for upload in uploads:
            if notebook := upload.notebook_for(self.course):
                readable.append((upload, notebook))
        return readable

    def source_of(self, script: Notebook, readable: list[tuple[Upload, Notebook]]) -> Upload | None:
        """Return the upload whose notebook holds the same answers as the script."""
        questions = self.course.answer_names
        code = script.code_of(questions)
        for upload, notebook in readable:
            if not notebook.is_script and notebook.code_of(questions) == code:
                return upload
        return None

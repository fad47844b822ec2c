"""Grades a whole class, and writes what the instructor needs next."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from autograder.classroom import tables
from autograder.classroom.adjustments import Adjustments, write_sheet_to_mark
from autograder.classroom.canvas import canvas_import, read_gradebook
from autograder.classroom.downloads import Downloads
from autograder.classroom.folder import OutputFolder, page_name, result_name
from autograder.classroom.job import Job, Result
from autograder.classroom.moodle import moodle_import, read_worksheet
from autograder.classroom.overview import Overview
from autograder.classroom.pool import run_all
from autograder.classroom.returning import FeedbackZip
from autograder.classroom.submissions import Submission
from autograder.course import Course
from autograder.grading.formats import encode_results
from autograder.problems import Problem
from autograder.templating import render


@dataclass
class Options:
    paths: Sequence[Path]
    out: Path
    jobs: int | None = None
    allow_unconfined: bool = False
    canvas: Path | None = None
    assignment: str | None = None
    moodle: Path | None = None
    overwrite: bool = False
    adjust: Sequence[Path] = ()
    is_in_container: bool = False


def grade_class(course: Course, options: Options) -> tuple[str, int]:
    """Returns a summary, and how many submissions the grader could not score."""
    run = Run(course, options)
    job = Job(course, run.folder, options.allow_unconfined, options.is_in_container)
    try:
        with run_all(job, run.submissions, options.jobs) as results:
            for submission, result in tqdm(results, total=len(run.submissions), leave=False, disable=None):
                run.add(submission, result)
        run.finish()
    finally:
        if run.overview.rows:
            run.folder.save_ledger()
    lines = [*run.overview.summary(), f"Open {options.out / 'report.html'}"]
    return "\n".join(map(printable, lines)), run.overview.counts["failed"]


class Run:
    def __init__(self, course: Course, options: Options) -> None:
        """Reads all that the instructor gave, so that a mistake there stops the run before it writes anything."""
        self.course, self.options, self.show_hidden = course, options, course.settings.otter.show_hidden
        self.gradebook = options.canvas and read_gradebook(options.canvas, options.assignment, course.title)
        self.worksheet = options.moodle and read_worksheet(options.moodle)
        roster = {id: student.name for id, student in self.gradebook.students.items()} if self.gradebook else {}
        downloads = Downloads(options.paths, options.out, list(course.questions), course.limits.file_mb, roster)
        self.submissions = downloads.submissions
        if not self.submissions:
            left_out = "".join(f" {name} is {reason}." for name, reason in downloads.left_out[:5])
            raise Problem(printable(f"No submissions were found in {', '.join(map(str, options.paths))}.{left_out}"))
        self.folder = OutputFolder(options.out)
        self.folder.give_stems(self.submissions)
        self.adjustments = Adjustments(options.adjust, self.submissions, course)
        self.overview = Overview(course, downloads, self.folder)
        self.to_return = FeedbackZip(course.title, self.show_hidden)
        self.written: list[tuple[str, str, str]] = []

    def add(self, submission: Submission, result: Result) -> None:
        report, stem = result.report, submission.stem
        if not self.overview.rows:  # not before, so that a run which cannot start changes nothing
            self.folder.clear_for(self.submissions)
        self.overview.notes += self.adjustments.apply(submission, report)
        values = dict(title=self.course.title, who=submission.who, report=report, show_hidden=self.show_hidden)
        page = render("feedback.html", **values).encode()
        self.folder.write(page_name(stem), page)
        self.folder.write(result_name(stem), encode_results(report, self.show_hidden, result.key), result.key)
        self.to_return.add(self.overview.add(submission, result), report, page)
        for question in report.questions:
            if question.is_written:
                self.written.append((self.adjustments.name_for(submission), question.name, question.text))

    def finish(self) -> None:
        course, folder, notes = self.course, self.folder, self.overview.notes
        rows = sorted(self.overview.rows.values(), key=lambda row: row.file)
        folder.write("final_grades.csv", tables.final_grades(rows, course))
        folder.write("students.csv", tables.students(rows))
        sheets = " and ".join(write_sheet_to_mark(folder, self.written, course))
        if unmarked := sum(len(row.unmarked) for row in rows):
            notes.append(
                f"Written answers without a mark: {unmarked}. Mark them in {sheets}, and pass that with --adjust."
            )
        given = [path.name for path in self.options.adjust]
        if forgotten := [name for name in folder.ledger.adjusted_by if name not in given]:
            notes.append(f"The last run followed {', '.join(forgotten)}, and this one does not. Is --adjust missing?")
        folder.ledger.adjusted_by = given
        if self.gradebook:
            self.write(
                "canvas_import.csv", *canvas_import(self.gradebook, rows, course.possible, self.options.overwrite)
            )
        if self.worksheet:
            self.write(
                "moodle_import.csv", *moodle_import(self.worksheet, rows, course.possible, self.options.overwrite)
            )
        self.write("feedback.zip", self.to_return.finish(), self.to_return.notes)
        if folder.moved:
            notes.append(f"Moved to earlier/, as they may have been edited: {', '.join(folder.moved[:5])}.")
        folder.write("report.html", self.overview.page().encode())

    def write(self, name: str, data: bytes, notes: list[str]) -> None:
        if data:
            self.folder.write(name, data)
        self.overview.notes += notes


def printable(line: str) -> str:
    """A name must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)

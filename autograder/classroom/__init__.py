"""Grades a whole class, and writes what the instructor needs next."""

import shlex
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from autograder.classroom import tables
from autograder.classroom.adjustments import Adjustments
from autograder.classroom.canvas import canvas_import, read_gradebook
from autograder.classroom.downloads import Downloads
from autograder.classroom.folder import OutputFolder, page_name, result_name
from autograder.classroom.job import Job, Result
from autograder.classroom.marks import Marks, require_no_sheet_among
from autograder.classroom.moodle import moodle_import, read_worksheet
from autograder.classroom.overview import Overview
from autograder.classroom.pool import run_all
from autograder.classroom.returning import FeedbackZip
from autograder.classroom.roster import Roster
from autograder.classroom.submissions import Submission
from autograder.classroom.to_mark import WrittenAnswer, marking_page, write_sheet_to_mark
from autograder.course import Course
from autograder.grading.formats import encode_results
from autograder.grading.report import QuestionResult
from autograder.grading.sandbox.client import Sandbox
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
    command: str = "gdlab grade ..."  # as it was typed


def grade_class(course: Course, options: Options) -> tuple[str, int]:
    """Returns a summary, and how many submissions the grader could not score."""
    run = Run(course, options)
    job = Job(course, run.folder, Sandbox(course.limits, options.allow_unconfined, options.is_in_container))
    try:
        with closing(run_all(job, run.submissions, options.jobs)) as results:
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
        self.roster = roster = Roster(
            person for each in (self.gradebook, self.worksheet) if each for person in each.people
        )
        require_no_sheet_among(options.paths, options.adjust)
        downloads = Downloads(options.paths, options.out, list(course.questions), course.limits.file_mb, roster)
        if not downloads.submissions:
            left_out = "".join(f" {name} is {reason}." for name, reason in downloads.left_out[:5])
            raise Problem(printable(f"No submissions were found in {', '.join(map(str, options.paths))}.{left_out}"))
        present = {person for submission in downloads.submissions for person in submission.people}
        absent = [Submission.of_absent(person) for person in roster.people.values() if person not in present]
        self.marks = Marks(options.adjust, downloads.submissions + absent, course)
        self.submissions = downloads.submissions + [each for each in absent if each in self.marks.given]
        self.folder = OutputFolder(options.out)
        self.folder.give_stems(self.submissions)
        self.adjustments = Adjustments(self.marks, options.adjust, self.folder)
        self.overview = Overview(course, downloads, self.folder)
        self.to_return = FeedbackZip(course.title, self.show_hidden)
        self.written: list[WrittenAnswer] = []

    def add(self, submission: Submission, result: Result) -> None:
        report, stem = result.report, submission.stem
        if not self.overview.rows:  # not before, so that a run which cannot start changes nothing
            self.folder.clear_for(self.submissions)
        self.adjustments.apply(submission, report)
        values = dict(title=self.course.title, who=submission.who, report=report, show_hidden=self.show_hidden)
        page = render("feedback.html", **values).encode()
        self.folder.write(page_name(stem), page)
        self.folder.write(result_name(stem), encode_results(report, self.show_hidden, result.key), result.key)
        self.to_return.add(self.overview.add(submission, result), report, page)
        for question in report.questions:
            if question.is_written:
                self.add_written(submission, question)

    def add_written(self, submission: Submission, answer: QuestionResult) -> None:
        for name, data in answer.pictures.items():
            self.folder.write(f"pictures/{name}", data)
        student, pictures = self.marks.name_for(submission), list(answer.pictures)
        known_as = [submission.identity, submission.name]
        self.written.append(
            WrittenAnswer(student, answer.name, answer.text, submission.who, known_as, pictures, answer.adjustment)
        )

    def finish(self) -> None:
        course, folder, notes = self.course, self.folder, self.overview.notes
        rows = sorted(self.overview.rows.values(), key=lambda row: row.file)
        notes += self.adjustments.finish(rows)
        self.overview.concerns += self.adjustments.concerns
        folder.write("final_grades.csv", tables.final_grades(rows, course))
        folder.write("students.csv", tables.students(rows))
        self.write_answers_to_mark()
        self.overview.note_changes(rows, folder.ledger.totals)
        self.write_imports(rows)
        self.write("feedback.zip", self.to_return.finish(), self.to_return.notes)
        if folder.moved:
            notes.append(f"Moved to earlier/, as they may have been edited: {', '.join(folder.moved[:5])}.")
        folder.write("report.html", self.overview.page().encode())

    def write_answers_to_mark(self) -> None:
        sheets = [self.options.out / name for name in write_sheet_to_mark(self.folder, self.written, self.course)]
        if self.written:
            self.folder.write("marking.html", marking_page(self.written, self.course, self.options.command).encode())
        if self.overview.unmarked:
            options = " ".join(f"--adjust {shlex.quote(str(path))}" for path in sheets)
            self.overview.notes.append(
                f"Written answers without a mark: {self.overview.unmarked}. Their students stay out of any import. "
                f"Mark them in {self.options.out / 'marking.html'}, or type the marks in and run again with {options}"
            )

    def write_imports(self, rows: list[tables.Row]) -> None:
        possible, overwrite, imported = self.course.possible, self.options.overwrite, self.folder.ledger.imported
        if self.gradebook:
            written = imported.setdefault(f"Canvas {self.gradebook.column}", {})
            self.write("canvas_import.csv", *canvas_import(self.gradebook, rows, possible, written, overwrite))
        if self.worksheet:
            written = imported.setdefault("Moodle", {})
            self.write("moodle_import.csv", *moodle_import(self.worksheet, rows, possible, written, overwrite))
        for row in rows if self.gradebook or self.worksheet else []:
            if len(row.submission.people) < max(1, len(row.submission.students)):
                book = "gradebook" if self.gradebook else "worksheet"
                names = [each.name for each in row.submission.students if not self.roster.people_behind(each)]
                self.overview.notes.append(f"Matches nobody in the {book}: {row.file} {', '.join(names)}".strip())
                row.reasons.append(self.overview.notes[-1])

    def write(self, name: str, data: bytes, notes: list[str]) -> None:
        if data:
            self.folder.write(name, data)
        self.overview.notes += notes


def printable(line: str) -> str:
    """A name must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)

"""One run: reads all that the folder was given, grades what is new, and writes what the instructor needs next."""

import os
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from autograder.classroom.folder import OutputFolder, page_name, result_name
from autograder.classroom.given import LIST, Given, Options
from autograder.classroom.going_back import tables
from autograder.classroom.going_back.canvas import canvas_import, read_gradebook
from autograder.classroom.going_back.feedback import FeedbackZip, feedback_page
from autograder.classroom.going_back.moodle import moodle_import, read_worksheet
from autograder.classroom.going_back.overview import Overview
from autograder.classroom.handed_in.arrivals import Arrivals
from autograder.classroom.handed_in.downloads import Downloads
from autograder.classroom.handed_in.roster import Roster
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.job import Job, Result
from autograder.classroom.marks.adjustments import Adjustments
from autograder.classroom.marks.markers import keep_markers_sheets
from autograder.classroom.marks.reading import Marks
from autograder.classroom.marks.to_mark import WrittenAnswer, marking_page, typed_sheets, write_sheet_to_type_in
from autograder.classroom.pool import run_all
from autograder.course import Course
from autograder.grading.formats import encode_results
from autograder.grading.sandbox.client import Sandbox
from autograder.output import write_whole
from autograder.problems import Problem


def grade_here(course: Course, options: Options, given: Given) -> tuple[str, int]:
    """Return a summary, and how many submissions the grader could not score."""
    run = Run(course, options, given)
    job = Job(course, run.folder, Sandbox(course.limits, options.allow_unconfined, options.is_in_container))
    try:
        with closing(run_all(job, run.submissions, options.jobs)) as results:
            for submission, result in tqdm(results, total=len(run.submissions), leave=False, disable=None):
                run.add(submission, result)
        run.finish()
    finally:
        if run.has_begun:
            run.folder.close()
    lines = [*run.overview.summary(), f"Open {options.out / 'report.html'}"]
    return "\n".join(map(printable, lines)), run.overview.counts["failed"]


class Run:
    def __init__(self, course: Course, options: Options, given: Given) -> None:
        """Read all that was given, so that a mistake there stops the run before it writes anything."""
        self.course, self.options, self.given = course, options, given
        self.show_hidden = course.settings.otter.show_hidden
        self.folder = OutputFolder(options.out)
        self.gradebook = given.canvas and read_gradebook(given.canvas, given.assignment, course.title)
        self.worksheet = given.moodle and read_worksheet(given.moodle)
        self.roster = Roster(person for each in (self.gradebook, self.worksheet) if each for person in each.people)
        downloads = self.read_downloads()
        present = {person for submission in downloads.submissions for person in submission.people}
        absent = [Submission.of_absent(person) for person in self.roster.people.values() if person not in present]
        sheets = [*filter(Path.exists, given.sheets), *typed_sheets(self.folder), *given.saves]
        self.marks = Marks(sheets, downloads.submissions + absent, course)
        self.submissions = downloads.submissions + [each for each in absent if each in self.marks.given]
        self.folder.give_stems(self.submissions)
        self.adjustments = Adjustments(self.marks, self.folder.ledger)
        self.overview = Overview(course, downloads, self.folder)
        self.to_return = FeedbackZip(course.title, self.show_hidden)
        self.written: list[WrittenAnswer] = []
        self.has_begun = False

    def read_downloads(self) -> Downloads:
        paths, questions = self.given.uploads, self.course.answer_names
        arrivals = Arrivals(self.folder, paths, self.given.left_out)
        downloads = Downloads(paths, self.options.out, questions, self.course.limits.file_mb, self.roster, arrivals)
        if not downloads.submissions:
            left_out = "".join(f" {name} is {reason}." for name, reason in downloads.left_out[:5])
            raise Problem(printable(f"No submissions were found in {', '.join(map(str, paths))}.{left_out}"))
        return downloads

    def begin(self) -> None:
        """Remember what was given. This waits for the first result, so a run that cannot start changes nothing."""
        keep_markers_sheets(self.marks, self.folder)
        write_whole(self.folder.root / LIST, os.fsencode(self.given.text))
        self.has_begun = True

    def add(self, submission: Submission, result: Result) -> None:
        if not self.has_begun:
            self.begin()
        report, stem = result.report, submission.stem
        self.adjustments.apply(submission, report)
        page = feedback_page("feedback.html", self.course.title, submission.who, report, self.show_hidden).encode()
        self.folder.stage(page_name(stem), page)
        save = self.folder.stage if result.is_kept else self.folder.write  # new grading outlasts any stop
        save(result_name(stem), encode_results(report, self.show_hidden, result.key), result.key)
        self.to_return.add(self.overview.add(submission, result), report, page)
        for answer in report.questions:
            if answer.is_written:
                self.written.append(WrittenAnswer.of(submission, answer, self.marks))
                for name, data in answer.pictures.items():
                    self.folder.stage(f"pictures/{name}", data)

    def finish(self) -> None:
        course, folder, notes = self.course, self.folder, self.overview.notes
        rows = sorted(self.overview.rows.values(), key=lambda row: row.file)
        notes += self.marks.notes + self.adjustments.finish()  # which is the last thing that may stop the run
        self.overview.concerns += self.adjustments.concerns
        folder.publish(self.submissions)
        folder.write("final_grades.csv", tables.final_grades(rows, course))
        folder.write("students.csv", tables.students(rows))
        self.write_answers_to_mark()
        self.overview.note_changes(rows, folder.ledger.totals)
        self.write_imports(rows)
        self.write_if_any("feedback.zip", self.to_return.finish(), self.to_return.notes)
        if folder.moved:
            notes.append(f"Moved to earlier/, as they may have been edited: {', '.join(folder.moved[:5])}.")
        folder.write("report.html", self.overview.page().encode())

    def write_answers_to_mark(self) -> None:
        sheet = write_sheet_to_type_in(self.folder, self.written, self.course)
        page = marking_page(self.written, self.course, self.options.command) if self.written else ""
        self.write_if_any("marking.html", page.encode(), [])
        if self.overview.unmarked:
            self.overview.notes.append(
                f"Written answers without a mark: {self.overview.unmarked}. Their students stay out of any import. "
                f"Mark them in {self.options.out / 'marking.html'}, or type the marks into {sheet} and run again."
            )

    def write_imports(self, rows: list[tables.Row]) -> None:
        possible, overwrite, imported = self.course.possible, self.options.overwrite, self.folder.ledger.imported
        for_canvas: tuple[bytes, list[str]] = b"", []
        for_moodle: tuple[bytes, list[str]] = b"", []
        if self.gradebook:
            written = imported.setdefault(f"Canvas {self.gradebook.column}", {})
            for_canvas = canvas_import(self.gradebook, rows, possible, written, overwrite, self.given.individually)
        if self.worksheet:
            for_moodle = moodle_import(self.worksheet, rows, possible, imported.setdefault("Moodle", {}), overwrite)
        self.write_if_any("canvas_import.csv", *for_canvas)
        self.write_if_any("moodle_import.csv", *for_moodle)
        for row in rows if self.gradebook or self.worksheet else []:
            if len(row.submission.people) < max(1, len(row.submission.students)):
                book = "gradebook" if self.gradebook else "worksheet"
                names = [each.name for each in row.submission.students if not self.roster.people_behind(each)]
                self.overview.notes.append(f"Matches nobody in the {book}: {row.file} {', '.join(names)}".strip())
                row.reasons.append(self.overview.notes[-1])

    def write_if_any(self, name: str, data: bytes, notes: list[str]) -> None:
        """Write the file, or else take away the last run's."""
        if data:
            self.folder.write(name, data)
        else:
            self.folder.delete_or_archive(name)
        self.overview.notes += notes


def printable(line: str) -> str:
    """A name must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)

"""This is one run.

It reads all that the folder was given, grades what is new, and writes what the instructor needs next.
"""

import os
from contextlib import closing

from tqdm import tqdm

from autograder.classroom.folder import OutputFolder, page_name, result_name
from autograder.classroom.given import Given, GradeOptions
from autograder.classroom.given_list import GIVEN_FILE
from autograder.classroom.going_back import tables
from autograder.classroom.going_back.canvas import canvas_import
from autograder.classroom.going_back.feedback import FeedbackZip, feedback_page
from autograder.classroom.going_back.gradebook import read_gradebook
from autograder.classroom.going_back.moodle import moodle_import, read_worksheet
from autograder.classroom.going_back.overview import Overview
from autograder.classroom.handed_in.downloads import Downloads
from autograder.classroom.handed_in.keeping import KeptUploads
from autograder.classroom.handed_in.origin import require_a_notebook_of
from autograder.classroom.handed_in.roster import Roster
from autograder.classroom.handed_in.submissions import Enrolled, Submission
from autograder.classroom.job import Job, Result
from autograder.classroom.marks.adjustments import Adjustments
from autograder.classroom.marks.markers import keep_markers_sheets
from autograder.classroom.marks.reading import Marks
from autograder.classroom.marks.to_mark import WrittenAnswer, marking_page, typed_sheets, write_sheet_to_type_in
from autograder.classroom.pool import run_all
from autograder.course import Course
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.stored import encode_results
from autograder.output import write_whole
from autograder.problems import Problem

NAMES_SHOWN = 5  # in one message


def grade_here(course: Course, options: GradeOptions, given: Given) -> tuple[str, int]:
    """Do a run on this machine. Return a summary, and how many submissions the grader could not score."""
    run = ClassRun(course, options, given)
    sandbox = Sandbox(course.limits, options.allow_unconfined, options.is_in_container)
    job = Job(course, run.folder, sandbox)
    try:
        with closing(run_all(job, run.submissions, options.jobs)) as results:
            for submission, result in tqdm(results, total=len(run.submissions), leave=False, disable=None):
                run.add(submission, result)
        run.finish()
    finally:
        if run.has_begun:
            run.folder.close()
    lines = [*run.overview.summary(), f"Open {options.out / 'report.html'}"]
    return "\n".join(map(printable, lines)), run.overview.failed


class ClassRun:
    """This is one run on an output folder. It takes each result with `add`, and writes the rest with `finish`."""

    def __init__(self, course: Course, options: GradeOptions, given: Given) -> None:
        """Read all that was given, so that a mistake there stops the run before it writes anything."""
        self.course = course
        self.options = options
        self.given = given
        self.show_hidden = course.settings.otter.show_hidden
        self.folder = OutputFolder(options.out)

        self.gradebook = read_gradebook(given.canvas, given.assignment, course.title) if given.canvas else None
        self.worksheet = read_worksheet(given.moodle) if given.moodle else None
        self.roster = Roster(self.enrolled())
        self.kept = KeptUploads(self.folder, given.listed, given.unlisted, given.left_out)
        downloads = self.read_downloads()
        if not options.course:
            require_a_notebook_of(course, downloads.submissions)
        absent = self.absent_from(downloads)

        sheets = [sheet for sheet in given.sheets if sheet.exists()]
        sheets += typed_sheets(self.folder)
        self.marks = Marks(sheets, given.saves, downloads.submissions + absent, course)
        absent_with_marks = [submission for submission in absent if submission in self.marks.by_submission]
        self.submissions = downloads.submissions + absent_with_marks
        self.folder.give_stems(self.submissions)

        self.adjustments = Adjustments(self.marks, self.folder.ledger)
        self.overview = Overview(course, downloads, self.folder)
        self.feedback_zip = FeedbackZip(course.title, self.show_hidden)
        self.written_answers: list[WrittenAnswer] = []
        self.has_begun = False

    def enrolled(self) -> list[Enrolled]:
        """Return everyone whom the gradebook or the worksheet lists."""
        people = []
        if self.gradebook:
            people += self.gradebook.people
        if self.worksheet:
            people += self.worksheet.people
        return people

    def read_downloads(self) -> Downloads:
        """Find the submissions. Raise Problem if there are none."""
        paths = self.given.uploads
        questions = self.course.answer_names
        downloads = Downloads(paths, self.options.out, questions, self.course.limits.file_mb, self.roster, self.kept)
        if not downloads.submissions:
            places = ", ".join(map(str, paths))
            left_out = "".join(f" {name} is {reason}." for name, reason in downloads.left_out[:NAMES_SHOWN])
            raise Problem(printable(f"No submissions were found in {places}.{left_out}"))
        return downloads

    def absent_from(self, downloads: Downloads) -> list[Submission]:
        """Return an empty submission for each person on the roster who handed in nothing."""
        present: set[Enrolled] = set()
        for submission in downloads.submissions:
            present.update(submission.people)
        return [Submission.of_absent(person) for person in self.roster.people.values() if person not in present]

    def begin(self) -> None:
        """Remember what was given. This waits for the first result, so a run that cannot start changes nothing."""
        self.kept.keep(self.submissions)
        keep_markers_sheets(self.marks, self.folder)
        write_whole(self.folder.root / GIVEN_FILE, os.fsencode(self.given.text))
        for path, copy in self.given.to_keep:
            write_whole(copy, path.read_bytes())
        self.folder.save_ledger()
        self.has_begun = True

    def add(self, submission: Submission, result: Result) -> None:
        """Put people's marks on one result, save it with its feedback, and count it in the overview."""
        if not self.has_begun:
            self.begin()
        report = result.report
        self.adjustments.apply(submission, report)

        in_a_sheet = self.marks.students.name_for(submission)
        page = feedback_page(
            "feedback.html", self.course.title, submission.who, report, self.show_hidden, in_a_sheet
        ).encode()
        self.folder.stage(page_name(submission.stem), page)
        encoded = encode_results(report, self.show_hidden, result.key)
        if result.is_kept:
            self.folder.stage(result_name(submission.stem), encoded, result.key)
        else:  # new grading outlasts any stop
            self.folder.write(result_name(submission.stem), encoded, result.key)

        row = self.overview.add(submission, result)
        self.feedback_zip.add(row, report, page)
        for answer in report.questions:
            if answer.is_written:
                self.written_answers.append(WrittenAnswer.of(submission, answer, self.marks))
                for name, data in answer.pictures.items():
                    self.folder.stage(f"pictures/{name}", data)

    def finish(self) -> None:
        """Publish the feedback, and write the files that speak of the whole class."""
        self.adjustments.finish()  # which is the last thing that may stop the run
        self.note_what_was_given()
        self.overview.notes += self.marks.notes + self.adjustments.notes
        self.overview.concerns += self.adjustments.concerns
        rows = sorted(self.overview.rows.values(), key=lambda row: row.file)

        self.folder.publish(self.submissions)
        self.folder.write("final_grades.csv", tables.final_grades(rows, self.course))
        self.folder.write("students.csv", tables.students(rows))
        self.write_answers_to_mark()
        self.overview.note_changes(rows, self.folder.ledger)
        self.write_imports(rows)
        self.write_or_remove("feedback.zip", self.feedback_zip.finish())
        self.overview.notes += self.feedback_zip.notes
        if self.folder.moved:
            names = ", ".join(self.folder.moved[:NAMES_SHOWN])
            self.overview.notes.append(f"Moved to earlier/, as they may have been edited: {names}.")
        self.folder.write("report.html", self.overview.page().encode())

    def note_what_was_given(self) -> None:
        self.overview.notes += self.given.notes
        if gone := self.kept.from_copies:
            self.overview.notes.append(
                f"Uploads that have gone, and count from the folder's copies: {len(gone)}, such as "
                f"{', '.join(gone[:NAMES_SHOWN])}. Only {GIVEN_FILE} makes one stop counting."
            )
        for name in self.kept.names_that_leave_nothing_out():
            self.overview.concerns.append(f"No upload has the name in `leave out: {name}`, in {GIVEN_FILE}.")

    def write_answers_to_mark(self) -> None:
        """Write the marking page, and the sheet to type marks into."""
        sheet = write_sheet_to_type_in(self.folder, self.written_answers, self.course)
        page = ""
        if self.written_answers:
            ledger = self.folder.ledger
            ledger.first_stamp = ledger.first_stamp or self.course.stamp
            comments = self.marks.page_rows.comments
            page = marking_page(self.written_answers, comments, self.course, self.options.command, ledger.first_stamp)
        self.write_or_remove("marking.html", page.encode())
        if self.overview.unmarked:
            self.overview.notes.append(
                f"Written answers without a mark: {self.overview.unmarked}. Their students stay out of any import. "
                f"Mark them in {self.options.out / 'marking.html'}, or type the marks into {sheet} and run again."
            )

    def write_imports(self, rows: list[tables.StudentRow]) -> None:
        """Write a file to import for each platform whose gradebook or worksheet was given."""
        possible = self.course.possible
        overwrite = self.options.overwrite
        imported = self.folder.ledger.imported
        for_canvas = for_moodle = b""
        if self.gradebook:
            history = imported.setdefault(f"Canvas {self.gradebook.column}", {})
            individually = self.given.individually
            for_canvas, notes = canvas_import(self.gradebook, rows, possible, history, overwrite, individually)
            self.overview.notes += notes
        if self.worksheet:
            history = imported.setdefault("Moodle", {})
            for_moodle, notes = moodle_import(self.worksheet, rows, possible, history, overwrite)
            self.overview.notes += notes
        self.write_or_remove("canvas_import.csv", for_canvas)
        self.write_or_remove("moodle_import.csv", for_moodle)

        if self.gradebook:
            self.note_unmatched(rows, "gradebook")
        elif self.worksheet:
            self.note_unmatched(rows, "worksheet")

    def note_unmatched(self, rows: list[tables.StudentRow], book: str) -> None:
        """Note each submission that has no student, or a student who is not on the roster."""
        for row in rows:
            students = row.submission.students
            people = row.submission.people
            if people and len(people) >= len(students):
                continue
            names = [student.name for student in students if not self.roster.people_meant_by(student)]
            note = f"Matches nobody in the {book}: {row.file} {', '.join(names)}".strip()
            self.overview.notes.append(note)
            row.reasons.append(note)

    def write_or_remove(self, name: str, data: bytes) -> None:
        """Write the file. If there is nothing to write, take away the last run's."""
        if data:
            self.folder.write(name, data)
        else:
            self.folder.delete_or_archive(name)


def printable(line: str) -> str:
    """Put spaces for the characters that cannot be printed, so that a name cannot steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)

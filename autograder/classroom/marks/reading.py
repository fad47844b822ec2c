"""Reads the sheets of marks: regrades, changes, and the scores for written answers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.classroom.cells import as_id, as_number, folded
from autograder.classroom.handed_in.roster import name_words
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.marks.rows import (
    COLUMNS,
    MARKERS_COLUMNS,
    ROUNDING,
    Fault,
    is_from_the_page,
    points_in,
    read_marks,
)
from autograder.classroom.marks.settling import Mark, conflicts_among, short_digest
from autograder.classroom.paths import distinct_paths
from autograder.classroom.sheets import Sheet, require_no_faults
from autograder.course import Course
from gdkit.feedback.record import question_title

EVERYONE = "*"
LOOKS_LIKE_A_ROW = re.compile(r"(?P<student>[^,;\t]+)[,;\t].*[,;\t]")
FILES_SHOWN = 5


@dataclass
class MarkersRow:
    """This is what a marker last said of one answer."""

    marker: str
    marked: str
    cells_to_keep: list[str]
    submissions: list[Submission]
    mark: Mark | None  # None if they took it back


class Marks:
    """These are the marks in all the sheets, by whom they are for."""

    def __init__(self, paths: Sequence[Path], submissions: Sequence[Submission], course: Course) -> None:
        """Raise Problem, with every row that cannot be followed, before anything is graded or written."""
        self.course = course
        self.by_submission: dict[Submission, list[Mark]] = defaultdict(list)
        self.for_everyone: list[Mark] = []
        self.latest_of_markers: dict[object, MarkersRow] = {}
        self.rescaled: set[str] = set()  # questions
        self.named: dict[str, list[Submission]] = defaultdict(list)  # by all that a row may call them
        for submission in submissions:
            for key in keys_for(submission):
                self.named[key].append(submission)

        sheets = {path: read_marks(path) for path in distinct_paths(paths)}
        for sheet in sheets.values():
            self.read(sheet)
        self.add_latest_of_markers()
        for mark, conflict in self.conflicts():
            sheets[mark.sheet].faults[mark.row] = conflict
        faults = []
        for sheet in sheets.values():
            faults += sheet.described_faults()
        require_no_faults(faults)

    @property
    def notes(self) -> list[str]:
        """This is a line for each question whose marks were scaled."""
        names = sorted(self.rescaled)
        return [f"The marks for {name} were given out of other points, and are scaled." for name in names]

    def own(self, submission: Submission) -> list[Mark]:
        """Return the marks that name this submission."""
        return self.by_submission.get(submission, [])

    def scores_for(self, submission: Submission) -> list[Mark]:
        """Return a submission's own scores, and then those for everyone."""
        return [mark for mark in self.own(submission) + self.for_everyone if not mark.is_change]

    def name_for(self, submission: Submission) -> str:
        """Return what a row should call this submission: an id or an email that no other has, or else its file."""
        for name in submission.ids_and_emails:
            if len(self.named[student_key(name)]) == 1:
                return name
        return submission.name

    def read(self, sheet: Sheet) -> None:
        """Take in a sheet's rows, and note on it those that cannot be followed."""
        add_row = self.add_a_markers_row if is_from_the_page(sheet) else self.add_a_typed_row
        for number, row in sheet.rows:
            try:
                add_row(sheet, number, row)
            except Fault as fault:
                sheet.faults[number] = str(fault)

    def add_a_typed_row(self, sheet: Sheet, number: int, row: list[str]) -> None:
        """Give a row's mark to whom it names."""
        mark = self.mark_in(sheet, number, row)
        if not mark:
            return
        if mark.is_for_everyone:
            self.for_everyone.append(mark)
            return

        student = sheet.cell(row, "student")
        theirs = self.submissions_of(student)
        if not theirs:
            advice = "Give an id, email or file from students.csv, or pass the gradebook."
            raise Fault(f"the student `{student}` is unknown. {advice}")
        if len(theirs) > 1 and not mark.version:  # which would tell whose answer is meant
            files = ", ".join(submission.name for submission in theirs[:FILES_SHOWN])
            raise Fault(f"the student `{student}` matches several. Give a file: {files}.")
        sets_the_total = not mark.question and not mark.is_change
        for submission in theirs:
            if submission.is_absent and not sets_the_total:
                raise Fault(f"{submission.who} uploaded nothing, so give a score for the total, with no question.")
            self.by_submission[submission].append(mark)

    def add_a_markers_row(self, sheet: Sheet, number: int, row: list[str]) -> None:
        """Keep a row from the marking page, if it is the latest that its marker has saved for its answer."""
        student, question, version = sheet.cells(row, "student", "question", "version")
        name, marker, marked, replaces = sheet.cells(row, "marker_name", "marker", "marked", "replaces")
        mark = self.mark_in(sheet, number, row)
        if mark:
            id = "m" + short_digest(repr((marker, mark.id, replaces)))
            mark = replace(mark, id=id, replaces=replaces, marker=marker, marker_name=name or marker, marked=marked)

        theirs = [submission for submission in self.submissions_of(student) if not submission.is_absent]
        whose = theirs[0] if theirs else student
        key = marker, whose, question, version
        earlier = self.latest_of_markers.get(key)
        if not earlier or earlier.marked <= marked:
            self.latest_of_markers[key] = MarkersRow(marker, marked, sheet.cells(row, *MARKERS_COLUMNS), theirs, mark)

    def add_latest_of_markers(self) -> None:
        """Give each submission the marks from the marking page that count."""
        for row in self.latest_of_markers.values():
            for submission in row.submissions:
                marks = self.by_submission[submission]
                if row.mark:
                    marks.append(row.mark)

    def conflicts(self) -> list[tuple[Mark, str]]:
        """Return each mark that conflicts with an earlier one, and what to say of it."""
        found = list(conflicts_among(self.for_everyone, "everyone"))
        for submission, marks in self.by_submission.items():
            found += conflicts_among(marks, submission.who)
        return found

    def mark_in(self, sheet: Sheet, number: int, row: list[str]) -> Mark | None:
        """Return the row's mark, or None for a written answer that has none yet."""
        student, question, score, reason = sheet.cells(row, *COLUMNS)
        change, version, out_of = sheet.cells(row, "change", "version", "out_of")
        question = self.question_named(question)
        is_written = question in self.course.written
        if is_written and not score and not change:
            return None
        self.require_a_clear_reason(reason)

        most = self.most_for(question)
        points = self.points_now(question, score, change, out_of)
        is_change = bool(change)
        version = folded(version) if is_written else ""
        relies_on_the_most = points != 0 and not is_change and not out_of
        share = round(points / (most or 1), 2)
        return Mark(
            question=question,
            points=points,
            is_change=is_change,
            reason=reason,
            version=version,
            is_for_everyone=student == EVERYONE,
            sheet=sheet.path,
            row=number,
            out_of=most if relies_on_the_most else None,
            id="t" + short_digest(repr((question, version, is_change, share))),
        )

    def question_named(self, text: str) -> str:
        """Return the question that a cell names. An empty name stands for the total."""
        for name in ["", *self.course.all_questions]:
            if folded(name) == folded(text):
                return name
        as_reported = []
        for name in self.course.all_questions:
            number = self.course.label_of(name)
            if folded(text) in (folded(question_title(number, name)), folded(f"Question {number}")):
                as_reported.append(name)
        if len(as_reported) == 1:
            return as_reported[0]
        raise Fault(f"`{text}` is none of the questions: {', '.join(self.course.all_questions)}.")

    def most_for(self, question: str) -> float:
        """Return what a question, or the total, is worth now."""
        if question:
            return round(self.course.worth(question), 5)
        return self.course.possible

    def points_now(self, question: str, score: str, change: str, out_of: str) -> float:
        """Return a row's points. Those for a written answer are scaled if it was worth something else then."""
        most = self.most_for(question)
        most_then = most
        if out_of:
            most_then = as_number(out_of) or 0
        if abs(most_then - most) <= 2 * ROUNDING:
            return points_in(score, change, most)
        if question in self.course.written and most_then > 0:
            points = points_in(score, change, most_then)
            self.rescaled.add(question)
            return round(points * most / most_then, 2)
        subject = question or "the total"
        raise Fault(f"it is out of {out_of}, but {subject} is now worth {most:.4g}. Change both numbers.")

    def submissions_of(self, student: str) -> list[Submission]:
        """Return the submissions that a cell names, by an id, an email, a file or a name."""
        theirs = self.named.get(student_key(student))
        if not theirs:
            theirs = self.named.get(name_words(student), [])
        exact = [submission for submission in theirs if submission.name == student]  # files may differ only in case
        return exact or theirs

    def require_a_clear_reason(self, reason: str) -> None:
        """Raise Fault if a reason seems to hold part of a score, or a later row."""
        if as_number(reason) is not None:
            raise Fault(f"the reason `{reason}` is only a number. Is it a score's decimals? Write a score like 12.5.")
        for line in reason.split("\n")[1:]:
            if match := LOOKS_LIKE_A_ROW.match(line):
                student = match["student"]
                if student == EVERYONE or student_key(student) in self.named:
                    raise Fault(f'its reason runs on into the row for {student}. Close its quote (").')


def student_key(text: str) -> str:
    """Return what a row calls a student in a form to compare, whatever a spreadsheet has done to it."""
    return as_id(text) or folded(text)


def keys_for(submission: Submission) -> set[str]:
    """Return all that a row may call a submission: its files, and its students' ids, logins and names."""
    files = [submission.name] + [upload.name for upload in submission.uploads]
    keys = {student_key(text) for text in files + submission.ids_and_emails + submission.logins}
    keys |= {name_words(student.name) for student in submission.students}
    keys |= {name_words(person.student.name) for person in submission.people}
    return keys - {""}

"""Reads the sheets of marks: regrades, changes, and the scores for written answers."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.marks.page_rows import PageRows
from autograder.classroom.marks.row_reader import RowReader
from autograder.classroom.marks.rows import BadRow, is_from_the_page, read_marks
from autograder.classroom.marks.settling import Mark, conflicts_among
from autograder.classroom.marks.students import Students
from autograder.classroom.paths import distinct_paths
from autograder.classroom.sheets import Sheet, require_no_faults
from autograder.course import Course

FILES_SHOWN = 5


class Marks:
    def __init__(
        self, paths: Sequence[Path], saves: Sequence[Path], submissions: Sequence[Submission], course: Course
    ) -> None:
        """Raise Problem, with every row that cannot be followed, before anything is graded or written."""
        self.students = Students(submissions)
        self.reader = RowReader(course, self.students)
        self.page_rows = PageRows(self.reader, saves)
        self.by_submission: dict[Submission, list[Mark]] = defaultdict(list)
        self.for_everyone: list[Mark] = []

        sheets = {path: read_marks(path) for path in distinct_paths([*paths, *saves])}
        for sheet in sheets.values():
            self.read(sheet)
        for submission, mark in self.page_rows.marks():
            self.by_submission[submission].append(mark)
        for mark, conflict in self.conflicts():
            sheets[mark.sheet].faults[mark.row] = conflict
        faults = []
        for sheet in sheets.values():
            faults += sheet.described_faults()
        require_no_faults(faults)

    @property
    def notes(self) -> list[str]:
        """This is a line for each question whose marks were scaled."""
        names = sorted(self.reader.rescaled)
        return [f"The marks for {name} were given out of other points, and are scaled." for name in names]

    def own(self, submission: Submission) -> list[Mark]:
        """Return the marks that name this submission."""
        return self.by_submission.get(submission, [])

    def scores_for(self, submission: Submission) -> list[Mark]:
        """Return a submission's own scores, and then those for everyone."""
        return [mark for mark in self.own(submission) + self.for_everyone if not mark.is_change]

    def read(self, sheet: Sheet) -> None:
        """Take in a sheet's rows, and note on it those that cannot be followed."""
        add_row = self.page_rows.add_row if is_from_the_page(sheet) else self.add_a_typed_row
        for number, row in sheet.rows:
            try:
                add_row(sheet, number, row)
            except BadRow as fault:
                sheet.faults[number] = str(fault)

    def add_a_typed_row(self, sheet: Sheet, number: int, row: list[str]) -> None:
        """Give a row's mark to whom it names."""
        mark = self.reader.mark_in(sheet, number, row)
        if not mark:
            return
        if mark.is_for_everyone:
            self.for_everyone.append(mark)
            return

        student = sheet.cell(row, "student")
        theirs = self.students.submissions_of(student)
        if not theirs:
            advice = "Give an id, email or file from students.csv, or pass the gradebook."
            raise BadRow(f"the student `{student}` is unknown. {advice}")
        if len(theirs) > 1 and not mark.version:  # which would tell whose answer is meant
            files = ", ".join(submission.name for submission in theirs[:FILES_SHOWN])
            raise BadRow(f"the student `{student}` matches several. Give a file: {files}.")
        sets_the_total = not mark.question and not mark.is_change
        for submission in theirs:
            if submission.is_absent and not sets_the_total:
                raise BadRow(f"{submission.who} uploaded nothing, so give a score for the total, with no question.")
            self.by_submission[submission].append(mark)

    def conflicts(self) -> list[tuple[Mark, str]]:
        """Return each mark that conflicts with an earlier one, and what to say of it."""
        found = list(conflicts_among(self.for_everyone, "everyone"))
        for submission, marks in self.by_submission.items():
            found += conflicts_among(marks, submission.who)
        return found

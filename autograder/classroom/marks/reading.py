"""Reads the sheets of marks: regrades, changes, and the scores for written answers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.cells import as_id, as_number, folded
from autograder.classroom.handed_in.roster import name_words
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.marks.rows import COLUMNS, HALF_A_HUNDREDTH, BadRow, is_from_the_page, points_in, read_marks
from autograder.classroom.marks.settling import Comment, Mark, conflicts_among, short_digest
from autograder.classroom.paths import distinct_paths
from autograder.classroom.sheets import Sheet, require_no_faults
from autograder.course import Course
from gdkit.feedback.record import question_title

EVERYONE = "*"
LOOKS_LIKE_A_ROW = re.compile(r"(?P<student>[^,;\t]+)[,;\t].*[,;\t]")
FILES_SHOWN = 5


@dataclass
class MarkersRow:
    """This is what a marker last said of one answer, or of one comment."""

    sheet: Sheet
    number: int
    cells: list[str]
    is_in_the_folder: bool  # already

    def __getitem__(self, heading: str) -> str:
        return self.sheet.cell(self.cells, heading)


class Marks:
    """These are the marks in all the sheets, by whom they are for."""

    def __init__(
        self, paths: Sequence[Path], saves: Sequence[Path], submissions: Sequence[Submission], course: Course
    ) -> None:
        """Raise Problem, with every row that cannot be followed, before anything is graded or written."""
        self.course = course
        self.saves = saves  # from the marking page, which the folder has not kept yet
        self.comments: dict[str, dict[str, Comment]] = defaultdict(dict)  # by question and id
        self.by_submission: dict[Submission, list[Mark]] = defaultdict(list)
        self.for_everyone: list[Mark] = []
        self.latest_of_markers: dict[object, MarkersRow] = {}
        self.rescaled: set[str] = set()  # questions
        self.named: dict[str, list[Submission]] = defaultdict(list)  # by all that a row may call them
        self.once_named: dict[str, list[Submission]] = defaultdict(list)
        for submission in submissions:
            for key in keys_for(submission.names):
                self.named[key].append(submission)
            for key in keys_for(submission.former_names):
                self.once_named[key].append(submission)

        sheets = {path: read_marks(path) for path in distinct_paths([*paths, *saves])}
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
            except BadRow as fault:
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
            raise BadRow(f"the student `{student}` is unknown. {advice}")
        if len(theirs) > 1 and not mark.version:  # which would tell whose answer is meant
            files = ", ".join(submission.name for submission in theirs[:FILES_SHOWN])
            raise BadRow(f"the student `{student}` matches several. Give a file: {files}.")
        sets_the_total = not mark.question and not mark.is_change
        for submission in theirs:
            if submission.is_absent and not sets_the_total:
                raise BadRow(f"{submission.who} uploaded nothing, so give a score for the total, with no question.")
            self.by_submission[submission].append(mark)

    def add_a_markers_row(self, sheet: Sheet, number: int, cells: list[str]) -> None:
        """Keep a row from the marking page, if it is the latest that its marker has saved for its subject."""
        row = MarkersRow(sheet, number, cells, is_in_the_folder=sheet.path not in self.saves)
        theirs = self.uploaders_named(row["student"])
        whose = theirs[0] if theirs else row["student"]
        key = row["marker"], whose, row["question"], row["version"], row["comment"]
        earlier = self.latest_of_markers.get(key)
        if earlier and earlier["marked"] == row["marked"]:
            row.is_in_the_folder = earlier.is_in_the_folder
        if not earlier or earlier["marked"] <= row["marked"]:
            self.latest_of_markers[key] = row

    def add_latest_of_markers(self) -> None:
        """Take each comment as it was last edited, by anyone, and then give the marks to whom they name."""
        for row in sorted(self.latest_of_markers.values(), key=lambda row: (not row["comment"], row["marked"])):
            try:
                if row["comment"]:
                    self.add_a_comment(row)
                else:
                    mark = self.markers_mark_in(row)
                    for submission in self.uploaders_named(row["student"]):
                        self.by_submission[submission].append(mark)
            except BadRow as fault:
                row.sheet.faults[row.number] = str(fault)

    def add_a_comment(self, row: MarkersRow) -> None:
        if row["question"] not in self.course.written:  # any more
            return
        off = self.points_now(row["question"], row["off"], "", row["out_of"]) if row["off"] else None
        self.comments[row["question"]][row["comment"]] = Comment(row["comment"], row["reason"], off, row["marked"])

    def markers_mark_in(self, row: MarkersRow) -> Mark:
        """Return a mark whose score is the typed one, or else full marks, less its comments' points."""
        typed = self.mark_in(row.sheet, row.number, row.cells)
        question = typed.question if typed else self.question_named(row["question"])
        ids = sorted(row["comments"].split())
        if unknown := [id for id in ids if id not in self.comments[question]]:
            raise BadRow(f"no row defines its comment {unknown[0]}. Save the sheet again.")
        comments = [self.comments[question][id] for id in ids if self.comments[question][id].off is not None]
        start = typed.points if typed else self.most_for(question)

        # Other marks name it by its id, so that must not depend on its comments' points.
        parts = [row["marker"], typed.id if typed else "", row["replaces"], *ids, *row["continues"].split()]
        return Mark(
            question=question,
            points=max(0, round(start - sum(comment.off or 0 for comment in comments), 5)),
            is_change=False,
            reason=row["reason"],
            version=folded(row["version"]),
            is_for_everyone=False,
            sheet=row.sheet.path,
            row=row.number,
            out_of=None,
            id="m" + short_digest(repr(tuple(parts))),
            marker=row["marker"],
            marker_name=row["marker_name"] or row["marker"],
            marked=row["marked"],
            start=typed.points if typed else None,
            comments=tuple(comments),
            continues=row["continues"],
            replaces=row["replaces"],
            is_in_the_folder=row.is_in_the_folder,
        )

    def uploaders_named(self, student: str) -> list[Submission]:
        return [submission for submission in self.submissions_of(student) if not submission.is_absent]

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
        raise BadRow(f"`{text}` is none of the questions: {', '.join(self.course.all_questions)}.")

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
        if abs(most_then - most) <= 2 * HALF_A_HUNDREDTH:
            return points_in(score, change, most)
        if question in self.course.written and most_then > 0:
            points = points_in(score, change, most_then)
            self.rescaled.add(question)
            return round(points * most / most_then, 2)
        subject = question or "the total"
        raise BadRow(f"it is out of {out_of}, but {subject} is now worth {most:.4g}. Change both numbers.")

    def submissions_of(self, student: str) -> list[Submission]:
        """Return the submissions that a cell names, by an id, an email, a file or a name, or else by a former one."""
        keys = student_key(student), name_words(student)
        theirs = next((named[key] for named in (self.named, self.once_named) for key in keys if named.get(key)), [])
        exact = [submission for submission in theirs if submission.name == student]  # files may differ only in case
        return exact or theirs

    def require_a_clear_reason(self, reason: str) -> None:
        """Raise BadRow if a reason seems to hold part of a score, or a later row."""
        if as_number(reason) is not None:
            raise BadRow(f"the reason `{reason}` is only a number. Is it a score's decimals? Write a score like 12.5.")
        for line in reason.split("\n")[1:]:
            if match := LOOKS_LIKE_A_ROW.match(line):
                student = match["student"]
                if student == EVERYONE or student_key(student) in self.named:
                    raise BadRow(f'its reason runs on into the row for {student}. Close its quote (").')


def student_key(text: str) -> str:
    """Return what a row calls a student in a form to compare, whatever a spreadsheet has done to it."""
    return as_id(text) or folded(text)


def keys_for(names: Iterable[str]) -> set[str]:
    """Return the names in the forms that are compared, in one of which a person's names may come in any order."""
    keys = set()
    for name in names:
        keys |= {student_key(name), name_words(name)}
    return keys - {""}

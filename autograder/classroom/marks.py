"""Reads the sheets of `--adjust`: regrades, changes, and the marks for written answers."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.folder import digest
from autograder.classroom.roster import name_words
from autograder.classroom.sheets import Sheet, as_id, as_number, folded, read_sheet, require_no_faults
from autograder.classroom.submissions import Submission
from autograder.course import Course
from autograder.problems import Problem

COLUMNS = ("student", "question", "score", "reason")
EVERYONE = "*"
AS_SHOWN = 0.005  # points are rounded for display


class Fault(Exception):
    """A row cannot be followed. The message comes after its number."""


@dataclass(frozen=True)
class Mark:
    question: str  # or empty, for the total
    points: float
    is_change: bool
    reason: str
    version: str  # of the written answer, or empty for any
    is_for_everyone: bool
    sheet: Path
    row: int
    out_of: float | None  # what it is worth now, for a score whose row does not say

    def __str__(self) -> str:
        return f"{self.sheet}, row {self.row}"

    def clashes_with(self, other: "Mark") -> bool:
        """Two scores for one thing, or one change given twice."""
        is_same_answer = self.version == other.version or not self.version or not other.version
        if (self.question, self.is_change) != (other.question, other.is_change) or not is_same_answer:
            return False
        return (
            (self.points, self.reason) == (other.points, other.reason)
            if self.is_change
            else self.points != other.points
        )


def read_marks(path: Path) -> Sheet:
    def is_header(cells: list[str]) -> bool:
        return {"student", "question"} <= set(cells) and not {"score", "change"}.isdisjoint(cells)

    return read_sheet(path, is_header, "student, question, and score or change")


def require_no_sheet_among(paths: Iterable[Path], sheets: Sequence[Path]) -> None:
    """`--adjust a.csv b.csv` takes the second for a submission."""
    for path in paths:
        is_a_workbook = path.suffix.lower() == ".xlsx" and bool(sheets)
        if (is_a_workbook or holds_marks(path)) and not any(map(path.samefile, sheets)):
            raise Problem(f"{path} is a sheet, not a submission. Put --adjust before each sheet.")


def holds_marks(path: Path) -> bool:
    with contextlib.suppress(Problem):
        return path.suffix.lower() in (".csv", ".tsv", ".txt") and path.is_file() and bool(read_marks(path))
    return False


def key_of(text: str) -> str:
    return as_id(text) or folded(text)


def version_of(answer: str) -> str:
    """Ties a mark to the text that was marked, whatever a spreadsheet does to that text."""
    return f"v{digest(folded(answer).encode())[:8]}"


class Marks:
    """Raises Problem, with every row that cannot be followed, before anything is graded or written."""

    def __init__(self, paths: Sequence[Path], submissions: Sequence[Submission], course: Course) -> None:
        self.course = course
        self.named: dict[str, list[Submission]] = defaultdict(list)
        for submission in submissions:
            for key in keys_for(submission):
                self.named[key].append(submission)
        self.given: dict[Submission | None, list[Mark]] = defaultdict(list)  # None stands for everyone
        faults: list[str] = []
        for sheet in map(read_marks, {path.resolve(): path for path in paths}.values()):
            for number, row in sheet.rows:
                try:
                    self.add(sheet, number, row)
                except Fault as fault:
                    sheet.faults[number] = str(fault)
            faults += sheet.described_faults()
        require_no_faults(faults)

    def add(self, sheet: Sheet, number: int, row: list[str]) -> None:
        student, question, score, reason, change, version, out_of = sheet.cells(
            row, *COLUMNS, "change", "version", "out_of"
        )
        name = next((name for name in ["", *self.course.all_questions] if folded(name) == folded(question)), None)
        if name is None:
            raise Fault(f"`{question}` is none of the questions: {', '.join(self.course.all_questions)}.")
        if not score and not change and name in self.course.written:
            return  # not marked yet
        submission = None if student == EVERYONE else self.submission_of(student)
        if submission and submission.is_absent and (name or change):
            raise Fault(f"{submission.who} uploaded nothing, so give a score for the total, with no question.")
        self.require_a_clear_reason(reason, sheet)
        most = round(self.course.worth(name), 5) if name else self.course.possible
        if out_of and abs((as_number(out_of) or 0) - most) > 2 * AS_SHOWN:
            raise Fault(
                f"it is out of {out_of}, but {name or 'the total'} is now worth {most:.4g}. Change both numbers."
            )
        version = folded(version) if name in self.course.written else ""
        points = points_in(score, change, most)
        unsaid = most if points and not change and not out_of else None
        new = Mark(name, points, bool(change), reason, version, not submission, sheet.path, number, unsaid)
        for old in filter(new.clashes_with, self.given[submission]):
            twice = "the same change twice" if change else "two scores"
            raise Fault(f"it conflicts with {old}: {twice} for {student}'s {name or 'total'}.")
        self.given[submission].append(new)

    def submission_of(self, student: str) -> Submission:
        theirs = self.named.get(key_of(student)) or self.named.get(name_words(student), [])
        theirs = [each for each in theirs if each.name == student] or theirs  # files may differ only in case
        if len(theirs) == 1:
            return theirs[0]
        if theirs:
            raise Fault(
                f"the student `{student}` matches several. Give a file: {', '.join(each.name for each in theirs[:5])}."
            )
        raise Fault(
            f"the student `{student}` is unknown. Give an id, email or file from students.csv, or pass the gradebook."
        )

    def require_a_clear_reason(self, reason: str, sheet: Sheet) -> None:
        if as_number(reason) is not None:
            raise Fault(f"the reason `{reason}` is only a number. Is it a score's decimals? Write a score like 12.5.")
        if sheet.doubt and not reason.isascii():
            raise Fault(f"the reason cannot be read for certain. {sheet.doubt}")
        for line in reason.split("\n")[1:]:
            if (start := re.match(r"([^,;\t]+)[,;\t].*[,;\t]", line)) and (
                key_of(start[1]) in self.named or start[1] == EVERYONE
            ):
                raise Fault(f'its reason runs on into the row for {start[1]}. Close its quote (").')

    def name_for(self, submission: Submission) -> str:
        """What a row should call this submission."""
        unique = [name for name in submission.ids_and_emails if len(self.named[key_of(name)]) == 1]
        return unique[0] if unique else submission.name


def keys_for(submission: Submission) -> set[str]:
    ids = [submission.name, *(upload.name for upload in submission.uploads), *submission.ids_and_emails]
    ids += [login for person in submission.people for login in person.logins]
    names = [student.name for student in (*submission.students, *(person.student for person in submission.people))]
    return {*map(key_of, ids), *map(name_words, names)} - {""}


def points_in(score: str, change: str, most: float) -> float:
    if score and change:
        raise Fault(f"it has both a score, {score}, and a change, {change}. Give one, written like 12.5.")
    if (points := as_number(score or change)) is None:
        raise Fault(f"cannot read `{score or change}` as points. Write them like 12.5.")
    if change and abs(points) > 1e6:
        raise Fault(f"a change of {change} is impossible.")
    if change:
        return points
    if re.match(r"'?[+\-\u2212]", folded(score)):
        raise Fault(f"a score has no sign. To add or take away points, put {score} in a column named `change`.")
    if points > most + AS_SHOWN:
        raise Fault(f"{score} is impossible, as the most is {most:g}. For extra credit, use a column named `change`.")
    return min(points, most)

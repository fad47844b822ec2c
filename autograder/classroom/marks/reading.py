"""Reads the sheets of marks: regrades, changes, and the scores for written answers."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.classroom.folder import digest
from autograder.classroom.handed_in.roster import name_words
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.marks.settling import Mark, conflicts_among
from autograder.classroom.sheets import Sheet, as_id, as_number, folded, read_sheet, require_no_faults
from autograder.course import Course
from autograder.problems import Problem

COLUMNS = ("student", "question", "score", "reason")
MARKERS_COLUMNS = (*COLUMNS, "out_of", "version", "marker_name", "marker", "marked", "replaces")
EVERYONE = "*"
AS_SHOWN = 0.005  # points are rounded for display


class Fault(Exception):
    """A row cannot be followed. The message comes after its number."""


@dataclass
class MarkersRow:
    """What a marker last said of one answer."""

    marker: str
    marked: str
    cells_to_keep: list[str]
    submissions: list[Submission]
    mark: Mark | None  # None if they took it back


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


def is_from_the_page(sheet: Sheet) -> bool:
    return all(all(sheet.cells(row, "marker", "marked", "version")) for _, row in sheet.rows)


class Marks:
    """Raises Problem, with every row that cannot be followed, before anything is graded or written."""

    def __init__(self, paths: Sequence[Path], submissions: Sequence[Submission], course: Course) -> None:
        self.course = course
        self.named: dict[str, list[Submission]] = defaultdict(list)
        for submission in submissions:
            for key in keys_for(submission):
                self.named[key].append(submission)
        self.given: dict[Submission | None, list[Mark]] = defaultdict(list)  # None stands for everyone
        self.latest_of_markers: dict[object, MarkersRow] = {}
        self.rescaled: set[str] = set()  # questions
        sheets = {path: read_marks(path) for path in {path.resolve(): path for path in paths}.values()}
        for sheet in sheets.values():
            self.read(sheet)
        for row in self.latest_of_markers.values():
            for submission in row.submissions:
                self.given[submission] += [row.mark] if row.mark else []
        for each, marks in self.given.items():
            for mark, conflict in conflicts_among(marks, each.who if each else "everyone"):
                sheets[mark.sheet].faults[mark.row] = conflict
        require_no_faults([fault for sheet in sheets.values() for fault in sheet.described_faults()])

    @property
    def notes(self) -> list[str]:
        return [
            f"The marks for {name} were given out of other points, and are scaled." for name in sorted(self.rescaled)
        ]

    def scores_for(self, submission: Submission) -> list[Mark]:
        """Return its own scores, and then those for everyone."""
        return [mark for mark in self.given.get(submission, []) + self.given[None] if not mark.is_change]

    def read(self, sheet: Sheet) -> None:
        add = self.add_a_markers_row if is_from_the_page(sheet) else self.add_a_typed_row
        for number, row in sheet.rows:
            try:
                add(sheet, number, row)
            except Fault as fault:
                sheet.faults[number] = str(fault)

    def add_a_typed_row(self, sheet: Sheet, number: int, row: list[str]) -> None:
        if not (mark := self.mark_in(sheet, number, row)):
            return
        if mark.is_for_everyone:
            self.given[None].append(mark)
            return
        [student] = sheet.cells(row, "student")
        theirs = self.submissions_of(student)
        if not theirs:
            advice = "Give an id, email or file from students.csv, or pass the gradebook."
            raise Fault(f"the student `{student}` is unknown. {advice}")
        if len(theirs) > 1 and not mark.version:  # which would tell whose answer is meant
            files = ", ".join(each.name for each in theirs[:5])
            raise Fault(f"the student `{student}` matches several. Give a file: {files}.")
        for submission in theirs:
            if submission.is_absent and (mark.question or mark.is_change):
                raise Fault(f"{submission.who} uploaded nothing, so give a score for the total, with no question.")
            self.given[submission].append(mark)

    def add_a_markers_row(self, sheet: Sheet, number: int, row: list[str]) -> None:
        """Of all that one marker has saved for an answer, only the latest counts."""
        student, question, version = sheet.cells(row, "student", "question", "version")
        name, marker, marked, replaces = sheet.cells(row, "marker_name", "marker", "marked", "replaces")
        if mark := self.mark_in(sheet, number, row):
            id = "m" + digest(repr((marker, mark.id, replaces)).encode())[:8]
            mark = replace(mark, id=id, replaces=replaces, marker=marker, marker_name=name or marker, marked=marked)
        theirs = [each for each in self.submissions_of(student) if not each.is_absent]
        key = marker, theirs[0] if theirs else student, question, version
        if key not in self.latest_of_markers or self.latest_of_markers[key].marked <= marked:
            self.latest_of_markers[key] = MarkersRow(marker, marked, sheet.cells(row, *MARKERS_COLUMNS), theirs, mark)

    def mark_in(self, sheet: Sheet, number: int, row: list[str]) -> Mark | None:
        """Return the row's mark, or None for a written answer that has none yet."""
        student, question, score, reason = sheet.cells(row, *COLUMNS)
        change, version, out_of = sheet.cells(row, "change", "version", "out_of")
        name = next((name for name in ["", *self.course.all_questions] if folded(name) == folded(question)), None)
        if name is None:
            raise Fault(f"`{question}` is none of the questions: {', '.join(self.course.all_questions)}.")
        is_written = name in self.course.written
        if is_written and not score and not change:
            return None
        self.require_a_clear_reason(reason)
        most = round(self.course.worth(name), 5) if name else self.course.possible
        then = (as_number(out_of) or 0) if out_of else most  # the most when the row was written
        if abs(then - most) <= 2 * AS_SHOWN:
            points = points_in(score, change, most)
        elif is_written and then > 0:
            points = round(points_in(score, change, then) * most / then, 2)
            self.rescaled.add(name)
        else:
            advice = "Change both numbers."
            raise Fault(f"it is out of {out_of}, but {name or 'the total'} is now worth {most:.4g}. {advice}")
        unsaid = most if points and not change and not out_of else None
        version, is_for_everyone = folded(version) if is_written else "", student == EVERYONE
        id = "t" + digest(repr((name, version, bool(change), round(points / (most or 1), 2))).encode())[:8]
        return Mark(name, points, bool(change), reason, version, is_for_everyone, sheet.path, number, unsaid, id)

    def submissions_of(self, student: str) -> list[Submission]:
        theirs = self.named.get(key_of(student)) or self.named.get(name_words(student), [])
        return [each for each in theirs if each.name == student] or theirs  # files may differ only in case

    def require_a_clear_reason(self, reason: str) -> None:
        if as_number(reason) is not None:
            raise Fault(f"the reason `{reason}` is only a number. Is it a score's decimals? Write a score like 12.5.")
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

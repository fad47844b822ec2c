"""Scores that people give: regrades, and the marks for written answers."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom.folder import OutputFolder
from autograder.classroom.sheets import Sheet, as_id, csv_bytes, folded, read_sheet
from autograder.classroom.submissions import Submission
from autograder.course import Course
from autograder.grading.report import Adjustment, Report
from autograder.problems import Problem

COLUMNS = ("student", "question", "score", "reason")
WRITTEN_SHEET = "written_answers"


def read_marks(path: Path) -> Sheet:
    return read_sheet(path, lambda cells: {"student", "question", "score"} <= set(cells), ", ".join(COLUMNS))


def cells_of(sheet: Sheet, row: list[str], *names: str) -> list[str]:
    return ["" if (position := sheet.column(name)) is None else row[position] for name in names]


def key_of(text: str) -> str:
    return as_id(text) or folded(text)


class Adjustments:
    """Raises Problem for any row that cannot be followed, before anything is graded or written."""

    def __init__(self, paths: Sequence[Path], submissions: Sequence[Submission], course: Course) -> None:
        self.course = course
        self.named: dict[str, list[Submission]] = defaultdict(list)
        for submission in submissions:
            names = [submission.name, *(upload.name for upload in submission.uploads)]
            names += [name for student in submission.students for name in (student.id, student.email) if name]
            for key in set(map(key_of, names)):
                self.named[key].append(submission)
        self.given: dict[str, dict[str, tuple[Adjustment, str]]] = defaultdict(dict)  # by stem, then by question
        for sheet in map(read_marks, paths):
            for number, row in sheet.rows:
                self.add(sheet, number, *cells_of(sheet, row, *COLUMNS))

    def add(self, sheet: Sheet, number: int, student: str, question: str, score: str, reason: str) -> None:
        where = f"{sheet.path}, row {number}"
        name = next((name for name in ["", *self.course.everything] if folded(name) == folded(question)), None)
        if name is None:
            raise Problem(f"{where}: `{question}` is none of the questions: {', '.join(self.course.everything)}.")
        if not score and name in self.course.written:
            return  # not marked yet
        theirs = self.named.get(key_of(student), [])
        if len(theirs) != 1:
            matches = f"matches {len(theirs)} submissions" if theirs else "is unknown"
            raise Problem(f"{where}: the student `{student}` {matches}. Give an id, email or file from students.csv.")
        points, most = (
            sheet.number(number, score, "a score"),
            round(self.course.worth(name), 5) if name else self.course.possible,
        )
        if not 0 <= points <= most + 0.005:  # as rounded for display
            raise Problem(f"{where}: {score} is impossible. {name or 'The total'} is worth from 0 to {most:g}.")
        adjustment = Adjustment(min(points, most), reason)
        first, first_row = self.given[theirs[0].stem].setdefault(name, (adjustment, where))
        if first.score != adjustment.score:
            raise Problem(f"{where} conflicts with {first_row}: two scores for {student}'s {name or 'total'}.")

    def apply(self, submission: Submission, report: Report) -> None:
        """Also takes away those of an earlier run."""
        given = {name: adjustment for name, (adjustment, _) in self.given.get(submission.stem, {}).items()}
        report.adjustment = given.get("")
        for question in report.questions:
            question.adjustment = given.get(question.name)

    def name_for(self, submission: Submission) -> str:
        """What a row should call this submission."""
        names = [name for student in submission.students for name in (student.id, student.email) if name]
        return next((name for name in names if len(self.named[key_of(name)]) == 1), submission.name)


def write_sheet_to_mark(folder: OutputFolder, answers: Sequence[tuple[str, str, str]], course: Course) -> list[str]:
    """A sheet that a person has touched is never changed: answers that it lacks go into a new one."""
    covered = set()
    for path in sorted(folder.root.glob(f"{WRITTEN_SHEET}*.csv")):
        if folder.is_untouched(path.name):
            folder.make_way(path.name)
            continue
        try:
            sheet = read_marks(path)
        except Problem:
            continue
        for _, row in sheet.rows:
            student, question, text = cells_of(sheet, row, "student", "question", "answer")
            covered.add((key_of(student), question, folded(text)))
    rows = [
        [student, question, "", "", text, round(course.worth(question), 2)]
        for student, question, text in sorted(answers)
        if (key_of(student), question, folded(text)) not in covered
    ]
    names = itertools.chain([f"{WRITTEN_SHEET}.csv"], (f"{WRITTEN_SHEET}-{k}.csv" for k in itertools.count(2)))
    name = next(name for name in names if not folder.path(name).exists())
    if rows:
        folder.write(name, csv_bytes([[*COLUMNS, "answer", "out_of"], *rows], for_excel=True))
    return sorted(path.name for path in folder.root.glob(f"{WRITTEN_SHEET}*.csv"))

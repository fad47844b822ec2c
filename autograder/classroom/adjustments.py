"""Scores that people give: regrades, and the marks for written answers."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.folder import OutputFolder, digest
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


def version_of(answer: str) -> str:
    """Ties a mark to the text that was marked, whatever a spreadsheet does to that text."""
    return f"v{digest(folded(answer).encode())[:8]}"


@dataclass
class Given:
    question: str  # or empty, for the total
    version: str  # of the written answer, or empty for any
    adjustment: Adjustment
    where: str


class Adjustments:
    """Raises Problem for any row that cannot be followed, before anything is graded or written."""

    def __init__(self, paths: Sequence[Path], submissions: Sequence[Submission], course: Course) -> None:
        self.course = course
        self.named: dict[str, list[Submission]] = defaultdict(list)
        for submission in submissions:
            names = [submission.name, *(upload.name for upload in submission.uploads), *submission.ids_and_emails]
            for key in set(map(key_of, names)):
                self.named[key].append(submission)
        self.given: dict[str, list[Given]] = defaultdict(list)  # by stem
        for sheet in map(read_marks, paths):
            for number, row in sheet.rows:
                self.add(sheet, number, row)

    def add(self, sheet: Sheet, number: int, row: list[str]) -> None:
        student, question, score, reason, version = cells_of(sheet, row, *COLUMNS, "version")
        where = f"{sheet.path}, row {number}"
        name = next((name for name in ["", *self.course.all_questions] if folded(name) == folded(question)), None)
        if name is None:
            raise Problem(f"{where}: `{question}` is none of the questions: {', '.join(self.course.all_questions)}.")
        if not score and name in self.course.written:
            return  # not marked yet
        theirs = self.named.get(key_of(student), [])
        if len(theirs) != 1:
            matches = f"matches {len(theirs)} submissions" if theirs else "is unknown"
            raise Problem(f"{where}: the student `{student}` {matches}. Give an id, email or file from students.csv.")
        points = sheet.number(number, score, "a score")
        most = round(self.course.worth(name), 5) if name else self.course.possible
        if not 0 <= points <= most + 0.005:  # as rounded for display
            raise Problem(f"{where}: {score} is impossible. {name or 'The total'} is worth from 0 to {most:g}.")
        version = folded(version) if name in self.course.written else ""
        new = Given(name, version, Adjustment(min(points, most), reason), where)
        for old in self.given[theirs[0].stem]:
            is_same_answer = old.version == version or not old.version or not version
            if old.question == name and is_same_answer and old.adjustment.score != new.adjustment.score:
                raise Problem(f"{where} conflicts with {old.where}: two scores for {student}'s {name or 'total'}.")
        self.given[theirs[0].stem].append(new)

    def apply(self, submission: Submission, report: Report) -> list[str]:
        """Also takes away those of an earlier run. Gives a note on each row that could not be followed."""
        given = self.given.get(submission.stem, [])

        def find(name: str, text: str) -> Adjustment | None:
            versions = ("", version_of(text))
            return next((each.adjustment for each in given if each.question == name and each.version in versions), None)

        report.adjustment = find("", "")
        for question in report.questions:
            question.adjustment = find(question.name, question.text)
        if report.questions or report.adjustment:
            return []
        return [
            f"Not followed: {each.where}. {submission.who} has no automatic score, so give a total." for each in given
        ]

    def name_for(self, submission: Submission) -> str:
        """What a row should call this submission."""
        unique = [name for name in submission.ids_and_emails if len(self.named[key_of(name)]) == 1]
        return unique[0] if unique else submission.name


def write_sheet_to_mark(folder: OutputFolder, answers: Sequence[tuple[str, str, str]], course: Course) -> list[str]:
    """A sheet that a person has touched is never changed: answers that it lacks go into a new one."""
    covered = set()
    for path in sorted(folder.root.glob(f"{WRITTEN_SHEET}*.csv")):
        if folder.is_untouched(path.name):
            folder.delete_or_archive(path.name)
            continue
        try:
            sheet = read_marks(path)
        except Problem:
            continue
        for _, row in sheet.rows:
            student, question, text, version = cells_of(sheet, row, "student", "question", "answer", "version")
            covered.add((key_of(student), question, folded(version) or version_of(text)))
    rows = [
        [student, question, "", "", text, round(course.worth(question), 2), version_of(text)]
        for student, question, text in sorted(answers)
        if (key_of(student), question, version_of(text)) not in covered
    ]
    names = itertools.chain([f"{WRITTEN_SHEET}.csv"], (f"{WRITTEN_SHEET}-{k}.csv" for k in itertools.count(2)))
    name = next(name for name in names if not folder.path(name).exists())
    if rows:
        folder.write(name, csv_bytes([[*COLUMNS, "answer", "out_of", "version"], *rows], for_excel=True))
    return sorted(path.name for path in folder.root.glob(f"{WRITTEN_SHEET}*.csv"))

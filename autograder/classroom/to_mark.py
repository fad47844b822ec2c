"""The sheet of written answers that wait for a mark."""

import itertools
from collections.abc import Sequence

from autograder.classroom.folder import OutputFolder
from autograder.classroom.marks import COLUMNS, key_of, read_marks, version_of
from autograder.classroom.sheets import csv_bytes, folded
from autograder.course import Course
from autograder.problems import Problem

WRITTEN_SHEET = "written_answers"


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
            student, question, text, version = sheet.cells(row, "student", "question", "answer", "version")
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

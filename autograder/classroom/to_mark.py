"""The written answers of a class, as a page to mark them on and as a sheet."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from autograder.classroom.folder import OutputFolder
from autograder.classroom.marks import COLUMNS, key_of, read_marks, version_of
from autograder.classroom.sheets import csv_bytes, folded
from autograder.course import Course
from autograder.grading.report import Adjustment
from autograder.grading.written import NOT_LOCATED
from autograder.problems import Problem
from autograder.templating import render

WRITTEN_SHEET = "written_answers"


@dataclass
class WrittenAnswer:
    student: str  # as a sheet calls them
    question: str
    text: str
    who: str
    known_as: list[str]  # its identity, which outlasts a new upload, and its file, which outlasts a gradebook
    pictures: list[str]
    given: Adjustment | None  # by a sheet of this run


def marking_page(answers: Sequence[WrittenAnswer], course: Course, command: str) -> str:
    from autograder.classroom.rendering import as_html  # slow to import, and many courses have no use for it

    questions = []
    for name, question in course.written.items():
        theirs = [
            vars(each) | dict(version=version_of(each.text), html=as_html(each.text, each.pictures))
            for each in answers
            if each.question == name
        ]
        theirs.sort(key=lambda each: (each["version"], each["student"]))  # equal answers together, and not by name
        texts = dict(prompt=as_html(question.text), solution=as_html(question.solution))
        title = f"Question {course.number_of(name)}: {question.heading}"
        questions.append(dict(texts, name=name, title=title, outOf=round(course.worth(name), 2), answers=theirs))
    data = dict(course=course.mark, command=command, questions=questions, notLocated=NOT_LOCATED)
    return render("marking.html", course=course, data=msgspec.to_builtins(data))


def write_sheet_to_mark(folder: OutputFolder, answers: Sequence[WrittenAnswer], course: Course) -> list[str]:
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
        for student, question, text in sorted((each.student, each.question, each.text) for each in answers)
        if (key_of(student), question, version_of(text)) not in covered
    ]
    names = itertools.chain([f"{WRITTEN_SHEET}.csv"], (f"{WRITTEN_SHEET}-{k}.csv" for k in itertools.count(2)))
    name = next(name for name in names if not folder.path(name).exists())
    if rows:
        folder.write(name, csv_bytes([[*COLUMNS, "answer", "out_of", "version"], *rows], for_excel=True))
    return sorted(path.name for path in folder.root.glob(f"{WRITTEN_SHEET}*.csv"))

"""The written answers of a class, as a page to mark them on and as a sheet to type marks into."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.classroom.folder import OutputFolder
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.marks.reading import COLUMNS, Marks, key_of, read_marks
from autograder.classroom.marks.settling import standing, version_of
from autograder.classroom.sheets import csv_bytes, folded
from autograder.course import Course
from autograder.grading.report import QuestionResult
from autograder.grading.written import NOT_LOCATED
from autograder.templating import render

SHEET_TO_TYPE_IN = re.compile(r"written_answers(-\d+)?\.csv")


@dataclass
class WrittenAnswer:
    student: str  # as a sheet calls them
    question: str
    text: str  # Markdown, with its figures
    who: str
    ids: list[str]
    known_as: list[str]  # its identity, which outlasts a new upload, and its file, which outlasts a gradebook
    old_version: str  # of its words alone, which is what the page of 0.4.0 went by
    pictures: list[str]
    figures: dict[str, str]  # the JSON of those that Plotly draws, by name
    marks: list[dict[str, Any]]  # that sheets hold for it

    @classmethod
    def of(cls, submission: Submission, answer: QuestionResult, marks: Marks) -> "WrittenAnswer":
        scores = [each for each in marks.scores_for(submission) if each.is_for(answer)]
        stand = standing(scores)
        logins = [login for person in submission.people for login in person.logins]
        shown = [
            dict(id=each.id, score=each.points, reason=each.reason, stands=each in stand)
            | dict(marker=each.marker, name=each.marker_name, marked=each.marked)
            for each in scores
        ]
        return cls(
            student=marks.name_for(submission),
            question=answer.name,
            text=answer.as_marked,
            who=submission.who,
            ids=list(dict.fromkeys(submission.ids_and_emails + logins)),
            known_as=[submission.identity, submission.name],
            old_version=version_of(answer.text),
            pictures=list(answer.pictures),
            figures={name: data.decode() for name, data in answer.pictures.items() if name.endswith(".json")},
            marks=shown,
        )


def marking_page(answers: Sequence[WrittenAnswer], course: Course, command: str) -> str:
    from autograder.classroom.marks.rendering import as_html  # slow to import, and many courses have no use for it

    def for_the_page(answer: WrittenAnswer) -> dict[str, Any]:
        addresses = {name: f"pictures/{name}" for name in answer.pictures}
        return vars(answer) | dict(version=version_of(answer.text), html=as_html(answer.text, addresses))

    questions = []
    for name, question in course.written.items():
        theirs = [for_the_page(each) for each in answers if each.question == name]
        theirs.sort(key=lambda each: (each["version"], each["student"]))  # equal answers together, and not by name
        texts = dict(prompt=as_html(question.text), solution=as_html(question.solution))
        title = f"Question {course.number_of(name)}: {question.heading}"
        questions.append(dict(texts, name=name, title=title, outOf=round(course.worth(name), 2), answers=theirs))
    data = dict(course=course.mark, command=command, questions=questions, notLocated=NOT_LOCATED)
    return render("marking.html", course=course, data=data, plotly=plotly_if_needed(answers))


def plotly_if_needed(answers: Sequence[WrittenAnswer]) -> str:
    if not any(answer.figures for answer in answers):
        return ""
    import plotly.offline

    return plotly.offline.get_plotlyjs()


def is_a_sheet_to_type_in(path: Path, out: Path) -> bool:
    return path.parent.resolve() == out.resolve() and bool(SHEET_TO_TYPE_IN.fullmatch(path.name))


def sheets_to_type_in(folder: OutputFolder) -> list[Path]:
    return [path for path in sorted(folder.root.glob("*.csv")) if SHEET_TO_TYPE_IN.fullmatch(path.name)]


def typed_sheets(folder: OutputFolder) -> list[Path]:
    """Return the folder's own sheets that a person has typed into. They count without being given."""
    return [path for path in sheets_to_type_in(folder) if not folder.is_untouched(path.name)]


def write_sheet_to_type_in(folder: OutputFolder, answers: Sequence[WrittenAnswer], course: Course) -> Path:
    """Write the answers that no typed sheet holds into a new one, and return the newest. A typed one never changes."""
    typed, covered = typed_sheets(folder), set()
    for path in sheets_to_type_in(folder):
        if path not in typed:
            folder.delete_or_archive(path.name)
    for sheet in map(read_marks, typed):
        for _, row in sheet.rows:
            student, question, text, version = sheet.cells(row, "student", "question", "answer", "version")
            covered.add((key_of(student), question, folded(version) or version_of(text)))
    rows = [
        [student, question, "", "", text, round(course.worth(question), 2), version_of(text)]
        for student, question, text in sorted((each.student, each.question, each.text) for each in answers)
        if (key_of(student), question, version_of(text)) not in covered
    ]
    names = itertools.chain(["written_answers.csv"], (f"written_answers-{k}.csv" for k in itertools.count(2)))
    name = next(name for name in names if not folder.path(name).exists())
    if rows:
        folder.write(name, csv_bytes([[*COLUMNS, "answer", "out_of", "version"], *rows], for_excel=True))
    return typed[-1] if typed and not rows else folder.path(name)

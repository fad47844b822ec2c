"""Holds the written answers of a class, as a page to mark them on and as a sheet to type marks into."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.classroom.cells import folded
from autograder.classroom.folder import OutputFolder
from autograder.classroom.handed_in.submissions import Submission, identity_of
from autograder.classroom.marks.reading import Marks
from autograder.classroom.marks.rows import COLUMNS, read_marks
from autograder.classroom.marks.settling import Comment, Mark, scores_that_count, standing, version_of
from autograder.classroom.marks.students import student_key
from autograder.classroom.sheets import csv_bytes
from autograder.course import Course
from autograder.grading.report import QuestionResult
from autograder.grading.written import NOT_LOCATED
from autograder.templating import render

SHEET_TO_TYPE_IN = re.compile(r"written_answers(-\d+)?\.csv")


@dataclass
class WrittenAnswer:
    """This is one student's answer to a written question. The marking page reads its fields by these names."""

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
        """Return a submission's answer, with the scores that sheets hold for it."""
        scores = [mark for mark in marks.scores_for(submission) if mark.is_for(answer)]
        still_standing = standing(scores)
        counting = scores_that_count(still_standing) + [mark for mark in still_standing if not mark.gives_points]
        figures = {name: data.decode() for name, data in answer.pictures.items() if name.endswith(".json")}
        return cls(
            student=marks.students.name_for(submission),
            question=answer.name,
            text=answer.as_marked,
            who=submission.who,
            ids=list(dict.fromkeys(submission.ids_and_emails + submission.logins)),
            known_as=[
                name for name in (submission.identity, submission.name, identity_of(submission.students)) if name
            ],
            old_version=version_of(answer.text),
            pictures=list(answer.pictures),
            figures=figures,
            marks=[mark_for_the_page(mark, stands=mark in counting) for mark in scores],
        )


def marking_page(
    answers: Sequence[WrittenAnswer],
    comments: dict[str, dict[str, Comment]],
    course: Course,
    command: str,
    storage_name: str,
) -> str:
    """Return the page on which people mark the answers.

    `command` brings the output folder up to date. A browser keeps its marks under `storage_name`.
    """
    questions = [question_for_the_page(name, answers, course) for name in course.written]
    for question in questions:
        question["comments"] = [vars(comment) for _, comment in sorted(comments.get(question["name"], {}).items())]
    data = dict(course=storage_name, command=command, questions=questions, notLocated=NOT_LOCATED)
    return render("marking.html", course=course, data=data, plotly=plotly_if_needed(answers))


def question_for_the_page(name: str, answers: Sequence[WrittenAnswer], course: Course) -> dict[str, Any]:
    """Return one question and its answers, as the page's script reads them."""
    # This is slow to import, and many courses have no use for it.
    from autograder.classroom.marks.rendering import as_html, authors_text_as_html

    shown = []
    for answer in answers:
        if answer.question == name:
            addresses = {picture: f"pictures/{picture}" for picture in answer.pictures}
            shown.append(dict(vars(answer), version=version_of(answer.text), html=as_html(answer.text, addresses)))
    shown.sort(key=lambda answer: (answer["version"], answer["student"]))  # equal answers together, and not by name

    question = course.written[name]
    return dict(
        prompt=authors_text_as_html(question.text),
        solution=authors_text_as_html(question.solution),
        drawn=[f"data:image/png;base64,{picture}" for picture in (course.data.drawn or {}).get(name, [])],
        name=name,
        title=f"Question {label}: {question.heading}" if (label := course.label_of(name)) else question.heading,
        outOf=round(course.worth(name), 2),
        answers=shown,
    )


def mark_for_the_page(mark: Mark, stands: bool) -> dict[str, Any]:
    """Return a mark as the page's script reads it."""
    return dict(
        id=mark.id,
        score=mark.start if mark.marker else mark.points,
        comments=[comment.id for comment in mark.comments],
        note=mark.reason,
        stands=stands,
        marker=mark.marker,
        name=mark.marker_name,
        marked=mark.marked,
    )


def plotly_if_needed(answers: Sequence[WrittenAnswer]) -> str:
    """Return Plotly's script, if an answer has a figure for it to draw."""
    if not any(answer.figures for answer in answers):
        return ""
    import plotly.offline

    return plotly.offline.get_plotlyjs()


def is_a_sheet_to_type_in(path: Path, out: Path) -> bool:
    is_in_the_folder = path.parent.resolve() == out.resolve()
    return is_in_the_folder and bool(SHEET_TO_TYPE_IN.fullmatch(path.name))


def sheets_to_type_in(folder: OutputFolder) -> list[Path]:
    return [path for path in sorted(folder.root.glob("*.csv")) if SHEET_TO_TYPE_IN.fullmatch(path.name)]


def typed_sheets(folder: OutputFolder) -> list[Path]:
    """Return the folder's own sheets that a person has typed into. They count without being given."""
    return [path for path in sheets_to_type_in(folder) if not folder.is_untouched(path.name)]


def write_sheet_to_type_in(folder: OutputFolder, answers: Sequence[WrittenAnswer], course: Course) -> Path:
    """Write the answers that no typed sheet holds into a new one, and return the newest. A typed one never changes."""
    typed = typed_sheets(folder)
    for path in sheets_to_type_in(folder):
        if path not in typed:
            folder.delete_or_archive(path.name)

    covered = answers_held_by(typed)
    rows = []
    for student, question, text in sorted((answer.student, answer.question, answer.text) for answer in answers):
        version = version_of(text)
        if (student_key(student), question, version) not in covered:
            out_of = round(course.worth(question), 2)
            rows.append([student, question, "", "", text, out_of, version])

    name = free_sheet_name(folder)
    if rows:
        header = [*COLUMNS, "answer", "out_of", "version"]
        folder.write(name, csv_bytes([header, *rows], for_excel=True))
    elif typed:
        return typed[-1]
    return folder.path(name)


def answers_held_by(paths: Sequence[Path]) -> set[tuple[str, str, str]]:
    """Return the student, question and version of each answer that has a row in these sheets."""
    held = set()
    for path in paths:
        sheet = read_marks(path)
        for _, row in sheet.rows:
            student, question, text, version = sheet.cells(row, "student", "question", "answer", "version")
            version = folded(version) or version_of(text)
            held.add((student_key(student), question, version))
    return held


def free_sheet_name(folder: OutputFolder) -> str:
    name = "written_answers.csv"
    number = 1
    while folder.path(name).exists():
        number += 1
        name = f"written_answers-{number}.csv"
    return name

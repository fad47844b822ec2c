"""Turns one row of a sheet into a mark, in the points that its question is worth now."""

import re

from autograder.classroom.cells import as_number, folded
from autograder.classroom.marks.rows import COLUMNS, HALF_A_HUNDREDTH, BadRow, points_in
from autograder.classroom.marks.settling import Mark, short_digest
from autograder.classroom.marks.students import Students, student_key
from autograder.classroom.sheets import Sheet
from autograder.course import Course
from gdkit.feedback.record import question_title

EVERYONE = "*"
LOOKS_LIKE_A_ROW = re.compile(r"(?P<student>[^,;\t]+)[,;\t].*[,;\t]")


class RowReader:
    def __init__(self, course: Course, students: Students) -> None:
        self.course = course
        self.students = students
        self.rescaled: set[str] = set()  # questions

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

    def require_a_clear_reason(self, reason: str) -> None:
        """Raise BadRow if a reason seems to hold part of a score, or a later row."""
        if as_number(reason) is not None:
            raise BadRow(f"the reason `{reason}` is only a number. Is it a score's decimals? Write a score like 12.5.")
        for line in reason.split("\n")[1:]:
            if match := LOOKS_LIKE_A_ROW.match(line):
                student = match["student"]
                if student == EVERYONE or student_key(student) in self.students.named:
                    raise BadRow(f'its reason runs on into the row for {student}. Close its quote (").')
